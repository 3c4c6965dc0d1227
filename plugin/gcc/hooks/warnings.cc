/* Give the user GCC's -Wmaybe-uninitialized for a function with two versions.

       if (n > 0)
         x = 1;
       f ();            control may cross here
       if (n > 0)
         g (x);

   GCC sees that x is set wherever it is read only while each test has one
   copy.  So the function itself is silenced, and the warnings come from a
   clone without hooks.  That is optimised as far as the pass that warns, and
   then discarded.  Only a function in which some path, possible or not, reads
   an unset variable has one.

   Tests: testsuite/ncx.dg/one-process/uninitialized.c.  */

#include "gcc/hooks/warnings.h"

namespace
{

const char mark[] = "ncx warnings";

std::vector<tree>
unset_variables (function *body)
{
  std::vector<tree> variables;
  unsigned i;
  tree name;

  FOR_EACH_SSA_NAME (i, name, body)
    if (SSA_NAME_IS_DEFAULT_DEF (name) && VAR_P (SSA_NAME_VAR (name))
        && !virtual_operand_p (name) && !has_zero_uses (name))
      variables.push_back (SSA_NAME_VAR (name));
  return variables;
}

const pass_data discard_pass_data
    = { GIMPLE_PASS, "*ncx-discard", OPTGROUP_NONE, TV_NONE, 0, 0, 0, 0, 0 };

struct discard_pass : gimple_opt_pass
{
  discard_pass () : gimple_opt_pass (discard_pass_data, g) {}

  bool
  gate (function *body) final
  {
    return lookup_attribute (mark, DECL_ATTRIBUTES (body->decl));
  }

  unsigned
  execute (function *body) final
  {
    TREE_ASM_WRITTEN (body->decl) = true;
    return TODO_discard_function;
  }
};

} // namespace

/* With -flto the clone would be optimised where no plugin discards it.  */

cgraph_node *
ncx_hook_warning_clone (cgraph_node *node)
{
  tree function = node->decl;

  if (!warn_maybe_uninitialized || flag_lto || !opt_for_fn (function, optimize)
      || DECL_EXTERNAL (function) || !tree_versionable_function_p (function)
      || unset_variables (node->get_fun ()).empty ())
    return nullptr;

  cgraph_node *clone = node->create_version_clone_with_body (
      vNULL, nullptr, nullptr, nullptr, nullptr, "warnings");
  for (const char *name : { mark, "noipa", "noclone", "no_icf" })
    DECL_ATTRIBUTES (clone->decl) = tree_cons (
        get_identifier (name), NULL_TREE, DECL_ATTRIBUTES (clone->decl));
  DECL_UNINLINABLE (clone->decl) = true;
  clone->local = false;
  clone->mark_force_output ();
  return clone;
}

void
ncx_hook_silence (function *body)
{
  for (tree variable : unset_variables (body))
    suppress_warning (variable, OPT_Wmaybe_uninitialized);
}

void
ncx_hook_warnings_register (const char *plugin_name)
{
  register_pass_info info
      = { new discard_pass, "optimized", 1, PASS_POS_INSERT_AFTER };
  register_callback (plugin_name, PLUGIN_PASS_MANAGER_SETUP, NULL, &info);
}
