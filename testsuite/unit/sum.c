/* A sum has the same bits however its terms are ordered and split, and is the
   correctly rounded one when they are of like size.  */
/* { dg-additional-options "-frounding-math" } */

#include <fenv.h>
#include <float.h>
#include <math.h>
#include <string.h>

#include "reduce/sum.h"
#include "support/check.h"

enum
{
  MOST = 3000,
  PARTS = 5
};

static bool
same (double a, double b)
{
  uint64_t bits[2];
  memcpy (&bits[0], &a, sizeof a);
  memcpy (&bits[1], &b, sizeof b);
  return bits[0] == bits[1] || (isnan (a) && isnan (b));
}

static void
shuffle (double *terms, int count)
{
  for (int k = count - 1; k > 0; k--)
    {
      int other = random_in (0, k);
      double term = terms[k];
      terms[k] = terms[other];
      terms[other] = term;
    }
}

/* Deal the terms out in blocks and singly, and merge the parts.  */

static double
split_sum (double *terms, int count)
{
  struct ncx_sum parts[PARTS] = { 0 };
  shuffle (terms, count);
  for (int k = 1, length; k < count; k += length)
    {
      int part = random_in (0, PARTS - 1);
      length = random_in (1, count - k < 512 ? count - k : 512);
      if (random_in (0, 1))
        ncx_sum_add (&parts[part], &terms[k], length);
      else
        ncx_sum_scatter (parts, 0, sizeof (float), &terms[k],
                         (void *[]){ (void *)(part * sizeof (float)) },
                         length = 1);
    }
  for (int part = 1; part < PARTS; part++)
    ncx_sum_merge (&parts[0], &parts[part]);
  return ncx_sum_total (&parts[0], terms[0]);
}

static double
every_split (double *terms, int count)
{
  double first = split_sum (terms, count);
  for (int split = 0; split < 8; split++)
    CHECK (same (split_sum (terms, count), first));
  return first;
}

#define SUM(...)                                                              \
  every_split ((double[]){ __VA_ARGS__ },                                     \
               sizeof (double[]){ __VA_ARGS__ } / sizeof (double))

/* Terms that are small multiples of one power of two have an exact sum in 128
   bits.  */

static void
test_rounding (void)
{
  static double terms[MOST];
  int count = random_in (1, MOST), scale = random_in (-1074, 920);
  __int128 exact = 0;
  for (int k = 0; k < count; k++)
    {
      int64_t digits = (int64_t)random_bits () >> 11;
      int shift = random_in (0, 40);
      exact += digits * ((__int128)1 << shift);
      terms[k] = ldexp ((double)digits, scale + shift);
    }
  CHECK (same (every_split (terms, count), ldexp ((double)exact, scale)));
}

static void
test_wide_range (void)
{
  static double terms[MOST];
  int count = random_in (1, MOST), top = random_in (-1074, 1023);
  int spread = random_in (0, 400);
  for (int k = 0; k < count; k++)
    terms[k] = k % 2
                   ? -terms[k - 1] * (random_in (0, 50) != 0)
                   : ldexp ((double)((int64_t)random_bits () >> 11) * 0x1p-52,
                            top - random_in (0, spread));
  every_split (terms, count);
}

static void
test_special_values (void)
{
  CHECK (same (SUM (-0.0, -0.0, -0.0), -0.0));
  CHECK (same (SUM (-0.0, 0.0, -0.0), 0.0));
  CHECK (same (SUM (-0.0, 1.5, -1.5), 0.0));
  CHECK (SUM (1, INFINITY, -DBL_MAX) == INFINITY);
  CHECK (SUM (1, -INFINITY, -INFINITY) == -INFINITY);
  CHECK (isnan (SUM (1, INFINITY, -INFINITY)) && isnan (SUM (1, NAN, 2)));
  CHECK (SUM (DBL_MAX, DBL_MAX) == INFINITY);
  CHECK (SUM (DBL_MAX, DBL_MAX, -DBL_MAX) == DBL_MAX);
  CHECK (SUM (0x1p-1074, 0x1p-1074, -DBL_MIN) == 2 * 0x1p-1074 - DBL_MIN);
  CHECK (SUM (0x1p90, 1, -0x1p90) == 1);

  fesetround (FE_DOWNWARD);
  CHECK (same (SUM (1.5, -1.5), -0.0) && same (SUM (0.0, 0.0), 0.0));
  CHECK (SUM (DBL_MAX, DBL_MAX) == DBL_MAX);
  fesetround (FE_TONEAREST);
}

int
main (void)
{
  static const int modes[]
      = { FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO };
  test_special_values ();
  for (int round = 0; round < 1000; round++)
    {
      fesetround (modes[round % 4]);
      test_rounding ();
      test_wide_range ();
      CHECK (fegetround () == modes[round % 4]);
    }
  return 0;
}
