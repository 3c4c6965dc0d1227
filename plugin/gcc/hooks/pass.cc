/* Make in-order code announce what it is about to read or write, so that the
   runtime can fetch it from the rank that holds it.

       x = a[i];      =>     if (&a[i] - window.start >= window.length)
                               ncx_touch (&window, &a[i], 8, false);
                             x = a[i];

   The runtime's functions are opaque to GCC and receive the address, so no
   later pass can move an access across its hook.  Every rank runs the same
   code, so whatever GCC does to a hook it does on all of them.

   Needs: SSA form, before any optimisation, and the regions already lowered.
   Tests: testsuite/ncx.dg/one-process.  */

#include "gcc/hooks/pass.h"

#include "options.h"
#include "gcc/hooks/hooks.h"
#include "gcc/traversal.h"

/* The inline bodies in the C library's headers are covered at their calls,
   where the arguments say more.  */

static bool
needs_hooks (tree function)
{
  return !lookup_attribute ("ncx kernel", DECL_ATTRIBUTES (function))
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

static void
hook_function ()
{
  ncx_hooks hooks;

  if (optimize)
    execute_update_addresses_taken ();
  for (gimple *statement : ncx_function_statements (cfun))
    {
      ncx_hook_operands (hooks, statement);
      if (gcall *call = dyn_cast<gcall *> (statement))
        ncx_hook_call (hooks, call);
    }
  ncx_hook_repair_ssa ();
  ncx_hook_version_loops (hooks);
  free_dominance_info (CDI_DOMINATORS);
  ncx_hooks_emit (hooks);
  ncx_hook_repair_ssa ();
}

/* Calls of functions that are no longer pure need new virtual operands, also
   in kernels.  */

static void
visit_function (tree function)
{
  push_cfun (DECL_STRUCT_FUNCTION (function));
  for (gimple *statement : ncx_function_statements (cfun))
    if (is_gimple_call (statement))
      update_stmt (statement);
  ncx_hook_repair_ssa ();
  if (needs_hooks (function))
    hook_function ();
  free_dominance_info (CDI_DOMINATORS);
  cgraph_edge::rebuild_edges ();
  pop_cfun ();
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
    cgraph_node *node;

    forget_purity ();
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
      if (gimple_in_ssa_p (DECL_STRUCT_FUNCTION (node->decl)))
        visit_function (node->decl);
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
}
