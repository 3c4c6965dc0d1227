/* Classify the scalars that pass from one trip of the root to the next.  Each
   piece of the loop computes a partial result, and the runtime merges those.

       s += x;                 a reduction; a floating one needs a clause
       if (x > m) m = x;       an extremum, see extrema.c
       ok = ok && x;           a flag, see flags.c
       last = x;               private, with its last value kept

   The class is read from the variable's web, the SSA values that it passes
   through in a trip.  A variable that fits no class refuses the loop.  */

#include "analysis/carried/carried.h"

#include "analysis/carried/extrema.h"
#include "analysis/carried/flags.h"
#include "analysis/simplify.h"
#include "analysis/carried/sums.h"

struct ncx_carried *
ncx_carried_add (struct ncx_plan *plan, struct ncx_op *phi,
                 enum ncx_merge merge)
{
  struct ncx_carried *carried = NCX_NEW (struct ncx_carried);
  *carried = (struct ncx_carried){ .number = plan->carried.count,
                                   .phi = phi,
                                   .merge = merge,
                                   .buffer = NCX_NONE,
                                   .start = phi->operands.at[0] };
  if (ncx_type_is_long_double (phi->result->type))
    carried->take = NCX_LONG_DOUBLE;
  NCX_PUSH (plan->carried, carried);
  return carried;
}

static bool
is_settled (const struct ncx_plan *plan, const struct ncx_op *phi)
{
  NCX_FOR_EACH (carried, plan->carried)
    if (carried->phi == phi)
      return true;
  return ncx_induction_of (phi) != NULL;
}

static bool
accumulates (const struct ncx_op *op)
{
  return op->code == NCX_OP_CONVERT || ncx_merge_of (op) >= 0;
}

/* The operand of the binary NODE that is not the running value, or NULL.  */

static struct ncx_value *
term_of (const struct ncx_web *web, const struct ncx_op *node)
{
  bool left = ncx_web_has (web, node->operands.at[0]);
  bool right = ncx_web_has (web, node->operands.at[1]);
  if (left == right || (right && node->code == NCX_OP_SUBTRACT))
    return NULL;
  return node->operands.at[left];
}

static bool
is_operation (const struct ncx_op *node)
{
  return node->code != NCX_OP_PHI && node->code != NCX_OP_CONVERT;
}

/* Sums and bit operations commute with truncation, so they may be done in any
   wider type.  An integer comparison must see true values.  */

static bool
keeps_precision (const struct ncx_web *web, const struct ncx_op *node,
                 int merge)
{
  struct ncx_type own = web->phi->result->type, type = node->result->type;
  if (merge < NCX_MERGE_MIN_SIGNED || merge > NCX_MERGE_MAX_UNSIGNED)
    return type.kind == own.kind && type.bits >= own.bits;
  if (!is_operation (node))
    return ncx_type_includes (type, own);
  return ncx_type_includes (own, ncx_value_strip (term_of (web, node))->type);
}

/* The one operation that WEB repeats, or NULL.  */

static const struct ncx_op *
repeated_operation (const struct ncx_web *web)
{
  const struct ncx_op *first = NULL;
  NCX_FOR_EACH (node, web->nodes)
    {
      if (!is_operation (node))
        continue;
      if (!first)
        first = node;
      if (!term_of (web, node) || ncx_merge_of (node) != ncx_merge_of (first)
          || (ncx_merge_of (node) == NCX_MERGE_BEST_REAL
              && node->code != first->code))
        return NULL;
    }
  if (!first || web->is_tangled || web->users.count || web->updates.count)
    return NULL;
  NCX_FOR_EACH (node, web->nodes)
    if (!keeps_precision (web, node, ncx_merge_of (first)))
      return NULL;
  return first;
}

static void
reduce_integers (struct ncx_plan *plan, const struct ncx_web *web,
                 enum ncx_merge merge)
{
  struct ncx_type type = web->phi->result->type;
  if (merge >= NCX_MERGE_MIN_SIGNED && !type.is_signed)
    merge = merge == NCX_MERGE_MIN_SIGNED   ? NCX_MERGE_MIN_UNSIGNED
            : merge == NCX_MERGE_MAX_SIGNED ? NCX_MERGE_MAX_UNSIGNED
                                            : merge;
  struct ncx_carried *carried = ncx_carried_add (plan, web->phi, merge);
  if (merge == NCX_MERGE_ADD || merge == NCX_MERGE_XOR
      || merge == NCX_MERGE_MULTIPLY)
    carried->start = ncx_constant_new (type, merge == NCX_MERGE_MULTIPLY);
  NCX_FOR_EACH (node, web->nodes)
    node->must_wrap = true;
}

/* The terms go to the runtime, and the variable just passes through.  */

static void
reduce_reals (struct ncx_plan *plan, const struct ncx_web *web)
{
  struct ncx_carried *carried
      = ncx_carried_add (plan, web->phi, NCX_MERGE_SUM);
  carried->buffer = ncx_plan_add_buffer (plan);
  NCX_FOR_EACH (node, web->nodes)
    if (is_operation (node))
      ncx_term_insert (node, node, term_of (web, node), NULL, carried->buffer);
  web->phi->operands.at[1] = web->phi->result;
}

