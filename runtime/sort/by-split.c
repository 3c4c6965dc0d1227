/* NCX_SORT=split: a group of sorters divides its elements at a pivot, and
   itself in proportion, until each group is one sorter.  That one sorts what
   it has, and nothing needs merging.  */

#include "sort/pivot.h"
#include "sort/sorters.h"

/* What everybody knows about one sorter.  */
struct member
{
  int first, end;       /* Its group.  */
  int64_t start, count; /* Of its part, within the group's elements.  */
  int64_t group_total;  /* The number of those.  */
  int64_t low;          /* Its elements that do not go after the pivot.  */
};

struct splitting
{
  struct ncx_sorters *sorters;
  struct member *members;
  char *candidates; /* A row for each sorter, valid for those that it has.  */
};

/* Make the sorters from FIRST up to END a group that shares TOTAL evenly.  */

static void
form_group (struct member *members, int first, int end, int64_t total)
{
  for (int id = first; id < end; id++)
    {
      int64_t start = ncx_even_start (total, end - first, id - first);
      int64_t stop = ncx_even_start (total, end - first, id - first + 1);
      members[id]
          = (struct member){ first, end, start, stop - start, total, 0 };
    }
}

static bool
holds (const struct member *member, int64_t position)
{
  return position >= member->start && position < member->start + member->count;
}

static char *
candidate_slot (const struct splitting *splitting, int id, int k)
{
  return splitting->candidates
         + ((size_t)id * NCX_CANDIDATES + k) * splitting->sorters->order.size;
}

static void
offer_candidates (const struct splitting *splitting,
                  const struct ncx_part *part)
{
  const struct member *self = &splitting->members[part->id];
  size_t size = splitting->sorters->order.size;

  for (int k = 0; k < NCX_CANDIDATES; k++)
    {
      int64_t position = ncx_pivot_position (self->group_total, k);
      if (holds (self, position))
        memcpy (candidate_slot (splitting, part->id, k),
                part->data + (position - self->start) * size, size);
    }
}

static struct ncx_pivot
find_pivot (const struct splitting *splitting, const struct member *self)
{
  struct ncx_pivot candidates[NCX_CANDIDATES];

  for (int k = 0, id = self->first; k < NCX_CANDIDATES; k++)
    {
      candidates[k].position = ncx_pivot_position (self->group_total, k);
      while (!holds (&splitting->members[id], candidates[k].position))
        id++;
      candidates[k].element = candidate_slot (splitting, id, k);
    }
  return ncx_pivot_choose (&splitting->sorters->order, candidates);
}

/* Move a part's low elements to its front, and keep the order of each kind. */

static void
partition (void *data, int64_t k)
{
  const struct splitting *splitting = data;
  const struct ncx_order *order = &splitting->sorters->order;
  const struct ncx_part *part = &splitting->sorters->parts[k];
  struct member *self = &splitting->members[part->id];
  char *ends[2] = { part->data, part->spare };

  if (self->end - self->first == 1 || part->count == 0)
    return;

  struct ncx_pivot pivot = find_pivot (splitting, self);
  for (int64_t i = 0; i < part->count; i++)
    {
      const char *element = part->data + i * order->size;
      bool high = ncx_pivot_precedes (order, pivot, element, self->start + i);
      memmove (ends[high], element, order->size);
      ends[high] += order->size;
    }
  memcpy (ends[0], part->spare, ends[1] - part->spare);
  self->low = (ends[0] - part->data) / order->size;
}

static int64_t
clamp (int64_t value, int64_t low, int64_t high)
{
  return value < low ? low : value > high ? high : value;
}

/* Deal the SLICE of PART, which starts at POSITION among the elements of the
   group whose first member is FIRST, to that group.  */

static void
deal (struct ncx_part *part, struct ncx_segment slice, int64_t position,
      const struct member *members, int first)
{
  for (int id = first; id < members[first].end; id++)
    {
      int64_t start = members[id].start - position + slice.low;
      part->slices[id]
          = (struct ncx_segment){ clamp (start, slice.low, slice.high),
                                  clamp (start + members[id].count, slice.low,
                                         slice.high) };
    }
}

static int64_t
lows_before (const struct member *members, int first, int end)
{
  int64_t count = 0;

  for (int id = first; id < end; id++)
    count += members[id].low;
  return count;
}

/* Set NEXT to the groups that MEMBERS divide into.  */

static void
divide_groups (const struct member *members, struct member *next, int count)
{
  for (int first = 0; first < count; first = members[first].end)
    {
      int end = members[first].end;
      int64_t total = members[first].group_total;
      int64_t low = lows_before (members, first, end);
      int middle = end - first == 1
                       ? first
                       : first + ncx_pivot_share (end - first, low, total);
      form_group (next, first, middle, low);
      form_group (next, middle, end, total - low);
    }
}

static void
deal_both_kinds (struct ncx_part *part, const struct member *members,
                 const struct member *next)
{
  const struct member *self = &members[part->id];
  int64_t lows = lows_before (members, self->first, part->id);

  deal (part, (struct ncx_segment){ 0, self->low }, lows, next, self->first);
  deal (part, (struct ncx_segment){ self->low, part->count },
        self->start - lows, next, next[self->end - 1].first);
}

static void
split_once (struct splitting *splitting, struct member *next)
{
  struct ncx_sorters *sorters = splitting->sorters;

  for (int k = 0; k < sorters->part_count; k++)
    offer_candidates (splitting, &sorters->parts[k]);
  sorters->medium->gather (sorters, splitting->candidates,
                           NCX_CANDIDATES * sorters->order.size);
  sorters->medium->each (sorters, partition, splitting);
  sorters->medium->gather (sorters, splitting->members, sizeof *next);
  divide_groups (splitting->members, next, sorters->count);
  for (int k = 0; k < sorters->part_count; k++)
    deal_both_kinds (&sorters->parts[k], splitting->members, next);
  sorters->medium->exchange (sorters);
  memcpy (splitting->members, next, sorters->count * sizeof *next);
}

static bool
are_all_alone (const struct member *members, int count)
{
  for (int id = 0; id < count; id++)
    if (members[id].first != id)
      return false;
  return true;
}

void
ncx_sort_by_split (struct ncx_sorters *sorters)
{
  int count = sorters->count;
  struct member *members
      = ncx_sorters_table (sorters, 2 * (int64_t)count, sizeof *members);
  struct splitting splitting
      = { sorters, members,
          ncx_sorters_table (sorters, (int64_t)count * NCX_CANDIDATES,
                             sorters->order.size) };

  form_group (members, 0, count, sorters->total);
  while (!are_all_alone (members, count))
    split_once (&splitting, members + count);
  ncx_sorters_sort_parts (sorters);
}
