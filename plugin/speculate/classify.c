/* Classify a loop by what ends it (L) and by what its trips pass on (B).  Each
   carried dependence has a distance, and the cost of the path from its sink to
   its source; from those comes the delay between trips that overlap.  */

#include "speculate/classify.h"

#include "analysis/memory/dependence.h"
#include "analysis/hoist.h"
#include "analysis/references.h"
#include "analysis/simplify.h"
#include "analysis/trips.h"
#include "speculate/cost.h"
#include "speculate/library.h"
#include "speculate/stability.h"

#include <stdlib.h>
#include <string.h>

enum
{
  MAX_COST_OF_ANALYSIS = 20000, /* Operations in a body.  */
  MAX_PROOFS = 4000, /* Pairs of accesses; further ones may meet.  */
  MAX_CARRIES = 16,
  MAX_ROW_DISTANCE = 16
};

/* VALUE and what it is computed from within one trip of LOOP, all marked.  */

static struct ncx_values
sources_of (struct ncx_value *value, const struct ncx_loop *loop)
{
  struct ncx_values sources = { 0 };
  int mark = value->mark = ncx_mark_new ();
  NCX_PUSH (sources.all, value);
  NCX_FOR_EACH (source, sources.all)
    {
      const struct ncx_op *op = source->definition;
      if (!op || !op->block || !ncx_loop_contains (loop, op->block->loop)
          || (op->code == NCX_OP_PHI && op->block == loop->header))
        continue;
      NCX_FOR_EACH (operand, op->operands)
        if (operand->mark != mark)
          {
            operand->mark = mark;
            NCX_PUSH (sources.all, operand);
          }
    }
  return sources;
}

/* Is VALUE what an input call of LOOP returns, or a buffer that it fills?  */

static bool
is_input (const struct ncx_function *function, const struct ncx_loop *loop,
          const struct ncx_value *value)
{
  NCX_FOR_EACH (block, function->blocks)
    if (ncx_loop_contains (loop, block->loop))
      NCX_FOR_EACH (op, block->ops)
        if (op->code >= NCX_OP_CALL && ncx_op_is_input (op))
          {
            if (op->result == value)
              return true;
            NCX_FOR_EACH (operand, op->operands)
              if (operand == value && value->object)
                return true;
          }
  return false;
}

static bool
tests_input (const struct ncx_function *function, const struct ncx_loop *loop,
             const struct ncx_op *test)
{
  struct ncx_values sources = sources_of (test->operands.at[0], loop);
  NCX_FOR_EACH (source, sources.all)
    {
      const struct ncx_op *op = source->definition;
      if (op && op->code == NCX_OP_PHI && op->block == loop->header)
        source = ncx_value_strip (op->operands.at[1]);
      op = source->definition;
      if ((source->object || (op && op->code >= NCX_OP_CALL))
          && is_input (function, loop, source))
        return true;
    }
  return false;
}

static void
find_input_exit (struct ncx_class *class, const struct ncx_function *function,
                 const struct ncx_loop *loop)
{
  NCX_FOR_EACH (block, function->blocks)
    {
      const struct ncx_op *test
          = block->ops.count ? block->ops.at[block->ops.count - 1] : NULL;
      if (test && test->code >= NCX_OP_BRANCH && ncx_block_leaves (block, loop)
          && tests_input (function, loop, test))
        {
          class->control = 3;
          class->exit = test->place;
          return;
        }
    }
}

/* What OP adds to a path.  An inner loop that lies on it
   counts whole, at the phis of its header, and once.  */

static int64_t
step_cost (const struct ncx_body *body, const struct ncx_op *op, int mark)
{
  const struct ncx_loop *loop = op->block->loop;
  if (loop == body->root)
    return ncx_op_cost (op, loop);
  if (loop->parent != body->root || op->block != loop->header
      || op->code != NCX_OP_PHI)
    return 0;
  NCX_FOR_EACH (phi, loop->header->phis)
    if (phi != op && phi->result->mark == mark)
      return 0;
  int64_t cost = 0;
  NCX_FOR_EACH_OP (inner, body)
    if (ncx_loop_contains (loop, inner->block->loop))
      cost += ncx_op_cost (inner, body->root);
  return cost;
}

/* The cost of the operations that lead from START to END within a trip.  */

