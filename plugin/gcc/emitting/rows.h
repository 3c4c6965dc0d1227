/* A strip's vector code: the rows in which values wait, and the bundles that
   are computed on them.  See ncx-abi-libm.h.  */

#ifndef NCX_GCC_EMITTING_ROWS_H
#define NCX_GCC_EMITTING_ROWS_H

#include "describe/stages.h"
#include "gcc/emitting/transposes.h"
#include "ncx-abi-libm.h"

/* The state that a kernel shares with the runtime during a strip.  */
class ncx_strip_state
{
public:
  ncx_strip_state (ncx_outline &out, int lanes, int width);

  /* A variable with COUNT elements of TYPE, aligned for vectors.  */
  tree array (tree type, int count) const;
  /* The long at OFFSET in the struct ncx_libm_strip.  */
  tree member (size_t offset) const;
  tree address () const;

  /* Run BODY for INDEX from 0 below END.  If IS_FREE, the rounds share no
     memory.  */
  void repeat (tree index, tree end, int step, bool is_free,
               const std::function<void ()> &body) const;

  /* Integers are passed as longs, and NULL_TREE as a null pointer.  */
  void call (ncx_strip_entry entry, std::vector<tree> arguments) const;
  /* ORDER, if not null, points to each lane's trip; else they ascend.  */
  void begin (tree order) const;
  void end () const;
  /* After a scalar call of NODE for the values FIRST up to END of LIST, which
     is an address or null.  */
  void note_errno (const ncx_trip_op *node, tree list, tree first,
                   tree end) const;

  ncx_outline &out;
  const int lanes, width;
  tree entries = NULL_TREE; /* In a vector clone, its way to the runtime.  */

private:
  tree m_variable, m_error;
};

class ncx_bundle_writer
{
public:
  ncx_bundle_writer (const ncx_strip_state &strip, const ncx_trip *trip,
                     const ncx_bundle *bundle);

  /* Element INDEX of the row of VALUE, an input or a result that is used
     outside the bundle.  */
  tree element (const ncx_value *value, tree index) const;

  /* Read VALUE from its row in OWNER.  */
  void
  borrow (const ncx_value *value, const ncx_bundle_writer &owner)
  {
    m_owners[value] = &owner;
  }

  /* Compute the bundle's vector nodes for COUNT lanes, which are in LIST.
     SCALAR gives the uniform values, and SHIFT how far the kernel has moved a
     structure, or null.  */
  void write (tree count, tree list,
              const std::function<tree (ncx_value *)> &scalar,
              const std::function<tree (const ncx_effect *)> &shift);

private:
  /* The calls of one function at one level, in adjacent rows.  */
  typedef std::vector<const ncx_trip_op *> group;

  void place_inputs (int size);
  void place_calls ();
  void place_others ();
  tree row_address (int row) const;
  tree at (int row, tree index, tree type) const;
  tree vector_type (const ncx_value *value) const;
  tree vector (ncx_value *value);
  void pad_inputs (tree count);
  std::vector<tree> structures (const ncx_trip_op *member);
  void add_node (const ncx_trip_op *node);
  void add_arithmetic (int level);
  void add_libmvec_call (const ncx_trip_op *node, tree count);
  void add_calls (const group &calls, tree count, tree list);

  const ncx_strip_state &m_strip;
  ncx_outline &m_out;
  const ncx_trip *m_trip;
  const ncx_bundle *m_bundle;
  std::map<const ncx_value *, int> m_rows;
  std::map<const ncx_trip_op *, int> m_second_rows; /* Of a second argument. */
  std::map<const ncx_value *, const ncx_bundle_writer *> m_owners;
  std::vector<group> m_groups;
  int m_row_count = 0;
  tree m_storage, m_index;

  /* While it is written.  */
  std::function<tree (ncx_value *)> m_scalar;
  std::function<tree (const ncx_effect *)> m_shift;
  std::map<const ncx_value *, tree> m_vectors;
};

#endif
