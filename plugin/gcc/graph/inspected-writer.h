/* What the inspectors and kernels of inspector-executor loops and of graph
 * loops share.  */

#ifndef NCX_GCC_GRAPH_INSPECTED_WRITER_H
#define NCX_GCC_GRAPH_INSPECTED_WRITER_H

#include "gcc/emitting/slice-writer.h"
#include "graph/inspected.h"

class ncx_inspected_writer : protected ncx_slice_writer
{
public:
  /* Write the loop over the batch, and finish the function.  */
  tree build ();

protected:
  ncx_inspected_writer (const ncx_inspected_plan *inspected,
                        const ncx_slice *slice, ncx_arguments &arguments);

  static tree element (tree array, tree index, tree type);

  /* Of the struct ncx_batch.  */
  tree batch_member (size_t offset, tree type);
  void stop_if (tree condition);
  /* Stop unless the inductions' next values are as counted.  */
  void confirm_count ();
  /* A variable that holds what EXPRESSION is on entry.  */
  tree first_of_all (tree expression);
  /* The batch's TRIPS, and whether there may be none.  */
  tree trip_list ();
  virtual bool
  may_lack_trips () const
  {
    return true;
  }
  /* CONDITION, as the test of the loop over the batch.  */
  virtual tree
  annotated (tree condition) const
  {
    return condition;
  }
  /* Prepare the trip of the element M_AT.  */
  virtual void begin_element ();
  /* Run one or more elements from M_AT, and advance that.  */
  virtual void add_elements ();
  /* Give the inductions their values for the element M_AT.  */
  void set_counters ();

  const ncx_inspected_plan *m_inspected;
  tree m_trip, m_done, m_at, m_last;
  bool m_sets_errno = false; /* It then stops after an element that has.  */

private:
  tree counter_at (const ncx_op *phi, tree trip);
};

#endif
