/* Plan a loop of a time loop for sharing a layout.  Its accesses
   are grouped into operands.  Its inspector reports their addresses, and its
   kernels reach them only through columns, so the runtime may move any
   variable.  */

#include "graph/graph-loop.h"

#include "analysis/hoist.h"
#include "analysis/promote.h"
#include "analysis/simplify.h"
#include "analysis/trips.h"
#include "analysis/unroll.h"
#include "graph/formulas.h"
#include "graph/outputs.h"

#include <string.h>

enum
{
  MAX_ACCESSES = 4096
};

struct ncx_graph_loop_operand *
ncx_graph_loop_operand_of (const struct ncx_graph_loop_plan *graph_loop,
                           const struct ncx_op *op)
{
  if (op->code == NCX_OP_LOAD || op->code == NCX_OP_STORE
      || op->code == NCX_OP_TERM)
    NCX_FOR_EACH (operand, graph_loop->operands)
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
  return first->block != body->prologue && first->code != NCX_OP_TERM
         && first->effects.at[0]->size == op->effects.at[0]->size
         && ncx_loop_contains (first->block->loop, op->block->loop)
         && ncx_block_dominates (first->block, op->block)
         && ncx_values_match (body, first->operands.at[0], op->operands.at[0]);
}

struct ncx_graph_loop_operand *
ncx_graph_loop_add_operand (struct ncx_graph_loop_plan *graph_loop)
{
  struct ncx_graph_loop_operand *operand
      = NCX_NEW (struct ncx_graph_loop_operand);
  operand->number = graph_loop->operands.count;
  NCX_PUSH (graph_loop->operands, operand);
  return operand;
}

/* If OP reads an array that does not change, at a subscript that is computed
   from the model's variables, the start of that array; else NULL.  */

static struct ncx_value *
table_of (const struct ncx_graph_loop_plan *graph_loop,
          const struct ncx_op *op)
{
  const struct ncx_body *body = graph_loop->inspected->plan->body;
  struct ncx_value *start = ncx_address_anchor (op->operands.at[0]);
  if (op->code != NCX_OP_LOAD || op->block == body->prologue
      || !ncx_body_is_invariant (body, start)
      || (start->object && start->object->size > INT32_MAX))
    return NULL;
  struct ncx_slice *address = ncx_slice_new (body, body->root, true);
  ncx_slice_add_value (address, op->operands.at[0]);
  NCX_FOR_EACH (source, graph_loop->inspected->accesses)
    if (source->code == NCX_OP_LOAD && source->block != body->prologue
        && source->result->type.kind == NCX_TYPE_REAL
        && ncx_slice_has (address, source)
        && ncx_graph_loop_seems_stored (graph_loop, source))
      return start;
  return NULL;
}

static struct ncx_graph_loop_operand *
operand_for (struct ncx_graph_loop_plan *graph_loop, const struct ncx_op *op)
{
  struct ncx_value *table = table_of (graph_loop, op);
  NCX_FOR_EACH (operand, graph_loop->operands)
    if (table || operand->table
            ? table == operand->table
            : can_follow (graph_loop->inspected->plan->body,
                          operand->ops.at[0], op))
      return operand;
  struct ncx_graph_loop_operand *operand
      = ncx_graph_loop_add_operand (graph_loop);
  operand->table = table;
  return operand;
}

static bool
find_operands (struct ncx_graph_loop_plan *graph_loop)
{
  const struct ncx_body *body = graph_loop->inspected->plan->body;
  NCX_FOR_EACH (op, graph_loop->inspected->accesses)
    {
      int64_t size = op->effects.at[0]->size;
      if (op->block != body->prologue
          && (size > 8 || size & (size - 1) || op->effects.at[0]->offset))
        return false;
      struct ncx_graph_loop_operand *operand = operand_for (graph_loop, op);
      NCX_PUSH (operand->ops, op);
    }
  return true;
}

static void
make_inspector (struct ncx_graph_loop_plan *graph_loop)
{
  const struct ncx_body *body = graph_loop->inspected->plan->body;
  struct ncx_slice *inspector = ncx_slice_new (body, body->root, true);
  graph_loop->inspected->inspector = inspector;
  NCX_FOR_EACH (operand, graph_loop->operands)
    {
      const struct ncx_op *first = operand->ops.at[0];
      if (first->block == body->prologue || operand->table)
        continue;
      if (!operand->result)
        ncx_slice_add_value (inspector, first->operands.at[0]);
      ncx_slice_add_block (inspector, first->block->loop->header);
    }
  ncx_inspected_add_trip_end (graph_loop->inspected);
  ncx_slice_close (inspector);
}

