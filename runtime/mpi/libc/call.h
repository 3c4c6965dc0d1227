/* Making a call of the C library once for all ranks: rank 0 makes it, and the
   others take its result.  A wrapper has this shape:

       int result = ncx_call_asks () ? stat (path, status) : 0;
       return ncx_call_share ("stat", result, status, sizeof *status);

   Only the main thread can send messages, and only in step.  A call from
   anywhere else leaves the other ranks without rank 0's result, so rank 0 will
   go on alone; until then they change nothing and assume success.  */

#ifndef NCX_MPI_LIBC_CALL_H
#define NCX_MPI_LIBC_CALL_H

#include "mpi/libc/interpose.h"
#include "mpi/world/world.h"

#include <sys/types.h>

_Static_assert(sizeof (off_t) == sizeof (off64_t),
               "the functions for large files are taken to be aliases");

/* Are there other ranks, and may the caller communicate with them?  */
bool ncx_call_is_together (void);

/* Begin a call whose result all ranks need, and say whether they can share it.
   Rank 0 may go on alone from here.  */
bool ncx_call_begin (void);

/* Begin a call that asks a question, and say whether this rank must ask, as
   opposed to waiting for the answer.  */
bool ncx_call_asks (void);

/* Begin the function NAME, which changes the file system, and say whether
   this rank is to make the call.  Rank 0 first waits for the others, in case
   they are still loading a library from the file.  */
bool ncx_call_changes (const char *name);

/* Begin a call that ranks cannot share, and say whether this rank is to make
   it.  Outside `once', rank 0 goes on alone with a note that says WHY.  */
bool ncx_call_needs_alone (const char *why);

/* Has a call been made out of step, so that ranks other than 0 may be acting
   on a result that was made up?  */
bool ncx_call_was_unshared (void);

/* Has a call begun whose result is yet to be shared?  */
bool ncx_call_is_under_way (void);

/* Set by the step of every call.  */
extern bool ncx_call_was_made;

/* Take a step named NAME, whose messages will depend on DETAIL.  */
void ncx_call_step (const char *name, uint64_t detail);

/* Finish the function NAME.  If ranks are together, give all of them rank 0's
   errno, its SIZE bytes at DATA, unless that is NULL, and its RESULT.  */
int64_t ncx_call_share (const char *name, int64_t result, void *data,
                        size_t size);

/* Likewise where a positive RESULT is the number of bytes at DATA.  */
int64_t ncx_call_share_bytes (const char *name, int64_t result, void *data);

/* Is RESULT, which may be an int in a wider word, a failure with ERROR?  */
bool ncx_call_has_failed (int64_t result, int error);

/* End the job, since only rank 0 can do WHAT and it cannot be asked.  */
_Noreturn void ncx_call_refuse (const char *what);

/* glibc's report of an overflow, for the fortified functions.  */
_Noreturn void __chk_fail (void);

#endif
