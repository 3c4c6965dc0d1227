/* The dependence graph of a body, and its division into stages, as in
   parallel-stage decoupled software pipelining (Raman et al., 2008).

   A cycle that crosses trips must run in order.  So must either all that leads
   to it, which makes a lead-in, or all that follows from it, which makes a
   tail.  Each cycle takes the cheaper side, and the rest is the work.  A
   strongly connected component lies on both sides of its members, so it is
   never divided.  */

#include "ordered/steps.h"

#include "analysis/simplify.h"
#include "model/cost.h"

/* An exit is tested ahead, in the lead-in, if that takes at most this fraction
   of a trip.  */
enum
{
  EXIT_SHARE = 8
};

void
ncx_node_link (struct ncx_node *source, struct ncx_node *user)
{
  NCX_PUSH (source->users, user);
  NCX_PUSH (user->sources, source);
}

void
ncx_node_tie (struct ncx_node *a, struct ncx_node *b)
{
  ncx_node_link (a, b);
  ncx_node_link (b, a);
}

static void
link_controls (const struct ncx_trip_block *block, struct ncx_node *node)
{
  NCX_FOR_EACH (branch, block->controls)
    ncx_node_link (branch, node);
}

/* Any stage can compute the root's inductions, so they depend on nothing.  Nor
   does a sum whose terms are logged.  A phi elsewhere depends on the way by
   which its block was reached.  */

static void
link_inputs (struct ncx_ordered_plan *ordered, struct ncx_node *node)
{
  const struct ncx_body *body = ordered->plan->body;
  const struct ncx_op *op = node->op;
  bool is_carried = op->code == NCX_OP_PHI && op->block == body->root->header;
  if (is_carried
      && (ncx_induction_of (op) || op->operands.at[1] == op->result))
    return;
  node->is_ordered |= is_carried;
  link_controls (ordered->blocks.at[op->block->order], node);
  NCX_FOR_EACH (operand, op->operands)
    if (operand->definition && !ncx_body_is_invariant (body, operand))
      ncx_node_link (ncx_node_of (ordered, operand->definition), node);
  if (op->code != NCX_OP_PHI || is_carried)
    return;
  NCX_FOR_EACH (source, op->block->predecessors)
    {
      const struct ncx_trip_block *from = ordered->blocks.at[source->order];
      link_controls (from, node);
      if (ncx_trip_block_choice (from))
        ncx_node_link (ncx_trip_block_choice (from), node);
    }
}

/* The first node that was seen to use some storage or some state.  */
struct first_users
{
  NCX_VECTOR (const void *) keys;
  NCX_VECTOR (struct ncx_node *) nodes;
};

static void
tie_by_key (struct first_users *users, const void *key, struct ncx_node *node)
{
  NCX_FOR_EACH (known, users->keys)
    if (known == key)
      {
        ncx_node_tie (users->nodes.at[known_index], node);
        return;
      }
  NCX_PUSH (users->keys, key);
  NCX_PUSH (users->nodes, node);
}

/* Does OP, whose operand number WHICH is a local address, keep a copy of it
   that is no longer known to be one?  */

static bool
loses_track (const struct ncx_body *body, const struct ncx_op *op, int which)
{
  if (op->code == NCX_OP_STORE)
    return which == 1;
  if (op->code == NCX_OP_PHI && op->block == body->root->header)
    return true;
  return op->result && !op->effects.count && !ncx_op_is_comparison (op)
         && !ncx_address_is_local (body, op->result);
}

/* A variable of one trip lives in one stage, and so does the stack.  */

static bool
tie_locals (const struct ncx_body *body, struct first_users *users,
            struct ncx_node *node)
{
  const struct ncx_op *op = node->op;
  if (op->code == NCX_OP_END_OF_LIFE)
    return true;
  if (op->code == NCX_OP_ALLOCATE || op->code == NCX_OP_RELEASE)
    tie_by_key (users, body, node);
  if (op->code == NCX_OP_ALLOCATE && op->result)
    tie_by_key (users, op->result, node);
  NCX_FOR_EACH (operand, op->operands)
    if (ncx_address_is_local (body, operand))
      {
        if (loses_track (body, op, operand_index))
          return false;
        tie_by_key (users, ncx_address_anchor (operand), node);
      }
  return true;
}

/* So does a scratch array; and a log of terms, which keeps their order.  */

