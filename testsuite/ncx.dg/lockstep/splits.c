/* The body is split only where processors meet, and only what lives across a
   split is a vector.  */
/* { dg-runs "-O0 -g threads=3" "ranks=2 threads=1" } */

#include "support/expect.h"

enum
{
  N = 1009
};
static int a[N], b[N];

static void
fill (void)
{
  for (int i = 0; i < N; i++)
    a[i] = i, b[i] = -i;
}

int
main (void)
{
  fill ();
#pragma ncx lockstep /* { dg-optimized "1 emulation loop and 0 vectors" } */
  for (int i = 0; i < N; i++) /* { dg-optimized "runs in parallel" } */
    {
      int t = a[i] + 1; /* { dg-optimized "'t' is a scalar" } */
      a[i] = b[i];
      b[i] = t;
    }
  EXPECT (a[7] == -7 && b[7] == 8);

  fill ();
#pragma ncx lockstep /* { dg-optimized "2 emulation loops and 1 vector" } */
  for (int i = 1; i < N; i++) /* { dg-optimized "runs in parallel" } */
    {
      int left = a[i - 1]; /* { dg-optimized "'left' is a scalar" } */
      int twice = 2 * left; /* { dg-optimized "'twice' is a vector" } */
      a[i] = twice; /* { dg-optimized "loop 2: .* read 'a' .* writes 'a'" } */
    }
  EXPECT (a[N - 1] == 2 * (N - 2));

  /* Even elements read odd ones, which nobody writes.  */
  fill ();
#pragma ncx lockstep /* { dg-optimized "1 emulation loop and 0 vectors" } */
  for (int i = 2; i < N; i += 2)
    a[i] = a[i - 1];
  EXPECT (a[8] == 7);

  /* What all read before any writes is read once, beforehand.  */
  fill ();
#pragma ncx lockstep /* { dg-optimized "1 emulation loop and 0 vectors" } */
  for (int i = 0; i < N; i++)
    a[i] -= a[5];
  EXPECT (a[5] == 0 && a[6] == 1);

  /* A prefix sum.  */
  fill ();
#pragma ncx lockstep /* { dg-optimized "with a mask" } */
  for (int i = 0; i < N; i++)
    for (int once = 0; once < 1; once++)
      {
        int distance = 1;
        while (distance <= i) /* { dg-optimized "round this loop together" } */
          {
            a[i] += a[i - distance];
            distance *= 2;
          }
      }
  EXPECT (a[N - 1] == N * (N - 1) / 2);

  /* A loop in which processors do not meet stays whole.  */
  fill ();
#pragma ncx lockstep(1) /* { dg-optimized "1 emulation loop and 0 vectors" } */
  for (int i = 0; i < N; i++)
    for (int k = 0; k < i; k++)
      a[i] += b[k];
  EXPECT (a[4] == 4 - 6);
  return 0;
}
