/* Unrolling the short inner loops of a body.  */

#ifndef NCX_ANALYSIS_UNROLL_H
#define NCX_ANALYSIS_UNROLL_H

#include "model/body.h"

/* Unroll those of BODY's inner loops whose few rounds take a constant course,
   and return whether there were any.  */
bool ncx_body_unroll (struct ncx_body *body);

/* Likewise, but only if BODY calls a function of libm that strips speed up. */
bool ncx_body_unroll_for_libm (struct ncx_body *body);

#endif
