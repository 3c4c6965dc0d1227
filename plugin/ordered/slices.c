/* What each stage runs: its own operations, the branches that lead to them,
   and the way in which it comes by the values of earlier stages.

   Cheap integer arithmetic is repeated.  Any other value goes through a log,
   at a block that both stages reach equally often: near the use, so that a
   row's sum is logged once, but outside the use's loops if it can be.  */

#include "ordered/steps.h"

static void need_node (struct ncx_ordered_plan *ordered,
                       enum ncx_ordered_stage stage, struct ncx_node *node);

static struct ncx_trip_block *
trip_block (const struct ncx_ordered_plan *ordered,
            const struct ncx_block *block)
{
  return ordered->blocks.at[block->order];
}

static void
need_block (struct ncx_ordered_plan *ordered, enum ncx_ordered_stage stage,
            struct ncx_trip_block *block)
{
  if (block->is_reached[stage])
    return;
  block->is_reached[stage] = true;
  NCX_FOR_EACH (branch, block->controls)
    need_node (ordered, stage, branch);
}

/* Is it better to repeat OP than to log its result, for a use in block AT?
   With one varying operand, that takes no more entries.  An address means
   nothing to another rank.  */

static bool
is_worth_repeating (const struct ncx_body *body, const struct ncx_op *op,
                    const struct ncx_block *at)
{
  if (!ncx_loop_contains (op->block->loop, at->loop))
    return false;
  bool is_private
      = body->root->is_for_ranks && op->result->type.kind == NCX_TYPE_POINTER;
  if (op->code == NCX_OP_PHI)
    return ncx_induction_of (op)
           || (is_private && op->block != body->root->header);
  int varying = 0;
  NCX_FOR_EACH (operand, op->operands)
    if (!ncx_type_is_discrete (operand->type))
      return false;
    else
      varying += !ncx_body_is_invariant (body, operand);
  return op->code <= NCX_OP_SUBSCRIPT && !op->is_call
         && (varying <= 1 || is_private) && op->code != NCX_OP_DIVIDE
         && op->code != NCX_OP_REMAINDER
         && ncx_type_is_discrete (op->result->type);
}

static bool
can_reach (enum ncx_ordered_stage stage, const struct ncx_trip_block *block)
{
  NCX_FOR_EACH (branch, block->controls)
    if (branch->stage > stage)
      return false;
  return true;
}

static bool
has_transfer (const struct ncx_trip_block *block,
              const struct ncx_value *value, enum ncx_ordered_stage to)
{
  NCX_FOR_EACH (transfer, block->transfers)
    if (transfer->value == value && transfer->to == to)
      return true;
  return false;
}

/* Pass the result of SOURCE to STAGE, for a use in block AT.  Any block
   between the two in the dominator tree sees the value that the use does.  */

static void
transfer (struct ncx_ordered_plan *ordered, struct ncx_node *source,
          enum ncx_ordered_stage stage, const struct ncx_block *at)
{
  struct ncx_trip_block *best = NULL;
  for (;; at = at->dominator)
    {
      struct ncx_trip_block *block = trip_block (ordered, at);
      if (has_transfer (block, source->op->result, stage))
        return;
      if (can_reach (source->stage, block)
          && (!best || block->frequency < best->frequency))
        best = block;
      if (at == source->op->block)
        break;
    }
  struct ncx_transfer *fresh = NCX_NEW (struct ncx_transfer);
  *fresh = (struct ncx_transfer){ source->op->result, source->stage, stage };
  NCX_PUSH (best->transfers, fresh);
  need_block (ordered, stage, best);
  need_block (ordered, source->stage, best);
  need_node (ordered, source->stage, source);
}

static void
need_value (struct ncx_ordered_plan *ordered, enum ncx_ordered_stage stage,
            const struct ncx_value *value, const struct ncx_block *at)
{
  const struct ncx_body *body = ordered->plan->body;
  if (!value->definition || ncx_body_is_invariant (body, value))
    return;
  struct ncx_node *source = ncx_node_of (ordered, value->definition);
  if (source->stage == stage || is_worth_repeating (body, source->op, at))
    need_node (ordered, stage, source);
  else
    transfer (ordered, source, stage, at);
}

static void
need_phi (struct ncx_ordered_plan *ordered, enum ncx_ordered_stage stage,
          const struct ncx_op *phi)
{
  const struct ncx_body *body = ordered->plan->body;
  if (phi->block == body->root->header && ncx_induction_of (phi))
    return;
  NCX_FOR_EACH (source, phi->block->predecessors)
    if (source != body->prologue)
      {
        struct ncx_trip_block *from = trip_block (ordered, source);
        need_block (ordered, stage, from);
        if (ncx_trip_block_choice (from))
          need_node (ordered, stage, ncx_trip_block_choice (from));
        need_value (ordered, stage, phi->operands.at[source_index], source);
      }
}

static void
need_node (struct ncx_ordered_plan *ordered, enum ncx_ordered_stage stage,
           struct ncx_node *node)
{
  const struct ncx_op *op = node->op;
  if (node->runs_in[stage])
    return;
  node->runs_in[stage] = ordered->has_stage[stage] = true;
  need_block (ordered, stage, trip_block (ordered, op->block));
  if (op->code == NCX_OP_PHI)
    need_phi (ordered, stage, op);
  else
    NCX_FOR_EACH (operand, op->operands)
      need_value (ordered, stage, operand, op->block);
}

void
ncx_ordered_slice (struct ncx_ordered_plan *ordered)
{
  NCX_FOR_EACH (node, ordered->nodes)
    if (node->is_ordered || node->is_exit
        || (ncx_op_has_side_effect (node->op)
            && node->op->code != NCX_OP_END_OF_LIFE))
      need_node (ordered, node->stage, node);
}
