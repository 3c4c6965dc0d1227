/* What a macrotask may touch, in terms of what is known before it starts.  A
   loop is described as a nest is; a call by its ranges; any other access by
   its address, or else by the object that it lies in.  */

#include "analysis/hoist.h"
#include "analysis/references.h"
#include "analysis/simplify.h"
#include "analysis/trips.h"
#include "describe/dry-run.h"
#include "speculate/library.h"
#include "speculate/task-groups.h"

#include <stdlib.h>

enum
{
  MAX_OPERATIONS = 20000,
  MAX_DEPTH = 12, /* Of an expression that is computed ahead.  */
  NEAR = 256      /* Bytes between the starts of two walks along one array.  */
};

struct claimer
{
  const struct ncx_guesses *guesses;
  struct ncx_unit *unit;
  struct ncx_values needed;
};

bool
ncx_unit_defines (const struct ncx_unit *unit, const struct ncx_value *value)
{
  const struct ncx_op *op = value->definition;
  if (!op || !op->block || op->block->order < 0)
    return op != NULL;
  return ncx_slice_defines (&unit->code, value);
}

bool
ncx_unit_owns (const struct ncx_unit *unit, const struct ncx_object *object)
{
  NCX_FOR_EACH (local, unit->locals)
    if (local == object)
      return true;
  return false;
}

/* Hoisting has made the divisions of a prologue safe.  */

static bool
is_harmless (const struct ncx_op *op)
{
  if (op->is_call || !ncx_type_is_discrete (op->result->type))
    return false;
  if (op->code == NCX_OP_LOAD)
    return ncx_access_is_word (op);
  NCX_FOR_EACH (operand, op->operands)
    if (!ncx_type_is_discrete (operand->type))
      return false;
  if (op->code == NCX_OP_DIVIDE || op->code == NCX_OP_REMAINDER)
    return op->block->order < 0
           || (op->operands.at[1]->kind == NCX_VALUE_CONSTANT
               && op->operands.at[1]->constant > 0);
  return ncx_op_is_pure (op);
}

/* Can VALUE be computed before the unit runs?  What that takes is noted.  */

static bool
is_foreseen (struct claimer *claimer, struct ncx_value *value, int depth)
{
  const struct ncx_op *op = value->definition;
  if (!ncx_unit_defines (claimer->unit, value))
    {
      NCX_PUSH (claimer->needed.all, value);
      return !ncx_unit_owns (claimer->unit, value->object);
    }
  if (depth > MAX_DEPTH || !op->block || !is_harmless (op))
    return false;
  NCX_FOR_EACH (operand, op->operands)
    if (!is_foreseen (claimer, operand, depth + 1))
      return false;
  return true;
}

static bool
foresees (struct claimer *claimer, struct ncx_value *value)
{
  int count = claimer->needed.all.count;
  if (is_foreseen (claimer, value, 0))
    return true;
  claimer->needed.all.count = count;
  return false;
}

static void
add_claim (struct claimer *claimer, struct ncx_claim claim)
{
  NCX_FOR_EACH (old, claimer->unit->claims)
    if (old->address == claim.address && old->offset == claim.offset
        && ncx_values_equal (old->size, claim.size)
        && old->is_write >= claim.is_write)
      return;
  struct ncx_claim *added = NCX_NEW (struct ncx_claim);
  *added = claim;
  NCX_PUSH (claimer->unit->claims, added);
}

static struct ncx_value *
bytes (int64_t count)
{
  return ncx_constant_new (ncx_type_long, count);
}

/* Claim all of what ADDRESS points into: all memory, if it may derive from an
   offset pointer.  */

static void
claim_object (struct claimer *claimer, struct ncx_value *address,
              bool is_write)
{
  struct ncx_value *anchor = ncx_address_anchor (address);
  const struct ncx_object *object = anchor->object;
  if (ncx_unit_owns (claimer->unit, object)
      || (object && object->is_read_only))
    return;
  bool is_named = (object || anchor->is_unmoved) && foresees (claimer, anchor);
  add_claim (claimer, (struct ncx_claim){ is_named ? anchor : NULL, 0,
                                          bytes (object ? object->size : 0),
                                          is_write, anchor });
}

static void
claim_effect (struct claimer *claimer, const struct ncx_op *op,
              const struct ncx_effect *effect)
{
  struct ncx_value *address = op->operands.at[effect->operand];
  struct ncx_value *size = effect->size_operand
                               ? op->operands.at[effect->size_operand]
                               : bytes (effect->size);
  if ((effect->size_operand || effect->size) && foresees (claimer, size)
      && foresees (claimer, address))
    add_claim (claimer, (struct ncx_claim){ address, effect->offset, size,
                                            effect->is_write, NULL });
  else
    claim_object (claimer, address, effect->is_write);
}

/* Claim the RANGES of CALL.  False if an argument is not known in time.  */

