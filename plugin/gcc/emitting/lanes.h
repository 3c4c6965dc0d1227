/* Writing a strip: several trips of a loop, stage by stage.  */

#ifndef NCX_GCC_EMITTING_LANES_H
#define NCX_GCC_EMITTING_LANES_H

#include "gcc/emitting/emitter.h"
#include "gcc/emitting/rows.h"

/* Is the loop of STAGES, which may be null, written in strips?  Reports that.
 */
bool ncx_stages_announce (const ncx_stages *stages);

/* May a kernel find that it cannot run STAGES?  It then needs a plain one.  */
bool ncx_stages_may_fail (const ncx_stages *stages);

/* A base for an emitter, beside ncx_emitter.  See ncx_in_strips below.  */
class ncx_lane_writer
{
public:
  virtual ~ncx_lane_writer () = default;

protected:
  ncx_lane_writer (ncx_emitter &emitter, const ncx_stages *stages, int width);

  /* Set the loop's counters for LANE.  */
  virtual void enter_lane (tree lane) = 0;
  /* Write OP, or BLOCK's branch, as without strips.  */
  virtual void write_op (const ncx_op *op) = 0;
  virtual void write_branch (const ncx_block *block) = 0;
  /* How far the kernel has moved what EFFECT touches, or null.  */
  virtual tree
  shift_for (const ncx_effect *)
  {
    return NULL_TREE;
  }
  /* Called at the top of every block, and after every stage.  */
  virtual void
  enter_block (const ncx_block *)
  {
  }
  virtual void
  leave_stage (int)
  {
  }

  /* Write a strip of the next LEFT trips, or of as many as fit, and return a
     variable with their number.  ORDER is as for ncx_strip_state::begin.  If
     IS_FREE, trips share no memory.  */
  tree add_strip (tree left, tree order, bool is_free);

  /* Before the first strip: leave the work to PLAIN, which has the same
     parameters, if strips cannot run or if REASON holds.  That may be null. */
  void defer_to (tree plain, tree reason);
  /* If VALUE is the address of a local, the lane's own copy; else null.  */
  tree declare_in_lane (const ncx_value *value);
  /* Before the first strip.  SHIFT_OF gives the variable that has the distance
     from a private array to its copy, which each lane then sets to its own. */
  void adopt_scratch (
      const std::function<tree (const ncx_private_array *)> &shift_of);
  /* Take an edge within a strip.  False if none is being written.  */
  bool go_in_lane (const ncx_block *from, const ncx_block *to);
  /* Does a stage begin at the header of LOOP?  */
  bool is_cut (const ncx_loop *loop) const;

  const ncx_stages *const m_stages;
  ncx_strip_state m_strip;

private:
  /* The lanes that wait for a stage.  A dense one has no list.  */
  struct queue
  {
    tree start, list, count;
    std::unique_ptr<ncx_bundle_writer> bundle;
    tree clone_rows; /* Instead, for a vector clone.  */
  };

  /* The address of SIZE bytes that the present lane has to itself.  */
  tree lane_copy (tree size);
  void adopt_array (const ncx_lane_scratch *scratch, tree shift);
  tree hide (tree number);
  tree list_address (const ncx_stage *stage);
  tree waiting (const ncx_trip_op *node);
  tree fetch_value (ncx_value *value);
  void defined (const ncx_trip_op *node);
  tree clone_slot (const ncx_stage *stage, int row, tree index,
                   const ncx_value *value);
  void pass_arguments (const ncx_stage *stage, tree index);
  void add_clone_call (const ncx_stage *stage, tree count);
  void leave_for (const ncx_stage *stage);
  void add_node (const ncx_trip_op *node);
  bool defer_failure (const ncx_op *op);
  void report_failure ();
  void add_segment (const ncx_stage_segment *segment);
  void add_bundle (const ncx_stage *stage, tree count);
  void add_lane (const ncx_stage *stage);
  void add_stage (const ncx_stage *stage, bool is_free);

  ncx_emitter &m_emitter;
  ncx_outline &m_code;
  const ncx_trip *m_course;
  std::map<const ncx_stage *, queue> m_queues;
  std::map<const ncx_trip_op *, tree> m_waiting;
  /* The variables of adopt_scratch, each with its value for a lane.  */
  std::vector<std::pair<tree, tree>> m_lane_shifts;
  std::map<const ncx_op *, tree> m_allocations; /* Those on the stack.  */
  tree m_count;                                 /* The strip's lanes.  */
  tree m_index, m_lane; /* In the stage's list, and in the strip.  */
  /* With several assertions: the first lane that has failed, or the number of
     lanes; and which of the ASSERTIONS that was.  Otherwise null.  */
  tree m_failed_lane = NULL_TREE, m_failure = NULL_TREE;
  std::vector<const ncx_op *> m_assertions;

  /* What is being written.  */
  const ncx_stage *m_stage = nullptr;
  const ncx_listed_block *m_block = nullptr;
  tree m_next = NULL_TREE; /* The label after this lane's stage.  */
};

/* EMITTER, writing its trips in strips.  It has `visit' for an operation and
   `add_ending' for a branch.  */
template <typename Emitter>
class ncx_in_strips : public Emitter, protected ncx_lane_writer
{
protected:
  template <typename... Arguments>
  ncx_in_strips (const ncx_stages *stages, int width, Arguments &&...others)
      : Emitter (others...), ncx_lane_writer (*this, stages, width)
  {
  }

  tree
  declare (ncx_value *value) override
  {
    tree copy = declare_in_lane (value);
    return copy ? copy : Emitter::declare (value);
  }

  void
  go (const ncx_block *from, const ncx_block *to) override
  {
    if (!go_in_lane (from, to))
      Emitter::go (from, to);
  }

  void
  write_op (const ncx_op *op) override
  {
    this->visit (op);
  }

  void
  write_branch (const ncx_block *block) override
  {
    this->add_ending (block);
  }
};

#endif
