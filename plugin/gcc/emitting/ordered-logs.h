/* The part of writing an ordered stage that deals with its chunk and its
   logs.  */

#ifndef NCX_GCC_EMITTING_ORDERED_LOGS_H
#define NCX_GCC_EMITTING_ORDERED_LOGS_H

#include "gcc/emitting/body-emitter.h"
#include "ordered/ordered.h"

class ncx_log_writer : public ncx_body_emitter
{
protected:
  ncx_log_writer (const ncx_ordered_plan *ordered, ncx_ordered_stage stage,
                  ncx_arguments &arguments);

  tree declare (ncx_value *value) override;
  tree shift (const ncx_private_array *array);
  std::vector<tree> shifted_operands (const ncx_op *op);
  void set_inductions (tree trip);
  /* Tell the runtime that TRIP has set errno, if that is not 0.  */
  void note_errno (tree trip);

  /* At the start of BLOCK, or of the chunk if that is null.  */
  void make_room (const ncx_block *block);
  /* At the start of BLOCK.  */
  void read_logs (const ncx_trip_block *block);
  /* At its end.  */
  void write_logs (const ncx_trip_block *block);

  void reserve (int log, tree size);
  void read_log (int log, ncx_value *entry);
  void write_log (int log, ncx_value *entry);
  void log_store (const ncx_op *op, const ncx_effect *effect);
  void log_term (const ncx_op *op);
  void give_up_if (tree condition);
  /* Last of all: tell the runtime how far the logs are filled.  */
  void store_cursors ();

  const ncx_ordered_plan *m_ordered;
  ncx_ordered_stage m_stage;
  tree m_void; /* The label at which the chunk is given up.  */
  tree m_trip, m_first, m_end;

private:
  /* SIZE bytes of LOG, and TRIP_SIZE for each trip of LOOP, if there is one.
   */
  struct room
  {
    int log;
    size_t size;
    const ncx_loop *loop;
    size_t trip_size;
  };

  tree runs_of (const ncx_loop *loop);
  tree log_member (int log, size_t offset) const;
  bool writes (int log) const;
  tree cursor (int log);
  void advance (int log, tree size);
  size_t bytes_logged (const ncx_trip_block *block, int log) const;
  void place_tests_for_room (int log);
  tree early_member (size_t offset, tree type);
  void add_term (const ncx_logged_term *term);
  tree add_if_early (const ncx_logged_term *term);

  tree m_logs;
  /* The members of the chunk's ncx_early_terms, once a term needs them.  */
  tree m_early_tables = NULL_TREE, m_early_shift = NULL_TREE;
  tree m_run = NULL_TREE;
  std::map<int, tree> m_cursors, m_shifts;
  std::map<const ncx_block *, std::vector<room>> m_room_needed;
};

#endif
