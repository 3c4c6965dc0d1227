/* A solver that may be given a list of cells, and has a method that prints:
   neither keeps the other method in order.  */
/* { dg-additional-options "-w -fchecking=2" } */
/* { dg-same-as gcc } */
/* { dg-runs "-O2 threads=3" "-O2 ranks=2" } */

#include <math.h>
#include <stdio.h>

enum
{
  N = 500,
  STATES = 3
};
static double states[N * STATES];
static unsigned reversed[N], repeating[N];

static void
step (double *y)
{
  for (int k = 0; k < STATES; k++)
    y[k] += 0.1 * exp (-y[(k + 1) % STATES]);
}

static void
step_and_log (double *y)
{
  y[0] *= 2;
  if (y[0] > 10.9)
    printf ("large: %a\n", y[0]);
}

static __attribute__ ((noipa)) void
solve (double *y, const unsigned *list, int n, int logs)
{
#pragma ncx parallel
  for (int i = 0; i < n; i++) /* { dg-optimized "may run in parallel" } */
    /* The list that repeats cells is found out.
       { dg-profile { here | .calls == 3 and (.causes | length) == 1 } .-2 } */
    {
      unsigned cell = list ? list[i] : (unsigned)i;
      if (logs)
        step_and_log (y + cell * STATES);
      else
        step (y + cell * STATES);
    }
}

int
main (void)
{
  for (int i = 0; i < N; i++)
    {
      states[i * STATES] = i / 100.0;
      reversed[i] = N - 1 - i;
      repeating[i] = i % 7;
    }
  solve (states, NULL, N, 0);
  solve (states, reversed, N, 0);
  solve (states, repeating, N, 0);
  solve (states, NULL, N, 1);
  double sum = 0;
  for (int i = 0; i < N * STATES; i++)
    sum += states[i] * i;
  printf ("%a\n", sum);
  return 0;
}
