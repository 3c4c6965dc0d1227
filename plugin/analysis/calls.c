/* Decide whether a loop may call code that cannot be seen.  That takes the
   clause `independent', which vouches only for what NCX does not know:

       y[i] = rate (x[i]);         taken on trust; the clause is advised
       y[i] = draw (generator);    taken on trust; the clause is not advised
       y[i] = rand ();             stays in order, even with the clause

   Without the clause, a call is admitted if a summary confines it to its
   arguments; that of another file's function is checked by the launch.

   Tests: testsuite/ncx.dg/parallel/advice.c, independent.c.  */

#include "analysis/calls.h"

#include "analysis/confined-calls.h"
#include "analysis/indices.h"
#include "analysis/simplify.h"
#include "libc/effects.h"

/* The function of the C library whose one state, a stream or a seed, all the
   calls that OP makes would share; or NULL.  */

static const char *
ordered_callee (const struct ncx_body *body, const struct ncx_op *op)
{
  if (!op->summary->is_library || !op->name)
    return op->summary->stateful_callee;
  int state = ncx_libc_state_argument (op->name);
  bool is_shared = state == NCX_STATE_HIDDEN
                   || (state >= 0 && state < op->operands.count
                       && !ncx_value_varies (body, op->operands.at[state]));
  return is_shared ? op->name : NULL;
}

/* Does CALL look like a function of data that belong to its iteration?  If it
   only returns or writes what its arguments do not decide, it has a state.  */

static bool
looks_stateless (const struct ncx_body *body, const struct ncx_op *call)
{
  bool has_input = false, has_output = call->result || call->effects.count;
  NCX_FOR_EACH (operand, call->operands)
    {
      bool is_own = ncx_value_varies (body, operand);
      bool is_written = operand->type.kind == NCX_TYPE_POINTER
                        && operand_index < call->argument_count
                        && !(operand_index < 64
                             && call->const_operands >> operand_index & 1);
      if (is_written && !is_own)
        return false;
      has_input |= is_own && !(is_written && operand->object);
      has_output |= is_written;
    }
  return has_input && has_output;
}

bool
ncx_call_may_have_note (const struct ncx_body *body, const struct ncx_op *call)
{
  return call->is_foreign && !body->root->is_automatic
         && call->argument_count <= NCX_SUMMARY_EXTENTS
         && (call->callee
             || !ncx_value_varies (body,
                                   call->operands.at[call->argument_count]));
}

static bool
refuse_ordered (struct ncx_plan *plan, const struct ncx_op *call,
                const char *callee)
{
  ncx_plan_refuse (
      plan,
      ncx_arena_format ("it calls '%s', whose calls must keep their order",
                        callee),
      "make the calls in a loop of their own, with the values in an array",
      call, "the call is here");
  plan->refusal.other_directive = NCX_TRY_SPECULATE;
  return false;
}

static bool
admit_call (struct ncx_plan *plan, const struct ncx_op *call)
{
  const char *callee = ordered_callee (plan->body, call);
  if (callee)
    return refuse_ordered (plan, call, callee);
  if (plan->body->root->is_independent
      || (looks_stateless (plan->body, call)
          && ncx_plan_suppose (
              plan, NULL,
              ncx_arena_format ("no call of %s affects another", call->text))))
    return true;
  return ncx_plan_refuse (
      plan,
      ncx_arena_format ("it calls %s, whose effects are unknown", call->text),
      call->code == NCX_OP_RELEASE ? "free the memory in a loop of its own"
      : call->summary->obstacle && !call->summary->is_library
          ? "move the call out of the loop"
      : !call->summary->is_library
          ? "the function cannot be inlined; move the call out of the loop"
          : "call a function that is defined in this file, or move the call "
            "out of the loop",
      call, "the call is here");
}

bool
ncx_plan_admit_calls (struct ncx_plan *plan)
{
  NCX_VECTOR (struct ncx_op *) confined = { 0 };
  NCX_FOR_EACH_OP (op, plan->body)
    if (op->code == NCX_OP_CALL
        && (op->is_confined
            || (ncx_call_may_have_note (plan->body, op)
                && looks_stateless (plan->body, op)))
        && !plan->body->root->is_independent
        && !ordered_callee (plan->body, op))
      NCX_PUSH (confined, op);
  NCX_FOR_EACH (call, confined)
    ncx_call_give_effects (
        plan->body, call,
        (struct ncx_permission){ .reads
                                 = NCX_SUMMARY_ABORTS | NCX_SUMMARY_NEEDS });
  NCX_FOR_EACH_OP (op, plan->body)
    if ((op->code == NCX_OP_CALL
         || (op->code == NCX_OP_RELEASE
             && !ncx_address_is_local (plan->body, op->operands.at[0])))
        && !admit_call (plan, op))
      return false;
  return true;
}

bool
ncx_plan_require_callees (struct ncx_plan *plan)
{
  NCX_FOR_EACH_OP (call, plan->body)
    NCX_FOR_EACH (answer, call->operands)
      {
        if (!call->is_foreign || !answer->definition
            || !answer->definition->asks_callee)
          continue;
        if (!ncx_body_is_invariant (plan->body, answer))
          return ncx_plan_refuse (
              plan,
              ncx_arena_format ("it calls %s, whose effects are unknown",
                                call->text),
              "load the pointer in front of the loop", call,
              "the call is here");
        if (answer->definition->operands.at[1]->constant
            >= NCX_SUMMARY_EXTENTS)
          continue;
        ncx_plan_require (
            plan, (struct ncx_bound){
                      ncx_poly_invariant (answer), ncx_poly_constant (0),
                      ncx_poly_constant (NCX_ANY_EXTENT), NULL, call });
        plan->flags |= NCX_NEST_UNEVEN;
        plan->checked_call = plan->checked_call ? plan->checked_call : call;
      }
  return true;
}
