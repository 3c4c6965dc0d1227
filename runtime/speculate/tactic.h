/* How the clones of a loop get at what earlier trips compute.  Each window
   takes the way that promises most: the more it cuts the delay between trips,
   and the more often it has been right, the better.  */

#ifndef NCX_SPECULATE_TACTIC_H
#define NCX_SPECULATE_TACTIC_H

#include "speculate/clone.h"

enum ncx_tactic
{
  NCX_TACTIC_GUESS,  /* Slices give what they gave last.  */
  NCX_TACTIC_CHAINS, /* Trips a fixed distance apart go to one thread.  */
  NCX_TACTIC_WAIT,   /* Trips are dealt singly, and await carried slices.  */
  NCX_TACTIC_SHORT,  /* The window is no longer than the least distance.  */
  NCX_TACTIC_TWO,    /* Half of the threads try the next likeliest guess.  */
  NCX_TACTICS
};

/* Zero at first.  */
struct ncx_tactics
{
  enum ncx_tactic chosen;
  double miss_rates[NCX_TACTICS];
};

/* Choose for THREADS and trips of TRIP_TIME nanoseconds, and set up the claims
   of SPECULATION, whose length may fall.  */
void ncx_tactics_apply (struct ncx_tactics *tactics,
                        struct ncx_speculation_state *speculation, int threads,
                        int64_t trip_time);

/* Of the slices of that window, the share HIT_RATE was taken.  */
void ncx_tactics_learn (struct ncx_tactics *tactics, double hit_rate);

#endif
