/* The program's signal handlers.  */

#ifndef NCX_MPI_LIBC_HANDLERS_H
#define NCX_MPI_LIBC_HANDLERS_H

#include <stdbool.h>
#include <stdint.h>

/* May the caller run handlers together with the other ranks?  */
bool ncx_handlers_run_together (void);

/* How many they have run together so far.  */
unsigned ncx_handlers_count (void);

/* Make CALL, which may block, for all ranks.  Where the kernel would restart
   it after a handler, it fails with ERESTART instead.  Sharing that result
   runs the handler on all ranks, which must then try again.  */
#define NCX_BLOCKING(call)                                                    \
  ncx_handlers_end_blocking (ncx_handlers_begin_blocking () ? (call) : -1)
bool ncx_handlers_begin_blocking (void);
int64_t ncx_handlers_end_blocking (int64_t result);

/* Or it fails with this, if a tick has interrupted it (overdue.h).  */
#define NCX_ETICK EL2HLT

/* A shared call has failed with EINTR or one of those two.  Run the handlers
   that are due, and turn NCX_ETICK into one of the others.  Collective.  */
void ncx_handlers_run_after_failure (void);

/* From now on, write mapped files before dying of a signal.  Collective.  */
void ncx_handlers_catch_deaths (void);

/* After that: say whether such a signal must end all ranks at one place, since
   several write parts of a file.  All ranks call it alike; to stop deferring
   is collective.  */
void ncx_handlers_defer_deaths (bool defers);

/* The deferred signal NUMBER has waited too long.  Unless it has a handler,
   end the job with it once the caller's handler returns, and return true.  */
bool ncx_handlers_die_if_fatal (int number);

#endif
