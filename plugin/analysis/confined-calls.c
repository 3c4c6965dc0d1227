/* A confined call is to the analysis what memcpy is:

       snprintf (text, 80, "%g", x[i]);     writes up to 80 bytes at text
       solve (n, &in[i], &out[i]);          reads 8 at &in[i], writes 8 at
   &out[i] qsort (a + i * m, m, 8, compare);    writes m * 8 at a + i * m

   So it conflicts with nothing if its data belong to its iteration.  For a
   function of another file, the prototype says what may be written, and the
   sizes are values that the launch gets from the callee's object.  */

#include "analysis/confined-calls.h"

#include "analysis/simplify.h"
#include "libc/effects.h"

#include <string.h>

/* Values that have MARK are known not to vary.  */

static bool
varies (const struct ncx_body *body, struct ncx_value *value, int mark)
{
  const struct ncx_op *op = value->definition;
  if (value->mark == mark || ncx_body_is_invariant (body, value))
    return false;
  if (!op || op->code == NCX_OP_PHI || op->code > NCX_OP_LOAD)
    return true;
  NCX_FOR_EACH (operand, op->operands)
    if (varies (body, operand, mark))
      return true;
  value->mark = mark;
  return false;
}

bool
ncx_value_varies (const struct ncx_body *body, struct ncx_value *value)
{
  return varies (body, value, ncx_mark_new ());
}

/* Can ADDRESS lead only to constants, nowhere, or to what lives in one trip?
 */

static bool
is_unshared (const struct ncx_body *body, struct ncx_value *address)
{
  struct ncx_origins origins = ncx_address_anchors (body, address);
  NCX_FOR_EACH (origin, origins.all)
    if (!ncx_value_is_constant (origin, 0)
        && !ncx_address_is_local (body, origin)
        && !(origin->object && origin->object->is_read_only))
      return false;
  return true;
}

/* CALL may read through OPERAND, and if IS_WRITE write, as far as BOUND says.
   What is written in part counts as read too.  */

static void
add_effects (const struct ncx_body *body, struct ncx_op *call, int operand,
             struct ncx_effect bound, bool is_write)
{
  struct ncx_value *address = call->operands.at[operand];
  if (address->type.kind != NCX_TYPE_POINTER
      || (is_unshared (body, address)
          && !ncx_address_is_local (body, address)))
    return;
  for (int writes = 0; writes <= is_write; writes++)
    {
      struct ncx_effect *effect = NCX_NEW (struct ncx_effect);
      *effect = bound;
      effect->operand = operand;
      effect->is_write = writes;
      effect->is_partial = true;
      NCX_PUSH (call->effects, effect);
    }
}

static void
apply_summary (const struct ncx_body *body, struct ncx_op *call)
{
  const struct ncx_summary *summary = call->summary;
  for (int i = 0; i < call->operands.count && i < NCX_SUMMARY_ARGUMENTS; i++)
    {
      int extent = ncx_summary_extent (summary, i);
      if ((summary->reads | summary->writes) >> i & 1)
        add_effects (body, call, i,
                     (struct ncx_effect){
                         .size = extent < NCX_ANY_EXTENT ? extent : 0 },
                     summary->writes >> i & 1);
    }
}

/* The operand of CALL that gives the size of its first, or 0.  A product is
   added as an operand, which the call itself ignores.  */

static int
size_operand (struct ncx_op *call, const struct ncx_libc_reach *reach)
{
  if (!reach->factor)
    return reach->size;
  struct ncx_value *count = call->operands.at[reach->size];
  struct ncx_value *bytes
      = ncx_value_insert (call, NCX_OP_MULTIPLY, count->type, count,
                          call->operands.at[reach->factor]);
  NCX_PUSH (call->operands, bytes);
  return call->operands.count - 1;
}

/* The arguments of a format may be written, as by %n.  */

static void
apply_roles (const struct ncx_body *body, struct ncx_op *call,
             const struct ncx_libc_reach *reach)
{
  int count = call->operands.count, roles = (int)strlen (reach->roles);
  bool has_format = strpbrk (reach->roles, "pc") != NULL;
  struct ncx_effect first = { .size_operand = size_operand (call, reach) };
  for (int i = 0; i < count && (i < roles || has_format); i++)
    {
      int role = i < roles ? reach->roles[i] : NCX_ROLE_WRITTEN;
      if (role != NCX_ROLE_NONE)
        add_effects (body, call, i, i ? (struct ncx_effect){ 0 } : first,
                     role == NCX_ROLE_WRITTEN || role == NCX_ROLE_SEED);
    }
  call->returns_operand = reach->returns_operand;
}

