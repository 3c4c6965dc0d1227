#include "sweep-kernels.h"

#include "runtime-decls.h"
#include "slice-writer.h"
#include "translate.h"

namespace
{

tree
plus (tree number, long amount)
{
  return fold_build2 (PLUS_EXPR, long_integer_type_node, number,
                      build_int_cst (long_integer_type_node, amount));
}

tree
compare (tree_code code, tree left, tree right)
{
  return build2 (code, boolean_type_node, left,
                 fold_convert (TREE_TYPE (left), right));
}

tree
element (tree array, tree index, tree type)
{
  tree bytes
      = fold_build2 (MULT_EXPR, sizetype, fold_convert (sizetype, index),
                     TYPE_SIZE_UNIT (type));
  return build2 (MEM_REF, type, fold_build_pointer_plus (array, bytes),
                 build_zero_cst (build_pointer_type (type)));
}

class sweep_writer : protected ncx_slice_writer
{
protected:
  sweep_writer (const ncx_sweep_plan *sweep, const ncx_slice *slice,
                ncx_arguments &arguments)
      : ncx_slice_writer (slice, arguments, { "ncx_args", "ncx_batch" }),
        m_sweep (sweep), m_trip (m_out.variable (long_integer_type_node)),
        m_done (m_out.label ())
  {
  }

  tree
  member (size_t offset, tree type)
  {
    return ncx_slot_tree (m_out.parameter (1), offset, type);
  }

  tree
  counter_at (const ncx_op *phi, tree trip)
  {
    return ncx_advance_tree (value (phi->operands.at[0]), trip,
                             value (ncx_induction_of (phi)->stride));
  }

  void
  stop_if (tree condition)
  {
    tree onward = m_out.skip_unless (condition);
    m_out.jump (m_done);
    m_out.land (onward);
  }

  /* Run the batch's trips, each followed by AFTER_TRIP.  */
  tree
  add_batch (std::function<void ()> after_trip)
  {
    tree type = long_integer_type_node, again = m_out.label ();
    tree first = member (offsetof (ncx_batch, first), type), at = keep (first);
    tree end = keep (member (offsetof (ncx_batch, end), type));
    tree trips = keep (member (offsetof (ncx_batch, trips), ptr_type_node));
    m_out.land (again);
    stop_if (compare (GE_EXPR, at, end));
    m_out.assign (m_trip, at);
    tree is_set
        = m_out.skip_unless (compare (NE_EXPR, trips, integer_zero_node));
    m_out.assign (m_trip, element (trips, at, uint32_type_node));
    m_out.land (is_set);
    NCX_FOR_EACH (phi, m_body->root->header->phis)
      m_out.assign (value (phi->result), counter_at (phi, m_trip));
    add_trip ();
    m_out.assign (at, plus (at, 1));
    after_trip ();
    m_out.jump (again);
    m_out.land (m_done);
    m_out.assign (unshare_expr (first), at);
    return m_out.finish ();
  }

  const ncx_sweep_plan *m_sweep;
  tree m_trip, m_done;
};

class inspector : sweep_writer
{
public:
  inspector (const ncx_sweep_plan *sweep, ncx_arguments &arguments)
      : sweep_writer (sweep, sweep->inspector, arguments)
  {
    NCX_FOR_EACH (op, sweep->accesses)
      m_numbers[op] = op_index;
  }

  tree
  build ()
  {
    NCX_FOR_EACH (op, m_sweep->accesses)
      if (op->block == m_body->prologue)
        m_out.add (note (op_index, value (op->operands.at[0])));
    return add_batch ([] {});
  }

private:
  tree
  note (int number, tree address)
  {
    return build_call_expr (ncx_runtime_decl (NCX_RT_SWEEP_NOTE), 3,
                            m_out.parameter (1),
                            build_int_cst (integer_type_node, number),
                            fold_convert (ptr_type_node, address));
  }

  void
  end_trip (const ncx_op *end)
  {
    NCX_FOR_EACH (phi, m_body->root->header->phis)
      stop_if (compare (NE_EXPR, keep (counter_at (phi, plus (m_trip, 1))),
                        value (end->operands.at[phi_index])));
    m_out.add (note (NCX_NONE, null_pointer_node));
  }

  void
  visit (const ncx_op *op) override
  {
    auto found = m_numbers.find (op);
    if (op == m_sweep->trip_end)
      return end_trip (op);
    if (found != m_numbers.end ())
      stop_if (compare (
          EQ_EXPR, keep (note (found->second, value (op->operands.at[0]))),
          boolean_false_node));
    if (ncx_slice_has (m_slice, op))
      add_op (op);
  }

  std::map<const ncx_op *, int> m_numbers;
};

class executor : sweep_writer
{
public:
  executor (const ncx_sweep_plan *sweep, ncx_arguments &arguments)
      : sweep_writer (sweep, sweep->executor, arguments),
        m_terms (keep (member (offsetof (ncx_batch, terms), ptr_type_node))),
        m_slots (keep (member (offsetof (ncx_batch, slots), ptr_type_node)))
  {
  }

  tree
  build ()
  {
    tree error = keep (member (offsetof (ncx_batch, error), ptr_type_node));
    return add_batch ([&] {
      if (m_sets_errno)
        stop_if (compare (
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
        build_int_cst (long_integer_type_node, m_sweep->scatters.count));
    tree slot = element (m_slots, plus (first, number), uint32_type_node);
    m_out.assign (element (m_terms, slot, type), term);
  }

  /* Write OP, which is part of SCATTER, for when terms are added in place.  */
  void
  add_part (const ncx_op *op, const ncx_scatter *scatter, int number)
  {
    tree past = m_out.label ();
    tree in_place
        = m_out.skip_unless (compare (NE_EXPR, m_terms, integer_zero_node));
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
    NCX_FOR_EACH (scatter, m_sweep->scatters)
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
ncx_inspector_build (const ncx_sweep_plan *sweep, ncx_arguments &arguments)
{
  return inspector (sweep, arguments).build ();
}

tree
ncx_executor_build (const ncx_sweep_plan *sweep, ncx_arguments &arguments)
{
  return executor (sweep, arguments).build ();
}
