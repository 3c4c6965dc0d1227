/* NCX_SORT=replicate: every sorter gets all the elements, makes those of
   split's divisions that lead to its own range, and sorts that.

   Sorters agree on the ranges only if the comparator gives them the same
   answers.  A checksum of the positions chosen shows whether it did.  */

#include "core/scramble.h"
#include "sort/pivot.h"
#include "sort/sorters.h"

struct replicas
{
  const struct ncx_sorters *sorters;
  int64_t *positions; /* Room for all, for each part in this process.  */
  uint64_t *sums;     /* By sorter: what it chose less what it started with. */
};

/* The elements that a sorter has still to divide with those in its group.  */
struct choice
{
  int64_t *positions, count;
  int id, group_size;
};

/* One to one, and zero only for -1.  */

static uint64_t
scramble (int64_t position)
{
  return ncx_scramble (position + 1);
}

static struct ncx_pivot
find_pivot (const struct ncx_order *order, const char *data,
            const struct choice *choice)
{
  struct ncx_pivot candidates[NCX_CANDIDATES];

  for (int k = 0; k < NCX_CANDIDATES; k++)
    {
      int64_t at = choice->positions[ncx_pivot_position (choice->count, k)];
      candidates[k] = (struct ncx_pivot){ data + at * order->size, at };
    }
  return ncx_pivot_choose (order, candidates);
}

/* Complement the positions that go after the pivot, and count the others.  */

static int64_t
mark_highs (const struct ncx_order *order, const char *data,
            const struct choice *choice)
{
  struct ncx_pivot pivot = find_pivot (order, data, choice);
  int64_t lows = 0;

  for (int64_t i = 0; i < choice->count; i++)
    {
      int64_t at = choice->positions[i];
      bool high
          = ncx_pivot_precedes (order, pivot, data + at * order->size, at);
      choice->positions[i] = high ? ~at : at;
      lows += !high;
    }
  return lows;
}

static void
keep_own_side (struct choice *choice, int64_t lows)
{
  int low_sorters = ncx_pivot_share (choice->group_size, lows, choice->count);
  bool high = choice->id >= low_sorters;
  int64_t kept = 0;

  for (int64_t i = 0; i < choice->count; i++)
    {
      int64_t marked = choice->positions[i];
      choice->positions[kept] = high ? ~marked : marked;
      kept += (marked < 0) == high;
    }
  choice->count = kept;
  choice->id -= high ? low_sorters : 0;
  choice->group_size = high ? choice->group_size - low_sorters : low_sorters;
}

/* Copy a part's own range to its spare room.  */

static void
choose_range (void *data, int64_t k)
{
  const struct replicas *replicas = data;
  const struct ncx_sorters *sorters = replicas->sorters;
  struct ncx_part *part = &sorters->parts[k];
  struct choice choice = { replicas->positions + k * sorters->total,
                           sorters->total, part->id, sorters->count };
  size_t size = sorters->order.size;
  uint64_t sum = 0;

  for (int64_t i = 0; i < choice.count; i++)
    choice.positions[i] = i;
  while (choice.group_size > 1 && choice.count > 0)
    keep_own_side (&choice, mark_highs (&sorters->order, part->data, &choice));
  for (int64_t i = 0; i < choice.count; i++)
    {
      memcpy (part->spare + i * size, part->data + choice.positions[i] * size,
              size);
      sum += scramble (choice.positions[i]);
    }
  for (int64_t i = part->starts[part->id]; i < part->starts[part->id + 1]; i++)
    sum -= scramble (i);
  replicas->sums[part->id] = sum;
  part->count = choice.count;
}

static bool
sorters_agree (struct ncx_sorters *sorters, uint64_t *sums)
{
  uint64_t sum = 0;

  sorters->medium->gather (sorters, sums, sizeof *sums);
  for (int id = 0; id < sorters->count; id++)
    sum += sums[id];
  return sum == 0;
}

/* If the ranges do not add up, there is no order to find, and each sorter
   goes back to the elements that it started with.  */

static void
settle_part (struct ncx_part *part, bool agreed, size_t size)
{
  char *all = part->data;

  if (!agreed)
    {
      part->count = part->starts[part->id + 1] - part->starts[part->id];
      memcpy (part->spare, all + part->starts[part->id] * size,
              part->count * size);
    }
  part->data = part->spare;
  part->spare = all;
}

void
ncx_sort_by_replicate (struct ncx_sorters *sorters)
{
  struct replicas replicas
      = { sorters,
          ncx_sorters_table (sorters, sorters->total * sorters->part_count,
                             sizeof (int64_t)),
          ncx_sorters_table (sorters, sorters->count, sizeof (uint64_t)) };

  for (int k = 0; k < sorters->part_count; k++)
    for (int to = 0; to < sorters->count; to++)
      sorters->parts[k].slices[to].high = sorters->parts[k].count;
  sorters->medium->exchange (sorters);
  sorters->medium->each (sorters, choose_range, &replicas);

  bool agreed = sorters_agree (sorters, replicas.sums);
  for (int k = 0; k < sorters->part_count; k++)
    settle_part (&sorters->parts[k], agreed, sorters->order.size);
  ncx_sorters_sort_parts (sorters);
}
