/* The calls that an ordered stage may make: the C library's random generators
   and its output.  Their hidden state orders them among themselves, and what
   they do through a pointer is an access like any other.  Any stage may also
   make confined calls, and calls into other files whose notes the launch
   checks.  Those may have a hidden state too:

       u = uniform (&seed);     in order, because all trips write `seed'
       u = uniform ();          in order, as it must keep a state in its file
 */

#include "ordered/steps.h"

#include "analysis/calls.h"
#include "analysis/confined-calls.h"
#include "analysis/simplify.h"
#include "libc/effects.h"
#include "libc/families.h"

#include <string.h>

static bool
calls_library (const struct ncx_op *op)
{
  return op->code == NCX_OP_CALL && op->name && op->summary
         && op->summary->is_library && ncx_libc_find (op->name);
}

/* Has the CALL into another file nothing but a state to make its results
   differ?  */

static bool
needs_state (const struct ncx_body *body, const struct ncx_op *call)
{
  NCX_FOR_EACH (operand, call->operands)
    if (operand->type.kind == NCX_TYPE_POINTER
        || ncx_value_varies (body, operand))
      return false;
  return call->callee && call->result;
}

/* Formatting into a buffer counts as output, since it follows the locale of
   the calling thread.  */

int
ncx_op_ordered_state (const struct ncx_op *op)
{
  if (!calls_library (op))
    return op->has_state ? NCX_ORDERED_STATE : 0;
  if (ncx_libc_is_in (op->name, NCX_LIBC_RANDOM))
    return NCX_ORDERED_RANDOM;
  if (ncx_libc_is_in (op->name, NCX_LIBC_RAND48))
    return NCX_ORDERED_RAND48;
  uint32_t traits = op->summary->traits;
  return (traits & NCX_MAY_PRINT && !(traits & NCX_MAY_DO_ANYTHING))
                 || ncx_libc_is_in (op->name, NCX_LIBC_FORMATTING)
             ? NCX_ORDERED_PRINTS
             : 0;
}

/* Is POINTER sure to point at a constant, as `ok ? "yes" : "no"' does?  */

static bool
points_at_constant (struct ncx_value *pointer)
{
  const struct ncx_value *anchor = ncx_address_anchor (pointer);
  const struct ncx_op *phi = ncx_value_defined_by (anchor, NCX_OP_PHI);
  if (!phi)
    return anchor->kind == NCX_VALUE_CONSTANT
           || (anchor->object && anchor->object->is_read_only);
  NCX_FOR_EACH (operand, phi->operands)
    {
      const struct ncx_object *object = ncx_address_anchor (operand)->object;
      if (!object || !object->is_read_only)
        return false;
    }
  return true;
}

/* What follows a format counts as written, since %n might.  */

static void
add_effects (struct ncx_op *call)
{
  const char *roles = ncx_libc_find (call->name)->roles;
  NCX_FOR_EACH (operand, call->operands)
    {
      int role = operand_index < (int)strlen (roles) ? roles[operand_index]
                                                     : NCX_ROLE_WRITTEN;
      if (operand->type.kind != NCX_TYPE_POINTER || role == NCX_ROLE_STREAM
          || points_at_constant (operand))
        continue;
      struct ncx_effect *effect = NCX_NEW (struct ncx_effect);
      effect->operand = operand_index;
      effect->is_write = role != NCX_ROLE_READ && role != NCX_ROLE_PRINT;
      effect->size = role == NCX_ROLE_SEED ? sizeof (unsigned) : 0;
      NCX_PUSH (call->effects, effect);
    }
}

/* A failed assertion in a callee would lose the output of earlier trips.  */

static bool
admit_call (const struct ncx_body *body, struct ncx_op *call, bool has_output)
{
  if (ncx_op_ordered_state (call)
      || (calls_library (call)
          && strchr (ncx_libc_find (call->name)->roles, NCX_ROLE_SEED)))
    {
      add_effects (call);
      return true;
    }
  if (call->is_confined ? has_output && call->summary->traits & NCX_MAY_ABORT
                        : !ncx_call_may_have_note (body, call))
    return false;
  call->has_state = call->is_foreign && needs_state (body, call);
  ncx_call_give_effects (
      body, call,
      (struct ncx_permission){ has_output ? 0 : NCX_SUMMARY_ABORTS,
                               call->has_state ? NCX_SUMMARY_STATE : 0 });
  /* A callee that yields nothing is there for effects that no note allows.  */
  if (call->is_foreign && !call->result && !ncx_op_writes (call))
    return false;
  return !call->stores_address
         && !(call->result && call->result->type.kind == NCX_TYPE_POINTER);
}

bool
ncx_ordered_admit_calls (struct ncx_body *body)
{
  bool has_output = false;
  NCX_VECTOR (struct ncx_op *) calls = { 0 };
  NCX_FOR_EACH_OP (op, body)
    if (op->code == NCX_OP_CALL)
      {
        has_output |= ncx_op_ordered_state (op) == NCX_ORDERED_PRINTS;
        NCX_PUSH (calls, op);
      }
    else if (op->code == NCX_OP_UNSUPPORTED
             || (op->code == NCX_OP_RELEASE
                 && !ncx_address_is_local (body, op->operands.at[0])))
      return false;
  NCX_FOR_EACH (call, calls)
    if (!admit_call (body, call, has_output))
      return false;
  return true;
}
