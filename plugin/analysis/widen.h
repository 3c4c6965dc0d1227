/* Subscripts that GCC can vectorise under a mask.  */

#ifndef NCX_ANALYSIS_WIDEN_H
#define NCX_ANALYSIS_WIDEN_H

#include "model/body.h"

void ncx_body_widen_subscripts (struct ncx_body *body);

#endif