static void
slice_effects (struct ncx_graph_loop_plan *graph_loop)
{
  const struct ncx_body *body = graph_loop->inspected->plan->body;
  struct ncx_slice *executor = ncx_slice_new (body, body->root, false);
  graph_loop->inspected->executor = executor;
  NCX_FOR_EACH_OP (op, body)
    if (op->code != NCX_OP_END_OF_LIFE && ncx_op_has_side_effect (op))
      ncx_slice_add_op (executor, op);
  NCX_FOR_EACH (operand, graph_loop->operands)
    if (operand->ops.at[0]->block != body->prologue && !operand->table)
      ncx_slice_add_block (executor, operand->ops.at[0]->block->loop->header);
  ncx_slice_close (executor);
}

/* Kernels are given addresses and choices, so the slice must not see what
   those are computed from.  */

static void
make_executor (struct ncx_graph_loop_plan *graph_loop)
{
  NCX_VECTOR (struct ncx_value **) places = { 0 };
  NCX_VECTOR (struct ncx_value *) hidden = { 0 };
  NCX_FOR_EACH (operand, graph_loop->operands)
    NCX_FOR_EACH (op, operand->ops)
      if (!operand->table && !operand->result)
        NCX_PUSH (places, &op->operands.at[0]);
  NCX_FOR_EACH (choice, graph_loop->choices)
    NCX_PUSH (
        places,
        &choice->block->ops.at[choice->block->ops.count - 1]->operands.at[0]);
  NCX_FOR_EACH (place, places)
    {
      NCX_PUSH (hidden, *place);
      *place = ncx_constant_new (ncx_type_long, 0);
    }
  slice_effects (graph_loop);
  NCX_FOR_EACH (place, places)
    *place = hidden.at[place_index];
}

/* The uses of OPERAND that say whether it is a sum.  */

static int
sum_uses (const struct ncx_body *body,
          const struct ncx_graph_loop_operand *operand)
{
  if (operand->ops.count != 2)
    return 0;
  const struct ncx_op *load = operand->ops.at[0], *store = operand->ops.at[1];
  const struct ncx_scatter *scatter
      = store->code == NCX_OP_STORE ? ncx_inspected_scatter_at (body, store)
                                    : NULL;
  if (!scatter || scatter->load != load)
    return 0;
  bool is_interleaved = load->block != store->block
                        || ncx_is_written_between (body, load, store);
  return NCX_OPERAND_SUM | (is_interleaved ? NCX_OPERAND_INTERLEAVED : 0);
}

/* Does the program reach BLOCK whenever the inspector does?  */

static bool
is_decided (const struct ncx_inspected_plan *inspected,
            const struct ncx_block *block)
{
  const struct ncx_body *body = inspected->plan->body;
  if (ncx_block_is_unconditional (block) && block->loop == body->root)
    return true;
  struct ncx_slice *way = ncx_slice_new (body, body->root, true);
  ncx_slice_add_block (way, block);
  ncx_slice_close (way);
  NCX_FOR_EACH (op, way->ops)
    if (!ncx_slice_has (inspected->inspector, op))
      return false;
  return true;
}

static int
uses_of (const struct ncx_inspected_plan *inspected,
         const struct ncx_graph_loop_operand *operand)
{
  const struct ncx_op *first = operand->ops.at[0];
  if (operand->table)
    return NCX_OPERAND_TABLE;
  if (operand->result)
    return operand->uses
           | (is_decided (inspected, first->block) ? 0 : NCX_OPERAND_UNSURE);
  if (first->block == inspected->plan->body->prologue)
    return NCX_OPERAND_FIXED
           | (first->effects.at[0]->is_write ? NCX_OPERAND_PROMOTED : 0);
  int uses = sum_uses (inspected->plan->body, operand);
  NCX_FOR_EACH (op, operand->ops)
    if (op->code == NCX_OP_STORE)
      uses |= NCX_OPERAND_WRITE;
    else
      uses |= (ncx_slice_has (inspected->inspector, op) ? NCX_OPERAND_WIRING
                                                        : 0)
              | (ncx_slice_has (inspected->executor, op) ? NCX_OPERAND_READ
                                                         : 0);
  if (!(uses & NCX_OPERAND_WRITE))
    return uses;
  if (!is_decided (inspected, first->block))
    return uses | NCX_OPERAND_READ | NCX_OPERAND_UNSURE;
  return uses
         | (first->code == NCX_OP_STORE ? NCX_OPERAND_DEFINED
                                        : NCX_OPERAND_READ);
}

