/* exp, log, pow and the exact functions, such as sqrt, floor and fmin, on
   vectors of any width, with the bits of glibc.

   glibc computes a result to within a small fraction of an ulp, and then
   rounds it.  So does this file, by other means.  If every number within the
   sum of the two errors of our result rounds to the same value, that value is
   glibc's.  Otherwise, as for about 1 argument in 40, the lane is in doubt and
   is left to libm; so is any lane whose argument or result is not ordinary.

   For example, with a margin of 0.013 ulp, a result of 7.31 ulp rounds to 7 in
   both libraries, and one of 7.49 ulp is in doubt.

   A lane that is not ordinary computes with a harmless argument instead, and
   is found by its bits, so that no flag but "inexact" is ever raised.

   The including file defines:
     UNIT                    the name of the ncx_libm_unit to define;
     TARGET, WIDTH           its attribute, and the doubles in a vector;
     FUSED (A, B, C)         A * B + C, rounded once;
     ROOT (A)                the square root;
     SIGNS (MASK)            a bit for each lane that is set;
     LOOK_UP (TABLE, INDEX)  each lane's element of a table.

   Test: testsuite/unit/libm.c.  */

#include <float.h>
#include <math.h>

#define HELPER static inline TARGET __attribute__ ((always_inline))

typedef double reals __attribute__ ((vector_size (8 * WIDTH), may_alias));
typedef uint64_t words __attribute__ ((vector_size (8 * WIDTH)));
typedef int64_t masks __attribute__ ((vector_size (8 * WIDTH)));
typedef float floats __attribute__ ((vector_size (4 * WIDTH), may_alias));
typedef int32_t float_masks __attribute__ ((vector_size (4 * WIDTH)));

/* Errors before the last rounding, in ulps unless said.  glibc's are from the
   comments of its e_exp.c, e_log.c and e_pow.c, without fused multiply-add,
   and of e_expf.c, e_logf.c and e_powf.c.  */

static const double own_exp_error = 0.002, own_log_error = 0.004;
static const double libm_exp_error = 0.011, libm_log_error = 0.020;
/* pow rounds its reduced argument once more than exp, and has the relative
   error of its logarithm, 1.5 * 2^-68, for each unit of y ln x.  */
static const double libm_pow_error = 0.014, libm_pow_log_error = 0.00005;
/* These are relative.  */
static const double libm_expf_error = 1.7 * 0x1p-34;
static const double libm_logf_error = 1.96 * 0x1p-26;
static const double libm_powf_log_error = 1.84 * 0x1p-33;
/* This is absolute: the most by which logf's polynomial misses ln (1 + r) in
   its range, |r| <= 1/32.  */
static const double libm_logf_series_error = 1.5 * 0x1p-29;

/* Adding this leaves a number's nearest integer in the low bits.  */
static const double integer_shift = 0x1.8p52;
static const uint64_t sign_bit = UINT64_C (1) << 63;
static const uint64_t exponent_bits = UINT64_C (0x7ff) << 52;

/* (HIGH + LOW) * 2^N, where SCALE is N in the place of an exponent.  A lane
   that is not ORDINARY means nothing.  */
struct estimate
{
  reals high, low;
  words scale;
  masks is_ordinary;
};

HELPER reals
all (double value)
{
  return value - (reals){ 0 };
}

HELPER reals
choose (masks condition, reals yes, reals no)
{
  return (reals)(((masks)yes & condition) | ((masks)no & ~condition));
}

HELPER reals
magnitude (reals x)
{
  return (reals)((words)x & ~sign_bit);
}

/* Is X from LEAST to MOST, which are not negative?  */

HELPER masks
is_within (reals x, double least, double most)
{
  return (words)x - (words)all (least)
         <= (words)all (most) - (words)all (least);
}

/* The polynomial in X with COUNT COEFFICIENTS, the constant first.  Its even
   and odd terms make two short chains of dependences.  */

HELPER reals
polynomial (reals x, const double *coefficients, int count)
{
  reals square = x * x, sums[2];
  sums[(count - 1) % 2] = all (coefficients[count - 1]);
  sums[count % 2] = all (coefficients[count - 2]);
#pragma GCC unroll 16
  for (int n = count - 3; n >= 0; n--)
    sums[n % 2] = FUSED (sums[n % 2], square, all (coefficients[n]));
  return FUSED (sums[1], x, sums[0]);
}

