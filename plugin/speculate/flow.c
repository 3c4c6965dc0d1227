/* Follow the results of slices through a region, by spreading marks along
   operands, memory and branches.  That shows which slices need others, which
   feed a recurrence, and how far ahead a clone may run.  */

#include "speculate/flow.h"

#include "analysis/simplify.h"
#include "speculate/stability.h"

#include <string.h>

struct spread
{
  const struct ncx_guesses *guesses;
  int mark;
  enum ncx_flow flow;
  NCX_VECTOR (const struct ncx_op *) writers;
  int first_test; /* The order of the first marked one that stays within.  */
};

static bool
has_marked_operand (const struct ncx_op *op, int mark)
{
  NCX_FOR_EACH (operand, op->operands)
    if (operand->mark == mark)
      return true;
  return false;
}

/* A pointer in a global variable is loaded anew for each access.  */

bool
ncx_ops_share_array (const struct ncx_op *a, const struct ncx_op *b)
{
  struct ncx_value *first = ncx_address_anchor (a->operands.at[0]);
  struct ncx_value *second = ncx_address_anchor (b->operands.at[0]);
  return first == second || ncx_values_spelt_alike (first, second);
}

static bool
reads_marked_memory (const struct spread *spread, const struct ncx_op *op)
{
  NCX_FOR_EACH (writer, spread->writers)
    if (op->code != NCX_OP_STORE
        && ncx_op_may_overwrite (spread->guesses, writer, op)
        && (spread->flow == NCX_FLOW_TRIPS
                ? ncx_ops_share_array (writer, op)
                : writer->block->order <= op->block->order))
      return true;
  return false;
}

/* Does OP depend on something that has the mark?  */

static bool
is_marked (const struct spread *spread, const struct ncx_op *op)
{
  return has_marked_operand (op, spread->mark)
         || (op->effects.count && reads_marked_memory (spread, op))
         || (op->code == NCX_OP_PHI
             && op->block->loop == spread->guesses->level
             && op->block->order > spread->first_test);
}

/* Mark the result of OP, and what it writes or decides.  Returns whether that
   is news.  */

static bool
pass_on (struct spread *spread, struct ncx_op *op)
{
  bool is_news = op->result && op->result->mark != spread->mark;
  if (op->result)
    op->result->mark = spread->mark;
  if (spread->flow == NCX_FLOW_TRIPS && op->code >= NCX_OP_BRANCH
      && op->block->order < spread->first_test
      && !ncx_block_leaves (op->block, op->block->loop))
    {
      spread->first_test = op->block->order;
      is_news = true;
    }
  if (spread->flow == NCX_FLOW_VALUES || !ncx_op_writes (op))
    return is_news;
  NCX_FOR_EACH (writer, spread->writers)
    if (writer == op)
      return is_news;
  NCX_PUSH (spread->writers, op);
  return true;
}

static void
run_spread (struct spread *spread)
{
  const struct ncx_guesses *guesses = spread->guesses;
  spread->first_test = INT32_MAX;
  for (bool grew = true; grew;)
    {
      grew = false;
      NCX_FOR_EACH_COVERED (block, guesses)
        {
          bool has_phis
              = block != guesses->entry || spread->flow == NCX_FLOW_TRIPS;
          for (int i = has_phis ? -block->phis.count : 0; i < block->ops.count;
               i++)
            if (is_marked (spread, ncx_block_op (block, i)))
              grew |= pass_on (spread, ncx_block_op (block, i));
        }
    }
}

void
ncx_mark_spread (const struct ncx_guesses *guesses, int mark,
                 enum ncx_flow flow)
{
  run_spread (&(struct spread){ .guesses = guesses, mark, flow });
}

/* List the values on the ways from PHI to its next value.  */

static void
add_recurrence (struct ncx_guesses *guesses, const struct ncx_op *phi)
{
  int mark = phi->result->mark = ncx_mark_new ();
  struct ncx_values open = { 0 };
  ncx_mark_spread (guesses, mark, NCX_FLOW_VALUES);
  phi->result->mark = 0;
  NCX_PUSH (open.all, phi->operands.at[1]);
  NCX_FOR_EACH (value, open.all)
    if (value->mark == mark)
      {
        value->mark = 0;
        NCX_PUSH (guesses->recurrences.all, value);
        NCX_FOR_EACH (operand, value->definition->operands)
          NCX_PUSH (open.all, operand);
      }
}

