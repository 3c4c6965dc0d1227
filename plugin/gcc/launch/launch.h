/* The code in front of a loop that offers it to the runtime, as shown in
   ncx-abi.h.  It only changes the values with which the loop is entered.  */

#ifndef NCX_GCC_LAUNCH_LAUNCH_H
#define NCX_GCC_LAUNCH_LAUNCH_H

#include "gcc/compat.h"

#include "describe/describe.h"
#include "graph/graph-loop.h"

struct ncx_launch
{
  class loop *loop;
  gcond *floor_test; /* Is there work enough?  NULL if that is not asked.  */
  gcall *call;
  tree state; /* A struct ncx_launch_state, or NULL_TREE if it has another. */
  tree work;
};

/* Needs: the function as it was read, launches aside.  Virtual operands must
   be updated afterwards.  OUTCOME, unless null, receives a new DONE.  */
ncx_launch ncx_launch_insert (const ncx_plan *plan,
                              ncx_description *description, tree done,
                              tree *outcome);
void ncx_launch_insert_ordered (const ncx_ordered_plan *ordered, tree done);
/* These return DONE, for a later launch of the same loop to stand back by.  */
tree ncx_launch_insert_tiling (const struct ncx_tiling *tiling, tree done);
tree ncx_launch_insert_inspected (const ncx_inspected_plan *inspected,
                                  tree done);

/* The 64-bit integer at OFFSET bytes in such a STATE.  */
tree ncx_state_word (tree state, size_t offset);

struct ncx_graph_loop_launch
{
  gcall *call;
  tree done;
  tree offers_inner; /* The IS_OFFERED of the graph loops just inside.  */
};

/* Offer GRAPH_LOOP if IS_OFFERED holds.  STATE is its time loop's.  */
ncx_graph_loop_launch
ncx_launch_insert_graph_loop (const ncx_graph_loop_plan *graph_loop,
                              tree state, tree is_offered);

/* The launches of every kind that were inserted since the last call.  */
std::vector<ncx_launch> ncx_launches_take ();

#endif
