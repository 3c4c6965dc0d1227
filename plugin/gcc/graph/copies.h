/* Copying and clearing structures member by member.  */

#ifndef NCX_GCC_GRAPH_COPIES_H
#define NCX_GCC_GRAPH_COPIES_H

#include "gcc/compat.h"

/* All those in the unordered STEP.  */
void ncx_step_split_copies (class loop *step);

/* Those in the loops of the current function that may share a layout.  */
void ncx_graph_split_copies ();

#endif
