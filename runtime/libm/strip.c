/* Calls of libm for a strip of iterations.  A vector unit finds most results,
   and libm itself the rest, so only libm sets errno or raises a flag.  */

#include <errno.h>
#include <math.h>
#include <string.h>

#include "libm/units.h"

enum
{
  MIN_TRIPS = 8,       /* Fewer do not repay the start of a strip.  */
  MIN_VECTOR_CALLS = 3 /* libm is done with fewer before a vector is.  */
};

bool
ncx_strips_pay (int64_t trips)
{
  return trips >= MIN_TRIPS && ncx_libm_unit_find ();
}

void
ncx_strip_begin (struct ncx_libm_strip *strip, int64_t lanes, int64_t width,
                 const uint32_t *trips)
{
  *strip
      = (struct ncx_libm_strip){ .error = &errno,
                                 .lanes = lanes,
                                 .width = width,
                                 .trips = trips,
                                 .failure = { .lane = -1, .value = errno } };
  errno = 0;
}

void
ncx_strip_end (struct ncx_libm_strip *strip)
{
  *strip->error = strip->failure.value;
}

/* Does the call of RANK that LANE makes now come after the known failure?  */

static bool
is_later (const struct ncx_libm_strip *strip, int64_t lane, int64_t rank)
{
  int64_t known = strip->failure.lane;
  if (lane != known)
    return strip->trips && known >= 0
               ? strip->trips[lane] > strip->trips[known]
               : lane > known;
  return strip->round > strip->failure.round || rank >= strip->failure.rank;
}

void
ncx_strip_note_failure (struct ncx_libm_strip *strip, int64_t rank,
                        const int32_t *list, int64_t first, int64_t end)
{
  for (int64_t at = first; at < end; at++)
    {
      int64_t lane = list ? list[at] : at;
      if (!is_later (strip, lane, rank))
        continue;
      strip->failure.lane = lane;
      strip->failure.round = strip->round;
      strip->failure.rank = rank;
      strip->failure.value = *strip->error;
    }
  *strip->error = 0;
}

static char *
row_at (const struct ncx_libm_strip *strip, void *rows, int64_t row)
{
  return (char *)rows + row * strip->lanes * NCX_ROW_BYTES_PER_LANE;
}

void
ncx_strip_pad (const struct ncx_libm_strip *strip, void *rows,
               int64_t row_count, int64_t count, int64_t size, int64_t width)
{
  int64_t end = (count + width - 1) & -width;
  for (int64_t row = 0; count < end && row < row_count; row++)
    {
      void *values = row_at (strip, rows, row);
      for (int64_t at = count; at < end; at++)
        if (size == sizeof (double))
          ((double *)values)[at] = ((double *)values)[count - 1];
        else
          ((float *)values)[at] = ((float *)values)[count - 1];
    }
}

/* Replace value AT of the row X by libm's FUNCTION of it, and of that of Y. */

static void
call_libm (int function, void *x, const void *y, int64_t at)
{
  static double (*const unary[]) (double)
      = { exp, log, sqrt, floor, ceil, trunc, round };
  static float (*const unary_float[]) (float)
      = { expf, logf, sqrtf, floorf, ceilf, truncf, roundf };
  static double (*const binary[]) (double, double) = { pow, fmin, fmax };
  static float (*const binary_float[]) (float, float) = { powf, fminf, fmaxf };
  double *value = (double *)x + at;
  float *narrow = (float *)x + at;
  int kind = function % NCX_LIBM_FLOAT, second = kind - NCX_LIBM_POW;
  if (function < NCX_LIBM_FLOAT)
    *value = second < 0 ? unary[kind](*value)
                        : binary[second](*value, ((const double *)y)[at]);
  else
    *narrow = second < 0
                  ? unary_float[kind](*narrow)
                  : binary_float[second](*narrow, ((const float *)y)[at]);
}

/* As an ncx_libm_unit, with whatever unit may be used now, or with none.  */

static void
try_vectors (struct ncx_libm_strip *strip, int function,
             const struct ncx_libm_rows *rows, uint64_t *doubts)
{
  if (!strip->unit && ncx_libm_is_inexact ())
    strip->unit = (void (*) (void))ncx_libm_unit_find ();
  if (strip->unit && rows->row_count * rows->count >= MIN_VECTOR_CALLS)
    return ((ncx_libm_unit *)strip->unit) (function, rows, doubts);
  for (int64_t bit = 0; bit < rows->row_count * rows->lanes;
       bit += rows->lanes)
    doubts[bit / 64] |= UINT64_MAX >> (64 - rows->count) << bit % 64;
}

void
ncx_strip_call (struct ncx_libm_strip *strip, int64_t function, void *rows,
                int64_t row_count, int64_t count, const int32_t *list,
                const void *ranks)
{
  int64_t words = (row_count * strip->lanes + 63) / 64;
  uint64_t doubts[words];
  memset (doubts, 0, sizeof doubts);
  try_vectors (strip, (int)function,
               &(struct ncx_libm_rows){ rows, row_count, count, strip->lanes },
               doubts);

  int lane_bits = __builtin_ctzll ((uint64_t)strip->lanes);
  for (int64_t word = 0; word < words; word++)
    for (uint64_t left = doubts[word]; left; left &= left - 1)
      {
        int64_t bit = 64 * word + __builtin_ctzll (left);
        int64_t row = bit >> lane_bits, at = bit & (strip->lanes - 1);
        call_libm (function, row_at (strip, rows, row),
                   row_at (strip, rows, row_count + row), at);
        if (!*strip->error)
          continue;
        int32_t rank;
        memcpy (&rank, (const int32_t *)ranks + row, sizeof rank);
        ncx_strip_note_failure (strip, rank, list, at, at + 1);
      }
  if (count & (strip->width - 1))
    ncx_strip_pad (strip, rows, row_count, count,
                   function < NCX_LIBM_FLOAT ? sizeof (double)
                                             : sizeof (float),
                   strip->width);
}
