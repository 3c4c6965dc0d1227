/* Trace pointers back to where their storage was made.  One that has only been
   copied on the way is no offset pointer, and needs no witness:

       static double *grid;                 unmoved
       static void relax (double *u) ...    unmoved
       grid = malloc (size); relax (grid);

   The way may lead through the variables, parameters and results that no other
   file can reach.  All are taken to be unmoved until a value is found to flow
   into one that is not.

   Test: testsuite/ncx.dg/process/plain-pointers.c.  */

#include "gcc/reading/offset-pointers.h"

#include "gcc/traversal.h"

namespace
{

/* By DECL_UID: static variables, parameters, and functions for results.  */
std::set<unsigned> unmoved;

bool
is_unmoved_decl (tree decl)
{
  return decl && DECL_P (decl) && unmoved.count (DECL_UID (decl));
}

bool
gives_unmoved (const gcall *call)
{
  for (built_in_function code : { BUILT_IN_MALLOC, BUILT_IN_CALLOC,
                                  BUILT_IN_REALLOC, BUILT_IN_ALIGNED_ALLOC })
    if (gimple_call_builtin_p (call, code))
      return true;
  return is_unmoved_decl (gimple_call_fndecl (call));
}

bool
is_unmoved (tree pointer, std::set<tree> &seen)
{
  if (!POINTER_TYPE_P (TREE_TYPE (pointer)))
    return false;
  if (TREE_CODE (pointer) == ADDR_EXPR)
    return DECL_P (TREE_OPERAND (pointer, 0));
  if (TREE_CODE (pointer) != SSA_NAME)
    return integer_zerop (pointer) || is_unmoved_decl (pointer);
  if (SSA_NAME_IS_DEFAULT_DEF (pointer))
    return TREE_CODE (SSA_NAME_VAR (pointer)) != PARM_DECL
           || is_unmoved_decl (SSA_NAME_VAR (pointer));
  if (!seen.insert (pointer).second)
    return true;

  gimple *source = SSA_NAME_DEF_STMT (pointer);
  if (gphi *phi = dyn_cast<gphi *> (source))
    {
      for (unsigned i = 0; i < gimple_phi_num_args (phi); i++)
        if (!is_unmoved (gimple_phi_arg_def (phi, i), seen))
          return false;
      return true;
    }
  if (gcall *call = dyn_cast<gcall *> (source))
    return gives_unmoved (call);
  return (gimple_assign_single_p (source) || gimple_assign_cast_p (source))
         && is_unmoved (gimple_assign_rhs1 (source), seen);
}

/* VALUE, or NULL for an unknown one, flows into DECL.  */

void
note_flow (tree value, tree decl)
{
  if (is_unmoved_decl (decl) && !(value && ncx_pointer_is_unmoved (value)))
    unmoved.erase (DECL_UID (decl));
}

void
note_flows (gimple *stmt, tree function)
{
  if (greturn *exit = dyn_cast<greturn *> (stmt))
    note_flow (gimple_return_retval (exit), function);
  else if (gasm *assembly = dyn_cast<gasm *> (stmt))
    for (unsigned i = 0; i < gimple_asm_noutputs (assembly); i++)
      note_flow (NULL_TREE, get_base_address (TREE_VALUE (
                                gimple_asm_output_op (assembly, i))));
  else if (gimple_store_p (stmt))
    note_flow (is_gimple_assign (stmt) && DECL_P (gimple_get_lhs (stmt))
                   ? gimple_assign_rhs1 (stmt)
                   : NULL_TREE,
               get_base_address (gimple_get_lhs (stmt)));

  tree callee = is_gimple_call (stmt) ? gimple_call_fndecl (stmt) : NULL_TREE;
  unsigned k = 0;
  for (tree parameter = callee ? DECL_ARGUMENTS (callee) : NULL_TREE;
       parameter; parameter = DECL_CHAIN (parameter), k++)
    note_flow (k < gimple_call_num_args (stmt) ? gimple_call_arg (stmt, k)
                                               : NULL_TREE,
               parameter);
}

void
suppose_unmoved ()
{
  varpool_node *variable;
  FOR_EACH_DEFINED_VARIABLE (variable)
  if (tree decl = variable->decl;
      POINTER_TYPE_P (TREE_TYPE (decl)) && !TREE_ADDRESSABLE (decl)
      && variable->all_refs_explicit_p () && !variable->alias
      && !variable->has_aliases_p ()
      && (!DECL_INITIAL (decl) || integer_zerop (DECL_INITIAL (decl))))
    unmoved.insert (DECL_UID (decl));

  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    {
      if (node->get_availability () > AVAIL_INTERPOSABLE)
        unmoved.insert (DECL_UID (node->decl));
      for (tree parameter = DECL_ARGUMENTS (node->decl); parameter;
           parameter = DECL_CHAIN (parameter))
        if (node->only_called_directly_p () && is_gimple_reg (parameter))
          unmoved.insert (DECL_UID (parameter));
    }
}

} // namespace

void
ncx_unmoved_pointers_find ()
{
  suppose_unmoved ();
  for (size_t known = 0; known != unmoved.size ();)
    {
      known = unmoved.size ();
      cgraph_node *node;
      FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
        for (gimple *stmt : ncx_function_statements (node->get_fun ()))
          note_flows (stmt, node->decl);
    }
}

bool
ncx_pointer_is_unmoved (tree pointer)
{
  std::set<tree> seen;
  return is_unmoved (pointer, seen);
}
