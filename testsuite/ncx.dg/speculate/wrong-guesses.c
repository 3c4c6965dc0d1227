/* A guess that faults, divides by zero, recurses or loops for ever is never
   seen.  An unseen call repairs each job just in time, so clones meet it raw. */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 threads=3" "threads=2" } */

#include "support/work.h"

enum
{
  N = 1000
};
static struct link
{
  const struct link *next;
  u64 weight;
} good = { NULL, 7 }, ring = { &ring, 1 };
static struct job
{
  const struct link *chain;
  u64 divisor, depth;
} jobs[N + 1];

static void
mend (int i)
{
  jobs[i] = (struct job){ &good, 1 + i % 9, 2 };
}

void (*volatile repair) (int) = mend;

static u64
descend (u64 v, u64 depth)
{
  return depth ? stretch (descend (v + 1, depth - 1), 2) : v;
}

int
main (void)
{
  for (int i = 0; i < N; i++)
    mend (i);
  jobs[200].chain = NULL;
  jobs[400].divisor = 0;
  jobs[600].chain = &ring;
  jobs[800].depth = UINT64_MAX;

  u64 total = 0;
#pragma ncx speculate
  for (int i = 0; i < N; i++) /* { dg-optimized "runs ahead on guesses" } */
    { /* { dg-profile { here | .guesses_kept > 2000 and .guesses_dropped >= 4 } .-1 } */
      u64 v = i;
      for (const struct link *l = jobs[i].chain; v += l->weight, l->next;)
        l = l->next;
      total = total * 31
              + stretch (descend (v, jobs[i].depth) / jobs[i].divisor, 200);
      repair (i + 1);
    }
  show (&total, 1);
}
