/* Lanes are in the middle of their trips together, so a scratch array that
   lives from one stage to the next needs a copy for each.  And stages go
   through an array of large structures member by member, so the next strip's
   structures are fetched ahead.  */

#include "describe/lane-memory.h"

#include "ncx-abi-libm.h"

#include <string.h>

enum
{
  MIN_STREAM_STRIDE = 64,
  MAX_STREAM_STRIDE = 4096
};

/* From LOW to HIGH, as invariants.  */
struct interval
{
  struct ncx_value *low, *high;
};

static struct ncx_value *
compute (struct ncx_body *body, enum ncx_opcode code, struct ncx_value *a,
         struct ncx_value *b)
{
  if ((code == NCX_OP_MIN || code == NCX_OP_MAX)
      && a->kind == NCX_VALUE_CONSTANT && b->kind == NCX_VALUE_CONSTANT)
    return (a->constant < b->constant) == (code == NCX_OP_MIN) ? a : b;
  return ncx_body_compute (body, code, ncx_type_long, a, b);
}

static struct interval
join (struct ncx_body *body, struct interval a, struct interval b)
{
  return (struct interval){ compute (body, NCX_OP_MIN, a.low, b.low),
                            compute (body, NCX_OP_MAX, a.high, b.high) };
}

static bool bound_poly (struct ncx_body *body, const struct ncx_poly *poly,
                        struct interval *bounds);

/* Find BOUNDS of INDEX.  False unless it follows from counters.  */

static bool
bound_index (struct ncx_body *body, const struct ncx_index *index,
             struct interval *bounds)
{
  struct interval a, b;
  int64_t step = 1;
  if (index->kind == NCX_AXIS_LOOP
          ? !ncx_poly_is_constant (index->c, &step) || step <= 0
          : index->kind != NCX_AXIS_RANGE && index->kind != NCX_AXIS_MIN
                && index->kind != NCX_AXIS_MAX
                && index->kind != NCX_AXIS_CHOICE)
    return false;
  if (!bound_poly (body, index->a, &a) || !bound_poly (body, index->b, &b))
    return false;
  if (index->kind == NCX_AXIS_LOOP)
    b = (struct interval){ a.low,
                           compute (body, NCX_OP_DIVIDE, b.high,
                                    ncx_constant_new (ncx_type_long, step)) };
  *bounds = join (body, a, b);
  return true;
}

static bool
bound_poly (struct ncx_body *body, const struct ncx_poly *poly,
            struct interval *bounds)
{
  bounds->low = bounds->high = ncx_constant_new (ncx_type_long, 0);
  for (int i = 0; poly && i < poly->count; i++)
    {
      struct ncx_product factor = poly->term[i];
      struct interval own;
      own.low = own.high = ncx_constant_new (ncx_type_long, 1);
      if (factor.index && !bound_index (body, factor.index, &own))
        return false;
      factor.index = NULL;
      struct ncx_value *by = ncx_poly_evaluate (body, ncx_poly_term (factor));
      struct ncx_value *low = compute (body, NCX_OP_MULTIPLY, by, own.low);
      struct ncx_value *high = compute (body, NCX_OP_MULTIPLY, by, own.high);
      own = join (body, (struct interval){ low, low },
                  (struct interval){ high, high });
      bounds->low = compute (body, NCX_OP_ADD, bounds->low, own.low);
      bounds->high = compute (body, NCX_OP_ADD, bounds->high, own.high);
    }
  return poly != NULL;
}

/* The terms of ADDRESS that are invariant but not constant.  */

static const struct ncx_poly *
base_of (const struct ncx_poly *address)
{
  const struct ncx_poly *base = ncx_poly_constant (0);
  for (int i = 0; address && i < address->count; i++)
    if (!address->term[i].index && address->term[i].degree)
      base = ncx_poly_add (base, ncx_poly_term (address->term[i]));
  return base;
}

/* Set the bytes of SCRATCH to those of its array that a trip may touch.  False
   if nothing bounds them.  */

static bool
measure (const struct ncx_plan *plan, struct ncx_lane_scratch *scratch)
{
  struct ncx_body *body = plan->body;
  const struct ncx_poly *base = NULL;
  struct interval all = { 0 }, first, end;
  NCX_FOR_EACH (reference, plan->references)
    if (reference->private_array == scratch->array)
      {
        base = base ? base : base_of (reference->address);
        const struct ncx_poly *offset
            = ncx_poly_subtract (reference->address, base);
        if (!bound_poly (body, offset, &first)
            || !bound_poly (body, ncx_poly_add (offset, reference->size),
                            &end))
          return false;
        struct interval own = { first.low, end.high };
        all = all.low ? join (body, all, own) : own;
      }
  scratch->low
      = compute (body, NCX_OP_ADD, ncx_poly_evaluate (body, base), all.low);
  scratch->size = compute (body, NCX_OP_SUBTRACT, all.high, all.low);
  return true;
}

