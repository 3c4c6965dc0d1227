/* Lanes are in the middle of their trips together, so a scratch array that
   lives from one stage to the next needs a copy for each.  And stages go
   through an array of large structures member by member, so the next strip's
   structures are fetched ahead.  */

#include "describe/lane-memory.h"

#include <stdlib.h>

enum
{
  MIN_STREAM_STRIDE = 64,
  MAX_STREAM_STRIDE = 4096
};

/* Add to *RANGE the least and the greatest value of TERM, which has an index.
 */

static bool
add_range (const struct ncx_product *term, int64_t range[2])
{
  const struct ncx_index *index = term->index;
  int64_t low, high, step;
  if (term->degree || index->kind != NCX_AXIS_LOOP
      || !ncx_poly_is_constant (index->a, &low)
      || !ncx_poly_is_constant (index->b, &high)
      || !ncx_poly_is_constant (index->c, &step) || step <= 0 || low < 0
      || high < 0 || high / step > NCX_MAX_LANE_BYTES
      || llabs (term->constant) > NCX_MAX_LANE_BYTES)
    return false;
  range[term->constant < 0] += term->constant * low;
  range[term->constant >= 0] += term->constant * (high / step);
  return true;
}

/* The invariant that REFERENCE's bytes are at offsets RANGE from, or NULL.  */

static const struct ncx_poly *
find_base (const struct ncx_reference *reference, int64_t range[2])
{
  const struct ncx_poly *base = ncx_poly_constant (0);
  range[0] = 0;
  if (!reference->address
      || !ncx_poly_is_constant (reference->size, range + 1))
    return NULL;
  for (int i = 0; i < reference->address->count; i++)
    {
      const struct ncx_product *term = &reference->address->term[i];
      if (term->index && !add_range (term, range))
        return NULL;
      if (!term->index && term->degree)
        base = ncx_poly_add (base, ncx_poly_term (*term));
      for (int end = 0; !term->index && !term->degree && end < 2; end++)
        range[end] += term->constant;
    }
  return base;
}

static struct ncx_lane_scratch *
new_scratch (const struct ncx_private_array *array, struct ncx_value *low,
             int64_t size)
{
  struct ncx_lane_scratch *scratch = NCX_NEW (struct ncx_lane_scratch);
  *scratch = (struct ncx_lane_scratch){ array, low, size };
  return scratch;
}

/* The bytes of ARRAY that a trip may touch, or NULL if their number is not
   constant.  */

static struct ncx_lane_scratch *
measure_scratch (const struct ncx_plan *plan,
                 const struct ncx_private_array *array)
{
  if (array->shift)
    return array->size->kind == NCX_VALUE_CONSTANT && array->size->constant > 0
               ? new_scratch (array, array->low, array->size->constant)
               : NULL;
  const struct ncx_poly *base = NULL;
  int64_t low = INT64_MAX, high = INT64_MIN, range[2];
  NCX_FOR_EACH (reference, plan->references)
    if (reference->private_array == array)
      {
        const struct ncx_poly *own = find_base (reference, range);
        if (!own || (base && !ncx_polys_equal (base, own)))
          return NULL;
        base = own;
        low = range[0] < low ? range[0] : low;
        high = range[1] > high ? range[1] : high;
      }
  return new_scratch (
      array, ncx_poly_evaluate (plan->body, ncx_poly_shift (base, low)),
      high - low);
}

/* A worker's one copy will do if no lane leaves anything there for a later
   stage.  An update's load comes just before its store.  */

static bool
stays_within_stages (const struct ncx_stages *stages,
                     const struct ncx_private_array *array)
{
  const struct ncx_stage *before = NULL;
  NCX_FOR_EACH (block, stages->trip->blocks)
    NCX_FOR_EACH (node, block->nodes)
      NCX_FOR_EACH (location, node->locations)
        if (location->region == array)
          {
            if (before && before != node->stage
                && (location->is_write || array->merge == NCX_MERGE_SCRATCH))
              return false;
            before = node->stage;
          }
  return array->merge != NCX_MERGE_SCRATCH || !before || before->is_dense;
}

const char *
ncx_stages_copy_arrays (const struct ncx_plan *plan, struct ncx_stages *stages)
{
  NCX_FOR_EACH_OP (op, plan->body)
    NCX_FOR_EACH (effect, op->effects)
      if (effect->shift)
        return "it swaps scratch arrays";
  NCX_FOR_EACH (array, plan->private_arrays)
    {
      if (array->merge == NCX_MERGE_SUM || stays_within_stages (stages, array))
        continue;
      struct ncx_lane_scratch *scratch = array->merge == NCX_MERGE_SCRATCH
                                             ? measure_scratch (plan, array)
                                             : NULL;
      if (!scratch)
        return ncx_arena_format ("%s is in use during a call", array->name);
      NCX_PUSH (stages->scratch, scratch);
      stages->lane_bytes += scratch->size;
    }
  return NULL;
}

static bool
may_touch (const struct ncx_trip *trip, const struct ncx_object *local)
{
  NCX_FOR_EACH (block, trip->blocks)
    NCX_FOR_EACH (node, block->nodes)
      NCX_FOR_EACH (location, node->locations)
        if (location->region == local || location->is_anywhere)
          return true;
  return false;
}

void
ncx_stages_copy_locals (struct ncx_stages *stages)
{
  NCX_FOR_EACH (local, stages->trip->body->locals)
    if (!local->size)
      stages->lane_bytes += NCX_MAX_LANE_BYTES + 1;
    else if (may_touch (stages->trip, local))
      stages->lane_bytes += local->size;
}

/* The bytes that a trip touches from REFERENCE's address up to STRIDE further;
   or 0 if another reference should stand for them, being lower or earlier.  */

static int64_t
bytes_led_by (const struct ncx_plan *plan,
              const struct ncx_reference *reference, int64_t stride)
{
  int64_t bytes = 0, ahead, size;
  bool is_past = false;
  NCX_FOR_EACH (other, plan->references)
    if (ncx_poly_is_constant (
            ncx_poly_subtract (other->address, reference->address), &ahead)
        && ahead > -stride && ahead < stride)
      {
        if (ahead < 0 || (ahead == 0 && other != reference && !is_past))
          return 0;
        is_past |= other == reference;
        if ((ahead > 0 || other == reference)
            && ncx_poly_is_constant (other->size, &size))
          bytes += size;
      }
  return bytes;
}

void
ncx_stages_find_streams (const struct ncx_plan *plan,
                         struct ncx_stages *stages)
{
  struct ncx_index *counter = stages->trip->loop->trips->counter;
  int64_t stride;
  NCX_FOR_EACH (reference, plan->references)
    {
      const struct ncx_poly *first = ncx_poly_substitute (
          reference->address, counter, ncx_poly_constant (0));
      if (reference->private_array || !ncx_poly_is_invariant (first)
          || !ncx_poly_is_constant (
              ncx_poly_slope (reference->address, counter), &stride)
          || stride < MIN_STREAM_STRIDE || stride > MAX_STREAM_STRIDE
          || 2 * bytes_led_by (plan, reference, stride) < stride)
        continue;
      struct ncx_lane_stream *stream = NCX_NEW (struct ncx_lane_stream);
      *stream
          = (struct ncx_lane_stream){ ncx_poly_evaluate (plan->body, first),
                                      stride };
      NCX_PUSH (stages->streams, stream);
    }
}
