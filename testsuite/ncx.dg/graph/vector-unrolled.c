/* Short inner loops, private arrays and the exact functions of libm do not
   keep a loop from strips, nor change a bit.  */
/* { dg-additional-options "-fchecking=2" } */
/* { dg-same-as gcc } */
/* { dg-runs "-O1 threads=2" "-O2 threads=3" "-O3 ranks=2 threads=1" } */

#include <fenv.h>
#include <math.h>
#include <stdio.h>

enum
{
  N = 1003,
  GATES = 3
};

static double x[N], y[N][GATES], marks[16];
static float small[N];

static void
show (void)
{
  printf ("flags %d\n", fetestexcept (FE_ALL_EXCEPT));
  for (int i = 0; i < N; i++)
    printf ("%a %a %a %a\n", y[i][0], y[i][1], y[i][2], small[i]);
}

static void
gates (void)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "several iterations at a" } */
    {
      double sum = 0;
      for (int j = GATES - 1; j >= 0; j--)
        sum += y[i][j] = exp (j % 2 ? x[i] : -j * x[i]);
      small[i] = (float)sum;
    }
}

/* Unrolled, GCC would compute these calls, and round them otherwise.  */

static void
constant_arguments (void)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++)
    for (int j = 0; j < GATES; j++)
      y[i][j] = exp (x[i]) + pow (x[i], j - 1);
}

/* Each iteration finds the marks as they were before the loop.  */

static void
restored_marks (void)
{
  for (int k = 0; k < 16; k++)
    marks[k] = k;
#pragma ncx parallel private(marks)
  for (int i = 0; i < N; i++) /* { dg-optimized "several iterations at a" } */
    {
      marks[i % 16] = x[i];
      double a = exp (marks[i * i % 16]) + pow (x[i] * x[i], 0.3);
      y[i][0] = a + marks[(i + i / 16) % 16];
      marks[i % 16] = i % 16;
    }
}

static void
exact_functions (void)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "several iterations at a" } */
    {
      double v = x[i], a = exp (fmin (fmax (v, -1), 2));
      y[i][0] = exp (-fabs (floor (a * a))) * ceil (v);
      y[i][1] = fmax (0, trunc (v)) * a;
      y[i][2] = fmin (round (v), a);
      small[i] = fmaxf (ceilf ((float)v), -expf ((float)a));
    }
}

int
main (void)
{
  for (int i = 0; i < N; i++)
    x[i] = (i * 37 % N - 500.3) / 200;
  gates (), show ();
  constant_arguments (), show ();
  restored_marks (), show ();
  static const double edges[]
      = { 0, -0.0, NAN, INFINITY, -0.5, 0.5, 0x1p-1070, 1e30, 2.5, -2 };
  for (int k = 0; k < 10; k++)
    x[100 + 7 * k] = edges[k];
  exact_functions (), show ();
  return 0;
}
