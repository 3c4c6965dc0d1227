/* Binned sums, after Demmel and Nguyen, but with integer bins, which need no
   renormalising.  Bin K counts units of 2^(50 K - 1074).

   A sum of long doubles numbers its bins from LONG_BINS further down.  Its
   terms are scaled by whole bins into the middle of double's range, where each
   is split into two doubles.  */

#include "reduce/sum.h"

#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

#include "core/vector-units.h"
#include "ncx-abi.h"

enum
{
  WIDTH = 50,
  FRACTION_BITS = 52,
  LEAST_EXPONENT = -1074,
  LOWEST_TOP = NCX_SUM_BINS - 1,
  HIGHEST_TOP = 41, /* Its rounding constant would overflow.  */
  MIDDLE_TOP = 21,
  LONG_BINS = 320
};

enum seen
{
  PLUS_ZERO = 1,
  MINUS_ZERO = 2,
  PLUS_INFINITY = 4,
  MINUS_INFINITY = 8,
  NOT_A_NUMBER = 16
};

static const int64_t infinity_bits = INT64_C (0x7ff) << FRACTION_BITS;

union word
{
  double real;
  uint64_t bits;
};

static inline uint64_t
bits_of (double x)
{
  return (union word){ .real = x }.bits;
}

static inline int64_t
magnitude_bits (double x)
{
  return bits_of (x) & INT64_MAX;
}

/* 1.5 * 2^52 units of BIN.  Adding it rounds a term to whole units, and leaves
   their number in the low bits.  */

static inline double
rounder (int bin)
{
  uint64_t bits = (uint64_t)(2 * (WIDTH * bin + 1) + 1) << (FRACTION_BITS - 1);
  return (union word){ .bits = bits }.real;
}

/* The least top for which a term is under half a unit of the next bin, so that
   its digits in all higher bins are zero.  */

static inline int
top_for (int64_t magnitude)
{
  int top = ((magnitude >> FRACTION_BITS) + FRACTION_BITS) / WIDTH;
  return top < LOWEST_TOP ? LOWEST_TOP : top;
}

/* The greatest magnitude that top_for allows under TOP.  */

static inline int64_t
limit_for (int top)
{
  if (top == HIGHEST_TOP)
    return infinity_bits - 1;
  return top ? ((int64_t)(WIDTH * top - 2) << FRACTION_BITS) - 1 : 0;
}

static void
raise_top (struct ncx_sum *sum, int top)
{
  int shift = top - sum->top;
  if (shift <= 0)
    return;
  for (int k = NCX_SUM_BINS - 1; k >= 0; k--)
    sum->bins[k] = k >= shift ? sum->bins[k - shift] : 0;
  sum->top = top;
}

/* Take from *REST its digit in the bin that has ROUNDER, and return it plus
   the bits of ROUNDER.  Exact when rounding to nearest.  */

static inline uint64_t
take_digit (double *rest, double rounder)
{
  double rounded = *rest + rounder;
  *rest -= rounded - rounder;
  return bits_of (rounded);
}

static enum seen
classify (double x)
{
  if (isnan (x))
    return NOT_A_NUMBER;
  if (isinf (x))
    return signbit (x) ? MINUS_INFINITY : PLUS_INFINITY;
  return signbit (x) ? MINUS_ZERO : PLUS_ZERO;
}

static inline __attribute__ ((always_inline)) void
add_term (struct ncx_sum *sum, double term)
{
  int64_t magnitude = magnitude_bits (term);
  if (magnitude == 0 || magnitude >= infinity_bits)
    {
      sum->seen |= classify (term);
      return;
    }
  if (magnitude > limit_for (sum->top))
    raise_top (sum, top_for (magnitude));

  int top = sum->top;
  if (top == HIGHEST_TOP)
    {
      /* Work one bin lower.  A term that underflows had no digit anyway.  */
      term *= 0x1p-50;
      top--;
    }
#pragma GCC unroll 3
  for (int k = 0; k < NCX_SUM_BINS; k++)
    sum->bins[k] += (int64_t)(take_digit (&term, rounder (top - k))
                              - bits_of (rounder (top - k)));
}

