/* No layout is made for a time loop whose other code would fetch all values
   back in every step.  The same loops without that code get one on ranks,
   with enough steps to repay it whatever the clock says.  */
/* { dg-same-as gcc } */
/* { dg-runs "threads=2 NCX_MIN_WORK=" "ranks=2 threads=1 NCX_MIN_WORK=" } */
/* { dg-additional-options "--ncx-quiet" } */

#include <stdio.h>

enum
{
  N = 50000,
  STEPS = 100
};

static int peer[N], high[N];
static double v[N], w[N];

static inline void
step (void)
{
  for (int i = 0; i < N; i++)
    w[i] = 0.5 * v[peer[i]] + 1;
  for (int i = 0; i < N; i++)
    v[i] = 0.5 * v[i] + 0.25 * w[i];
}

static int
run (int checked)
{
  int count = 0;
#pragma ncx graph
  for (int t = 0; t < STEPS; t++) /* { dg-profile { [here.plans] | add // 0 | . == 0 } } */
    {
      step ();
      count = 0;
      for (int i = 0; i < checked; i++)
        if (v[i] > 1)
          high[count++] = i;
    }
  return count;
}

static void
run_alone (void)
{
#pragma ncx graph
  for (int t = 0; t < 20 * STEPS; t++) /* { dg-profile { $ranks == 1 or (here | .plans > 0) } } */
    {
      step ();
      for (int i = 0; i < N; i++)
        w[peer[i]] += v[i];
    }
}

int
main (void)
{
  for (int i = 0; i < N; i++)
    v[i] = peer[i] = (int)(i * 7919L % N);
  printf ("%d\n", run (N));
  run_alone ();
  printf ("%a %a\n", v[5], w[5]);
}
