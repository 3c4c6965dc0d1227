/* Write one processor's turn in one emulation loop: the steps of a segment,
   with the values that cross a cut read from and stored to vectors.  */

#include "gcc/lockstep/emitter.h"

#include "gcc/emitting/translate.h"

static tree
truth_test (tree value, bool truth)
{
  return ncx_test_tree (truth ? NE_EXPR : EQ_EXPR, value, integer_zero_node);
}

/* Make the load at STEP for the whole of the present row.  */

void
ncx_lockstep_emitter::load_for_row (const ncx_lockstep_step *step)
{
  tree type = ncx_type_tree (step->op->result->type);
  tree loaded = m_out.variable (type);
  basic_block done = m_out.label ();
  m_out.assign (loaded, build_zero_cst (type));
  {
    scope aside (this);
    if (m_lockstep->levels.at[m_depth - 1]->is_ragged)
      m_out.require (
          ncx_test_tree (GT_EXPR, count (m_depth - 1), integer_zero_node),
          done);
    for (int i = step->conditions.count; i-- > 0;)
      m_out.require (truth_test (value (step->conditions.at[i]->value),
                                 step->conditions.at[i]->truth),
                     done);
    m_out.move_to (step->op->place.native);
    m_out.assign (loaded, operation (step->op));
  }
  m_out.land (done);
  m_defined[step->op->result] = m_out.read (loaded);
}

void
ncx_lockstep_emitter::add_op (const ncx_op *op)
{
  const ncx_lockstep_scalar *scalar = ncx_lockstep_scalar_of (m_lockstep, op);
  if (op->code == NCX_OP_ABORT)
    return m_out.run_last (operation (op));
  if (!op->result)
    return scalar
               ? m_out.assign (m_scalars[scalar], value (op->operands.at[1]))
               : m_out.run (operation (op));

  if (!m_defined.count (op->result))
    {
      tree result = m_out.compute (fold_convert (
          ncx_type_tree (op->result->type),
          scalar ? m_out.read (m_scalars[scalar]) : operation (op)));
      m_defined[op->result] = result;
    }
  if (m_frame.count (op->result))
    m_out.assign (element (op->result), m_defined[op->result]);
}

basic_block
ncx_lockstep_emitter::arrival (int step)
{
  if (!m_arrivals.count (step))
    m_arrivals[step] = m_out.label ();
  return m_arrivals[step];
}

tree
ncx_lockstep_emitter::phi_variable (const ncx_op *phi)
{
  tree &known = m_variables[phi->result];
  if (!known)
    known = m_out.variable (ncx_type_tree (phi->result->type));
  return known;
}

/* Go from one step to another, or note where the processor waits.  */

void
ncx_lockstep_emitter::go (int from, int to)
{
  if (ncx_lockstep_goes_on (m_schedule, m_segment, from, to))
    return m_out.jump (arrival (to));
  if (m_segment->sets_mask)
    m_out.assign (element (nullptr), ncx_long_tree (to));
  if (to <= from)
    m_out.assign (m_again.at (to), integer_one_node);
  m_out.jump (m_next);
}

/* The phis take their values together, so all are read first.  */

void
ncx_lockstep_emitter::go (const ncx_block *block, const ncx_block *to)
{
  scope edge (this);
  int from = m_lockstep->arrivals.at[block->order + 1] - 1;
  int step = ncx_lockstep_arrival (m_lockstep, to);
  int way = ncx_block_predecessor_index (to, block);
  std::vector<tree> values;
  for (int i = 0; step < m_lockstep->steps.count && i < to->phis.count; i++)
    values.push_back (value (to->phis.at[i]->operands.at[way]));
  for (size_t i = 0; i < values.size (); i++)
    {
      const ncx_op *phi = to->phis.at[i];
      if (ncx_lockstep_goes_on (m_schedule, m_segment, from, step))
        m_out.assign (phi_variable (phi), values[i]);
      if (m_frame.count (phi->result))
        m_out.assign (element (phi->result), values[i]);
    }
  go (from, step);
}

void
ncx_lockstep_emitter::add_step (int number)
{
  const ncx_lockstep_step *step = m_lockstep->steps.at[number];
  if (step->op)
    m_out.move_to (step->op->place.native);
  else
    NCX_FOR_EACH (phi, step->block->phis)
      m_defined[phi->result] = m_out.read (phi_variable (phi));
  if (step->op && step->op->code < NCX_OP_BRANCH)
    add_op (step->op);

  if (number + 1 == m_lockstep->arrivals.at[step->block->order + 1])
    add_edges (step->block);
  else if (number + 1 == m_segment->end)
    go (number, number + 1);
}

/* Take up a processor that waits at STEP.  */

void
ncx_lockstep_emitter::enter (int step)
{
  const ncx_lockstep_step *first = m_lockstep->steps.at[step];
  if (!first->op)
    NCX_FOR_EACH (phi, first->block->phis)
      m_out.assign (phi_variable (phi), step ? element (phi->result)
                                             : value (phi->operands.at[0]));
  m_out.jump (arrival (step));
}

void
ncx_lockstep_emitter::add_body ()
{
  m_next = m_out.label ();
  tree waiting
      = m_segment->is_masked ? m_out.compute (element (nullptr)) : NULL_TREE;
  for (int i = 0; waiting && i < m_segment->entries.count; i++)
    {
      int step = m_segment->entries.at[i];
      basic_block otherwise = m_out.label ();
      m_out.require (ncx_test_tree (EQ_EXPR, waiting, ncx_long_tree (step)),
                     otherwise);
      enter (step);
      m_out.land (otherwise);
    }
  if (waiting)
    m_out.jump (m_next);
  else
    enter (m_segment->first);

  for (int number = m_segment->first; number < m_segment->end;)
    {
      scope block (this);
      m_out.land (arrival (number));
      do
        add_step (number++);
      while (number < m_segment->end && m_lockstep->steps.at[number]->op);
    }
  m_out.land (m_next);
  m_defined.clear ();
  m_variables.clear ();
  m_arrivals.clear ();
}
