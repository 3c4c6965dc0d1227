/* Rows that read all over a vector fetch the whole of it, and banded ones only
   their borders.  The arrays are static, and come as pointers.  */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=3 threads=1" } */

#include "support/hash.h"

enum
{
  N = 3 << 12,
  WIDTH = 32,
  STEPS = 3
};

static int scattered[N * WIDTH], banded[N * WIDTH];
static long x[N], y[N];

static __attribute__ ((noipa)) void
multiply (const int *far, const int *near, long *from, long *to)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++)
    /* { dg-profile { here | .spread == 3 and (.bytes - 2 * 2 * 8 * 12288 | fabs < 1000) } .-1 } */
    for (int k = i * WIDTH; k < (i + 1) * WIDTH; k++)
      to[i] += from[far[k]] % 9;

#pragma ncx parallel
  for (int i = 0; i < N; i++)
    /* { dg-profile { here | .spread == 3 and .bytes < 1000 } .-1 } */
    for (int k = i * WIDTH; k < (i + 1) * WIDTH; k++)
      from[i] += to[near[k]] % 7 + i;
}

int
main (void)
{
  for (int k = 0; k < N * WIDTH; k++)
    {
      /* Only the even elements are read.  */
      scattered[k] = (int)(k * 7919L % N) & ~1;
      banded[k] = (k / WIDTH + k % 3) % N;
    }
#pragma ncx parallel
  for (int t = 0; t < STEPS; t++)
    multiply (scattered, banded, x, y);
  print_hash ("x", x, sizeof x);
  return 0;
}
