/* A slice of a body, written into a new function.  */

#ifndef NCX_GCC_EMITTING_SLICE_WRITER_H
#define NCX_GCC_EMITTING_SLICE_WRITER_H

#include "analysis/slice.h"
#include "gcc/emitting/body-emitter.h"

class ncx_slice_writer : public ncx_body_emitter
{
public:
  /* The function's first parameter points to ARGUMENTS.  */
  ncx_slice_writer (const ncx_slice *slice, ncx_arguments &arguments,
                    std::initializer_list<const char *> parameters);

protected:
  /* Write one trip, once the slice's given values are assigned.  Under a
     speculating slice, it goes through all arms of the branches left out.  */
  void add_trip ();
  /* Called for every operation that is reached, in the slice or not.  */
  virtual void visit (const ncx_op *op) = 0;
  /* Called at the top of every block that is reached.  */
  virtual void
  enter (const ncx_block *)
  {
  }
  virtual void add_ending (const ncx_block *block);
  void go (const ncx_block *from, const ncx_block *to) override;

  /* Write OP, with ADDRESS for its first operand if that is not null.  */
  void add_op (const ncx_op *op, tree address = NULL_TREE);

  const ncx_slice *m_slice;
  tree m_end; /* The label after the trip.  */

private:
  bool repeats (const ncx_loop *loop) const;
  void reach (const ncx_block *from, const ncx_block *to);
  void add_block (const ncx_block *block);
  void add_loop (const ncx_loop *loop);

  std::vector<tree> m_reached; /* By order.  */
  tree m_past = NULL_TREE; /* When speculating, the label after the block.  */
};

#endif
