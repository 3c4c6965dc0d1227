/* Stable sorting and merging on the calling thread.  */

#ifndef NCX_SORT_SERIAL_H
#define NCX_SORT_SERIAL_H

#include "sort/order.h"

/* Two sorted sequences, and room for both that overlaps neither.  Of equal
   elements, EARLY's come first.  */
struct ncx_merging
{
  const char *early, *early_end, *late, *late_end;
  char *out;
};

void ncx_serial_merge (const struct ncx_order *order,
                       const struct ncx_merging *merging);

/* Sort COUNT elements at DATA, with as much room at SPARE, and leave them at
   SPARE if INTO_SPARE.  */
void ncx_serial_sort (const struct ncx_order *order, char *data, char *spare,
                      int64_t count, bool into_spare);

#endif
