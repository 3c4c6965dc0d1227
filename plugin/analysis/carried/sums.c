/* Which operations make a reduction, which variables a reduction clause names,
   and how a kernel hands the terms of a floating sum to the runtime.  */

#include "analysis/carried/sums.h"

#include "analysis/simplify.h"

static int
real_merge_of (enum ncx_opcode code)
{
  if (code == NCX_OP_ADD || code == NCX_OP_SUBTRACT)
    return NCX_MERGE_SUM;
  return code >= NCX_OP_MIN && code <= NCX_OP_FMAX ? NCX_MERGE_BEST_REAL : -1;
}

int
ncx_merge_of (const struct ncx_op *op)
{
  if (!op->result)
    return -1;
  struct ncx_type type = op->result->type;
  if (type.kind != NCX_TYPE_INTEGER)
    return type.kind == NCX_TYPE_REAL ? real_merge_of (op->code) : -1;

  switch (op->code)
    {
    case NCX_OP_ADD:
    case NCX_OP_SUBTRACT:
      return NCX_MERGE_ADD;
    case NCX_OP_MULTIPLY:
      return NCX_MERGE_MULTIPLY;
    case NCX_OP_AND:
      return NCX_MERGE_AND;
    case NCX_OP_OR:
      return NCX_MERGE_OR;
    case NCX_OP_XOR:
      return NCX_MERGE_XOR;
    case NCX_OP_MIN:
      return type.is_signed ? NCX_MERGE_MIN_SIGNED : NCX_MERGE_MIN_UNSIGNED;
    case NCX_OP_MAX:
      return type.is_signed ? NCX_MERGE_MAX_SIGNED : NCX_MERGE_MAX_UNSIGNED;
    default:
      return -1;
    }
}

bool
ncx_plan_merges (const struct ncx_plan *plan, struct ncx_type type)
{
  return type.size <= (int)sizeof (double)
         || (plan->merges_long_doubles && ncx_type_is_long_double (type));
}

bool
ncx_section_holds (struct ncx_value *section, const struct ncx_effect *effect,
                   struct ncx_value *anchor)
{
  struct ncx_value *member = effect->member;
  int64_t offset;
  if (member)
    return ncx_values_spelt_alike (member, section);
  return ncx_values_spelt_alike (anchor, ncx_address_anchor (section))
         && !(effect->is_member
              && ncx_address_split (section, &offset) != section);
}

/* Does EFFECT, at ADDRESS, go to a member of the compound SUMMAND?  */

static bool
holds_member (const struct ncx_summand *summand,
              const struct ncx_effect *effect, struct ncx_value *address)
{
  int64_t first, offset;
  struct ncx_value *base = ncx_address_split (summand->address, &first);
  if (ncx_values_spelt_alike (
          ncx_address_split (effect->member ? effect->member : address,
                             &offset),
          base))
    return offset >= first
           && (summand->size->kind == NCX_VALUE_CONSTANT
                   ? offset - first < summand->size->constant
                   : first == 0);
  return summand->is_section
         && ncx_values_spelt_alike (ncx_address_anchor (address),
                                    ncx_address_anchor (base));
}

/* Is ADDRESS in a row of SUMMAND's table?  */

static bool
holds_row (const struct ncx_summand *summand, struct ncx_value *address)
{
  const struct ncx_op *load
      = ncx_value_defined_by (ncx_address_anchor (address), NCX_OP_LOAD);
  return load
         && ncx_values_spelt_alike (ncx_address_anchor (load->operands.at[0]),
                                    summand->address);
}

bool
ncx_summand_names (const struct ncx_summand *summand, const struct ncx_op *op)
{
  if (!op->effects.count)
    return summand->variable && op->result
           && summand->variable == op->result->variable;
  struct ncx_value *address = op->operands.at[0];
  if (summand->rows)
    return holds_row (summand, address)
           || ncx_values_spelt_alike (ncx_address_anchor (address),
                                      summand->address);
  if (summand->is_compound && !summand->variable)
    return holds_member (summand, op->effects.at[0], address);
  const struct ncx_object *object = ncx_address_anchor (address)->object;
  return summand->variable ? object && object->variable == summand->variable
         : summand->is_section
             ? ncx_section_holds (summand->address, op->effects.at[0],
                                  ncx_address_anchor (address))
             : ncx_values_spelt_alike (address, summand->address);
}

bool
ncx_address_is_summand (const struct ncx_plan *plan,
                        const struct ncx_op *access)
{
  NCX_FOR_EACH (summand, plan->body->root->summands)
    if (ncx_summand_names (summand, access))
      return true;
  return false;
}

bool
ncx_phi_is_summand (const struct ncx_plan *plan, const struct ncx_op *phi)
{
  const struct ncx_promoted_scalar *scalar
      = ncx_promoted_scalar_of (plan, phi);
  return ncx_address_is_summand (plan, scalar ? scalar->load : phi);
}

bool
ncx_loop_reduces (const struct ncx_loop *loop, const struct ncx_op *op)
{
  NCX_FOR_EACH (reduction, loop->reductions)
    if (ncx_summand_names (reduction, op))
      return true;
  return false;
}

const char *
ncx_summand_spell (const struct ncx_op *access, bool is_section)
{
  const struct ncx_effect *effect = access->effects.at[0];
  struct ncx_value *address = ncx_value_strip (access->operands.at[0]);
  struct ncx_value *anchor = ncx_address_anchor (address);
  const char *name = effect->text ? effect->text : "SUM";
  const char *whole = anchor->object ? anchor->object->name : anchor->name;
  int64_t offset;
  if (is_section && effect->fields.count && whole
      && ncx_address_split (effect->member ? effect->member : address, &offset)
             != anchor)
    return ncx_arena_format (anchor->object ? "%s" : "%s[:LENGTH]", whole);
  if (effect->member_size || (anchor->object && anchor->object->size)
      || (effect->is_member && !is_section))
    return name;
  return ncx_arena_format (
      !is_section && address == anchor ? "*%s" : "%s[:LENGTH]", name);
}

int
ncx_plan_add_buffer (struct ncx_plan *plan)
{
  plan->flags |= NCX_NEST_REORDERS;
  return plan->buffer_count++;
}

void
ncx_term_insert (struct ncx_op *next, const struct ncx_op *operation,
                 struct ncx_value *term, struct ncx_value *place, int buffer)
{
  if (operation->code == NCX_OP_SUBTRACT)
    {
      struct ncx_op *negation = ncx_op_new (NCX_OP_NEGATE, term, NULL, NULL);
      ncx_op_insert_before (next, negation);
      term = ncx_op_give_result (negation, term->type);
    }
  struct ncx_op *op = ncx_op_new (NCX_OP_TERM, term, place, NULL);
  op->buffer = buffer;
  ncx_op_insert_before (next, op);
}

int
ncx_term_entries (const struct ncx_plan *plan, const struct ncx_op *term)
{
  NCX_FOR_EACH (carried, plan->carried)
    if (carried->buffer == term->buffer && carried->take & NCX_LONG_DOUBLE)
      return 2;
  NCX_FOR_EACH (array, plan->private_arrays)
    if (array->buffer == term->buffer
        && array->element_size > (int)sizeof (double))
      return 2;
  return 1;
}
