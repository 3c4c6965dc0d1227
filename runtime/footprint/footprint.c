/* The footprint of an access: the bytes that it may touch over a box.

   Each case of the access (cases.h) gives one span, which is a run of bytes
   repeated at a few strides.  Repeats that leave no gap are folded into the
   run, and the span is clipped to its object.  For doubles, with rows of 100:

     a[i][j], 2 <= i < 5, 0 <= j < 10   =>   80 bytes at a + 1600,
                                             3 times, 800 apart  */

#include "footprint/reach.h"

struct span_builder
{
  const struct ncx_bound_access *access;
  struct ncx_extent object;
  struct ncx_footprint *footprint;
};

/* Addresses are computed modulo 2^64, so distant ones may come round.  */

static bool
may_wrap (struct ncx_range bytes)
{
  ncx_wide far = NCX_ALL_MEMORY.high;
  return bytes.low < -far || bytes.high >= far;
}

struct ncx_extent
ncx_extent_clip (struct ncx_range bytes, struct ncx_extent object)
{
  if (may_wrap (bytes))
    return object;
  ncx_wide low = ncx_max (bytes.low, object.low);
  ncx_wide high = ncx_min (bytes.high + 1, object.high);
  return low < high ? (struct ncx_extent){ low, high }
                    : (struct ncx_extent){ 0, 0 };
}

bool
ncx_access_is_aligned (struct ncx_binding *binding, int access, int size)
{
  const struct ncx_forms *forms = ncx_binding_forms (binding);
  const struct ncx_affine *address = &forms->accesses[access].address;
  int64_t bits = address->constant;
  for (int k = 0; k < address->count; k++)
    if (!(forms->pointers & ncx_axis_bit (address->slopes[k].axis)))
      bits |= address->slopes[k].coefficient;
  return bits % size == 0;
}

static int64_t
span_length (const struct ncx_span *span)
{
  int64_t length = span->size;
  for (int d = 0; d < span->rank; d++)
    length += span->repeat[d].stride * (span->repeat[d].count - 1);
  return length;
}

struct ncx_extent
ncx_span_hull (const struct ncx_span *span)
{
  return (struct ncx_extent){ span->start, span->start + span_length (span) };
}

static void
append (struct ncx_footprint *footprint, const struct ncx_span *span)
{
  footprint->spans[footprint->count++] = *span;
  footprint->hull = ncx_extent_join (footprint->hull, ncx_span_hull (span));
}

static void
append_solid (struct ncx_footprint *footprint, int64_t low, int64_t high)
{
  if (low < high)
    append (footprint, &(struct ncx_span){ .start = low, .size = high - low });
}

/* Append what lies between LOW and HIGH of SPAN, which may start below zero.
   Outermost repeats that stick out become solid.  */

static void
append_clipped (struct ncx_footprint *footprint, struct ncx_span span,
                int64_t low, int64_t high)
{
  int64_t start = span.start, length = span_length (&span);
  low = ncx_max (low, start);
  high = ncx_min (high, start + length);
  if (low == start && high == start + length)
    {
      append (footprint, &span);
      return;
    }

  footprint->exact = false;
  int64_t first = 0, end = 0, stride = 0, width = 0;
  if (span.rank > 0)
    {
      stride = span.repeat[span.rank - 1].stride;
      width = length - stride * (span.repeat[span.rank - 1].count - 1);
      first = ncx_ceiling (low - start, stride);
      end = ncx_floor (high - width - start, stride) + 1;
    }
  if (first >= end)
    {
      append_solid (footprint, low, high);
      return;
    }

  if (first > 0)
    append_solid (footprint, low, start + (first - 1) * stride + width);
  if (end < span.repeat[span.rank - 1].count)
    append_solid (footprint, start + end * stride, high);
  span.start = start + first * stride;
  span.repeat[span.rank - 1].count = end - first;
  span.rank -= end - first == 1;
  append (footprint, &span);
}

/* Add to SPAN a REPEAT whose stride is its largest yet.  False if there is no
   room.  */

static bool
add_repeat (struct ncx_span *span, struct ncx_repeat repeat)
{
  struct ncx_repeat *last = &span->repeat[span->rank ? span->rank - 1 : 0];
  if (span->rank == 0 && repeat.stride <= span->size)
    span->size += repeat.stride * (repeat.count - 1);
  else if (span->rank > 0 && repeat.stride <= last->stride * last->count
           && repeat.stride % last->stride == 0)
    last->count += repeat.stride / last->stride * (repeat.count - 1);
  else if (span->rank < NCX_SPAN_RANK)
    span->repeat[span->rank++] = repeat;
  else
    return false;
  return true;
}