static int64_t
path_cost (const struct ncx_body *body, struct ncx_value *start,
           struct ncx_value *end)
{
  struct ncx_values sources = sources_of (end, body->root);
  int mark = start->mark = ncx_mark_new ();
  int64_t cost = 0;
  for (bool grew = true; grew;)
    {
      grew = false;
      for (int i = sources.all.count; i-- > 0;)
        {
          struct ncx_value *value = sources.all.at[i];
          const struct ncx_op *op = value->definition;
          if (ncx_body_is_invariant (body, value) || !op
              || (op->code == NCX_OP_PHI && op->block == body->root->header))
            continue;
          NCX_FOR_EACH (operand, op->operands)
            if (operand->mark == mark && value->mark != mark)
              {
                value->mark = mark;
                cost += step_cost (body, op, mark);
                grew = true;
              }
        }
    }
  return cost;
}

/* One carry is kept for each name: the one that holds the loop up most.  */

static void
add_carry (struct ncx_class *class, struct ncx_carry carry, int64_t cost)
{
  carry.delay
      = carry.distance ? (cost + carry.distance - 1) / carry.distance : cost;
  if (carry.delay > class->delay)
    class->delay = carry.delay;
  if (carry.distance && carry.delay > class->fixed_delay)
    class->fixed_delay = carry.delay;
  if (class->body < 3)
    class->body = carry.distance ? 2 : 3;

  NCX_FOR_EACH (old, class->carries)
    if (strcmp (old->name, carry.name) == 0 && old->distance == carry.distance)
      {
        if (carry.delay > old->delay)
          *old = carry;
        return;
      }
  NCX_PUSH (class->carries, NCX_NEW (struct ncx_carry));
  *class->carries.at[class->carries.count - 1] = carry;
}

/* VALUE and the values that phis may pass on as it, all marked.  */

static struct ncx_values
choices_of (struct ncx_value *value, const struct ncx_loop *root)
{
  struct ncx_values choices = { 0 };
  int mark = value->mark = ncx_mark_new ();
  NCX_PUSH (choices.all, value);
  NCX_FOR_EACH (choice, choices.all)
    {
      const struct ncx_op *phi = ncx_value_defined_by (choice, NCX_OP_PHI);
      if (phi && phi->block != root->header
          && ncx_loop_contains (root, phi->block->loop))
        NCX_FOR_EACH (operand, phi->operands)
          if (operand->mark != mark)
            {
              operand->mark = mark;
              NCX_PUSH (choices.all, operand);
            }
    }
  return choices;
}

/* Can a whole trip leave PHI alone?  An inner loop is taken to have trips.  */

static bool
is_sometimes_kept (const struct ncx_op *phi, const struct ncx_loop *root)
{
  struct ncx_values choices = choices_of (phi->operands.at[1], root);
  NCX_FOR_EACH (choice, choices.all)
    {
      const struct ncx_op *join = ncx_value_defined_by (choice, NCX_OP_PHI);
      if (join && join->block->loop == root && join->block != root->header)
        NCX_FOR_EACH (operand, join->operands)
          if (operand == phi->result)
            return true;
    }
  return false;
}

static const struct ncx_op *
first_reader (const struct ncx_body *body, const struct ncx_op *phi)
{
  int mark = phi->result->mark = ncx_mark_new ();
  NCX_FOR_EACH (block, body->blocks)
    {
      NCX_FOR_EACH (join, block->phis)
        NCX_FOR_EACH (operand, join->operands)
          if (operand->mark == mark && block != body->root->header)
            join->result->mark = mark;
      NCX_FOR_EACH (op, block->ops)
        NCX_FOR_EACH (operand, op->operands)
          if (operand->mark == mark)
            return op;
    }
  return NULL;
}

static struct ncx_place
place_of_update (const struct ncx_op *phi, const struct ncx_op *reader)
{
  struct ncx_values choices
      = choices_of (phi->operands.at[1], phi->block->loop);
  NCX_FOR_EACH (choice, choices.all)
    if (choice->definition && choice->definition->place.line)
      return choice->definition->place;
  return reader->place;
}

