/* Declarations of the runtime's symbols, made on first use, and the mark
   that keeps objects of different targets out of one program.  */

#include "gcc/runtime-decls.h"

#include "ncx-abi.h"
#include "options.h"

/* A signature is the type of the result, then a letter for each parameter in
   parentheses; a variable has no parentheses, and " thread" after its type if
   it is thread-local.  See type_for.  */
static const struct
{
  const char *name, *signature;
} symbols[] = {
  { "ncx_launch_floor", "l" },
  { "ncx_nest_run", "b(pppppl)" },
  { "ncx_bands_run", "b(ppppppl)" },
  { "ncx_ordered_run", "l(ppppplii)" },
  { "ncx_chunk_grow", "p(pipz)" },
  { "ncx_chunk_note_errno", "v(pl)" },
  { "ncx_nest_end", "v(p)" },
  { "ncx_current_loop", "p thread" },
  { "ncx_nest_queue", "b(pppppl)" },
  { "ncx_queues_in_use", "i" },
  { "ncx_touch_walk", "v(pzlzb)" },
  { "ncx_queue_forget", "v(pz)" },
  { "ncx_terms_flush", "v(p)" },
  { "ncx_rows_overrun", "v(pi)" },
  { "ncx_scratch_trace", "v(ppplpll)" },
  { "ncx_scratch_note", "v(plpzb)" },
  { "ncx_dry_run", "v(ppppl)" },
  { "ncx_dry_run_note", "p(pilpz)" },
  { "ncx_callee_extent", "l(plll)" },
  { "ncx_address_probe", "p(pzb)" },
  { "ncx_vector_take", "p(pllpi)" },
  { "ncx_vector_give", "v(pp)" },
  { "ncx_blocks_differ", "b(llll)" },
  { "ncx_lockstep_endless", "v(pi)" },
  { "ncx_field_declare", "v(pzbippi)" },
  { "ncx_step_solve", "v(pp)" },
  { "ncx_step_add", "p(pipppzbipi)" },
  { "ncx_step_trace", "v(ppz)" },
  { "ncx_step_wiring", "p(ppzpi)" },
  { "ncx_step_read", "p(ppz)" },
  { "ncx_step_sum", "p(p)" },
  { "ncx_step_assign", "p(p)" },
  { "ncx_inspected_run", "b(pppppl)" },
  { "ncx_inspected_note", "b(pip)" },
  { "ncx_graph_loop_run", "i(pppppll)" },
  { "ncx_graph_loop_note", "v(pilp)" },
  { "ncx_graph_loop_note_wiring", "v(pip)" },
  { "ncx_graph_loop_note_fixed", "v(pip)" },
  { "ncx_graph_loop_end_trip", "v(pl)" },
  { "ncx_graph_loop_touch", "v(pzb)" },
  { "ncx_graph_loop_print", "v(p)" },
  { "ncx_guess_floor", "l" },
  { "ncx_guess_advance", "v(pppppi)" },
  { "ncx_guess_take", "b(pip)" },
  { "ncx_clone_step", "v(p)" },
  { "ncx_clone_begin", "b(pip)" },
  { "ncx_clone_end", "v(pip)" },
  { "ncx_clone_load", "z(ppz)" },
  { "ncx_clone_store", "v(ppzz)" },
  { "ncx_clone_imitate", "z(pip)" },
  { "ncx_clone_branch", "b(pib)" },
  { "ncx_task_group_rests", "b(p)" },
  { "ncx_task_group_take", "b(ppppip)" },
  { "ncx_claim_bytes", "v(ppzb)" },
  { "ncx_claim_basis", "z(ppz)" },
  { "ncx_claim_loop", "v(ppppp)" },
  { "ncx_hooks_are_on", "b" },
  { "ncx_hook_credit", "l" },
  { "ncx_hooks_review", "b()" },
  { "ncx_touch", "v(ppzb)" },
  { "ncx_touch_object", "v(ppi)" },
  { "ncx_touch_nest", "v(pppl)" },
  { "ncx_touch_all", "v(pi)" },
  { "ncx_touch_format", "v(papi)" },
  { "ncx_stream_copy", "z(ppzpi)" },
  { "ncx_stream_fill", "z(pizpi)" },
  { "ncx_call_note", "v(pi)" },
  { "ncx_callee_register", "v(p)" },
  { "ncx_variable_register", "v(pz)" },
  { "ncx_foreign_call", "v(pppi)" },
  { "ncx_callee", "p" },
  { "ncx_spreads", "l" },
  { "ncx_return", "v(ppi)" },
  { "ncx_once_begin", "b(pi)" },
  { "ncx_once_end", "v()" },
  { "ncx_once_share", "v(pz)" },
  { "ncx_signals_are_handled", "b" },
  { "ncx_signals_poll", "v()" },
  { "ncx_clone_may_assume_apart", "b(p)" },
  { "ncx_clone_doubt", "v(p)" },
  { "ncx_clone_close", "v(p)" },
  { "ncx_clone_find_block", "v(ppip)" },
};
static_assert (ARRAY_SIZE (symbols) == NCX_RT_COUNT,
               "one entry for each enum ncx_runtime_symbol, in order");

