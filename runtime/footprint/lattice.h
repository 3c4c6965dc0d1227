/* Does a sum of bounded integer multiples ever land in a range?  */

#ifndef NCX_FOOTPRINT_LATTICE_H
#define NCX_FOOTPRINT_LATTICE_H

#include "core/range.h"

enum
{
  NCX_LATTICE_TERMS = 40
};

enum ncx_answer
{
  NCX_NO,
  NCX_MAYBE,
  NCX_YES
};

/* The sum of z[k] * step[k], for 0 <= z[k] <= most[k], is to lie in TARGET.
   Start with TARGET set and the rest zero.  */
struct ncx_lattice
{
  struct ncx_range target;
  bool empty, huge;
  int count;
  struct ncx_multiple
  {
    int64_t step, most;
  } terms[NCX_LATTICE_TERMS]; /* By decreasing step.  */
};

/* Add to the sum COEFFICIENT times any of VALUES.  */
void ncx_lattice_add (struct ncx_lattice *lattice, ncx_wide coefficient,
                      struct ncx_range values);

/* Exact, unless the numbers are huge or BUDGET, in steps, runs out.  */
enum ncx_answer ncx_lattice_solve (const struct ncx_lattice *lattice,
                                   int *budget);

#endif
