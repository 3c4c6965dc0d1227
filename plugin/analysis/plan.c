/* Plan one loop as the root of a nest, or refuse it with a reason.

   The steps rewrite a private copy of the loop, in this order:

       hoist.c, promote.c     invariants move out, and scalars out of memory
       checks.c               so do exits that depend on invariants alone
       trips.c                induction variables and trip counts
       memory/row-sums.c      a clause's rows are addressed as one flat array
       references.c           each address as a polynomial (forms.c)
       carried/carried.c      how scalars that cross trips are merged
       wavefront.c            if that is asked for, what a row's pieces share
       memory/conflicts.c     proofs or tests that trips are independent
       widen.c                subscripts under branches in 64 bits
       box.c                  inner loops that can be split too, and the work
       memory/own-scratch.c   small private arrays become locals of the kernel

   A step may assume what it cannot prove, if it adds the run-time test.  When
   a hoisted load is what conflicts, the plan is made again with less hoisting.
   One that calls libm is also tried with its short inner loops unrolled.
   describe/describe.c then writes the plan as tables for the runtime.  */

#include "analysis/plan.h"

#include "analysis/box.h"
#include "analysis/calls.h"
#include "analysis/carried/carried.h"
#include "analysis/checks.h"
#include "analysis/memory/conflicts.h"
#include "analysis/memory/dependence.h"
#include "analysis/memory/own-scratch.h"
#include "analysis/memory/private-clause.h"
#include "analysis/memory/row-sums.h"
#include "analysis/forms.h"
#include "analysis/hoist.h"
#include "analysis/carried/keys.h"
#include "analysis/references.h"
#include "analysis/simplify.h"
#include "analysis/trips.h"
#include "analysis/unroll.h"
#include "analysis/wavefront.h"
#include "analysis/widen.h"
#include "model/verify.h"
#include "ncx-abi-libm.h"

#include <string.h>
#include "ncx-abi-queue.h"

/* Analysis is quadratic in places, so this keeps a nest to seconds.  */
enum
{
  MAX_OPERATIONS = 400000
};

bool
ncx_plan_refuse (struct ncx_plan *plan, const char *reason, const char *advice,
                 const struct ncx_op *op, const char *role)
{
  plan->refusal = (struct ncx_refusal){ .reason = reason, .advice = advice };
  if (op && op->place.line)
    {
      plan->refusal.first = op->place;
      plan->refusal.first_role = role;
    }
  return false;
}

bool
ncx_plan_suppose (struct ncx_plan *plan, const char *summand,
                  const char *condition)
{
  bool is_new = true;
  NCX_FOR_EACH (old, plan->suppositions)
    is_new &= strcmp (old->summand ? old->summand : old->condition,
                      summand ? summand : condition)
              != 0;
  if (is_new)
    {
      struct ncx_supposition *fresh = NCX_NEW (struct ncx_supposition);
      *fresh = (struct ncx_supposition){ summand, condition };
      NCX_PUSH (plan->suppositions, fresh);
    }
  return plan->body->root->supposes_clauses;
}

struct ncx_induction *
ncx_induction_of (const struct ncx_op *phi)
{
  NCX_FOR_EACH (induction, phi->block->loop->trips->inductions)
    if (induction->phi == phi)
      return induction;
  return NULL;
}

struct ncx_promoted_scalar *
ncx_promoted_scalar_of (const struct ncx_plan *plan, const struct ncx_op *phi)
{
  NCX_FOR_EACH (scalar, plan->scalars)
    if (scalar->phi == phi)
      return scalar;
  return NULL;
}

const char *
ncx_value_describe (const struct ncx_value *value)
{
  const char *name = value->object ? value->object->name : value->name;
  return name ? ncx_arena_format ("'%s'", name) : "a temporary";
}

static bool
admits_body (struct ncx_plan *plan)
{
  const struct ncx_body *body = plan->body;
  int operations = 0;
  NCX_FOR_EACH (block, body->blocks)
    {
      operations += block->ops.count;
      if (block->has_abnormal_edge || !body->is_reducible)
        return ncx_plan_refuse (plan, "a jump leads into the middle of a loop",
                                "use structured loops", NULL, NULL);
    }
  if (operations > MAX_OPERATIONS)
    return ncx_plan_refuse (
        plan,
        ncx_arena_format ("its body has more than %d operations",
                          MAX_OPERATIONS),
        "split it into several loops", NULL, NULL);
  NCX_FOR_EACH_OP (op, body)
    if (op->code == NCX_OP_UNSUPPORTED)
      return ncx_plan_refuse (plan,
                              ncx_arena_format ("it contains %s", op->text),
                              "move that out of the loop", op, "that is here");
  return ncx_plan_admit_calls (plan);
}

/* `independent' speaks of the iterations, but a scalar declared outside that
   an unseen function fills in would be shared by all workers.  */

