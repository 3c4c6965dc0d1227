/* Slices with floating point, libm, local arrays, shared stores and exits.  */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 -g threads=3" "-O3 -g -fchecking=2 threads=2" } */
/* { dg-additional-options "-frounding-math -lm" } */

#include "support/work.h"

#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <string.h>

enum
{
  N = 1500,
  ROWS = 40,
  COLUMNS = 48
};
static u64 out[N], rows[ROWS][COLUMNS];
static double x[N];

/* errno, the flags and the rounding mode are those of the sequential loop. */

static void
floating (void)
{
  int errors = 0, invalid = 0;
#pragma ncx speculate
  for (int i = 0; i < N; i++) /* { dg-profile { here | .guesses_kept > 500 } } */
    {
      double v = x[i];
      for (int k = 0; k < 20; k++)
        v = sqrt (v) + 1.0 / 3;
      memcpy (&out[i], &v, sizeof v);
      out[i] = isnan (v) ? 0 : out[i];
      if (i % 100 != 99)
        continue;
      errors = errors * 2 + (errno == EDOM);
      invalid = invalid * 2 + (fetestexcept (FE_INVALID) != 0);
      errno = 0;
      feclearexcept (FE_INVALID);
      fesetround (i == 699 ? FE_UPWARD : FE_TONEAREST);
    }
  printf ("%d %d\n", errors, invalid);
  show (out, N);
}

static void
scratch (void)
{
  float sum = 0;
#pragma ncx speculate
  for (int i = 0; i < N; i++) /* { dg-profile { here | .guesses_kept > 500 } } */
    {
      unsigned char counts[12] = { 0 };
      for (int k = 0; k < 60; k++)
        counts[stretch (i + k, 2) % 12]++;
      float spread = 0;
      for (int k = 0; k < 12; k++)
        spread += (counts[k] - 5.f) * (counts[k] - 5.f);
      sum = sum / 2 + spread;
    }
  printf ("%a\n", sum);
}

static void
shared (void)
{
#pragma ncx speculate
  for (int i = 0; i < N; i++) /* { dg-profile { here | .guesses_kept > 0 } } */
    {
      u64 *to = rows[stretch (i, 2) % ROWS], *from = rows[i * 7 % ROWS];
      for (int c = 0; c < COLUMNS; c++)
        to[c] += stretch (from[COLUMNS - 1 - c] + c, 3);
    }
  for (int r = 0; r < ROWS; r++)
    show (rows[r], COLUMNS);
}

static long
search (void)
{
#pragma ncx speculate
  for (int i = 0; i < N; i++) /* { dg-profile { here | .guesses_kept > 500 } } */
    {
      u64 v = i + 2;
      int steps = 0;
      for (; v != 1; steps++)
        {
          if (v > 1000000)
            return i * 1000L + steps;
          if (steps == 150)
            break;
          switch (v % 2)
            {
            case 0:
              v /= 2;
              break;
            default:
              v = 3 * v + 1;
            }
        }
      out[i] = steps;
    }
  return -1;
}

int
main (void)
{
  for (int i = 0; i < N; i++)
    x[i] = i % 370 == 250 ? -1 : i;
  floating ();
  scratch ();
  shared ();
  printf ("%ld\n", search ());
  show (out, N);
}
