/* Choosing a tactic (tactic.h) for each window.  Each has a modelled delay
   between trips, as a share of a trip's time, and a measured rate of misses,
   each of which costs a whole trip.  The least sum wins.  */

#include "speculate/tactic.h"

enum
{
  CHUNKS_PER_THREAD = 16,
  HANDOVER = 150, /* Nanoseconds for a record to reach another core.  */
  WINDOW_COST = 15000,
  MEMORY = 100 /* Windows after which a failure is mostly forgiven.  */
};

static int
divide_up (int a, int b)
{
  return (a + b - 1) / b;
}

static double
larger (double a, double b)
{
  return a > b ? a : b;
}

/* The time between trips under TACTIC if it is right, as a share of a trip. */

static double
delay_of (enum ncx_tactic tactic, const struct ncx_guess_plan *plan,
          int threads, double trip_time)
{
  double least = 1.0 / threads;
  switch (tactic)
    {
    case NCX_TACTIC_CHAINS:
      return plan->chains < 2
                 ? 1
                 : (double)divide_up (plan->chains, threads) / plan->chains;
    case NCX_TACTIC_WAIT:
      return !plan->carried
                 ? 1
                 : larger (least, plan->delay / 255.0) + HANDOVER / trip_time;
    case NCX_TACTIC_SHORT:
      return plan->reach < 2
                 ? 1
                 : (divide_up (plan->reach, threads) + WINDOW_COST / trip_time)
                       / plan->reach;
    case NCX_TACTIC_TWO:
      return threads < 4 ? 1 : 2 * least;
    default:
      return least;
    }
}

/* A miss is made good in the user's loop, at the cost of a whole trip.  */

static enum ncx_tactic
choose (const struct ncx_tactics *tactics, const struct ncx_guess_plan *plan,
        int threads, int64_t trip_time)
{
  enum ncx_tactic best = NCX_TACTIC_GUESS;
  double least = 0;
  for (enum ncx_tactic each = 0; each < NCX_TACTICS; each++)
    {
      double delay = delay_of (each, plan, threads, (double)trip_time);
      double time = delay + tactics->miss_rates[each];
      if (each == NCX_TACTIC_GUESS || (delay < 1 && time < least))
        {
          best = each;
          least = time;
        }
    }
  return best;
}

void
ncx_tactics_apply (struct ncx_tactics *tactics,
                   struct ncx_speculation_state *speculation, int threads,
                   int64_t trip_time)
{
  const struct ncx_guess_plan *plan = &speculation->plan;
  enum ncx_tactic tactic = choose (tactics, plan, threads, trip_time);
  tactics->chosen = tactic;
  if (tactic == NCX_TACTIC_SHORT && speculation->length > plan->reach)
    speculation->length = plan->reach;
  speculation->chains = tactic == NCX_TACTIC_CHAINS ? plan->chains : 0;
  speculation->waits = tactic == NCX_TACTIC_WAIT ? plan->carried : 0;
  speculation->variants = tactic == NCX_TACTIC_TWO ? NCX_VARIANTS : 1;
  speculation->chunk
      = speculation->chains ? divide_up (speculation->chains, threads)
        : speculation->waits
            ? 1
            : speculation->length / (threads * CHUNKS_PER_THREAD) + 1;
  /* The first trips need no guess.  */
  speculation->claimed[0] = 0;
  speculation->claimed[1] = speculation->chunk;
}

void
ncx_tactics_learn (struct ncx_tactics *tactics, double hit_rate)
{
  for (enum ncx_tactic each = 0; each < NCX_TACTICS; each++)
    {
      double *rate = &tactics->miss_rates[each];
      *rate = each == tactics->chosen ? (*rate + 1 - hit_rate) / 2
                                      : *rate - *rate / MEMORY;
    }
}