/* Give CALL a further operand, ncx_callee_extent for ARGUMENT, and return its
   number.  */

static int
ask_callee (struct ncx_op *call, int argument, struct ncx_permission allowed)
{
  struct ncx_op *question = ncx_op_new (
      NCX_OP_PURE,
      call->callee ? call->callee : call->operands.at[call->argument_count],
      ncx_constant_new (ncx_type_long, argument),
      ncx_constant_new (ncx_type_long, allowed.reads));
  NCX_PUSH (question->operands,
            ncx_constant_new (ncx_type_long, allowed.writes));
  question->name = "ncx_callee_extent";
  question->asks_callee = true;
  question->place = call->place;
  ncx_op_insert_before (call, question);
  NCX_PUSH (call->operands, ncx_op_give_result (question, ncx_type_long));
  return call->operands.count - 1;
}

/* May BODY write to the array of ADDRESS, as far as its pointers show?  */

static bool
is_array_written (const struct ncx_body *body, struct ncx_value *address)
{
  NCX_FOR_EACH_OP (op, body)
    NCX_FOR_EACH (operand, op->operands)
      if ((op->code == NCX_OP_STORE
               ? operand_index == 0
               : op->is_call && operand_index < 64
                     && !(op->const_operands >> operand_index & 1))
          && operand->type.kind == NCX_TYPE_POINTER
          && ncx_values_spelt_alike (ncx_address_anchor (operand),
                                     ncx_address_anchor (address)))
        return true;
  return false;
}

static bool
is_passed_by_value (const struct ncx_op *call, int argument)
{
  NCX_FOR_EACH (effect, call->effects)
    if (effect->operand == argument)
      return true;
  return false;
}

/* Does BODY load members of the structure at ADDRESS, or with IS_WRITE store
   to them?  */

static bool
uses_members (const struct ncx_body *body, struct ncx_value *address,
              bool is_write)
{
  NCX_FOR_EACH_OP (op, body)
    if (op->code == (is_write ? NCX_OP_STORE : NCX_OP_LOAD)
        && op->effects.at[0]->is_member
        && ncx_values_spelt_alike (ncx_address_anchor (op->operands.at[0]),
                                   ncx_address_anchor (address)))
      return true;
  return false;
}

/* Is ADDRESS likely to be that of a table of settings, which the prototype
   fails to call const?  */

static bool
looks_constant (const struct ncx_body *body, struct ncx_value *address)
{
  return !ncx_address_is_local (body, address)
         && ncx_address_anchor (address) == ncx_value_strip (address)
         && !ncx_value_varies (body, address)
         && uses_members (body, address, false)
         && !uses_members (body, address, true);
}

/* How far CALL may reach from its ARGUMENT.  Only what several iterations
   write needs an extent.  A variable or an array that all of them pass is
   taken whole, so the callee may use any subscripts.  */

static struct ncx_effect
bound_of (const struct ncx_body *body, struct ncx_op *call, int argument,
          struct ncx_permission allowed)
{
  struct ncx_value *address = call->operands.at[argument];
  int64_t offset;
  const struct ncx_object *object
      = ncx_address_split (address, &offset)->object;
  if (is_unshared (body, address) || !is_array_written (body, address))
    return (struct ncx_effect){ 0 };
  if (object && object->size && !uses_members (body, address, false)
      && !uses_members (body, address, true))
    return (struct ncx_effect){ .offset = -offset, .size = object->size };
  NCX_FOR_EACH (item, body->root->privates)
    if (item->is_section
        && ncx_values_spelt_alike (ncx_address_anchor (address),
                                   ncx_address_anchor (item->address)))
      return (struct ncx_effect){ 0 };
  return (struct ncx_effect){ .size_operand
                              = ask_callee (call, argument, allowed) };
}

/* Have CALL read the spans in which its callee's variables lie.  */

static void
read_variables (struct ncx_op *call, struct ncx_permission allowed)
{
  for (int k = 0; k < NCX_SUMMARY_SPANS; k++)
    {
      struct ncx_effect *effect = NCX_NEW (struct ncx_effect);
      effect->operand
          = ask_callee (call, NCX_SUMMARY_EXTENTS + 2 * k, allowed);
      effect->size_operand
          = ask_callee (call, NCX_SUMMARY_EXTENTS + 2 * k + 1, allowed);
      effect->is_partial = true;
      effect->text = "what the function reads";
      struct ncx_value *address = call->operands.at[effect->operand];
      address->type = address->definition->operands.at[0]->type;
      NCX_PUSH (call->effects, effect);
    }
}

