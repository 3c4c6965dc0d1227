/* The worker threads, and how they wait.  Only the holder of the pool may call
   these.  */

#ifndef NCX_THREADS_TEAM_H
#define NCX_THREADS_TEAM_H

#include <stdbool.h>

/* Start workers 1 to SIZE - 1 unless they are running.  They arrive in their
   own time, and perhaps not all of them.  */
void ncx_team_start (int size);

/* May the program have another thread than the caller?  */
bool ncx_team_has_company (void);

/* End the workers.  */
void ncx_team_stop (void);

/* In the child of a fork, which has no workers.  */
void ncx_team_forget (void);

/* Let workers call BODY until the team is closed.  A worker may call it more
   than once, or not at all.  */
void ncx_team_open (void (*body) (int worker));

/* Admit nobody else, and wait for those who have joined in.  */
void ncx_team_close (void);

/* Instead of that, or in the middle of it: end the workers at once, wherever
   they are in the body.  */
void ncx_team_abandon (void);

#endif