void
ncx_guesses_find_recurrences (struct ncx_guesses *guesses)
{
  if (!guesses->is_block)
    NCX_FOR_EACH (phi, guesses->entry->phis)
      add_recurrence (guesses, phi);
}

int
ncx_slice_mark_results (const struct ncx_guessed_slice *slice)
{
  int mark = ncx_mark_new ();
  NCX_FOR_EACH (op, slice->ops)
    if (op->result)
      op->result->mark = mark;
  return mark;
}

static struct spread
spread_from (const struct ncx_guesses *guesses,
             const struct ncx_guessed_slice *slice, enum ncx_flow flow)
{
  struct spread spread
      = { .guesses = guesses, ncx_slice_mark_results (slice), flow };
  NCX_FOR_EACH (op, slice->ops)
    if (ncx_op_writes (op))
      NCX_PUSH (spread.writers, op);
  run_spread (&spread);
  return spread;
}

/* What a slice keeps in the function's own storage is mostly scratch.  */

static bool
feeds (const struct spread *spread, const struct ncx_guessed_slice *slice)
{
  NCX_FOR_EACH (input, slice->inputs)
    if (input->mark == spread->mark)
      return true;
  NCX_FOR_EACH (op, slice->ops)
    if (op->effects.count && reads_marked_memory (spread, op))
      {
        const struct ncx_object *object
            = ncx_address_anchor (op->operands.at[0])->object;
        if (spread->flow != NCX_FLOW_TRIPS || !object || !object->is_automatic
            || !ncx_loop_contains (spread->guesses->level, object->home))
          return true;
      }
  return false;
}

bool
ncx_slice_has_nest (const struct ncx_guesses *guesses,
                    const struct ncx_guessed_slice *slice)
{
  NCX_FOR_EACH_COVERED (block, guesses)
    if (slice->blocks[block->order] && guesses->heads_nest[block->order])
      return true;
  return false;
}

static bool
is_in_any_slice (const struct ncx_guesses *guesses, const struct ncx_op *op)
{
  NCX_FOR_EACH (slice, guesses->slices)
    if (ncx_slice_includes (slice, op->block, ncx_op_position (op)))
      return true;
  return false;
}

/* Find the branches of a block that wait for the result of a slice.  */

static void
list_branches (struct ncx_guesses *guesses)
{
  guesses->open_branches.count = 0;
  memset (guesses->plan.branch_needs, 0, sizeof guesses->plan.branch_needs);
  int mark = ncx_mark_new ();
  struct spread spread = { .guesses = guesses, mark, NCX_FLOW_MEMORY };
  NCX_FOR_EACH (slice, guesses->slices)
    NCX_FOR_EACH (op, slice->ops)
      pass_on (&spread, op);
  run_spread (&spread);
  NCX_FOR_EACH_COVERED (block, guesses)
    {
      struct ncx_op *branch = ncx_block_ending (block, NCX_OP_BRANCH);
      if (branch && block->loop == guesses->level
          && has_marked_operand (branch, mark)
          && !is_in_any_slice (guesses, branch)
          && guesses->open_branches.count < NCX_MAX_BRANCHES)
        NCX_PUSH (guesses->open_branches, branch);
    }
}

void
ncx_guesses_find_needs (struct ncx_guesses *guesses)
{
  if (guesses->is_block)
    list_branches (guesses);
  NCX_FOR_EACH (slice, guesses->slices)
    slice->needs = 0;
  NCX_FOR_EACH (earlier, guesses->slices)
    {
      struct spread spread = spread_from (guesses, earlier, NCX_FLOW_MEMORY);
      NCX_FOR_EACH (later, guesses->slices)
        if (later_index > earlier_index && feeds (&spread, later)
            && ncx_block_reaches (guesses, earlier->end.block,
                                  later->start.block))
          later->needs |= 1u << earlier_index;
      NCX_FOR_EACH (branch, guesses->open_branches)
        if (has_marked_operand (branch, spread.mark))
          guesses->plan.branch_needs[branch_index] |= 1u << earlier_index;
    }
}

/* Does slice NUMBER feed itself or an earlier one, in a later trip?  */

static bool
is_carried (const struct ncx_guesses *guesses, int number)
{
  struct spread spread
      = spread_from (guesses, guesses->slices.at[number], NCX_FLOW_TRIPS);
  for (int i = 0; i <= number; i++)
    if (feeds (&spread, guesses->slices.at[i]))
      return true;
  return false;
}