static void
find_scalar_carries (struct ncx_class *class, const struct ncx_body *body)
{
  NCX_FOR_EACH (phi, body->root->header->phis)
    {
      const struct ncx_op *reader = first_reader (body, phi);
      if (!reader || ncx_induction_of (phi))
        continue;
      add_carry (class,
                 (struct ncx_carry){ .name = ncx_value_describe (phi->result),
                                     .source = place_of_update (phi, reader),
                                     .sink = reader->place,
                                     .distance
                                     = !is_sometimes_kept (phi, body->root) },
                 path_cost (body, phi->result, phi->operands.at[1]));
    }
}

bool
ncx_phi_walks_list (const struct ncx_op *phi, int64_t *offset)
{
  const struct ncx_op *link = ncx_value_defined_by (
      ncx_value_strip (phi->operands.at[1]), NCX_OP_LOAD);
  return link
         && ncx_address_split (link->operands.at[0], offset) == phi->result;
}

/* Is REFERENCE to a member of the node that a list walk has come to?  */

static bool
is_in_present_node (const struct ncx_body *body,
                    const struct ncx_reference *reference)
{
  int64_t offset;
  struct ncx_value *node = ncx_address_split (
      reference->op->operands.at[reference->effect->operand], &offset);
  const struct ncx_op *phi = ncx_value_defined_by (node, NCX_OP_PHI);
  if (!phi || phi->block != body->root->header)
    return false;
  return ncx_phi_walks_list (phi, &offset);
}

static const struct ncx_poly *
invariant_part (const struct ncx_poly *poly)
{
  const struct ncx_poly *part = ncx_poly_constant (0);
  for (int i = 0; i < poly->count; i++)
    if (!poly->term[i].index)
      part = ncx_poly_add (part, ncx_poly_term (poly->term[i]));
  return part;
}

/* How many trips of the root lie between A and B, or 0 if that varies.  What
   is left over, less than half a stride, is within a row.  */

static int64_t
distance_between (const struct ncx_body *body, const struct ncx_poly *a,
                  const struct ncx_poly *b)
{
  const struct ncx_index *counter = body->root->trips->counter;
  const struct ncx_poly *slope = ncx_poly_slope (a, counter);
  if (!ncx_poly_is_affine (a) || !ncx_poly_is_affine (b)
      || !ncx_polys_equal (slope, ncx_poly_slope (b, counter)))
    return 0;

  const struct ncx_poly *gap = invariant_part (ncx_poly_subtract (a, b));
  int64_t stride, bytes;
  if (ncx_poly_is_constant (slope, &stride))
    return !stride ? 1
           : ncx_poly_is_constant (gap, &bytes)
               ? (llabs (bytes) + llabs (stride) / 2) / llabs (stride)
               : 0;
  for (int trips = -MAX_ROW_DISTANCE; trips <= MAX_ROW_DISTANCE; trips++)
    if (ncx_poly_is_constant (
            ncx_poly_add (gap, ncx_poly_scale (slope, trips)), &bytes))
      return abs (trips);
  return 0;
}

/* Arrays of different names are taken to be different storage.  */

static bool
may_meet (struct ncx_plan *plan, struct ncx_reference *write,
          struct ncx_reference *other, int *proofs)
{
  if (!ncx_references_may_alias (plan, write, other)
      || !ncx_references_related (write, other)
      || (is_in_present_node (plan->body, write)
          && is_in_present_node (plan->body, other)))
    return false;
  struct ncx_test test = { .first = write, .second = other };
  return !write->address || !other->address || (*proofs)++ >= MAX_PROOFS
         || ncx_dependence_find (plan, &test,
                                 other->loop ? plan->body->root : NULL)
                >= NCX_MAYBE_DEPENDENT;
}

static bool
is_made_every_trip (const struct ncx_block *block)
{
  for (; block->loop->parent; block = block->loop->header->predecessors.at[0])
    if (!ncx_block_is_unconditional (block))
      return false;
  return ncx_block_is_unconditional (block);
}

static void
add_memory_carry (struct ncx_class *class, const struct ncx_body *body,
                  const struct ncx_reference *write,
                  const struct ncx_reference *other)
{
  const struct ncx_op *store = write->op, *load = other->op;
  bool is_fixed = other->loop && is_made_every_trip (write->block);
  bool is_flow = store->code == NCX_OP_STORE && load->code == NCX_OP_LOAD;
  add_carry (
      class,
      (struct ncx_carry){ .name = ncx_reference_describe (write),
                          .source = store->place,
                          .sink = load->place,
                          .distance = is_fixed ? distance_between (
                                          body, write->address, other->address)
                                               : 0 },
      is_flow ? path_cost (body, load->result, store->operands.at[1]) : 0);
}

