/* Keeping the arrays of inlined callees out of the caller's frame.

   There they would stay until the caller returns: beside the frame of every
   function that it calls, and at each level of a recursion.  So once kernels
   have been made, the user's own copy of the code takes them from the heap.

       for (i...)                    for (i...)
         {                             {
           double work[M];     =>        work = ncx_vector_take (...);
           ... work[j] ...               ... (*work)[j] ...
         }                               ncx_vector_give (work);
                                       }  */

#ifndef NCX_GCC_INLINING_FRAMES_H
#define NCX_GCC_INLINING_FRAMES_H

#include "gcc/compat.h"

/* Inlining has added to the current function its local variables from number
   FIRST on.  Mark those that its frame has no room for.  */
void ncx_frame_mark_excess (unsigned first, bool may_recur);

/* Move the marked variables of all functions, and of their copies, to the
   heap.  This comes after all else.  */
void ncx_frames_shrink ();

#endif
