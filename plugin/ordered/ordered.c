/* Planning a loop with ordered stages; steps.h lists the steps.

   Tests: testsuite/ncx.dg/ordered.  */

#include "ordered/steps.h"

#include "analysis/box.h"
#include "analysis/calls.h"
#include "analysis/carried/carried.h"
#include "analysis/hoist.h"
#include "analysis/memory/private-clause.h"
#include "analysis/references.h"
#include "analysis/simplify.h"
#include "analysis/trips.h"
#include "analysis/unroll.h"
#include "model/verify.h"

enum
{
  /* The steps are quadratic in these.  */
  MAX_OPERATIONS = 6000,
  MAX_REFERENCES = 300,
  /* A processor overlaps cheap work with the serial stages anyway.  So the
     work must cost this much, and this many times what they do.  */
  LEAST_WORK = 16,
  LEAST_RATIO = 2,
  LEAST_RATIO_ON_RANKS = 3, /* Where the logs travel too.  */
  LOGGING_COST = 2          /* Of putting a store or a term in a log.  */
};

static bool
admits_body (struct ncx_body *body)
{
  int operations = 0;
  NCX_FOR_EACH (block, body->blocks)
    {
      operations += block->ops.count + block->phis.count;
      if (block->has_abnormal_edge)
        return false;
    }
  return body->is_reducible && operations <= MAX_OPERATIONS
         && ncx_ordered_admit_calls (body);
}

/* A graph's scatter may be light.  That gains on many threads, or where its
   terms can be added early, and the runtime finds out whether it does.  */

static bool
is_scatter_of_graph (const struct ncx_ordered_plan *ordered)
{
  const struct ncx_loop *root = ordered->plan->body->root;
  return root->is_in_graph && ncx_ordered_only_scatters (ordered);
}

/* Would the serial stages and the logs, which the user's loop does without,
   leave enough to share?  */

static bool
would_pay (const struct ncx_ordered_plan *ordered)
{
  int ratio = ordered->flags & NCX_ORDERED_REPEATS_TAIL ? LEAST_RATIO_ON_RANKS
                                                        : LEAST_RATIO;
  return ordered->parallel_cost >= LEAST_WORK
         && ordered->parallel_cost
                >= ratio * (ordered->serial_cost + ordered->logging_cost);
}

/* Add to the costs those of NODE, which is in BLOCK.  The terms of a sum are
   added one by one, and those of a scatter by many owners.  */

static void
weigh_node (struct ncx_ordered_plan *ordered,
            const struct ncx_trip_block *block, const struct ncx_node *node)
{
  const struct ncx_op *op = node->op;
  if (node->stage == NCX_WORK)
    ordered->parallel_cost += node->cost;
  if (node->stage != NCX_WORK || node->runs_in[NCX_TAIL])
    ordered->serial_cost += node->cost;
  if (op->code == NCX_OP_TERM)
    *(op->operands.count > 1 ? &ordered->logging_cost : &ordered->serial_cost)
        += LOGGING_COST * block->frequency;
  if (op->code == NCX_OP_STORE && ordered->logs_stores[node->stage]
      && ncx_effect_is_shared (op->effects.at[0]))
    ordered->logging_cost += node->cost * LOGGING_COST;
}

/* Before the slices are made, this is the best that the costs can be.  */

static bool
weigh (struct ncx_ordered_plan *ordered)
{
  ordered->parallel_cost = ordered->serial_cost = ordered->logging_cost = 0;
  NCX_FOR_EACH (block, ordered->blocks)
    {
      NCX_FOR_EACH (node, block->ops)
        weigh_node (ordered, block, node);
      ordered->serial_cost += block->transfers.count * block->frequency;
    }
  return is_scatter_of_graph (ordered) || would_pay (ordered);
}

/* Is it known how many bytes to log, for each store that needs it?  The C
   library may be told of more room than there is.  */

