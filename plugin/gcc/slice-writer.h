/* A slice of a body, written into a new function.  */

#ifndef NCX_GCC_SLICE_WRITER_H
#define NCX_GCC_SLICE_WRITER_H

#include "analysis/slice.h"
#include "kernel.h"
#include "outline.h"

class ncx_slice_writer
{
public:
  /* The function's first parameter points to ARGUMENTS.  */
  ncx_slice_writer (const ncx_slice *slice, ncx_arguments &arguments,
                    std::initializer_list<const char *> parameters);
  virtual ~ncx_slice_writer () = default;

protected:
  /* Write one trip, once the slice's given values are assigned.  Under a
     speculating slice, it goes through all arms of the branches left out.  */
  void add_trip ();
  /* Called for every operation that is reached, in the slice or not.  */
  virtual void visit (const ncx_op *op) = 0;

  tree value (ncx_value *value);
  /* Write OP, with ADDRESS for its first operand if that is not null.  */
  void add_op (const ncx_op *op, tree address = NULL_TREE);
  /* A variable that holds what EXPRESSION is now.  */
  tree keep (tree expression);

  const ncx_slice *m_slice;
  const ncx_body *m_body;
  ncx_outline m_out;
  tree m_end; /* The label after the trip.  */

private:
  tree incoming (const ncx_op *phi);
  bool repeats (const ncx_loop *loop) const;
  void go (const ncx_block *from, const ncx_block *to, tree past);
  void add_switch (const ncx_op *op, tree past);
  void add_ending (const ncx_block *block, tree past);
  void add_block (const ncx_block *block);
  void add_loop (const ncx_loop *loop);

  ncx_arguments &m_arguments;
  std::map<const ncx_value *, tree> m_values, m_incoming;
  std::vector<tree> m_labels, m_reached; /* By order.  */
};

#endif
