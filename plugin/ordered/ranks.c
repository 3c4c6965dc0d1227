/* What ranks ask of ordered stages.  Every rank runs the whole lead-in.  The
   work is spread as a nest is, and what it stores stays where it was computed.
   A tail that only keeps variables runs behind its work, and every rank
   repeats any other.

   So a store must leave the work if the ranks cannot be told where it goes, or
   if a repeated stage relies on it:

       p->value = f (p->value);      the value is logged, and all ranks store
   it

   Tests: testsuite/ncx.dg/ordered/ranks.c.  */

#include "ordered/steps.h"

static bool
touches_shared (const struct ncx_node *node, bool only_writes)
{
  NCX_FOR_EACH (effect, node->op->effects)
    if (ncx_effect_is_shared (effect) && (effect->is_write || !only_writes))
      return true;
  return false;
}

bool
ncx_store_is_needed_everywhere (const struct ncx_node *writer,
                                const struct ncx_node *other)
{
  return writer->stage == NCX_WORK && touches_shared (writer, true)
         && other->stage != NCX_WORK
         && touches_shared (other, other->stage == NCX_LEAD_IN);
}

/* A loop with no count has no footprints to plan with.  */

static bool
must_leave_work (const struct ncx_ordered_plan *ordered,
                 const struct ncx_node *node)
{
  NCX_FOR_EACH (effect, node->op->effects)
    if (effect->is_write && ncx_effect_is_shared (effect)
        && !(ordered->plan->body->root->trips->limits.count
             && (effect->reference->home || effect->reference->address)))
      return true;
  NCX_FOR_EACH (source, node->sources)
    if (ncx_store_is_needed_everywhere (node, source))
      return true;
  NCX_FOR_EACH (user, node->users)
    if (ncx_store_is_needed_everywhere (node, user))
      return true;
  return false;
}

/* Is what NODE, of the tail, does more than another rank could be sent?  */

static bool
must_be_repeated (const struct ncx_node *node)
{
  const struct ncx_op *op = node->op;
  return node->is_exit || ncx_op_ordered_state (op)
         || touches_shared (node, true)
         || (op->code == NCX_OP_PHI
             && op->result->type.kind == NCX_TYPE_POINTER);
}

void
ncx_ordered_stage_for_ranks (struct ncx_ordered_plan *ordered)
{
  for (bool has_moved = true; has_moved;)
    {
      has_moved = false;
      NCX_FOR_EACH (node, ordered->nodes)
        if (node->stage == NCX_WORK && must_leave_work (ordered, node))
          {
            ncx_node_move (node, NCX_TAIL);
            has_moved = true;
          }
    }
  NCX_FOR_EACH (node, ordered->nodes)
    if (node->stage == NCX_TAIL && must_be_repeated (node))
      ordered->flags |= NCX_ORDERED_REPEATS_TAIL;
}

/* No rank is told to give up a loop past an exit.  */

static bool
might_never_end (const struct ncx_ordered_plan *ordered,
                 const struct ncx_node *node)
{
  const struct ncx_loop *loop = node->op->block->loop;
  return ordered->speculates && node->stage != NCX_TAIL && loop->parent
         && !ncx_loop_has_plain_count (loop);
}

/* An address means nothing to another rank.  */

bool
ncx_ordered_suits_ranks (const struct ncx_ordered_plan *ordered)
{
  NCX_FOR_EACH (node, ordered->nodes)
    if (ncx_op_exposes_address (ordered->plan->body, node->op)
        || might_never_end (ordered, node))
      return false;
  NCX_FOR_EACH (block, ordered->blocks)
    NCX_FOR_EACH (transfer, block->transfers)
      if (transfer->from == NCX_WORK
          && transfer->value->type.kind == NCX_TYPE_POINTER)
        return false;
  return !(ordered->flags & NCX_ORDERED_KEEPS_SCRATCH);
}
