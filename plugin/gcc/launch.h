/* The code in front of a loop that offers it to the runtime, as shown in
   ncx-abi.h.  It only changes the values with which the loop is entered.  */

#ifndef NCX_GCC_LAUNCH_H
#define NCX_GCC_LAUNCH_H

#include "compat.h"

#include "transform/describe.h"
#include "transform/sweep.h"

struct ncx_launch
{
  class loop *loop;
  gcond *floor_test; /* Is there work enough?  NULL if that is not asked.  */
  gcall *call;
};

/* Needs: the function as it was read, launches aside.  Virtual operands must
   be updated afterwards.  */
ncx_launch ncx_launch_insert (const ncx_plan *plan,
                              ncx_description *description, tree done);
/* These return DONE, for a later launch of the same loop to stand back by.  */
tree ncx_launch_insert_tiling (const struct ncx_tiling *tiling, tree done);
tree ncx_launch_insert_sweep (const ncx_sweep_plan *sweep);

/* A null pointer, for the runtime to keep its state in.  */
tree ncx_state_variable_new ();

#endif