/* e^(X + X_LOW), for |X| up to LIMIT.  With X = K ln 2 / 16 + R it is
   2^(K/16) e^R, where R is exact and |R| < 0.022.  */

HELPER struct estimate
estimate_exp (reals x, reals x_low, double limit)
{
  static const double series[]
      = { 1. / 2, 1. / 6, 1. / 24, 1. / 120, 1. / 720, 1. / 5040, 1. / 40320 };
  const struct ncx_libm_tables *tables = &ncx_libm_tables;
  masks is_ordinary = (masks)magnitude (x) <= (masks)all (limit);
  masks matters = is_ordinary & ((masks)magnitude (x) > (masks)all (0x1p-70));
  x = choose (matters, x, all (0));
  x_low = choose (matters, x_low, all (0));

  reals shifted
      = FUSED (x, all (NCX_LIBM_TABLE_SIZE / M_LN2), all (integer_shift));
  reals k = shifted - integer_shift;
  reals r = FUSED (k, all (-tables->step_high), x);
  reals r_low = FUSED (k, all (-tables->step_low), x_low);
  words index = (words)shifted % NCX_LIBM_TABLE_SIZE;
  reals power = LOOK_UP (tables->power_high, index);
  reals power_low = LOOK_UP (tables->power_low, index);

  reals high = FUSED (power, r, power);
  reals rest
      = FUSED (power, r, power - high) + FUSED (power_low, r, power_low);
  reals low = FUSED (power * (r * r), polynomial (r, series, 7), rest);
  return (struct estimate){ high, FUSED (high + low, r_low, low),
                            (words)shifted >> NCX_LIBM_TABLE_BITS << 52,
                            is_ordinary };
}

/* ln X, with LOW at most half an ulp of HIGH.  With X = 2^K Z, and 1 + R the
   product of Z and a tabulated inverse, it is K ln 2 - ln inverse
   + ln (1 + R), where |R| <= 1/32.  */

HELPER struct estimate
estimate_log (reals x)
{
  static const double series[]
      = { 1. / 3, -1. / 4,  1. / 5,  -1. / 6,  1. / 7, -1. / 8,
          1. / 9, -1. / 10, 1. / 11, -1. / 12, 1. / 13 };
  const struct ncx_libm_tables *tables = &ncx_libm_tables;
  masks is_ordinary = is_within (x, DBL_MIN, DBL_MAX);
  words bits = (words)choose (is_ordinary, x, all (1));
  words biased = bits - NCX_LIBM_LOG_START + sign_bit;
  reals k = (reals)((biased >> 52) + (words)all (integer_shift))
            - (integer_shift + (double)(sign_bit >> 52));
  reals z = (reals)(NCX_LIBM_LOG_START + (biased << 12 >> 12));
  words index = (biased >> (52 - NCX_LIBM_TABLE_BITS)) % NCX_LIBM_TABLE_SIZE;

  reals inverse = LOOK_UP (tables->inverse, index);
  reals product = z * inverse, r = product - 1, square = r * r;
  reals r_low = FUSED (z, inverse, -product);
  r_low = FUSED (-r_low, r, r_low);
  r_low = FUSED (r_low, square, r_low); /* Now divided by 1 + R.  */

  reals known
      = FUSED (k, all (tables->ln2_high), LOOK_UP (tables->log_high, index));
  reals known_low
      = FUSED (k, all (tables->ln2_low), LOOK_UP (tables->log_low, index));
  reals linear = known + r, half = r * -0.5, high = FUSED (half, r, linear);
  reals rest = (known - linear + r) + FUSED (half, r, linear - high)
               + (known_low + r_low);
  reals low = FUSED (square * r, polynomial (r, series, 11), rest);
  reals sum = high + low;
  return (struct estimate){ sum, high - sum + low, (words){ 0 }, is_ordinary };
}

/* X^Y, as e^(Y ln |X|) if that exponent is at most LIMIT; its magnitude goes
   to *GROWTH.  A negative X needs an integer Y, which gives the sign.  */

