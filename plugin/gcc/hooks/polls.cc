/* Places at which ranks may run a signal's handler together.

       while (!stop)     =>     while ((ncx_signals_are_handled
         step ();                       && ncx_signals_poll ()), !stop)
                                  step ();

   All ranks pass the same polls, so the runtime can name a place by counting
   them; see runtime/mpi/polls.c.  A poll is opaque to GCC, so there is
   one only where a signal could otherwise go unnoticed, or where it costs next
   to nothing: before each read of a volatile, which is how a handler's flag is
   read, and at the top of a loop that has no exit or calls an opaque function
   anyway.  A file that installs handlers also gets one in every other loop
   that is not innermost.  */

#include "gcc/hooks/hooks.h"

#include "gcc/runtime-decls.h"
#include "gcc/traversal.h"

static bool
file_installs_handlers ()
{
  for (const char *name : { "sigaction", "signal", "__sysv_signal" })
    if (cgraph_node *node
        = cgraph_node::get_for_asmname (get_identifier (name)))
      if (node->callers)
        return true;
  return false;
}

static bool
reads_volatile (gimple *statement)
{
  if (!gimple_assign_load_p (statement))
    return false;

  tree source = gimple_assign_rhs1 (statement);
  tree base = get_base_address (source);
  return TREE_THIS_VOLATILE (source) && base && !ncx_is_runtime_decl (base)
         && (!DECL_P (base) || is_global_var (base)
             || TREE_ADDRESSABLE (base));
}

/* Does CALL launch a nest, communicate, or leave the file?  */

static bool
is_opaque (const gcall *call)
{
  tree callee = gimple_call_fndecl (call);

  if (!callee || gimple_call_flags (call) & (ECF_CONST | ECF_NORETURN))
    return false;
  if (callee == ncx_runtime_decl (NCX_RT_NEST_RUN)
      || callee == ncx_runtime_decl (NCX_RT_BANDS_RUN)
      || callee == ncx_runtime_decl (NCX_RT_ORDERED_RUN)
      || callee == ncx_runtime_decl (NCX_RT_GRAPH_LOOP_RUN)
      || callee == ncx_runtime_decl (NCX_RT_CALL_NOTE))
    return true;
  return DECL_EXTERNAL (callee) && !gimple_has_body_p (callee)
         && !ncx_is_runtime_decl (callee) && !ncx_hook_is_library (callee);
}

/* Likewise, in a function of the file that CALL reaches.  */

static bool
reaches_opaque_call (const gcall *call, std::set<tree> &seen)
{
  tree callee = gimple_call_fndecl (call);

  if (is_opaque (call))
    return true;
  if (!callee || !gimple_has_body_p (callee) || !seen.insert (callee).second)
    return false;
  for (cgraph_edge *edge = cgraph_node::get (callee)->callees; edge;
       edge = edge->next_callee)
    if (edge->call_stmt && reaches_opaque_call (edge->call_stmt, seen))
      return true;
  return false;
}

static void
poll_before (ncx_hooks &hooks, gimple *statement)
{
  hooks.calls.push_back (
      { statement,
        ncx_hook_value (statement,
                        ncx_runtime_decl (NCX_RT_SIGNALS_ARE_HANDLED)),
        gimple_build_call (ncx_runtime_decl (NCX_RT_SIGNALS_POLL), 0) });
}

static gimple *
point_at_top (class loop *loop)
{
  gimple *point = gimple_build_nop ();
  gimple_stmt_iterator at = gsi_after_labels (loop->header);

  gsi_insert_before (&at, point, GSI_SAME_STMT);
  return point;
}

void
ncx_hook_add_polls ()
{
  static const bool polls_outer_loops = file_installs_handlers ();
  std::set<class loop *> calling;
  ncx_hooks hooks;

  loop_optimizer_init (AVOID_CFG_MODIFICATIONS);
  for (gimple *statement : ncx_function_statements (cfun))
    {
      class loop *loop = gimple_bb (statement)->loop_father;
      gcall *call = dyn_cast<gcall *> (statement);
      std::set<tree> seen;
      if (reads_volatile (statement))
        poll_before (hooks, statement);
      else if (call && loop_outer (loop) && !calling.count (loop)
               && reaches_opaque_call (call, seen))
        calling.insert (loop);
    }
  for (class loop *loop : loops_list (cfun, 0))
    if (!bb_has_abnormal_pred (loop->header)
        && (calling.count (loop) || (loop->inner && polls_outer_loops)
            || get_loop_exit_edges (loop).is_empty ()))
      poll_before (hooks, point_at_top (loop));
  loop_optimizer_finalize ();
  free_dominance_info (CDI_DOMINATORS);
  ncx_hooks_emit (hooks);
  ncx_hook_repair_ssa ();
}
