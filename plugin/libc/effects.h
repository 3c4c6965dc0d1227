/* What the C library's functions do.  */

#ifndef NCX_LIBC_EFFECTS_H
#define NCX_LIBC_EFFECTS_H

#include "model/summary.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What a function does with one argument.  */
enum ncx_role
{
  NCX_ROLE_NONE = '-',
  NCX_ROLE_READ = 'r',
  NCX_ROLE_WRITTEN = 'w',
  NCX_ROLE_FREED = 'f',
  NCX_ROLE_STREAM = 's', /* Or a descriptor, or other state.  */
  NCX_ROLE_SEED = 'g',   /* A generator's state, read and written.  */
  NCX_ROLE_PRINT = 'p',  /* A printf format; its arguments follow.  */
  NCX_ROLE_SCAN = 'c'    /* A scanf format; its arguments follow.  */
};

/* How much of what one argument points at a hook must announce.  */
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
  struct ncx_summary summary;
  const char *roles; /* An enum ncx_role per argument; the rest have none.  */
  const char *uses;  /* Likewise an enum ncx_use, or NULL: see below.  */
  bool collective;   /* Ranks may communicate in it.  */
};

/* The function NAME, or NULL if the table lacks it.  */
const struct ncx_libc_effect *ncx_libc_find (const char *name);

/* The same for hooks, if it has uses.  It is not found if it may reach
   anything, nor if its prototype and attributes say enough.  */
bool ncx_libc_effect_find (const char *name, struct ncx_libc_effect *effect);

/* What a function does to memory, if that is confined to its arguments.  */
struct ncx_libc_reach
{
  const char *roles; /* As in struct ncx_libc_effect.  */
  /* The argument that bounds the first in bytes, and one that multiplies that;
     or 0.  */
  int size, factor;
  bool returns_operand; /* Its result points into its first argument.  */
  bool is_exact; /* SIZE is that of all it points at, and all is touched.  */
  int callback;  /* The argument that is a function to call, or 0.  */
};

/* False unless the function NAME is so confined, and any thread may call it.
 */
bool ncx_libc_reach_find (const char *name, struct ncx_libc_reach *reach);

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
