/* Constants that only GCC's optimiser finds, in branches and inner loops.
   What is asked of GCC in front of a loop must leave no trace.  */
/* { dg-same-as gcc } */
/* { dg-runs "threads=3" } */

#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum
{
  N = 3000
};
static double x[N], y[N][4], z[N];
static const double volumes[] = { 8, 27 };
static double never_written = 2;

static __attribute__ ((noinline)) void
fill (int side, double power, int m)
{
  struct
  {
    double mass, volume;
  } box = { 1, 27 };
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "runs in parallel" } */
    {
      if (i % 2)
        x[i] = cbrt (3.0 * side) + i * cbrt (box.volume);
      for (int j = 0; j < m; j++)
        y[i][j] = exp (cbrt (volumes[1] * side / 9));
      z[i] = pow (1 + i / 7.0, power);
      y[i][3] = pow (1 + i / 977.0, never_written);
      if (side < 0)
        x[i] = log (-side);
    }
}

static __attribute__ ((noipa)) void
guarded (const double *p, double zero, int none)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "runs in parallel" } */
    if (none)
      x[i] = log (zero) + sin (1 / zero) + cos (*p) + exp (N / none);
}

static __attribute__ ((noipa)) void
in_heap (void)
{
  double *power = malloc (sizeof *power);
  *power = 2;
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "runs in parallel" } */
    y[i][2] = pow (1 + i / 977.0, *power);
  free (power);
}

#define FOUR(step) step, step, step, step

/* Too large for GCC to inline, so it knows neither constant here.  */

static double
rate (double v, int order, double volume)
{
  FOUR (FOUR (v = v * 0.99 + 0.01));
  return pow (v, order) * cbrt (volume);
}

static __attribute__ ((noipa)) void
never_found (void)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "runs in parallel" } */
    x[i] = rate (i / 7.0, 2, 27), y[i][1] = rate (i / 9.0, -1, 1);
}

int
main (int argc, char **argv)
{
  fill (9, -1, argc);
  printf ("%a %a %a\n", x[1], x[3], y[5][0]);
  in_heap ();
  never_found ();
  for (int i = 0; i < N; i++)
    printf ("%a %a %a %a %a\n", x[i], z[i], y[i][1], y[i][2], y[i][3]);
  feclearexcept (FE_ALL_EXCEPT);
  errno = 0;
  guarded (NULL, 0, 0);
  printf ("%d %d\n", errno, fetestexcept (FE_DIVBYZERO | FE_INVALID));
  return 0;
}
