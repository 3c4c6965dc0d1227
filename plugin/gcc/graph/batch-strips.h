/* A kernel that takes the elements of a struct ncx_batch in strips, so that
   libm gets several at a time.  */

#ifndef NCX_GCC_GRAPH_BATCH_STRIPS_H
#define NCX_GCC_GRAPH_BATCH_STRIPS_H

#include "gcc/emitting/lanes.h"
#include "gcc/emitting/translate.h"
#include "gcc/graph/inspected-writer.h"
#include "ncx-abi-libm.h"

/* KERNEL is an ncx_inspected_writer whose trips share no memory.  */
template <typename Kernel>
class ncx_batch_strips : public ncx_in_strips<Kernel>
{
public:
  template <typename... Arguments>
  ncx_batch_strips (const ncx_stages *stages, int width, Arguments &...others)
      : ncx_in_strips<Kernel> (stages, width, others...),
        m_first (this->m_out.variable (long_integer_type_node))
  {
  }

private:
  void
  add_elements () override
  {
    ncx_outline &out = this->m_out;
    tree trips = NULL_TREE;
    NCX_FOR_EACH_OP (op, this->m_body)
      this->m_sets_errno |= op->sets_errno;
    if (this->m_sets_errno)
      trips = build_fold_addr_expr (
          this->element (this->trip_list (), m_first, uint32_type_node));
    out.assign (m_first, this->m_at);
    tree count = this->add_strip (
        ncx_long_tree (MINUS_EXPR, this->m_last, m_first), trips, true);
    out.assign (this->m_at, ncx_long_tree (PLUS_EXPR, m_first, count));
    tree failed
        = this->m_strip.member (offsetof (ncx_libm_strip, failure.lane));
    out.assign (
        this->batch_member (offsetof (ncx_batch, trips_after_error),
                            long_integer_type_node),
        ncx_long_tree (MINUS_EXPR, count,
                       ncx_long_tree (PLUS_EXPR, failed, integer_one_node)));
  }

  void
  enter_lane (tree lane) override
  {
    this->m_out.assign (this->m_at, ncx_long_tree (PLUS_EXPR, m_first, lane));
    this->begin_element ();
  }

  void
  enter_block (const ncx_block *block) override
  {
    this->enter (block);
  }

  tree m_first; /* The element of the strip's first lane.  */
};

#endif
