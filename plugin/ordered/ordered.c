/* Planning a loop with ordered stages; steps.h lists the steps.

   Tests: testsuite/ncx.dg/ordered.  */

#include "ordered/steps.h"

#include "analysis/box.h"
#include "analysis/carried/carried.h"
#include "analysis/hoist.h"
#include "analysis/references.h"
#include "analysis/simplify.h"
#include "analysis/trips.h"
#include "model/verify.h"

#include <inttypes.h>
#include <string.h>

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
  /* The cost of putting a store in the undo log, and of sending it too.  */
  LOGGING_COST = 2,
  SENDING_COST = 8,
  MOST_NAMES = 4 /* For one stage, in the report.  */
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

/* Would the serial stages leave enough to share, by the nodes so far?  */

static bool
would_pay (const struct ncx_ordered_plan *ordered)
{
  int ratio = ordered->plan->body->root->is_for_ranks ? LEAST_RATIO_ON_RANKS
                                                      : LEAST_RATIO;
  return ordered->parallel_cost >= LEAST_WORK
         && ordered->parallel_cost >= ratio * ordered->serial_cost;
}

/* What the logging of NODE's stores adds.  The user's loop has none of it, so
   it counts as the serial stages do.  */

static int64_t
logging_cost (const struct ncx_ordered_plan *ordered,
              const struct ncx_node *node)
{
  const struct ncx_body *body = ordered->plan->body;
  if (!ordered->logs_stores[node->stage] || node->op->code != NCX_OP_STORE
      || !node->op->effects.at[0]->reference)
    return 0;
  return node->cost * (body->root->is_for_ranks ? SENDING_COST : LOGGING_COST);
}

/* Before the slices are made, this is the best that the costs can be.  */

static bool
weigh (struct ncx_ordered_plan *ordered)
{
  ordered->parallel_cost = ordered->serial_cost = 0;
  NCX_FOR_EACH (node, ordered->nodes)
    if (node->stage == NCX_WORK)
      {
        ordered->parallel_cost += node->cost;
        ordered->serial_cost += node->runs_in[NCX_TAIL] * node->cost;
      }
    else
      ordered->serial_cost += node->cost;
  NCX_FOR_EACH (node, ordered->nodes)
    ordered->serial_cost += logging_cost (ordered, node);
  NCX_FOR_EACH (block, ordered->blocks)
    ordered->serial_cost += block->transfers.count * block->frequency;
  return would_pay (ordered);
}

/* Can the work of NODE be done by one rank for all?  A store is sent as an
   offset in its array.  No rank is told to give up a loop past an exit.  */

static bool
can_be_sent (const struct ncx_ordered_plan *ordered,
             const struct ncx_node *node)
{
  const struct ncx_op *op = node->op;
  const struct ncx_loop *loop = op->block->loop;
  NCX_FOR_EACH (effect, op->effects)
    if (node->stage == NCX_WORK && effect->is_write && effect->reference
        && !effect->reference->home)
      return false;
  return !ncx_op_exposes_address (ordered->plan->body, op)
         && !(ordered->speculates && node->stage != NCX_TAIL && loop->parent
              && !ncx_loop_has_plain_count (loop));
}

/* Prepare for the ranks to exchange what their work stores and logs.  */

static bool
suit_ranks (struct ncx_ordered_plan *ordered)
{
  ordered->logs_stores[NCX_WORK] = true;
  NCX_FOR_EACH (node, ordered->nodes)
    if (!can_be_sent (ordered, node))
      return false;
  NCX_FOR_EACH (block, ordered->blocks)
    NCX_FOR_EACH (transfer, block->transfers)
      if (transfer->from == NCX_WORK
          && transfer->value->type.kind == NCX_TYPE_POINTER)
        return false;
  return true;
}

/* Is it known how many bytes to log, for each store that needs it?  */

