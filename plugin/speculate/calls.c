/* Find how a clone can make each call of the file's own functions (calls.h),
   from their summaries and their models.  In

       while (fgets (line, sizeof line, file))
         { int n = 0;  if (match (pattern, line, &n)) ... }

   the recursive `match' reads a string and adds to *N.  It is called directly,
   on copies of LINE and N.  A search that writes `board[row]' could store
   anywhere on a wrong guess, and so is cloned.  */

#include "speculate/calls.h"

#include "analysis/simplify.h"
#include "speculate/copies.h"
#include "speculate/stability.h"

enum
{
  MOST_OPERATIONS = 20000 /* Of the clones for one call.  */
};

/* A function with a directive may have been rewritten.  The region's own has
   not, and has a plain copy to recur into.  */

static bool
can_be_read (const struct ncx_guesses *guesses, const struct ncx_op *call)
{
  const struct ncx_callee_model *callee = guesses->find_callee (call);
  return callee
         && (!(call->summary->traits & NCX_MAY_LAUNCH)
             || (callee->is_caller && guesses->has_plain_copy));
}

/* Clones run in the locale of the user's thread.  */

static enum ncx_cloning
call_cloning (const struct ncx_guesses *guesses, const struct ncx_op *op)
{
  if (ncx_op_uses_ctype (op)
      || (ncx_op_is_pure (op)
          && guesses->freedom_of (op) == NCX_CALL_ANYWHERE))
    return NCX_CLONING_KEEPS;
  if (ncx_op_is_imitated_exactly (op))
    return NCX_CLONING_IMITATES;
  if (op->summary->is_library)
    return op->summary->traits & (NCX_MAY_PRINT | NCX_MAY_EXIT)
               ? NCX_CLONING_ENDS
               : NCX_CLONING_FAILS;
  return can_be_read (guesses, op) ? NCX_CLONING_CALLS : NCX_CLONING_FAILS;
}

enum ncx_cloning
ncx_op_cloning (const struct ncx_guesses *guesses,
                const struct ncx_callee_model *callee, const struct ncx_op *op)
{
  NCX_FOR_EACH (operand, op->operands)
    if (operand->object && operand->object->is_thread_local)
      return NCX_CLONING_FAILS;
  if (op->code == NCX_OP_END_OF_LIFE || op->code >= NCX_OP_BRANCH
      || ncx_callee_returns_at (callee, op))
    return NCX_CLONING_SKIPS;
  if (op->code == NCX_OP_ABORT)
    return NCX_CLONING_ENDS;
  if (op->is_call)
    return call_cloning (guesses, op);
  if (op->code == NCX_OP_LOAD || op->code == NCX_OP_STORE)
    return ncx_access_is_word (op) ? NCX_CLONING_MIRRORS : NCX_CLONING_FAILS;
  return op->code == NCX_OP_BULK ? NCX_CLONING_IMITATES
         : ncx_op_is_pure (op)   ? NCX_CLONING_KEEPS
                                 : NCX_CLONING_FAILS;
}

static void
add_callee (struct ncx_user_call *call, const struct ncx_callee_model *callee)
{
  NCX_FOR_EACH (old, call->callees)
    if (old == callee)
      return;
  NCX_PUSH (call->callees, callee);
}

/* List the functions that CALL reaches.  False if one cannot be cloned.  */

static bool
find_callees (const struct ncx_guesses *guesses, struct ncx_user_call *call)
{
  int operations = 0;
  if (!guesses->may_clone_callees || !can_be_read (guesses, call->op))
    return false;
  add_callee (call, guesses->find_callee (call->op));
  NCX_FOR_EACH_CALLED_OP (op, callee, call)
    {
      enum ncx_cloning cloning = ncx_op_cloning (guesses, callee, op);
      if (cloning == NCX_CLONING_FAILS || block->has_abnormal_edge
          || ++operations > MOST_OPERATIONS)
        return false;
      if (cloning == NCX_CLONING_CALLS)
        add_callee (call, guesses->find_callee (op));
    }
  return true;
}

/* Is POINTER a parameter, or the address of a local variable?  If MAY_MOVE, it
   may also be a fixed distance from there.  */

static bool
is_fixed (struct ncx_value *pointer, bool may_move)
{
  int64_t offset;
  const struct ncx_value *base = ncx_address_split (pointer, &offset);
  return (may_move || !offset)
         && (base->object ? base->object->is_automatic
                          : base->kind == NCX_VALUE_INPUT);
}

/* Whatever the data, does OP of a callee write only where it would with any
   other?  */

static bool
writes_fixed_places (const struct ncx_op *op)
{
  if (!op->is_call)
    return !ncx_op_writes (op) || is_fixed (op->operands.at[0], true);
  if (op->summary->is_library)
    return op->code == NCX_OP_CALL ? !op->summary->writes
                                   : !ncx_op_writes (op);
  NCX_FOR_EACH (operand, op->operands)
    if (op->summary->writes >> operand_index & 1 && !is_fixed (operand, false))
      return false;
  return true;
}

