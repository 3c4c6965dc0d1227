/* Terms that are added in vectors give the bits and the exceptions of adding
   them one by one.  */
/* { dg-additional-options "-frounding-math" } */

#include <fenv.h>
#include <math.h>

#include "ordered/real-sums.h"
#include "support/check.h"

enum
{
  MOST = 3000
};

/* Terms of few bits make ties, and those of both signs cancel.  */

static void
make_terms (double *terms, int count, double sum, bool is_float)
{
  static const double rare[]
      = { INFINITY, -INFINITY, NAN, 1.7e308, 0x1p-1070, -0.0 };
  int bits = random_in (0, 1) ? 53 : random_in (1, 53),
      negatives = random_in (0, 4);
  int exponent = ilogb (sum) - bits - random_in (0, is_float ? 30 : 60);
  for (int k = 0; k < count; k++)
    terms[k] = ldexp ((double)(random_bits () >> (64 - bits)), exponent)
               * (random_in (0, 3) < negatives ? -1 : 1);
  if (random_in (0, 3) == 0)
    terms[random_in (0, count - 1)] = rare[random_in (0, 5)];
  /* A float's sum would be rounded to a tie first.  */
  if (random_in (0, 3) == 0)
    terms[random_in (0, count - 1)] = ldexp (1 + 0x1p-40, ilogb (sum) - 24);
}

static void
compare (bool is_float, int old_flags)
{
  static double terms[MOST];
  static const double starts[]
      = { 1, -1, 1 + 0x1p-20, 2 - 0x1p-20, 1.5, -1.25 };
  int count = random_in (1, MOST);
  double start = ldexp (starts[random_in (0, 5)], random_in (-120, 120));
  make_terms (terms, count, start, is_float);

  feclearexcept (FE_ALL_EXCEPT);
  feraiseexcept (old_flags);
  volatile double expected = start;
  for (int k = 0; k < count; k++)
    expected = is_float ? (float)(expected + terms[k]) : expected + terms[k];
  int flags = fetestexcept (FE_ALL_EXCEPT);

  feclearexcept (FE_ALL_EXCEPT);
  feraiseexcept (old_flags);
  double sum = ncx_real_sum (start, is_float, terms, count);
  CHECK (fetestexcept (FE_ALL_EXCEPT) == flags);
  CHECK (sum == expected || (isnan (sum) && isnan (expected)));
}

int
main (int argc, char **argv)
{
  for (int round = argc > 1 ? atoi (argv[1]) : 10000; round > 0; round--)
    {
      fesetround (round % 11 ? FE_TONEAREST : FE_UPWARD);
      compare (round % 2, round % 3 ? FE_INEXACT : 0);
    }
  return 0;
}