static void
apply_prototype (const struct ncx_body *body, struct ncx_op *call,
                 struct ncx_permission allowed)
{
  for (int i = 0; i < call->argument_count; i++)
    if (call->operands.at[i]->type.kind == NCX_TYPE_POINTER
        && !is_passed_by_value (call, i))
      {
        allowed.reads |= INT64_C (1) << i;
        if (!(call->const_operands >> i & 1)
            && !looks_constant (body, call->operands.at[i]))
          allowed.writes |= INT64_C (1) << i;
      }

  for (int i = 0; i < call->argument_count; i++)
    if (allowed.reads >> i & 1)
      add_effects (body, call, i, bound_of (body, call, i, allowed),
                   allowed.writes >> i & 1);
  ask_callee (call, NCX_NONE, allowed);
  if (allowed.reads & NCX_SUMMARY_NEEDS)
    read_variables (call, allowed);
}

void
ncx_call_give_effects (const struct ncx_body *body, struct ncx_op *call,
                       struct ncx_permission allowed)
{
  uint32_t traits = call->summary->traits;
  struct ncx_libc_reach reach;
  if (call->is_foreign)
    {
      allowed.writes |= NCX_SUMMARY_VARIES;
      apply_prototype (body, call, allowed);
      traits = 0;
    }
  else if (!call->summary->is_library)
    apply_summary (body, call);
  else if (ncx_libc_reach_find (call->name, &reach))
    apply_roles (body, call, &reach);
  call->code = NCX_OP_BULK;
  call->stores_address
      |= traits & NCX_MAY_KEEP_POINTERS && !(traits & NCX_MAY_DO_ANYTHING);
  /* That also keeps a call that is made only for its assertions.  */
  call->sets_errno
      = call->summary->is_library
        || traits & (NCX_MAY_SET_ERRNO | NCX_MAY_ABORT | NCX_MAY_ALLOCATE);
}

/* The variable that ADDRESS points into, if a callee may change it.  */

static const struct ncx_object *
writable_variable (struct ncx_value *address, int64_t *offset)
{
  const struct ncx_object *object
      = ncx_address_split (address, offset)->object;
  return object && object->is_automatic && object->size ? object : NULL;
}

static void
add_whole_effect (struct ncx_op *call, struct ncx_effect effect)
{
  struct ncx_effect *added = NCX_NEW (struct ncx_effect);
  *added = effect;
  NCX_PUSH (call->effects, added);
}

/* The last effect is on no memory.  Its size tells whether there is a note. */

void
ncx_call_give_exact_effects (struct ncx_op *call, bool may_abort)
{
  struct ncx_permission allowed
      = { .reads = may_abort ? NCX_SUMMARY_ABORTS : 0,
          .writes = NCX_SUMMARY_VARIES };
  int64_t offset;
  if (call->argument_count > NCX_SUMMARY_EXTENTS || call->effects.count)
    return;
  for (int i = 0; i < call->argument_count; i++)
    if (call->operands.at[i]->type.kind == NCX_TYPE_POINTER)
      {
        allowed.reads |= INT64_C (1) << i;
        if (writable_variable (call->operands.at[i], &offset))
          allowed.writes |= INT64_C (1) << i;
      }
  for (int i = 0; i < call->argument_count; i++)
    {
      const struct ncx_object *variable
          = writable_variable (call->operands.at[i], &offset);
      for (int writes = 0; variable && writes < 2; writes++)
        add_whole_effect (call, (struct ncx_effect){ .operand = i,
                                                     .offset = -offset,
                                                     .size = variable->size,
                                                     .is_write = writes });
      if (!variable && allowed.reads >> i & 1)
        add_whole_effect (
            call,
            (struct ncx_effect){
                .operand = i, .size_operand = ask_callee (call, i, allowed) });
    }
  int has_note = ask_callee (call, NCX_NONE, allowed);
  NCX_PUSH (
      call->operands,
      ncx_constant_new (
          call->operands.at[has_note]->definition->operands.at[0]->type, 0));
  add_whole_effect (call, (struct ncx_effect){ .operand = has_note + 1,
                                               .size_operand = has_note });
  call->code = NCX_OP_BULK;
}
