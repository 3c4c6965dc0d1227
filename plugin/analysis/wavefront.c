/* Plan two loops, neither of which is parallel, as a wavefront.

       for (i = 1; i <= n; i++)             the rows
         {
           diagonal = row[0], row[0] = i;   openers
           for (j = 1; j <= m; j++)         the columns; `diagonal' is a row
             {                              state
               above = row[j];
               row[j] = best (diagonal, above, row[j - 1]);
               diagonal = above;
             }
         }

   The kernel is the ordinary one, for any box.  The runtime runs the pieces of
   a row from left to right, each after the rows above have gone SKEW columns
   past it.  So memory/conflicts.c need exclude only the conflicts that lead
   further to the left than that.

   Each piece of a row repeats what the columns need of the code in front of
   them.  The rest of that code, the openers, runs in the first piece alone.  A
   scalar that passes from column to column is kept with its row between
   pieces.  Scratch must be filled afresh at each point.

   Tests: testsuite/ncx.dg/parallel/wavefronts.c.  */

#include "analysis/wavefront.h"

#include "analysis/box.h"
#include "analysis/memory/conflicts.h"
#include "analysis/simplify.h"

/* With fewer rows or columns, threads would mostly wait.  */
enum
{
  FEWEST_TRIPS = 24
};

static bool
is_short (const struct ncx_loop *loop)
{
  int64_t last, step;
  return ncx_poly_is_constant (loop->trips->counter->b, &last)
         && ncx_poly_is_constant (loop->trips->counter->c, &step)
         && last < (FEWEST_TRIPS - 1) * step;
}

static bool
find_row_states (struct ncx_wavefront *wavefront)
{
  NCX_FOR_EACH (phi, wavefront->columns->header->phis)
    if (!ncx_induction_of (phi) && !ncx_phi_relays_carried (phi))
      {
        if (phi->result->type.size > NCX_ROW_STATE_SIZE)
          return false;
        NCX_PUSH (wavefront->row_states, phi);
      }
  return true;
}

/* Does each object of the loop's own live within one point?  */

static bool
has_locals_of_points (const struct ncx_plan *plan)
{
  const struct ncx_loop *columns = plan->wavefront->columns;
  NCX_FOR_EACH_OP (op, plan->body)
    NCX_FOR_EACH (operand, op->operands)
      if (operand->object && ncx_body_owns (plan->body, operand->object)
          && !ncx_loop_contains (columns, op->block->loop))
        return false;
  return true;
}

/* Give MARK to VALUE, and to all of the ROOT's own that goes into it.  */

static void
require (struct ncx_value *value, const struct ncx_loop *root, int mark)
{
  const struct ncx_op *op = value->definition;
  if (!op || !op->block || op->block->loop != root || value->mark == mark)
    return;
  value->mark = mark;
  NCX_FOR_EACH (operand, op->operands)
    require (operand, root, mark);
}

static bool
is_row_state (const struct ncx_wavefront *wavefront, const struct ncx_op *phi)
{
  NCX_FOR_EACH (state, wavefront->row_states)
    if (state == phi)
      return true;
  return false;
}

/* Mark the root's values that every piece of a row needs.  */

static int
mark_repeated (const struct ncx_plan *plan)
{
  const struct ncx_loop *root = plan->body->root;
  int mark = ncx_mark_new ();
  NCX_FOR_EACH_PHI (phi, plan->body)
    NCX_FOR_EACH (operand, phi->operands)
      if (operand_index > 0 || !is_row_state (plan->wavefront, phi))
        require (operand, root, mark);
  NCX_FOR_EACH_OP (op, plan->body)
    if (op->block->loop != root || op->code >= NCX_OP_BRANCH)
      NCX_FOR_EACH (operand, op->operands)
        require (operand, root, mark);
  return mark;
}

/* False if the root touches memory after its columns.  */

static bool
find_openers (struct ncx_plan *plan)
{
  struct ncx_wavefront *wavefront = plan->wavefront;
  int mark = mark_repeated (plan);
  NCX_FOR_EACH_OP (op, plan->body)
    {
      if (op->block->loop != plan->body->root || op->code >= NCX_OP_BRANCH)
        continue;
      if (op->effects.count
          && ncx_block_dominates (wavefront->columns->header, op->block))
        return false;
      bool is_repeated = op->result && op->result->mark == mark;
      if (!is_repeated)
        NCX_PUSH (wavefront->openers, op);
      NCX_FOR_EACH (effect, op->effects)
        if (effect->reference)
          effect->reference->is_repeated |= is_repeated;
    }
  return true;
}

static bool
has_shape (struct ncx_plan *plan)
{
  struct ncx_loop *root = plan->body->root, *columns = root->children.at[0];
  plan->wavefront->columns = columns;
  return ncx_box_can_cut (plan, columns) && !is_short (root)
         && !is_short (columns) && has_locals_of_points (plan)
         && find_row_states (plan->wavefront) && find_openers (plan);
}

/* A clause or a trace shows only that nothing passes between rows, and a
   worker runs pieces of several rows by turns.  */

static bool
has_copies_for_points (const struct ncx_plan *plan)
{
  NCX_FOR_EACH (reference, plan->references)
    if (reference->private_array
        && (reference->private_array->shift
            || !ncx_loop_contains (plan->wavefront->columns, reference->loop)))
      return false;
  return true;
}

/* Only the launch can tell that the rows behind pointers are apart.  Any other
   doubt means that the nest is likely to be no wavefront.  */

static bool
is_likely (const struct ncx_plan *plan)
{
  return !plan->is_doubtful || !plan->doubted || !plan->doubted->home;
}

bool
ncx_plan_test_wavefront (struct ncx_plan *plan)
{
  plan->flags |= NCX_NEST_WAVEFRONT;
  if (has_shape (plan) && ncx_plan_test_root (plan)
      && has_copies_for_points (plan) && is_likely (plan))
    return true;
  return !plan->refusal.reason
         && ncx_plan_refuse (plan, "it is no wavefront", NULL, NULL, NULL);
}