/* Could OP of a callee tell a variable from its copy?  */

static bool
sees_address (const struct ncx_op *op)
{
  if (op->is_call || !op->result || op->code == NCX_OP_LOAD
      || op->result->type.kind == NCX_TYPE_POINTER)
    return false;
  bool is_relative = ncx_op_is_comparison (op) || op->code == NCX_OP_SUBTRACT;
  NCX_FOR_EACH (operand, op->operands)
    if (operand->type.kind == NCX_TYPE_POINTER
        && !ncx_value_is_constant (operand, 0))
      {
        struct ncx_values origins = ncx_address_origins (operand, NULL);
        NCX_FOR_EACH (origin, origins.all)
          if (!is_relative || origin->kind != NCX_VALUE_INPUT)
            return true;
      }
  return false;
}

static bool
takes_copies (const struct ncx_guesses *guesses,
              const struct ncx_user_call *call)
{
  const struct ncx_op *outermost = call->op;
  if (!guesses->may_call_callees || guesses->is_block || !call->callees.count
      || outermost->summary->traits
             & ~(NCX_ONLY_COMPUTES | NCX_MAY_DO_HARM | NCX_MAY_USE_THREAD)
      || ncx_summary_reaches_further (outermost->summary, true)
      || (outermost->result
          && outermost->result->type.kind == NCX_TYPE_POINTER))
    return false;
  NCX_FOR_EACH_CALLED_OP (op, callee, call)
    if (!writes_fixed_places (op) || sees_address (op))
      return false;
  return true;
}

/* Does POINTER point into a variable, whichever way it was computed?  */

static bool
is_named (struct ncx_value *pointer)
{
  struct ncx_values origins = ncx_address_origins (pointer, NULL);
  NCX_FOR_EACH (origin, origins.all)
    if (!origin->object)
      return false;
  return origins.all.count > 0;
}

static void
add_effect (struct ncx_op *op, struct ncx_effect effect)
{
  struct ncx_effect *added = NCX_NEW (struct ncx_effect);
  *added = effect;
  added->is_partial = true;
  NCX_PUSH (op->effects, added);
}

/* Argument NUMBER is taken to be read with each type that the callee reads
   through a pointer.  */

static void
describe_argument (struct ncx_op *op, int number)
{
  const struct ncx_summary *summary = op->summary;
  int extent = ncx_summary_extent (summary, number);
  for (int i = 0; i < summary->place_count; i++)
    if (!summary->places[i].variable
        && (!summary->places[i].is_write || summary->writes >> number & 1))
      add_effect (op, (struct ncx_effect){
                          .operand = number,
                          .size = summary->places[i].is_write
                                          && extent != NCX_ANY_EXTENT
                                      ? extent
                                      : 0,
                          .is_write = summary->places[i].is_write,
                          .alias_set = summary->places[i].alias_set });
}

static bool
may_write (const struct ncx_summary *summary)
{
  return summary->writes || ncx_summary_reaches_further (summary, true);
}

/* In a block, a call that only reads runs in place instead.  */

static void
find_call (struct ncx_guesses *guesses, struct ncx_op *op)
{
  struct ncx_user_call *call = NCX_NEW (struct ncx_user_call);
  call->op = op;
  call->only_reads = guesses->may_call_callees
                     && !(op->summary->traits & ~NCX_ONLY_COMPUTES);
  if (op->operands.count > NCX_SUMMARY_ARGUMENTS
      || (guesses->is_block && !may_write (op->summary))
      || !find_callees (guesses, call))
    call->callees.count = 0;
  call->takes_copies = takes_copies (guesses, call);
  NCX_FOR_EACH (operand, op->operands)
    if (call->takes_copies && operand->type.kind == NCX_TYPE_POINTER
        && is_named (operand) && !ncx_op_goes_through (op, operand_index))
      describe_argument (op, operand_index);
  if (call->only_reads || call->callees.count)
    NCX_PUSH (guesses->calls, call);
}

void
ncx_guesses_find_calls (struct ncx_guesses *guesses)
{
  NCX_FOR_EACH_COVERED (block, guesses)
    NCX_FOR_EACH (op, block->ops)
      if (op->code == NCX_OP_CALL && !op->summary->is_library)
        find_call (guesses, op);
}

const struct ncx_user_call *
ncx_user_call_of (const struct ncx_guesses *guesses, const struct ncx_op *op)
{
  NCX_FOR_EACH (call, guesses->calls)
    if (call->op == op)
      return call;
  return NULL;
}

/* Do OP's effects stand for all that it reads through pointers?  */

static bool
has_all_effects (const struct ncx_op *op)
{
  NCX_FOR_EACH (operand, op->operands)
    if (operand->type.kind == NCX_TYPE_POINTER
        && !ncx_value_is_constant (operand, 0)
        && !ncx_op_goes_through (op, operand_index))
      return false;
  return !(op->summary->traits & NCX_MAY_READ_ANYWHERE);
}

/* Can SLICE, or one with no copies if that is NULL, make CALL directly?  */

