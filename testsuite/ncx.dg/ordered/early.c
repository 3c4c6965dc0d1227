/* Where runs of trips add to elements of their own, most terms need no log.
   Later calls find that out from the second, and notice when it has changed.
 */
/* { dg-same-as gcc } */
/* { dg-runs threads "ranks=2 threads=1" "ranks=3 threads=1" "ranks=5 threads=1" } */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum
{
  N = 6000,
  STEPS = 8
};

struct atom
{
  double x, force;
  float load;
  short bonds;
};

static struct atom atoms[N];
static double charge[N], weight[N];
static int first[N + 1], partner[3 * N];

static __attribute__ ((noinline)) double
pull (void)
{
  double energy = 0;
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .guesses_kept == 5 and .guesses_dropped == 1 } } */
    for (int k = first[i]; k < first[i + 1]; k++)
      {
        int j = partner[k];
        double f = atan (atoms[i].x - atoms[j].x) * cos (i) * tanh (j);
        energy += f * f;
        atoms[i].force += f;
        atoms[j].force -= f;
        atoms[j].load += f;
        atoms[j].bonds++;
      }
  return energy;
}

/* Nothing bounds these subscripts, so on ranks each publishes its changes.  */

static __attribute__ ((noinline)) void
deposit (int step)
{
#pragma ncx parallel
  for (int i = 0; i < 4 * N; i++) /* { dg-profile { here | .guesses_kept == 6 and .guesses_dropped == 0 and .scattered < 3 * 8 * 6000 and .bytes < 8 * 70000 * ($ranks - 1) + 1 } } */
    {
      double at = i / 4.02 + 2 + sin (i + step) * cos (i) + atan (i);
      charge[(int)at] += at - (int)at;
      charge[(int)at + 1] += (int)at + 1 - at;
    }
}

/* These go anywhere.  */

static __attribute__ ((noinline)) void
spray (int step)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .guesses_kept == 0 } { target threads } } */
    weight[(int)(2999 + 2999 * sin (i * 7 + step))] += atan (i) * cos (i);
}

int
main (void)
{
  for (int i = 0; i < N; i++)
    {
      atoms[i].x = sin (i);
      first[i + 1] = first[i] + 3;
      for (int k = 0; k < 3; k++)
        partner[first[i] + k] = abs (i + 5 * k - 9) % N;
    }
  for (int step = 0; step < STEPS; step++)
    {
      if (step == 5)
        partner[7] = N - 100;
      printf ("%a\n", pull ());
      deposit (step);
      spray (step);
    }
  double sum = 0;
  for (int i = 0; i < N; i++)
    sum = sum / 1.001 + atoms[i].force + atoms[i].load + atoms[i].bonds
          + charge[i] + weight[i];
  printf ("%a\n", sum);
  return 0;
}
