/* Sorting on one thread.  A merge sort without branches on the comparator's
   answers.  Each answer decides what is compared next, so a merge works from
   both ends, which gives the processor two independent chains.  */

#include "sort/serial.h"

#define INLINE static inline __attribute__ ((always_inline))

enum
{
  /* From this length on, it pays to look for order that is already there.  */
  LONG_RUN = 32
};

/* These take ORDER by value, so that its size can be a constant.  */

INLINE void
take_first (struct ncx_order order, struct ncx_merging *m)
{
  size_t step = -(size_t)ncx_order_inverts (&order, m->early, m->late);

  memcpy (m->out, m->early + ((m->late - m->early) & step), order.size);
  m->out += order.size;
  m->early += order.size & ~step;
  m->late += order.size & step;
}

INLINE void
take_last (struct ncx_order order, struct ncx_merging *m, char *to)
{
  const char *early = m->early_end - order.size;
  const char *late = m->late_end - order.size;
  size_t step = -(size_t)ncx_order_inverts (&order, early, late);

  memcpy (to, late + ((early - late) & step), order.size);
  m->early_end -= order.size & step;
  m->late_end -= order.size & ~step;
}

/* Take STEPS elements from each end.  It reads within any sequences that have
   that many.  */

INLINE void
take_from_ends (struct ncx_order order, struct ncx_merging *m, int64_t steps)
{
  char *end = m->out + (m->early_end - m->early) + (m->late_end - m->late);

  for (; steps > 0; steps--)
    {
      take_first (order, m);
      take_last (order, m, end -= order.size);
    }
}

static void
copy_rest (const struct ncx_merging *m)
{
  memcpy (mempcpy (m->out, m->early, m->early_end - m->early), m->late,
          m->late_end - m->late);
}

/* The ends cannot meet within half of the shorter sequence.  */

INLINE void
merge_any (struct ncx_order order, struct ncx_merging m)
{
  for (;;)
    {
      size_t early = m.early_end - m.early, late = m.late_end - m.late;
      int64_t steps = (early < late ? early : late) / order.size / 2;
      if (steps == 0)
        break;
      take_from_ends (order, &m, steps);
    }
  while (m.early < m.early_end && m.late < m.late_end)
    take_first (order, &m);
  copy_rest (&m);
}

/* Merge the halves of COUNT elements, of which the later is not the shorter.
   False if the ends passed each other, as only a bad comparator makes them. */

INLINE bool
merge_halves (struct ncx_order order, struct ncx_merging m, int64_t count)
{
  take_from_ends (order, &m, count / 2);
  if (m.early > m.early_end || m.late > m.late_end)
    return false;
  if (count % 2)
    memcpy (m.out, m.early < m.early_end ? m.early : m.late, order.size);
  return true;
}

INLINE bool
is_sorted (struct ncx_order order, const char *data, int64_t count)
{
  for (; count > 1; count--, data += order.size)
    if (ncx_order_inverts (&order, data, data + order.size))
      return false;
  return true;
}

/* Sort one or two elements into TO, which is DATA or SPARE.  */

INLINE void
sort_few (struct ncx_order order, char *data, char *spare, int64_t count,
          char *to)
{
  size_t size = order.size;
  size_t first = size
                 & -(size_t)(count == 2
                             && ncx_order_inverts (&order, data, data + size));

  memcpy (spare, data + first, size);
  if (count == 2)
    memmove (to + size, data + size - first, size);
  if (to == data)
    memcpy (data, spare, size);
}

typedef void sorter (const struct ncx_order *order, char *data, char *spare,
                     int64_t count, bool into_spare);

/* ORDER is a copy of *WHOLE, and RECURSE the caller.  */

INLINE void
sort_halves (struct ncx_order order, const struct ncx_order *whole,
             sorter *recurse, char *data, char *spare, int64_t count,
             bool into_spare)
{
  char *from = into_spare ? data : spare, *to = into_spare ? spare : data;
  size_t half = count / 2 * order.size, all = count * order.size;

  if (count <= 4)
    {
      sort_few (order, data, spare, count / 2, from);
      sort_few (order, data + half, spare + half, count - count / 2,
                from + half);
    }
  else
    {
      recurse (whole, data, spare, count / 2, !into_spare);
      recurse (whole, data + half, spare + half, count - count / 2,
               !into_spare);
    }

  struct ncx_merging m = { from, from + half, from + half, from + all, to };
  if (!merge_halves (order, m, count))
    memcpy (to, from, all);
}

/* Define sort_NAME, for two or more elements, and merge_NAME.  */
#define SPECIALISE(name, element_size, its_table)                             \
  INLINE struct ncx_order order_##name (const struct ncx_order *order)        \
  {                                                                           \
    return (struct ncx_order){ .size = (element_size),                        \
                               .compare = order->compare,                     \
                               .table = (its_table) };                        \
  }                                                                           \
                                                                              \
  static void sort_##name (const struct ncx_order *order, char *data,         \
                           char *spare, int64_t count, bool into_spare)       \
  {                                                                           \
    if (count < LONG_RUN || !is_sorted (order_##name (order), data, count))   \
      sort_halves (order_##name (order), order, sort_##name, data, spare,     \
                   count, into_spare);                                        \
    else if (into_spare)                                                      \
      memcpy (spare, data, count * order->size);                              \
  }                                                                           \
                                                                              \
  static void merge_##name (const struct ncx_order *order,                    \
                            const struct ncx_merging *merging)                \
  {                                                                           \
    merge_any (order_##name (order), *merging);                               \
  }

SPECIALISE (4, 4, NULL)
SPECIALISE (8, 8, NULL)
SPECIALISE (16, 16, NULL)
SPECIALISE (offsets, sizeof (int64_t), order->table)
SPECIALISE (general, order->size, order->table)

struct sized_sort
{
  sorter *sort;
  void (*merge) (const struct ncx_order *, const struct ncx_merging *);
};

static struct sized_sort
variant_for (const struct ncx_order *order)
{
  if (order->table && order->size == sizeof (int64_t))
    return (struct sized_sort){ sort_offsets, merge_offsets };
  switch (order->table ? 0 : order->size)
    {
    case 4:
      return (struct sized_sort){ sort_4, merge_4 };
    case 8:
      return (struct sized_sort){ sort_8, merge_8 };
    case 16:
      return (struct sized_sort){ sort_16, merge_16 };
    default:
      return (struct sized_sort){ sort_general, merge_general };
    }
}

void
ncx_serial_merge (const struct ncx_order *order, const struct ncx_merging *m)
{
  if (m->early < m->early_end && m->late < m->late_end
      && ncx_order_inverts (order, m->early_end - order->size, m->late))
    variant_for (order).merge (order, m);
  else
    copy_rest (m);
}

void
ncx_serial_sort (const struct ncx_order *order, char *data, char *spare,
                 int64_t count, bool into_spare)
{
  if (count > 1)
    variant_for (order).sort (order, data, spare, count, into_spare);
  else if (into_spare)
    memcpy (spare, data, count * order->size);
}
