/* A handler finds a graph's arrays current, and the layout goes on.  */
/* { dg-same-as gcc } */
/* { dg-runs threads } */

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum
{
  N = 2000
};
static double x[N], flow[N], age[N];
static int from[N], to[N], step;
static volatile sig_atomic_t saves, stale_saves;

static void
checkpoint (int number)
{
  (void)number;
  stale_saves += step - (int)age[0] > 1;
  saves++;
}

static __attribute__ ((noipa)) void
run (int first, int end)
{
#pragma ncx graph
  for (int t = first; t < end; t++)
    {
      step = t;
      for (int e = 0; e < N; e++) /* { dg-profile { here | .laid_out > 100 } } */
        {
          double d = x[from[e]] - x[to[e]];
          flow[to[e]] += d;
          flow[from[e]] -= d;
        }
      for (int i = 0; i < N; i++)
        x[i] += 0.1 * flow[i], flow[i] = 0, age[i] += 1;
    }
}

int
main (void)
{
  for (int i = 0; i < N; i++)
    x[i] = i % 7, from[i] = i * 7 % N, to[i] = (i * 13 + 5) % N;
  signal (SIGALRM, checkpoint);
  ualarm (3000, 3000);
  for (int t = 0; saves < 10; t += 500)
    run (t, t + 500);
  ualarm (0, 0);
  printf ("%d stale\n", stale_saves);
}
