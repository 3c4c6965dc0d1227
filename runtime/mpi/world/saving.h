/* Leaving in mapped files what one process would have, however the job ends.
   While no file is mapped, and in a job of one rank, these do nothing.  */

#ifndef NCX_MPI_WORLD_SAVING_H
#define NCX_MPI_WORLD_SAVING_H

#include <signal.h>
#include <stdbool.h>

/* The first file is about to be mapped.  Return 0 or an errno value.  */
int ncx_saving_start (void);

/* The files need nothing more from this rank.  */
void ncx_saving_stop (void);

/* Is the caller on a rank between those two?  */
bool ncx_saving_is_on (void);

/* Wait for all ranks, so that none stores beyond a place that another may
   never reach.  Collective.  */
void ncx_saving_keep_pace (void);

/* The program may now be idle for any time: leave no step of an elimination
   waiting.  For callers in step.  */
void ncx_saving_catch_up (void);

/* Write this rank's part.  It sends nothing, and a handler may call it.  */
void ncx_saving_write_own (void);

/* Write all parts, and return once they are written.  Collective.  */
void ncx_saving_write_together (void);

/* This thread is about to end the job, wherever the other ranks are.  Have
   them do that first.  */
void ncx_saving_have_all_write (void);

/* If INFO describes another thread's request for that, serve it and return
   true.  */
bool ncx_saving_take_request (const siginfo_t *info);

/* The program has ended on all ranks.  A failure to write ends the job.  */
void ncx_saving_finish (void);

#endif
