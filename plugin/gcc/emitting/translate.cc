/* Translate one operation, type or constant of the model into GENERIC.  An
   operation that the model does not interpret is rebuilt from its GIMPLE
   statement, with new operands.  */

#include "gcc/emitting/translate.h"

#include "gcc/generic.h"
#include "gcc/reading/reader.h"
#include "gcc/runtime-decls.h"
#include "gcc/emitting/vector-math.h"

tree
ncx_type_tree (ncx_type type)
{
  if (type.native)
    return static_cast<tree> (type.native);
  return type.bits == 1    ? boolean_type_node
         : type.bits == 64 ? long_integer_type_node
                           : build_nonstandard_integer_type (type.bits, false);
}

tree
ncx_constant_tree (const ncx_value *value)
{
  tree type = ncx_type_tree (value->type);
  switch (value->kind)
    {
    case NCX_VALUE_CONSTANT:
      return build_int_cst (type, value->constant);
    case NCX_VALUE_LITERAL:
      return static_cast<tree> (value->native);
    case NCX_VALUE_UNDEFINED:
      return build_zero_cst (type);
    default:
      return NULL_TREE;
    }
}

static tree
any_alias_type ()
{
  return build_pointer_type_for_mode (char_type_node, ptr_mode, true);
}

static tree
memory_at (tree address, tree type, unsigned alignment, tree alias_type,
           size_t offset)
{
  if (alignment < TYPE_ALIGN (type))
    type = build_aligned_type (type, alignment);
  if (!POINTER_TYPE_P (TREE_TYPE (address)))
    address = fold_convert (ptr_type_node, address);
  return build2 (MEM_REF, type, address, build_int_cst (alias_type, offset));
}

/* Memory like REFERENCE, but at ADDRESS.  */

static tree
relocated (tree reference, tree address)
{
  tree type = TREE_TYPE (reference);
  type = POINTER_TYPE_P (type) ? ptr_type_node : TYPE_MAIN_VARIANT (type);
  bool is_typed
      = get_alias_set (reference) == get_alias_set (TREE_TYPE (reference));
  return memory_at (address, type, get_object_alignment (reference),
                    is_typed ? build_pointer_type (type) : any_alias_type (),
                    0);
}

tree
ncx_effect_tree (const ncx_effect *effect, tree address)
{
  tree reference = static_cast<tree> (effect->native);
  if (!effect->is_bit_field)
    return relocated (reference, address);
  return build3 (COMPONENT_REF, TREE_TYPE (reference),
                 relocated (TREE_OPERAND (reference, 0), address),
                 TREE_OPERAND (reference, 1), NULL_TREE);
}

tree
ncx_probe_tree (const ncx_effect *effect, tree address, bool is_write)
{
  tree probed
      = build_call_expr (ncx_runtime_decl (NCX_RT_ADDRESS_PROBE), 3,
                         fold_build_pointer_plus_hwi (address, effect->offset),
                         build_int_cst (size_type_node, effect->size),
                         constant_boolean_node (is_write, boolean_type_node));
  return fold_build_pointer_plus_hwi (probed, -effect->offset);
}

std::vector<tree>
ncx_operand_trees (const ncx_op *op,
                   const std::function<tree (ncx_value *)> &value)
{
  std::vector<tree> trees;
  NCX_FOR_EACH (operand, op->operands)
    trees.push_back (value (operand));
  return trees;
}

tree
ncx_slot_tree (tree base, size_t offset, tree type)
{
  return memory_at (base, type, 64, any_alias_type (), offset);
}

tree
ncx_argument_type (const ncx_value *value)
{
  return value->type.kind == NCX_TYPE_INTEGER ? long_integer_type_node
                                              : ncx_type_tree (value->type);
}

tree
ncx_result_type (const ncx_carried *carried)
{
  return (carried->merge == NCX_MERGE_SUM
          || carried->merge == NCX_MERGE_BEST_REAL)
                 && !(carried->take & NCX_LONG_DOUBLE)
             ? double_type_node
             : ncx_argument_type (carried->phi->result);
}

static tree
binary (tree_code code, tree type, tree left, tree right)
{
  return fold_build2 (code, type, fold_convert (type, left),
                      fold_convert (type, right));
}

tree
ncx_advance_tree (tree start, tree trips, tree stride)
{
  tree type = TREE_TYPE (start);
  tree distance = binary (MULT_EXPR, sizetype, trips, stride);
  if (POINTER_TYPE_P (type))
    return fold_build_pointer_plus (start, distance);
  return fold_convert (type, binary (PLUS_EXPR, sizetype, start, distance));
}

