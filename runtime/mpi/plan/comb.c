/* Turning a footprint's spans into increasing runs of offsets.  A comb is a
   span whose runs neither overlap nor interleave, so the first run after any
   offset is found by one division for each stride.  A column of doubles in
   rows of 100 is a comb of 8 bytes in every 800.  */

#include "mpi/plan/comb.h"

#include <stdalign.h>
#include <stdlib.h>

#include "footprint/reach.h"
#include "footprint/walk.h"

/* Listing runs at a stride of up to a cache line takes longer than sending the
   gaps.  */
enum
{
  SHORT_STRIDE = 64
};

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

/* Is STRIDE too odd for a struct that has a pointer?  */

static bool
is_odd (int64_t stride)
{
  return stride % (int64_t)alignof (void *) != 0;
}

/* Make one run of each of COMB's innermost LEVELS, and of any more that leave
   no gap.  */

static void
merge_runs (struct ncx_comb *comb, int levels)
{
  struct ncx_comb old = *comb;

  comb->rank = 0;
  comb->width[0] = old.width[levels];
  for (int d = levels; d < old.rank; d++)
    wrap (comb, old.repeat[d]);
}

/* Fill in those gaps of COMB that cannot hold a pointer, so that it has fewer
   runs.  */

static void
fill_gaps (struct ncx_comb *comb)
{
  int filled = 0;

  for (int d = 0; d < comb->rank; d++)
    if (is_odd (comb->repeat[d].stride))
      filled = d + 1;
  merge_runs (comb, filled);
}