static bool
can_log_stores (const struct ncx_ordered_plan *ordered)
{
  NCX_FOR_EACH (node, ordered->nodes)
    NCX_FOR_EACH (effect, node->op->effects)
      if (ordered->logs_stores[node->stage] && effect->is_write
          && effect->reference
          && (effect->is_partial || !(effect->size || effect->size_operand)))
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

static bool
describe (struct ncx_ordered_plan *ordered)
{
  struct ncx_plan *plan = ordered->plan;
  ncx_plan_box_root (plan);
  ordered->description = ncx_plan_describe (plan);
  if (!ordered->description)
    return false;

  struct ncx_nest *nest = ordered->description->nest;
  struct ncx_access *accesses
      = (struct ncx_access *)((char *)nest + nest->accesses.offset);
  NCX_FOR_EACH (node, ordered->nodes)
    {
      int state = ncx_op_ordered_state (node->op);
      if (node->stage == NCX_LEAD_IN || state == NCX_ORDERED_PRINTS)
        ordered->flags |= state;
      if (node->is_exit)
        nest->flags |= NCX_NEST_UNEVEN;
      NCX_FOR_EACH (effect, node->op->effects)
        if (ordered->speculates && node->stage != NCX_TAIL
            && effect->reference)
          accesses[ncx_plan_access_number (plan, effect->reference)].flags
              |= NCX_ACCESS_SPECULATIVE;
    }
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
  ncx_ordered_find_flow (ordered);
  if (!weigh (ordered) || !ncx_ordered_link (ordered))
    return false;

  ncx_plan_find_references (plan);
  if (plan->references.count > MAX_REFERENCES
      || !ncx_ordered_find_exits (ordered, is_counted)
      || !ncx_ordered_link_accesses (ordered, &pairs))
    return false;
  ncx_ordered_assign_stages (ordered);
  ncx_ordered_add_tests (plan, &pairs);
  ncx_ordered_slice (ordered);
  return ncx_ordered_settle_exits (ordered)
         && (!plan->body->root->is_for_ranks || suit_ranks (ordered))
         && can_log_stores (ordered) && weigh (ordered)
         && add_results (ordered, NCX_LEAD_IN)
         && add_results (ordered, NCX_TAIL) && describe (ordered);
}

/* As in ncx_plan_make, an element that was taken for a scalar earns a second
   try.  */

struct ncx_ordered_plan *
ncx_ordered_plan_make (const struct ncx_function *function,
                       struct ncx_loop *loop)
{
  for (int cautious = 0; cautious < 2; cautious++)
    {
      struct ncx_ordered_plan *ordered = NCX_NEW (struct ncx_ordered_plan);
      ordered->plan = NCX_NEW (struct ncx_plan);
      ordered->plan->body = ncx_body_copy (function, loop);
      if (analyse (ordered, cautious))
        return ordered;
      if (!ordered->plan->refusal.blames_hoisting)
        break;
    }
  return NULL;
}

/* What the user calls the state that NODE keeps in order, or NULL.  */

static const char *
name_of (const struct ncx_node *node)
{
  const struct ncx_op *op = node->op;
  if (op->code == NCX_OP_PHI && node->is_ordered)
    return op->result->name ? ncx_value_describe (op->result) : NULL;
  if (op->code == NCX_OP_CALL)
    return op->text;
  NCX_FOR_EACH (effect, op->effects)
    if (effect->is_write && effect->reference)
      return ncx_reference_describe (effect->reference);
  return node->is_exit ? "an exit" : NULL;
}

/* TEXT, with the names of what is in STAGE after the words INTRODUCTION.  */

static const char *
add_names (const char *text, const struct ncx_ordered_plan *ordered,
           enum ncx_ordered_stage stage, const char *introduction)
{
  const char *names = "";
  int count = 0;
  NCX_FOR_EACH (node, ordered->nodes)
    {
      const char *name = node->stage == stage ? name_of (node) : NULL;
      if (name && !strstr (names, name) && count++ <= MOST_NAMES)
        names = ncx_arena_format ("%s%s%s", names, *names ? ", " : "",
                                  count > MOST_NAMES ? "and more" : name);
    }
  return count ? ncx_arena_format ("%s%s %s; ", text, introduction, names)
               : text;
}

const char *
ncx_ordered_plan_phrase (const struct ncx_ordered_plan *ordered)
{
  const char *text = add_names ("", ordered, NCX_LEAD_IN, "a lead-in has");
  text = add_names (text, ordered, NCX_TAIL, "a tail has");
  int64_t total = ordered->serial_cost + ordered->parallel_cost;
  return ncx_arena_format (
      "%s%sabout %" PRId64 "%% of it is serial", text,
      ordered->speculates ? "iterations past an exit are undone; " : "",
      (100 * ordered->serial_cost + total - 1) / total);
}
