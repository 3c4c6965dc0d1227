/* Choose the libmvec function for a call of libm, and replace the calls that
   stay in the user's loops by that same function, so that all give the same
   bits.  */

#include "gcc/emitting/vector-math.h"

#include "ncx-abi-libm.h"
#include "options.h"
#include "gcc/emitting/block-writer.h"
#include "gcc/emitting/translate.h"
#include "gcc/regions.h"

/* Does libmvec have FUNCTION, for double and float?  */

static bool
has_vector_form (built_in_function function)
{
  static const built_in_function known[] = {
#if defined __x86_64__ && __GLIBC_PREREQ(2, 22)
    BUILT_IN_COS,
    BUILT_IN_EXP,
    BUILT_IN_LOG,
    BUILT_IN_POW,
    BUILT_IN_SIN,
#endif
#if defined __x86_64__ && __GLIBC_PREREQ(2, 35)
    BUILT_IN_ACOS,
    BUILT_IN_ACOSH,
    BUILT_IN_ASIN,
    BUILT_IN_ASINH,
    BUILT_IN_ATAN,
    BUILT_IN_ATAN2,
    BUILT_IN_ATANH,
    BUILT_IN_CBRT,
    BUILT_IN_COSH,
    BUILT_IN_ERF,
    BUILT_IN_ERFC,
    BUILT_IN_EXP10,
    BUILT_IN_EXP2,
    BUILT_IN_EXPM1,
    BUILT_IN_HYPOT,
    BUILT_IN_LOG10,
    BUILT_IN_LOG1P,
    BUILT_IN_LOG2,
    BUILT_IN_SINH,
    BUILT_IN_TAN,
    BUILT_IN_TANH,
#endif
    BUILT_IN_NONE
  };
  for (const built_in_function *each = known; *each != BUILT_IN_NONE; each++)
    if (function == *each
        || builtin_decl_explicit (function)
               == mathfn_built_in (float_type_node, as_combined_fn (*each)))
      return true;
  return false;
}

/* The widest vectors that the current function may use, and their letter in
   the vector function ABI.  */

static std::pair<int, char>
widest_vectors ()
{
#ifdef __x86_64__
  if (TARGET_AVX512F)
    return { 64, 'e' };
  if (TARGET_AVX2)
    return { 32, 'd' };
#endif
  return { 16, 'b' };
}

static tree
real_type_of (const gcall *stmt)
{
  return TYPE_MAIN_VARIANT (gimple_call_return_type (stmt));
}

/* Is STMT pow (x, N) with a constant integer N?  Then store that.  */

static bool
has_integer_exponent (const gcall *stmt, HOST_WIDE_INT *whole)
{
  return (gimple_call_builtin_p (stmt, BUILT_IN_POW)
          || gimple_call_builtin_p (stmt, BUILT_IN_POWF))
         && TREE_CODE (gimple_call_arg (stmt, 1)) == REAL_CST
         && real_isinteger (TREE_REAL_CST_PTR (gimple_call_arg (stmt, 1)),
                            whole);
}

/* N if STMT is pow (x, N) for 2, 3 or 4, else 0.  Multiplying is then closer
   to the true value than libmvec promises to be.  */

static int
small_exponent (const gcall *stmt)
{
  HOST_WIDE_INT whole;
  return has_integer_exponent (stmt, &whole) && IN_RANGE (whole, 2, 4) ? whole
                                                                       : 0;
}

/* BASE to an EXPONENT from 2 to 4.  */

static tree
multiplied_out (tree base, int exponent)
{
  tree type = TREE_TYPE (base), square = build2 (MULT_EXPR, type, base, base);
  return exponent == 2 ? square
                       : build2 (MULT_EXPR, type, square,
                                 exponent == 3 ? base : copy_node (square));
}

bool
ncx_vector_math_replaces (const gcall *stmt)
{
#ifdef __x86_64__
  if (!TARGET_64BIT || !TARGET_SSE2)
    return false;
#endif
  return ncx_options.vector_math && gimple_call_lhs (stmt)
         && gimple_call_builtin_p (stmt, BUILT_IN_NORMAL)
         && has_vector_form (DECL_FUNCTION_CODE (gimple_call_fndecl (stmt)));
}

tree
ncx_vector_math_type (const gcall *stmt)
{
  tree real = real_type_of (stmt);
  return build_vector_type (real, widest_vectors ().first
                                      / int_size_in_bytes (real));
}