/* Add the terms and return true if they all fit under the present top.  */

static NCX_FOR_EACH_VECTOR_UNIT bool
add_block (struct ncx_sum *sum, const double *terms, int count)
{
  int64_t limit = limit_for (sum->top), excess = 0;
  for (int k = 0; k < count; k++)
    excess |= limit - magnitude_bits (terms[k]);
  if (excess < 0)
    return false;

  /* A digit is at most 2^49, so 64 bits hold the sum of a block's.  */
  double high = rounder (sum->top), middle = rounder (sum->top - 1);
  double low = rounder (sum->top - 2);
  uint64_t highs = 0, middles = 0, lows = 0;
  for (int k = 0; k < count; k++)
    {
      double rest = terms[k];
      highs += take_digit (&rest, high);
      middles += take_digit (&rest, middle);
      lows += take_digit (&rest, low);
    }
  sum->bins[0] += (int64_t)(highs - count * bits_of (high));
  sum->bins[1] += (int64_t)(middles - count * bits_of (middle));
  sum->bins[2] += (int64_t)(lows - count * bits_of (low));
  return true;
}

/* Make room for the finite terms.  */

static NCX_FOR_EACH_VECTOR_UNIT void
fit_block (struct ncx_sum *sum, const double *terms, int count)
{
  int64_t largest = 0;
  for (int k = 0; k < count; k++)
    {
      int64_t magnitude = magnitude_bits (terms[k]);
      magnitude = magnitude < infinity_bits ? magnitude : 0;
      largest = magnitude > largest ? magnitude : largest;
    }
  if (largest)
    raise_top (sum, top_for (largest));
}

static bool
add_block_quickly (struct ncx_sum *sum, const double *terms, int count)
{
  return sum->top != 0 && sum->top != HIGHEST_TOP
         && add_block (sum, terms, count);
}

void
ncx_sum_add (struct ncx_sum *sum, const double *terms, int count)
{
  femode_t users_mode;
  fegetmode (&users_mode);
  fesetmode (FE_DFL_MODE);
  if (!add_block_quickly (sum, terms, count))
    {
      fit_block (sum, terms, count);
      if (!add_block_quickly (sum, terms, count))
        for (int k = 0; k < count; k++)
          add_term (sum, terms[k]);
    }
  fesetmode (&users_mode);
}

static long double
long_term (const double *terms)
{
  long double term;
  memcpy (&term, terms, sizeof term);
  return term;
}

/* Make room for the finite terms, even once they are rounded to doubles.  */

static void
fit_long_block (struct ncx_sum *sum, const double *terms, int count)
{
  long double largest = 0;
  for (int k = 0; k < count; k += 2)
    {
      long double magnitude = fabsl (long_term (&terms[k]));
      if (isfinite (magnitude) && magnitude > largest)
        largest = magnitude;
    }
  if (largest != 0)
    raise_top (sum, (ilogbl (largest) + 2 - LEAST_EXPONENT + LONG_BINS * WIDTH)
                        / WIDTH);
}

static void
add_long_block (struct ncx_sum *sum, const double *terms, int count)
{
  fit_long_block (sum, terms, count);
  /* The whole factor may be out of range.  */
  int shift = sum->top ? sum->top - LONG_BINS - MIDDLE_TOP : 0;
  long double root = shift ? scalbnl (1, -shift * (WIDTH / 2)) : 1;
  double halves[NCX_TERM_CAPACITY];
  for (int k = 0; k < count; k += 2)
    {
      long double term = long_term (&terms[k]) * root * root;
      halves[k] = (double)term;
      halves[k + 1]
          = isnormal (halves[k]) ? (double)(term - halves[k]) : halves[k];
    }

  int top = sum->top;
  sum->top = top ? MIDDLE_TOP : 0;
  if (count == 2 || !add_block_quickly (sum, halves, count))
    for (int k = 0; k < count; k++)
      add_term (sum, halves[k]);
  sum->top = top;
}

void
ncx_sum_add_long (struct ncx_sum *sum, const double *terms, int count)
{
  femode_t users_mode;
  fegetmode (&users_mode);
  fesetmode (FE_DFL_MODE);
  add_long_block (sum, terms, count);
  fesetmode (&users_mode);
}

