/* Write the loop over a batch of trips, in which each induction variable is
   computed from the trip's number.  */

#include "gcc/graph/inspected-writer.h"

#include "gcc/emitting/block-writer.h"
#include "gcc/emitting/translate.h"

static tree
successor (tree number)
{
  return ncx_long_tree (PLUS_EXPR, number, integer_one_node);
}

ncx_inspected_writer::ncx_inspected_writer (
    const ncx_inspected_plan *inspected, const ncx_slice *slice,
    ncx_arguments &arguments)
    : ncx_slice_writer (slice, arguments, { "ncx_args", "ncx_batch" }),
      m_inspected (inspected),
      m_trip (m_out.variable (long_integer_type_node)),
      m_done (m_out.label ()),
      m_at (first_of_all (
          batch_member (offsetof (ncx_batch, first), long_integer_type_node))),
      m_last (first_of_all (
          batch_member (offsetof (ncx_batch, end), long_integer_type_node)))
{
}

tree
ncx_inspected_writer::element (tree array, tree index, tree type)
{
  tree bytes
      = fold_build2 (MULT_EXPR, sizetype, fold_convert (sizetype, index),
                     TYPE_SIZE_UNIT (type));
  return build2 (MEM_REF, type, fold_build_pointer_plus (array, bytes),
                 build_zero_cst (build_pointer_type (type)));
}

tree
ncx_inspected_writer::batch_member (size_t offset, tree type)
{
  return ncx_slot_tree (m_out.parameter (1), offset, type);
}

tree
ncx_inspected_writer::counter_at (const ncx_op *phi, tree trip)
{
  return ncx_advance_tree (value (phi->operands.at[0]), trip,
                           value (ncx_induction_of (phi)->stride));
}

void
ncx_inspected_writer::stop_if (tree condition)
{
  m_out.jump_if (condition, m_done);
}

void
ncx_inspected_writer::confirm_count ()
{
  NCX_FOR_EACH (phi, m_body->root->header->phis)
    stop_if (
        ncx_test_tree (NE_EXPR, keep (counter_at (phi, successor (m_trip))),
                       value (m_inspected->trip_end->operands.at[phi_index])));
}

tree
ncx_inspected_writer::first_of_all (tree expression)
{
  tree variable = m_out.variable (TREE_TYPE (expression));
  m_out.assign_first (variable, expression);
  return variable;
}

tree
ncx_inspected_writer::trip_list ()
{
  return first_of_all (
      batch_member (offsetof (ncx_batch, trips), ptr_type_node));
}

void
ncx_inspected_writer::set_counters ()
{
  tree trips = trip_list (), is_set = NULL_TREE;
  m_out.assign (m_trip, m_at);
  if (may_lack_trips ())
    is_set = m_out.skip_unless (
        ncx_test_tree (NE_EXPR, trips, integer_zero_node));
  m_out.assign (m_trip, element (trips, m_at, uint32_type_node));
  if (is_set)
    m_out.land (is_set);
  NCX_FOR_EACH (phi, m_body->root->header->phis)
    m_out.assign (value (phi->result), counter_at (phi, m_trip));
}

void
ncx_inspected_writer::begin_element ()
{
  set_counters ();
}

void
ncx_inspected_writer::add_elements ()
{
  begin_element ();
  add_trip ();
  m_out.assign (m_at, successor (m_at));
}

tree
ncx_inspected_writer::build ()
{
  tree again = m_out.label (), body = m_out.label ();
  m_out.land (again);
  m_out.add (build3 (COND_EXPR, void_type_node,
                     annotated (ncx_test_tree (LT_EXPR, m_at, m_last)),
                     build1 (GOTO_EXPR, void_type_node, body),
                     build1 (GOTO_EXPR, void_type_node, m_done)));
  m_out.land (body);
  add_elements ();
  if (m_sets_errno)
    {
      tree error = first_of_all (
          batch_member (offsetof (ncx_batch, error), ptr_type_node));
      stop_if (ncx_test_tree (
          NE_EXPR, element (error, integer_zero_node, integer_type_node),
          integer_zero_node));
    }
  m_out.jump (again);
  m_out.land (m_done);
  m_out.assign (
      batch_member (offsetof (ncx_batch, first), long_integer_type_node),
      m_at);
  return m_out.finish ();
}