tree
ncx_library_call (const char *name, tree result, std::vector<tree> arguments,
                  int flags)
{
  symtab_node *known = symtab_node::get_for_asmname (get_identifier (name));
  if (!known)
    {
      std::vector<tree> types;
      for (tree argument : arguments)
        types.push_back (POINTER_TYPE_P (TREE_TYPE (argument))
                             ? ptr_type_node
                             : TREE_TYPE (argument));
      tree callee = build_fn_decl (
          name,
          build_function_type_array (result, types.size (), types.data ()));
      set_call_expr_flags (callee, flags | ECF_NOTHROW | ECF_LEAF);
      DECL_VISIBILITY (callee) = VISIBILITY_DEFAULT;
      DECL_VISIBILITY_SPECIFIED (callee) = true;
      known = cgraph_node::get_create (callee);
    }
  return build_call_expr_loc_array (UNKNOWN_LOCATION, known->decl,
                                    arguments.size (), arguments.data ());
}

tree
ncx_vector_math_call (const gcall *stmt, std::vector<tree> vectors)
{
  tree type = ncx_vector_math_type (stmt);
  std::string scalar = fndecl_name (
      builtin_decl_explicit (DECL_FUNCTION_CODE (gimple_call_fndecl (stmt))));
  std::string name
      = std::string ("_ZGV") + widest_vectors ().second + "N"
        + std::to_string (TYPE_VECTOR_SUBPARTS (type).to_constant ())
        + std::string (vectors.size (), 'v') + "_"
        + scalar.substr (strlen ("__builtin_"));
  return ncx_library_call (name.c_str (), type, vectors, ECF_CONST);
}

tree
ncx_vector_math_value (const gcall *stmt, std::vector<tree> operands)
{
  tree real = real_type_of (stmt);
  if (int exponent = small_exponent (stmt))
    return multiplied_out (fold_convert (real, operands[0]), exponent);
  operands.resize (gimple_call_num_args (stmt));
  for (tree &operand : operands)
    operand = build_vector_from_val (ncx_vector_math_type (stmt),
                                     fold_convert (real, operand));
  return build3 (BIT_FIELD_REF, real, ncx_vector_math_call (stmt, operands),
                 TYPE_SIZE (real), bitsize_zero_node);
}

/* The runtime's function for STMT, or -1.  */

static int
exact_function (const gcall *stmt)
{
  static const built_in_function known[NCX_LIBM_FUNCTIONS]
      = { BUILT_IN_EXP,    BUILT_IN_LOG,    BUILT_IN_SQRT,  BUILT_IN_FLOOR,
          BUILT_IN_CEIL,   BUILT_IN_TRUNC,  BUILT_IN_ROUND, BUILT_IN_POW,
          BUILT_IN_FMIN,   BUILT_IN_FMAX,   BUILT_IN_EXPF,  BUILT_IN_LOGF,
          BUILT_IN_SQRTF,  BUILT_IN_FLOORF, BUILT_IN_CEILF, BUILT_IN_TRUNCF,
          BUILT_IN_ROUNDF, BUILT_IN_POWF,   BUILT_IN_FMINF, BUILT_IN_FMAXF };
  for (int function = 0; function < NCX_LIBM_FUNCTIONS; function++)
    if (gimple_call_builtin_p (stmt, known[function]))
      return function;
  return -1;
}

int
ncx_vector_function (const ncx_op *call)
{
  const gcall *stmt = static_cast<const gcall *> (call->native);
  return ncx_vector_math_replaces (stmt) ? -1 : exact_function (stmt);
}

/* GCC itself turns pow (x, 2) into x * x, and has shortcuts for -1, 0 and 1.
   The last of those are left to it.  */

static ncx_vector_form
form_of_call (const gcall *stmt)
{
  if (ncx_vector_math_replaces (stmt))
    return small_exponent (stmt) ? NCX_VECTOR_ARITHMETIC : NCX_VECTOR_CALL;
  HOST_WIDE_INT whole;
  if (has_integer_exponent (stmt, &whole) && IN_RANGE (whole, -1, 2))
    return whole == 2 ? NCX_VECTOR_ARITHMETIC : NCX_VECTOR_NONE;
  switch (exact_function (stmt) % NCX_LIBM_FLOAT)
    {
    case NCX_LIBM_EXP:
    case NCX_LIBM_LOG:
      return NCX_VECTOR_CALL;
    case NCX_LIBM_POW:
      return NCX_VECTOR_POWER;
    case NCX_LIBM_SQRT:
      return NCX_VECTOR_ROOT;
    case -1:
      return NCX_VECTOR_NONE;
    default:
      return NCX_VECTOR_LIGHT_CALL;
    }
}

bool
ncx_call_is_worth_strips (const gcall *call)
{
  return form_of_call (call) >= NCX_VECTOR_CALL;
}

/* GCC's code for OP, which is not a call; or ERROR_MARK.  */

static tree_code
code_of (const ncx_op *op)
{
  if (op->code == NCX_OP_PURE)
    return is_gimple_assign (static_cast<const gimple *> (op->native))
               ? gimple_assign_rhs_code (
                   static_cast<const gimple *> (op->native))
               : ERROR_MARK;
  if (op->code >= NCX_OP_ADD && op->code <= NCX_OP_NEGATE)
    return ncx_tree_code_of (op->code);
  return op->code == NCX_OP_CONVERT  ? NOP_EXPR
         : op->code == NCX_OP_SELECT ? COND_EXPR
                                     : ERROR_MARK;
}

