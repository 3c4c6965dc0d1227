/* What running the model's operations costs, roughly.  The unit is a simple
   operation on memory or on floating point, about half a nanosecond.  */

#ifndef NCX_MODEL_COST_H
#define NCX_MODEL_COST_H

#include "model/model.h"

#ifdef __cplusplus
extern "C" {
#endif

enum
{
  NCX_COST_DIVISION = 4,
  NCX_COST_LIBRARY = 20, /* A call of libm, or of a string function.  */
  NCX_COST_UNSEEN = 1000,
  NCX_COST_MOST = 1000000000,
  NCX_UNKNOWN_TRIPS = 100,
  /* In their place where the work decides on a launch.  The governor mends a
     launch too many, but never sees one that was not made.  */
  NCX_GENEROUS_TRIPS = 10 * NCX_UNKNOWN_TRIPS
};

/* Of running OP once.  Arithmetic on integers is free: most of it computes
   addresses, and GCC folds it into the accesses.  */
int64_t ncx_op_work (const struct ncx_op *op);

#ifdef __cplusplus
}
#endif

#endif
