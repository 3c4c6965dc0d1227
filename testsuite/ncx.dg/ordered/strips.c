/* The work of ordered stages calls libm in strips, and its logs and errno keep
   their order.  */
/* { dg-additional-options "-fchecking=2" } */
/* { dg-same-as gcc } */
/* { dg-runs "-O2 threads=3" "-O3 ranks=2 threads=1" } */

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum
{
  N = 1003
};

static double x[N], y[N][4], bins[7], work[8];

static void
rare_output (void)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "several iterations at a" } */
    /* { dg-profile { [here | .parallel + .spread] | add > 0 } .-1 } */
    {
      double rate[4];
      for (int j = 0; j < 4; j++)
        rate[j] = 1 / (1 + exp ((j == 2 ? 4 : -4) * (x[i] - 0.25 * j)));
      for (int j = 0; j < 4; j++)
        y[i][j] += rate[j] * x[i];
      if (y[i][0] > 2.4)
        printf ("%d %a\n", i, y[i][3]);
    }
}

static void
drawn_and_summed (void)
{
  double sum = 0;
  errno = 0;
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "several iterations at a" } */
    {
      double u = drand48 ();
      y[i][0] = log (i == 700 ? 0 : i == 690 ? -u
                                             : u)
                + exp (u) * exp (-x[i]);
      if (x[i] > 0)
        sum += pow (u, x[i]) + exp (u * x[i]);
    }
  printf ("%a %d\n", sum, errno);
}

static void
scattered (int count)
{
#pragma ncx parallel private(work)
  for (int i = 0; i < N; i++) /* { dg-optimized "several iterations at a" } */
    {
      for (int k = 0; k < count; k++)
        work[k] = x[i] + k;
      double term = exp (work[i % count]) + pow (2 + x[i] * x[i], 0.3);
      bins[i * i % 7] += term * work[(i + 1) % count];
    }
}

static void
logged_on_both_sides (void)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "on both sides of a call" } */
    {
      double a = exp (x[i]) + exp (2 * x[i]) + exp (3 * x[i]);
      if (a > 1500)
        printf ("%a\n", a);
      if (x[i] > -2)
        y[i][1] = pow (a, x[i]) + pow (a, 0.3);
      if (y[i][1] > 5e7)
        printf ("%a\n", y[i][1]);
    }
}

/* The work finds the exit, so later chunks are undone.  WORK must end as the
   last trip left it, which only threads see to.  */
/* { dg-prune-output "it may be left early" } */

static void
until_large (int count, double limit)
{
  int i;
#pragma ncx parallel
  for (i = 0; i < N; i++)
    /* { dg-optimized "several iterations at a" .-1 { target threads } } */
    {
      for (int k = 0; k < count; k++)
        work[k] = x[i] + k;
      double term = exp (work[0]) + pow (2 + x[i] * x[i], 0.3);
      y[i][2] += term * work[count - 1];
      if (term + i > limit)
        break;
      y[i][0] += log (term) + exp (-term);
    }
  printf ("%d %a %a\n", i, work[0], work[count - 1]);
}

int
main (int argc, char **argv)
{
  (void)argv;
  for (int i = 0; i < N; i++)
    x[i] = (i * 37 % N - 500.3) / 200;
  rare_output ();
  drawn_and_summed ();
  scattered (4 + argc);
  logged_on_both_sides ();
  until_large (4 + argc, 700);
  until_large (4 + argc, 1e9);
  for (int i = 0; i < N; i += 3)
    printf ("%a %a %a %a\n", y[i][0], y[i][1], y[i][2], bins[i % 7]);
  return 0;
}
