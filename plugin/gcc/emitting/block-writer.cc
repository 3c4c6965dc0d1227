/* Write straight code, tests and counted loops into the current function as
   new basic blocks.  */

#include "gcc/emitting/block-writer.h"

tree
ncx_long_tree (tree_code code, tree left, tree right)
{
  tree type = long_integer_type_node;
  return fold_build2 (code, type, fold_convert (type, left),
                      fold_convert (type, right));
}

tree
ncx_long_tree (long constant)
{
  return build_int_cst (long_integer_type_node, constant);
}

tree
ncx_test_tree (tree_code code, tree left, tree right)
{
  return build2 (code, boolean_type_node, left,
                 fold_convert (TREE_TYPE (left), right));
}

ncx_block_writer::ncx_block_writer (basic_block block)
    : ncx_inserter (block, UNKNOWN_LOCATION), m_last (block)
{
}

void
ncx_block_writer::move_to (location_t location)
{
  if (location != UNKNOWN_LOCATION)
    m_location = location;
}

void
ncx_block_writer::run (tree statement)
{
  gimple_seq statements = nullptr;
  push_gimplify_context (true, true);
  gimplify_and_add (unshare_expr (statement), &statements);
  pop_gimplify_context (nullptr);
  add (statements);
}

void
ncx_block_writer::run_last (tree call)
{
  run (call);
  gimple_call_set_ctrl_altering (last_nondebug_stmt (m_block), true);
  m_block = nullptr;
}

tree
ncx_block_writer::variable (tree type)
{
  tree decl = create_tmp_reg (type);
  suppress_warning (decl);
  return decl;
}

void
ncx_block_writer::assign (tree place, tree value)
{
  value = compute (fold_convert (TREE_TYPE (place), value));
  if (is_gimple_reg (place))
    add (gimple_build_assign (place, unshare_expr (value)));
  else
    run (build2 (MODIFY_EXPR, void_type_node, place, value));
}

tree
ncx_block_writer::read (tree variable)
{
  tree name = make_ssa_name (TREE_TYPE (variable));
  add (gimple_build_assign (name, variable));
  return name;
}

basic_block
ncx_block_writer::label ()
{
  basic_block block = create_empty_bb (m_last);
  add_bb_to_loop (block, m_last->loop_father);
  return m_last = block;
}

void
ncx_block_writer::jump (basic_block to)
{
  make_single_succ_edge (m_block, to, EDGE_FALLTHRU);
  m_block = nullptr;
}

void
ncx_block_writer::land (basic_block block)
{
  if (m_block)
    jump (block);
  m_block = block;
}

void
ncx_block_writer::require (tree condition, basic_block otherwise)
{
  tree left = compute (TREE_OPERAND (condition, 0));
  tree right = compute (TREE_OPERAND (condition, 1));
  add (gimple_build_cond (TREE_CODE (condition), left, right, NULL_TREE,
                          NULL_TREE));
  basic_block onward = label ();
  make_edge (m_block, onward, EDGE_TRUE_VALUE);
  make_edge (m_block, otherwise, EDGE_FALSE_VALUE);
  m_block = onward;
}

basic_block
ncx_block_writer::skip_unless (tree condition)
{
  basic_block past = label ();
  require (condition, past);
  return past;
}

/* Test the cases in turn.  GCC makes a table of them again where that pays. */

void
ncx_block_writer::jump_by_case (const gswitch *model, tree index,
                                const std::vector<basic_block> &cases)
{
  tree type = unsigned_type_for (TREE_TYPE (index));
  for (size_t k = 1; k < cases.size (); k++)
    {
      tree low = CASE_LOW (gimple_switch_label (model, k));
      tree high = CASE_HIGH (gimple_switch_label (model, k));
      auto from_low = [=] (tree x) {
        return fold_build2 (MINUS_EXPR, type, fold_convert (type, x),
                            fold_convert (type, low));
      };
      basic_block next = skip_unless (
          high ? ncx_test_tree (LE_EXPR, from_low (index), from_low (high))
               : ncx_test_tree (EQ_EXPR, index, low));
      jump (cases[k]);
      land (next);
    }
  jump (cases[0]);
}

void
ncx_block_writer::repeat (location_t location, tree count,
                          const std::function<void (tree)> &body)
{
  tree counter = variable (long_integer_type_node);
  basic_block header = label (), done = label ();
  move_to (location);
  count = compute (count);
  assign (counter, ncx_long_tree (0));
  land (header);
  tree trip = read (counter);
  require (ncx_test_tree (LT_EXPR, trip, count), done);
  body (trip);
  move_to (location);
  assign (counter, ncx_long_tree (PLUS_EXPR, trip, integer_one_node));
  jump (header);
  land (done);
}
