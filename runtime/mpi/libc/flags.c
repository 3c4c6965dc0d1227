/* The floating-point exception flags, which pending nests have yet to raise.
   The plugin sends the program's calls of feNAME to ncx_feNAME.  */

#include <fenv.h>

#include "mpi/world/collective.h"
#include "mpi/libc/call.h"
#include "mpi/pending.h"

#define AFTER_PENDING(name, parameters, arguments)                            \
  int ncx_##name parameters;                                                  \
  int ncx_##name parameters                                                   \
  {                                                                           \
    ncx_pending_flush ();                                                     \
    return name arguments;                                                    \
  }

/* clang-format off */
AFTER_PENDING (feclearexcept, (int flags), (flags))
AFTER_PENDING (fegetenv, (fenv_t *out), (out))
AFTER_PENDING (fegetexceptflag, (fexcept_t *out, int flags), (out, flags))
AFTER_PENDING (feholdexcept, (fenv_t *out), (out))
AFTER_PENDING (fesetenv, (const fenv_t *in), (in))
AFTER_PENDING (fesetexceptflag, (const fexcept_t *in, int flags), (in, flags))
/* clang-format on */

/* A rank has only the flags of the iterations that it ran.  */

int ncx_fetestexcept (int wanted);

int
ncx_fetestexcept (int wanted)
{
  ncx_pending_flush ();

  int flags = fetestexcept (wanted);
  if (ncx_call_is_together ())
    for (int flag = 1; flag <= FE_ALL_EXCEPT; flag <<= 1)
      if (flag & wanted && !ncx_collective_all (!(flags & flag)))
        flags |= flag;
  return flags;
}
