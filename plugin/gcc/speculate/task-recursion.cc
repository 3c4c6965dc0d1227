/* Copy a function that calls itself from a `tasks' block or a `speculate'
   loop, and send its calls to the plain copy while no thread is free to take
   tasks, or while its guesses cover whole calls.  */

#include "gcc/speculate/task-recursion.h"

#include "options.h"
#include "gcc/emitting/inserter.h"
#include "gcc/reading/reader.h"
#include "gcc/regions.h"
#include "gcc/runtime-decls.h"
#include "gcc/traversal.h"

namespace
{

std::map<unsigned, cgraph_node *> copies; /* By the original's DECL_UID.  */

/* Other directives may change what the function computes.  */

bool
recurs_in_region ()
{
  bool recurs = false;
  for (const ncx_region &region : ncx_regions_find ())
    {
      if (!region.is (NCX_DIRECTIVE_TASKS)
          && !region.is (NCX_DIRECTIVE_SPECULATE))
        return false;
      for (const gcall *call : region.calls)
        recurs |= gimple_call_fndecl (call) == current_function_decl;
    }
  return recurs;
}

bool
can_pass_on_arguments (tree function)
{
  tree type = TREE_TYPE (function);
  for (tree each = DECL_ARGUMENTS (function); each; each = DECL_CHAIN (each))
    if (variably_modified_type_p (TREE_TYPE (each), NULL_TREE))
      return false;
  return prototype_p (type) && !stdarg_p (type)
         && !variably_modified_type_p (type, NULL_TREE)
         && !DECL_STATIC_CHAIN (function);
}

/* In the current function, call COPY instead of ORIGINAL.  */

void
redirect_calls (tree original, tree copy)
{
  for (gcall *call : ncx_function_calls (cfun))
    if (gimple_call_fndecl (call) == original)
      gimple_call_set_fndecl (call, copy);
}

/* In the copy, which is the current function.  */

void
make_plain (tree original)
{
  ncx_regions_close ();
  redirect_calls (original, current_function_decl);
  cleanup_tree_cfg (TODO_update_ssa);
  free_dominance_info (CDI_DOMINATORS);
  cgraph_edge::rebuild_edges ();
}

class forwarder : ncx_inserter
{
public:
  forwarder ()
      : ncx_inserter (
          split_edge (single_succ_edge (ENTRY_BLOCK_PTR_FOR_FN (cfun))),
          DECL_SOURCE_LOCATION (current_function_decl), true)
  {
  }
  void insert (tree state, tree copy);

private:
  tree argument (tree parameter);
};

tree
forwarder::argument (tree parameter)
{
  if (is_gimple_reg (parameter))
    return get_or_create_ssa_default_def (cfun, parameter);
  return is_gimple_reg_type (TREE_TYPE (parameter)) ? compute (parameter)
                                                    : parameter;
}

void
forwarder::insert (tree state, tree copy)
{
  require_nonzero (build_call_expr (ncx_runtime_decl (NCX_RT_TASK_GROUP_RESTS),
                                    1, ncx_take_address (state)),
                   split_edge (single_succ_edge (m_block)));
  auto_vec<tree> arguments;
  for (tree each = DECL_ARGUMENTS (current_function_decl); each;
       each = DECL_CHAIN (each))
    arguments.safe_push (argument (each));

  tree type = TREE_TYPE (TREE_TYPE (copy));
  tree result = VOID_TYPE_P (type)          ? NULL_TREE
                : is_gimple_reg_type (type) ? make_ssa_name (type)
                                            : create_tmp_var (type);
  gcall *call = gimple_build_call_vec (copy, arguments);
  gimple_call_set_lhs (call, result);
  add (call);
  add (gimple_build_return (result));
  edge onward = single_succ_edge (m_block);
  onward->flags = 0;
  redirect_edge_succ (onward, EXIT_BLOCK_PTR_FOR_FN (cfun));
}

} // namespace

/* Under MPI regions are entered and left, and vector math has other bits.  */

void
ncx_recursion_copy ()
{
  tree original = current_function_decl;
  if (!ncx_options.target.is_parallel || ncx_options.target.is_distributed
      || ncx_options.vector_math || profile_arc_flag || !recurs_in_region ()
      || !can_pass_on_arguments (original)
      || !tree_versionable_function_p (original))
    return;
  cgraph_node *copy
      = cgraph_node::get (original)->create_version_clone_with_body (
          vNULL, nullptr, nullptr, nullptr, nullptr, "ncx_plain");
  copies[DECL_UID (original)] = copy;
  push_cfun (copy->get_fun ());
  make_plain (original);
  pop_cfun ();
}

void
ncx_recursion_bypass (tree state)
{
  auto at = copies.find (DECL_UID (current_function_decl));
  if (at != copies.end ())
    forwarder ().insert (state, at->second->decl);
}

bool
ncx_recursion_has_copy ()
{
  return copies.count (DECL_UID (current_function_decl));
}

void
ncx_recursion_cut_off ()
{
  redirect_calls (current_function_decl,
                  copies.at (DECL_UID (current_function_decl))->decl);
}
