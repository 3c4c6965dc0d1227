/* The runtime's intervals of integers, and arithmetic that cannot overflow.

     ncx_range     LOW to HIGH inclusive, in 128 bits: the values of a form
     ncx_interval  the same in 64 bits: the values of an axis
     ncx_segment   LOW up to HIGH, signed: offsets, trips or positions
     ncx_extent    LOW up to HIGH, unsigned: addresses  */

#ifndef NCX_CORE_RANGE_H
#define NCX_CORE_RANGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

__extension__ typedef __int128 ncx_wide;

/* From LOW to HIGH inclusive.  A range that reaches NCX_HUGE may have been cut
   short, and says only that the value need not fit in 64 bits.  */
struct ncx_range
{
  ncx_wide low, high;
};

#define NCX_HUGE ((ncx_wide)1 << 100)

/* The values of an axis, which always fit in 64 bits.  */
struct ncx_interval
{
  int64_t low, high;
};

static inline ncx_wide
ncx_min (ncx_wide a, ncx_wide b)
{
  return a < b ? a : b;
}

static inline ncx_wide
ncx_max (ncx_wide a, ncx_wide b)
{
  return a > b ? a : b;
}

static inline bool
ncx_fits (ncx_wide x)
{
  return x == (int64_t)x;
}

/* A / B as in C, for positive B.  Wide division is slow, and rarely needed. */
static inline ncx_wide
ncx_quotient (ncx_wide a, ncx_wide b)
{
  if (b == 1)
    return a;
  return ncx_fits (a) && ncx_fits (b) ? (int64_t)a / (int64_t)b : a / b;
}

static inline ncx_wide
ncx_floor (ncx_wide a, ncx_wide b)
{
  return ncx_quotient (a < 0 ? a - b + 1 : a, b);
}

static inline ncx_wide
ncx_ceiling (ncx_wide a, ncx_wide b)
{
  return -ncx_floor (-a, b);
}

static inline bool
ncx_range_is_huge (struct ncx_range range)
{
  return range.low <= -NCX_HUGE || range.high >= NCX_HUGE;
}

static inline bool
ncx_range_holds (struct ncx_range outer, struct ncx_range inner)
{
  return outer.low <= inner.low && inner.high <= outer.high;
}

static inline struct ncx_range
ncx_range_meet (struct ncx_range a, struct ncx_range b)
{
  return (struct ncx_range){ ncx_max (a.low, b.low),
                             ncx_min (a.high, b.high) };
}

/* Add COEFFICIENT times VALUES to SUM.  Once huge, a sum stays so.  */
static inline void
ncx_range_add (struct ncx_range *sum, int64_t coefficient,
               struct ncx_interval values)
{
  ncx_wide a = (ncx_wide)coefficient * values.low;
  ncx_wide b = (ncx_wide)coefficient * values.high;
  sum->low += coefficient < 0 ? b : a;
  sum->high += coefficient < 0 ? a : b;
  if (ncx_range_is_huge (*sum))
    *sum = (struct ncx_range){ -NCX_HUGE, NCX_HUGE };
}

static inline int64_t
ncx_saturate (ncx_wide x)
{
  return ncx_fits (x) ? (int64_t)x : x < 0 ? INT64_MIN : INT64_MAX;
}

static inline struct ncx_interval
ncx_range_narrow (struct ncx_range range)
{
  return (struct ncx_interval){ ncx_saturate (range.low),
                                ncx_saturate (range.high) };
}

/* The values of A / DIVISOR, as in C.  DIVISOR is not zero.  */
static inline struct ncx_range
ncx_range_divide (struct ncx_range a, ncx_wide divisor)
{
  if (divisor < 0)
    return (struct ncx_range){ -ncx_quotient (a.high, -divisor),
                               -ncx_quotient (a.low, -divisor) };
  return (struct ncx_range){ ncx_quotient (a.low, divisor),
                             ncx_quotient (a.high, divisor) };
}

/* What the signs of A allow A % MODULUS to be.  MODULUS is positive.  */
static inline struct ncx_range
ncx_range_remainders (struct ncx_range a, ncx_wide modulus)
{
  return (struct ncx_range){ a.low < 0 ? 1 - modulus : 0,
                             a.high > 0 ? modulus - 1 : 0 };
}

/* From LOW up to, but not including, HIGH; empty if LOW >= HIGH.  */
struct ncx_segment
{
  int64_t low, high;
};

static inline int64_t
ncx_least (int64_t a, int64_t b)
{
  return a < b ? a : b;
}

static inline int64_t
ncx_most (int64_t a, int64_t b)
{
  return a > b ? a : b;
}

static inline struct ncx_segment
ncx_segment_meet (struct ncx_segment a, struct ncx_segment b)
{
  return (struct ncx_segment){ ncx_most (a.low, b.low),
                               ncx_least (a.high, b.high) };
}

static inline bool
ncx_segment_is_empty (struct ncx_segment run)
{
  return run.low >= run.high;
}

static inline bool
ncx_segment_covers (struct ncx_segment outer, struct ncx_segment inner)
{
  return outer.low <= inner.low && inner.high <= outer.high;
}

/* The Kth of COUNT nearly equal shares of RUN.  */
static inline struct ncx_segment
ncx_segment_share (struct ncx_segment run, int64_t k, int64_t count)
{
  ncx_wide length = run.high - run.low;
  return (struct ncx_segment){
    run.low + (int64_t)ncx_quotient (length * k, count),
    run.low + (int64_t)ncx_quotient (length * (k + 1), count)
  };
}

static inline int64_t
ncx_segment_length (struct ncx_segment run)
{
  return run.high > run.low ? run.high - run.low : 0;
}

/* The bytes from LOW up to, but not including, HIGH.  */
struct ncx_extent
{
  uintptr_t low, high;
};

static inline struct ncx_extent
ncx_extent_at (const void *address, size_t size)
{
  return (struct ncx_extent){ (uintptr_t)address, (uintptr_t)address + size };
}

static inline bool
ncx_extent_overlaps (struct ncx_extent a, struct ncx_extent b)
{
  return (a.low > b.low ? a.low : b.low) < (a.high < b.high ? a.high : b.high);
}

/* The hull of A and B, either of which may be empty.  */
static inline struct ncx_extent
ncx_extent_join (struct ncx_extent a, struct ncx_extent b)
{
  if (a.low == a.high || b.low == b.high)
    return a.low == a.high ? b : a;
  return (struct ncx_extent){ a.low < b.low ? a.low : b.low,
                              a.high > b.high ? a.high : b.high };
}

/* The greatest common divisor of A and B, which are not negative.  */
static inline int64_t
ncx_gcd (int64_t a, int64_t b)
{
  return b ? ncx_gcd (b, a % b) : a;
}

#endif
