#include "graph/member.h"

#include "options.h"
#include "graph/formulas.h"

#include <string.h>

enum
{
  /* With no more trips, a member leaves its work to those inside it.  */
  FEW_TRIPS = 64,
  MAX_ACCESSES = 4096
};

struct ncx_member_operand *
ncx_member_operand_of (const struct ncx_member_plan *member,
                       const struct ncx_op *op)
{
  if (op->code == NCX_OP_LOAD || op->code == NCX_OP_STORE)
    NCX_FOR_EACH (operand, member->operands)
      NCX_FOR_EACH (known, operand->ops)
        if (known == op)
          return operand;
  return NULL;
}

/* What addresses are computed from is wiring, so it is not stored to.  */

static bool
can_follow (const struct ncx_body *body, const struct ncx_op *first,
            const struct ncx_op *op)
{
  return first->block != body->prologue
         && first->effects.at[0]->size == op->effects.at[0]->size
         && ncx_loop_contains (first->block->loop, op->block->loop)
         && ncx_block_dominates (first->block, op->block)
         && ncx_values_match (body, first->operands.at[0], op->operands.at[0]);
}

static struct ncx_member_operand *
add_operand (struct ncx_member_plan *member)
{
  struct ncx_member_operand *operand = NCX_NEW (struct ncx_member_operand);
  operand->number = member->operands.count;
  NCX_PUSH (member->operands, operand);
  return operand;
}

static struct ncx_member_operand *
operand_for (struct ncx_member_plan *member, const struct ncx_op *op)
{
  NCX_FOR_EACH (operand, member->operands)
    if (can_follow (member->sweep->plan->body, operand->ops.at[0], op))
      return operand;
  return add_operand (member);
}

static bool
find_operands (struct ncx_member_plan *member)
{
  const struct ncx_body *body = member->sweep->plan->body;
  NCX_FOR_EACH (op, member->sweep->accesses)
    {
      int64_t size = op->effects.at[0]->size;
      if (op->block != body->prologue
          && (size > 8 || size & (size - 1) || op->effects.at[0]->offset))
        return false;
      struct ncx_member_operand *operand = operand_for (member, op);
      NCX_PUSH (operand->ops, op);
    }
  return true;
}

static void
make_inspector (struct ncx_member_plan *member)
{
  const struct ncx_body *body = member->sweep->plan->body;
  struct ncx_slice *inspector = ncx_slice_new (body, body->root, true);
  member->sweep->inspector = inspector;
  NCX_FOR_EACH (operand, member->operands)
    {
      const struct ncx_op *first = operand->ops.at[0];
      if (first->block == body->prologue)
        continue;
      ncx_slice_add_value (inspector, first->operands.at[0]);
      ncx_slice_add_block (inspector, first->block->loop->header);
    }
  ncx_sweep_add_trip_end (member->sweep);
  ncx_slice_close (inspector);
}

static void
slice_effects (struct ncx_member_plan *member)
{
  const struct ncx_body *body = member->sweep->plan->body;
  struct ncx_slice *executor = ncx_slice_new (body, body->root, false);
  member->sweep->executor = executor;
  NCX_FOR_EACH_OP (op, body)
    if (op->code != NCX_OP_END_OF_LIFE && ncx_op_has_side_effect (op))
      ncx_slice_add_op (executor, op);
  NCX_FOR_EACH (operand, member->operands)
    if (operand->ops.at[0]->block != body->prologue)
      ncx_slice_add_block (executor, operand->ops.at[0]->block->loop->header);
  ncx_slice_close (executor);
}

/* Kernels are given addresses and choices, so the slice must not see what
   those are computed from.  */

static void
make_executor (struct ncx_member_plan *member)
{
  NCX_VECTOR (struct ncx_value **) places = { 0 };
  NCX_VECTOR (struct ncx_value *) hidden = { 0 };
  NCX_FOR_EACH (op, member->sweep->accesses)
    NCX_PUSH (places, &op->operands.at[0]);
  NCX_FOR_EACH (choice, member->choices)
    NCX_PUSH (
        places,
        &choice->block->ops.at[choice->block->ops.count - 1]->operands.at[0]);
  NCX_FOR_EACH (place, places)
    {
      NCX_PUSH (hidden, *place);
      *place = ncx_constant_new (ncx_type_long, 0);
    }
  slice_effects (member);
  NCX_FOR_EACH (place, places)
    *place = hidden.at[place_index];
}

static bool
is_sum (const struct ncx_body *body, const struct ncx_member_operand *operand)
{
  if (operand->ops.count != 2)
    return false;
  const struct ncx_op *load = operand->ops.at[0], *store = operand->ops.at[1];
  return store->code == NCX_OP_STORE && load->block == store->block
         && ncx_sweep_scatter_at (body, store) != NULL
         && ncx_sweep_scatter_at (body, store)->load == load;
}

static bool
is_always_stored (const struct ncx_member_plan *member,
                  const struct ncx_op *store)
{
  return ncx_block_is_unconditional (store->block)
         && store->block->loop == member->sweep->plan->body->root;
}