static bool
is_direct (const struct ncx_guesses *guesses,
           const struct ncx_guessed_slice *slice,
           const struct ncx_user_call *call)
{
  const struct ncx_op *op = call->op;
  const struct ncx_summary *summary = op->summary;
  if (!(call->only_reads || call->takes_copies) || guesses->is_block
      || guesses->has_unseen_effect || guesses->recycles)
    return false;
  for (int i = 0; i < op->operands.count && summary->writes; i++)
    if (summary->writes >> i & 1 && !ncx_op_goes_through (op, i))
      return false;
  NCX_FOR_EACH (effect, op->effects)
    if (!effect->is_partial
        || (ncx_pointer_is_in_copy (slice, op->operands.at[effect->operand])
                ? effect->is_write && !effect->size
                : ncx_effect_stability (guesses, op, effect) != NCX_STABLE))
      return false;
  for (int i = 0; i < summary->place_count; i++)
    if (!summary->places[i].is_write
        && (summary->places[i].variable || !has_all_effects (op))
        && !ncx_place_is_stable (guesses, summary->places[i]))
      return false;
  return true;
}

/* Code that cannot be seen may change the locale within a window.  */

bool
ncx_call_may_be_guessed (const struct ncx_guesses *guesses,
                         const struct ncx_op *op)
{
  const struct ncx_user_call *call = ncx_user_call_of (guesses, op);
  if (!call)
    return ncx_op_is_imitated_exactly (op) && !guesses->is_sanitized;
  if (guesses->has_unseen_effect && op->summary->traits & NCX_MAY_USE_THREAD)
    return false;
  return call->callees.count
         || (op->result && is_direct (guesses, NULL, call));
}

/* Only the slice's own operations can reach scratch.  */

static void
keep_only_scratch (const struct ncx_guesses *guesses,
                   struct ncx_guessed_slice *slice)
{
  slice->spans.count = 0;
  for (int i = 0; i < slice->copies.count; i++)
    if (!ncx_values_include (&guesses->scratch,
                             slice->copies.at[i]->object->address))
      {
        ncx_slice_drop_copy (slice, slice->copies.at[i]);
        i = -1;
      }
}

bool
ncx_slice_choose_calls (const struct ncx_guesses *guesses,
                        struct ncx_guessed_slice *slice)
{
  NCX_FOR_EACH (op, slice->ops)
    if (op->code == NCX_OP_CALL && op->summary->is_library)
      keep_only_scratch (guesses, slice);

  bool can_clone = true;
  slice->calls_clones = false;
  NCX_FOR_EACH (op, slice->ops)
    {
      const struct ncx_user_call *call = ncx_user_call_of (guesses, op);
      slice->calls_clones |= call && !is_direct (guesses, slice, call);
      can_clone &= !call || call->callees.count;
    }
  if (slice->calls_clones)
    slice->copies.count = slice->spans.count = 0;
  return !slice->calls_clones || can_clone;
}

bool
ncx_guesses_recur (const struct ncx_guesses *guesses)
{
  NCX_FOR_EACH (call, guesses->calls)
    NCX_FOR_EACH (callee, call->callees)
      if (callee->is_caller)
        return true;
  return false;
}

/* A pointer may also lead to a variable of one of the clones, which no summary
   tells of.  */

static bool
is_written_by_clones (const struct ncx_guesses *guesses, int alias_set)
{
  NCX_FOR_EACH (call, guesses->calls)
    NCX_FOR_EACH_CALLED_OP (op, callee, call)
      {
        if (op->code == NCX_OP_CALL && op->summary->is_library
            && op->summary->writes)
          return true;
        NCX_FOR_EACH (effect, op->effects)
          if (effect->is_write
              && guesses->function->alias_sets_conflict (effect->alias_set,
                                                         alias_set))
            return true;
      }
  return false;
}

/* Is a variable that may change given to a call that takes copies?  No other
   pointer leads to it, but the callee's do.  */

static bool
lends_unstable (const struct ncx_guesses *guesses)
{
  NCX_FOR_EACH (call, guesses->calls)
    NCX_FOR_EACH (effect, call->op->effects)
      if (ncx_effect_stability (guesses, call->op, effect) != NCX_STABLE)
        return true;
  return false;
}

bool
ncx_cloned_load_is_stable (const struct ncx_guesses *guesses,
                           const struct ncx_op *load)
{
  const struct ncx_object *object
      = ncx_address_anchor (load->operands.at[0])->object;
  struct ncx_summary_place place
      = { .alias_set = load->effects.at[0]->alias_set, .is_pointed_at = true };
  if ((object && object->is_read_only)
      || ncx_value_is_in_locale (ncx_address_anchor (load->operands.at[0])))
    return true;
  if (guesses->has_unseen_effect || guesses->recycles
      || (object && (object->is_automatic || object->is_alias)))
    return false;
  if (object)
    {
      place.variable = object->variable;
      place.is_pointed_at = object->is_pointed_at;
    }
  return ncx_place_is_stable (guesses, place)
         && (object
             || !(is_written_by_clones (guesses, place.alias_set)
                  || lends_unstable (guesses)));
}
