/* What plain gcc makes of the file's calls of libm.  */

#ifndef NCX_GCC_READING_PLAIN_BUILD_H
#define NCX_GCC_READING_PLAIN_BUILD_H

#include "gcc/compat.h"

/* The fate of one copy of a call.  */
struct ncx_call_fate
{
  enum
  {
    MAX_DEPTH = 8,
    MAX_ARGUMENTS = 2,
    MAX_SIZE = 32
  };
  enum
  {
    CALLED,
    COMMUTED,  /* Called with its arguments swapped.  */
    COMPUTED,  /* By GCC, from the constant ARGUMENTS.  */
    MULTIPLIED /* A power, made arithmetic for the second of those.  */
  } outcome;
  /* Where the call is, and then each call that it was inlined through.  */
  location_t places[MAX_DEPTH];
  unsigned char arguments[MAX_ARGUMENTS][MAX_SIZE];
};

/* With --ncx-vector-math or -ffast-math the last bits are not promised.  */
bool ncx_math_bits_matter ();

/* Might GCC's optimiser make CALL give other bits than libm would?  */
bool ncx_math_is_at_stake (const gcall *call);
bool ncx_math_is_power (const gcall *call);
/* Is it fmin or fmax, which GCC takes to commute?  Of 0.0 and -0.0, libm's
   gives the second.  */
bool ncx_math_is_extremum (const gcall *call);

/* Take CALL, which is to be replaced, out of the chain of memory states.  */
void ncx_call_drop_memory (gcall *call);

/* While one lives, GCC takes the functions at stake for any others.  */
class ncx_math_disguise
{
public:
  ncx_math_disguise ();
  ~ncx_math_disguise ();
};

void ncx_plain_build_register (const char *plugin_name);

/* Find the fates, before any function is changed.  It also returns in a second
   process, with true; that must leave the functions to GCC.  */
bool ncx_plain_build_fork ();

/* The fates of the copies of CALL, which is in the current function.  */
std::vector<ncx_call_fate> ncx_call_fates (const gcall *call);

/* Does gcc fold a copy of CALL where its function is called at SITE, and leave
   one in another context to libm?  */
bool ncx_call_is_folded_apart (const gcall *call, const gcall *site);

/* The callee at SITE is inlined for good, so its own body no longer stands for
   the copies that gcc makes there.  */
void ncx_call_site_separate (const gcall *site);

#endif
