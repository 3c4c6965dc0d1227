#include "gcc/emitting/vector-math.h"

#include "options.h"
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

/* N if STMT is pow (x, N) for 2, 3 or 4, else 0.  Multiplying is then closer
   to the true value than libmvec promises to be.  */

static int
small_exponent (const gcall *stmt)
{
  if (!gimple_call_builtin_p (stmt, BUILT_IN_POW)
      && !gimple_call_builtin_p (stmt, BUILT_IN_POWF))
    return 0;
  tree exponent = gimple_call_arg (stmt, 1);
  HOST_WIDE_INT whole;
  return TREE_CODE (exponent) == REAL_CST
                 && real_isinteger (TREE_REAL_CST_PTR (exponent), &whole)
                 && IN_RANGE (whole, 2, 4)
             ? whole
             : 0;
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

bool
ncx_vector_math_calls (const gcall *stmt)
{
  return ncx_vector_math_replaces (stmt) && !small_exponent (stmt);
}

tree
ncx_vector_math_type (const gcall *stmt)
{
  tree real = real_type_of (stmt);
  return build_vector_type (real, widest_vectors ().first
                                      / int_size_in_bytes (real));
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
  if (symtab_node *known
      = symtab_node::get_for_asmname (get_identifier (name.c_str ())))
    return build_call_expr_loc_array (UNKNOWN_LOCATION, known->decl,
                                      vectors.size (), vectors.data ());

  std::vector<tree> types (vectors.size (), type);
  tree callee = build_fn_decl (
      name.c_str (),
      build_function_type_array (type, types.size (), types.data ()));
  set_call_expr_flags (callee, ECF_CONST | ECF_NOTHROW | ECF_LEAF);
  DECL_VISIBILITY (callee) = VISIBILITY_DEFAULT;
  DECL_VISIBILITY_SPECIFIED (callee) = true;
  cgraph_node::get_create (callee);
  return build_call_expr_loc_array (UNKNOWN_LOCATION, callee, vectors.size (),
                                    vectors.data ());
}

tree
ncx_vector_math_value (const gcall *stmt, std::vector<tree> operands)
{
  tree real = real_type_of (stmt);
  if (int exponent = small_exponent (stmt))
    {
      tree base = fold_convert (real, operands[0]);
      tree square = build2 (MULT_EXPR, real, base, base);
      return exponent == 2
                 ? square
                 : build2 (MULT_EXPR, real, square,
                           exponent == 3 ? base : copy_node (square));
    }
  operands.resize (gimple_call_num_args (stmt));
  for (tree &operand : operands)
    operand = build_vector_from_val (ncx_vector_math_type (stmt),
                                     fold_convert (real, operand));
  return build3 (BIT_FIELD_REF, real, ncx_vector_math_call (stmt, operands),
                 TYPE_SIZE (real), bitsize_zero_node);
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
