/* Truth values that can change only one way: `all = all && x' and
   `any = any || x'.  */

#ifndef NCX_ANALYSIS_CARRIED_FLAGS_H
#define NCX_ANALYSIS_CARRIED_FLAGS_H

#include "analysis/carried/web.h"

/* Settle WEB, which has only phis, if it is such a flag.  */
bool ncx_settle_flag (struct ncx_plan *plan, const struct ncx_web *web);

#endif
