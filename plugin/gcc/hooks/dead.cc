/* Finding the storage that ends, unread, soon after a statement.

       <statement>;  free (bx);  free (by);  row = {CLOBBER};

   The search goes on as long as the code runs straight and reads nothing that
   a nest could have written.  */

#include "gcc/hooks/hooks.h"

#include "gcc/directives/directive.h"

/* Statements that are looked at.  */
static const int horizon = 200;

namespace
{

class search
{
public:
  explicit search (gimple *start) : m_start (start) {}
  ncx_dead_storage run ();

private:
  tree at_start (tree value) const;
  void add_variable (tree variable);
  void add_stack (tree saved);
  bool pass_call (gcall *call);
  bool pass (gimple *statement);

  gimple *m_start;
  ncx_dead_storage m_found;
};

/* VALUE by a name that it already has at the start, or NULL_TREE.  */

tree
search::at_start (tree value) const
{
  while (TREE_CODE (value) == SSA_NAME && !SSA_NAME_IS_DEFAULT_DEF (value))
    {
      gimple *definition = SSA_NAME_DEF_STMT (value);
      if (definition != m_start && stmt_dominates_stmt_p (definition, m_start))
        break;
      if (!gimple_assign_ssa_name_copy_p (definition))
        return NULL_TREE;
      value = gimple_assign_rhs1 (definition);
    }
  return TREE_CODE (value) == SSA_NAME ? value : NULL_TREE;
}

void
search::add_variable (tree variable)
{
  if (VAR_P (variable) && TREE_CODE (TREE_TYPE (variable)) == ARRAY_TYPE
      && ncx_hook_may_be_spread (variable)
      && int_size_in_bytes (TREE_TYPE (variable)) > 0)
    m_found.emplace_back (
        build_fold_addr_expr (variable),
        fold_convert (size_type_node, DECL_SIZE_UNIT (variable)));
}

/* Add the arrays of variable length that were made since SAVED.  */

void
search::add_stack (tree saved)
{
  if (!(saved = at_start (saved))
      || !gimple_call_builtin_p (SSA_NAME_DEF_STMT (saved),
                                 BUILT_IN_STACK_SAVE))
    return;
  unsigned i;
  tree name;
  FOR_EACH_SSA_NAME (i, name, cfun)
    {
      gimple *call = SSA_NAME_DEF_STMT (name);
      if (POINTER_TYPE_P (TREE_TYPE (name)) && gimple_bb (call)
          && gimple_alloca_call_p (call) && at_start (name)
          && stmt_dominates_stmt_p (SSA_NAME_DEF_STMT (saved), call))
        m_found.emplace_back (name, gimple_call_arg (call, 0));
    }
}

bool
search::pass_call (gcall *call)
{
  if (gimple_call_builtin_p (call, BUILT_IN_FREE))
    {
      if (tree block = at_start (gimple_call_arg (call, 0)))
        m_found.emplace_back (block, build_zero_cst (size_type_node));
      return true;
    }
  if (!gimple_call_builtin_p (call, BUILT_IN_STACK_RESTORE))
    return ncx_directive_ended_by (call);
  add_stack (gimple_call_arg (call, 0));
  return true;
}

/* Take note of STATEMENT.  Can the search go on?  */

bool
search::pass (gimple *statement)
{
  if (gcall *call = dyn_cast<gcall *> (statement))
    return pass_call (call);
  if (gimple_clobber_p (statement))
    add_variable (gimple_assign_lhs (statement));
  else if (gimple_assign_load_p (statement))
    return !ncx_hook_may_be_spread (
        get_base_address (gimple_assign_rhs1 (statement)));
  return gimple_code (statement) != GIMPLE_ASM;
}

ncx_dead_storage
search::run ()
{
  gimple_stmt_iterator at = gsi_for_stmt (m_start);
  for (int steps = 0; steps < horizon;)
    if (!gsi_end_p (at))
      {
        if (!pass (gsi_stmt (at)))
          break;
        steps += !is_gimple_debug (gsi_stmt (at));
        gsi_next (&at);
      }
    else if (single_succ_p (gsi_bb (at))
             && !dominated_by_p (CDI_DOMINATORS, gimple_bb (m_start),
                                 single_succ (gsi_bb (at)))
             && single_succ (gsi_bb (at))->index != EXIT_BLOCK)
      {
        at = gsi_start_bb (single_succ (gsi_bb (at)));
        steps++;
      }
    else
      break;
  return m_found;
}

} // namespace

ncx_dead_storage
ncx_hook_find_dead (gimple *statement)
{
  return search (statement).run ();
}
