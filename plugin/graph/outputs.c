/* Turn the scalars that a graph loop carries into outputs.  They are sorted
   into classes as those of a nest are, and each trip is then made a piece of
   its own, so that the kernel carries nothing and can be vectorised.

       for (c...)                        for (k...)
         if (x[c] < least)        =>       value[k] = x[k] < start ? x[k] :
   start, least = x[c];                   stamp[k] = x[k] < start;

   A floating sum gives its terms, with a clause or without.  The runtime's
   side is in runtime/graph/layout/results.c.  */

#include "graph/outputs.h"

#include "analysis/carried/carried.h"
#include "analysis/simplify.h"

/* The runtime rounds an ordered sum of floats after each term.  */

static bool
rounds_each_term (const struct ncx_body *body, struct ncx_op *phi)
{
  const struct ncx_web *web = ncx_web_find (body, phi, NULL);
  NCX_FOR_EACH (user, web->users)
    if (user->code == NCX_OP_CONVERT)
      NCX_FOR_EACH (update, web->updates)
        {
          const struct ncx_op *narrowing = ncx_value_defined_by (
              update->node->operands.at[update->number], NCX_OP_CONVERT);
          const struct ncx_op *sum
              = narrowing ? narrowing->operands.at[0]->definition : NULL;
          if (!sum || sum->operands.count != 2
              || (sum->operands.at[0] != user->result
                  && sum->operands.at[1] != user->result))
            return false;
        }
  return true;
}

/* Find the class of each carried scalar.  Every floating sum is taken as if it
   had a clause, which only makes its terms appear.  */

static bool
classify (struct ncx_plan *plan, bool reorders)
{
  struct ncx_body *body = plan->body;
  NCX_VECTOR (struct ncx_op *) inexact = { 0 };
  NCX_FOR_EACH (phi, body->root->header->phis)
    if (phi->result->type.kind == NCX_TYPE_REAL && !reorders
        && !rounds_each_term (body, phi))
      NCX_PUSH (inexact, phi);
  body->root->supposes_clauses = true;
  if (!ncx_plan_find_carried (plan))
    return false;
  NCX_FOR_EACH (carried, plan->carried)
    {
      struct ncx_type type = carried->phi->result->type;
      if (type.size > 8 || type.kind == NCX_TYPE_OTHER
          || carried->merge > NCX_MERGE_FOLLOW)
        return false;
      if (carried->merge != NCX_MERGE_SUM || reorders)
        continue;
      carried->take
          = type.size == 4 ? NCX_SUM_IN_ORDER_AS_FLOAT : NCX_SUM_IN_ORDER;
      NCX_FOR_EACH (phi, inexact)
        if (phi == carried->phi)
          return false;
    }
  return true;
}

static void
add_operand (struct ncx_graph_loop_plan *graph_loop, const struct ncx_op *op,
             const struct ncx_carried *carried, enum ncx_operand_use use)
{
  struct ncx_graph_loop_operand *operand
      = ncx_graph_loop_add_operand (graph_loop);
  operand->uses = (int)use;
  operand->result = carried;
  NCX_PUSH (operand->ops, op);
}

/* A new operation at the end of a trip, that gives out VALUE.  */

static struct ncx_op *
add_output (struct ncx_graph_loop_plan *graph_loop,
            const struct ncx_carried *carried, enum ncx_operand_use use,
            struct ncx_value *value)
{
  struct ncx_loop *root = graph_loop->inspected->plan->body->root;
  struct ncx_op *output = ncx_op_new (NCX_OP_TERM, value, NULL, NULL);
  output->place = root->place;
  ncx_op_append (ncx_loop_latch (root), output);
  add_operand (graph_loop, output, carried, use);
  return output;
}

/* What the header phi with the result VARIABLE is at the end of a trip.  */

static struct ncx_value *
at_end (const struct ncx_value *variable)
{
  return variable->definition->operands.at[1];
}

