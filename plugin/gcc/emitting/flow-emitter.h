/* The model's operands and branches as code.  A WRITER is an ncx_outline, for
   a new function, or an ncx_block_writer, for the current one.  */

#ifndef NCX_GCC_EMITTING_FLOW_EMITTER_H
#define NCX_GCC_EMITTING_FLOW_EMITTER_H

#include "gcc/emitting/translate.h"

template <typename Writer> class ncx_flow_emitter
{
public:
  virtual ~ncx_flow_emitter () = default;

protected:
  explicit ncx_flow_emitter (const Writer &out) : m_out (out) {}

  virtual tree value (ncx_value *value) = 0;
  /* Take an edge.  */
  virtual void go (const ncx_block *from, const ncx_block *to) = 0;

  std::vector<tree>
  operands (const ncx_op *op)
  {
    return ncx_operand_trees (
        op, [this] (ncx_value *each) { return value (each); });
  }

  /* Whether BRANCH goes to its first successor.  */
  tree
  condition (const ncx_op *branch)
  {
    tree truth = value (branch->operands.at[0]);
    return build2 (NE_EXPR, boolean_type_node, truth,
                   build_zero_cst (TREE_TYPE (truth)));
  }

  void
  add_branch (const ncx_op *branch, tree condition)
  {
    const ncx_block *block = branch->block;
    m_out.move_to (branch->place.native);
    auto otherwise = m_out.skip_unless (condition);
    go (block, block->successors.at[0]);
    m_out.land (otherwise);
    go (block, block->successors.at[1]);
  }

  void
  add_switch (const ncx_op *op)
  {
    std::vector<decltype (m_out.label ())> arms, cases;
    for (int i = 0; i < op->block->successors.count; i++)
      arms.push_back (m_out.label ());
    for (int i = 0; i < op->targets.count; i++)
      cases.push_back (arms[op->targets.at[i]]);
    m_out.jump_by_case (static_cast<const gswitch *> (op->native),
                        value (op->operands.at[0]), cases);
    NCX_FOR_EACH (to, op->block->successors)
      {
        m_out.land (arms[to_index]);
        go (op->block, to);
      }
  }

  /* Whatever leads from BLOCK to its successors.  */
  void
  add_edges (const ncx_block *block)
  {
    if (const ncx_op *choice = ncx_block_ending (block, NCX_OP_SWITCH))
      add_switch (choice);
    else if (const ncx_op *branch = ncx_block_ending (block, NCX_OP_BRANCH))
      add_branch (branch, condition (branch));
    else if (block->successors.count)
      go (block, block->successors.at[0]);
  }

  Writer m_out;
};

#endif
