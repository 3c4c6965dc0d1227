/* Large bodies, in which one comparison speaks for many, and the limits.  */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 threads=3" } */

#include <stdio.h>

#define X4(f, k) f (4 * (k)) f (4 * (k) + 1) f (4 * (k) + 2) f (4 * (k) + 3)
#define X16(f, k) X4 (f, 4 * (k)) X4 (f, 4 * (k) + 1) X4 (f, 4 * (k) + 2) X4 (f, 4 * (k) + 3)
#define X64(f, k) X16 (f, 4 * (k)) X16 (f, 4 * (k) + 1) X16 (f, 4 * (k) + 2) X16 (f, 4 * (k) + 3)
#define X256(f, k) X64 (f, 4 * (k)) X64 (f, 4 * (k) + 1) X64 (f, 4 * (k) + 2) X64 (f, 4 * (k) + 3)

#define BUMP(k)   \
  if (b[i] > (k)) \
    a[i] += (k);
#define MEMBER(k) a[64 * i + (k)] = b[i] + (k);
#define COPY(k) a[512 * (i + N) + (k)] = b[i + (k)];
#define SLANT(k) a[i + (k)*n + (k)] = b[i];

enum
{
  N = 100
};
static double x[1024 * N], y[N + 512];

static __attribute__ ((noipa)) void
run (double *a, const double *b, int n)
{
#pragma ncx parallel
  for (int i = 0; i < n; i++) /* { dg-optimized "runs in parallel" } */
    {
      X64 (MEMBER, 0)
    }
#pragma ncx parallel
  for (int i = 0; i < n; i++) /* { dg-optimized "runs in parallel" } */
    {
      X64 (BUMP, 0)
    }
    /* Only the second twin of the store meets another iteration's read.  */
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "a tail has 'x'" } */
    {
      double sum = 0;
#define ADD(k) sum += y[i + (k)];
      X64 (ADD, 0)
      if (i < 10)
        x[i] = sum;
      if (i > 50)
        x[i] = sum + 1;
      if (i > 50)
        x[N + i] = x[i - 1];
    }
#pragma ncx parallel
  for (int i = 0; i < n; i++) /* { dg-optimized "runs in parallel" } */
    {
      X256 (COPY, 0)
      X256 (COPY, 1)
    }
    /* Distances of two terms fit no hull, so every pair counts.  */
#pragma ncx parallel
  for (int i = 0; i < n; i++) /* { dg-warning "more than 200000 pairs" } */
    {
      X256 (SLANT, 0)
      X256 (SLANT, 1)
      X256 (SLANT, 2)
    }
}

/* { dg-prune-output "note: " } */

int
main (void)
{
  for (int i = 0; i < N + 512; i++)
    y[i] = i * 7 % 90;
  double total = 0;
  run (x, y, N);
  for (int i = 0; i < 1024 * N; i++)
    total = total * 0.999 + x[i];
  printf ("%a\n", total);
  return 0;
}
