/* Dividing a sequence, and the sorters that have it, at a pivot.  Equal
   elements are told apart by their positions, which keeps the sort stable and
   divides a run of equal keys in the middle.  */

#ifndef NCX_SORT_PIVOT_H
#define NCX_SORT_PIVOT_H

#include "sort/order.h"

enum
{
  NCX_CANDIDATES = 3
};

struct ncx_pivot
{
  const char *element;
  int64_t position;
};

/* The position of candidate K among COUNT elements: first, middle or last.  */
static inline int64_t
ncx_pivot_position (int64_t count, int k)
{
  return (count - 1) * k / (NCX_CANDIDATES - 1);
}

/* The median of the CANDIDATES, which are in the order of their positions.  */
struct ncx_pivot ncx_pivot_choose (const struct ncx_order *order,
                                   const struct ncx_pivot *candidates);

/* Does the ELEMENT at POSITION go after PIVOT?  */
static inline bool
ncx_pivot_precedes (const struct ncx_order *order, struct ncx_pivot pivot,
                    const char *element, int64_t position)
{
  return position <= pivot.position
             ? ncx_order_inverts (order, element, pivot.element)
             : !ncx_order_inverts (order, pivot.element, element);
}

/* How many of SORTERS, two or more, get the LOW of TOTAL elements.  */
int ncx_pivot_share (int sorters, int64_t low, int64_t total);

#endif
