#include "slice-writer.h"

#include "reader.h"
#include "translate.h"

ncx_slice_writer::ncx_slice_writer (
    const ncx_slice *slice, ncx_arguments &arguments,
    std::initializer_list<const char *> parameters)
    : m_slice (slice), m_body (slice->body),
      m_out (slice->body->root->place.native, parameters),
      m_end (m_out.label ()), m_arguments (arguments)
{
  for (int order = 0; order < m_body->blocks.count; order++)
    {
      m_labels.push_back (m_out.label ());
      if (!slice->speculates)
        continue;
      m_reached.push_back (m_out.variable (boolean_type_node));
      m_out.assign_first (m_reached.back (), boolean_false_node);
    }
}

tree
ncx_slice_writer::value (ncx_value *value)
{
  if (tree constant = ncx_constant_tree (value))
    return constant;
  const ncx_object *object = value->object;
  if (object && !object->is_automatic && !object->is_thread_local)
    return ncx_take_address (static_cast<tree> (object->native));

  bool is_local = object && ncx_body_owns (m_body, object);
  tree &known = m_values[value];
  if (!known && is_local)
    {
      tree original = static_cast<tree> (object->native);
      known = m_out.variable (TREE_TYPE (original));
      SET_DECL_ALIGN (known, DECL_ALIGN (original));
      TREE_ADDRESSABLE (known) = 1;
    }
  else if (!known)
    {
      known = m_out.variable (ncx_type_tree (value->type));
      if (ncx_body_is_invariant (m_body, value))
        m_out.assign_first (known,
                            ncx_slot_tree (m_out.parameter (0),
                                           m_arguments.offset_of (value),
                                           ncx_argument_type (value)));
    }
  return is_local ? ncx_take_address (known) : known;
}

tree
ncx_slice_writer::keep (tree expression)
{
  tree variable = m_out.variable (TREE_TYPE (expression));
  m_out.assign (variable, expression);
  return variable;
}

void
ncx_slice_writer::add_op (const ncx_op *op, tree address)
{
  std::vector<tree> operands;
  NCX_FOR_EACH (operand, op->operands)
    operands.push_back (address && !operand_index ? address : value (operand));
  tree expression = ncx_op_tree (op, operands);
  if (op->result)
    m_out.assign (value (op->result), expression);
  else
    m_out.add (expression);
}

tree
ncx_slice_writer::incoming (const ncx_op *phi)
{
  tree &known = m_incoming[phi->result];
  if (!known)
    known = m_out.variable (ncx_type_tree (phi->result->type));
  return known;
}

bool
ncx_slice_writer::repeats (const ncx_loop *loop) const
{
  NCX_FOR_EACH (block, m_body->blocks)
    if (m_slice->is_live[block->order]
        && ncx_loop_contains (loop, block->loop))
      return true;
  return false;
}

static bool
is_pinned_header (const ncx_slice *slice, const ncx_block *block)
{
  return block == block->loop->header && ncx_slice_pins (slice, block->loop);
}

/* When speculating, blocks are flagged and run in their order, and this goes
   on at PAST unless that is null.  */

void
ncx_slice_writer::go (const ncx_block *from, const ncx_block *to, tree past)
{
  bool ends = ncx_slice_ends_at (m_slice, from, to);
  if (!ends && !is_pinned_header (m_slice, to))
    NCX_FOR_EACH (phi, to->phis)
      if (ncx_slice_has (m_slice, phi))
        m_out.assign (
            incoming (phi),
            value (phi->operands.at[ncx_block_predecessor_index (to, from)]));

  if (!m_slice->speculates)
    {
      const ncx_block *next = ends ? nullptr : m_slice->next_live[to->order];
      return m_out.jump (next && next != m_body->exit ? m_labels[next->order]
                                                      : m_end);
    }
  bool goes_back = !ends && to->order <= from->order;
  if (!ends && (!goes_back || repeats (to->loop)))
    {
      m_out.assign (m_reached[to->order], boolean_true_node);
      if (goes_back)
        m_out.jump (m_labels[to->order]);
    }
  if (past)
    m_out.jump (past);
}

