/* A launch and a join take steps in proportion to the logarithm of the
   threads. The threads are simulated, and in each round each takes one step.
 */

#include <stdlib.h>
#include <string.h>

#include "support/check.h"
#include "threads/shares.h"

enum
{
  MOST_THREADS = 4096,
  EACH = 4
};

static struct ncx_share_node tree[2 * MOST_THREADS];
static struct ncx_claimant claimants[MOST_THREADS];
static int taker[EACH * MOST_THREADS];

struct counts
{
  int rounds, stolen;
};

static void
note_claim (int thread, struct counts *counts)
{
  for (uint32_t k = claimants[thread].first; k < claimants[thread].end; k++)
    {
      CHECK (taker[k] < 0);
      taker[k] = thread;
      counts->stolen += (int)k / EACH != thread;
    }
}

/* Run a deal in which every ABSENTth thread never comes, unless that is 0.  */

static struct counts
simulate (int threads, int absent)
{
  static uint32_t number;
  struct ncx_deal deal = { tree, ++number, EACH * threads, threads };
  struct counts counts = { 0, 0 };
  int endings = 0;
  memset (taker, -1, sizeof taker);
  for (int k = 0; k < threads; k++)
    claimants[k] = absent && k % absent == 1 ? (struct ncx_claimant){ 0 }
                                             : ncx_claimant_new (&deal, k);
  for (bool is_busy = true; is_busy; counts.rounds++)
    {
      is_busy = false;
      for (int k = 0; k < threads; k++)
        {
          is_busy |= claimants[k].node != 0;
          if (claimants[k].node
              && ncx_claimant_step (&claimants[k], &deal, false))
            {
              note_claim (k, &counts);
              endings += ncx_claimant_finish (&claimants[k], &deal);
            }
        }
    }
  CHECK (endings == 1);
  for (int k = 0; k < EACH * threads; k++)
    CHECK (taker[k] >= 0);

  /* A thread that wakes up in the deal before gets nothing.  */
  deal.number--;
  for (struct ncx_claimant late = ncx_claimant_new (&deal, 0); late.node;)
    CHECK (!ncx_claimant_step (&late, &deal, false));
  return counts;
}

int
main (void)
{
  for (int levels = 1; 1 << levels <= MOST_THREADS; levels++)
    for (int threads = 1 << levels; threads > 1 << (levels - 1);
         threads -= (1 << levels) / 3 + 1)
      {
        struct counts all = simulate (threads, 0);
        CHECK (all.stolen == 0);
        CHECK (all.rounds <= 6 + 3 * levels);
        CHECK (simulate (threads, 5).rounds <= 12 + 6 * levels);
      }
  return 0;
}