static bool
claim_ranges (struct claimer *claimer, const struct ncx_op *call,
              const struct ncx_call_ranges *ranges)
{
  NCX_FOR_EACH (operand, call->operands)
    if (ncx_type_is_discrete (operand->type) && !foresees (claimer, operand))
      return false;
  for (int i = 0; i < ranges->range_count; i++)
    if (!ranges->ranges[i].low_count
        && ranges->ranges[i].input < call->operands.count)
      claim_object (claimer, call->operands.at[ranges->ranges[i].input],
                    ranges->ranges[i].is_write);
  struct ncx_ranged_call *added = NCX_NEW (struct ncx_ranged_call);
  *added = (struct ncx_ranged_call){ call, ranges };
  NCX_PUSH (claimer->unit->ranged_calls, added);
  return true;
}

static void
claim_call (struct claimer *claimer, const struct ncx_op *call)
{
  const struct ncx_call_ranges *ranges = claimer->guesses->ranges_of (call);
  int reach = claimer->guesses->reach_of (call);
  if (ranges && claim_ranges (claimer, call, ranges))
    return;
  if (reach == NCX_REACH_UNKNOWN)
    {
      add_claim (claimer,
                 (struct ncx_claim){ .size = bytes (0), .is_write = true });
      return;
    }
  if (reach & NCX_REACH_READS_ALL)
    add_claim (claimer, (struct ncx_claim){ .size = bytes (0) });
  if (reach & ~NCX_REACH_READS_ALL)
    NCX_FOR_EACH (operand, call->operands)
      if (operand->type.kind == NCX_TYPE_POINTER)
        claim_object (claimer, operand, reach & NCX_REACH_WRITES_ARGUMENTS);
}

/* Analysis drops what the loop does not use, though code after it may.  */

static void
pin_loads (struct ncx_body *body)
{
  NCX_FOR_EACH (block, body->blocks)
    for (int i = block->ops.count - 1; i >= 0; i--)
      {
        struct ncx_op *op = block->ops.at[i];
        if (!op->effects.count || !op->result)
          continue;
        struct ncx_op *pin
            = ncx_op_new (NCX_OP_UNSUPPORTED, op->result, NULL, NULL);
        if (i + 1 < block->ops.count)
          ncx_op_insert_before (block->ops.at[i + 1], pin);
        else
          ncx_op_append (block, pin);
      }
}

/* What comes before the exit test runs once more than the counter says.  A
   root with no bound is cut off only by the objects that it walks.  */

static void
widen_root (struct ncx_plan *plan)
{
  const struct ncx_loop *root = plan->body->root;
  struct ncx_index *counter = root->trips->counter;
  if (!root->trips->limits.count)
    {
      counter->b = ncx_poly_constant (INT64_C (1) << 40);
      return;
    }
  const struct ncx_block *exit = root->trips->limits.at[0]->exit;
  NCX_FOR_EACH_OP (op, plan->body)
    if (op->effects.count
        && (op->block == exit || !ncx_block_dominates (exit, op->block)))
      {
        counter->b = ncx_poly_add (counter->b, counter->c);
        return;
      }
}

/* Guards on loaded subscripts would read tables that are not yet filled.  */

static bool
guards_read_memory (const struct ncx_plan *plan)
{
  NCX_FOR_EACH (bound, plan->bounds)
    NCX_FOR_EACH (index, plan->indices)
      if (index->kind >= NCX_AXIS_LOAD_SIGNED
          && (ncx_poly_depends_on (bound->value, index)
              || ncx_poly_depends_on (bound->high, index)))
        return true;
  return false;
}

static bool
is_bounded (const struct ncx_loop *loop)
{
  NCX_FOR_EACH (child, loop->children)
    if (!is_bounded (child))
      return false;
  return loop->trips && loop->trips->limits.count;
}

/* Does UNIT run LOOP at once, on memory as it finds it?  */

static bool
starts_with (const struct ncx_unit *unit, const struct ncx_loop *loop)
{
  NCX_FOR_EACH (op, unit->code.ops)
    if (op->block->order < loop->header->order && op->code > NCX_OP_LOAD
        && op->code != NCX_OP_END_OF_LIFE)
      return false;
  return true;
}

/* Plan a dry run for DESCRIPTION, if all that it needs is known in time.  */

static void
foresee_witnesses (struct claimer *claimer, const struct ncx_plan *plan,
                   struct ncx_description *description)
{
  const struct ncx_dry_run_plan *dry
      = starts_with (claimer->unit, plan->body->source)
            ? ncx_dry_run_prepare (plan, description, NCX_WITNESS_EARLY)
            : NULL;
  if (!dry)
    return;
  struct ncx_origins inputs = ncx_dry_run_inputs (dry);
  NCX_FOR_EACH (input, inputs.all)
    if (!foresees (claimer, input))
      description->dry_run = NULL;
}

/* A hoisted load is an invariant only if the loop leaves it alone, which the
   runtime checks of every load that a key is computed from.  */

