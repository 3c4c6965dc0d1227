/* Running a handler although the program reaches no poll, because it is stuck
   in a library or in a call that blocks.  Handlers may call all of these.  */

#ifndef NCX_MPI_LIBC_OVERDUE_H
#define NCX_MPI_LIBC_OVERDUE_H

#include <signal.h>
#include <stdbool.h>

/* The signal NUMBER has been deferred; or is not deferred any more.  */
void ncx_overdue_watch (int number);
void ncx_overdue_forget (void);

/* If INFO describes a tick of the watch, act on it and return true.  */
bool ncx_overdue_take_tick (const siginfo_t *info);

#endif