static bool
feeds_another (const struct ncx_guesses *guesses,
               const struct ncx_guessed_slice *slice)
{
  struct spread spread = spread_from (guesses, slice, NCX_FLOW_TRIPS);
  NCX_FOR_EACH (other, guesses->slices)
    if (other != slice && feeds (&spread, other))
      return true;
  return false;
}

/* A lesser slice that mostly moves memory, such as the update of a table with
   a costly result, is best passed over by all clones.  */

static void
leave_logging (const struct ncx_guesses *guesses)
{
  int64_t gain = 0;
  NCX_FOR_EACH (slice, guesses->slices)
    gain += ncx_slice_logs_too_much (slice) ? 0 : slice->cost;
  NCX_FOR_EACH (slice, guesses->slices)
    if (ncx_slice_logs_too_much (slice) && slice->cost < gain
        && !feeds_another (guesses, slice))
      slice->why_left = "logging their accesses would cost more than it gains";
}

static int64_t
common_divisor (int64_t a, int64_t b)
{
  return b ? common_divisor (b, a % b) : a;
}

/* Any divisor of the distances keeps dependent trips in one chain.  Only those
   that pass through a slice count, since the user's loop makes the rest.  */

static void
plan_distances (struct ncx_guess_plan *plan, const struct ncx_class *class,
                int64_t least_cost)
{
  int64_t divisor = 0, least = UINT8_MAX, longest = 0;
  NCX_FOR_EACH (carry, class->carries)
    {
      int64_t distance = carry->distance ? carry->distance : 1;
      int64_t cost = carry->delay * distance;
      longest = cost > longest ? cost : longest;
      if (2 * cost < least_cost)
        continue;
      divisor = common_divisor (divisor, distance);
      least = distance < least ? distance : least;
    }
  int chains = UINT8_MAX;
  while (divisor % chains)
    chains--;
  plan->chains = divisor ? (uint8_t)chains : 0;
  plan->reach = divisor && chains == 1 ? (uint8_t)least : 0;
  plan->delay = longest < class->cost
                    ? (uint8_t)(UINT8_MAX * longest / class->cost)
                    : UINT8_MAX;
}

/* Tell the runtime which slices are carried, how far, and with what delay.  */

static void
plan_loop (struct ncx_guesses *guesses, const struct ncx_class *class)
{
  struct ncx_guess_plan *plan = &guesses->plan;
  int64_t least_cost = INT64_MAX, carried_cost = 0;
  NCX_FOR_EACH (slice, guesses->slices)
    if (!slice->why_left && is_carried (guesses, slice_index))
      {
        plan->carried |= 1u << slice_index;
        least_cost = slice->cost < least_cost ? slice->cost : least_cost;
        carried_cost = slice->cost > carried_cost ? slice->cost : carried_cost;
      }
  plan_distances (plan, class, least_cost);
  if (carried_cost > class->cost * plan->delay / UINT8_MAX)
    plan->delay = carried_cost < class->cost
                      ? (uint8_t)(UINT8_MAX * carried_cost / class->cost)
                      : UINT8_MAX;
}

/* Output counts, since a slice that never ends must not hold it back.  */

static bool
follows_unseen_effect (const struct ncx_guesses *guesses,
                       const struct ncx_guessed_slice *slice)
{
  NCX_FOR_EACH_COVERED (block, guesses)
    NCX_FOR_EACH (op, block->ops)
      if (op->code >= NCX_OP_ALLOCATE && op->code <= NCX_OP_UNSUPPORTED
          && op->code != NCX_OP_END_OF_LIFE && !is_in_any_slice (guesses, op)
          && ncx_block_reaches (guesses, block, slice->start.block))
        return true;
  return false;
}

void
ncx_guesses_plan (struct ncx_guesses *guesses, const struct ncx_class *class)
{
  struct ncx_guess_plan *plan = &guesses->plan;
  if (class)
    leave_logging (guesses);
  plan->is_block = guesses->is_block;
  plan->slice_count = (uint8_t)guesses->slices.count;
  NCX_FOR_EACH (slice, guesses->slices)
    {
      plan->slices[slice_index] = (struct ncx_slice_shape){
        (uint8_t)slice->inputs.count, (uint8_t)slice->outputs.count,
        slice->is_floating,           (uint8_t)slice->needs,
        slice->is_mirrored,           slice->calls_clones
      };
      plan->touching |= slice->touches_memory << slice_index;
      plan->left |= (slice->why_left != NULL) << slice_index;
      if (!class && !follows_unseen_effect (guesses, slice))
        plan->certain |= 1u << slice_index;
    }
  if (class)
    plan_loop (guesses, class);
}
