/* Clones read past the sentinel, which AddressSanitizer must not report; the
   second loop really overruns, which it must.  */
/* { dg-runs "threads=2" } */
/* { dg-additional-options "-fsanitize=address -g" } */
/* { dg-status nonzero } */
/* { dg-stderr {^first loop done\n.*heap-buffer-overflow.*in overrun} } */

#include "support/work.h"

#include <stdlib.h>

enum
{
  N = 1000
};

static __attribute__ ((noipa)) u64
scan (const u64 *a, u64 last)
{
  u64 h = 0;
#pragma ncx speculate
  for (int i = 0; h != last; i++) /* { dg-optimized "runs ahead" } */
    h = stretch (a[i], 200);
  return h;
}

static __attribute__ ((noipa)) u64
overrun (const u64 *a, int n)
{
  u64 h = 0;
#pragma ncx speculate
  for (int i = 0; i <= n; i++) /* { dg-optimized "runs ahead" } */
    h = h * 3 + stretch (a[i], 200);
  return h;
}

int
main (void)
{
  u64 *a = malloc (N * sizeof *a);
  for (int i = 0; i < N; i++)
    a[i] = i + 1;
  if (scan (a, stretch (N, 200)))
    fputs ("first loop done\n", stderr);
  return overrun (a, N) == 1;
}