static int
find_flags (const struct ncx_inspected_plan *inspected)
{
  int flags
      = inspected->executor->given.count || inspected->plan->carried.count
            ? NCX_GRAPH_LOOP_NEEDS_TRIPS
            : 0;
  NCX_FOR_EACH (carried, inspected->plan->carried)
    if (carried->phi->result->type.kind == NCX_TYPE_POINTER)
      flags |= NCX_GRAPH_LOOP_ADDRESSES;
  NCX_FOR_EACH_OP (op, inspected->plan->body)
    {
      if (op->sets_errno)
        flags |= NCX_GRAPH_LOOP_NEEDS_TRIPS | NCX_GRAPH_LOOP_SETS_ERRNO;
      if (ncx_op_exposes_address (inspected->plan->body, op))
        flags |= NCX_GRAPH_LOOP_ADDRESSES;
    }
  return flags;
}

/* False if the loop stores to its own wiring, or looks that up.  */

static bool
find_uses (struct ncx_graph_loop_plan *graph_loop)
{
  NCX_FOR_EACH (operand, graph_loop->operands)
    {
      operand->uses = uses_of (graph_loop->inspected, operand);
      graph_loop->is_wired |= operand->uses & NCX_OPERAND_WIRING;
      if (operand->uses & NCX_OPERAND_WIRING
          && operand->uses & NCX_OPERAND_WRITE)
        return false;
      NCX_FOR_EACH (op, operand->ops)
        if (operand->table
            && ncx_slice_has (graph_loop->inspected->inspector, op))
          return false;
    }
  return true;
}

static int32_t
size_of (const struct ncx_graph_loop_operand *operand)
{
  if (operand->table)
    return operand->table->object ? (int32_t)operand->table->object->size : 0;
  return operand->result ? 8
                         : (int32_t)operand->ops.at[0]->effects.at[0]->size;
}

static struct ncx_operand
describe_operand (const struct ncx_graph_loop_operand *operand)
{
  const struct ncx_op *op = operand->ops.at[0];
  return (struct ncx_operand){
    operand->uses, size_of (operand),
    op->result && op->result->type.kind == NCX_TYPE_REAL, op->place.line,
    operand->result ? operand->result->number : NCX_NONE
  };
}

static void
describe (struct ncx_graph_loop_plan *graph_loop)
{
  const struct ncx_plan *plan = graph_loop->inspected->plan;
  const struct ncx_body *body = plan->body;
  const struct ncx_place *place = &body->root->place;
  size_t rules
      = sizeof (struct ncx_graph_loop)
        + (size_t)graph_loop->operands.count * sizeof (struct ncx_operand);
  size_t file
      = rules + (size_t)plan->carried.count * sizeof (struct ncx_result_rule);
  graph_loop->description_size = file + strlen (place->file) + 1;
  struct ncx_graph_loop *out
      = ncx_arena_allocate (graph_loop->description_size);
  memcpy ((char *)out + file, place->file, strlen (place->file) + 1);
  out->line = place->line;
  out->region_line = graph_loop->time_loop->place.line;
  out->cost = ncx_inspected_trip_cost (body);
  out->operand_count = graph_loop->operands.count;
  out->result_count = plan->carried.count;
  out->flags = find_flags (graph_loop->inspected);
  out->formula_count = graph_loop->formulas.count;
  NCX_FOR_EACH (formula, graph_loop->formulas)
    out->codes[formula_index] = formula->code;
  graph_loop->description = out;
  NCX_FOR_EACH (operand, graph_loop->operands)
    ((struct ncx_operand *)(out + 1))[operand_index]
        = describe_operand (operand);
  NCX_FOR_EACH (carried, plan->carried)
    ((struct ncx_result_rule *)((char *)out + rules))[carried_index]
        = (struct ncx_result_rule){ (int32_t)carried->merge, carried->take,
                                    carried->leader ? carried->leader->number
                                                    : NCX_NONE,
                                    NCX_NONE };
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
find_steps (struct ncx_graph_loop_plan *graph_loop)
{
  const struct ncx_loop *loop = graph_loop->time_loop;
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
      graph_loop->step = left;
      graph_loop->last_step = right;
    }
}

/* Does the user's loop, once it has no trips left, touch only what is fixed?
 */

static bool
ends_at_once (const struct ncx_inspected_plan *inspected)
{
  const struct ncx_body *body = inspected->plan->body;
  const struct ncx_block *header = body->root->header;
  NCX_FOR_EACH (op, header->ops)
    if (ncx_op_is_shared (body, op))
      return false;
  NCX_FOR_EACH (block, body->blocks)
    if (ncx_block_leaves (block, body->root) != (block == header))
      return false;
  return true;
}

