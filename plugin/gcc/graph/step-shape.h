/* Bringing the loop of an unordered step into the shape that equations are cut
   from.  */

#ifndef NCX_GCC_GRAPH_STEP_SHAPE_H
#define NCX_GCC_GRAPH_STEP_SHAPE_H

#include "gcc/compat.h"

#include "model/model.h"

/* The jumps out of a step, which are taken once it has been solved.

   Before each, a marker is called with the jump's number, from 1, and the
   values that leave with it.  Argument K belongs in slot K of the OUTCOME.  */
class ncx_step_exits
{
public:
  explicit ncx_step_exits (class loop *step);
  /* Just before the step's loop, take the jump that the outcome names.  */
  void dispatch () const;

  tree outcome;
  gimple *unfit = nullptr; /* A jump that cannot be taken in that way.  */

private:
  void add_jump (edge exit, int number) const;

  class loop *m_step;
  std::vector<edge> m_exits;
};

/* Is OP such a marker?  */
bool ncx_step_is_exit (const ncx_op *op);

#endif
