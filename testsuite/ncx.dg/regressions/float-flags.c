/* A parallel loop raises the exceptions that the sequential one would.  */
/* { dg-same-as gcc } */
/* { dg-runs threads=3 } */
/* { dg-additional-options "-lm" } */

#include <fenv.h>
#include <math.h>
#include <stdio.h>

enum
{
  N = 3000
};
static double a[N], b[N];

static void
show (double value)
{
  printf ("%a %d\n", value, fetestexcept (FE_INVALID | FE_DIVBYZERO));
  feclearexcept (FE_ALL_EXCEPT);
}

__attribute__ ((noipa)) static void
extrema (double most, double least)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "is a maximum" } */
    {
      most = most > a[i] ? most : a[i];
      least = least <= a[i] ? least : a[i];
    }
  show (most);
  show (least);
}

__attribute__ ((noipa)) static void
past_gaps (double most)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "is a maximum" } */
    most = fmax (most, a[i]);
  show (most);
}

__attribute__ ((noipa)) static void
largest (double most)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "is a maximum" } */
    if (fabs (a[i]) > most)
      most = fabs (a[i]);
  show (most);
}

__attribute__ ((noipa)) static void
guarded (double negative, double zero)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "in parallel" } */
    {
      if (negative > 0)
        b[i] = log (negative) + sqrt (negative);
      if (zero != 0)
        b[i] = a[(int)(1 / zero)];
    }
  show (b[7]);
}

int
main (void)
{
  for (int i = 0; i < N; i++)
    a[i] = i * 7 % 1000 - 400;
  extrema (-1e9, 1e9);
  guarded (-1, 0);
  past_gaps (NAN);
  largest (0);
  largest (1e9);
  largest (NAN);
  a[N / 2] = NAN;
  largest (0);
  past_gaps (0);
  extrema (1e9, -1e9);
}