static tree decls[NCX_RT_COUNT];

static const ggc_root_tab roots[]
    = { { decls, NCX_RT_COUNT, sizeof (tree), gt_ggc_mx_tree_node,
          gt_pch_nx_tree_node },
        LAST_GGC_ROOT_TAB };

static tree
type_for (char letter)
{
  switch (letter)
    {
    case 'v':
      return void_type_node;
    case 'b':
      return boolean_type_node;
    case 'i':
      return integer_type_node;
    case 'l':
      return lang_hooks.types.type_for_size (64, false);
    case 'z':
      return size_type_node;
    case 'p':
      return ptr_type_node;
    case 'a':
      return TREE_CODE (va_list_type_node) == ARRAY_TYPE ? ptr_type_node
                                                         : va_list_type_node;
    default:
      gcc_unreachable ();
    }
}

/* Keep -fvisibility and its pragma from hiding DECL.  */

static tree
in_shared_library (tree decl)
{
  TREE_PUBLIC (decl) = true;
  DECL_EXTERNAL (decl) = true;
  DECL_ARTIFICIAL (decl) = true;
  DECL_VISIBILITY (decl) = VISIBILITY_DEFAULT;
  DECL_VISIBILITY_SPECIFIED (decl) = true;
  return decl;
}

static tree
declare_variable (const char *name, tree type)
{
  return in_shared_library (
      build_decl (BUILTINS_LOCATION, VAR_DECL, get_identifier (name), type));
}

static tree
declare (const char *name, const char *signature)
{
  tree result = type_for (signature[0]);
  if (signature[1] != '(')
    {
      tree decl = declare_variable (name, result);
      if (signature[1])
        set_decl_tls_model (decl, decl_default_tls_model (decl));
      return decl;
    }

  auto_vec<tree> parameters;
  for (const char *letter = signature + 2; *letter != ')'; letter++)
    parameters.safe_push (type_for (*letter));
  tree decl = build_fn_decl (
      name, build_function_type_array (result, parameters.length (),
                                       parameters.address ()));
  DECL_SOURCE_LOCATION (decl) = BUILTINS_LOCATION;
  TREE_NOTHROW (decl) = true;
  return in_shared_library (decl);
}

/* The symbol that only the runtime of the chosen target defines.  */

static tree
declare_target_symbol ()
{
  std::string name = std::string ("ncx_target_") + ncx_options.target.runtime
                     + "_abi_" + std::to_string (NCX_ABI_VERSION);
  return declare_variable (name.c_str (), char_type_node);
}

/* Define the constant MARK.  No code reads it, so it is preserved from the
   optimisers and retained from --gc-sections.  */

static void
define_mark (tree mark, tree value)
{
  TREE_STATIC (mark) = TREE_READONLY (mark) = TREE_USED (mark) = true;
  DECL_ARTIFICIAL (mark) = DECL_IGNORED_P (mark) = true;
  DECL_PRESERVE_P (mark) = true;
  DECL_ATTRIBUTES (mark)
      = tree_cons (get_identifier ("retain"), NULL_TREE, NULL_TREE);
  DECL_INITIAL (mark) = value;
  varpool_node::add (mark);

  /* Between parsing and SSA nobody else would record its reference.  */
  varpool_node *node = varpool_node::get (mark);
  if (symtab->state == IPA && !node->analyzed)
    node->analyze ();
}

/* Tell the runtime that copies of a loop may round differently.  */

static void
emit_fast_math_mark ()
{
  tree mark = declare_variable ("ncx_fast_math", char_type_node);

  DECL_EXTERNAL (mark) = false;
  DECL_WEAK (mark) = true;
  define_mark (mark, build_one_cst (char_type_node));
}

/* Emit a pointer to the target's symbol, once.  */

static void
emit_link_mark ()
{
  static bool emitted;
  if (emitted)
    return;
  emitted = true;

  define_mark (build_decl (BUILTINS_LOCATION, VAR_DECL,
                           get_identifier ("ncx.link_mark"), ptr_type_node),
               build_fold_addr_expr_with_type (declare_target_symbol (),
                                               ptr_type_node));
  if (flag_unsafe_math_optimizations || flag_associative_math
      || flag_reciprocal_math)
    emit_fast_math_mark ();
}

static void
mark_every_object (void *, void *)
{
  emit_link_mark ();
}

void
ncx_runtime_decls_register (const char *plugin_name)
{
  register_callback (plugin_name, PLUGIN_REGISTER_GGC_ROOTS, NULL,
                     const_cast<ggc_root_tab *> (roots));
  if (ncx_options.target.is_distributed)
    register_callback (plugin_name, PLUGIN_ALL_IPA_PASSES_START,
                       mark_every_object, NULL);
}

tree
ncx_runtime_decl (enum ncx_runtime_symbol symbol)
{
  emit_link_mark ();
  if (!decls[symbol])
    decls[symbol] = declare (symbols[symbol].name, symbols[symbol].signature);
  return decls[symbol];
}

bool
ncx_is_runtime_decl (tree decl)
{
  return decl
         && std::find (decls, decls + NCX_RT_COUNT, decl)
                != decls + NCX_RT_COUNT;
}
