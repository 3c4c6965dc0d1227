/* Write the work of a chunk as a loop over strips, whose stages come from
   ordered/strips.c.  Such work is never given up.

   Tests: testsuite/ncx.dg/ordered/strips.c.  */

#include "gcc/emitting/ordered-strips.h"

#include "gcc/emitting/block-writer.h"
#include "gcc/emitting/lanes.h"
#include "gcc/emitting/ordered-logs.h"
#include "gcc/emitting/translate.h"
#include "gcc/emitting/vector-math.h"
#include "ncx-abi-libm.h"
#include "ordered/strips.h"

namespace
{

class work_writer : ncx_log_writer, ncx_lane_writer
{
public:
  work_writer (const ncx_ordered_plan *ordered, ncx_arguments &arguments,
               const ncx_stages *stages, int width)
      : ncx_log_writer (ordered, NCX_WORK, arguments),
        ncx_lane_writer (*this, stages, width)
  {
  }

  tree build ();

private:
  tree
  declare (ncx_value *value) override
  {
    tree copy = declare_in_lane (value);
    return copy ? copy : ncx_log_writer::declare (value);
  }

  void
  go (const ncx_block *from, const ncx_block *to) override
  {
    go_in_lane (from, to);
  }

  void
  enter_lane (tree lane) override
  {
    set_inductions (keep (ncx_long_tree (PLUS_EXPR, m_trip, lane)));
  }

  void
  write_branch (const ncx_block *block) override
  {
    add_edges (block);
  }

  void write_op (const ncx_op *op) override;
};

/* Other stages come between a block's entries, so each makes its own room. */

void
work_writer::write_op (const ncx_op *op)
{
  if (op->code == NCX_OP_TERM)
    {
      reserve (NCX_FIRST_TERM_LOG + op->buffer,
               size_int (sizeof (ncx_scatter_term)));
      log_term (op);
    }
  else if (!ncx_op_is_transfer (op))
    add_op (op, shifted_operands (op));
  else if (op->result)
    read_log (ncx_log_between (NCX_LEAD_IN, NCX_WORK), op->result);
  else
    {
      int log = ncx_log_between (NCX_WORK, NCX_TAIL);
      reserve (log, size_int (ROUND_UP (op->operands.at[0]->type.size, 8)));
      write_log (log, op->operands.at[0]);
    }
}

tree
work_writer::build ()
{
  adopt_scratch (
      [this] (const ncx_private_array *array) { return shift (array); });
  tree top = m_out.label ();
  m_out.assign (m_trip, m_first);
  m_out.land (top);
  tree done = m_out.skip_unless (ncx_test_tree (LT_EXPR, m_trip, m_end));
  tree count = add_strip (ncx_long_tree (MINUS_EXPR, m_end, m_trip), NULL_TREE,
                          false);
  note_errno (ncx_long_tree (
      PLUS_EXPR, m_trip,
      m_strip.member (offsetof (ncx_libm_strip, failure.lane))));
  m_out.assign (m_trip, ncx_long_tree (PLUS_EXPR, m_trip, count));
  m_out.jump (top);
  m_out.land (done);
  m_out.land (m_void);
  store_cursors ();
  return m_out.finish ();
}

} // namespace

tree
ncx_ordered_strips_build (const ncx_ordered_plan *ordered,
                          ncx_arguments &arguments)
{
  ncx_bundler bundler;
  if (!ncx_vector_bundler (&bundler))
    return NULL_TREE;
  const ncx_stages *stages = ncx_stages_of_work (ordered, &bundler);
  if (!ncx_stages_announce (stages))
    return NULL_TREE;
  tree work = work_writer (ordered, arguments, stages, bundler.width).build ();
  ncx_prefer_wide_vectors (work);
  return work;
}