static void
add_scratch (struct ncx_body *body, struct ncx_stages *stages,
             struct ncx_lane_scratch wanted)
{
  struct ncx_lane_scratch *scratch = NCX_NEW (struct ncx_lane_scratch);
  *scratch = wanted;
  NCX_PUSH (stages->scratch, scratch);
  struct ncx_value *size = scratch->size;
  if (size->kind == NCX_VALUE_CONSTANT)
    {
      stages->lane_bytes += (uint64_t)size->constant > NCX_MAX_LANE_BYTES
                                ? NCX_MAX_LANE_BYTES + 1
                                : size->constant;
      return;
    }
  /* A negative size counts as too large, and no sum overflows.  */
  struct ncx_type wrapping = ncx_type_long;
  wrapping.is_signed = false;
  size
      = ncx_body_compute (body, NCX_OP_MIN, wrapping, size,
                          ncx_constant_new (wrapping, NCX_MAX_LANE_BYTES + 1));
  stages->further_bytes = compute (
      body, NCX_OP_ADD,
      stages->further_bytes ? stages->further_bytes
                            : ncx_constant_new (ncx_type_long, 0),
      ncx_body_compute (body, NCX_OP_CONVERT, ncx_type_long, size, NULL));
}

/* A trip that is undone must free its blocks, and it knows of only one for
   each call.  */

bool
ncx_lanes_may_allocate (const struct ncx_trip *trip,
                        const struct ncx_op *allocation)
{
  if (ncx_op_marks_stack (allocation))
    return true;
  NCX_FOR_EACH (operand, allocation->operands)
    if (!ncx_body_is_invariant (trip->body, operand))
      return false;
  if (trip->slice || allocation->block->loop != trip->loop
      || !allocation->result || !allocation->name)
    return false;
  if (ncx_op_allocates_stack (allocation))
    return allocation->operands.at[1]->constant <= 8 * NCX_ROW_ALIGNMENT;
  return !trip->may_be_undone
         && (!strcmp (allocation->name, "malloc")
             || !strcmp (allocation->name, "calloc"));
}

static void
add_allocations (struct ncx_body *body, struct ncx_stages *stages)
{
  NCX_FOR_EACH (block, stages->trip->blocks)
    NCX_FOR_EACH (node, block->nodes)
      {
        const struct ncx_op *op = node->op;
        if (!op || op->code != NCX_OP_ALLOCATE || ncx_op_marks_stack (op))
          continue;
        struct ncx_value *size = op->operands.at[0];
        if (!strcmp (op->name, "calloc"))
          size = ncx_body_compute (body, NCX_OP_MULTIPLY, size->type, size,
                                   op->operands.at[1]);
        add_scratch (
            body, stages,
            (struct ncx_lane_scratch){ .allocation = op, .size = size });
      }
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
            if (node->is_cloned)
              return false;
            if (before && before != node->stage
                && (location->is_write || array->merge == NCX_MERGE_SCRATCH))
              return false;
            before = node->stage;
          }
  return array->merge != NCX_MERGE_SCRATCH || !before || before->is_dense;
}

/* Nobody knows which array a swapped pointer leads to.  */

static bool
swaps_arrays (const struct ncx_body *body)
{
  NCX_FOR_EACH_OP (op, body)
    NCX_FOR_EACH (effect, op->effects)
      if (effect->shift)
        return true;
  return false;
}

const char *
ncx_stages_copy_arrays (const struct ncx_plan *plan, struct ncx_stages *stages)
{
  bool swaps = swaps_arrays (plan->body);
  NCX_FOR_EACH (array, plan->private_arrays)
    {
      if (array->merge == NCX_MERGE_SUM
          || (!(swaps && array->shift) && stays_within_stages (stages, array)))
        continue;
      struct ncx_lane_scratch scratch
          = { .array = array, .low = array->low, .size = array->size };
      if (array->merge != NCX_MERGE_SCRATCH
          || !(array->shift || measure (plan, &scratch)))
        return ncx_arena_format ("%s is in use during a call", array->name);
      add_scratch (plan->body, stages, scratch);
    }
  add_allocations (plan->body, stages);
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
  int64_t stride;
  NCX_FOR_EACH (reference, plan->references)
    {
      struct ncx_index *counter = stages->trip->loop->trips->counter;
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
