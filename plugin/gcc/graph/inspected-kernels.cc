/* Write the two functions of an inspector-executor loop.  The inspector
   computes each trip's addresses and reports them; the executor runs a list of
   trips that the runtime has found independent.  */

#include "gcc/graph/inspected-kernels.h"

#include "gcc/emitting/block-writer.h"
#include "gcc/runtime-decls.h"
#include "gcc/graph/inspected-writer.h"
#include "gcc/emitting/translate.h"

namespace
{

class inspector : ncx_inspected_writer
{
public:
  inspector (const ncx_inspected_plan *inspected, ncx_arguments &arguments)
      : ncx_inspected_writer (inspected, inspected->inspector, arguments)
  {
    NCX_FOR_EACH (op, inspected->accesses)
      m_numbers[op] = op_index;
  }

  tree
  build ()
  {
    NCX_FOR_EACH (op, m_inspected->accesses)
      if (op->block == m_body->prologue)
        m_out.add (note (op_index, value (op->operands.at[0])));
    return add_batch ([] {});
  }

private:
  tree
  note (int number, tree address)
  {
    return build_call_expr (ncx_runtime_decl (NCX_RT_INSPECTED_NOTE), 3,
                            m_out.parameter (1),
                            build_int_cst (integer_type_node, number),
                            fold_convert (ptr_type_node, address));
  }

  void
  end_trip ()
  {
    confirm_count ();
    m_out.add (note (NCX_NONE, null_pointer_node));
  }

  void
  visit (const ncx_op *op) override
  {
    auto found = m_numbers.find (op);
    if (op == m_inspected->trip_end)
      return end_trip ();
    if (found != m_numbers.end ())
      stop_if (ncx_test_tree (
          EQ_EXPR, keep (note (found->second, value (op->operands.at[0]))),
          boolean_false_node));
    if (ncx_slice_has (m_slice, op))
      add_op (op);
  }

  std::map<const ncx_op *, int> m_numbers;
};

class executor : ncx_inspected_writer
{
public:
  executor (const ncx_inspected_plan *inspected, ncx_arguments &arguments)
      : ncx_inspected_writer (inspected, inspected->executor, arguments),
        m_terms (
            keep (batch_member (offsetof (ncx_batch, terms), ptr_type_node))),
        m_slots (
            keep (batch_member (offsetof (ncx_batch, slots), ptr_type_node)))
  {
  }

  tree
  build ()
  {
    tree error
        = keep (batch_member (offsetof (ncx_batch, error), ptr_type_node));
    return add_batch ([&] {
      if (m_sets_errno)
        stop_if (ncx_test_tree (
            NE_EXPR, element (error, integer_zero_node, integer_type_node),
            integer_zero_node));
    });
  }

private:
  /* A - B and A + -B round alike.  */
  void
  set_aside (const ncx_scatter *scatter, int number)
  {
    tree type = ncx_type_tree (scatter->term->type);
    if (INTEGRAL_TYPE_P (type))
      type = unsigned_type_for (type);
    tree term = fold_convert (type, value (scatter->term));
    if (scatter->operation->code == NCX_OP_SUBTRACT)
      term = build1 (NEGATE_EXPR, type, term);
    tree first = fold_build2 (
        MULT_EXPR, long_integer_type_node, m_trip,
        build_int_cst (long_integer_type_node, m_inspected->scatters.count));
    tree slot = element (
        m_slots, ncx_long_tree (PLUS_EXPR, first, ncx_long_tree (number)),
        uint32_type_node);
    m_out.assign (element (m_terms, slot, type), term);
  }

  /* Write OP, which is part of SCATTER, for when terms are added in place.  */
  void
  add_part (const ncx_op *op, const ncx_scatter *scatter, int number)
  {
    tree past = m_out.label ();
    tree in_place = m_out.skip_unless (
        ncx_test_tree (NE_EXPR, m_terms, integer_zero_node));
    if (op == scatter->store)
      set_aside (scatter, number);
    m_out.jump (past);
    m_out.land (in_place);
    add_op (op);
    m_out.land (past);
  }

  void
  visit (const ncx_op *op) override
  {
    NCX_FOR_EACH (scatter, m_inspected->scatters)
      if (op == scatter->load || op == scatter->operation
          || op == scatter->store)
        return add_part (op, scatter, scatter_index);
    m_sets_errno |= op->sets_errno;
    if (ncx_slice_has (m_slice, op))
      add_op (op);
  }

  tree m_terms, m_slots;
  bool m_sets_errno = false;
};

} // namespace

tree
ncx_inspector_build (const ncx_inspected_plan *inspected,
                     ncx_arguments &arguments)
{
  return inspector (inspected, arguments).build ();
}

tree
ncx_executor_build (const ncx_inspected_plan *inspected,
                    ncx_arguments &arguments)
{
  return executor (inspected, arguments).build ();
}
