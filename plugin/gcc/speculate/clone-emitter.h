/* Writing a clone: its control flow in clone.cc, its accesses in
   clone-memory.cc and clone-spans.cc, and the tests that let it read without a
   log in clone-alias-checks.cc.  */

#ifndef NCX_GCC_SPECULATE_CLONE_EMITTER_H
#define NCX_GCC_SPECULATE_CLONE_EMITTER_H

#include "gcc/speculate/callee-clones.h"
#include "gcc/speculate/logging-emitter.h"
#include "speculate/spans.h"

/* TO less FROM, and LEFT <= RIGHT, as sizetype.  */
tree ncx_distance_tree (tree from, tree to);
tree ncx_at_most_tree (tree left, tree right);

class ncx_clone_emitter : ncx_logging_emitter
{
public:
  ncx_clone_emitter (const ncx_guesses *guesses, location_t location);
  ncx_clone_function build ();

private:
  /* The start and the size of an object, as sizetype.  */
  using bounds = std::pair<tree, tree>;

  /* The variable for a span, and whether it is filled and changed.  */
  struct buffer
  {
    tree bytes, is_filled, is_changed;
  };

  tree argument (const ncx_value *value);
  tree declare (ncx_value *value) override;

  tree outcome (const ncx_op *op);
  void visit (const ncx_op *op);
  void begin_slice (int number);
  void end_slice (int number);
  void add_borders (const ncx_block *block, int op);
  void go (const ncx_block *from, const ncx_block *to) override;
  void end_block (const ncx_block *block);
  bool is_too_long (const ncx_block *block) const;
  void prefetch_next_node (const ncx_op *phi);
  void add_block (const ncx_block *block);
  void add_blocks ();

  const ncx_guessed_slice *present_slice () const;
  tree value (ncx_value *value) override;
  tree copy_address (const ncx_object *object);
  using ncx_logging_emitter::imitate;
  tree imitate (const ncx_op *op);
  tree load (const ncx_op *op);
  bool is_mirrored (const ncx_op *op) const;
  tree call_user (const ncx_op *op);
  bool is_direct (const ncx_op *op) const;
  void check_bounds (const ncx_op *op, const ncx_effect *effect);
  void access_directly (const ncx_op *op);
  void fetch_copies (const ncx_guessed_slice *slice);
  void pin_variables ();
  void enter (const ncx_guessed_slice *slice);
  void leave (const ncx_guessed_slice *slice);

  tree span_address (const ncx_span *span);
  tree staged (const ncx_span *span);
  void open_span (const ncx_span *span);
  void fill_span (const ncx_span *span);
  void close_span (const ncx_span *span);
  std::vector<tree> operands_in_spans (const ncx_op *op);

  tree foresee (ncx_value *value);
  bounds written_bounds (const ncx_alias_check *alias_check);
  tree assume_apart ();
  void check_address (const ncx_op *op, const ncx_effect *effect,
                      const bounds &target);
  void check_addresses (const ncx_op *op);
  void conclude_checks ();

  const ncx_guesses *m_guesses;
  ncx_clone_function m_result = {};
  std::map<int, tree> m_past_slice;
  ncx_callee_clones m_callees;
  tree m_end;

  const ncx_guessed_slice *m_slice = nullptr; /* The one being written.  */
  std::map<const ncx_object *, tree> m_copies;
  std::map<const ncx_value *, tree> m_unmoved; /* Inputs moved into copies.  */
  std::map<const ncx_span *, buffer> m_buffers;
  tree m_stage = NULL_TREE; /* Between a buffer and the runtime.  */
  std::map<const ncx_value *, bounds> m_bounds;
  tree m_has_met = NULL_TREE; /* Not zero once an alias check has failed.  */
  tree m_doubt
      = NULL_TREE; /* A label, while run-time alias checks are in force.  */
};

#endif
