/* Compute a maximum of magnitudes, such as `m = fmax (m, fabs (x))', on the
   integers that have the same bits.  Those are in the same order, and GCC
   vectorises their maximum.  */

#include "analysis/carried/magnitudes.h"

#include "analysis/carried/branches.h"

#include <string.h>

static bool
is_magnitude (struct ncx_value *value, struct ncx_type type)
{
  value = ncx_value_strip (value);
  const struct ncx_op *op = ncx_value_defined_by (value, NCX_OP_PURE);
  return op && op->name && strcmp (op->name, "abs_expr") == 0
         && ncx_type_includes (type, value->type);
}

/* The candidate's bits, or those of a loser if it is a NaN or less than the
   INITIAL value.  That comparison raises FE_INVALID where the user's does.  */

static struct ncx_value *
rank_of (const struct ncx_meeting *meeting, struct ncx_value *initial,
         struct ncx_type bits)
{
  struct ncx_op *next = meeting->choice;
  struct ncx_value *x
      = ncx_value_insert (next, NCX_OP_CONVERT, initial->type,
                          ncx_value_strip (meeting->candidate), NULL);
  struct ncx_value *may_win
      = next->code == NCX_OP_SELECT
            ? ncx_value_insert (next, NCX_OP_EQUAL, ncx_type_truth, x, x)
            : ncx_value_insert (next, NCX_OP_GREATER_EQUAL, ncx_type_truth, x,
                                initial);
  struct ncx_value *mask = ncx_value_insert (
      next, NCX_OP_SUBTRACT, bits,
      ncx_value_insert (next, NCX_OP_CONVERT, bits, may_win, NULL),
      ncx_constant_new (bits, 1));
  return ncx_value_insert (
      next, NCX_OP_OR, bits,
      ncx_value_insert (next, NCX_OP_BITCAST, bits, x, NULL), mask);
}

/* Make the shadow of UPDATE's node the greater of its two values.  */

static void
take_greater (const struct ncx_update *update, struct ncx_op *choice)
{
  struct ncx_op *shadow = update->node->result->shadow->definition;
  struct ncx_value *rank = shadow->operands.at[update->number];
  if (choice->code == NCX_OP_SELECT)
    {
      shadow->code = NCX_OP_MAX;
      shadow->operands.at[0] = shadow->operands.at[--shadow->operands.count];
      return;
    }

  struct ncx_value *greater = NULL;
  NCX_FOR_EACH (from, shadow->block->predecessors)
    if (from_index != update->number
        && ncx_branch_governs (choice->block, shadow->block, from))
      greater = shadow->operands.at[from_index]
          = ncx_value_insert (choice, NCX_OP_MAX, rank->type,
                              shadow->operands.at[from_index], rank);
  shadow->operands.at[update->number] = greater;
  choice->operands.at[0] = ncx_constant_new (ncx_type_truth, 1);
}

bool
ncx_settle_magnitude (struct ncx_plan *plan, struct ncx_carried *carried,
                      const struct ncx_web *web,
                      const struct ncx_meeting *meetings)
{
  struct ncx_type real = web->phi->result->type, bits = ncx_type_long;
  bits.size = real.size;
  bits.bits = 8 * real.size;
  if (real.kind != NCX_TYPE_REAL
      || (carried->take & ~NCX_EQUAL) != NCX_GREATER)
    return false;
  for (int i = 0; i < web->updates.count; i++)
    if (!is_magnitude (meetings[i].candidate, real))
      return false;

  NCX_VECTOR (struct ncx_value *) ranks = { 0 };
  for (int i = 0; i < web->updates.count; i++)
    NCX_PUSH (ranks, rank_of (&meetings[i], carried->start, bits));
  carried->magnitude
      = ncx_web_shadow (web, ncx_constant_new (bits, -1), ranks.at);
  NCX_FOR_EACH (update, web->updates)
    take_greater (update, meetings[update_index].choice);
  web->phi->operands.at[1] = web->phi->result;

  /* Only fmax gets past an initial NaN.  */
  carried->can_change
      = meetings[0].choice->code == NCX_OP_SELECT
            ? ncx_constant_new (ncx_type_truth, 1)
            : ncx_body_compute (plan->body, NCX_OP_EQUAL, ncx_type_truth,
                                carried->start, carried->start);
  return true;
}
