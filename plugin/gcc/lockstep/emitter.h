/* From a lockstep plan to sequential loops.  lockstep/values.cc has what is
   computed outside the body, lockstep/body.cc one processor's part in one
   emulation loop, and lockstep/loops.cc and rolling.cc the loops around that.
 */

#ifndef NCX_GCC_LOCKSTEP_EMITTER_H
#define NCX_GCC_LOCKSTEP_EMITTER_H

#include "gcc/emitting/block-writer.h"
#include "gcc/emitting/flow-emitter.h"

#include "lockstep/lockstep.h"

class ncx_lockstep_emitter : ncx_flow_emitter<ncx_block_writer>
{
public:
  /* Code goes at the end of BLOCK, which has no successor.  */
  ncx_lockstep_emitter (ncx_lockstep *lockstep, basic_block block);

  /* Write it all, ending in a jump to AFTER.  */
  void emit (basic_block after);

  /* For each output, the SSA name that takes its place.  */
  std::vector<tree> outputs;
  /* Variables, and addresses, whose floating sums may be reordered.  */
  std::vector<tree> summands;

private:
  using action = std::function<void ()>;
  /* Where each vector is.  The mask is under a null value.  */
  using frame = std::map<const ncx_value *, tree>;

  /* Forgets what is computed while it exists.  */
  class scope
  {
  public:
    explicit scope (ncx_lockstep_emitter *emitter)
        : m_emitter (emitter), m_old (emitter->m_known)
    {
    }
    ~scope () { m_emitter->m_known = m_old; }

  private:
    ncx_lockstep_emitter *m_emitter;
    std::map<const ncx_value *, tree> m_old;
  };

  tree value (ncx_value *value) override;
  tree address_of (ncx_object *object);
  tree operation (const ncx_op *op);
  tree slot (int depth, tree row);
  tree element_address (tree base, tree slot, long size);
  tree element (tree base, tree slot, tree type);
  tree element (const ncx_value *vector);
  tree element_type (const ncx_value *vector) const;
  long element_size (const ncx_value *vector) const;
  tree step_of (const ncx_lockstep_index *index);
  tree trips (const ncx_lockstep_limit *limit, bool checks);
  tree count (int level, bool checks = false);
  void bind (int level, tree trip);
  void find_final (tree variable, ncx_value *value, int level);
  void start_scalars ();
  void measure (basic_block done);
  void save_bounds ();
  void hoist ();

  void load_for_row (const ncx_lockstep_step *step);
  void add_op (const ncx_op *op);
  basic_block arrival (int step);
  tree phi_variable (const ncx_op *phi);
  void go (int from, int to);
  void go (const ncx_block *from, const ncx_block *to) override;
  void add_step (int number);
  void enter (int step);
  void add_body ();

  location_t location_of (int level) const;
  tree row_bytes (int depth, long size) const;
  std::vector<const ncx_value *> vectors_and_mask () const;
  tree take (tree rows, int depth, long size, bool is_kept);
  void give (tree vector);
  frame take_frame (tree rows, bool is_kept);
  void give_frame (const frame &vectors);
  void for_level (int level, const action &body);
  void for_levels (int first, int end, const action &body);
  void add_innermost ();
  void add_row (const ncx_lockstep_segment *segment);
  void add_segments (int first, int end, bool in_row);
  void add_round (const ncx_lockstep_cycle *cycle, bool in_row);
  void add_schedule (const ncx_lockstep_schedule *schedule);
  void add_schedules (basic_block done);

  void add_row (const ncx_lockstep_segment *segment, tree row,
                const frame &vectors, tree slot);
  void copy_rows (const frame &to, tree slot, const frame &from, long rows);
  void add_strip (tree strip, long period, const frame &bands);
  void add_band (tree band, long period, const frame &bands);
  void add_rolling ();

  ncx_lockstep *m_lockstep;
  int m_depth;
  std::map<const ncx_value *, tree> m_known, m_saved;
  std::map<const ncx_lockstep_scalar *, tree> m_scalars;
  std::map<tree, tree> m_sites; /* By vector.  */
  std::vector<tree> m_extents;  /* The most trips that each level has.  */
  std::vector<tree> m_trips;    /* The present one of each.  */

  const ncx_lockstep_schedule *m_schedule = nullptr;
  frame m_frame;
  tree m_row = NULL_TREE;      /* The present row's place in M_FRAME.  */
  std::map<int, tree> m_again; /* For each open round, by its first step.  */

  /* Of the emulation loop that is being written.  */
  const ncx_lockstep_segment *m_segment = nullptr;
  std::map<const ncx_value *, tree> m_defined, m_variables;
  std::map<int, basic_block> m_arrivals;
  basic_block m_next = nullptr; /* Where the next processor's turn comes.  */
};

#endif
