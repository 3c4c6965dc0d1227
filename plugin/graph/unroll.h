/* Unrolling the short inner loops of a graph loop.  */

#ifndef NCX_GRAPH_UNROLL_H
#define NCX_GRAPH_UNROLL_H

#include "model/body.h"

/* Unroll those of BODY's innermost loops that are straight code with a small
   constant count, and return whether there were any.  */
bool ncx_body_unroll (struct ncx_body *body);

#endif