/* Does the program reach BLOCK whenever the inspector does?  */

static bool
is_decided (const struct ncx_sweep_plan *sweep, const struct ncx_block *block)
{
  const struct ncx_body *body = sweep->plan->body;
  if (ncx_block_is_unconditional (block) && block->loop == body->root)
    return true;
  struct ncx_slice *way = ncx_slice_new (body, body->root, true);
  ncx_slice_add_block (way, block);
  ncx_slice_close (way);
  NCX_FOR_EACH (op, way->ops)
    if (!ncx_slice_has (sweep->inspector, op))
      return false;
  return true;
}

static int
uses_of (const struct ncx_member_plan *member,
         const struct ncx_member_operand *operand)
{
  const struct ncx_sweep_plan *sweep = member->sweep;
  if (operand->ops.at[0]->block == sweep->plan->body->prologue)
    return NCX_OPERAND_FIXED;
  int uses = is_sum (sweep->plan->body, operand) ? NCX_OPERAND_SUM : 0;
  NCX_FOR_EACH (op, operand->ops)
    if (op->code == NCX_OP_STORE)
      uses |= NCX_OPERAND_WRITE
              | (is_always_stored (member, op) ? 0 : NCX_OPERAND_READ);
    else
      uses |= (ncx_slice_has (sweep->inspector, op) ? NCX_OPERAND_WIRING : 0)
              | (ncx_slice_has (sweep->executor, op) ? NCX_OPERAND_READ : 0);
  if (uses & NCX_OPERAND_WRITE
      && !is_decided (sweep, operand->ops.at[0]->block))
    uses |= NCX_OPERAND_UNSURE;
  return uses;
}

static int
find_flags (const struct ncx_sweep_plan *sweep)
{
  int flags = sweep->executor->given.count ? NCX_MEMBER_NEEDS_TRIPS : 0;
  NCX_FOR_EACH_OP (op, sweep->plan->body)
    {
      if (op->sets_errno)
        flags |= NCX_MEMBER_NEEDS_TRIPS | NCX_MEMBER_SETS_ERRNO;
      if (ncx_op_exposes_address (sweep->plan->body, op))
        flags |= NCX_MEMBER_ADDRESSES;
    }
  return flags;
}

/* False if the loop stores to its own wiring.  */

static bool
find_uses (struct ncx_member_plan *member)
{
  NCX_FOR_EACH (operand, member->operands)
    {
      operand->uses = uses_of (member, operand);
      member->is_wired |= operand->uses & NCX_OPERAND_WIRING;
      if (operand->uses & NCX_OPERAND_WIRING
          && operand->uses & NCX_OPERAND_WRITE)
        return false;
    }
  return true;
}

static struct ncx_operand
describe_operand (const struct ncx_member_operand *operand)
{
  const struct ncx_op *op = operand->ops.at[0];
  return (struct ncx_operand){ operand->uses, (int32_t)op->effects.at[0]->size,
                               op->result
                                   && op->result->type.kind == NCX_TYPE_REAL,
                               op->place.line };
}

static void
describe (struct ncx_member_plan *member)
{
  const struct ncx_body *body = member->sweep->plan->body;
  const struct ncx_place *place = &body->root->place;
  size_t file = sizeof (struct ncx_member)
                + (size_t)member->operands.count * sizeof (struct ncx_operand);
  member->description_size = file + strlen (place->file) + 1;
  struct ncx_member *out = ncx_arena_allocate (member->description_size);
  memcpy ((char *)out + file, place->file, strlen (place->file) + 1);
  out->line = place->line;
  out->region_line = member->time_loop->place.line;
  out->cost = ncx_sweep_trip_cost (body);
  out->operand_count = member->operands.count;
  out->flags = find_flags (member->sweep);
  out->formula_count = member->formulas.count;
  NCX_FOR_EACH (formula, member->formulas)
    out->codes[formula_index] = formula->code;
  member->description = out;
  NCX_FOR_EACH (operand, member->operands)
    ((struct ncx_operand *)(out + 1))[operand_index]
        = describe_operand (operand);
}

static bool
counts_by_one (const struct ncx_loop *loop, const struct ncx_value *value)
{
  const struct ncx_op *phi = ncx_value_defined_by (value, NCX_OP_PHI);
  if (!phi || phi->block != loop->header)
    return false;
  const struct ncx_op *next
      = ncx_value_strip (phi->operands.at[1])->definition;
  return next && (next->code == NCX_OP_ADD || next->code == NCX_OP_SUBTRACT)
         && (ncx_value_is_constant (next->operands.at[1], 1)
             || ncx_value_is_constant (next->operands.at[1], -1));
}

static bool
can_be_passed (const struct ncx_value *value)
{
  return value->type.kind == NCX_TYPE_INTEGER
         && (value->native || value->kind == NCX_VALUE_CONSTANT);
}

