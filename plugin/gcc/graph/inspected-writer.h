/* What the inspectors and kernels of inspector-executor loops and of graph
 * loops share.  */

#ifndef NCX_GCC_GRAPH_INSPECTED_WRITER_H
#define NCX_GCC_GRAPH_INSPECTED_WRITER_H

#include "gcc/emitting/slice-writer.h"
#include "graph/inspected.h"

class ncx_inspected_writer : protected ncx_slice_writer
{
protected:
  ncx_inspected_writer (const ncx_inspected_plan *inspected,
                        const ncx_slice *slice, ncx_arguments &arguments);

  static tree element (tree array, tree index, tree type);

  /* Of the struct ncx_batch.  */
  tree batch_member (size_t offset, tree type);
  void stop_if (tree condition);
  /* Stop unless the inductions' next values are as counted.  */
  void confirm_count ();
  /* Run the batch's trips, each followed by AFTER_TRIP.  */
  tree add_batch (const std::function<void ()> &after_trip);
  /* Give the inductions their values for M_TRIP.  */
  void set_counters ();

  const ncx_inspected_plan *m_inspected;
  tree m_trip, m_done;

private:
  tree counter_at (const ncx_op *phi, tree trip);
};

#endif
