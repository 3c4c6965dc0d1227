/* Writes under a condition are spread also where the nest has only a pointer
   to a static array, or to a block too small for the registry.  */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=2 threads=2" "ranks=3 threads=1" } */

#include <math.h>
#include <stdlib.h>
#include "support/hash.h"

enum
{
  N = 30000,
  BINS = 40
};

static double level[N], counts[BINS];

/* The results stay where they were computed.  */

static __attribute__ ((noipa)) void
clip (int n, double *a)
{
#pragma ncx parallel
  for (int i = 0; i < n; i++) /* { dg-profile { here | .spread == 2 and .bytes < 500 * $ranks } } */
    if (sin (i) > a[i])
      a[i] = cos (i);
}

static __attribute__ ((noipa)) void
mark (int n, double *a)
{
#pragma ncx parallel
  for (int i = 0; i < n; i++) /* { dg-profile { here | .spread == 1 and .bytes < 8 * 40 * $ranks + 500 } } */
    if (sin (i) > 0)
      a[i] = cos (i);
}

static __attribute__ ((noipa)) void
bin (double *bins)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .spread == 2 and .bytes < 10000 * $ranks } } */
    bins[(int)(19.5 + 19 * sin (i) * cos (3 * i))] += atan (i);
}

int
main (void)
{
  double *small = calloc (BINS, sizeof *small);

  clip (N, level);
  clip (N, level);
  mark (BINS, small);
  bin (small);
  bin (counts);
  print_hash ("level", level, sizeof level);
  print_hash ("counts", counts, sizeof counts);
  print_hash ("small", small, BINS * sizeof *small);
  return 0;
}
