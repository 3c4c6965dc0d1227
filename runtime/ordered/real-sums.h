/* Adding floating terms to a sum in their order, in vectors.  */

#ifndef NCX_ORDERED_REAL_SUMS_H
#define NCX_ORDERED_REAL_SUMS_H

#include <stdbool.h>
#include <stdint.h>

/* What SUM, which IS_FLOAT or is a double, becomes if COUNT TERMS are added to
   it one by one.  It raises the same exceptions too.  */
double ncx_real_sum (double sum, bool is_float, const double *terms,
                     int64_t count);

#endif
