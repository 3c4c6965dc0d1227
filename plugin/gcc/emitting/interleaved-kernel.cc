/* Write the kernel of a step such as Householder's by unroll-and-jam.  Each
   trip's sum must keep its order, so its additions wait for each other.  Those
   of several trips need not, and across memory they are the lanes of a vector.

       for (j...)                       for (; j + 1 < end; j += 2)
         {                                {
           for (i...)                       for (i...)
             s += v[i] * a[i][j];    =>       s0 += v[i] * a[i][j],
           ...                                s1 += v[i] * a[i][j + 1];
         }                                  ...
                                          }
                                        <the usual loop, for the rest>

   Needs: the shape that ncx_plan_interleaves tests (describe/update.c).  */

#include "gcc/emitting/interleaved-kernel.h"

#include "describe/update.h"
#include "gcc/emitting/block-writer.h"
#include "gcc/emitting/kernel-emitter.h"
#include "gcc/emitting/translate.h"
#include "ncx-abi-queue.h"

namespace
{

class interleaved_kernel : public ncx_kernel_emitter
{
public:
  interleaved_kernel (const ncx_plan *plan, ncx_arguments &arguments);

private:
  tree value (ncx_value *value) override;
  void add_block (const ncx_block *block) override;

  bool varies (const ncx_op *op) const;
  void find_varying ();
  void for_each_trip (const ncx_op *op, const std::function<void ()> &write);
  tree advanced (const ncx_op *phi, int trips);
  void take_edge (const ncx_block *from, const ncx_block *to);
  tree loop_test (const ncx_op *branch);
  void add_jammed (const ncx_block *block);
  void add_jammed_loop ();