static void
add_magnitude (struct ncx_graph_loop_plan *graph_loop,
               const struct ncx_carried *carried)
{
  struct ncx_value *bits = at_end (carried->magnitude);
  struct ncx_op *value
      = add_output (graph_loop, carried, NCX_OPERAND_VALUE, bits);
  value->operands.at[0] = ncx_value_insert (
      value, NCX_OP_BITCAST, carried->phi->result->type, bits, NULL);
  struct ncx_value *is_set
      = ncx_value_insert (value, NCX_OP_GREATER_EQUAL, ncx_type_truth, bits,
                          ncx_constant_new (bits->type, 0));
  add_output (graph_loop, carried, NCX_OPERAND_STAMP,
              ncx_value_insert (value, NCX_OP_AND, ncx_type_truth, is_set,
                                carried->can_change));
}

static void
add_terms (struct ncx_graph_loop_plan *graph_loop,
           const struct ncx_carried *carried)
{
  NCX_FOR_EACH_OP (op, graph_loop->inspected->plan->body)
    if (op->code == NCX_OP_TERM && op->buffer == carried->buffer)
      add_operand (graph_loop, op, carried, NCX_OPERAND_VALUE);
}

static void
add_outputs (struct ncx_graph_loop_plan *graph_loop,
             const struct ncx_carried *carried)
{
  if (carried->magnitude)
    return add_magnitude (graph_loop, carried);
  add_output (graph_loop, carried, NCX_OPERAND_VALUE,
              carried->phi->operands.at[1]);
  if (carried->stamp
      && !ncx_value_defined_by (at_end (carried->stamp), NCX_OP_POSITION))
    add_output (graph_loop, carried, NCX_OPERAND_STAMP,
                at_end (carried->stamp));
  if (carried->restarted)
    add_output (graph_loop, carried, NCX_OPERAND_RESTART,
                at_end (carried->restarted));
}

/* Let every trip begin as a piece does.  A stamp then only says whether the
   trip has set its variable.  */

static void
start_afresh (struct ncx_plan *plan)
{
  struct ncx_body *body = plan->body;
  NCX_FOR_EACH (carried, plan->carried)
    ncx_op_replace (carried->phi, carried->start);
  NCX_FOR_EACH (phi, body->root->header->phis)
    if (phi->block && !ncx_induction_of (phi))
      ncx_op_replace (phi, phi->operands.at[0]);
  NCX_FOR_EACH_OP (op, body)
    if (op->code == NCX_OP_POSITION)
      ncx_op_replace (op, ncx_constant_new (ncx_type_long, 1));
  ncx_body_remove_dead (body);
}

/* Do some steps of a search take ties, and others not?  A layout knows only
   one rule.  */

static bool
has_mixed_ties (const struct ncx_body *body)
{
  NCX_FOR_EACH_OP (op, body)
    if (op->code == NCX_OP_NEGATE
        && ncx_value_defined_by (op->operands.at[0], NCX_OP_POSITION))
      return true;
  return false;
}

/* A nest reorders the sums that have a clause, so the layout must do the same;
   and must not where the nest's test is likely to fail.  */

bool
ncx_graph_loop_find_outputs (struct ncx_graph_loop_plan *graph_loop)
{
  const struct ncx_decision *decision = graph_loop->decision;
  struct ncx_plan *plan = graph_loop->inspected->plan;
  bool reorders
      = decision->description && decision->plan->flags & NCX_NEST_REORDERS;
  if ((reorders && decision->plan->is_doubtful) || !classify (plan, reorders)
      || has_mixed_ties (plan->body))
    return false;
  plan->flags = reorders ? NCX_NEST_REORDERS : 0;
  NCX_FOR_EACH (carried, plan->carried)
    if (carried->merge == NCX_MERGE_SUM)
      add_terms (graph_loop, carried);
  NCX_FOR_EACH (carried, plan->carried)
    if (carried->merge != NCX_MERGE_SUM)
      add_outputs (graph_loop, carried);
  start_afresh (plan);
  return true;
}
