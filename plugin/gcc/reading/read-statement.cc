/* Read assignments, conditions and switches into the model.  What has no form
   there becomes NCX_OP_UNSUPPORTED, which refuses only the loops around
   it.  */

#include "gcc/reading/reader.h"

#include "gcc/reading/address-copies.h"
#include "gcc/regions.h"

void
ncx_reader::unsupported (gimple *stmt, const char *what)
{
  auto add = [&] {
    ncx_op *op = emit (NCX_OP_UNSUPPORTED);
    op->text = what;
    op->is_volatile = gimple_has_volatile_ops (stmt);
    return op;
  };
  add ();
  tree name;
  ssa_op_iter at;
  FOR_EACH_SSA_TREE_OPERAND (name, stmt, at, SSA_OP_DEF)
    define (add (), name);
}

static ncx_opcode
integer_opcode (tree_code code)
{
  switch (code)
    {
    case TRUNC_DIV_EXPR:
    case EXACT_DIV_EXPR:
      return NCX_OP_DIVIDE;
    case TRUNC_MOD_EXPR:
      return NCX_OP_REMAINDER;
    case LSHIFT_EXPR:
      return NCX_OP_SHIFT_LEFT;
    case RSHIFT_EXPR:
      return NCX_OP_SHIFT_RIGHT;
    case BIT_NOT_EXPR:
      return NCX_OP_NOT;
    case BIT_AND_EXPR:
      return NCX_OP_AND;
    case BIT_IOR_EXPR:
      return NCX_OP_OR;
    case BIT_XOR_EXPR:
      return NCX_OP_XOR;
    default:
      return NCX_OP_PURE;
    }
}

static ncx_opcode
opcode (tree_code code)
{
  switch (code)
    {
    CASE_CONVERT:
      return NCX_OP_CONVERT;
    case PLUS_EXPR:
    case POINTER_PLUS_EXPR:
      return NCX_OP_ADD;
    case MINUS_EXPR:
    case POINTER_DIFF_EXPR:
      return NCX_OP_SUBTRACT;
    case MULT_EXPR:
      return NCX_OP_MULTIPLY;
    case NEGATE_EXPR:
      return NCX_OP_NEGATE;
    case MIN_EXPR:
      return NCX_OP_MIN;
    case MAX_EXPR:
      return NCX_OP_MAX;
    case LT_EXPR:
      return NCX_OP_LESS;
    case LE_EXPR:
      return NCX_OP_LESS_EQUAL;
    case GT_EXPR:
      return NCX_OP_GREATER;
    case GE_EXPR:
      return NCX_OP_GREATER_EQUAL;
    case EQ_EXPR:
      return NCX_OP_EQUAL;
    case NE_EXPR:
      return NCX_OP_NOT_EQUAL;
    default:
      return integer_opcode (code);
    }
}

static bool
is_plain (tree operand)
{
  return ncx_type_read (TREE_TYPE (operand)).kind != NCX_TYPE_OTHER;
}

void
ncx_reader::read_operation (gassign *stmt)
{
  tree result = gimple_assign_lhs (stmt), first = gimple_assign_rhs1 (stmt);
  tree_code code = gimple_assign_rhs_code (stmt);
  ncx_op *op = ncx_op_new (NCX_OP_PURE, nullptr, nullptr, nullptr);
  if (code == CONSTRUCTOR)
    for (unsigned i = 0; i < CONSTRUCTOR_NELTS (first); i++)
      NCX_PUSH (op->operands, value (CONSTRUCTOR_ELT (first, i)->value));
  else if (gimple_assign_single_p (stmt))
    NCX_PUSH (op->operands, value (TREE_OPERAND (first, 0)));
  else if (COMPARISON_CLASS_P (first))
    return unsupported (stmt, "a conditional expression of an unusual form");
  else
    {
      for (unsigned i = 1; i < gimple_num_ops (stmt); i++)
        NCX_PUSH (op->operands, value (gimple_op (stmt, i)));
      if (is_plain (result) && is_plain (first))
        op->code = opcode (code);
      if (op->code == NCX_OP_PURE)
        op->name = op->text = get_tree_code_name (code);
    }
  op->native = stmt;
  op->place = m_place;
  define (op, result);
  ncx_op_append (m_block, op);
}

static bool
is_in_memory (tree operand)
{
  tree base = get_base_address (operand);
  return !base || DECL_P (base) || TREE_CODE (base) == MEM_REF
         || TREE_CODE (base) == STRING_CST;
}