  const bool m_is_across;
  const int m_width;
  tree m_step;
  /* The values that differ from trip to trip, and their copies.  */
  std::set<const ncx_value *> m_varying;
  std::map<std::pair<const ncx_value *, int>, tree> m_copies;
  int m_trip = NCX_NONE; /* That is being written, in the jammed loop.  */
};

interleaved_kernel::interleaved_kernel (const ncx_plan *plan,
                                        ncx_arguments &arguments)
    : ncx_kernel_emitter (plan, arguments),
      m_is_across (ncx_plan_writes_across (plan)),
      m_width (m_is_across ? NCX_INTERLEAVED_TRIPS
                           : NCX_INTERLEAVED_TRIPS / 2),
      m_step (m_is_across ? ncx_long_tree (1) : m_box[0].step)
{
  find_varying ();
}

bool
interleaved_kernel::varies (const ncx_op *op) const
{
  NCX_FOR_EACH (operand, op->operands)
    if (m_varying.count (operand))
      return true;
  return false;
}

/* The trips are independent, so none writes where all of them read.  */

void
interleaved_kernel::find_varying ()
{
  NCX_FOR_EACH (phi, m_body->root->header->phis)
    m_varying.insert (phi->result);
  for (size_t known = 0; known < m_varying.size ();)
    {
      known = m_varying.size ();
      NCX_FOR_EACH_PHI (phi, m_body)
        if (varies (phi))
          m_varying.insert (phi->result);
      NCX_FOR_EACH_OP (op, m_body)
        if (op->result && varies (op))
          m_varying.insert (op->result);
    }
}

tree
interleaved_kernel::value (ncx_value *value)
{
  if (m_trip == NCX_NONE || !m_varying.count (value))
    return ncx_kernel_emitter::value (value);
  tree &known = m_copies[{ value, m_trip }];
  if (!known)
    known = m_out.variable (ncx_type_tree (value->type));
  return known;
}

/* WRITE something of OP for each trip, or once if it is the same in all.  */

void
interleaved_kernel::for_each_trip (const ncx_op *op,
                                   const std::function<void ()> &write)
{
  int count = varies (op) ? m_width : 1;
  for (m_trip = 0; m_trip < count; m_trip++)
    write ();
  m_trip = 0;
}

/* What the root's induction PHI is so many TRIPS on.  The vectoriser sees
   neighbours only in a sum that cannot wrap.  */

tree
interleaved_kernel::advanced (const ncx_op *phi, int trips)
{
  const ncx_induction *induction = ncx_induction_of (phi);
  tree start = incoming (phi), stride = value (induction->stride);
  tree type = TREE_TYPE (start);
  tree count = ncx_long_tree (MULT_EXPR, ncx_long_tree (trips), m_step);
  if (trips == m_width || induction->may_wrap || !integer_onep (stride)
      || !INTEGRAL_TYPE_P (type) || TYPE_PRECISION (type) < INT_TYPE_SIZE)
    return ncx_advance_tree (start, count, stride);
  return fold_build2 (PLUS_EXPR, type, start, fold_convert (type, count));
}

void
interleaved_kernel::take_edge (const ncx_block *from, const ncx_block *to)
{
  std::vector<std::pair<tree, tree>> moves;
  int way = ncx_block_predecessor_index (to, from);
  NCX_FOR_EACH (phi, to->phis)
    if (to == m_body->root->header)
      m_out.assign (incoming (phi), advanced (phi, m_width));
    else
      for_each_trip (phi, [&] {
        moves.emplace_back (value (phi->result),
                            keep (value (phi->operands.at[way])));
      });
  for (const auto &[place, next] : moves)
    m_out.assign (place, next);
  if (to == m_body->root->header)
    m_out.assign (m_box[0].counter,
                  ncx_long_tree (PLUS_EXPR, m_box[0].counter,
                                 ncx_long_tree (MULT_EXPR, m_step,
                                                ncx_long_tree (m_width))));
  m_out.jump (label (to));
}

/* Vectors along a chain would have to be taken apart again for its sums.  */

tree
interleaved_kernel::loop_test (const ncx_op *branch)
{
  if (branch->block->loop->trips->is_independent && !m_is_across
      && !ncx_block_has_chain (branch->block))
    return ncx_independent_test (condition (branch));
  return build3 (ANNOTATE_EXPR, boolean_type_node, condition (branch),
                 build_int_cst (integer_type_node, annot_expr_no_vector_kind),
                 integer_zero_node);
}

/* Only headers branch, and the inner loops of all trips end together.  */

void
interleaved_kernel::add_jammed (const ncx_block *block)
{
  NCX_FOR_EACH (op, block->ops)
    for_each_trip (op, [&] { visit (op); });
  const ncx_op *branch = ncx_block_ending (block, NCX_OP_BRANCH);
  if (!branch)
    return take_edge (block, block->successors.at[0]);
  if (block->loop == m_body->root)
    return take_edge (
        block, block->successors.at[block->successors.at[0] == m_body->exit]);

  tree otherwise = m_out.skip_unless (loop_test (branch));
  take_edge (block, block->successors.at[0]);
  m_out.land (otherwise);
  take_edge (block, block->successors.at[1]);
}

void
interleaved_kernel::add_jammed_loop ()
{
  const ncx_block *header = m_body->root->header;
  const box_loop &box = m_box[0];
  m_out.land (label (header));
  tree last = ncx_long_tree (
      PLUS_EXPR, box.counter,
      ncx_long_tree (MULT_EXPR, m_step, ncx_long_tree (m_width - 1)));
  tree too_few = m_out.skip_unless (build2 (
      BIT_AND_EXPR, boolean_type_node, ncx_test_tree (LT_EXPR, last, box.end),
      ncx_test_tree (EQ_EXPR, box.step, m_step)));
  NCX_FOR_EACH (phi, header->phis)
    for (m_trip = 0; m_trip < m_width; m_trip++)
      m_out.assign (value (phi->result), advanced (phi, m_trip));
  m_trip = 0;
  NCX_FOR_EACH (block, m_body->blocks)
    {
      if (block != header)
        m_out.land (label (block));
      add_jammed (block);
    }
  m_trip = NCX_NONE;
  m_out.land (too_few);
  forget_labels ();
}

void
interleaved_kernel::add_block (const ncx_block *block)
{
  if (block == m_body->root->header)
    add_jammed_loop ();
  ncx_kernel_emitter::add_block (block);
}

} // namespace

tree
ncx_interleaved_kernel_build (const ncx_plan *plan, ncx_arguments &arguments)
{
  if (!ncx_plan_interleaves (plan))
    return NULL_TREE;
  arguments.nest->flags |= NCX_NEST_INTERLEAVED;
  return interleaved_kernel (plan, arguments).build ();
}
