/* Acting although the program reaches no poll and no step, because it is in a
   library, in a call that blocks, or in a loop without end.  Timers interrupt
   it with ticks.  Handlers may call all of these.  */

#ifndef NCX_MPI_LIBC_OVERDUE_H
#define NCX_MPI_LIBC_OVERDUE_H

#include <signal.h>
#include <stdbool.h>

/* The signal NUMBER has been deferred; or is not deferred any more.  */
void ncx_overdue_watch (int number);
void ncx_overdue_forget (void);

/* The job has started.  */
void ncx_overdue_start (void);

/* Say whether signals may be deferred.  */
void ncx_overdue_expect_signals (bool expects);

/* Bracket a call that may block.  Ticks interrupt it, so that signals which
   reach only other ranks can be settled.  The end tells whether one did.  */
void ncx_overdue_begin_blocking (void);
bool ncx_overdue_end_blocking (void);

/* If INFO describes a tick, act on it and return true.  CONTEXT is what it has
   interrupted, or NULL if the tick was waited for.  */
bool ncx_overdue_take_tick (const siginfo_t *info, const void *context);

#endif
