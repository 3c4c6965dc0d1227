/* Inserting the hook pass's statements and variables.  */

#include "gcc/hooks/hooks.h"

#include "gcc/runtime-decls.h"

void
ncx_hook_insert (gimple *statement, gimple *added)
{
  gimple_stmt_iterator at = gsi_for_stmt (statement);

  gimple_set_location (added, gimple_location (statement));
  gsi_insert_before (&at, added, GSI_SAME_STMT);
}

tree
ncx_hook_value (gimple *statement, tree expression)
{
  gimple_stmt_iterator at = gsi_for_stmt (statement);

  return force_gimple_operand_gsi (&at, unshare_expr (expression), true,
                                   NULL_TREE, true, GSI_SAME_STMT);
}

gimple *
ncx_hook_point_after (gimple *statement)
{
  gimple *point = gimple_build_nop ();
  gimple_stmt_iterator at = gsi_for_stmt (statement);

  gimple_set_location (point, gimple_location (statement));
  if (!stmt_ends_bb_p (statement))
    gsi_insert_after (&at, point, GSI_SAME_STMT);
  else if (edge next = find_fallthru_edge (gimple_bb (statement)->succs))
    gsi_insert_on_edge_immediate (next, point);
  else
    return NULL;
  return point;
}

gimple *
ncx_hook_point_before (class loop *loop, location_t location)
{
  gimple *point = gimple_build_nop ();

  gimple_set_location (point, location);
  gsi_insert_on_edge_immediate (loop_preheader_edge (loop), point);
  return point;
}

void
ncx_hook_repair_ssa ()
{
  mark_virtual_operands_for_renaming (cfun);
  update_ssa (TODO_update_ssa);
}

tree
ncx_hook_define (tree decl)
{
  TREE_STATIC (decl) = TREE_USED (decl) = TREE_ADDRESSABLE (decl) = true;
  DECL_ARTIFICIAL (decl) = DECL_IGNORED_P (decl) = true;
  varpool_node::add (decl);

  varpool_node *node = varpool_node::get (decl);
  if (!node->analyzed)
    node->analyze ();
  return decl;
}

tree
ncx_hook_static (const char *prefix, tree type)
{
  return ncx_hook_define (build_decl (BUILTINS_LOCATION, VAR_DECL,
                                      create_tmp_var_name (prefix), type));
}

/* A window is an array of two words, laid out as struct ncx_window.  */

static tree
window_word (tree window, int index)
{
  return build4 (ARRAY_REF, pointer_sized_int_node, window, size_int (index),
                 NULL_TREE, NULL_TREE);
}

tree
ncx_hook_misses (tree window, tree address)
{
  tree word = pointer_sized_int_node;
  tree offset = build2 (MINUS_EXPR, word, fold_convert (word, address),
                        window_word (window, 0));

  return build2 (GE_EXPR, boolean_type_node, offset, window_word (window, 1));
}

tree
ncx_hook_is_waiting ()
{
  return build2 (NE_EXPR, boolean_type_node,
                 ncx_runtime_decl (NCX_RT_QUEUES_IN_USE), integer_zero_node);
}

tree
ncx_hook_credit_decl ()
{
  tree credit = ncx_runtime_decl (NCX_RT_HOOK_CREDIT);

  set_decl_tls_model (credit, TLS_MODEL_INITIAL_EXEC);
  return credit;
}

/* Take each block's window tests off the credit.  */

static void
charge_window_tests (const ncx_hooks &hooks)
{
  std::map<basic_block, int> counts;

  for (const ncx_hooked_access &access : hooks.accesses)
    if (access.window && access.is_tested && !access.guard)
      counts[gimple_bb (access.statement)]++;
  for (const ncx_hooked_access &access : hooks.accesses)
    if (int count = std::exchange (counts[gimple_bb (access.statement)], 0))
      {
        tree credit = ncx_hook_credit_decl (), type = TREE_TYPE (credit);
        tree left = ncx_hook_value (
            access.statement,
            build2 (MINUS_EXPR, type, credit, build_int_cst (type, count)));
        ncx_hook_insert (access.statement, gimple_build_assign (credit, left));
      }
}

static void
emit_guarded_call (const ncx_guarded_call &guarded)
{
  gimple_stmt_iterator at = gsi_for_stmt (guarded.statement);
  location_t location = gimple_location (guarded.statement);
  basic_block taken, join;
  gcond *test = gimple_build_cond (NE_EXPR, guarded.condition,
                                   boolean_false_node, NULL_TREE, NULL_TREE);

  at = create_cond_insert_point (&at, true, false, true, &taken, &join);
  gimple_set_location (test, location);
  gsi_insert_after (&at, test, GSI_NEW_STMT);

  at = gsi_start_bb (taken);
  gimple_set_location (guarded.call, location);
  gsi_insert_after (&at, gimple_build_predict (PRED_COLD_LABEL, NOT_TAKEN),
                    GSI_NEW_STMT);
  gsi_insert_after (&at, guarded.call, GSI_NEW_STMT);
}

/* That spares GCC's alias analysis much work.  Whatever is spread has escaped
   to a launch, so the call still counts as changing it.  */

tree
ncx_hook_unescaping (ncx_runtime_symbol symbol, const char *spec)
{
  tree decl = ncx_runtime_decl (symbol);

  if (!TYPE_ATTRIBUTES (TREE_TYPE (decl)))
    TREE_TYPE (decl) = build_type_attribute_variant (
        TREE_TYPE (decl),
        tree_cons (
            get_identifier ("fn spec"),
            build_tree_list (NULL_TREE, build_string (strlen (spec), spec)),
            NULL_TREE));
  return decl;
}

static void
emit_access (const ncx_hooked_access &access)
{
  tree window = access.window;
  tree misses = window ? ncx_hook_misses (window, access.address)
                       : ncx_hook_is_waiting ();
  gcall *touch = gimple_build_call (
      window ? ncx_hook_unescaping (NCX_RT_TOUCH, ". . X ")
             : ncx_runtime_decl (NCX_RT_TOUCH),
      4, window ? build_fold_addr_expr (window) : null_pointer_node,
      unshare_expr (access.address), access.size,
      constant_boolean_node (access.write, boolean_type_node));

  if (!access.is_tested)
    return ncx_hook_insert (access.statement, touch);
  if (access.guard)
    misses = build2 (BIT_AND_EXPR, boolean_type_node, misses, access.guard);
  emit_guarded_call (
      { access.statement, ncx_hook_value (access.statement, misses), touch });
}

void
ncx_hooks_emit (ncx_hooks &hooks)
{
  charge_window_tests (hooks);
  for (const ncx_hooked_access &access : hooks.accesses)
    emit_access (access);
  for (const ncx_guarded_call &call : hooks.calls)
    emit_guarded_call (call);
}
