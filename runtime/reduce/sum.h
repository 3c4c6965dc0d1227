/* Floating sums whose bits do not depend on the order of the terms.

   The range of double is cut into fixed bins of 50 bits.  A term is split into
   one integer digit per bin, in a way that depends on the term alone, and the
   digits are added exactly.  Only the three highest bins that the largest term
   reaches are kept, so each term is off by less than 2^-100 of the largest. */

#ifndef NCX_REDUCE_SUM_H
#define NCX_REDUCE_SUM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum
{
  NCX_SUM_BINS = 3
};

/* All zero bytes are the sum of no terms.  */
struct ncx_sum
{
  __int128 bins[NCX_SUM_BINS]; /* From the highest.  */
  int32_t top;   /* The number of the highest; 0 until a term is nonzero.  */
  uint32_t seen; /* Infinities, NaN and the signs of zeros.  */
};

/* Add COUNT terms, at most NCX_TERM_CAPACITY.  */
void ncx_sum_add (struct ncx_sum *sum, const double *terms, int count);

/* Add each term to the sum for its place.  SUMS has one for each element of an
   array at BASE, whose elements have the size of a floating type.  */
void ncx_sum_scatter (struct ncx_sum *sums, uintptr_t base,
                      size_t element_size, const double *terms,
                      void *const *places, int count);

void ncx_sum_merge (struct ncx_sum *into, const struct ncx_sum *other);

/* INITIAL plus the terms of SUM, rounded once, in the current mode.  */
double ncx_sum_total (const struct ncx_sum *sum, double initial);

/* The same for a sum of long doubles, each of which takes two of the COUNT
   entries of TERMS.  It merges likewise, but must get no other terms.  */
void ncx_sum_add_long (struct ncx_sum *sum, const double *terms, int count);
long double ncx_sum_total_long (const struct ncx_sum *sum,
                                long double initial);

static inline bool
ncx_sum_is_empty (const struct ncx_sum *sum)
{
  return sum->top == 0 && sum->seen == 0;
}

#endif
