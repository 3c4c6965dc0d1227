/* Read a called function into the model, with its parameters and the values
   that it returns.  Its loops get preheaders; nothing else in it changes.  */

#include "gcc/speculate/callee-models.h"

#include "gcc/reading/reader.h"
#include "gcc/reading/summaries.h"
#include "gcc/traversal.h"

static std::map<tree, const ncx_callee_model *> models;

static bool
is_scalar (tree type)
{
  return ncx_type_read (type).kind != NCX_TYPE_OTHER;
}

static bool
has_scalar_interface (tree function)
{
  tree type = TREE_TYPE (function);
  for (tree each = DECL_ARGUMENTS (function); each; each = DECL_CHAIN (each))
    if (!is_gimple_reg (each) || !is_scalar (TREE_TYPE (each)))
      return false;
  return prototype_p (type) && !stdarg_p (type)
         && !DECL_STATIC_CHAIN (function)
         && (VOID_TYPE_P (TREE_TYPE (type)) || is_scalar (TREE_TYPE (type)));
}

static void
read_parameters (ncx_reader &reader, ncx_callee_model *callee)
{
  for (tree each = DECL_ARGUMENTS (current_function_decl); each;
       each = DECL_CHAIN (each))
    {
      tree name = ssa_default_def (cfun, each), type = TREE_TYPE (each);
      NCX_PUSH (callee->parameters,
                name ? reader.value_aside (name)
                     : ncx_value_new (NCX_VALUE_INPUT, ncx_type_read (type)));
    }
}

/* False if one of them has no value in the model.  */

static bool
read_returns (ncx_reader &reader, ncx_callee_model *callee)
{
  std::vector<basic_block> blocks = ncx_ordered_blocks ();
  NCX_FOR_EACH (block, callee->function->blocks)
    {
      auto *stmt = safe_dyn_cast<greturn *> (
          last_nondebug_stmt (blocks[block_index]));
      tree value = stmt ? gimple_return_retval (stmt) : NULL_TREE;
      if (value && TREE_CODE (value) != SSA_NAME && !CONSTANT_CLASS_P (value))
        return false;
      if (stmt)
        NCX_PUSH (callee->returns,
                  ncx_way_out{ block,
                               value ? reader.value_aside (value) : nullptr });
    }
  return true;
}

static ncx_callee_model *
read_current_function ()
{
  bool has_preheaders = loops_state_satisfies_p (LOOPS_HAVE_PREHEADERS);
  bool had_dominators = dom_info_available_p (CDI_DOMINATORS);
  if (!has_preheaders)
    loop_optimizer_init (LOOPS_NORMAL);
  calculate_dominance_info (CDI_DOMINATORS);
  ncx_reader reader;
  ncx_callee_model *callee = NCX_NEW (ncx_callee_model);
  callee->function = reader.function;
  callee->native = current_function_decl;
  read_parameters (reader, callee);
  bool is_whole = read_returns (reader, callee);
  if (!has_preheaders)
    loop_optimizer_finalize ();
  if (!had_dominators)
    free_dominance_info (CDI_DOMINATORS);
  return is_whole ? callee : nullptr;
}

const ncx_callee_model *
ncx_callee_read (tree function)
{
  auto [at, is_new] = models.emplace (function, nullptr);
  cgraph_node *node = ncx_visible_body (function);
  if (!is_new || !node || !has_scalar_interface (function)
      || opts_for_fn (function) != opts_for_fn (current_function_decl)
      || node->get_fun ()->calls_setjmp
      || node->get_fun ()->has_nonlocal_label)
    return at->second;

  bool is_caller = function == current_function_decl;
  push_cfun (node->get_fun ());
  ncx_callee_model *callee = read_current_function ();
  pop_cfun ();
  if (callee)
    callee->is_caller = is_caller;
  ncx_arena_keep ();
  return at->second = callee;
}

tree
ncx_callee_decl (const ncx_op *call)
{
  const gcall *stmt = static_cast<const gcall *> (call->native);
  tree function = gimple_call_fndecl (stmt);
  return function && !call->summary->is_library
                 && types_compatible_p (gimple_call_fntype (stmt),
                                        TREE_TYPE (function))
             ? function
             : NULL_TREE;
}

const ncx_callee_model *
ncx_callee_find (const ncx_op *call)
{
  tree function = ncx_callee_decl (call);
  return function ? ncx_callee_read (function) : nullptr;
}

void
ncx_callees_forget ()
{
  models.clear ();
}
