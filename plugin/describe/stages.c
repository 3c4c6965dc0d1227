#include "describe/stages.h"

#include "describe/forward.h"

#include <stdlib.h>

enum
{
  /* Of arrays that each lane has to itself, on the stack.  */
  MAX_LANE_BYTES = 16384,
  MIN_STREAM_STRIDE = 64,
  MAX_STREAM_STRIDE = 4096
};

struct cutter
{
  const struct ncx_plan *plan;
  struct ncx_stages *stages;
  bool (*is_chosen) (const struct ncx_op *);
};

static bool
has_call (const struct cutter *cutter, const struct ncx_loop *loop)
{
  NCX_FOR_EACH_OP (op, cutter->plan->body)
    if (ncx_loop_contains (loop, op->block->loop) && cutter->is_chosen (op))
      return true;
  return false;
}

static bool
is_passed_once (const struct ncx_stages *stages, const struct ncx_block *block)
{
  return block->loop == stages->loop && ncx_block_is_unconditional (block);
}

static struct ncx_stage *
add_stage (struct ncx_stages *stages, const struct ncx_block *block,
           const struct ncx_op *call)
{
  struct ncx_stage *stage = NCX_NEW (struct ncx_stage);
  stage->call = call;
  stage->is_dense = is_passed_once (stages, block);
  NCX_PUSH (stages->all, stage);
  return stage;
}

static struct ncx_stretch *
add_stretch (struct ncx_stage *stage, const struct ncx_block *block, int first)
{
  struct ncx_stretch *stretch = NCX_NEW (struct ncx_stretch);
  *stretch = (struct ncx_stretch){ block, first, block->ops.count, stage, 0 };
  NCX_PUSH (stage->stretches, stretch);
  return stretch;
}

static struct ncx_stage *
last_stage_of (const struct ncx_stages *stages, const struct ncx_block *block)
{
  const struct ncx_stretch *stretch = stages->entries[block->order];
  while (stretch && stretch->next)
    stretch = stretch->next;
  return stretch ? stretch->stage : NULL;
}

/* The stage that BLOCK can join, being reached from no other; or NULL.  */

static struct ncx_stage *
find_sole_stage (const struct cutter *cutter, const struct ncx_block *block)
{
  struct ncx_stage *stage
      = last_stage_of (cutter->stages, block->predecessors.at[0]);
  if (block == block->loop->header)
    return has_call (cutter, block->loop) ? NULL : stage;
  NCX_FOR_EACH (from, block->predecessors)
    if (last_stage_of (cutter->stages, from) != stage)
      return NULL;
  return stage->is_dense || !is_passed_once (cutter->stages, block) ? stage
                                                                    : NULL;
}

static void
cut_block (const struct cutter *cutter, const struct ncx_block *block)
{
  struct ncx_stages *stages = cutter->stages;
  struct ncx_stage *stage = find_sole_stage (cutter, block);
  struct ncx_stretch *stretch = stages->entries[block->order] = add_stretch (
      stage ? stage : add_stage (stages, block, NULL), block, 0);
  NCX_FOR_EACH (op, block->ops)
    if (cutter->is_chosen (op))
      {
        stretch->end = op_index;
        stretch = stretch->next
            = add_stretch (add_stage (stages, block, op), block, op_index + 1);
      }
}

/* An inner loop's blocks are taken together, so that no lane is still in it
   when the stages after it run.  */

static void
cut_loop (const struct cutter *cutter, const struct ncx_loop *loop)
{
  struct ncx_stages *stages = cutter->stages;
  NCX_FOR_EACH (block, cutter->plan->body->blocks)
    if (block->loop == loop)
      cut_block (cutter, block);
    else if (block->loop->parent == loop && block == block->loop->header)
      cut_loop (cutter, block->loop);
  if (loop != stages->loop && has_call (cutter, loop))
    NCX_PUSH (stages->all.at[stages->all.count - 1]->repeats,
              stages->entries[loop->header->order]->stage);
}

