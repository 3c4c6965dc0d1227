/* Making data whole before a function returns to code without hooks, such as a
   C++ main or a library that has called back.

   A function cannot see who called it, so a caller with hooks leaves word of
   whom it calls.  If that was not a function with hooks, then code without
   them lies between:

       f (...)                   f (...)
       {                         {
                                   callee = ncx_callee; spreads = ncx_spreads;
                                   ncx_callee = <does g have hooks?>;
         g ();            =>       g ();
                                   ncx_callee = callee;
                                   if (ncx_spreads != spreads)
                                     ncx_return (callee, file, line);
       }                         }

   Nothing has to be undone after a call, so a longjmp or an exception may
   leave it.  */

#include "gcc/hooks/hooks.h"

#include "gcc/runtime-decls.h"
#include "gcc/traversal.h"

static tree
callee_decl ()
{
  tree callee = ncx_runtime_decl (NCX_RT_CALLEE);

  set_decl_tls_model (callee, TLS_MODEL_INITIAL_EXEC);
  return callee;
}

static void
set_callee (gimple *statement, tree value)
{
  value = ncx_hook_value (statement, fold_convert (ptr_type_node, value));
  ncx_hook_insert (statement, gimple_build_assign (callee_decl (), value));
}

/* Might code without hooks call FUNCTION, and look at data afterwards?  */

static bool
is_entry (tree function)
{
  return !MAIN_NAME_P (DECL_NAME (function))
         && !cgraph_node::get (function)->only_called_directly_p ();
}

static void
announce_callee (gcall *call)
{
  tree callee = gimple_call_fndecl (call);
  tree word = pointer_sized_int_node;

  if (!callee)
    set_callee (call, gimple_call_fn (call));
  else if (ncx_hook_is_library (callee))
    set_callee (call, null_pointer_node);
  else if (!ncx_hook_is_local (callee))
    set_callee (call, fold_convert (word, build2 (NE_EXPR, boolean_type_node,
                                                  ncx_hook_mark (callee),
                                                  null_pointer_node)));
  else if (is_entry (callee))
    set_callee (call, build_one_cst (word));
}

void
ncx_hook_note_departure (gcall *call)
{
  tree callee = gimple_call_fndecl (call);

  if (gimple_call_noreturn_p (call) && !gimple_call_internal_p (call)
      && !(callee
           && (ncx_hook_is_local (callee)
               || gimple_call_flags (call) & ECF_CONST)))
    set_callee (call, null_pointer_node);
}

static void
check_returns (ncx_hooks &hooks)
{
  edge entry = single_succ_edge (ENTRY_BLOCK_PTR_FOR_FN (cfun));
  tree count = ncx_runtime_decl (NCX_RT_SPREADS);
  tree callee = make_ssa_name (ptr_type_node);
  tree spreads = make_ssa_name (TREE_TYPE (count));

  gsi_insert_on_edge (entry, gimple_build_assign (callee, callee_decl ()));
  gsi_insert_on_edge (entry, gimple_build_assign (spreads, count));
  gsi_commit_one_edge_insert (entry, nullptr);
  for (gimple *statement : ncx_function_statements (cfun))
    if (gimple_code (statement) == GIMPLE_RETURN)
      {
        /* Copying the body renames only uses that are in it by then.  */
        tree copy = make_ssa_name (ptr_type_node);
        ncx_hook_insert (statement, gimple_build_assign (copy, callee));
        set_callee (statement, copy);
        hooks.calls.push_back (
            { statement,
              ncx_hook_value (statement, build2 (NE_EXPR, boolean_type_node,
                                                 count, spreads)),
              ncx_hook_located_call (statement, NCX_RT_RETURN, { copy }) });
      }
}

void
ncx_hook_entry (ncx_hooks &hooks, const std::vector<gcall *> &calls)
{
  bool may_spread = false;

  for (gcall *call : calls)
    if (ncx_hook_call_may_spread (call))
      {
        may_spread = true;
        if (!ncx_is_runtime_decl (gimple_call_fndecl (call)))
          announce_callee (call);
      }
  if (may_spread && is_entry (current_function_decl))
    check_returns (hooks);
}