static bool
refuse_order (struct ncx_plan *plan, const struct ncx_web *web,
              const struct ncx_op *operation)
{
  const char *name = ncx_value_describe (web->phi->result);
  return ncx_plan_refuse (
      plan,
      ncx_arena_format ("the floating-point sum %s must keep its order", name),
      "store the terms in an array, and add them up in a loop of their own",
      operation, ncx_arena_format ("%s is updated here", name));
}

static const struct ncx_op *
last_update (const struct ncx_op *phi)
{
  const struct ncx_op *op = phi->operands.at[1]->definition;
  for (int steps = 0; op && op->code == NCX_OP_PHI && steps < 16; steps++)
    op = op->operands.at[op->operands.count - 1]->definition;
  return op && op->place.line ? op : NULL;
}

static bool
refuse (struct ncx_plan *plan, const struct ncx_web *web)
{
  const char *name = ncx_value_describe (web->phi->result);
  const struct ncx_promoted_scalar *scalar
      = ncx_promoted_scalar_of (plan, web->phi);
  bool is_in_clause
      = ncx_loop_reduces (plan->body->root, scalar ? scalar->load : web->phi);
  ncx_plan_refuse (
      plan,
      ncx_arena_format ("each iteration needs the value of %s from the one "
                        "before",
                        name),
      is_in_clause
          ? NCX_REDUCTION_LIMITS
          : ncx_arena_format ("compute %s from the loop's counter, or move "
                              "what needs it into a loop of its own",
                              name),
      last_update (web->phi), ncx_arena_format ("%s is written here", name));
  if (web->users.count)
    {
      plan->refusal.second = web->users.at[0]->place;
      plan->refusal.second_role
          = ncx_arena_format ("%s is read here, by the next iteration", name);
    }
  plan->refusal.blames_hoisting = scalar != NULL;
  return false;
}

/* What a reduction clause would call the variable of PHI.  */

static const char *
summand_name (const struct ncx_plan *plan, const struct ncx_op *phi)
{
  const struct ncx_promoted_scalar *scalar
      = ncx_promoted_scalar_of (plan, phi);
  const char *name = phi->result->name ? phi->result->name : "SUM";
  return scalar ? ncx_summand_spell (scalar->load, false) : name;
}

/* Settle a variable that the loop reads.  */

static bool
classify (struct ncx_plan *plan, const struct ncx_web *plain)
{
  const struct ncx_web *web
      = ncx_web_find (plan->body, plain->phi, accumulates);
  const struct ncx_op *operation = repeated_operation (web);
  int merge = operation ? ncx_merge_of (operation) : -1;
  if (merge >= 0 && merge < NCX_MERGE_SUM)
    {
      reduce_integers (plan, web, (enum ncx_merge)merge);
      if (operation->code == NCX_OP_MIN || operation->code == NCX_OP_MAX)
        ncx_web_defer_extremum (web, operation->code);
      return true;
    }
  if (merge < 0)
    return ncx_settle_extremum (plan, plain) || ncx_settle_flag (plan, plain)
           || refuse (plan, plain);

  if (!ncx_web_is_linear (plan->body, web)
      || !ncx_plan_merges (plan, operation->result->type)
      || (merge == NCX_MERGE_BEST_REAL
          && ncx_type_is_long_double (operation->result->type)
          && !ncx_type_is_long_double (web->phi->result->type)))
    return refuse (plan, plain);
  if (merge == NCX_MERGE_BEST_REAL)
    ncx_settle_real_extremum (plan, web, operation);
  else if (ncx_phi_is_summand (plan, web->phi)
           || ncx_plan_suppose (plan, summand_name (plan, web->phi), NULL))
    reduce_reals (plan, web);
  else
    return refuse_order (plan, web, operation);
  return true;
}

/* Settle a variable that is only written.  Its old value is no argument of the
   kernel: it may never have been set, and ranks compare their arguments.  */

static void
keep_last (struct ncx_plan *plan, const struct ncx_web *web)
{
  struct ncx_carried *carried
      = ncx_carried_add (plan, web->phi, NCX_MERGE_LAST);
  carried->stamp = ncx_web_stamp (web);
  carried->start = ncx_value_new (NCX_VALUE_UNDEFINED, web->phi->result->type);
}

/* Variables that are only written go last, since an extremum may claim them as
   its index.  Phis added meanwhile are stamps.  */

bool
ncx_plan_find_carried (struct ncx_plan *plan)
{
  struct ncx_block *header = plan->body->root->header;
  int count = header->phis.count;
  for (int pass = 0; pass < 2; pass++)
    for (int i = 0; i < count; i++)
      {
        struct ncx_op *phi = header->phis.at[i];
        if (is_settled (plan, phi))
          continue;
        const struct ncx_web *web = ncx_web_find (plan->body, phi, NULL);
        if (web->is_tangled || phi->result->type.size > 32)
          return refuse (plan, web);
        if (web->users.count && !classify (plan, web))
          return false;
        if (pass == 1)
          keep_last (plan, web);
      }
  return true;
}