static bool
shares_no_scalar_with_calls (struct ncx_plan *plan)
{
  NCX_FOR_EACH_OP (call, plan->body)
    NCX_FOR_EACH (argument, call->operands)
      NCX_FOR_EACH (reference, plan->references)
        if (call->code == NCX_OP_CALL && argument->object
            && argument->object->is_automatic && argument == reference->anchor
            && argument->object->size == reference->effect->size)
          return ncx_plan_refuse (
              plan,
              ncx_arena_format ("all iterations pass the address of %s to %s",
                                ncx_value_describe (argument), call->text),
              "declare the variable inside the loop", call,
              "the call is here");
  return true;
}

/* An unseen function would look for a promoted scalar or a private array where
 * it was. */

static bool
hides_nothing_from_calls (struct ncx_plan *plan)
{
  NCX_FOR_EACH_OP (call, plan->body)
    NCX_FOR_EACH (moved, plan->references)
      if (call->code == NCX_OP_CALL && moved->is_write
          && (!moved->loop || moved->private_array))
        return ncx_plan_refuse (
            plan,
            ncx_arena_format ("all iterations write %s, which %s may use",
                              ncx_reference_describe (moved), call->text),
            "use a variable of the loop's own", call, "the call is here");
  return true;
}

bool
ncx_op_exposes_address (const struct ncx_body *body, const struct ncx_op *op)
{
  if (op->code == NCX_OP_CONVERT || op->code == NCX_OP_BITCAST)
    return op->operands.at[0]->type.kind == NCX_TYPE_POINTER
           && op->result->type.kind != NCX_TYPE_POINTER;
  NCX_FOR_EACH (effect, op->effects)
    if (op->stores_address && effect->is_write
        && !ncx_address_is_local (body, op->operands.at[effect->operand]))
      return true;
  return false;
}

/* Does PLAN expose addresses only by storing pointers that it computes from
   its arguments?  Those are good on all ranks whose arguments are equal.  */

static bool
only_passes_pointers (const struct ncx_plan *plan)
{
  NCX_FOR_EACH_OP (op, plan->body)
    if (ncx_op_exposes_address (plan->body, op)
            ? op->code != NCX_OP_STORE
                  || op->operands.at[1]->type.kind != NCX_TYPE_POINTER
            : op->code >= NCX_OP_PURE && op->result
                  && op->result->type.kind == NCX_TYPE_POINTER)
      return false;
  return plan->body->locals.count == 0;
}

/* Does OP end normally, whatever it finds in arrays?  */

static bool
is_total (const struct ncx_body *body, const struct ncx_op *op)
{
  NCX_FOR_EACH (operand, op->operands)
    if (ncx_type_is_long_double (operand->type))
      return false;
  if (op->code == NCX_OP_DIVIDE || op->code == NCX_OP_REMAINDER)
    return ncx_body_is_invariant (body, op->operands.at[1]);
  if (op->code == NCX_OP_PURE)
    return op->name && !op->effects.count;
  return op->code <= NCX_OP_STORE || op->code >= NCX_OP_TERM
         || op->code == NCX_OP_END_OF_LIFE;
}

/* The assertions that OP may fail.  A callee is taken to have two.  */

static int
count_assertions (const struct ncx_op *op)
{
  if (op->code == NCX_OP_ABORT)
    return op->operands.count > 0;
  return op->code == NCX_OP_BULK && op->is_call && !op->is_foreign
                 && op->summary->traits & NCX_MAY_ABORT
             ? 2
             : 0;
}

/* The runtime finds the first failure as it finds the last errno.  */

static int
assertion_flags (const struct ncx_body *body)
{
  int count = 0, flags = 0;
  NCX_FOR_EACH_OP (op, body)
    {
      count += count_assertions (op);
      flags |= op->is_foreign ? NCX_NEST_CALLS_OTHER_FILES : 0;
    }
  flags |= count > 1 ? NCX_NEST_ASSERTS : 0;
  return flags ? flags | NCX_NEST_SETS_ERRNO : 0;
}

static void
find_flags (struct ncx_plan *plan)
{
  if (plan->body->locals.count == 0)
    plan->flags |= NCX_NEST_TOTAL;
  NCX_FOR_EACH_OP (op, plan->body)
    {
      if (!is_total (plan->body, op))
        plan->flags &= ~NCX_NEST_TOTAL;
      if (op->sets_errno)
        plan->flags |= NCX_NEST_SETS_ERRNO;
      if (op->code == NCX_OP_CALL)
        plan->flags |= NCX_NEST_OPAQUE | NCX_NEST_UNEVEN | NCX_NEST_SETS_ERRNO;
      if (op->code == NCX_OP_BULK && op->is_call && !op->summary->is_library)
        plan->flags |= NCX_NEST_UNEVEN;
      if (ncx_op_exposes_address (plan->body, op))
        plan->flags |= NCX_NEST_ADDRESSES;
    }
  if (plan->flags & NCX_NEST_ADDRESSES && only_passes_pointers (plan))
    plan->flags ^= NCX_NEST_ADDRESSES | NCX_NEST_PASSES_POINTERS;
  NCX_FOR_EACH (carried, plan->carried)
    if (carried->phi->result->type.kind == NCX_TYPE_POINTER)
      plan->flags |= NCX_NEST_ADDRESSES;
  if (plan->body->root->is_independent)
    plan->flags |= NCX_NEST_TRUSTED;
  plan->flags |= assertion_flags (plan->body);
}

