#include "vector-math.h"

#include "../options.h"

static const char simd_attribute[] = "omp declare simd";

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

/* As <math.h> declares it under -ffast-math.  It stays a builtin because only
   those can be taken out of a conditional.  */

static tree
declare_twin (tree callee)
{
  tree name = DECL_ASSEMBLER_NAME (callee);
  tree twin = build_fn_decl (IDENTIFIER_POINTER (name), TREE_TYPE (callee));
  SET_DECL_ASSEMBLER_NAME (twin, name);
  copy_decl_built_in_function (twin, callee);
  set_call_expr_flags (twin, ECF_CONST | ECF_NOTHROW | ECF_LEAF);
  DECL_VISIBILITY (twin) = VISIBILITY_DEFAULT;
  DECL_VISIBILITY_SPECIFIED (twin) = true;
  tree clause = build_omp_clause (UNKNOWN_LOCATION, OMP_CLAUSE_NOTINBRANCH);
  DECL_ATTRIBUTES (twin) = tree_cons (get_identifier (simd_attribute),
                                      build_tree_list (NULL_TREE, clause),
                                      DECL_ATTRIBUTES (twin));
  cgraph_node::get_create (twin);
  return twin;
}

tree
ncx_vector_math_callee (tree callee)
{
  if (!ncx_options.vector_math || !callee
      || !fndecl_built_in_p (callee, BUILT_IN_NORMAL)
      || !has_vector_form (DECL_FUNCTION_CODE (callee)))
    return callee;
  for (symtab_node *node
       = symtab_node::get_for_asmname (DECL_ASSEMBLER_NAME (callee));
       node; node = node->next_sharing_asm_name)
    if (lookup_attribute (simd_attribute, DECL_ATTRIBUTES (node->decl)))
      return node->decl;
  return declare_twin (callee);
}
