/* Loops of many shapes, and their counters afterwards.  NCX_STRICT turns a
   failed run-time test into a failure.  */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 -g threads=3" "threads=5" "ranks=3 threads=1" } */
/* { dg-env NCX_STRICT=1 } */

#include "support/digest.h"

enum
{
  N = 1009
};
static int a[N], b[N][8];
int global;

static void
run (int n, unsigned none, long long wide, int step)
{
  int i, *p;
  unsigned u;
#pragma ncx parallel
  {
    for (i = 0; i < n; i++) /* { dg-optimized "runs in parallel" } */
      a[i] = i;
    SHOW (i);
    for (global = 3; global < n; global += 2) /* { dg-optimized "runs in parallel" } */
      a[global] += global;
    SHOW (global);
    for (u = 0; u < none; u++) /* { dg-optimized "runs in parallel" } */
      a[u] = -1;
    SHOW (u);
    for (i = n - 1; i >= 0; i--) /* { dg-optimized "runs in parallel" } */
      a[i] ^= 5;
    SHOW (i);
    for (long long k = wide; k < wide + n; k++) /* { dg-optimized "runs in parallel" } */
      a[k - wide] += (int)(k % 7);
    for (i = 1; i <= n - 1; i += step) /* { dg-optimized "runs in parallel" } */
      a[i] *= 3;
    SHOW (i);
    for (size_t k = n; k-- > 0;) /* { dg-optimized "runs in parallel" } */
      a[k] += 2;
    for (p = a; p != a + n; p++) /* { dg-optimized "runs in parallel" } */
      *p += 1;
    for (i = 0; i < n && i < 500; i++) /* { dg-optimized "runs in parallel" } */
      a[i] -= 4;
    SHOW (i);
    i = 0;
    do
      a[i] += 9;
    while (++i < n); /* { dg-optimized "runs in parallel" } */
    for (u = 0; u < (unsigned)n; u++) /* { dg-optimized "runs in parallel" } */
      b[u][0] = u > 0 ? a[u - 1] : 0;
    for (int one = 0; one < 1; one++) /* { dg-optimized "2 loops can be split" } */
      for (int j = 0; j < n; j++)
        b[j][one + 1] = a[j];
    p = a;
    for (int row = 0; row < n / 8; row++) /* { dg-optimized "runs in parallel" } */
      for (int j = 0; j < 8; j++)
        *p++ += row + i--;
    SHOW (i);
  }
}

int
main (void)
{
  run (N, 0, 1LL << 40, 3);
  SHOW (a);
  SHOW (b);
  return 0;
}
