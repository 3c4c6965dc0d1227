/* What ranks ask of ordered stages.  Every rank runs the whole lead-in.  The
   work is spread as a nest is, and what it stores stays where it was computed.
   A tail runs behind its work if it keeps variables, or stores what no other
   trip looks at.  Every rank repeats any other:

       total += f (i), sums[i] = total;      planned as the work's stores are
       if (f (i) > 0) kept[count++] = i;     logged, and sent home
       sums[i + 1] = sums[i] + f (i);        repeated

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

/* Is what NODE, of the tail, does more than another rank could be sent, stores
   aside?  */

static bool
must_be_repeated (const struct ncx_node *node)
{
  const struct ncx_op *op = node->op;
  return node->is_exit || ncx_op_ordered_state (op)
         || (op->code == NCX_OP_PHI
             && op->result->type.kind == NCX_TYPE_POINTER);
}

/* Can a plan tell where NODE, of the tail, stores, and does that concern only
   its own trip's rank?  */

static bool
can_be_planned (const struct ncx_ordered_plan *ordered,
                const struct ncx_node *node)
{
  NCX_FOR_EACH (effect, node->op->effects)
    if (effect->is_write && ncx_effect_is_shared (effect)
        && !(effect->reference->home && effect->reference->address
             && ncx_poly_is_affine (effect->reference->address)))
      return false;
  NCX_FOR_EACH (rival, node->rivals)
    if (rival->stage == NCX_LEAD_IN)
      return false;
  return !node->meets_other_trips
         && ordered->plan->body->root->trips->limits.count;
}

static bool
is_plain_tail_store (const struct ncx_node *node)
{
  const struct ncx_op *op = node->op;
  return node->stage == NCX_TAIL && op->code == NCX_OP_STORE
         && !op->is_volatile && ncx_effect_is_shared (op->effects.at[0])
         && op->effects.at[0]->reference->home && op->effects.at[0]->size
         && !op->effects.at[0]->is_bit_field;
}

/* Is NODE a store whose bytes can only meet other such?  */

static bool
can_be_logged (const struct ncx_node *node)
{
  NCX_FOR_EACH (rival, node->rivals)
    if (!is_plain_tail_store (rival))
      return false;
  return is_plain_tail_store (node);
}

static int
tail_flags (const struct ncx_ordered_plan *ordered)
{
  bool is_planned = true, is_logged = true;
  NCX_FOR_EACH (node, ordered->nodes)
    if (node->stage == NCX_TAIL && must_be_repeated (node))
      return NCX_ORDERED_REPEATS_TAIL;
    else if (node->stage == NCX_TAIL && touches_shared (node, true))
      {
        is_planned &= can_be_planned (ordered, node);
        is_logged &= can_be_logged (node);
      }
  return is_planned  ? 0
         : is_logged ? NCX_ORDERED_REPEATS_TAIL | NCX_ORDERED_LOGS_TAIL
                     : NCX_ORDERED_REPEATS_TAIL;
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
  ordered->flags |= tail_flags (ordered);
  ordered->logs_stores[NCX_TAIL] |= ordered->flags & NCX_ORDERED_LOGS_TAIL;
}

/* Logged stores reach their homes in order.  */

bool
ncx_tail_may_be_apart (const struct ncx_ordered_plan *ordered,
                       const struct ncx_node *a, const struct ncx_node *b)
{
  if (!ordered->plan->body->root->is_for_ranks || a->stage != NCX_TAIL)
    return false;
  return ordered->flags & NCX_ORDERED_LOGS_TAIL
             ? !is_plain_tail_store (a) || !is_plain_tail_store (b)
             : !(ordered->flags & NCX_ORDERED_REPEATS_TAIL);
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
