/* Every vector unit gives libm's bits or leaves the argument alone, raises no
   flag of its own, and leaves few ordinary arguments.  Strips keep errno.
   An argument is the number of random arguments for each function and unit. */

#include <errno.h>
#include <fenv.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "libm/units.h"
#include "support/check.h"

enum
{
  LANES = NCX_MAX_LANES,
  RANGES = 8,
  SERIOUS = FE_ALL_EXCEPT & ~FE_INEXACT
};

union row
{
  _Alignas(NCX_ROW_ALIGNMENT) double wide[LANES];
  float narrow[LANES];
  uint64_t bits[LANES];
};

static double
uniform (double low, double high)
{
  return low + (high - low) * (double)(random_bits () >> 11) * 0x1p-53;
}

static void
put (int function, union row *row, int at, double value)
{
  if (function < NCX_LIBM_FLOAT)
    row->wide[at] = value;
  else
    row->narrow[at] = (float)value;
}

static void
call_libm (int function, union row *x, const union row *y, int at)
{
  static double (*const wide[]) (double)
      = { exp, log, sqrt, floor, ceil, trunc, round };
  static float (*const narrow[]) (float)
      = { expf, logf, sqrtf, floorf, ceilf, truncf, roundf };
  static double (*const wide_pair[]) (double, double) = { pow, fmin, fmax };
  static float (*const narrow_pair[]) (float, float) = { powf, fminf, fmaxf };
  int kind = function % NCX_LIBM_FLOAT, pair = kind - NCX_LIBM_POW;
  if (function < NCX_LIBM_FLOAT)
    x->wide[at] = pair < 0 ? wide[kind](x->wide[at])
                           : wide_pair[pair](x->wide[at], y->wide[at]);
  else
    x->narrow[at] = pair < 0 ? narrow[kind](x->narrow[at])
                             : narrow_pair[pair](x->narrow[at], y->narrow[at]);
}

/* Check UNIT on a row and its exponents.  Returns how many it left.  */

static int
check_row (ncx_libm_unit *unit, int function, union row rows[2])
{
  union row expected = rows[0];
  uint64_t doubts = 0;
  feclearexcept (SERIOUS);
  errno = 0;
  unit (function, &(struct ncx_libm_rows){ (char *)rows, 1, LANES, LANES },
        &doubts);
  for (int at = 0; at < LANES; at++)
    if (!(doubts >> at & 1))
      call_libm (function, &expected, &rows[1], at);
  CHECK (!errno && !fetestexcept (SERIOUS));
  CHECK (memcmp (expected.bits, rows[0].bits, sizeof expected.bits) == 0);
  return __builtin_popcountll (doubts);
}

/* Every pair of special numbers, with both signs and their neighbours.  */

static void
check_edges (ncx_libm_unit *unit, int function)
{
  static const double edges[]
      = { 0,       DBL_TRUE_MIN, DBL_MIN, FLT_TRUE_MIN, FLT_MIN,
          0x1p-70, 0x1p-60,      0x1p-54, 0x1p-25,      M_LN2 / 32,
          0.5,     47. / 64,     1,       47. / 32,     2,
          3,       10,           87,      88.73,        103.9,
          700,     709.78,       745.1,   1024,         0x1p50,
          0x1p53,  FLT_MAX,      DBL_MAX, INFINITY,     NAN };
  enum
  {
    COUNT = 6 * sizeof edges / sizeof *edges
  };
  double values[COUNT];
  for (int i = 0; i < COUNT; i++)
    {
      double edge = i % 2 ? -edges[i / 6] : edges[i / 6];
      values[i]
          = i % 6 < 2 ? edge : nextafter (edge, i % 6 < 4 ? 0 : edge * 2);
    }
  for (int first = 0; first < COUNT * COUNT; first += LANES)
    {
      union row rows[2] = { 0 };
      for (int at = 0; at < LANES; at++)
        {
          put (function, &rows[0], at, values[(first + at) % COUNT]);
          put (function, &rows[1], at, values[(first + at) / COUNT % COUNT]);
        }
      check_row (unit, function, rows);
    }
}

/* An argument in one of several ranges.  Range 0 is the everyday one.  */