void
ncx_slice_writer::add_switch (const ncx_op *op, tree past)
{
  const gswitch *stmt = static_cast<const gswitch *> (op->native);
  tree type = TREE_TYPE (gimple_switch_index (stmt)), cases = NULL_TREE;
  std::vector<tree> arms;
  for (int i = 0; i < op->block->successors.count; i++)
    arms.push_back (m_out.label ());
  for (int i = 0; i < op->targets.count; i++)
    {
      tree original = gimple_switch_label (stmt, i);
      append_to_statement_list_force (build_case_label (CASE_LOW (original),
                                                        CASE_HIGH (original),
                                                        m_out.label ()),
                                      &cases);
      append_to_statement_list_force (
          build1 (GOTO_EXPR, void_type_node, arms[op->targets.at[i]]), &cases);
    }
  m_out.add (build2 (SWITCH_EXPR, type,
                     fold_convert (type, value (op->operands.at[0])), cases));
  NCX_FOR_EACH (to, op->block->successors)
    {
      m_out.land (arms[to_index]);
      go (op->block, to, past);
    }
}

/* All ways out of a branch that is left out lead to the same live block.  */

void
ncx_slice_writer::add_ending (const ncx_block *block, tree past)
{
  const ncx_op *choice = ncx_block_ending (block, NCX_OP_SWITCH);
  const ncx_op *branch = ncx_block_ending (block, NCX_OP_BRANCH);
  if (choice && ncx_slice_has (m_slice, choice))
    return add_switch (choice, past);
  if (branch && ncx_slice_has (m_slice, branch))
    {
      tree truth = value (branch->operands.at[0]);
      tree otherwise
          = m_out.skip_unless (build2 (NE_EXPR, boolean_type_node, truth,
                                       build_zero_cst (TREE_TYPE (truth))));
      go (block, block->successors.at[0], past);
      m_out.land (otherwise);
      return go (block, block->successors.at[1], past);
    }
  NCX_FOR_EACH (to, block->successors)
    if (to != m_body->exit)
      go (block, to, NULL_TREE);
  if (!m_slice->speculates)
    m_out.jump (m_end);
}

void
ncx_slice_writer::add_block (const ncx_block *block)
{
  tree past = NULL_TREE;
  m_out.land (m_labels[block->order]);
  if (m_slice->speculates)
    {
      past = m_out.skip_unless (m_reached[block->order]);
      m_out.assign (m_reached[block->order], boolean_false_node);
    }
  if (!is_pinned_header (m_slice, block))
    NCX_FOR_EACH (phi, block->phis)
      if (ncx_slice_has (m_slice, phi))
        m_out.assign (value (phi->result), incoming (phi));
  NCX_FOR_EACH (op, block->ops)
    if (op->code != NCX_OP_END_OF_LIFE && op->code < NCX_OP_BRANCH)
      {
        m_out.move_to (op->place.native);
        visit (op);
      }
  add_ending (block, past);
  if (past)
    m_out.land (past);
}

void
ncx_slice_writer::add_loop (const ncx_loop *loop)
{
  NCX_FOR_EACH (block, m_body->blocks)
    if (block->loop != loop)
      {
        if (block->loop->parent == loop && block == block->loop->header)
          add_loop (block->loop);
      }
    else if (m_slice->speculates || m_slice->is_live[block->order])
      add_block (block);
}

void
ncx_slice_writer::add_trip ()
{
  const ncx_block *first = m_slice->next_live[0];
  if (m_slice->speculates)
    m_out.assign (m_reached[0], boolean_true_node);
  else
    m_out.jump (first && first != m_body->exit ? m_labels[first->order]
                                               : m_end);
  add_loop (m_body->root);
  m_out.land (m_end);
}
