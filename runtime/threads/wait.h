/* Waiting for a thread that is known to be at work, and so will not be long.

       for (int spins = 0; !is_done (task);)
         ncx_wait_step (&spins, NCX_USUAL_SPINS);

   The waiter spins at first.  Then it yields, in case the other thread needs
   its core.  Threads that have no work at all sleep instead; see team.c.  */

#ifndef NCX_THREADS_WAIT_H
#define NCX_THREADS_WAIT_H

#include <sched.h>

enum
{
  NCX_USUAL_SPINS = 2000
};

/* Let a moment pass.  *SPINS starts at 0; from MOST on, each call yields.  */
static inline void
ncx_wait_step (int *spins, int most)
{
  if (*spins < most)
    ++*spins;
  else
    sched_yield ();
}

#endif