static void
tie_buffers (const struct ncx_ordered_plan *ordered, struct first_users *users,
             struct ncx_node *node)
{
  if (node->op->code == NCX_OP_TERM)
    tie_by_key (users, ordered->term_logs.at[node->op->buffer], node);
  NCX_FOR_EACH (effect, node->op->effects)
    if (effect->reference && effect->reference->private_array)
      tie_by_key (users,
                  ordered->swaps_scratch ? (const void *)ordered
                                         : effect->reference->private_array,
                  node);
}

bool
ncx_ordered_link (struct ncx_ordered_plan *ordered)
{
  static const char streams, generators;
  struct first_users users = { 0 };
  NCX_FOR_EACH (node, ordered->nodes)
    {
      link_inputs (ordered, node);
      if (!tie_locals (ordered->plan->body, &users, node))
        return false;
      tie_buffers (ordered, &users, node);
      int state = ncx_op_ordered_state (node->op);
      node->is_ordered |= state != 0;
      if (state)
        tie_by_key (&users,
                    state == NCX_ORDERED_PRINTS ? &streams : &generators,
                    node);
    }
  return true;
}

/* The nodes of the work on one side of a node, itself included.  */
struct side
{
  NCX_VECTOR (struct ncx_node *) nodes;
  int64_t cost;
  bool prints;
};

static void
include (struct side *side, struct ncx_node *node, int mark)
{
  if (node->mark == mark || node->stage != NCX_WORK)
    return;
  node->mark = mark;
  NCX_PUSH (side->nodes, node);
  side->cost += node->cost;
  side->prints |= ncx_op_ordered_state (node->op) == NCX_ORDERED_PRINTS;
}

/* What would go with START into STAGE.  */

static struct side
side_of (struct ncx_node *start, enum ncx_ordered_stage stage)
{
  struct side side = { 0 };
  int mark = ncx_mark_new ();
  include (&side, start, mark);
  NCX_FOR_EACH (node, side.nodes)
    if (stage == NCX_LEAD_IN)
      NCX_FOR_EACH (source, node->sources)
        include (&side, source, mark);
    else
      NCX_FOR_EACH (user, node->users)
        include (&side, user, mark);
  return side;
}

void
ncx_node_move (struct ncx_node *start, enum ncx_ordered_stage stage)
{
  struct side side = side_of (start, stage);
  NCX_FOR_EACH (node, side.nodes)
    node->stage = stage;
}

/* Output cannot be undone, so it never runs ahead.  */

static bool
can_lead (struct ncx_node *node, int64_t most_cost)
{
  struct side before = side_of (node, NCX_LEAD_IN);
  return !before.prints && before.cost <= most_cost;
}

/* If some exit needs speculation anyway, the lead-in is spared those of inner
   loops.  */

static void
lead_with_exits (struct ncx_ordered_plan *ordered)
{
  int64_t total = 0;
  bool all_can = true;
  NCX_FOR_EACH (node, ordered->nodes)
    total += node->cost;
  NCX_FOR_EACH (node, ordered->nodes)
    all_can &= !node->is_exit || can_lead (node, total / EXIT_SHARE);
  NCX_FOR_EACH (node, ordered->nodes)
    if (node->is_exit && (all_can || !node->op->block->loop->parent)
        && can_lead (node, total / EXIT_SHARE))
      ncx_node_move (node, NCX_LEAD_IN);
}

/* A call into another file that runs in order is taken for a cheap generator.
   The runtime finds out if it is not.  */

static void
discount_generators (struct ncx_ordered_plan *ordered)
{
  NCX_FOR_EACH (block, ordered->blocks)
    NCX_FOR_EACH (node, block->ops)
      if (node->op->is_foreign
          && (node->is_ordered || node->stage == NCX_LEAD_IN))
        node->cost = block->frequency * NCX_COST_LIBRARY / 2;
}

/* The lead-in is closed under sources, so no tail reaches into it.  */

void
ncx_ordered_assign_stages (struct ncx_ordered_plan *ordered)
{
  discount_generators (ordered);
  NCX_FOR_EACH (node, ordered->nodes)
    if (node->is_ordered && node->stage == NCX_WORK
        && can_lead (node, side_of (node, NCX_TAIL).cost - 1))
      ncx_node_move (node, NCX_LEAD_IN);
  discount_generators (ordered);
  lead_with_exits (ordered);
  NCX_FOR_EACH (node, ordered->nodes)
    if (node->is_ordered)
      ncx_node_move (node, NCX_TAIL);
}
