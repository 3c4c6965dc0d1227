/* Clones read stale copies of a field that is spread over ranks.  */
/* { dg-same-as gcc } */
/* { dg-runs "threads=2" "ranks=2 threads=2" "ranks=3 threads=1" } */

#include "support/work.h"

enum
{
  N = 4000
};
static u64 a[N];
#pragma ncx field(a[:N])

int
main (void)
{
  u64 total = 0;
  for (int round = 0; round < 2; round++)
    {
#pragma ncx parallel
      for (int i = 0; i < N; i++)
        a[i] = a[i] * 5 + i;
#pragma ncx speculate
      for (int i = 0; i < N; i++) /* { dg-optimized "runs ahead" } */
        a[i] = total = total * 31 + stretch (a[i], 100);
    }
  show (a, N);
}
