/* Hide constant arguments from callees that only a kernel inlines.

   A kernel inlines functions that GCC would have compiled by themselves.  That
   would show their calls of libm constants which GCC never saw there, and it
   would compute those calls itself, with other last bits:

       rate (v[i], 2) + rate (v[i], 3)      where a large rate has pow (v, n)

   So such an argument is read from memory.

   Tests: testsuite/ncx.dg/regressions/libm-*.c.  */

#include "gcc/inlining/hidden-arguments.h"

#include "gcc/reading/folded-math.h"
#include "gcc/reading/summaries.h"

namespace
{

/* Functions, each with the number of a parameter.  */
std::set<std::pair<tree, unsigned>> hidden_parameters;

/* The number that CALL passes as ARGUMENT, past copies; or NULL.  */

tree
constant_argument (const gcall *call, unsigned argument)
{
  if (argument >= gimple_call_num_args (call))
    return NULL_TREE;
  tree value = gimple_call_arg (call, argument);
  while (TREE_CODE (value) == SSA_NAME
         && gimple_assign_single_p (SSA_NAME_DEF_STMT (value)))
    value = gimple_assign_rhs1 (SSA_NAME_DEF_STMT (value));
  return TREE_CODE (value) == REAL_CST || TREE_CODE (value) == INTEGER_CST
             ? value
             : NULL_TREE;
}

/* The name that holds the ARGUMENT-th parameter of CALLEE, or NULL.  */

tree
parameter_name (tree callee, unsigned argument)
{
  tree parameter = callee && ncx_visible_body (callee)
                       ? chain_index (argument, DECL_ARGUMENTS (callee))
                       : NULL_TREE;
  return parameter && is_gimple_reg (parameter)
             ? ssa_default_def (DECL_STRUCT_FUNCTION (callee), parameter)
             : NULL_TREE;
}

/* Is NAME an argument of USE that could let GCC compute it?  Analysis needs
   the value of an integer, which is often a size, so of those only an exponent
   counts.  A real number that is stored in a variable may go anywhere.  */

bool
may_decide (const gimple *use, tree name, bool is_real)
{
  const gcall *call = dyn_cast<const gcall *> (use);
  if (is_real)
    return call ? ncx_math_is_inexact (call)
                : gimple_store_p (use) && gimple_assign_single_p (use)
                      && DECL_P (get_base_address (gimple_get_lhs (use)));
  return call && ncx_math_is_power (call) && gimple_call_arg (call, 1) == name;
}

/* What USE computes from NAME, and the parameters that it passes it to.  Some
   may be null, or no SSA names.  */

std::vector<tree>
successors (gimple *use, tree name)
{
  if (gimple_assign_load_p (use))
    return {};
  std::vector<tree> found = { gimple_get_lhs (use) };
  if (const gcall *call = dyn_cast<gcall *> (use))
    for (unsigned i = 0; i < gimple_call_num_args (call); i++)
      if (gimple_call_arg (call, i) == name)
        found.push_back (parameter_name (gimple_call_fndecl (call), i));
  return found;
}

bool
reaches_libm (tree parameter)
{
  bool is_real = SCALAR_FLOAT_TYPE_P (TREE_TYPE (parameter));
  std::vector<tree> names = { parameter };
  std::set<tree> seen;
  for (size_t k = 0; k < names.size (); k++)
    {
      imm_use_iterator each;
      use_operand_p use;
      FOR_EACH_IMM_USE_FAST (use, each, names[k])
        {
          if (may_decide (USE_STMT (use), names[k], is_real))
            return true;
          for (tree next : successors (USE_STMT (use), names[k]))
            if (next && TREE_CODE (next) == SSA_NAME
                && seen.insert (next).second)
              names.push_back (next);
        }
    }
  return false;
}

/* About the most statements that GCC inlines of CALLEE.  It allows more where
   arguments may decide a branch, for each of two hints.  */

int64_t
inlining_limit (cgraph_node *callee)
{
  const int call_size = 6; /* What inlining saves, and copies.  */
  int64_t growth = optimize_size || optimize_debug ? 0
                   : DECL_DECLARED_INLINE_P (callee->decl)
                       ? param_max_inline_insns_single
                   : flag_inline_small_functions ? param_max_inline_insns_auto
                                                 : 0;
  bool has_branches
      = n_basic_blocks_for_fn (callee->get_fun ()) > NUM_FIXED_BLOCKS + 2;
  int64_t hint = has_branches ? param_inline_heuristics_hint_percent / 100 : 1;
  return call_size + hint * hint * growth;
}

bool
may_be_inlined (cgraph_node *callee)
{
  bool is_called_once = callee->only_called_directly_p () && callee->callers
                        && !callee->callers->next_caller;
  return !lookup_attribute ("noinline", DECL_ATTRIBUTES (callee->decl))
         && (DECL_DISREGARD_INLINE_LIMITS (callee->decl)
             || (is_called_once && flag_inline_functions_called_once)
             || ncx_expansion_of (callee->decl).own_size
                    <= inlining_limit (callee));
}

/* Might GCC make a copy of CALLEE for a value of its ARGUMENT?  Without
   -fipa-cp-clone, only one that serves all callers.  */

bool
may_be_specialised (cgraph_node *callee, unsigned argument)
{
  if (!flag_ipa_cp
      || lookup_attribute ("noclone", DECL_ATTRIBUTES (callee->decl)))
    return false;
  if (flag_ipa_cp_clone)
    return true;
  tree common = NULL_TREE;
  for (cgraph_edge *call = callee->callers; call; call = call->next_caller)
    if (tree value = call->call_stmt
                         ? constant_argument (call->call_stmt, argument)
                         : NULL_TREE)
      {
        if (common && !operand_equal_p (common, value))
          return false;
        common = value;
      }
  return callee->only_called_directly_p ();
}

/* A variable that holds CONSTANT, though GCC cannot count on that.  */

tree
hiding_place (tree constant)
{
  tree variable = build_decl (UNKNOWN_LOCATION, VAR_DECL,
                              create_tmp_var_name ("ncx_argument"),
                              TYPE_MAIN_VARIANT (TREE_TYPE (constant)));
  TREE_STATIC (variable) = DECL_ARTIFICIAL (variable) = 1;
  DECL_IGNORED_P (variable) = DECL_PRESERVE_P (variable) = 1;
  DECL_INITIAL (variable) = constant;
  varpool_node::add (variable);
  return variable;
}

} // namespace

void
ncx_hidden_arguments_find ()
{
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    if (ncx_math_bits_matter () && !may_be_inlined (node))
      for (int k = 0; k < list_length (DECL_ARGUMENTS (node->decl)); k++)
        if (tree name = parameter_name (node->decl, k))
          if (!POINTER_TYPE_P (TREE_TYPE (name))
              && !may_be_specialised (node, k) && reaches_libm (name))
            hidden_parameters.emplace (node->decl, k);
}

void
ncx_hidden_arguments_hide (gcall *call)
{
  for (unsigned i = 0; i < gimple_call_num_args (call); i++)
    {
      tree value = constant_argument (call, i);
      if (!value
          || !hidden_parameters.count ({ gimple_call_fndecl (call), i }))
        continue;
      tree hidden = make_ssa_name (TREE_TYPE (value));
      gassign *load = gimple_build_assign (hidden, hiding_place (value));
      gimple_set_vuse (load, gimple_vuse (call));
      gimple_stmt_iterator at = gsi_for_stmt (call);
      gsi_insert_before (&at, load, GSI_SAME_STMT);
      gimple_call_set_arg (call, i, hidden);
      update_stmt (call);
    }
}
