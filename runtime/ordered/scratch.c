/* Giving each chunk of ordered stages its own scratch.

   Each chunk has a copy of the bytes that a scratch group spans.  Those may
   include other data, such as further members of the same structures.  So
   where the last copy has to be kept, it is compared with a twin of the first
   contents, and only the bytes that differ go to the array.  */

#include "ordered/scratch.h"

#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "ncx-abi-scratch.h"
#include "reduce/partial.h"

enum
{
  CACHE_LINE = 64 /* A copy keeps the array's alignment up to this.  */
};

struct array
{
  char *start;
  size_t size;         /* Zero for a group that is no scratch.  */
  const char *source;  /* What a copy starts with, or NULL.  */
  char *twin, *latest; /* If it is kept.  */
};

struct ncx_ordered_scratch
{
  int count;
  struct array arrays[];
};

static char *
duplicate (const struct array *array)
{
  return memcpy (ncx_reallocate (NULL, array->size, 1), array->start,
                 array->size);
}

static struct array
array_at (struct ncx_extent extent, bool is_filled, bool is_kept)
{
  struct array array
      = { .start = (char *)extent.low, .size = extent.high - extent.low };
  if (is_kept && array.size)
    {
      array.source = array.twin = duplicate (&array);
      array.latest = duplicate (&array);
    }
  else if (is_filled)
    array.source = array.start;
  return array;
}

bool
ncx_scratch_begin (struct ncx_ordered_scratch **scratch,
                   struct ncx_binding *binding, bool is_kept)
{
  int count = binding->nest->groups.count;
  const struct ncx_group *groups
      = NCX_TABLE (binding->nest, struct ncx_group, groups);
  for (int g = 0; g < count; g++)
    {
      struct ncx_extent extent;
      if (groups[g].merge != NCX_MERGE_SCRATCH)
        continue;
      if (!ncx_group_measure (binding, g, &extent))
        return false;
      if (!*scratch)
        *scratch = ncx_allocate (1, sizeof **scratch
                                        + count * sizeof (struct array));
      (*scratch)->count = count;
      (*scratch)->arrays[g] = array_at (
          extent, groups[g].element_size == NCX_SCRATCH_FILLED, is_kept);
    }
  return true;
}

size_t
ncx_scratch_size (const struct ncx_ordered_scratch *scratch)
{
  size_t size = 0;
  for (int g = 0; g < scratch->count; g++)
    size += sizeof (int64_t) + CACHE_LINE + scratch->arrays[g].size;
  return size;
}

const int64_t *
ncx_scratch_copy (const struct ncx_ordered_scratch *scratch, char *memory)
{
  int64_t *shifts = (int64_t *)memory;
  char *next = (char *)(shifts + scratch->count);
  for (int g = 0; g < scratch->count; g++)
    {
      const struct array *array = &scratch->arrays[g];
      next += ((uintptr_t)array->start - (uintptr_t)next) % CACHE_LINE;
      shifts[g] = (uintptr_t)next - (uintptr_t)array->start;
      if (array->source)
        memcpy (next, array->source, array->size);
      next += array->size;
    }
  return shifts;
}

void
ncx_scratch_commit (struct ncx_ordered_scratch *scratch, const int64_t *shifts)
{
  for (int g = 0; g < scratch->count; g++)
    {
      const struct array *array = &scratch->arrays[g];
      if (array->latest)
        memcpy (array->latest,
                (const char *)((uintptr_t)array->start + shifts[g]),
                array->size);
    }
}

void
ncx_scratch_end (struct ncx_ordered_scratch *scratch)
{
  for (int g = 0; scratch && g < scratch->count; g++)
    {
      const struct array *array = &scratch->arrays[g];
      for (size_t k = 0; array->latest && k < array->size; k++)
        if (array->latest[k] != array->twin[k])
          array->start[k] = array->latest[k];
      free (array->twin);
      free (array->latest);
    }
  free (scratch);
}
