/* The sweeps of `graph' regions on the mpi target.  */

#ifndef NCX_TRANSFORM_SPREAD_H
#define NCX_TRANSFORM_SPREAD_H

#include "transform/select.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Tell each sweep what ranks must know of it.  If FUNCTION has a loop with
   wiring, let its nests follow the partition that the wiring gives.  */
void ncx_decisions_spread (const struct ncx_function *function,
                           const struct ncx_decisions *decisions);

#ifdef __cplusplus
}
#endif

#endif
