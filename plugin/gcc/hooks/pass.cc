/* Make in-order code announce what it is about to read or write, so that the
   runtime can fetch it from the rank that holds it.

       x = a[i];      =>     if (&a[i] - window.start >= window.length)
                               ncx_touch (&window, &a[i], 8, false);
                             x = a[i];

   The runtime's functions are opaque to GCC and receive the address, so no
   later pass can move an access across its hook.  Every rank runs the same
   code, so whatever GCC does to a hook it does on all of them.

   While nothing is spread, a second version of the code runs, which has no
   hooks at all; see versions.cc.

   Needs: SSA form, before any optimisation, and the regions already lowered.
   Tests: testsuite/ncx.dg/one-process.  */

#include "gcc/hooks/pass.h"

#include "options.h"
#include "gcc/hooks/bulk.h"
#include "gcc/hooks/needs.h"
#include "gcc/hooks/warnings.h"
#include "gcc/traversal.h"

static bool
is_kernel (tree function)
{
  return lookup_attribute ("ncx kernel", DECL_ATTRIBUTES (function));
}

/* The inline bodies in the C library's headers are covered at their calls,
   where the arguments say more.  */

bool
ncx_hook_is_wanted (tree function)
{
  return !is_kernel (function)
         && !lookup_attribute ("naked", DECL_ATTRIBUTES (function))
         && !ncx_hook_is_library (function);
}

/* A hook inside a pure function can shut its caller's windows.  */

static void
forget_purity ()
{
  cgraph_node *node;

  FOR_EACH_FUNCTION (node)
    if (DECL_PURE_P (node->decl) && !ncx_hook_is_library (node->decl))
      {
        DECL_PURE_P (node->decl) = false;
        DECL_LOOPING_CONST_OR_PURE_P (node->decl) = false;
      }
}

/* Hooks of operands wait in HOOKS, so the plain version gets none; those of
   calls are inserted at once, so they come after it.  */

static void
hook_function ()
{
  ncx_hooks hooks;
  std::vector<gcall *> calls;
  std::set<class loop *> bulk = ncx_hook_settle_bulk_loops ();
  bool wants_plain_version = ncx_hook_wants_plain_version (bulk);

  for (gimple *statement : ncx_hook_statements (bulk))
    {
      ncx_hook_operands (hooks, statement);
      if (gcall *call = dyn_cast<gcall *> (statement))
        calls.push_back (call);
    }
  ncx_hook_entry (hooks, calls);
  ncx_hook_repair_ssa ();
  ncx_hook_choose_window_tests (hooks);
  ncx_hooks_merge (hooks);
  std::set<class loop *> brief = ncx_hook_find_brief_loops (hooks);
  if (wants_plain_version)
    ncx_hook_add_plain_version (brief, bulk);
  for (gcall *call : calls)
    ncx_hook_call (hooks, call);
  ncx_hook_repair_ssa ();
  ncx_hook_version_loops (hooks);
  free_dominance_info (CDI_DOMINATORS);
  ncx_hooks_emit (hooks);
  ncx_hook_repair_ssa ();
}

/* Calls of functions that are no longer pure need new virtual operands, also
   in kernels.  */

static void
prepare_function ()
{
  for (gcall *call : ncx_function_calls (cfun))
    {
      update_stmt (call);
      if (ncx_hook_is_wanted (current_function_decl))
        {
          ncx_hook_note_call (call);
          ncx_hook_note_departure (call);
        }
    }
  ncx_hook_prepare ();
}

static void
add_polls ()
{
  if (ncx_hook_is_wanted (current_function_decl)
      && !TREE_READONLY (current_function_decl))
    ncx_hook_add_polls ();
}

static void
rewrite_function ()
{
  if (is_kernel (current_function_decl))
    for (gcall *call : ncx_function_calls (cfun))
      ncx_hook_call_plain_clone (call);
  else if (ncx_hook_is_wanted (current_function_decl)
           && ncx_hook_function_has_hooks (current_function_decl))
    hook_function ();
}

static void
for_each (const std::vector<cgraph_node *> &nodes, void (*step) ())
{
  for (cgraph_node *node : nodes)
    {
      push_cfun (node->get_fun ());
      step ();
      free_dominance_info (CDI_DOMINATORS);
      cgraph_edge::rebuild_edges ();
      pop_cfun ();
    }
}

namespace
{

const pass_data hook_pass_data
    = { SIMPLE_IPA_PASS, "ncx-hooks", OPTGROUP_LOOP, TV_NONE, 0, 0, 0, 0, 0 };

struct hook_pass : simple_ipa_opt_pass
{
  hook_pass () : simple_ipa_opt_pass (hook_pass_data, g) {}

  bool
  gate (function *) final
  {
    return !seen_error ();
  }

  unsigned
  execute (function *) final
  {
    std::vector<cgraph_node *> nodes;
    cgraph_node *node;

    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
      if (gimple_in_ssa_p (DECL_STRUCT_FUNCTION (node->decl)))
        nodes.push_back (node);
    forget_purity ();
    for_each (nodes, prepare_function);
    for_each (nodes, add_polls);
    ncx_hook_survey (nodes);
    for_each (nodes, rewrite_function);
    ncx_hook_publish ();
    return 0;
  }
};

}

void
ncx_hook_pass_register (const char *plugin_name, const char *after)
{
  if (!ncx_options.target.is_distributed)
    return;

  register_pass_info info = { new hook_pass, after, 1, PASS_POS_INSERT_AFTER };
  register_callback (plugin_name, PLUGIN_PASS_MANAGER_SETUP, NULL, &info);
  ncx_hook_warnings_register (plugin_name);
}
