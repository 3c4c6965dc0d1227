/* Write the two functions of an inspector-executor loop.  The inspector
   computes each trip's addresses and reports them; the executor runs a list of
   trips that the runtime has found independent.  */

#include "gcc/graph/inspected-kernels.h"

#include "gcc/emitting/block-writer.h"
#include "gcc/runtime-decls.h"
#include "gcc/emitting/vector-math.h"
#include "gcc/graph/batch-strips.h"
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
    return ncx_inspected_writer::build ();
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

class executor : public ncx_inspected_writer
{
public:
  executor (const ncx_inspected_plan *inspected, ncx_arguments &arguments)
      : ncx_inspected_writer (inspected, inspected->executor, arguments)
  {
  }

  /* Hand independent trips to STRIPS, unless that is null.  */
  tree
  build_with (tree strips)
  {
    if (!strips)
      return build ();
    tree one_by_one = m_out.skip_unless (ncx_test_tree (
        NE_EXPR,
        batch_member (offsetof (ncx_batch, is_free), long_integer_type_node),
        integer_zero_node));
    m_out.add (
        build_call_expr (strips, 2, m_out.parameter (0), m_out.parameter (1)));
    m_out.add (build1 (RETURN_EXPR, void_type_node, NULL_TREE));
    m_out.land (one_by_one);
    return build ();
  }

protected:
  void
  visit (const ncx_op *op) override
  {
    m_sets_errno |= op->sets_errno;
    if (ncx_slice_has (m_slice, op))
      add_op (op);
  }
};

/* An executor for trips that are independent, or null if it would gain
   nothing.  */

tree
build_strips (const ncx_inspected_plan *inspected, ncx_arguments &arguments)
{
  ncx_bundler bundler;
  if (!ncx_vector_bundler (&bundler))
    return NULL_TREE;
  const ncx_stages *stages
      = ncx_stages_of_slice (inspected->executor, nullptr, &bundler);
  if (!ncx_stages_announce (stages))
    return NULL_TREE;
  tree kernel = ncx_batch_strips<executor> (stages, bundler.width, inspected,
                                            arguments)
                    .build ();
  ncx_prefer_wide_vectors (kernel);
  return kernel;
}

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
  return executor (inspected, arguments)
      .build_with (build_strips (inspected, arguments));
}