/* Does REFERENCE stay in variables that live within a trip?  */

static bool
is_in_scratch (const struct ncx_body *body,
               const struct ncx_reference *reference)
{
  struct ncx_values origins = ncx_address_origins (
      reference->op->operands.at[reference->effect->operand], NULL);
  NCX_FOR_EACH (origin, origins.all)
    if (!origin->object || !ncx_body_owns (body, origin->object))
      return false;
  return true;
}

static void
find_memory_carries (struct ncx_class *class, struct ncx_plan *plan)
{
  int proofs = 0;
  ncx_plan_find_references (plan);
  NCX_FOR_EACH (write, plan->references)
    if (write->is_write && write->loop && !is_in_scratch (plan->body, write))
      NCX_FOR_EACH (other, plan->references)
        if (class->carries.count < MAX_CARRIES
            && may_meet (plan, write, other, &proofs))
          add_memory_carry (class, plan->body, write, other);
}

static void
find_unseen_carries (struct ncx_class *class, const struct ncx_body *body)
{
  NCX_FOR_EACH_OP (op, body)
    if ((op->code == NCX_OP_CALL && !ncx_op_is_stream_call (op))
        || (op->code == NCX_OP_UNSUPPORTED && !ncx_op_is_input (op)))
      add_carry (class,
                 (struct ncx_carry){
                     .name = ncx_arena_format ("the effect of %s", op->text),
                     .source = op->place,
                     .sink = op->place },
                 ncx_op_cost (op, body->root));
}

static bool
can_be_analysed (const struct ncx_body *body)
{
  int operations = 0;
  NCX_FOR_EACH (block, body->blocks)
    {
      operations += block->ops.count;
      if (block->has_abnormal_edge)
        return false;
    }
  return body->is_reducible && operations <= MAX_COST_OF_ANALYSIS;
}

static bool
follows_work (const struct ncx_body *body, const struct ncx_block *block)
{
  for (; block && block != body->prologue; block = block->dominator)
    NCX_FOR_EACH (op, block->ops)
      if (block->loop != body->root || ncx_op_writes (op))
        return true;
  return false;
}

/* To the paper, an exit from the middle of the body means L2 in any case.  */

static const struct ncx_block *
exit_in_middle (const struct ncx_body *body)
{
  const struct ncx_block *latch = ncx_loop_latch (body->root);
  NCX_FOR_EACH (block, body->blocks)
    if (ncx_block_leaves (block, body->root) && follows_work (body, block)
        && (latch->dominator != block || latch->ops.count))
      return block;
  return NULL;
}

static void
analyse (struct ncx_class *class, struct ncx_plan *plan)
{
  ncx_plan_hoist (plan, true);
  const struct ncx_block *exit = ncx_plan_count_possible_trips (plan);
  if (!exit)
    exit = exit_in_middle (plan->body);
  class->control = exit ? 2 : 1;
  class->body = 1;
  if (exit && ncx_block_leaves (exit, plan->body->root) && exit->ops.count)
    class->exit = exit->ops.at[exit->ops.count - 1]->place;
  find_scalar_carries (class, plan->body);
  find_memory_carries (class, plan);
  find_unseen_carries (class, plan->body);
}

struct ncx_class *
ncx_loop_classify (const struct ncx_function *function, struct ncx_loop *loop,
                   const struct ncx_plan *plan)
{
  struct ncx_class *class = NCX_NEW (struct ncx_class);
  struct ncx_plan *own = NCX_NEW (struct ncx_plan);
  own->body = ncx_body_copy (function, loop);
  *class = (struct ncx_class){ 2, 3, .exit = loop->place, .cost = 1 };
  NCX_FOR_EACH_OP (op, own->body)
    class->cost += ncx_op_cost (op, own->body->root);

  if (ncx_plan_is_surely_parallel (plan))
    class->control = class->body = 1;
  else if (can_be_analysed (own->body))
    analyse (class, own);
  find_input_exit (class, function, loop);
  return class;
}
