/* The emitter of a nest's kernel, for those that write some of it otherwise.
 */

#ifndef NCX_GCC_EMITTING_KERNEL_EMITTER_H
#define NCX_GCC_EMITTING_KERNEL_EMITTER_H

#include "gcc/emitting/body-emitter.h"

/* CONDITION, as the test of a loop whose trips share no memory.  */
tree ncx_independent_test (tree condition);

class ncx_kernel_emitter : protected ncx_body_emitter
{
public:
  ncx_kernel_emitter (const ncx_plan *plan, ncx_arguments &arguments);
  tree build ();

protected:
  struct box_loop
  {
    tree first, end, counter, step;
  };

  tree declare (ncx_value *value) override;
  void go (const ncx_block *from, const ncx_block *to) override;
  tree shift_of (const ncx_reference *reference);
  void visit (const ncx_op *op);
  void add_box_test (const ncx_block *header);
  void add_ending (const ncx_block *block);
  virtual void add_block (const ncx_block *block);
  /* Is this inner loop written as a loop?  */
  virtual bool
  stays_whole (const ncx_loop *) const
  {
    return true;
  }

  const ncx_plan *m_plan;
  std::vector<box_loop> m_box;
  std::vector<tree> m_shifts;

private:
  struct buffer
  {
    tree terms, count;
  };

  tree piece_entry (size_t member, int number, tree type);
  const box_loop *box_of (const ncx_loop *loop) const;
  tree entry_value (const ncx_op *phi, const box_loop &box);
  tree next_value (const ncx_op *phi, const box_loop &box);
  tree position ();
  tree skip_unless_row_begins (bool begins);
  tree row_state (int number);
  void resume_row ();
  void suspend_row ();
  void add_shifted (const ncx_op *op);
  void add_term (const ncx_op *op);
  tree partial_result (const ncx_carried *carried);
  tree stamp_of (const ncx_carried *carried);
  void add_results ();

  std::vector<buffer> m_buffers;
  std::map<int, tree> m_moves;
  tree m_row_states = NULL_TREE;
};

#endif