HELPER struct estimate
estimate_pow (reals x, reals y, double limit, reals *growth)
{
  masks is_ordinary = is_within (magnitude (y), 0x1p-60, 0x1p50);
  y = choose (is_ordinary, y, all (1));
  reals shifted = y + integer_shift;
  is_ordinary &= ((masks)x >= 0) | (shifted - integer_shift == y);

  struct estimate ln = estimate_log (magnitude (x));
  reals product = y * ln.high;
  struct estimate result = estimate_exp (
      product, FUSED (y, ln.low, FUSED (y, ln.high, -product)), limit);
  result.scale += (words)x & (words)shifted << 63;
  result.is_ordinary &= is_ordinary & ln.is_ordinary;
  *growth = magnitude (product);
  return result;
}

/* Store ESTIMATE in the lanes of *PLACE where an absolute error of MARGIN
   would not change it.  Returns a bit for each of the others.  */

HELPER unsigned
settle (reals *place, struct estimate estimate, reals margin)
{
  reals above = estimate.high + (estimate.low + margin);
  reals below = estimate.high + (estimate.low - margin);
  masks is_sure = estimate.is_ordinary & (above == below);
  *place = choose (is_sure, (reals)((words)above + estimate.scale), *place);
  return (unsigned)SIGNS (~is_sure);
}

/* The same in float, for a margin that is RELATIVE but at most ABSOLUTE.  */

HELPER unsigned
settle_floats (floats *place, struct estimate estimate, reals relative,
               double absolute)
{
  reals value
      = (reals)((words)(estimate.high + estimate.low) + estimate.scale);
  reals margin
      = magnitude (value) * choose (estimate.is_ordinary, relative, all (0));
  margin = choose (margin < absolute, margin, all (absolute));
  floats above = __builtin_convertvector(value + margin, floats);
  floats below = __builtin_convertvector(value - margin, floats);
  float_masks is_sure
      = __builtin_convertvector(estimate.is_ordinary, float_masks)
        & (above == below);
  *place = (floats)(((float_masks)below & is_sure)
                    | ((float_masks)*place & ~is_sure));
  return (unsigned)SIGNS (__builtin_convertvector(~is_sure, masks));
}

/* X in double.  What is neither zero nor a normal number becomes infinite,
   which keeps a signalling NaN from the conversion.  */

HELPER reals
widen (floats x)
{
  float_masks size = (float_masks)x & INT32_MAX;
  float_masks infinity = (float_masks)((floats){ 0 } + INFINITY);
  float_masks is_usual = (size == 0)
                         | ((size >= (float_masks)((floats){ 0 } + FLT_MIN))
                            & (size < infinity));
  return __builtin_convertvector(
      (floats)(((float_masks)x & is_usual) | (infinity & ~is_usual)), reals);
}

HELPER struct estimate
exact_root (reals x)
{
  masks is_ordinary = is_within (x, DBL_MIN, DBL_MAX) | ((words)x == 0);
  return (struct estimate){ ROOT (choose (is_ordinary, x, all (1))), all (0),
                            (words){ 0 }, is_ordinary };
}

/* Is X zero, or is its magnitude a normal number up to MOST?  */

HELPER masks
is_plain (reals x, double most)
{
  return is_within (magnitude (x), DBL_MIN, most) | ((words)x << 1 == 0);
}

/* The magnitude SIZE with the sign of X.  Zeros keep it too, as it takes no
   part in a sum.  */

HELPER struct estimate
signed_like (reals size, reals x, masks is_ordinary)
{
  return (struct estimate){ size, all (0), (words)x & sign_bit, is_ordinary };
}

/* X made an integer by FUNCTION, which is one of floor to round.  */

HELPER struct estimate
exact_integer (int function, reals x)
{
  masks is_ordinary = is_plain (x, 0x1p50);
  reals size = choose (is_ordinary, magnitude (x), all (0));
  reals nearest = size + integer_shift - integer_shift;
  reals whole = choose (nearest > size, nearest - 1, nearest);
  masks is_negative = (masks)x < 0, has_fraction = whole < size;
  masks grows = function == NCX_LIBM_FLOOR   ? has_fraction & is_negative
                : function == NCX_LIBM_CEIL  ? has_fraction & ~is_negative
                : function == NCX_LIBM_ROUND ? size - whole >= 0.5
                                             : (masks){ 0 };
  return signed_like (choose (grows, whole + 1, whole), x, is_ordinary);
}

/* fmin or fmax.  libm chooses between zeros of different signs.  */

