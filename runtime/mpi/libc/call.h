/* Making a call of the C library once for all ranks.  The linker sends the
   program's calls of the functions in wrapped.txt to __wrap_NAME; the
   runtime's own calls go straight to the library.

   Ranks in step act together: rank 0 makes the call and the others take its
   result.  Out of step nothing can be sent, so rank 0 alone makes changes, the
   others assume that it succeeds, and each asks questions for itself.  */

#ifndef NCX_MPI_LIBC_CALL_H
#define NCX_MPI_LIBC_CALL_H

#include "mpi/world/world.h"

#include <sys/types.h>

_Static_assert(sizeof (off_t) == sizeof (off64_t),
               "the functions for large files are taken to be aliases");

/* Begin the definition of the wrapper of NAME.  */
#define NCX_WRAPPER(type, name, parameters)                                   \
  type __wrap_##name parameters;                                              \
  type __wrap_##name parameters

#define NCX_WRAPPER_ALIAS(other, name)                                        \
  extern __typeof__ (__wrap_##name) __wrap_##other                            \
      __attribute__ ((alias ("__wrap_" #name)))

/* Are there other ranks, and may the caller communicate with them?  */
bool ncx_call_is_together (void);

/* Must this rank ask a question itself, as opposed to waiting for the
   answer?  */
bool ncx_call_asks (void);

/* Begin the function NAME, which changes the file system, and say whether
   this rank is to make the call.  Rank 0 first waits for the others, in case
   a library is still reading the file for them.  */
bool ncx_call_changes (const char *name);

/* Take a step named NAME, whose messages will depend on DETAIL.  */
void ncx_call_step (const char *name, uint64_t detail);

/* Finish the function NAME.  If ranks are together, give all of them rank 0's
   errno, its SIZE bytes at DATA, unless that is NULL, and its RESULT.  */
int64_t ncx_call_share (const char *name, int64_t result, void *data,
                        size_t size);

/* Likewise where a positive RESULT is the number of bytes at DATA.  */
int64_t ncx_call_share_bytes (const char *name, int64_t result, void *data);

/* End the job, since only rank 0 can do WHAT and it cannot be asked.  */
_Noreturn void ncx_call_refuse (const char *what);

/* glibc's report of an overflow, for the fortified functions.  */
_Noreturn void __chk_fail (void);

#endif
