#include "reader.h"

#include "address-copies.h"
#include "callees.h"
#include "regions.h"
#include "runtime-decls.h"

void
ncx_reader::unsupported (gimple *stmt, const char *what)
{
  emit (NCX_OP_UNSUPPORTED)->text = what;
  tree name;
  ssa_op_iter at;
  FOR_EACH_SSA_TREE_OPERAND (name, stmt, at, SSA_OP_DEF)
    {
      ncx_op *op = emit (NCX_OP_UNSUPPORTED);
      op->text = what;
      define (op, name);
    }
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
        op->text = get_tree_code_name (code);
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

/* To GCC, a variable that holds a structure is a value too.  */

bool
ncx_argument_is_value (tree argument)
{
  return is_gimple_reg_type (TREE_TYPE (argument)) && is_gimple_val (argument);
}

/* A structure passed or returned by value appears as its address.  */

ncx_op *
ncx_reader::emit_call (ncx_opcode code, gcall *stmt)
{
  ncx_op *op = ncx_op_new (code, nullptr, nullptr, nullptr);
  tree result = gimple_call_lhs (stmt), callee = gimple_call_fndecl (stmt);
  for (unsigned i = 0; i < gimple_call_num_args (stmt); i++)
    if (ncx_argument_is_value (gimple_call_arg (stmt, i)))
      NCX_PUSH (op->operands, value (gimple_call_arg (stmt, i)));
    else
      access (op, gimple_call_arg (stmt, i), false);
  if (!callee && !gimple_call_internal_p (stmt))
    NCX_PUSH (op->operands, value (gimple_call_fn (stmt)));
  if (result && TREE_CODE (result) == SSA_NAME)
    define (op, result);
  else if (result)
    access (op, result, true);

  op->text = callee ? ncx_arena_format ("'%s'", fndecl_name (callee))
             : gimple_call_internal_p (stmt)
                 ? internal_fn_name (gimple_call_internal_fn (stmt))
                 : "a function through a pointer";
  op->is_call = true;
  op->native = stmt;
  op->place = m_place;
  if (op->effects.count && code == NCX_OP_PURE)
    op->code = NCX_OP_BULK;
  ncx_op_append (m_block, op);
  return op;
}

/* Does the builtin that STMT calls compute with floating-point values and
   touch nothing else but errno?  */

static bool
is_mathematical (const gcall *stmt)
{
  bool has_real = false;
  for (unsigned i = 0; i < gimple_call_num_args (stmt); i++)
    {
      tree type = TREE_TYPE (gimple_call_arg (stmt, i));
      if (!FLOAT_TYPE_P (type) && !INTEGRAL_TYPE_P (type))
        return false;
      has_real |= FLOAT_TYPE_P (type);
    }
  return has_real;
}

bool
ncx_reader::read_builtin (gcall *stmt)
{
  tree result = gimple_call_lhs (stmt);
  built_in_function builtin = DECL_FUNCTION_CODE (gimple_call_fndecl (stmt));
  ncx_op *op;
  switch (builtin)
    {
    case BUILT_IN_EXPECT:
    case BUILT_IN_EXPECT_WITH_PROBABILITY:
    case BUILT_IN_ASSUME_ALIGNED:
      if (result)
        define (emit (NCX_OP_COPY, value (gimple_call_arg (stmt, 0))), result);
      return true;
    case BUILT_IN_PREFETCH:
      return true;
    case BUILT_IN_ABORT:
    case BUILT_IN_TRAP:
    case BUILT_IN_UNREACHABLE:
      emit_call (NCX_OP_ABORT, stmt);
      return true;
      CASE_FLT_FN (BUILT_IN_FMIN) : emit_call (NCX_OP_FMIN, stmt);
      return true;
      CASE_FLT_FN (BUILT_IN_FMAX) : emit_call (NCX_OP_FMAX, stmt);
      return true;
    case BUILT_IN_MALLOC:
    case BUILT_IN_CALLOC:
    case BUILT_IN_ALIGNED_ALLOC:
    case BUILT_IN_STACK_SAVE:
    case BUILT_IN_ALLOCA_WITH_ALIGN:
    case BUILT_IN_ALLOCA_WITH_ALIGN_AND_MAX:
      op = emit_call (NCX_OP_ALLOCATE, stmt);
      if (op->result)
        op->result->is_sole_pointer = true;
      return true;
    case BUILT_IN_FREE:
    case BUILT_IN_STACK_RESTORE:
      emit_call (NCX_OP_RELEASE, stmt);
      return true;

    case BUILT_IN_MEMSET:
    case BUILT_IN_MEMSET_CHK:
    case BUILT_IN_MEMCPY:
    case BUILT_IN_MEMCPY_CHK:
    case BUILT_IN_MEMMOVE:
    case BUILT_IN_MEMMOVE_CHK:
      op = emit_call (NCX_OP_BULK, stmt);
      op->result = nullptr;
      add_effect (op, 0, true)->size_operand = 2;
      if (builtin != BUILT_IN_MEMSET && builtin != BUILT_IN_MEMSET_CHK)
        {
          add_effect (op, 1, false)->size_operand = 2;
          op->stores_address = ncx_may_copy_address (stmt);
        }
      if (result)
        define (emit (NCX_OP_COPY, op->operands.at[0]), result);
      return true;
    case BUILT_IN_MEMCMP:
    case BUILT_IN_STRCMP:
    case BUILT_IN_STRNCMP:
    case BUILT_IN_STRLEN:
      op = emit_call (NCX_OP_BULK, stmt);
      for (int i = 0; i < MIN (op->operands.count, 2); i++)
        add_effect (op, i, false)->size_operand
            = builtin == BUILT_IN_MEMCMP ? 2 : 0;
      return true;
      CASE_FLT_FN (BUILT_IN_SINCOS)
          : CASE_FLT_FN (BUILT_IN_FREXP)
          : CASE_FLT_FN (BUILT_IN_MODF) : op = emit_call (NCX_OP_BULK, stmt);
      op->sets_errno = flag_errno_math;
      for (int i = 1; i < op->operands.count; i++)
        add_effect (op, i, true)->size = int_size_in_bytes (
            TREE_TYPE (type_argument_type (gimple_call_fntype (stmt), i + 1)));
      return true;

      /* These set signgam.  */
      CASE_FLT_FN (BUILT_IN_LGAMMA)
          : CASE_FLT_FN (BUILT_IN_GAMMA) : return false;
    default:
      if (!is_mathematical (stmt))
        return false;
      emit_call (NCX_OP_PURE, stmt)->sets_errno
          = !(gimple_call_flags (stmt) & (ECF_CONST | ECF_PURE));
      return true;
    }
}

/* The library calls these constant, yet they differ between threads.  */

static bool
is_per_thread (tree callee)
{
  return id_equal (DECL_NAME (callee), "__errno_location")
         || id_equal (DECL_NAME (callee), "pthread_self");
}

static bool
has_unusual_operand (const gcall *stmt)
{
  for (unsigned i = 0; i < gimple_call_num_args (stmt); i++)
    if (!ncx_argument_is_value (gimple_call_arg (stmt, i))
        && !ncx_reference_is_supported (gimple_call_arg (stmt, i)))
      return true;
  tree result = gimple_call_lhs (stmt);
  return gimple_call_chain (stmt)
         || (result && TREE_CODE (result) != SSA_NAME
             && !ncx_reference_is_supported (result));
}

static bool
calls_runtime (const gcall *stmt, ncx_runtime_symbol symbol)
{
  tree callee = gimple_call_fndecl (stmt);
  return ncx_is_runtime_decl (callee) && callee == ncx_runtime_decl (symbol);
}

void
ncx_reader::read_call (gcall *stmt)
{
  tree callee = gimple_call_fndecl (stmt);
  int flags = gimple_call_flags (stmt);
  if (has_unusual_operand (stmt) || flags & ECF_RETURNS_TWICE)
    unsupported (stmt, "a call of an unusual form");
  else if (ncx_is_probe (stmt))
    define (emit (NCX_OP_COPY, value (gimple_call_arg (stmt, 0))),
            gimple_call_lhs (stmt));
  else if (calls_runtime (stmt, NCX_RT_VECTOR_TAKE))
    emit_call (NCX_OP_ALLOCATE, stmt)->result->is_sole_pointer = true;
  else if (calls_runtime (stmt, NCX_RT_VECTOR_GIVE))
    emit_call (NCX_OP_RELEASE, stmt);
  else if (calls_runtime (stmt, NCX_RT_BLOCKS_DIFFER))
    emit_call (NCX_OP_PURE, stmt);
  else if (gimple_call_builtin_p (stmt, BUILT_IN_NORMAL)
           && read_builtin (stmt))
    return;
  else if (gimple_call_internal_p (stmt))
    {
      if (flags & ECF_CONST && gimple_call_lhs (stmt)
          && !startswith (internal_fn_name (gimple_call_internal_fn (stmt)),
                          "UBSAN"))
        emit_call (NCX_OP_PURE, stmt);
      else
        unsupported (stmt, "a sanitizer's check or another special operation");
    }
  else if (callee && id_equal (DECL_NAME (callee), "__assert_fail"))
    emit_call (NCX_OP_ABORT, stmt);
  else if (callee && flags & ECF_CONST && !is_per_thread (callee))
    emit_call (NCX_OP_PURE, stmt);
  else if (callee && ncx_callee_is_self_contained (callee))
    emit_call (NCX_OP_PURE, stmt)->text = nullptr;
  else
    emit_call (NCX_OP_CALL, stmt);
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
}