void
ncx_reader::read_assignment (gassign *stmt)
{
  tree target = gimple_assign_lhs (stmt), source = gimple_assign_rhs1 (stmt);
  bool loads = gimple_assign_single_p (stmt) && is_in_memory (source);
  bool stores = TREE_CODE (target) != SSA_NAME;
  if ((loads && !ncx_reference_is_supported (source))
      || (stores && !ncx_reference_is_supported (target)))
    unsupported (stmt, "an access of an unusual form");
  else if (!is_gimple_reg_type (TREE_TYPE (target)))
    copy_aggregate (stmt);
  else if (stores && TREE_CODE (source) == CONSTRUCTOR)
    store (target, value (build_zero_cst (TREE_TYPE (target))));
  else if (stores)
    {
      store (target, value (source));
      m_block->ops.at[m_block->ops.count - 1]->stores_address
          |= ncx_may_copy_address (stmt);
    }
  else if (loads)
    define (load (source), target);
  else if (gimple_assign_single_p (stmt)
           && (is_gimple_val (source) || TREE_CODE (source) == ADDR_EXPR))
    define (emit (NCX_OP_COPY, value (source)), target);
  else
    read_operation (stmt);
}

void
ncx_reader::read_condition (gcond *stmt)
{
  tree left = gimple_cond_lhs (stmt), right = gimple_cond_rhs (stmt);
  tree_code code = gimple_cond_code (stmt);
  ncx_value *truth = value (left);
  if (code != NE_EXPR || truth->type.bits != 1 || !integer_zerop (right))
    {
      truth = compute (is_plain (left) ? opcode (code) : NCX_OP_PURE,
                       boolean_type_node, truth, value (right));
      truth->definition->native = stmt;
    }
  emit (NCX_OP_BRANCH, truth);
}

void
ncx_reader::read_switch (gswitch *stmt)
{
  ncx_op *op = emit (NCX_OP_SWITCH, value (gimple_switch_index (stmt)));
  op->native = stmt;
  for (unsigned i = 0; i < gimple_switch_num_labels (stmt); i++)
    NCX_FOR_EACH (to, m_block->successors)
      if (to == m_blocks[gimple_switch_label_bb (cfun, stmt, i)->index])
        NCX_PUSH (op->targets, to_index);
}

static bool
means_nothing (const gimple *stmt)
{
  enum gimple_code code = gimple_code (stmt);
  return code == GIMPLE_DEBUG || code == GIMPLE_LABEL || code == GIMPLE_NOP
         || code == GIMPLE_PREDICT || ncx_directive_begun_by (stmt)
         || ncx_directive_ended_by (stmt)
         || asan_mark_p (const_cast<gimple *> (stmt), ASAN_MARK_UNPOISON);
}

void
ncx_reader::read_statement (gimple *stmt)
{
  if (means_nothing (stmt))
    return;
  move_to (gimple_bb (stmt), gimple_location (stmt));
  /* AddressSanitizer's mark takes the place of a clobber.  */
  if (asan_mark_p (stmt, ASAN_MARK_POISON))
    {
      emit (NCX_OP_END_OF_LIFE, value (gimple_call_arg (stmt, 1)));
      return;
    }
  if (gimple_clobber_p (stmt))
    {
      if (DECL_P (gimple_assign_lhs (stmt)))
        emit (NCX_OP_END_OF_LIFE, object (gimple_assign_lhs (stmt))->address);
      else if (TREE_CODE (gimple_assign_lhs (stmt)) == SSA_NAME)
        name_value (gimple_assign_lhs (stmt))->kind = NCX_VALUE_UNDEFINED;
      return;
    }

  int known = m_block->ops.count;
  mention_all (stmt);
  if (gimple_has_volatile_ops (stmt))
    unsupported (stmt, "a volatile access");
  else if (gassign *assignment = dyn_cast<gassign *> (stmt))
    read_assignment (assignment);
  else if (gcall *call = dyn_cast<gcall *> (stmt))
    read_call (call);
  else if (gcond *condition = dyn_cast<gcond *> (stmt))
    read_condition (condition);
  else if (gswitch *choice = dyn_cast<gswitch *> (stmt))
    read_switch (choice);
  else
    unsupported (stmt, gimple_code (stmt) == GIMPLE_ASM
                           ? "inline assembly"
                           : "a statement of an unusual kind");
  for (int i = known; i < m_block->ops.count; i++)
    if (m_block->ops.at[i]->code == NCX_OP_STORE)
      m_block->ops.at[i]->native = stmt;
}