/* As in `if (i > 0) a[i - 1]' with an unsigned i.  */

static void
relax_guarded_bounds (struct ncx_plan *plan)
{
  NCX_FOR_EACH (bound, plan->bounds)
    if (bound->op->block && bound->loop == bound->op->block->loop
        && !ncx_block_is_unconditional (bound->op->block)
        && ncx_bound_low_is_implied (plan, bound))
      bound->low = ncx_poly_constant (-NCX_HUGE);
}

static bool
analyse (struct ncx_plan *plan, bool cautious)
{
  const struct ncx_body *body = plan->body;
  ncx_body_check_step (body, "reading");
  if (!admits_body (plan))
    return false;
  ncx_plan_hoist (plan, cautious);
  if (!body->root->keeps_body_whole)
    ncx_plan_lift_checks (plan);
  ncx_body_check_step (body, "hoisting");
  ncx_plan_carry_keys (plan);
  ncx_body_check_step (body, "carrying keys");
  if (!ncx_plan_count_trips (plan))
    {
      plan->refusal.other_directive = NCX_TRY_SPECULATE;
      return false;
    }
  ncx_plan_require_checks (plan);
  ncx_body_check_step (body, "counting trips");
  ncx_privatise_named_scalars (plan);
  struct ncx_row_sums row_sums = ncx_row_sums_flatten (plan);
  ncx_plan_find_references (plan);
  if (!shares_no_scalar_with_calls (plan) || !ncx_plan_find_carried (plan)
      || !ncx_row_sums_privatise (plan, row_sums))
    return false;
  ncx_body_check_step (body, "merging carried values");
  if (!(plan->wavefront ? ncx_plan_test_wavefront (plan)
                        : ncx_plan_test_root (plan))
      || !hides_nothing_from_calls (plan))
    return false;
  ncx_body_check_step (body, "testing dependences");

  relax_guarded_bounds (plan);
  ncx_body_widen_subscripts (plan->body);
  ncx_body_remove_dead (plan->body);
  find_flags (plan);
  ncx_plan_find_box (plan);
  ncx_plan_own_scratch (plan);
  ncx_body_check_step (body, "finding the box");
  return true;
}

enum variant
{
  AS_WRITTEN,
  UNROLLED,
  WAVEFRONT
};

static struct ncx_plan *
attempt (const struct ncx_function *function, struct ncx_loop *loop,
         enum variant variant, bool cautious)
{
  struct ncx_plan *plan = NCX_NEW (struct ncx_plan);
  plan->body = ncx_body_copy (function, loop);
  plan->merges_long_doubles = true;
  if (variant == WAVEFRONT)
    plan->wavefront = NCX_NEW (struct ncx_wavefront);
  if (variant == UNROLLED && !ncx_body_unroll_for_libm (plan->body))
    ncx_plan_refuse (plan, "it has nothing to unroll", NULL, NULL, NULL);
  else
    analyse (plan, cautious);
  return plan;
}

/* An element that was taken for a scalar may belong to a scratch array or a
   histogram, so a refusal that involves one earns a second try.  */

static struct ncx_plan *
make (const struct ncx_function *function, struct ncx_loop *loop,
      enum variant variant)
{
  struct ncx_plan *plan = attempt (function, loop, variant, false);
  if (!plan->refusal.blames_hoisting)
    return plan;
  struct ncx_plan *cautious = attempt (function, loop, variant, true);
  if (!cautious->refusal.reason)
    return cautious;
  NCX_FOR_EACH (supposition, cautious->suppositions)
    NCX_PUSH (plan->suppositions, supposition);
  return plan;
}

/* Strips go along the last loop of the box.  Could they do better if short
   loops, inside it or that one itself, were unrolled?  */

static bool
may_gain_unrolled (const struct ncx_plan *plan)
{
  const struct ncx_loop *last = plan->box.at[plan->box.count - 1];
  const struct ncx_value *trips = last->trips->count;
  return last->children.count
         || (last->parent && trips->kind == NCX_VALUE_CONSTANT
             && trips->constant < NCX_MIN_LANES);
}

struct ncx_plan *
ncx_plan_make (const struct ncx_function *function, struct ncx_loop *loop)
{
  struct ncx_plan *plan = make (function, loop, AS_WRITTEN);
  if (!ncx_plan_is_surely_parallel (plan) || !may_gain_unrolled (plan))
    return plan;
  struct ncx_plan *unrolled = make (function, loop, UNROLLED);
  return ncx_plan_is_surely_parallel (unrolled)
                 && !((unrolled->flags ^ plan->flags) & NCX_NEST_REORDERS)
             ? unrolled
             : plan;
}

struct ncx_plan *
ncx_plan_make_wavefront (const struct ncx_function *function,
                         struct ncx_loop *loop)
{
  return make (function, loop, WAVEFRONT);
}
