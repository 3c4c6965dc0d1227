/* Find out whether a function always writes the same bytes.

   A value is data if it comes from memory, a call or a floating argument.  A
   function writes the same bytes in each call with the same other arguments if
   no branch and no address of a store depends on data:

       for (k = 0; k < n; k++)      fixed
         y[k] = *seed *= a;
       while (y[k++] < limit)       not fixed  */

#include "gcc/reading/fixed-writes.h"

#include "gcc/traversal.h"

namespace
{

bool
is_source_of_data (tree name)
{
  const gimple *stmt = SSA_NAME_DEF_STMT (name);
  if (SSA_NAME_IS_DEFAULT_DEF (name))
    return !INTEGRAL_TYPE_P (TREE_TYPE (name))
           && !POINTER_TYPE_P (TREE_TYPE (name));
  return gimple_code (stmt) != GIMPLE_PHI
         && (!is_gimple_assign (stmt) || gimple_assign_load_p (stmt));
}

/* Does the operand at PLACE depend on data?  Names in the set SEEN do not.  */

tree
find_data (tree *place, int *, void *seen)
{
  tree name = *place;
  if (TREE_CODE (name) != SSA_NAME
      || static_cast<hash_set<tree> *> (seen)->add (name))
    return NULL_TREE;
  if (is_source_of_data (name))
    return name;
  gimple *stmt = SSA_NAME_DEF_STMT (name);
  gphi *phi = dyn_cast<gphi *> (stmt);
  unsigned count = phi ? gimple_phi_num_args (phi) : gimple_num_ops (stmt);
  for (unsigned i = !phi; i < count; i++)
    if (tree data = walk_tree (phi ? gimple_phi_arg_def_ptr (phi, i)
                                   : gimple_op_ptr (stmt, i),
                               find_data, seen, nullptr))
      return data;
  return NULL_TREE;
}

/* How many first operands of STMT decide where control or a store goes.  */

unsigned
deciding_operands (const gimple *stmt)
{
  return gimple_code (stmt) == GIMPLE_COND
             ? 2
             : gimple_code (stmt) == GIMPLE_SWITCH || gimple_store_p (stmt);
}

} // namespace

bool
ncx_has_fixed_writes (function *body)
{
  const size_t most_statements = 1000; /* It bounds the recursion.  */
  std::vector<gimple *> statements = ncx_function_statements (body);
  hash_set<tree> seen;
  if (statements.size () > most_statements || !gimple_in_ssa_p (body))
    return false;
  for (gimple *stmt : statements)
    {
      if (is_gimple_call (stmt)
          && !(gimple_call_flags (stmt) & (ECF_CONST | ECF_PURE)))
        return false;
      for (unsigned i = 0; i < deciding_operands (stmt); i++)
        if (walk_tree (gimple_op_ptr (stmt, i), find_data, &seen, nullptr))
          return false;
    }
  return true;
}