HELPER struct estimate
exact_extreme (int function, reals x, reals y)
{
  masks is_ordinary = is_plain (x, DBL_MAX) & is_plain (y, DBL_MAX);
  x = choose (is_ordinary, x, all (0));
  y = choose (is_ordinary, y, all (0));
  reals best = choose (function == NCX_LIBM_FMIN ? x < y : x > y, x, y);
  return signed_like (magnitude (best), best,
                      is_ordinary & ((x != y) | ((words)x == (words)y)));
}

/* A FUNCTION that libm computes without an error, of X and perhaps Y.  */

HELPER struct estimate
exact (int function, reals x, reals y)
{
  return function == NCX_LIBM_SQRT ? exact_root (x)
         : function < NCX_LIBM_POW ? exact_integer (function, x)
                                   : exact_extreme (function, x, y);
}

/* FUNCTION of the vectors at X and Y, as settle does it.  */

HELPER unsigned
compute_doubles (int function, reals *x, const reals *y)
{
  const double limit = 700; /* e^700 and its inverse are normal.  */
  struct estimate result;
  reals growth;
  switch (function)
    {
    case NCX_LIBM_EXP:
      return settle (x, estimate_exp (*x, all (0), limit),
                     all ((own_exp_error + libm_exp_error) * DBL_EPSILON));
    case NCX_LIBM_LOG:
      result = estimate_log (*x);
      return settle (x, result,
                     (reals)((words)result.high & exponent_bits)
                         * ((own_log_error + libm_log_error) * DBL_EPSILON));
    case NCX_LIBM_POW:
      result = estimate_pow (*x, *y, limit, &growth);
      return settle (
          x, result,
          FUSED (growth,
                 all ((own_log_error + libm_pow_log_error) * DBL_EPSILON),
                 all ((own_exp_error + libm_pow_error) * DBL_EPSILON)));
    default:
      return settle (x, exact (function, *x, *y), all (0));
    }
}

/* Our own errors vanish beside those of libm's float functions.  A root that
   is rounded to double and then to float is correctly rounded.  */

HELPER unsigned
compute_floats (int function, floats *x, const floats *y)
{
  const double limit = 87;
  struct estimate result;
  reals growth;
  switch (function)
    {
    case NCX_LIBM_EXP:
      return settle_floats (x, estimate_exp (widen (*x), all (0), limit),
                            all (libm_expf_error), DBL_MAX);
    case NCX_LIBM_LOG:
      return settle_floats (x, estimate_log (widen (*x)),
                            all (libm_logf_error), libm_logf_series_error);
    case NCX_LIBM_POW:
      result = estimate_pow (widen (*x), widen (*y), limit, &growth);
      return settle_floats (
          x, result,
          FUSED (growth, all (libm_powf_log_error), all (libm_expf_error)),
          DBL_MAX);
    default:
      return settle_floats (x, exact (function, widen (*x), widen (*y)),
                            all (0), 0);
    }
}

HELPER void
compute_rows (int function, struct ncx_libm_rows rows, uint64_t *doubts)
{
  int64_t row_size = rows.lanes * NCX_ROW_BYTES_PER_LANE;
  int64_t to_second = function % NCX_LIBM_FLOAT >= NCX_LIBM_POW
                          ? rows.row_count * row_size
                          : 0;
  for (int64_t row = 0; row < rows.row_count; row++)
    {
      void *x = rows.first + row * row_size, *y = (char *)x + to_second;
      uint64_t left = 0, first_bit = (uint64_t)(row * rows.lanes);
      for (int64_t v = 0; v * WIDTH < rows.count; v++)
        left |= (uint64_t)(function < NCX_LIBM_FLOAT
                               ? compute_doubles (function, (reals *)x + v,
                                                  (reals *)y + v)
                               : compute_floats (function - NCX_LIBM_FLOAT,
                                                 (floats *)x + v,
                                                 (floats *)y + v))
                << v * WIDTH;
      left &= UINT64_MAX >> (64 - rows.count);
      doubts[first_bit / 64] |= left << first_bit % 64;
    }
}

TARGET void
UNIT (int function, const struct ncx_libm_rows *rows, uint64_t *doubts)
{
  /* Unrolled, this gives each function a loop of its own.  */
#pragma GCC unroll 32
  for (int each = 0; each < NCX_LIBM_FUNCTIONS; each++)
    if (function == each)
      compute_rows (each, *rows, doubts);
}