static bool
can_log_stores (const struct ncx_ordered_plan *ordered)
{
  NCX_FOR_EACH (node, ordered->nodes)
    NCX_FOR_EACH (effect, node->op->effects)
      if (ordered->logs_stores[node->stage] && effect->is_write
          && ncx_effect_is_shared (effect)
          && ((effect->is_partial && node->op->summary->is_library
               && !node->op->is_foreign)
              || !(effect->size || effect->size_operand)))
        return false;
  return true;
}

/* Make results of the variables that STAGE carries from trip to trip.  */

static bool
add_results (struct ncx_ordered_plan *ordered, enum ncx_ordered_stage stage)
{
  NCX_FOR_EACH (phi, ordered->blocks.at[0]->phis)
    if (phi->is_ordered && phi->stage == stage)
      {
        if ((size_t)phi->op->result->type.size
            > sizeof ((struct ncx_result *)NULL)->value)
          return false;
        ncx_carried_add (ordered->plan, phi->op, NCX_MERGE_LAST);
        ordered->lead_results += stage == NCX_LEAD_IN;
      }
  return true;
}

/* The results of the sums come last.  */

static void
add_sums (struct ncx_ordered_plan *ordered)
{
  NCX_FOR_EACH (log, ordered->term_logs)
    if (log->phi)
      {
        struct ncx_type type = log->phi->result->type;
        struct ncx_carried *sum = ncx_carried_add (
            ordered->plan, log->phi,
            type.kind == NCX_TYPE_REAL ? NCX_MERGE_SUM : NCX_MERGE_ADD);
        sum->buffer = log_index;
        sum->take = type.size;
      }
}

/* The flags that EFFECT of NODE gives to its access.  */

static int
access_flags (const struct ncx_ordered_plan *ordered,
              const struct ncx_node *node, const struct ncx_effect *effect)
{
  int flags = node->stage == NCX_LEAD_IN
                      || (node->stage == NCX_TAIL
                          && ordered->flags & NCX_ORDERED_REPEATS_TAIL)
                  ? NCX_ACCESS_REPEATED
                  : 0;
  if (node->stage == NCX_TAIL && effect->is_write
      && ordered->flags & NCX_ORDERED_LOGS_TAIL)
    flags |= NCX_ACCESS_LOGGED;
  if (ordered->speculates && node->stage != NCX_TAIL)
    flags |= ncx_effect_needs_check (ordered->plan->body, node->op, effect)
                 ? NCX_ACCESS_CHECKED
                 : NCX_ACCESS_SPECULATIVE;
  return flags;
}

static bool
can_add_early (const struct ncx_ordered_plan *ordered)
{
  bool has_scatter = false;
  NCX_FOR_EACH (term, ordered->terms)
    if (term->write && ncx_node_of (ordered, term->op)->stage != NCX_WORK)
      return false;
    else
      has_scatter |= term->write != NULL;
  return has_scatter && !ordered->speculates && !ordered->has_stage[NCX_TAIL]
         && (!ordered->has_stage[NCX_LEAD_IN]
             || ordered->flags & NCX_ORDERED_UNDOES);
}

static bool
describe (struct ncx_ordered_plan *ordered)
{
  struct ncx_plan *plan = ordered->plan;
  add_sums (ordered);
  if (!would_pay (ordered))
    ordered->flags |= NCX_ORDERED_IS_LIGHT;
  if (can_add_early (ordered))
    ordered->flags |= NCX_ORDERED_ADDS_EARLY;
  plan->buffer_count = ordered->term_logs.count;
  ncx_plan_box_root (plan);
  ordered->description = ncx_plan_describe (plan);
  if (!ordered->description)
    return false;

  struct ncx_nest *nest = ordered->description->nest;
  struct ncx_access *accesses
      = (struct ncx_access *)((char *)nest + nest->accesses.offset);
  /* The stages may stop short of the last trip.  */
  for (int k = 0; k < nest->accesses.count; k++)
    accesses[k].flags &= ~NCX_ACCESS_OVERWRITES;
  NCX_FOR_EACH (node, ordered->nodes)
    {
      int state = ncx_op_ordered_state (node->op);
      if (node->stage == NCX_LEAD_IN || state == NCX_ORDERED_PRINTS)
        ordered->flags |= state;
      if (node->is_exit)
        nest->flags |= NCX_NEST_UNEVEN;
      NCX_FOR_EACH (effect, node->op->effects)
        if (ncx_effect_is_shared (effect))
          accesses[ncx_plan_access_number (plan, effect->reference)].flags
              |= access_flags (ordered, node, effect);
    }
  return true;
}