static double
draw_argument (int kind, int range)
{
  double tiny = ldexp (uniform (-1, 1), -(int)(random_bits () % 56));
  if (kind == NCX_LIBM_EXP)
    return range % 3 == 0   ? uniform (-20, 20)
           : range % 3 == 1 ? uniform (-750, 750)
                            : tiny;
  switch (range)
    {
    case 0:
      return uniform (0, 100);
    case 1:
      return 1 + tiny;
    case 2:
      return exp2 (uniform (-1080, 1030));
    case 3:
      return uniform (-50, 50);
    case 4:
      return (double)(random_bits () % 4096) / 16;
    default:
      return uniform (0.6, 1.6);
    }
}

static double
draw_exponent (int range)
{
  return range == 1 || range == 5   ? uniform (-2000, 2000)
         : range == 3 || range == 4 ? (double)(random_bits () % 21) - 8
                                    : uniform (-3, 3);
}

static void
check_random (ncx_libm_unit *unit, int function, long count)
{
  long everyday = 0, left = 0;
  for (long round = 0; round * LANES < count; round++)
    {
      int range = (int)(round % RANGES);
      union row rows[2];
      for (int at = 0; at < 2 * LANES; at++)
        rows[at / LANES].bits[at % LANES] = random_bits ();
      for (int at = 0; range < RANGES - 1 && at < LANES; at++)
        {
          put (function, &rows[0], at,
               draw_argument (function % NCX_LIBM_FLOAT, range));
          put (function, &rows[1], at, draw_exponent (range));
        }
      int doubts = check_row (unit, function, rows);
      everyday += range == 0 ? LANES : 0;
      left += range == 0 ? doubts : 0;
    }
  printf ("function %d: %.1f%% left to libm\n", function,
          100.0 * (double)left / (double)everyday);
  CHECK (left < everyday / 10);
}

/* errno after two calls of log, of the given RANKS, for three lanes in LIST's
   order.  The first fails with EDOM at position 0, and the second with ERANGE
   at position AT.  */

static int
errno_after (const int32_t *list, const int32_t ranks[2], int at)
{
  union row rows[2] = { { .wide = { -1, 2, 3 } }, { .wide = { 4, 5, 6 } } };
  struct ncx_libm_strip strip;
  rows[1].wide[at] = 0;
  ncx_strip_begin (&strip, LANES, 4, NULL);
  ncx_strip_call (&strip, NCX_LIBM_LOG, rows, 2, 3, list, ranks);
  ncx_strip_end (&strip);
  CHECK (rows[0].wide[2] == log (3) && rows[0].wide[3] == log (3));
  return errno;
}

static void
check_strips (void)
{
  CHECK (errno_after (NULL, (int32_t[]){ 1, 2 }, 0) == ERANGE);
  CHECK (errno_after (NULL, (int32_t[]){ 2, 1 }, 0) == EDOM);
  CHECK (errno_after (NULL, (int32_t[]){ 2, 1 }, 1) == ERANGE);
  CHECK (errno_after ((int32_t[]){ 9, 0, 1 }, (int32_t[]){ 1, 2 }, 1) == EDOM);

  union row zeros = { 0 };
  struct ncx_libm_strip strip;
  errno = EINTR;
  feclearexcept (FE_ALL_EXCEPT);
  ncx_strip_begin (&strip, LANES, 4, NULL);
  ncx_strip_call (&strip, NCX_LIBM_EXP, &zeros, 1, LANES, NULL,
                  (int32_t[]){ 0 });
  ncx_strip_end (&strip);
  CHECK (errno == EINTR && !fetestexcept (FE_ALL_EXCEPT));

  fesetround (FE_UPWARD);
  CHECK (!ncx_strips_pay (1000));
  fesetround (FE_TONEAREST);
}

int
main (int argc, char **argv)
{
  long count = argc > 1 ? strtol (argv[1], NULL, 10) : 200000;
  ncx_libm_unit *widest = ncx_libm_unit_find (), *units[2] = { widest };
#ifdef __x86_64__
  CHECK (widest || !__builtin_cpu_supports ("avx2"));
  if (widest == ncx_libm_avx512)
    units[1] = ncx_libm_avx2;
#endif
  for (int i = 0; i < 2 && units[i]; i++)
    for (int function = 0; function < NCX_LIBM_FUNCTIONS; function++)
      {
        check_edges (units[i], function);
        check_random (units[i], function, count);
      }
  check_strips ();
  return 0;
}
