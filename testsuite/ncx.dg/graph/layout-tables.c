/* A lookup table, whose subscript depends on the variables, is read where it
   is, so the loop keeps its layout while the table changes.  One that a loop
   of the graph writes must not be read there.  */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 -fchecking=2 threads=3" "-O3 threads=2" "ranks=3 threads=1" } */

#include <stdio.h>
#include <stdlib.h>

enum
{
  N = 1201,
  ENTRIES = 200,
  STEPS = 6
};

static int next[N];
static double v[N], flow[N], decay[ENTRIES + 2];

static void
run (const double *gain, int pass)
{
#pragma ncx graph
  for (int t = 0; t < STEPS; t++)
    /* { dg-profile { here | .causes[0].reason == "unbounded" } .-1 } */
    {
      for (int i = 0; i < N; i++)
        flow[i] = (v[next[i]] - v[i]) / 2;
      for (int i = 0; i < N; i++) /* { dg-profile { here | .laid_out == 5 } } */
        {
          int k = (int)(v[i] * ENTRIES);
          v[i] = (v[i] + flow[i]) * (decay[k] + decay[k + 1] + gain[k] / 8);
        }
      decay[7 * t] = 0.125 * pass;
    }
  printf ("%a %a\n", v[3], v[N - 1]);
}

int
main (void)
{
  double *gain = malloc (ENTRIES * sizeof *gain);
  for (int k = 0; k < ENTRIES; k++)
    decay[k] = 0.25 + k % 7 / 64.0, gain[k] = k % 3 / 2.0;
  for (int i = 0; i < N; i++)
    next[i] = (i + 1) % N, v[i] = i % 97 / 100.0;
  run (gain, 1);
  free (gain);

  double *volatile variable = flow;
  run (variable, 2);
  return 0;
}
