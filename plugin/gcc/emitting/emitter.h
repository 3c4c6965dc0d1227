/* The model's values, operations and edges, written into a new function.
   Kernels, slices and clones differ in where a value comes from and in what
   an edge does.  */

#ifndef NCX_GCC_EMITTING_EMITTER_H
#define NCX_GCC_EMITTING_EMITTER_H

#include "gcc/emitting/flow-emitter.h"
#include "gcc/emitting/outline.h"

#include "model/body.h"

/* OBJECT's declaration, if any function can take its address.  */
tree ncx_global_declaration (const ncx_object *object);

class ncx_emitter : public ncx_flow_emitter<ncx_outline>
{
  friend class ncx_lane_writer;

protected:
  ncx_emitter (location_t location,
               std::initializer_list<const char *> parameters);
  explicit ncx_emitter (const ncx_outline &begun) : ncx_flow_emitter (begun) {}

  /* What stands for VALUE, which is met for the first time.  */
  virtual tree declare (ncx_value *value) = 0;

  tree value (ncx_value *value) override;
  /* Phis take their values together, so each has a variable to wait in.  */
  tree incoming (const ncx_op *phi);
  tree label (const ncx_block *block);
  /* Blocks may be written once more.  */
  void forget_labels ();
  /* A variable that holds what EXPRESSION is now.  */
  tree keep (tree expression);
  /* A variable of this function to stand for OBJECT.  */
  tree own_copy (const ncx_object *object);

  void add_op (const ncx_op *op, const std::vector<tree> &operands);

  /* Whatever ends BLOCK.  If nothing follows it, jump to END.  */
  void add_ending (const ncx_block *block, tree end);
  void pass_to_phis (const ncx_block *from, const ncx_block *to);
  void take_phis (const ncx_block *block);

private:
  std::map<const ncx_value *, tree> m_values, m_incoming;
  std::map<const ncx_block *, tree> m_labels;
};

#endif
