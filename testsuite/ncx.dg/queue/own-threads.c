/* Each of the program's threads has its own queue, which has run by the time
   that the thread tells another of its data.  */
/* { dg-same-as gcc } */
/* { dg-additional-options "-fopenmp" } */
/* { dg-runs "threads=2" } */

#include <omp.h>

#include "../mpi/support/hash.h"

enum
{
  TEAM = 3,
  N = 2000
};
static unsigned u[TEAM][N], v[TEAM][N];

static void
advance (int own)
{
  unsigned *from = u[own], *to = v[own];
#pragma ncx parallel
  for (int t = 1; t <= 12; t++)
    {
      for (int i = 1; i < N - 1; i++) /* { dg-profile { here | .tiled == 36 } } */
        to[i] = from[i - 1] * 3 + from[i + 1] / 2 + i + own;
      unsigned *old = from;
      from = to, to = old;
      if (t % 4)
        continue;
#pragma omp barrier
      unsigned theirs = u[(own + 1) % TEAM][N / 2];
#pragma omp barrier
      from[N / 2] += theirs;
    }
}

int
main (void)
{
#pragma omp parallel num_threads(TEAM)
  advance (omp_get_thread_num ());
  print_hash ("u", u, sizeof u);
  return 0;
}
