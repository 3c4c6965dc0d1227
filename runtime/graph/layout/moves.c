/* The inner loops that gather a column from its slots, scatter it back, and
   add the terms of sums, for each size of scalar.  */

#include "graph/layout/moves.h"

#include <string.h>

enum
{
  GROUP = 8,  /* Slots that are read at once.  */
  HELD = 32,  /* Values that a gather loads before it stores any.  */
  AHEAD = 512 /* Entries of a table.  */
};

#define PREFETCH(address) __builtin_prefetch (address, 0, 2)
#define UNROLLED _Pragma ("GCC unroll 16")

/* Where speculative store bypass is off, as in many virtual machines, a load
   waits for the addresses of all earlier stores.  Reading a group of slots
   before any of its stores makes that wait three times shorter.  For the same
   reason a gather fills vector registers first, which halves its time when the
   values come from the second cache.  */

static inline size_t
read_early (const uint32_t *slot)
{
  size_t number = *slot;
  __asm__ volatile("" : "+r"(number) : : "memory");
  return number;
}

/* gather_group moves LENGTH values, a constant.  A table also has columns for
   the constants, so it is prefetched at twice the pace.  */

#define DEFINE_MOVES(name, type)                                              \
  static inline __attribute__ ((always_inline)) void gather_group_##name (    \
      char *column, const void *store, const uint32_t *slots, size_t i,       \
      size_t length, const char **next)                                       \
  {                                                                           \
    typedef __typeof__ (type) __attribute__ ((may_alias)) element;            \
    typedef __typeof__ (type)                                                 \
        __attribute__ ((vector_size (2 * sizeof (type)))) pair;               \
    const element *all = store;                                               \
    pair held[HELD / 2];                                                      \
    UNROLLED for (size_t k = 0; k < length; k += GROUP)                       \
    {                                                                         \
      PREFETCH (slots + 2 * (i + k) + AHEAD);                                 \
      PREFETCH (*next += 64);                                                 \
    }                                                                         \
    UNROLLED for (size_t k = 0; k < length; k += 2) held[k / 2]               \
        = (pair){ all[slots[i + k]], all[slots[i + k + 1]] };                 \
    UNROLLED for (size_t k = 0; k < length; k += 2) memcpy (                  \
        column + (i + k) * sizeof (type), &held[k / 2], sizeof (pair));       \
  }                                                                           \
                                                                              \
  static void gather_##name (void *column, const void *store,                 \
                             const uint32_t *slots, size_t count,             \
                             const char **coming)                             \
  {                                                                           \
    typedef __typeof__ (type) __attribute__ ((may_alias)) element;            \
    const char *next = *coming;                                               \
    size_t i = 0;                                                             \
    for (; i + HELD <= count; i += HELD)                                      \
      gather_group_##name (column, store, slots, i, HELD, &next);             \
    for (; i + GROUP <= count; i += GROUP)                                    \
      gather_group_##name (column, store, slots, i, GROUP, &next);            \
    for (; i < count; i++)                                                    \
      ((element *)column)[i] = ((const element *)store)[slots[i]];            \
    *coming = next;                                                           \
  }                                                                           \
                                                                              \
  static void scatter_##name (void *store, const void *column,                \
                              const uint32_t *slots, size_t count)            \
  {                                                                           \
    typedef __typeof__ (type) __attribute__ ((may_alias)) element;            \
    element *all = store;                                                     \
    const element *near = column;                                             \
    size_t i = 0, at[GROUP];                                                  \
    for (; i + GROUP <= count; i += GROUP)                                    \
      {                                                                       \
        UNROLLED for (size_t k = 0; k < GROUP; k++) at[k]                     \
            = read_early (slots + i + k);                                     \
        UNROLLED for (size_t k = 0; k < GROUP; k++) all[at[k]] = near[i + k]; \
      }                                                                       \
    for (; i < count; i++)                                                    \
      all[slots[i]] = near[i];                                                \
  }

DEFINE_MOVES (bytes, uint8_t)
DEFINE_MOVES (shorts, uint16_t)
DEFINE_MOVES (ints, uint32_t)
DEFINE_MOVES (longs, uint64_t)

ncx_gatherer *const ncx_gatherers[NCX_SCALES]
    = { gather_bytes, gather_shorts, gather_ints, gather_longs };
ncx_scatterer *const ncx_scatterers[NCX_SCALES]
    = { scatter_bytes, scatter_shorts, scatter_ints, scatter_longs };

/* add_groups takes the first WIDTH columns, a constant, and returns how many
   trips it has done.  */

#define DEFINE_SUMS(name, type)                                               \
  static inline __attribute__ ((always_inline)) size_t add_groups_##name (    \
      __typeof__ (type) *all, const struct ncx_block_sums *sums,              \
      size_t count, size_t width)                                             \
  {                                                                           \
    const __typeof__ (type) *terms[GROUP];                                    \
    const uint32_t *slots[GROUP];                                             \
    size_t i = 0, trips = GROUP / width, at[GROUP];                           \
    UNROLLED for (size_t k = 0; k < width; k++)                               \
    {                                                                         \
      terms[k] = sums->terms[k];                                              \
      slots[k] = sums->slots[k];                                              \
    }                                                                         \
    for (; i + trips <= count; i += trips)                                    \
      {                                                                       \
        PREFETCH (slots[width - 1] + count + 4 * i);                          \
        UNROLLED for (size_t k = 0; k < trips * width; k++) at[k]             \
            = read_early (slots[k % width] + i + k / width);                  \
        UNROLLED for (size_t k = 0; k < trips * width; k++) all[at[k]]        \
            += terms[k % width][i + k / width];                               \
      }                                                                       \
    return i;                                                                 \
  }                                                                           \
                                                                              \
  static void add_##name (void *store, const struct ncx_block_sums *sums,     \
                          size_t count)                                       \
  {                                                                           \
    __typeof__ (type) *all = store;                                           \
    size_t i = sums->count == 1   ? add_groups_##name (all, sums, count, 1)   \
               : sums->count == 2 ? add_groups_##name (all, sums, count, 2)   \
               : sums->count == 3 ? add_groups_##name (all, sums, count, 3)   \
               : sums->count == 4 ? add_groups_##name (all, sums, count, 4)   \
               : sums->count == 6 ? add_groups_##name (all, sums, count, 6)   \
                                  : 0;                                        \
    for (; i < count; i++)                                                    \
      for (int k = 0; k < sums->count; k++)                                   \
        all[sums->slots[k][i]]                                                \
            += ((const __typeof__ (type) *)sums->terms[k])[i];                \
  }

DEFINE_SUMS (ints, uint32_t)
DEFINE_SUMS (longs, uint64_t)
DEFINE_SUMS (floats, float)
DEFINE_SUMS (doubles, double)

void
ncx_block_sums_add (void *store, const struct ncx_block_sums *sums,
                    size_t count)
{
  if (sums->are_real)
    (sums->scale == 3 ? add_doubles : add_floats) (store, sums, count);
  else
    (sums->scale == 3 ? add_longs : add_ints) (store, sums, count);
}