/* Read a parameter such as `model->dt' once.  As a column it would be copied
   for every trip, and again whenever it changes.  */

static void
hoist_parameters (struct ncx_body *body)
{
  NCX_FOR_EACH_OP (op, body)
    if (op->code == NCX_OP_LOAD && op->result->type.kind == NCX_TYPE_REAL
        && op->effects.at[0]->is_member
        && ncx_body_is_invariant (body, op->operands.at[0])
        && !ncx_is_in_walked_array (body, op))
      {
        op->safety = ncx_op_safety (body, op);
        ncx_op_replace (op, ncx_body_hoist (body, op));
      }
  ncx_body_remove_dead (body);
}

/* BLOCK, or the header of the loop just inside OUTER that holds it.  */

static const struct ncx_block *
block_within (const struct ncx_loop *outer, const struct ncx_block *block)
{
  for (const struct ncx_loop *loop = block->loop; loop != outer;
       loop = loop->parent)
    block = loop->header;
  return block;
}

/* The order of blocks alone may put a loop's body after what follows it.  */

static bool
comes_before (const struct ncx_op *a, const struct ncx_op *b)
{
  const struct ncx_loop *both
      = ncx_loop_common (a->block->loop, b->block->loop);
  return a->block == b->block ? ncx_op_position (a) < ncx_op_position (b)
                              : block_within (both, a->block)->order
                                    < block_within (both, b->block)->order;
}

/* Is the array of STORE first touched by a store?  */

static bool
begins_with_store (const struct ncx_inspected_plan *inspected,
                   const struct ncx_op *store)
{
  const struct ncx_value *anchor = ncx_address_anchor (store->operands.at[0]);
  const struct ncx_op *first = store;
  NCX_FOR_EACH (op, inspected->accesses)
    if (op->block != inspected->plan->body->prologue
        && (!store->effects.at[0]->member
            || op->effects.at[0]->member == store->effects.at[0]->member)
        && ncx_values_match (inspected->plan->body, anchor,
                             ncx_address_anchor (op->operands.at[0]))
        && comes_before (op, first))
      first = op;
  return first->code == NCX_OP_STORE;
}

/* Do the trips go through data, rather than being steps in time?  What they
   all store to must then be scratch, which the runtime makes sure of.  */

static bool
goes_through_data (const struct ncx_inspected_plan *inspected)
{
  bool has_effect = false;
  NCX_FOR_EACH (op, inspected->accesses)
    if (op->code == NCX_OP_STORE
        || (inspected->plan->carried.count && !has_effect))
      {
        if (ncx_inspected_access_moves (inspected->plan->body, op))
          has_effect = true;
        else if (op->code == NCX_OP_STORE
                 && !begins_with_store (inspected, op))
          return false;
      }
  return has_effect;
}

/* Bring GRAPH_LOOP's body into shape, and find its operands.  */

static bool
admits (struct ncx_graph_loop_plan *graph_loop)
{
  struct ncx_inspected_plan *inspected = graph_loop->inspected;
  if (!inspected || !ends_at_once (inspected))
    return false;
  if (ncx_body_unroll (inspected->plan->body))
    {
      ncx_plan_hoist (inspected->plan, true);
      if (!ncx_plan_count_trips (inspected->plan))
        return false;
    }
  if (!ncx_graph_loop_find_outputs (graph_loop))
    return false;
  hoist_parameters (inspected->plan->body);
  return ncx_inspected_find_accesses (inspected)
         && inspected->accesses.count <= MAX_ACCESSES
         && goes_through_data (inspected) && find_operands (graph_loop);
}

struct ncx_graph_loop_plan *
ncx_graph_loop_plan_make (struct ncx_decision *decision,
                          const struct ncx_loop *time_loop)
{
  struct ncx_graph_loop_plan *graph_loop
      = NCX_NEW (struct ncx_graph_loop_plan);
  graph_loop->decision = decision;
  graph_loop->time_loop = time_loop;
  graph_loop->inspected = ncx_inspected_plan_begin (
      decision->plan->body->function, (struct ncx_loop *)decision->loop);
  if (!admits (graph_loop))
    return NULL;
  make_inspector (graph_loop);
  ncx_graph_loop_find_formulas (graph_loop);
  make_executor (graph_loop);
  if (!find_uses (graph_loop))
    return NULL;
  describe (graph_loop);
  find_steps (graph_loop);
  ncx_inspected_prepare_launch (graph_loop->inspected,
                                graph_loop->description->cost);
  return graph_loop;
}
