/* Write the slice of a dry run as a loop of its own.  Each access of shared
   memory asks the runtime for its place, and each block is paid for from the
   run's budget.

   Test: testsuite/ncx.dg/process/offset-pointers.c.  */

#include "gcc/compat.h"

#include "gcc/emitting/dry-run.h"

#include "gcc/emitting/block-writer.h"
#include "gcc/emitting/slice-writer.h"
#include "gcc/emitting/translate.h"
#include "gcc/runtime-decls.h"
#include "model/cost.h"
#include "ncx-abi-witness.h"

namespace
{

enum
{
  ACCESS_COST = 16
};

class dry_run_writer : ncx_slice_writer
{
public:
  dry_run_writer (const ncx_dry_run_plan *dry, ncx_arguments &inputs)
      : ncx_slice_writer (dry->slice, inputs,
                          { "ncx_args", "ncx_run", "ncx_budget" }),
        m_dry (dry), m_top (m_out.label ()), m_stop (m_out.label ()),
        m_budget (fetch (m_out.parameter (2), 0, long_integer_type_node))
  {
  }

  tree
  build ()
  {
    if (m_dry->generators)
      m_out.add (tell (NCX_DRY_DRAWS, m_dry->generators));
    pass_given (0);
    m_out.land (m_top);
    NCX_FOR_EACH (given, m_slice->given)
      m_out.assign (value (given), incoming (given->definition));
    add_trip ();
    if (m_dry->sees_all)
      m_out.add (tell (NCX_DRY_END, 0));
    m_out.land (m_stop);
    return m_out.finish ();
  }

private:
  tree
  tell (ncx_dry_event event, long number, tree address = null_pointer_node,
        tree size = size_zero_node)
  {
    return build_call_expr (
        ncx_runtime_decl (NCX_RT_DRY_RUN_NOTE), 5, m_out.parameter (1),
        build_int_cst (integer_type_node, event), ncx_long_tree (number),
        address, fold_convert (size_type_node, size));
  }

  tree
  first_byte (const ncx_op *op, const ncx_effect *effect)
  {
    return fold_build_pointer_plus_hwi (
        fold_convert (ptr_type_node, value (op->operands.at[effect->operand])),
        effect->offset);
  }

  tree
  tell_of (ncx_dry_event event, const ncx_op *op, const ncx_effect *effect)
  {
    return tell (
        event, effect->is_write ? m_store_sites++ : 0, first_byte (op, effect),
        effect->size_operand ? value (op->operands.at[effect->size_operand])
                             : size_int (effect->size));
  }

  /* Have the loop's variables take the values of the header's edge WAY.  */
  void
  pass_given (int way)
  {
    NCX_FOR_EACH (given, m_slice->given)
      m_out.assign (incoming (given->definition),
                    value (given->definition->operands.at[way]));
  }

  void
  add_ending (const ncx_block *block) override
  {
    if (block != ncx_loop_latch (m_body->root))
      return ncx_slice_writer::add_ending (block);
    pass_given (1);
    m_out.jump (m_top);
  }

  void
  enter (const ncx_block *block) override
  {
    long cost = 1;
    NCX_FOR_EACH (op, block->ops)
      if (ncx_slice_has (m_slice, op))
        cost += op->effects.count && ncx_op_is_shared (m_body, op)
                    ? int64_t (ACCESS_COST)
                    : ncx_op_work (op);
      else if (is_spoiler (op))
        cost += ACCESS_COST;
    m_out.assign (m_budget,
                  ncx_long_tree (MINUS_EXPR, m_budget, ncx_long_tree (cost)));
    m_out.jump_if (ncx_test_tree (LT_EXPR, m_budget, ncx_long_tree (0)),
                   m_stop);
  }

  bool
  is_spoiler (const ncx_op *op) const
  {
    const auto &all = m_dry->spoilers;
    return std::count (all.at, all.at + all.count, op);
  }

  void
  add_spoiler (const ncx_op *op)
  {
    if (op->is_foreign || !ncx_op_has_known_extents (op))
      return m_out.add (tell (NCX_DRY_SPOIL_ALL, 0));
    NCX_FOR_EACH (effect, op->effects)
      if (effect->is_write)
        m_out.add (tell_of (NCX_DRY_SPOIL, op, effect));
  }

  /* A load or a store goes to the place that the runtime names.  */
  void
  add_member (const ncx_op *op)
  {
    if (!ncx_dry_run_admits (m_dry, op))
      return m_out.jump (m_stop);
    tree address = NULL_TREE;
    NCX_FOR_EACH (effect, op->effects)
      if (ncx_address_is_local (m_body, op->operands.at[effect->operand]))
        continue;
      else if (op->code == NCX_OP_BULK)
        m_out.add (tell_of (effect->is_write ? NCX_DRY_BORROW : NCX_DRY_COPY,
                            op, effect));
      else
        address = keep (fold_convert (
            ncx_type_tree (op->operands.at[0]->type),
            fold_build_pointer_plus_hwi (
                keep (tell_of (effect->is_write ? NCX_DRY_STORE : NCX_DRY_LOAD,
                               op, effect)),
                -effect->offset)));
    add_op (op, address);
  }

  void
  visit (const ncx_op *op) override
  {
    NCX_FOR_EACH (access, m_dry->sought)
      if (access->op == op)
        m_out.add (tell (NCX_DRY_WITNESS, access->slot,
                         first_byte (op, access->effect)));
    if (ncx_slice_has (m_slice, op))
      add_member (op);
    else if (is_spoiler (op))
      add_spoiler (op);
  }

  const ncx_dry_run_plan *m_dry;
  tree m_top, m_stop, m_budget;
  long m_store_sites = 0;
};

} // namespace

tree
ncx_dry_run_build (const ncx_dry_run_plan *dry, ncx_arguments &inputs)
{
  return dry_run_writer (dry, inputs).build ();
}