static void
find_steps (struct ncx_member_plan *member)
{
  const struct ncx_loop *loop = member->time_loop;
  const struct ncx_op *branch = ncx_block_ending (loop->header, NCX_OP_BRANCH);
  const struct ncx_op *test
      = branch ? branch->operands.at[0]->definition : NULL;
  if (!test || !ncx_op_is_comparison (test)
      || !ncx_block_leaves (loop->header, loop))
    return;
  struct ncx_value *left = ncx_value_strip (test->operands.at[0]);
  struct ncx_value *right = ncx_value_strip (test->operands.at[1]);
  if (can_be_passed (left) && can_be_passed (right)
      && (counts_by_one (loop, left) || counts_by_one (loop, right)))
    {
      member->step = left;
      member->last_step = right;
    }
}

/* Does the user's loop, once it has no trips left, touch only what is fixed?
 */

static bool
ends_at_once (const struct ncx_sweep_plan *sweep)
{
  const struct ncx_body *body = sweep->plan->body;
  const struct ncx_block *header = body->root->header;
  NCX_FOR_EACH (op, sweep->accesses)
    if (op->block == header)
      return false;
  NCX_FOR_EACH (block, body->blocks)
    if (ncx_block_leaves (block, body->root) != (block == header))
      return false;
  return true;
}

static struct ncx_member_plan *
make_member (struct ncx_decision *decision, const struct ncx_loop *time_loop)
{
  struct ncx_member_plan *member = NCX_NEW (struct ncx_member_plan);
  member->decision = decision;
  member->time_loop = time_loop;
  member->sweep = ncx_sweep_plan_begin (decision->plan->body->function,
                                        (struct ncx_loop *)decision->loop);
  if (!member->sweep || member->sweep->accesses.count > MAX_ACCESSES
      || !ends_at_once (member->sweep) || !find_operands (member))
    return NULL;
  make_inspector (member);
  ncx_member_find_formulas (member);
  make_executor (member);
  if (!find_uses (member))
    return NULL;
  describe (member);
  find_steps (member);
  ncx_sweep_prepare_launch (member->sweep, member->description->cost);
  return member;
}

static bool
has_call (const struct ncx_body *body)
{
  NCX_FOR_EACH_OP (op, body)
    if (op->is_call)
      return true;
  return false;
}

/* A scratch array would make one chain of all trips, and only a nest fills the
   lanes of libmvec.  */

static bool
is_candidate (const struct ncx_decision *decision)
{
  if (decision->tiling)
    return false;
  if (decision->description
          ? ncx_options.vector_math && has_call (decision->plan->body)
          : !decision->sweep)
    return false;
  NCX_FOR_EACH (array, decision->plan->private_arrays)
    if (array->merge == NCX_MERGE_SCRATCH)
      return false;
  return true;
}

static bool
has_wired_member (const struct ncx_members *members,
                  const struct ncx_loop *time_loop)
{
  NCX_FOR_EACH (member, members->all)
    if (member->time_loop == time_loop && member->is_wired)
      return true;
  return false;
}

/* Outer loops come first, so the last that fits is the nearest.  */

static void
add_member (struct ncx_members *members, struct ncx_member_plan *member)
{
  NCX_FOR_EACH (other, members->all)
    if (ncx_loop_contains (other->sweep->plan->body->source,
                           member->sweep->plan->body->source))
      member->outer = other;
  if (member->outer)
    member->outer->has_inner = true;
  NCX_PUSH (members->all, member);
}

/* The outermost loop of the graph around LOOP, unless that is LOOP or is
   itself one sweep.  */

static const struct ncx_loop *
time_loop_of (const struct ncx_decisions *decisions,
              const struct ncx_loop *loop)
{
  const struct ncx_loop *outer = NULL;
  for (; loop->parent->is_in_graph; loop = outer)
    outer = loop->parent;
  NCX_FOR_EACH (decision, decisions->all)
    if (decision->loop == outer && decision->sweep)
      return NULL;
  return outer;
}

struct ncx_members
ncx_members_find (const struct ncx_decisions *decisions)
{
  struct ncx_members possible = { 0 }, members = { 0 };
  NCX_FOR_EACH (decision, decisions->all)
    {
      const struct ncx_loop *time_loop
          = time_loop_of (decisions, decision->loop);
      struct ncx_member_plan *member = time_loop && is_candidate (decision)
                                           ? make_member (decision, time_loop)
                                           : NULL;
      if (member)
        add_member (&possible, member);
    }
  NCX_FOR_EACH (member, possible.all)
    if (has_wired_member (&possible, member->time_loop))
      NCX_PUSH (members.all, member);
  return members;
}

void
ncx_member_adopt (struct ncx_member_plan *member)
{
  struct ncx_decision *decision = member->decision;
  struct ncx_plan *other
      = decision->sweep ? decision->sweep->plan : decision->plan;
  decision->is_member = true;
  if (member->has_inner)
    member->sweep->plan->few_trips = other->few_trips = FEW_TRIPS;
}