static bool
fits_row (const ncx_value *value)
{
  machine_mode mode = TYPE_MODE (ncx_type_tree (value->type));
  return mode == SFmode || mode == DFmode;
}

static ncx_vector_form
form_of (const ncx_op *op)
{
  if (!op->result || !ncx_op_is_pure (op) || !fits_row (op->result))
    return NCX_VECTOR_NONE;
  if (op->is_call)
    return form_of_call (static_cast<const gcall *> (op->native));
  switch (code_of (op))
    {
    CASE_CONVERT:
      return fits_row (op->operands.at[0]) ? NCX_VECTOR_ARITHMETIC
                                           : NCX_VECTOR_NONE;
    case PLUS_EXPR:
    case MINUS_EXPR:
    case MULT_EXPR:
    case NEGATE_EXPR:
    case ABS_EXPR:
    case COND_EXPR:
      return NCX_VECTOR_ARITHMETIC;
    case RDIV_EXPR:
      return NCX_VECTOR_DIVISION;
    default:
      return NCX_VECTOR_NONE;
    }
}

static bool
fits_slot (tree type)
{
  return (INTEGRAL_TYPE_P (type) || POINTER_TYPE_P (type)
          || SCALAR_FLOAT_TYPE_P (type))
         && int_size_in_bytes (type) <= NCX_ROW_BYTES_PER_LANE;
}

bool
ncx_type_suits_clone (tree function_type)
{
  int count = 0;
  tree type;
  function_args_iterator each;
  FOREACH_FUNCTION_ARGS (function_type, type, each)
    if (!VOID_TYPE_P (type)
        && (!fits_slot (type) || ++count > NCX_SUMMARY_EXTENTS))
      return false;
  return count && !stdarg_p (function_type)
         && (VOID_TYPE_P (TREE_TYPE (function_type))
             || fits_slot (TREE_TYPE (function_type)));
}

static bool
may_have_clone (const ncx_op *op)
{
  const gcall *call = static_cast<const gcall *> (op->native);
  return op->is_foreign && !op->has_state
         && ncx_type_suits_clone (gimple_call_fntype (call))
         && (op->result || !gimple_call_lhs (call));
}

/* The runtime has vector units only for x86-64.  With x87 arithmetic, values
   that wait in rows would lose precision.  */

bool
ncx_vector_bundler (ncx_bundler *bundler)
{
  *bundler = { form_of, may_have_clone, !ncx_options.vector_math, false,
               widest_vectors ().first / 8 };
#ifdef __x86_64__
  return ncx_options.vector_math
         || (TARGET_LP64 && TARGET_SSE2 && ix86_fpmath == FPMATH_SSE
             && optimize && !optimize_debug && !optimize_size);
#else
  return ncx_options.vector_math;
#endif
}

tree
ncx_vector_arithmetic (const ncx_op *op, tree type,
                       const std::vector<tree> &operands)
{
  if (op->is_call)
    return multiplied_out (
        operands[0], small_exponent (static_cast<const gcall *> (op->native)));
  tree_code code = code_of (op);
  if (code == COND_EXPR)
    return build3 (code, type,
                   ncx_test_tree (NE_EXPR, operands[0], integer_zero_node),
                   operands[1], operands[2]);
  if (CONVERT_EXPR_CODE_P (code))
    return TYPE_SIZE (type) == TYPE_SIZE (TREE_TYPE (operands[0]))
               ? operands[0]
               : build_call_expr_internal_loc (
                   UNKNOWN_LOCATION, IFN_VEC_CONVERT, type, 1, operands[0]);
  return operands.size () == 1 ? build1 (code, type, operands[0])
                               : build2 (code, type, operands[0], operands[1]);
}

static void
lower (gcall *stmt)
{
  std::vector<tree> operands;
  for (unsigned i = 0; i < gimple_call_num_args (stmt); i++)
    operands.push_back (gimple_call_arg (stmt, i));
  gimple_stmt_iterator at = gsi_for_stmt (stmt);
  tree result
      = force_gimple_operand_gsi (&at, ncx_vector_math_value (stmt, operands),
                                  true, NULL_TREE, true, GSI_SAME_STMT);
  replace_call_with_value (&at, result);
}

void
ncx_vector_math_lower ()
{
  std::vector<gcall *> calls;
  std::set<gcall *> seen;
  for (const ncx_region &region : ncx_regions_find ())
    for (gcall *call : region.calls)
      if (region.is_parallel () && ncx_vector_math_replaces (call)
          && seen.insert (call).second)
        calls.push_back (call);
  for (gcall *call : calls)
    lower (call);
}
