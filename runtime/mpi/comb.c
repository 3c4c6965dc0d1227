/* Stepping through strided runs.  */

#include "mpi/comb.h"

#include <stdalign.h>

static int64_t
common_divisor (int64_t a, int64_t b)
{
  return b == 0 ? a : common_divisor (b, a % b);
}

/* Put REPEAT around what COMB has so far.  */

static void
wrap (struct ncx_comb *comb, struct ncx_repeat repeat)
{
  int64_t inner = comb->width[comb->rank];
  int64_t width = inner + repeat.stride * (repeat.count - 1);

  if (repeat.stride < inner)
    {
      for (; comb->rank > 0; comb->rank--)
        repeat.stride = common_divisor (repeat.stride,
                                        comb->repeat[comb->rank - 1].stride);
      repeat.count = (width - comb->width[0]) / repeat.stride + 1;
    }
  if (comb->rank > 0 || repeat.stride > comb->width[0])
    comb->repeat[comb->rank++] = repeat;
  comb->width[comb->rank] = width;
}

void
ncx_comb_init (struct ncx_comb *comb, const struct ncx_span *span,
               uintptr_t base)
{
  comb->start = (int64_t)(span->start - base);
  comb->rank = 0;
  comb->width[0] = span->size;
  for (int d = 0; d < span->rank; d++)
    wrap (comb, span->repeat[d]);
}

/* What lies between the elements written may be a pointer, which must never
   travel to another rank; but not if the stride is too odd for a struct that
   has one.  */

static void
fill_gaps (struct ncx_comb *comb)
{
  struct ncx_comb old = *comb;
  int filled = 0;

  for (int d = 0; d < old.rank; d++)
    if (old.repeat[d].stride % (int64_t)alignof (void *) != 0)
      filled = d + 1;
  comb->rank = 0;
  comb->width[0] = old.width[filled];
  for (int d = filled; d < old.rank; d++)
    wrap (comb, old.repeat[d]);
}

struct ncx_segment
ncx_comb_next (const struct ncx_comb *comb, struct ncx_segment range)
{
  int64_t start = comb->start;

  if (range.low >= start + comb->width[comb->rank])
    return (struct ncx_segment){ range.high, range.high };

  /* At each level, take the first copy that ends after RANGE starts.  */
  for (int d = comb->rank - 1; d >= 0; d--)
    {
      int64_t beyond = range.low - (start + comb->width[d]);
      if (beyond >= 0)
        start
            += (beyond / comb->repeat[d].stride + 1) * comb->repeat[d].stride;
    }
  return ncx_segment_meet (
      range, (struct ncx_segment){ start, start + comb->width[0] });
}

static void
append_runs (const struct ncx_comb *comb, struct ncx_segment range,
             struct ncx_set *set)
{
  for (struct ncx_segment run = ncx_comb_next (comb, range);
       !ncx_segment_is_empty (run); run = ncx_comb_next (comb, range))
    {
      ncx_set_append (set, run);
      range.low = run.high;
    }
}

void
ncx_comb_append_footprint (const struct ncx_footprint *footprint,
                           uintptr_t base, struct ncx_segment range, bool fill,
                           struct ncx_set *set)
{
  for (int i = 0; i < footprint->count; i++)
    {
      struct ncx_comb comb;
      ncx_comb_init (&comb, &footprint->spans[i], base);
      if (fill)
        fill_gaps (&comb);
      append_runs (&comb, range, set);
    }
  ncx_set_sort (set);
}