/* Take out of the body the dependences that need no stage: those through
   scratch, sums and scatters.  */

static bool
relieve_body (struct ncx_ordered_plan *ordered, bool is_counted)
{
  struct ncx_plan *plan = ordered->plan;
  if (is_counted)
    ncx_privatise_named_scalars (plan);
  ncx_ordered_log_sums (ordered);
  ncx_plan_find_references (plan);
  if (plan->references.count > MAX_REFERENCES
      || !ncx_plan_require_callees (plan)
      || !ncx_ordered_privatise (ordered, is_counted))
    return false;
  ncx_ordered_log_scatters (ordered);
  ncx_body_check_step (plan->body, "logging terms");
  return true;
}

static bool
analyse (struct ncx_ordered_plan *ordered, bool cautious)
{
  struct ncx_plan *plan = ordered->plan;
  struct ncx_access_pairs pairs = { 0 };
  if (!admits_body (plan->body))
    return false;
  ncx_plan_hoist (plan, cautious);
  ncx_body_check_step (plan->body, "hoisting for ordered stages");
  bool is_counted = !ncx_plan_count_possible_trips (plan);
  if (!is_counted && !plan->body->may_end_at_once)
    {
      /* Too much may have been moved in front of the loop.  */
      *plan = (struct ncx_plan){ .body = ncx_body_copy (plan->body->function,
                                                        plan->body->source) };
      plan->body->may_end_at_once = true;
      return analyse (ordered, cautious);
    }
  if (!relieve_body (ordered, is_counted))
    return false;

  ncx_ordered_find_flow (ordered);
  if (!weigh (ordered) || !ncx_ordered_link (ordered)
      || !ncx_ordered_find_exits (ordered, is_counted)
      || !ncx_ordered_link_accesses (ordered, &pairs))
    return false;
  ncx_ordered_assign_stages (ordered);
  if (plan->body->root->is_for_ranks)
    ncx_ordered_stage_for_ranks (ordered);
  ncx_ordered_add_tests (ordered, &pairs);
  ncx_ordered_slice (ordered);
  return ncx_ordered_settle_exits (ordered)
         && (!plan->body->root->is_for_ranks
             || ncx_ordered_suits_ranks (ordered))
         && can_log_stores (ordered) && weigh (ordered)
         && add_results (ordered, NCX_LEAD_IN)
         && add_results (ordered, NCX_TAIL) && describe (ordered);
}

/* As in ncx_plan_make, an element that was taken for a scalar earns a second
   try.  */

static struct ncx_ordered_plan *
make (const struct ncx_function *function, struct ncx_loop *loop, bool unrolls)
{
  for (int cautious = 0; cautious < 2; cautious++)
    {
      struct ncx_ordered_plan *ordered = NCX_NEW (struct ncx_ordered_plan);
      ordered->plan = NCX_NEW (struct ncx_plan);
      ordered->plan->body = ncx_body_copy (function, loop);
      if (unrolls && !ncx_body_unroll_for_libm (ordered->plan->body))
        break;
      if (analyse (ordered, cautious))
        return ordered;
      if (!ordered->plan->refusal.blames_hoisting)
        break;
    }
  return NULL;
}

/* Work that is never undone may go in strips, which like straight code.  */

struct ncx_ordered_plan *
ncx_ordered_plan_make (const struct ncx_function *function,
                       struct ncx_loop *loop)
{
  struct ncx_ordered_plan *ordered = make (function, loop, false);
  struct ncx_ordered_plan *unrolled
      = ordered && !(ordered->flags & NCX_ORDERED_UNDOES)
            ? make (function, loop, true)
            : NULL;
  return unrolled && unrolled->flags == ordered->flags ? unrolled : ordered;
}