/* A call belongs to the stage that takes its result.  */

static struct ncx_stage *
stage_of (const struct ncx_stages *stages, const struct ncx_op *op)
{
  if (!op || !op->block || !ncx_loop_contains (stages->loop, op->block->loop))
    return NULL;
  const struct ncx_stretch *stretch = stages->entries[op->block->order];
  int position = op->code == NCX_OP_PHI ? -1 : ncx_op_position (op);
  while (stretch->next && position >= stretch->end)
    stretch = stretch->next;
  return stretch->stage;
}

static bool
is_header_phi (const struct ncx_stages *stages, const struct ncx_op *op)
{
  return op->code == NCX_OP_PHI && op->block == stages->loop->header;
}

bool
ncx_stage_defines (const struct ncx_stages *stages,
                   const struct ncx_stage *stage,
                   const struct ncx_value *value)
{
  return stage_of (stages, value->definition) == stage
         && !is_header_phi (stages, value->definition);
}

static bool
takes (const struct ncx_stage *stage, const struct ncx_value *value)
{
  NCX_FOR_EACH (input, stage->inputs)
    if (input == value)
      return true;
  return false;
}

static void
use (const struct ncx_stages *stages, struct ncx_stage *stage,
     struct ncx_value *value)
{
  if (stage_of (stages, value->definition)
      && !ncx_stage_defines (stages, stage, value) && !takes (stage, value))
    NCX_PUSH (stage->inputs, value);
}

static void
find_inputs (const struct ncx_stages *stages,
             const struct ncx_stretch *stretch)
{
  const struct ncx_block *block = stretch->block;
  for (int i = stretch->first; i < stretch->end + (stretch->next != NULL); i++)
    NCX_FOR_EACH (operand, block->ops.at[i]->operands)
      use (stages, stretch->stage, operand);
  NCX_FOR_EACH (to, block->successors)
    if (!stretch->next && to != stages->loop->header
        && ncx_loop_contains (stages->loop, to->loop))
      NCX_FOR_EACH (phi, to->phis)
        use (stages, stretch->stage,
             phi->operands.at[ncx_block_predecessor_index (to, block)]);
}

static bool
is_used_only_in (const struct ncx_stages *stages, const struct ncx_op *phi,
                 const struct ncx_stage *home)
{
  NCX_FOR_EACH (stage, stages->all)
    if (stage != home && takes (stage, phi->result))
      return false;
  return true;
}

/* A variable that passes from trip to trip must be read and renewed by one
   stage, which takes the lanes in order.  */

static bool
place_carried (struct ncx_stages *stages, struct ncx_op *phi)
{
  struct ncx_value *next = phi->operands.at[1];
  struct ncx_stage *home = stage_of (stages, next->definition);
  if (!home || !home->is_dense || !is_used_only_in (stages, phi, home))
    home = last_stage_of (stages, ncx_loop_latch (stages->loop));
  use (stages, home, next);
  NCX_PUSH (home->carried, phi);
  return home->is_dense;
}

static bool
is_induction (const struct ncx_plan *plan, const struct ncx_op *phi)
{
  NCX_FOR_EACH (carried, plan->carried)
    if (carried->phi == phi)
      return false;
  const struct ncx_induction *induction = ncx_induction_of (phi);
  return induction && !ncx_value_is_constant (induction->stride, 0);
}