void
ncx_sum_scatter (struct ncx_sum *sums, uintptr_t base, size_t element_size,
                 const double *terms, void *const *places, int count)
{
  int shift = __builtin_ctzl (element_size);
  femode_t users_mode;
  fegetmode (&users_mode);
  fesetmode (FE_DFL_MODE);
  if (element_size > sizeof (double))
    for (int k = 0; k < count; k += 2)
      add_long_block (&sums[((uintptr_t)places[k] - base) >> shift], &terms[k],
                      2);
  else
    for (int k = 0; k < count; k++)
      add_term (&sums[((uintptr_t)places[k] - base) >> shift], terms[k]);
  fesetmode (&users_mode);
}

void
ncx_sum_merge (struct ncx_sum *into, const struct ncx_sum *other)
{
  raise_top (into, other->top);
  int shift = into->top - other->top;
  for (int k = shift; k < NCX_SUM_BINS; k++)
    into->bins[k] += other->bins[k - shift];
  into->seen |= other->seen;
}

/* The sign of a sum that is zero, as IEEE 754 gives it in any order.  */

static double
signed_zero (const struct ncx_sum *sum)
{
  if (sum->top == 0 && sum->seen != (PLUS_ZERO | MINUS_ZERO))
    return sum->seen == MINUS_ZERO ? -0.0 : 0.0;
  return fegetround () == FE_DOWNWARD ? -0.0 : 0.0;
}

/* The bins make an integer that may be too wide for 128 bits.  Any bits that
   must go are folded into the lowest, which leaves the rounding as it was.  It
   counts units of 2 to the power *EXPONENT.  */

static __int128
join_bins (const struct ncx_sum *sum, int *exponent)
{
  const __int128 unit = (__int128)1 << WIDTH, room = 1 << 26;
  __int128 middle = sum->bins[1] + (sum->bins[2] >> WIDTH);
  __int128 high = sum->bins[0] + (middle >> WIDTH);
  __int128 low = (middle & (unit - 1)) * unit + (sum->bins[2] & (unit - 1));

  int dropped = 0;
  while (high >> dropped >= room || high >> dropped < -room)
    dropped++;
  __int128 kept = high * ((__int128)1 << (2 * WIDTH - dropped));
  kept += low >> dropped;
  kept |= (low & (((__int128)1 << dropped) - 1)) != 0;
  *exponent = WIDTH * (sum->top - LOWEST_TOP) + LEAST_EXPONENT + dropped;
  return kept;
}

/* The total of SUM, which is a zero, an infinity or a NaN.  */

static double
special_total (const struct ncx_sum *sum)
{
  uint32_t infinities = sum->seen & (PLUS_INFINITY | MINUS_INFINITY);
  if (sum->seen & NOT_A_NUMBER
      || infinities == (PLUS_INFINITY | MINUS_INFINITY))
    return NAN;
  if (infinities)
    return infinities == PLUS_INFINITY ? INFINITY : -INFINITY;
  return signed_zero (sum);
}

static long double
total (const struct ncx_sum *sum, bool is_long)
{
  int exponent, saved_errno = errno;
  __int128 units = join_bins (sum, &exponent);
  if (units == 0
      || sum->seen & (NOT_A_NUMBER | PLUS_INFINITY | MINUS_INFINITY))
    return special_total (sum);
  long double rounded
      = is_long ? scalbnl ((long double)units, exponent - LONG_BINS * WIDTH)
                : scalbn ((double)units, exponent);
  errno = saved_errno;
  return rounded;
}

double
ncx_sum_total (const struct ncx_sum *sum, double initial)
{
  struct ncx_sum all = *sum;
  ncx_sum_add (&all, &initial, 1);
  return (double)total (&all, false);
}

long double
ncx_sum_total_long (const struct ncx_sum *sum, long double initial)
{
  struct ncx_sum all = *sum;
  double term[2];
  memcpy (term, &initial, sizeof initial);
  ncx_sum_add_long (&all, term, 2);
  return total (&all, true);
}