/* Give SPAN the COUNT sorted REPEATS.  If there are too many, fill in the gaps
   of the first ones and return false.  */

static bool
add_repeats (struct ncx_span *span, const struct ncx_repeat *repeats,
             int count)
{
  struct ncx_span bare = *span;
  for (int k = 0; k < count; k++)
    if (!add_repeat (span, repeats[k]))
      {
        *span = bare;
        span->size += repeats->stride * (repeats->count - 1);
        add_repeats (span, repeats + 1, count - 1);
        return false;
      }
  return true;
}

bool
ncx_span_repeat (struct ncx_span *span, const int64_t *slopes,
                 const struct ncx_interval *values, int variables)
{
  struct ncx_repeat repeats[NCX_MAX_VARIABLES];
  int count = 0;
  for (int v = 0; v < variables; v++)
    {
      if (slopes[v] == 0 || values[v].low == values[v].high)
        continue;
      struct ncx_repeat repeat = { slopes[v] < 0 ? -slopes[v] : slopes[v],
                                   values[v].high - values[v].low + 1 };
      int k = count++;
      for (; k > 0 && repeats[k - 1].stride > repeat.stride; k--)
        repeats[k] = repeats[k - 1];
      repeats[k] = repeat;
    }
  return add_repeats (span, repeats, count);
}

/* Append the span of SIZE bytes at ADDRESS over the case ONE, clipped to
   LIMIT.  */

static void
add_span (struct ncx_footprint *footprint, const struct ncx_case *one,
          const struct ncx_linear *address, ncx_wide size,
          struct ncx_extent limit)
{
  struct ncx_range bytes = { address->constant, address->constant + size - 1 };
  for (int v = 0; v < one->count; v++)
    ncx_range_add (&bytes, address->coefficient[v], one->values[v]);
  if (may_wrap (bytes))
    {
      footprint->exact = false;
      append_solid (footprint, limit.low, limit.high);
      return;
    }

  struct ncx_span span = { .start = bytes.low, .size = size };
  footprint->exact &= ncx_span_repeat (&span, address->coefficient,
                                       one->values, one->count);
  append_clipped (footprint, span, limit.low, limit.high);
}

static bool
add_case (void *data, const struct ncx_case *one)
{
  const struct span_builder *builder = data;
  struct ncx_linear address = { 0 }, size = { 0 };
  ncx_case_add (one, &address, 1, &builder->access->address);
  ncx_case_add (one, &size, 1, &builder->access->size);
  struct ncx_linear end = address;
  ncx_case_add (one, &end, 1, &builder->access->size);

  struct ncx_range sizes = ncx_case_range (one, &size);
  if (sizes.high <= 0)
    return true;
  struct ncx_range bytes = { ncx_case_range (one, &address).low,
                             ncx_case_range (one, &end).high - 1 };
  struct ncx_extent limit = ncx_extent_clip (bytes, builder->object);
  if (ncx_extent_is_everything (limit))
    return false;

  builder->footprint->exact &= one->exact && sizes.low == sizes.high;
  add_span (builder->footprint, one, &address, sizes.high, limit);
  return true;
}

static void
clear (struct ncx_footprint *footprint)
{
  footprint->unbounded = footprint->exact = false;
  footprint->hull = (struct ncx_extent){ 0, 0 };
  footprint->count = 0;
}

void
ncx_footprint_within (const struct ncx_scope *scope, int access,
                      struct ncx_extent object,
                      struct ncx_footprint *footprint)
{
  const struct ncx_forms *forms = ncx_binding_forms (scope->binding);
  struct span_builder builder
      = { &forms->accesses[access], object, footprint };
  clear (footprint);
  footprint->exact = !(ncx_binding_access (scope->binding, access)->flags
                       & NCX_ACCESS_CONDITIONAL);
  footprint->indirect = builder.access->needs & forms->loads;
  footprint->clipped = !ncx_extent_is_everything (object);
  if (ncx_cases_visit (scope, builder.access->domain, add_case, &builder))
    return;

  clear (footprint);
  footprint->unbounded = !footprint->clipped;
  if (footprint->clipped)
    append_solid (footprint, object.low, object.high);
  else
    footprint->hull = NCX_ALL_MEMORY;
}

void
ncx_footprint_find (struct ncx_binding *binding, int access,
                    const struct ncx_box *box, struct ncx_footprint *footprint)
{
  ncx_footprint_within (&(struct ncx_scope){ .binding = binding, .box = box },
                        access, ncx_access_object (binding, access, true),
                        footprint);
}