static bool
claim_loop (struct claimer *claimer, struct ncx_loop *loop)
{
  struct ncx_plan *plan = NCX_NEW (struct ncx_plan);
  plan->body = ncx_body_copy (claimer->guesses->function, loop);
  NCX_FOR_EACH (local, plan->body->locals)
    NCX_PUSH (claimer->unit->locals, local);
  if (!plan->body->is_reducible
      || claimer->unit->code.ops.count > MAX_OPERATIONS)
    {
      claimer->unit->has_open_loop = true;
      return false;
    }
  pin_loads (plan->body);
  ncx_plan_hoist (plan, true);
  ncx_plan_count_possible_trips (plan);
  claimer->unit->has_open_loop |= !is_bounded (plan->body->root);
  ncx_plan_find_references (plan);
  widen_root (plan);
  NCX_PUSH (plan->box, plan->body->root);
  struct ncx_description *description
      = guards_read_memory (plan) ? NULL : ncx_plan_describe (plan);
  if (!description)
    return false;
  NCX_FOR_EACH (key, description->keys)
    if (plan->references.count && !foresees (claimer, key))
      return false;
  if (plan->references.count)
    {
      foresee_witnesses (claimer, plan, description);
      NCX_PUSH (claimer->unit->nests, description);
      NCX_PUSH (claimer->unit->plans, plan);
    }
  return true;
}

struct ncx_values
ncx_unit_claim (const struct ncx_guesses *guesses, struct ncx_unit *unit)
{
  struct claimer claimer = { .guesses = guesses, .unit = unit };
  NCX_VECTOR (struct ncx_loop *) described = { 0 };
  NCX_FOR_EACH (loop, guesses->level->children)
    if (unit->code.blocks[loop->header->order] && claim_loop (&claimer, loop))
      NCX_PUSH (described, loop);
  NCX_FOR_EACH (op, unit->code.ops)
    {
      bool is_described = false;
      NCX_FOR_EACH (loop, described)
        is_described |= ncx_loop_contains (loop, op->block->loop);
      NCX_FOR_EACH (effect, op->effects)
        if (!is_described)
          claim_effect (&claimer, op, effect);
      if (op->code == NCX_OP_CALL && !ncx_op_only_prints (op))
        claim_call (&claimer, op);
    }
  return claimer.needed;
}

/* Do the walks A and B start within a few elements of each other?  */

static bool
start_together (const struct ncx_reference *a, const struct ncx_reference *b)
{
  const struct ncx_poly *gap = ncx_poly_subtract (a->address, b->address);
  int64_t distance = 0;
  for (int i = 0; gap && i < gap->count; i++)
    if (!gap->term[i].index && gap->term[i].degree)
      return false;
    else if (!gap->term[i].index)
      distance = gap->term[i].constant;
  return llabs (distance) <= NEAR;
}

static bool
walks_meet (const struct ncx_plan *first, const struct ncx_plan *second)
{
  NCX_FOR_EACH (a, first->references)
    NCX_FOR_EACH (b, second->references)
      if (a->anchor == b->anchor && (a->is_write || b->is_write) && a->loop
          && b->loop && start_together (a, b))
        return true;
  return false;
}

static bool
meets_whole_object (const struct ncx_unit *unit, const struct ncx_unit *other)
{
  NCX_FOR_EACH (claim, unit->claims)
    {
      NCX_FOR_EACH (rival, other->claims)
        if ((claim->is_write || rival->is_write)
            && (!claim->address
                || (claim->whole && claim->whole == rival->whole)))
          return true;
      NCX_FOR_EACH (plan, other->plans)
        NCX_FOR_EACH (rival, plan->references)
          if ((claim->is_write || rival->is_write)
              && (!claim->address || claim->whole == rival->anchor))
            return true;
    }
  return false;
}

/* What RANGE of CALL is in: a global variable, or an argument's anchor.  */

static const void *
storage_of (const struct ncx_ranged_call *call,
            const struct ncx_call_range *range)
{
  return range->input < call->op->operands.count
             ? ncx_address_anchor (call->op->operands.at[range->input])
             : call->ranges->inputs[range->input].variable;
}

/* Does RANGE start at a place that no argument of CALL moves?  */

static bool
has_fixed_start (const struct ncx_ranged_call *call,
                 const struct ncx_call_range *range)
{
  for (int i = 0; i < call->op->operands.count; i++)
    for (int low = 0; low < range->low_count; low++)
      if (range->lows[low].factors[i])
        return false;
  return true;
}

/* Does A write in an array that B uses from a fixed place on, or throughout?
 */

static bool
calls_meet (const struct ncx_ranged_call *a, const struct ncx_ranged_call *b)
{
  for (int i = 0; i < a->ranges->range_count; i++)
    for (int j = 0; j < b->ranges->range_count; j++)
      if (a->ranges->ranges[i].is_write
          && has_fixed_start (b, &b->ranges->ranges[j])
          && storage_of (a, &a->ranges->ranges[i])
                 == storage_of (b, &b->ranges->ranges[j]))
        return true;
  return false;
}

bool
ncx_units_likely_meet (const struct ncx_unit *a, const struct ncx_unit *b)
{
  NCX_FOR_EACH (first, a->ranged_calls)
    NCX_FOR_EACH (second, b->ranged_calls)
      if (calls_meet (first, second) || calls_meet (second, first))
        return true;
  NCX_FOR_EACH (first, a->plans)
    NCX_FOR_EACH (second, b->plans)
      if (walks_meet (first, second))
        return true;
  return meets_whole_object (a, b) || meets_whole_object (b, a);
}