tree_code
ncx_tree_code_of (ncx_opcode code)
{
  static const tree_code codes[]
      = { PLUS_EXPR,      MINUS_EXPR,     MULT_EXPR,    NEGATE_EXPR,
          TRUNC_DIV_EXPR, TRUNC_MOD_EXPR, LSHIFT_EXPR,  RSHIFT_EXPR,
          BIT_NOT_EXPR,   BIT_AND_EXPR,   BIT_IOR_EXPR, BIT_XOR_EXPR,
          MIN_EXPR,       MAX_EXPR,       ERROR_MARK,   ERROR_MARK,
          LT_EXPR,        LE_EXPR,        GT_EXPR,      GE_EXPR,
          EQ_EXPR,        NE_EXPR };
  static_assert (ARRAY_SIZE (codes) == NCX_OP_NOT_EQUAL - NCX_OP_ADD + 1);
  return codes[code - NCX_OP_ADD];
}

/* The opposite of the ordering CODE, as in isless: a NaN makes it true, and
   raises nothing.  */

static tree_code
unordered_inverse (tree_code code)
{
  return code == LT_EXPR   ? UNGE_EXPR
         : code == LE_EXPR ? UNGT_EXPR
         : code == GT_EXPR ? UNLE_EXPR
                           : UNLT_EXPR;
}

static tree
arithmetic (const ncx_op *op, const std::vector<tree> &operands)
{
  tree type = ncx_type_tree (op->result->type), working = type;
  tree_code code = ncx_tree_code_of (op->code);
  tree left = operands.front (), right = operands.back ();
  if (op->is_quiet && HONOR_NANS (left))
    return build1 (TRUTH_NOT_EXPR, type,
                   build2 (unordered_inverse (code), type, left,
                           fold_convert (TREE_TYPE (left), right)));
  if (ncx_op_is_comparison (op))
    return build2 (code, type, left, fold_convert (TREE_TYPE (left), right));
  if (POINTER_TYPE_P (type) && code == PLUS_EXPR)
    return fold_build_pointer_plus (left, right);

  if (op->must_wrap && INTEGRAL_TYPE_P (type) && op->code <= NCX_OP_NEGATE)
    working = unsigned_type_for (type);
  left = fold_convert (working, left);
  if (code != LSHIFT_EXPR && code != RSHIFT_EXPR)
    right = fold_convert (working, right);
  return fold_convert (type, operands.size () == 1
                                 ? build1 (code, working, left)
                                 : build2 (code, working, left, right));
}

/* OPERAND in the place of the statement's ORIGINAL.  */

static tree
in_place_of (tree original, tree operand)
{
  tree type = TREE_TYPE (original);
  return fold_convert (POINTER_TYPE_P (type) ? ptr_type_node : type, operand);
}

static tree
native_operation (const gassign *stmt, std::vector<tree> operands, tree type)
{
  tree_code code = gimple_assign_rhs_code (stmt);
  if (gimple_assign_single_p (stmt))
    {
      tree copy = unshare_expr (gimple_assign_rhs1 (stmt));
      if (code != CONSTRUCTOR)
        TREE_OPERAND (copy, 0)
            = in_place_of (TREE_OPERAND (copy, 0), operands[0]);
      for (unsigned i = 0; code == CONSTRUCTOR && i < operands.size (); i++)
        CONSTRUCTOR_ELT (copy, i)->value
            = in_place_of (CONSTRUCTOR_ELT (copy, i)->value, operands[i]);
      if (code == CONSTRUCTOR)
        recompute_constructor_flags (copy);
      return copy;
    }

  for (unsigned i = 0; i < operands.size (); i++)
    operands[i] = in_place_of (gimple_op (stmt, i + 1), operands[i]);
  if (operands.size () == 1)
    return build1 (code, type, operands[0]);
  if (operands.size () == 2)
    return build2 (code, type, operands[0], operands[1]);
  return build3 (code, type, operands[0], operands[1], operands[2]);
}

static tree
assignment (tree place, tree value)
{
  if (is_gimple_reg_type (TREE_TYPE (place)))
    value = fold_convert (TREE_TYPE (place), value);
  return build2 (MODIFY_EXPR, void_type_node, place, value);
}