void
ncx_comb_init_read (struct ncx_comb *comb, const struct ncx_span *span,
                    uintptr_t base)
{
  int filled = 0;

  ncx_comb_init (comb, span, base);
  while (filled < comb->rank && comb->repeat[filled].stride <= SHORT_STRIDE)
    filled++;
  merge_runs (comb, filled);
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

/* How many whole runs of COMB's innermost repeat there are from RUN on, and
   before END; or 1, if RUN has been cut.  */

static int64_t
count_in_a_row (const struct ncx_comb *comb, struct ncx_segment run,
                int64_t end)
{
  int64_t offset = run.low - comb->start;

  if (comb->rank == 0 || ncx_segment_length (run) < comb->width[0])
    return 1;
  for (int d = comb->rank - 1; d > 0; d--)
    offset %= comb->repeat[d].stride;
  return ncx_least (comb->width[1] - offset - comb->width[0], end - run.high)
             / comb->repeat[0].stride
         + 1;
}

void
ncx_comb_append (const struct ncx_comb *comb, struct ncx_segment range,
                 struct ncx_set *set)
{
  int64_t stride = comb->rank > 0 ? comb->repeat[0].stride : 0;

  for (struct ncx_segment run = ncx_comb_next (comb, range);
       !ncx_segment_is_empty (run); run = ncx_comb_next (comb, range))
    {
      int64_t count = count_in_a_row (comb, run, range.high);
      ncx_set_append_strided (set, run, stride, count);
      range.low = run.high + (count - 1) * stride;
    }
}

/* One comb's runs are in order, so merging them into a set needs no sort.  */

void
ncx_comb_add_touched (struct ncx_binding *binding, int access, uintptr_t base,
                      struct ncx_segment range, struct ncx_set *set)
{
  static struct ncx_set runs;
  struct ncx_footprint footprint;
  struct ncx_comb comb;

  ncx_footprint_find (binding, access, &binding->box, &footprint);
  for (int i = 0; i < footprint.count; i++)
    {
      ncx_comb_init_read (&comb, &footprint.spans[i], base);
      ncx_comb_append (&comb, range, &runs);
      ncx_set_unite (set, &runs);
      runs.count = 0;
    }
}

/* A comb over RANGE that ACCESS cannot leave, whatever values its axes take.
   It restores the gaps of a footprint that was made solid where clipped.  */

static struct ncx_comb
sieve_for (const struct ncx_binding *binding, int index, uintptr_t base,
           struct ncx_segment range)
{
  const struct ncx_access *access
      = &NCX_TABLE (binding->nest, struct ncx_access, accesses)[index];
  struct ncx_comb solid = { range.low, .width = { range.high - range.low } };
  int64_t stride = 0, size = ncx_binding_constant (binding, access->size);

  for (int axis = 0; axis < binding->nest->axes.count; axis++)
    {
      int64_t slope = ncx_binding_slope (binding, access->address, axis);
      if (ncx_binding_slope (binding, access->size, axis) != 0
          || slope > NCX_FAR || slope < -NCX_FAR)
        return solid;
      stride = common_divisor (llabs (slope), stride);
    }
  if (stride <= size || is_odd (stride))
    return solid;

  int64_t first = ncx_binding_constant (binding, access->address) - base;
  struct ncx_comb sieve = { first % stride - stride, .width = { size } };
  wrap (&sieve, (struct ncx_repeat){ stride, range.high / stride + 3 });
  return sieve;
}

static struct ncx_segment
hull_of (const struct ncx_comb *comb)
{
  return (struct ncx_segment){ comb->start,
                               comb->start + comb->width[comb->rank] };
}

/* Widen OPEN by NEXT, if each run of that adjoins one of OPEN.  */

static bool
widen (struct ncx_comb *open, const struct ncx_comb *next)
{
  if (next->rank != open->rank
      || (next->start != open->start + open->width[0]
          && next->start + next->width[0] != open->start))
    return false;
  for (int d = 0; d < open->rank; d++)
    if (next->repeat[d].stride != open->repeat[d].stride
        || next->repeat[d].count != open->repeat[d].count
        || open->width[d] + next->width[0] > open->repeat[d].stride)
      return false;
  for (int d = 0; d <= open->rank; d++)
    open->width[d] += next->width[0];
  open->start = ncx_least (open->start, next->start);
  return true;
}

/* The members of OPEN may have come to fill its innermost gaps.  */

void
ncx_comb_close (struct ncx_comb *open, struct ncx_set *set)
{
  merge_runs (open, 0);
  ncx_comb_append (open, hull_of (open), set);
  *open = (struct ncx_comb){ 0 };
}

/* Drop the outermost copies in COMB that lie outside RANGE.  Is any left?  */

static bool
clip (struct ncx_comb *comb, struct ncx_segment range)
{
  struct ncx_segment inside = ncx_segment_meet (range, hull_of (comb));

  if (ncx_segment_is_empty (inside) || comb->rank == 0)
    return !ncx_segment_is_empty (inside);

  int64_t stride = comb->repeat[--comb->rank].stride;
  int64_t first
      = (inside.low - comb->start - comb->width[comb->rank] + stride) / stride;
  int64_t count = (inside.high - 1 - comb->start) / stride + 1 - first;
  comb->start += first * stride;
  if (count <= 1)
    return count == 1 && clip (comb, range);
  wrap (comb, (struct ncx_repeat){ stride, count });
  return true;
}

void
ncx_comb_append_written (const struct ncx_target *target,
                         struct ncx_comb *open, struct ncx_set *set)
{
  uintptr_t base = target->base;
  struct ncx_segment range = target->range;
  struct ncx_comb comb,
      sieve = sieve_for (target->binding, target->access, base, range);
  struct ncx_footprint footprint;

  ncx_footprint_find (target->binding, target->access, target->box,
                      &footprint);
  for (int i = 0; i < footprint.count; i++)
    {
      ncx_comb_init (&comb, &footprint.spans[i], base);
      fill_gaps (&comb);
      if (!clip (&comb, range))
        continue;
      if (footprint.exact && ncx_segment_covers (range, hull_of (&comb)))
        {
          if (!widen (open, &comb))
            {
              ncx_comb_close (open, set);
              *open = comb;
            }
          continue;
        }
      for (struct ncx_segment run = ncx_comb_next (&comb, range);
           !ncx_segment_is_empty (run);
           run = ncx_comb_next (&comb,
                                (struct ncx_segment){ run.high, range.high }))
        ncx_comb_append (&sieve, run, set);
    }
}

/* Would the comb of SPAN have no more bytes than that?  */

static bool
is_faithful (const struct ncx_span *span)
{
  int64_t width = span->size;

  for (int d = 0; d < span->rank; d++)
    {
      if (span->repeat[d].stride < width)
        return false;
      width += span->repeat[d].stride * (span->repeat[d].count - 1);
    }
  return true;
}

bool
ncx_comb_is_exact (const struct ncx_target *target)
{
  struct ncx_footprint footprint;

  ncx_footprint_find (target->binding, target->access, target->box,
                      &footprint);
  for (int i = 0; i < footprint.count; i++)
    {
      const struct ncx_span *span = &footprint.spans[i];
      for (int d = 0; d < span->rank; d++)
        if (is_odd (span->repeat[d].stride))
          return false;
      if (!is_faithful (span))
        return false;
    }
  return footprint.exact;
}

void
ncx_comb_append_certain (const struct ncx_target *target, struct ncx_set *set)
{
  struct ncx_footprint footprint;
  struct ncx_comb comb;

  ncx_footprint_find (target->binding, target->access, target->box,
                      &footprint);
  for (int i = 0; footprint.exact && i < footprint.count; i++)
    if (is_faithful (&footprint.spans[i])
        && footprint.spans[i].size >= SHORT_STRIDE)
      {
        ncx_comb_init (&comb, &footprint.spans[i], target->base);
        ncx_comb_append (&comb, target->range, set);
      }
}

struct walked
{
  const struct ncx_target *target;
  const struct ncx_bound_access *access;
  struct ncx_set *set;
};

/* Append what is touched for one entry, which gave the axes these VALUES.  */

static bool
append_entry (void *data, const struct ncx_interval *values)
{
  const struct walked *walked = data;
  const struct ncx_affine *address = &walked->access->address;
  struct ncx_extent hull
      = ncx_walk_extent (walked->access, values, NCX_ALL_MEMORY);
  struct ncx_interval moving[NCX_MAX_VARIABLES];
  int64_t slopes[NCX_MAX_VARIABLES];
  struct ncx_comb comb;

  if (ncx_extent_is_everything (hull) || address->count > NCX_MAX_VARIABLES)
    return false;
  if (hull.low == hull.high)
    return true;
  for (int k = 0; k < address->count; k++)
    {
      slopes[k] = address->slopes[k].coefficient;
      moving[k] = values[address->slopes[k].axis];
    }

  struct ncx_span span
      = { .start = (uintptr_t)ncx_affine_range (address, values).low,
          .size
          = (int64_t)ncx_affine_range (&walked->access->size, values).high };
  ncx_span_repeat (&span, slopes, moving, address->count);
  ncx_comb_init (&comb, &span, walked->target->base);
  ncx_comb_append (&comb, walked->target->range, walked->set);
  return true;
}

bool
ncx_comb_append_walked (const struct ncx_target *target, struct ncx_set *set)
{
  const struct ncx_forms *forms = ncx_binding_forms (target->binding);
  struct walked walked = { target, &forms->accesses[target->access], set };
  struct ncx_walk walk = { .binding = target->binding,
                           .box = target->box,
                           .axes = walked.access->domain,
                           .reads = walked.access->needs,
                           .budget = NCX_WALK_LIMIT,
                           .visit = append_entry,
                           .data = &walked };

  return ncx_walk_run (&walk) == NCX_WALK_DONE;
}
