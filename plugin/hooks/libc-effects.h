/* What the C library's functions do to the caller's memory.  */

#ifndef NCX_HOOKS_LIBC_EFFECTS_H
#define NCX_HOOKS_LIBC_EFFECTS_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What a function does with one argument.  */
enum ncx_use
{
  NCX_USE_NONE = '-',    /* Nothing, or the runtime's wrapper sees to it.  */
  NCX_USE_OBJECT = 'o',  /* Anything to the object that it points into.  */
  NCX_USE_ELEMENT = 'e', /* Reads or writes just the element pointed at.  */
  NCX_USE_HANDLE = 'h',  /* An element, which points into an object.  */
  NCX_USE_PRINT = 'P',   /* A printf format; its arguments follow.  */
  NCX_USE_VPRINT = 'V',  /* A printf format; a va_list follows.  */
  NCX_USE_SCAN = 'S',    /* A scanf format; its arguments follow.  */
  NCX_USE_COPY = 'C',    /* The first argument of memcpy and its like.  */
  NCX_USE_FILL = 'F'     /* The first argument of memset.  */
};

struct ncx_libc_effect
{
  const char *uses; /* An enum ncx_use per argument; the rest are unused.  */
  bool collective;  /* Ranks may communicate in it.  */
};

/* Look up the function NAME.  It is not found if it may reach anything, nor
   if its prototype and attributes say enough.  */
bool ncx_libc_effect_find (const char *name, struct ncx_libc_effect *effect);

enum
{
  NCX_STATE_NONE = -2,
  NCX_STATE_HIDDEN = -1
};

/* Where the function NAME keeps the state that makes the order of its calls
   matter: the number of the argument that is its stream or its seed, or one of
   the above.  */
int ncx_libc_state_argument (const char *name);

#ifdef __cplusplus
}
#endif

#endif