static tree
native_call (const gcall *stmt, std::vector<tree> operands)
{
  unsigned count = gimple_call_num_args (stmt);
  for (unsigned i = 0; i < count; i++)
    {
      tree argument = gimple_call_arg (stmt, i);
      operands[i] = ncx_argument_is_value (argument)
                        ? in_place_of (argument, operands[i])
                        : relocated (argument, operands[i]);
    }
  tree result = gimple_call_lhs (stmt);
  if (gimple_call_internal_p (stmt))
    return build_call_expr_internal_loc_array (
        UNKNOWN_LOCATION, gimple_call_internal_fn (stmt), TREE_TYPE (result),
        count, operands.data ());

  if (ncx_vector_math_replaces (stmt))
    return ncx_vector_math_value (stmt, operands);

  tree type = gimple_call_fntype (stmt), callee = gimple_call_fndecl (stmt);
  tree call = build_call_array_loc (
      UNKNOWN_LOCATION, TREE_TYPE (type),
      fold_convert (build_pointer_type (type),
                    callee ? build_fold_addr_expr (callee) : operands[count]),
      count, operands.data ());
  if (callee && fndecl_built_in_p (callee, BUILT_IN_NORMAL)
      && ALLOCA_FUNCTION_CODE_P (DECL_FUNCTION_CODE (callee)))
    CALL_ALLOCA_FOR_VAR_P (call) = true;
  if (result && TREE_CODE (result) != SSA_NAME)
    return assignment (relocated (result, operands[count + !callee]), call);
  return call;
}

static tree
aggregate_copy (const ncx_op *op, const std::vector<tree> &operands)
{
  tree place = ncx_effect_tree (op->effects.at[0], operands[0]);
  return assignment (place,
                     operands.size () == 1
                         ? build_constructor (TREE_TYPE (place), nullptr)
                         : ncx_effect_tree (op->effects.at[1], operands[1]));
}

static tree
native (const ncx_op *op, const std::vector<tree> &operands)
{
  const gimple *stmt = static_cast<const gimple *> (op->native);
  if (op->asks_callee)
    return build_call_expr (ncx_runtime_decl (NCX_RT_CALLEE_EXTENT), 4,
                            fold_convert (ptr_type_node, operands[0]),
                            operands[1], operands[2], operands[3]);
  if (const gcall *call = dyn_cast<const gcall *> (stmt))
    return native_call (call, operands);
  if (const gcond *test = dyn_cast<const gcond *> (stmt))
    return build2 (gimple_cond_code (test), boolean_type_node,
                   in_place_of (gimple_cond_lhs (test), operands[0]),
                   in_place_of (gimple_cond_lhs (test), operands[1]));
  if (op->code == NCX_OP_BULK)
    return aggregate_copy (op, operands);
  return native_operation (as_a<const gassign *> (stmt), operands,
                           ncx_type_tree (op->result->type));
}

static tree
check (location_t where, tree value, tree limit)
{
  tree fail = build2 (
      COMPOUND_EXPR, void_type_node,
      build_call_expr (ncx_runtime_decl (NCX_RT_ROWS_OVERRUN), 2,
                       ncx_generic_file (where), ncx_generic_line (where)),
      build_call_expr (builtin_decl_explicit (BUILT_IN_UNREACHABLE), 0));
  return build3 (COND_EXPR, void_type_node,
                 build2 (GE_EXPR, boolean_type_node,
                         fold_convert (size_type_node, value),
                         fold_convert (size_type_node, limit)),
                 fail, NULL_TREE);
}

tree
ncx_op_tree (const ncx_op *op, const std::vector<tree> &operands)
{
  tree type = op->result ? ncx_type_tree (op->result->type) : NULL_TREE;
  switch (op->code)
    {
    case NCX_OP_COPY:
    case NCX_OP_CONVERT:
    case NCX_OP_SUBSCRIPT:
      return fold_convert (type, operands[0]);
    case NCX_OP_BITCAST:
      return fold_build1 (VIEW_CONVERT_EXPR, type, operands[0]);
    case NCX_OP_SELECT:
      return build3 (COND_EXPR, type,
                     build2 (NE_EXPR, boolean_type_node, operands[0],
                             build_zero_cst (TREE_TYPE (operands[0]))),
                     fold_convert (type, operands[1]),
                     fold_convert (type, operands[2]));
    case NCX_OP_LOAD:
      return ncx_effect_tree (op->effects.at[0], operands[0]);
    case NCX_OP_STORE:
      return assignment (ncx_effect_tree (op->effects.at[0], operands[0]),
                         operands[1]);
    case NCX_OP_CHECK:
      return check (op->place.native, operands[0], operands[1]);
    default:
      return op->code <= NCX_OP_NOT_EQUAL && !op->is_call
                 ? arithmetic (op, operands)
                 : native (op, operands);
    }
}
