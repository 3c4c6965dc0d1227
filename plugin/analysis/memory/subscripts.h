/* Delinearisation: rows from flat addresses, so that a[i * n + j]
   can be treated as a[i][j].  That is right wherever each address stays
   within its row, which the bounds say.  */

#ifndef NCX_ANALYSIS_MEMORY_SUBSCRIPTS_H
#define NCX_ANALYSIS_MEMORY_SUBSCRIPTS_H

#include "analysis/plan.h"

/* Subscript 0 counts bytes; each other counts the stride before it.  */
struct ncx_subscripts
{
  NCX_VECTOR (const struct ncx_poly *) of[2];
  NCX_VECTOR (const struct ncx_poly *) strides;
};

/* Split both ADDRESSES by the strides that their indices have.  */
struct ncx_subscripts
ncx_delinearise (const struct ncx_poly *const addresses[2]);

/* The same, and by those declared rows of EFFECT's array that lie between the
   two: no index moves from a[0][i][j] to a[1][i][j].  */
struct ncx_subscripts
ncx_delinearise_declared (const struct ncx_poly *const addresses[2],
                          const struct ncx_effect *effect);

/* Split the first of COUNT ADDRESSES of elements of SIZE bytes, and the one at
   WHICH, by the strides that all of them have.  */
struct ncx_subscripts
ncx_delinearise_among (const struct ncx_poly *const *addresses, int count,
                       int which, int64_t size);

/* Move a row from subscript D + 1 of SIDE to subscript D, if it can be.  */
void ncx_subscripts_borrow (struct ncx_subscripts *subscripts, int side,
                            int d);

/* Add to TEST the bounds under which SUBSCRIPTS tell its references apart.
   False if they cannot be written down.  */
bool ncx_subscripts_require (const struct ncx_subscripts *subscripts,
                             struct ncx_test *test);

/* Do A and B, whose addresses are known, keep to different bytes of a period,
   as members of the structures in an array do?  */
bool ncx_references_interleave (const struct ncx_reference *a,
                                const struct ncx_reference *b);

#endif
