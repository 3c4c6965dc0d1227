/* The parts of a sort, and the steps that the methods have in common.  */

#include "sort/sorters.h"

#include <assert.h>
#include <stdlib.h>

#include "core/fatal.h"
#include "sort/runs.h"

/* Data and spare lie in one block so that one window of the comparator's can
   cover both.  */

static void
adopt_block (struct ncx_part *part, char *block, int64_t capacity, size_t size)
{
  part->data = part->block = block;
  part->spare = block + capacity * size;
  part->capacity = capacity;
}

/* The room to grow is enough for any part of a sample sort.  */

static void
start_part (const struct ncx_sorters *sorters, struct ncx_part *part, int id)
{
  size_t size = sorters->order.size;
  int64_t first = ncx_even_start (sorters->total, sorters->count, id);

  part->id = id;
  part->count
      = ncx_even_start (sorters->total, sorters->count, id + 1) - first;
  if (sorters->lodging)
    {
      part->capacity = 2 * part->count;
      part->spare = part->block = ncx_runs_allocate (part->capacity, size);
      part->data = sorters->lodging + first * size;
    }
  else
    adopt_block (part, ncx_runs_allocate (4 * part->count, size),
                 2 * part->count, size);
  part->slices = ncx_allocate (sorters->count, sizeof *part->slices);
  part->starts = ncx_allocate (sorters->count + 1, sizeof *part->starts);
}

void
ncx_sorters_start (struct ncx_sorters *sorters, int first, int part_count)
{
  sorters->part_count = part_count;
  sorters->parts = ncx_allocate (part_count, sizeof *sorters->parts);
  for (int k = 0; k < part_count; k++)
    start_part (sorters, &sorters->parts[k], first + k);
}

void
ncx_sorters_finish (struct ncx_sorters *sorters)
{
  for (int k = 0; k < sorters->part_count; k++)
    {
      free (sorters->parts[k].block);
      free (sorters->parts[k].slices);
      free (sorters->parts[k].starts);
    }
  free (sorters->parts);
  while (sorters->table_count > 0)
    free (sorters->tables[--sorters->table_count]);
}

void *
ncx_sorters_table (struct ncx_sorters *sorters, int64_t count, size_t size)
{
  assert (sorters->table_count < NCX_SORTER_TABLES);
  return sorters->tables[sorters->table_count++]
         = ncx_runs_allocate (count, size);
}

static void
keep_result (struct ncx_part *part, char *result)
{
  if (result != part->data)
    {
      part->spare = part->data;
      part->data = result;
    }
}

char *
ncx_part_make_room (const struct ncx_sorters *sorters, struct ncx_part *part)
{
  int64_t count = part->starts[sorters->count];

  return count <= part->capacity
             ? part->spare
             : ncx_runs_allocate (2 * count, sorters->order.size);
}

void
ncx_part_accept (const struct ncx_sorters *sorters, struct ncx_part *part,
                 char *room)
{
  part->count = part->starts[sorters->count];
  memset (part->slices, 0, sorters->count * sizeof *part->slices);
  if (part->count <= part->capacity)
    keep_result (part, room);
  else
    {
      free (part->block);
      adopt_block (part, room, part->count, sorters->order.size);
    }
}

static void
sort_part (void *data, int64_t k)
{
  const struct ncx_sorters *sorters = data;
  const struct ncx_part *part = &sorters->parts[k];

  ncx_runs_sort (&sorters->order, part->data, part->spare, part->count);
}

void
ncx_sorters_sort_parts (struct ncx_sorters *sorters)
{
  sorters->medium->each (sorters, sort_part, sorters);
}

static void
merge_part (void *data, int64_t k)
{
  const struct ncx_sorters *sorters = data;
  struct ncx_part *part = &sorters->parts[k];
  int runs = 0;

  for (int sender = 0; sender < sorters->count; sender++)
    if (part->starts[sender + 1] > part->starts[runs])
      part->starts[++runs] = part->starts[sender + 1];
  keep_result (part, ncx_runs_merge (&sorters->order, part->data, part->spare,
                                     part->starts, runs));
}

void
ncx_sorters_merge_parts (struct ncx_sorters *sorters)
{
  sorters->medium->each (sorters, merge_part, sorters);
}
