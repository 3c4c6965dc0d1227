/* What is being sorted, and how two elements compare.

   Nothing in this folder trusts the comparator.  Each of its answers only
   chooses between moves that are both in bounds and both keep every
   element.  */

#ifndef NCX_SORT_ORDER_H
#define NCX_SORT_ORDER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct ncx_order
{
  size_t size;
  int (*compare) (const void *, const void *);

  /* If TABLE is set, each element starts with an int64_t, and stands for the
     user's element at that offset in TABLE.  */
  const char *table;

  bool guarded; /* The comparator may call ncx_tasks_abandon.  */
};

/* Must the element EARLY, which comes before LATE now, go after it?  */
static inline bool
ncx_order_inverts (const struct ncx_order *order, const char *early,
                   const char *late)
{
  if (!order->table)
    return order->compare (early, late) > 0;

  int64_t first, second;
  memcpy (&first, early, sizeof first);
  memcpy (&second, late, sizeof second);
  return order->compare (order->table + first, order->table + second) > 0;
}

/* An alignment that suits any type of SIZE bytes.  */
static inline size_t
ncx_order_alignment (size_t size)
{
  size |= 4096;
  return size & -size;
}

/* Where part K starts when TOTAL things are divided into PARTS.  */
static inline int64_t
ncx_even_start (int64_t total, int64_t parts, int64_t k)
{
  return total / parts * k + (k < total % parts ? k : total % parts);
}

#endif
