/* Choosing a pivot as the median of three, and dividing a group of sorters
   between its two sides.  */

#include "sort/pivot.h"

struct ncx_pivot
ncx_pivot_choose (const struct ncx_order *order,
                  const struct ncx_pivot *candidates)
{
  const char *first = candidates[0].element, *middle = candidates[1].element,
             *last = candidates[2].element;
  bool falls = ncx_order_inverts (order, first, middle);

  if (falls == ncx_order_inverts (order, middle, last))
    return candidates[1];
  return candidates[falls == ncx_order_inverts (order, first, last) ? 2 : 0];
}

/* In proportion, except that each side gets an eighth.  However bad the
   pivots, the number of rounds is then logarithmic.  */

int
ncx_pivot_share (int sorters, int64_t low, int64_t total)
{
  int least = (sorters + 7) / 8;
  int share = total ? ((__int128)sorters * low + total / 2) / total : 0;

  return share < least             ? least
         : share > sorters - least ? sorters - least
                                   : share;
}
