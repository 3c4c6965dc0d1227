/* The model's values, operations and edges, written into a new function.
   Kernels, slices and clones differ in where a value comes from and in what
   an edge does.  */

#ifndef NCX_GCC_EMITTING_EMITTER_H
#define NCX_GCC_EMITTING_EMITTER_H

#include "gcc/emitting/outline.h"

#include "model/body.h"

/* OBJECT's declaration, if any function can take its address.  */
tree ncx_global_declaration (const ncx_object *object);

class ncx_emitter
{
  friend class ncx_lane_writer;

public:
  virtual ~ncx_emitter () = default;

protected:
  ncx_emitter (location_t location,
               std::initializer_list<const char *> parameters);
  explicit ncx_emitter (const ncx_outline &begun) : m_out (begun) {}

  /* What stands for VALUE, which is met for the first time.  */
  virtual tree declare (ncx_value *value) = 0;
  /* Take an edge.  */
  virtual void go (const ncx_block *from, const ncx_block *to) = 0;

  virtual tree value (ncx_value *value);
  /* Phis take their values together, so each has a variable to wait in.  */
  tree incoming (const ncx_op *phi);
  tree label (const ncx_block *block);
  /* Blocks may be written once more.  */
  void forget_labels ();
  /* A variable that holds what EXPRESSION is now.  */
  tree keep (tree expression);
  /* A variable of this function to stand for OBJECT.  */
  tree own_copy (const ncx_object *object);

  std::vector<tree> operands (const ncx_op *op);
  void add_op (const ncx_op *op, const std::vector<tree> &operands);

  /* Whether BRANCH goes to its first successor.  */
  tree condition (const ncx_op *branch);
  void add_branch (const ncx_op *branch, tree condition);
  void add_switch (const ncx_op *op);
  /* Whatever ends BLOCK.  If nothing follows it, jump to END.  */
  void add_ending (const ncx_block *block, tree end);
  void pass_to_phis (const ncx_block *from, const ncx_block *to);
  void take_phis (const ncx_block *block);

  ncx_outline m_out;

private:
  std::map<const ncx_value *, tree> m_values, m_incoming;
  std::map<const ncx_block *, tree> m_labels;
};

#endif
