/* GCC computes a call of libm for one caller, and leaves the same value to
   libm for another.  */
/* { dg-same-as gcc } */
/* { dg-options "-O3" } */
/* { dg-runs "-g -fchecking=2 threads=3" "-fsave-optimization-record ranks=2" } */

#include <math.h>
#include <stdio.h>

enum
{
  N = 2000
};
static double x[N];
static volatile double unknown = 27;

static __attribute__ ((noipa)) void
show (double other)
{
  printf ("%a %a\n", x[N - 1], other);
}

static double
side (double volume)
{
  return cbrt (volume);
}

static inline __attribute__ ((always_inline)) void
inlined (double volume)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "runs in parallel" } */
    x[i] = i * side (volume);
}

static inline __attribute__ ((always_inline)) void
further (double volume)
{
  inlined (volume);
}

static __attribute__ ((noinline)) void
cloned (double volume)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "runs in parallel" } */
    x[i] = i * cbrt (volume);
  show (side (volume) + side (27));
}

int
main (void)
{
  inlined (27), show (side (27));
  inlined (unknown), show (side (unknown));
  printf ("%a %a\n", side (27), side (unknown));
  further (27), show (0);
  further (unknown), show (0);
  for (int k = 0; k < unknown; k++)
    cloned (27);
  cloned (unknown);
}
