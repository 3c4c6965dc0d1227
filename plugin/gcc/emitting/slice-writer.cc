/* Write one trip of a slice: its own operations, with jumps past the blocks
   that it does not need.  */

#include "gcc/emitting/slice-writer.h"

ncx_slice_writer::ncx_slice_writer (
    const ncx_slice *slice, ncx_arguments &arguments,
    std::initializer_list<const char *> parameters)
    : ncx_body_emitter (slice->body, arguments, parameters), m_slice (slice),
      m_end (m_out.label ())
{
  for (int order = 0; slice->speculates && order < m_body->blocks.count;
       order++)
    {
      m_reached.push_back (m_out.variable (boolean_type_node));
      m_out.assign_first (m_reached.back (), boolean_false_node);
    }
}

void
ncx_slice_writer::add_op (const ncx_op *op, tree address)
{
  std::vector<tree> trees;
  NCX_FOR_EACH (operand, op->operands)
    trees.push_back (address && !operand_index ? address : value (operand));
  ncx_emitter::add_op (op, trees);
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

/* When speculating, blocks are flagged and run in their order.  */

void
ncx_slice_writer::reach (const ncx_block *from, const ncx_block *to)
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
      return m_out.jump (next && next != m_body->exit ? label (next) : m_end);
    }
  bool goes_back = !ends && to->order <= from->order;
  if (!ends && (!goes_back || repeats (to->loop)))
    {
      m_out.assign (m_reached[to->order], boolean_true_node);
      if (goes_back)
        m_out.jump (label (to));
    }
}

void
ncx_slice_writer::go (const ncx_block *from, const ncx_block *to)
{
  reach (from, to);
  if (m_past)
    m_out.jump (m_past);
}

static bool
is_ignored_failure (const ncx_slice *slice, const ncx_block *from,
                    const ncx_block *to)
{
  return slice->ignores_failures && !ncx_slice_ends_at (slice, from, to)
         && !slice->next_live[to->order];
}

/* All ways out of a branch that is left out lead to the same live block.  */

void
ncx_slice_writer::add_ending (const ncx_block *block)
{
  const ncx_op *choice = ncx_block_ending (block, NCX_OP_SWITCH);
  const ncx_op *branch = ncx_block_ending (block, NCX_OP_BRANCH);
  if (choice && ncx_slice_has (m_slice, choice))
    return add_switch (choice);
  if (branch && ncx_slice_has (m_slice, branch))
    return add_branch (branch, condition (branch));
  NCX_FOR_EACH (to, block->successors)
    if (to != m_body->exit && !is_ignored_failure (m_slice, block, to))
      reach (block, to);
  if (!m_slice->speculates)
    m_out.jump (m_end);
}

void
ncx_slice_writer::add_block (const ncx_block *block)
{
  m_out.land (label (block));
  if (m_slice->speculates)
    {
      m_past = m_out.skip_unless (m_reached[block->order]);
      m_out.assign (m_reached[block->order], boolean_false_node);
    }
  enter (block);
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
  add_ending (block);
  if (m_past)
    m_out.land (m_past);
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
    m_out.jump (first && first != m_body->exit ? label (first) : m_end);
  add_loop (m_body->root);
  m_out.land (m_end);
}