static const char *
place_phis (const struct ncx_plan *plan, struct ncx_stages *stages)
{
  bool is_placed = true;
  NCX_FOR_EACH (phi, stages->loop->header->phis)
    if (is_induction (plan, phi))
      NCX_PUSH (stages->inductions, phi);
    else
      is_placed &= place_carried (stages, phi);
  NCX_FOR_EACH (stage, stages->all)
    NCX_FOR_EACH (phi, stage->carried)
      if (!is_placed || !is_used_only_in (stages, phi, stage))
        return ncx_arena_format ("%s is carried past a call",
                                 ncx_value_describe (phi->result));
  return NULL;
}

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
      || high < 0 || high / step > MAX_LANE_BYTES
      || llabs (term->constant) > MAX_LANE_BYTES)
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
measure_scratch (const struct ncx_plan *plan,
                 const struct ncx_private_array *array)
{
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
  struct ncx_lane_scratch *scratch = NCX_NEW (struct ncx_lane_scratch);
  *scratch = (struct ncx_lane_scratch){
    array, ncx_poly_evaluate (plan->body, ncx_poly_shift (base, low)),
    high - low
  };
  return scratch;
}

/* A worker's one copy will do if no lane leaves anything there for a later
   stage.  An update's load comes just before its store.  */

static bool
stays_within_stages (const struct ncx_plan *plan,
                     const struct ncx_stages *stages,
                     const struct ncx_private_array *array)
{
  const struct ncx_stage *before = NULL;
  NCX_FOR_EACH_OP (op, plan->body)
    NCX_FOR_EACH (effect, op->effects)
      if (effect->reference && effect->reference->private_array == array)
        {
          if (before && before != stage_of (stages, op)
              && (effect->is_write || array->merge == NCX_MERGE_SCRATCH))
            return false;
          before = stage_of (stages, op);
        }
  return array->merge != NCX_MERGE_SCRATCH || !before || before->is_dense;
}

static const char *
copy_arrays (const struct ncx_plan *plan, struct ncx_stages *stages)
{
  int64_t bytes = 0;
  NCX_FOR_EACH (array, plan->private_arrays)
    {
      if (array->merge == NCX_MERGE_SUM
          || stays_within_stages (plan, stages, array))
        continue;
      struct ncx_lane_scratch *scratch = array->merge == NCX_MERGE_SCRATCH
                                             ? measure_scratch (plan, array)
                                             : NULL;
      if (!scratch)
        return ncx_arena_format ("%s is in use during a call", array->name);
      NCX_PUSH (stages->scratch, scratch);
      bytes += scratch->size;
    }
  NCX_FOR_EACH (object, plan->body->locals)
    bytes += object->size ? object->size : MAX_LANE_BYTES + 1;
  return bytes > MAX_LANE_BYTES ? "its scratch arrays are too large" : NULL;
}

static const char *
find_unfit_op (const struct ncx_body *body)
{
  NCX_FOR_EACH_OP (op, body)
    if (op->code == NCX_OP_CALL || op->code == NCX_OP_ALLOCATE
        || op->code == NCX_OP_RELEASE)
      return ncx_arena_format ("it calls %s", op->text);
  return NULL;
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

static void
find_streams (const struct ncx_plan *plan, struct ncx_stages *stages)
{
  struct ncx_index *counter = stages->loop->trips->counter;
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

struct ncx_stages *
ncx_stages_make (const struct ncx_plan *plan,
                 bool (*is_chosen) (const struct ncx_op *))
{
  struct ncx_stages *stages = NCX_NEW (struct ncx_stages);
  const struct cutter cutter = { plan, stages, is_chosen };
  stages->loop = plan->box.at[plan->box.count - 1];
  if (!has_call (&cutter, stages->loop))
    return NULL;
  ncx_plan_forward_loads (plan, stages->loop);
  stages->entries = ncx_arena_allocate ((size_t)plan->body->blocks.count
                                        * sizeof (void *));
  cut_loop (&cutter, stages->loop);
  NCX_FOR_EACH (stage, stages->all)
    NCX_FOR_EACH (stretch, stage->stretches)
      find_inputs (stages, stretch);
  if (!(stages->obstacle = find_unfit_op (plan->body))
      && !(stages->obstacle = place_phis (plan, stages)))
    stages->obstacle = copy_arrays (plan, stages);
  find_streams (plan, stages);
  return stages;
}
