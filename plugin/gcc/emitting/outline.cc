/* Build a new static function from GENERIC statements, with the current
   function's target and the optimisation that kernels get, and hand it to
   GCC.  */

#include "gcc/emitting/outline.h"

#include "gcc/effort.h"

ncx_outline::ncx_outline (location_t location,
                          std::initializer_list<const char *> names)
    : ncx_outline (location, names, void_type_node, {})
{
}

ncx_outline::ncx_outline (location_t location,
                          std::initializer_list<const char *> names,
                          tree result_type, const std::vector<tree> &more)
    : m_location (location)
{
  tree parent = current_function_decl;
  std::vector<tree> types (names.size (), ptr_type_node);
  types.insert (types.end (), more.begin (), more.end ());
  m_function = build_decl (
      location, FUNCTION_DECL, clone_function_name_numbered (parent, "ncx"),
      build_function_type_array (result_type, types.size (), types.data ()));
  TREE_STATIC (m_function) = TREE_USED (m_function) = 1;
  TREE_NOTHROW (m_function) = DECL_UNINLINABLE (m_function) = 1;
  DECL_ARTIFICIAL (m_function) = 1;
  SET_DECL_ASSEMBLER_NAME (m_function, DECL_NAME (m_function));
  DECL_ATTRIBUTES (m_function)
      = tree_cons (get_identifier ("ncx kernel"), NULL_TREE, NULL_TREE);
  DECL_FUNCTION_SPECIFIC_TARGET (m_function)
      = DECL_FUNCTION_SPECIFIC_TARGET (parent);

  tree result = build_decl (location, RESULT_DECL, NULL_TREE, result_type);
  DECL_ARTIFICIAL (result) = DECL_IGNORED_P (result) = 1;
  DECL_CONTEXT (result) = m_function;
  DECL_RESULT (m_function) = result;

  tree *last = &DECL_ARGUMENTS (m_function);
  for (size_t i = 0; i < types.size (); i++)
    {
      tree name
          = i < names.size () ? get_identifier (names.begin ()[i]) : NULL_TREE;
      *last = build_decl (location, PARM_DECL, name, types[i]);
      DECL_ARG_TYPE (*last) = types[i];
      DECL_CONTEXT (*last) = m_function;
      DECL_ARTIFICIAL (*last) = TREE_USED (*last) = 1;
      last = &DECL_CHAIN (*last);
    }
}

tree
ncx_outline::parameter (int number) const
{
  return chain_index (number, DECL_ARGUMENTS (m_function));
}

tree
ncx_outline::variable (tree type, const char *name)
{
  tree decl = build_decl (m_location, VAR_DECL,
                          name ? get_identifier (name) : NULL_TREE, type);
  DECL_ARTIFICIAL (decl) = DECL_IGNORED_P (decl) = !name;
  DECL_CONTEXT (decl) = m_function;
  TREE_USED (decl) = 1;
  /* The user's own copy of the loop gets the warnings.  */
  suppress_warning (decl);
  DECL_CHAIN (decl) = m_variables;
  return m_variables = decl;
}

tree
ncx_outline::label ()
{
  tree decl = build_decl (m_location, LABEL_DECL, NULL_TREE, void_type_node);
  DECL_ARTIFICIAL (decl) = DECL_IGNORED_P (decl) = 1;
  DECL_CONTEXT (decl) = m_function;
  return decl;
}

/* Without a marker, a debugger misses the line in optimised code.  */

void
ncx_outline::move_to (location_t location)
{
  if (location == UNKNOWN_LOCATION)
    return;
  bool is_new_line = LOCATION_LINE (location) != LOCATION_LINE (m_location);
  m_location = location;
  if (is_new_line && MAY_HAVE_DEBUG_MARKER_STMTS)
    add (build0 (DEBUG_BEGIN_STMT, void_type_node));
}

void
ncx_outline::add (tree statement)
{
  protected_set_expr_location (statement, m_location);
  append_to_statement_list_force (statement, &m_rest);
}

static tree
assignment (tree place, tree value)
{
  return build2 (MODIFY_EXPR, void_type_node, place,
                 fold_convert (TREE_TYPE (place), value));
}

void
ncx_outline::assign (tree place, tree value)
{
  protected_set_expr_location (value, m_location);
  add (assignment (place, value));
}

void
ncx_outline::assign_first (tree place, tree value)
{
  append_to_statement_list_force (assignment (place, value), &m_first);
}

void
ncx_outline::jump (tree label)
{
  add (build1 (GOTO_EXPR, void_type_node, label));
}

void
ncx_outline::land (tree label)
{
  add (build1 (LABEL_EXPR, void_type_node, label));
}

tree
ncx_outline::skip_unless (tree condition)
{
  tree past = label ();
  add (build3 (COND_EXPR, void_type_node, condition, NULL_TREE,
               build1 (GOTO_EXPR, void_type_node, past)));
  return past;
}

void
ncx_outline::jump_if (tree condition, tree label)
{
  tree onward = skip_unless (condition);
  jump (label);
  land (onward);
}

void
ncx_outline::jump_by_case (const gswitch *model, tree index,
                           const std::vector<tree> &cases)
{
  tree type = TREE_TYPE (gimple_switch_index (model)), body = NULL_TREE;
  for (size_t k = 0; k < cases.size (); k++)
    {
      tree original = gimple_switch_label (model, k);
      append_to_statement_list_force (build_case_label (CASE_LOW (original),
                                                        CASE_HIGH (original),
                                                        label ()),
                                      &body);
      append_to_statement_list_force (
          build1 (GOTO_EXPR, void_type_node, cases[k]), &body);
    }
  add (build2 (SWITCH_EXPR, type, fold_convert (type, index), body));
}

tree
ncx_outline::finish ()
{
  int statements = 0;
  for (auto at = tsi_start (m_rest); !tsi_end_p (at); tsi_next (&at))
    statements += TREE_CODE (tsi_stmt (at)) != DEBUG_BEGIN_STMT;
  DECL_FUNCTION_SPECIFIC_OPTIMIZATION (m_function)
      = ncx_kernel_optimisation (statements);
  append_to_statement_list_force (m_rest, &m_first);
  tree scope = make_node (BLOCK);
  BLOCK_VARS (scope) = nreverse (m_variables);
  BLOCK_SUPERCONTEXT (scope) = m_function;
  TREE_USED (scope) = 1;
  DECL_INITIAL (m_function) = scope;
  DECL_SAVED_TREE (m_function)
      = build3 (BIND_EXPR, void_type_node, BLOCK_VARS (scope), m_first, scope);

  push_struct_function (m_function);
  cfun->function_start_locus = DECL_SOURCE_LOCATION (m_function);
  cfun->function_end_locus = DECL_SOURCE_LOCATION (m_function);
  pop_cfun ();
  cgraph_node::add_new_function (m_function, false);
  /* It may go when its caller does.  */
  cgraph_node::get (m_function)->force_output = false;
  return m_function;
}

void
ncx_prefer_wide_vectors (tree function ATTRIBUTE_UNUSED)
{
#ifdef __x86_64__
  if (!TARGET_AVX512F || global_options_set.x_prefer_vector_width_type)
    return;
  prefer_vector_width usual = prefer_vector_width_type;
  prefer_vector_width_type = PVW_AVX512;
  DECL_FUNCTION_SPECIFIC_TARGET (function)
      = build_target_option_node (&global_options, &global_options_set);
  prefer_vector_width_type = usual;
#endif
}
