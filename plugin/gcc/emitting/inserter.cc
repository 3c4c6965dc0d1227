/* Gimplify expressions at the end of a block of the user's function, and make
   the static and stack variables that such code passes to the runtime.  */

#include "gcc/emitting/inserter.h"

#include "ncx-abi-launch.h"
#include "ncx-abi-layout.h"

ncx_inserter::ncx_inserter (basic_block block, location_t location,
                            bool is_mute)
    : m_block (block), m_location (location), m_is_mute (is_mute)
{
}

void
ncx_inserter::add (gimple_seq statements)
{
  gimple_stmt_iterator end = gsi_last_bb (m_block);
  gimple_seq_set_location (statements, m_location);
  for (auto at = gsi_start (statements); m_is_mute && !gsi_end_p (at);
       gsi_next (&at))
    suppress_warning (gsi_stmt (at));
  gsi_insert_seq_after (&end, statements, GSI_NEW_STMT);
}

tree
ncx_inserter::compute (tree expression)
{
  gimple_seq statements = nullptr;
  tree result = force_gimple_operand (unshare_expr (expression), &statements,
                                      true, NULL_TREE);
  add (statements);
  return result;
}

void
ncx_inserter::store (tree place, tree expression)
{
  add (gimple_build_assign (
      place, compute (fold_convert (TREE_TYPE (place), expression))));
}

gcond *
ncx_inserter::require (tree_code code, tree left, tree right,
                       basic_block otherwise)
{
  basic_block next = split_edge (single_succ_edge (m_block));
  edge onward = single_succ_edge (m_block);
  onward->flags = EDGE_TRUE_VALUE;
  onward->probability = profile_probability::even ();
  make_edge (m_block, otherwise, EDGE_FALSE_VALUE)->probability
      = profile_probability::even ();
  gcond *test = gimple_build_cond (code, left, right, NULL_TREE, NULL_TREE);
  add (test);
  m_block = next;
  return test;
}

void
ncx_inserter::require_nonzero (tree expression, basic_block otherwise)
{
  tree value = compute (expression);
  require (NE_EXPR, value, build_zero_cst (TREE_TYPE (value)), otherwise);
}

static tree
word_array (size_t bytes)
{
  return build_array_type_nelts (long_integer_type_node, MAX (bytes / 8, 1));
}

static tree
static_variable (const char *prefix, tree type)
{
  tree decl = build_decl (
      UNKNOWN_LOCATION, VAR_DECL,
      clone_function_name_numbered (current_function_decl, prefix), type);
  SET_DECL_ASSEMBLER_NAME (decl, DECL_NAME (decl));
  TREE_STATIC (decl) = TREE_ADDRESSABLE (decl) = TREE_USED (decl) = 1;
  DECL_ARTIFICIAL (decl) = DECL_IGNORED_P (decl) = 1;
  return decl;
}

tree
ncx_static_words (const char *prefix, size_t bytes, bool is_per_thread)
{
  tree decl = static_variable (prefix, word_array (bytes));
  if (is_per_thread)
    set_decl_tls_model (decl, decl_default_tls_model (decl));
  varpool_node::add (decl);
  return decl;
}

tree
ncx_static_bytes (const char *prefix, const void *data, size_t bytes)
{
  tree type = build_array_type_nelts (char_type_node, bytes);
  tree decl = static_variable (prefix, type);
  DECL_INITIAL (decl) = build_string (bytes, static_cast<const char *> (data));
  TREE_TYPE (DECL_INITIAL (decl)) = type;
  TREE_READONLY (decl) = DECL_USER_ALIGN (decl) = 1;
  SET_DECL_ALIGN (decl, 64);
  varpool_node::add (decl);
  return decl;
}

tree
ncx_stack_words (const char *name, size_t bytes)
{
  tree decl = create_tmp_var (word_array (bytes), name);
  TREE_ADDRESSABLE (decl) = 1;
  return decl;
}

tree
ncx_state_variable_new ()
{
  return ncx_static_words (
      "ncx_state",
      std::max (sizeof (ncx_launch_state), sizeof (ncx_time_loop_state)),
      false);
}
