/* A tracer is one trip's slice for the addresses of scratch, with a call of
   the runtime in place of each access.  An array's number stands in for its
   shift, and so follows a pointer through swaps as the shift would.  */

#include "gcc/emitting/tracer.h"

#include "analysis/memory/trace.h"
#include "gcc/emitting/block-writer.h"
#include "gcc/emitting/slice-writer.h"
#include "gcc/runtime-decls.h"

namespace
{

class tracer : ncx_slice_writer
{
public:
  tracer (const ncx_plan *plan, ncx_arguments &arguments)
      : ncx_slice_writer (ncx_trace_slice (plan), arguments,
                          { "ncx_args", "ncx_trace" }),
        m_plan (plan)
  {
  }

  tree
  build ()
  {
    add_trip ();
    return m_out.finish ();
  }

private:
  tree
  declare (ncx_value *value) override
  {
    NCX_FOR_EACH (array, m_plan->private_arrays)
      if (array->shift == value)
        return ncx_long_tree (array->number);
    return ncx_slice_writer::declare (value);
  }

  void
  note (const ncx_op *op, const ncx_effect *effect)
  {
    ncx_value *address = op->operands.at[effect->operand];
    if (effect->shift)
      address = address->definition->operands.at[0];
    tree array
        = effect->shift
              ? value (effect->shift)
              : ncx_long_tree (effect->reference->private_array->number);
    tree size = effect->size_operand
                    ? value (op->operands.at[effect->size_operand])
                    : size_int (effect->size);
    m_out.add (build_call_expr (
        ncx_runtime_decl (NCX_RT_SCRATCH_NOTE), 5, m_out.parameter (1), array,
        fold_convert (ptr_type_node, value (address)),
        fold_convert (size_type_node, size),
        constant_boolean_node (effect->is_write, boolean_type_node)));
  }

  /* A copy reads before it writes.  */
  void
  visit (const ncx_op *op) override
  {
    for (bool is_write : { false, true })
      NCX_FOR_EACH (effect, op->effects)
        if (effect->is_write == is_write && ncx_trace_notes (op, effect))
          note (op, effect);
    if (ncx_slice_has (m_slice, op))
      add_op (op);
  }

  const ncx_plan *m_plan;
};

} // namespace

tree
ncx_tracer_build (const ncx_plan *plan, ncx_arguments &arguments)
{
  return tracer (plan, arguments).build ();
}
