/* The control flow of one trip, as if no exit were taken: postdominators, and
   from them control dependence (Ferrante, Ottenstein and Warren, 1987).  */

#include "ordered/steps.h"

#include "model/cost.h"

enum
{
  SHORT_TRIPS = 12, /* A guess, for a loop whose length depends on data.  */
  MOST_FREQUENCY = 1000000
};

bool
ncx_loop_has_plain_count (const struct ncx_loop *loop)
{
  const struct ncx_index *counter = loop->trips->counter;
  return counter && ncx_poly_is_affine (counter->b);
}

static int64_t
frequency_in (const struct ncx_loop *loop)
{
  if (!loop->parent)
    return 1;
  const struct ncx_index *counter = loop->trips->counter;
  int64_t last, step, trips = SHORT_TRIPS;
  if (counter && ncx_poly_is_constant (counter->b, &last)
      && ncx_poly_is_constant (counter->c, &step) && step > 0)
    trips = last < 0                       ? 1
            : last / step < MOST_FREQUENCY ? last / step + 1
                                           : MOST_FREQUENCY;
  else if (ncx_loop_has_plain_count (loop))
    trips = NCX_UNKNOWN_TRIPS;
  trips *= frequency_in (loop->parent);
  return trips < MOST_FREQUENCY ? trips : MOST_FREQUENCY;
}

/* Output is slow, but may be rare: the runtime finds out.  */

static struct ncx_node *
add_node (struct ncx_ordered_plan *ordered, struct ncx_op *op,
          int64_t frequency)
{
  struct ncx_node *node = NCX_NEW (struct ncx_node);
  node->op = op;
  node->stage = NCX_WORK;
  node->cost = frequency
               * (op->code == NCX_OP_CALL  ? NCX_COST_LIBRARY / 2
                  : op->code == NCX_OP_PHI ? 0
                                           : ncx_op_work (op));
  NCX_PUSH (ordered->nodes, node);
  return node;
}

static void
add_block (struct ncx_ordered_plan *ordered, struct ncx_block *source)
{
  struct ncx_trip_block *block = NCX_NEW (struct ncx_trip_block);
  block->block = source;
  block->frequency = frequency_in (source->loop);
  NCX_PUSH (ordered->blocks, block);
  if (ncx_block_ending (source, NCX_OP_ABORT))
    return;
  NCX_FOR_EACH (phi, source->phis)
    NCX_PUSH (block->phis, add_node (ordered, phi, block->frequency));
  NCX_FOR_EACH (op, source->ops)
    NCX_PUSH (block->ops, add_node (ordered, op, block->frequency));
}

struct ncx_node *
ncx_node_of (const struct ncx_ordered_plan *ordered, const struct ncx_op *op)
{
  const struct ncx_trip_block *block = ordered->blocks.at[op->block->order];
  NCX_FOR_EACH (phi, block->phis)
    if (phi->op == op)
      return phi;
  return block->ops.at[ncx_op_position (op)];
}

struct ncx_node *
ncx_trip_block_choice (const struct ncx_trip_block *block)
{
  return block->successors.count > 1 ? block->ops.at[block->ops.count - 1]
                                     : NULL;
}

static int
depth_of (const struct ncx_trip_block *block)
{
  int depth = 0;
  while ((block = block->postdominator))
    depth++;
  return depth;
}

static struct ncx_trip_block *
common_postdominator (struct ncx_trip_block *a, struct ncx_trip_block *b)
{
  for (int lead = depth_of (a) - depth_of (b); a != b;)
    if (lead > 0)
      {
        a = a->postdominator;
        lead--;
      }
    else
      {
        b = b->postdominator;
        lead++;
      }
  return a;
}

/* The iteration of Cooper, Harvey and Kennedy, on a tree that grows from the
   latch.  */

static void
find_postdominators (struct ncx_ordered_plan *ordered)
{
  const struct ncx_block *latch = ncx_loop_latch (ordered->plan->body->root);
  for (bool changed = true; changed;)
    {
      changed = false;
      for (int order = ordered->blocks.count - 1; order >= 0; order--)
        {
          struct ncx_trip_block *block = ordered->blocks.at[order];
          struct ncx_trip_block *common = NULL;
          NCX_FOR_EACH (to, block->successors)
            if (to->postdominator || to->block == latch)
              common = common ? common_postdominator (common, to) : to;
          changed |= block->postdominator != common;
          block->postdominator = common;
        }
    }
}

void
ncx_ordered_find_flow (struct ncx_ordered_plan *ordered)
{
  const struct ncx_body *body = ordered->plan->body;
  NCX_FOR_EACH (block, body->blocks)
    add_block (ordered, block);
  NCX_FOR_EACH (block, ordered->blocks)
    NCX_FOR_EACH (to, block->block->successors)
      if (to != body->exit && to != body->root->header
          && !ncx_block_ending (to, NCX_OP_ABORT))
        NCX_PUSH (block->successors, ordered->blocks.at[to->order]);

  find_postdominators (ordered);
  NCX_FOR_EACH (block, ordered->blocks)
    NCX_FOR_EACH (to, block->successors)
      for (struct ncx_trip_block *arm = to; arm != block->postdominator;
           arm = arm->postdominator)
        NCX_PUSH (arm->controls, ncx_trip_block_choice (block));
}

/* The header of the outermost inner loop around BLOCK, or else BLOCK.  */

static const struct ncx_block *
outermost (const struct ncx_block *block)
{
  for (const struct ncx_loop *loop = block->loop; loop->parent;
       loop = loop->parent)
    block = loop->header;
  return block;
}

bool
ncx_op_precedes (const struct ncx_op *a, const struct ncx_op *b)
{
  if (a->block == b->block && !a->block->loop->parent)
    return ncx_op_position (a) < ncx_op_position (b);
  return outermost (a->block)->order < outermost (b->block)->order;
}
