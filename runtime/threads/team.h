/* The worker threads, and how they wait.  Only the holder of the pool may call
   these, but for ncx_team_finish.  */

#ifndef NCX_THREADS_TEAM_H
#define NCX_THREADS_TEAM_H

#include <stdbool.h>

/* Start workers 1 to SIZE - 1 unless they are running.  They arrive in their
   own time, and perhaps not all of them.  Each calls BODY after an
   announcement, more than once or not at all.  */
void ncx_team_start (int size, void (*body) (int worker));

/* May the program have another thread than the caller?  */
bool ncx_team_has_company (void);

/* End the workers.  */
void ncx_team_stop (void);

/* In the child of a fork, which has no workers.  */
void ncx_team_forget (void);

/* A piece of work takes these steps, in order.  Whoever completes it calls
   the third, for which the fourth waits.  */
void ncx_team_begin (void);
void ncx_team_announce (void);
void ncx_team_finish (void);
void ncx_team_await (void);

/* Instead of waiting, or in the middle of it: end the workers at once,
   wherever they are in the body.  */
void ncx_team_abandon (void);

#endif
