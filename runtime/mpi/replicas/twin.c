/* Finding what a nest wrote by comparing memory with a copy, its twin.

   For out[hash (i)] = f (i), marked `independent', only the array is known.
   Every rank has all of it, takes a twin, runs its points, and sends the
   others the runs of words that have changed.  A word that nobody changed does
   not travel, so it may be a pointer that differs from rank to rank.  Two
   ranks may change different bytes of one word, so a receiver takes only the
   bytes that differ from its own twin.  */

#include "mpi/replicas/twin.h"

#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "mpi/plan/watch.h"
#include "mpi/world/collective.h"
#include "mpi/world/world.h"

enum
{
  WORD = sizeof (void *)
};

struct ncx_twin
{
  char *memory, *copy;
  int64_t size;
};

/* In a list of changes, this comes before the SIZE new bytes.  */
struct change
{
  int64_t offset;
  int32_t twin, size;
};

/* Those of the nest that is running.  */
static struct ncx_twin_list planned;

void
ncx_twin_add (struct ncx_twin_list *twins, struct ncx_segment addresses)
{
  struct ncx_twin twin = { .memory = (char *)addresses.low,
                           .size = ncx_segment_length (addresses) };

  twin.copy
      = memcpy (ncx_reallocate (NULL, twin.size, 1), twin.memory, twin.size);
  twins->all
      = ncx_reallocate (twins->all, twins->count + 1, sizeof *twins->all);
  twins->all[twins->count++] = twin;
}

void
ncx_twin_take (const struct ncx_plan *plan)
{
  for (int i = 0; i < plan->role_count; i++)
    for (int64_t k = 0; k < plan->roles[i].twinned.count; k++)
      {
        struct ncx_segment run = plan->roles[i].twinned.runs[k];
        uintptr_t base = plan->roles[i].array->base;
        ncx_twin_add (&planned,
                      ncx_addresses (base + run.low, base + run.high));
      }
}

void
ncx_twin_merge (char *restrict home, const char *restrict twin,
                const char *restrict written, size_t size)
{
#pragma omp simd
  for (size_t i = 0; i < size; i++)
    {
      char kept = home[i], new = written[i];
      home[i] = new == twin[i] ? kept : new;
    }
}

/* From the word at offset AT, the first that is CHANGED or is not, as asked;
   or else LIMIT.  */

static int64_t
seek (const struct ncx_twin *twin, int64_t at, int64_t limit, bool changed)
{
  for (; at + WORD <= limit; at += WORD)
    if ((memcmp (twin->memory + at, twin->copy + at, WORD) != 0) == changed)
      return at;
  return (memcmp (twin->memory + at, twin->copy + at, limit - at) != 0)
                 == changed
             ? at
             : limit;
}

struct list
{
  char *bytes;
  int64_t size, capacity;
};

static void
append (struct list *list, const void *data, int64_t size)
{
  if (list->size + size > list->capacity)
    {
      list->capacity = 2 * (list->size + size);
      list->bytes = ncx_reallocate (list->bytes, list->capacity, 1);
    }
  memcpy (list->bytes + list->size, data, size);
  list->size += size;
}

static struct list
list_changes (const struct ncx_twin_list *twins)
{
  struct list list = { 0 };

  for (int index = 0; index < twins->count; index++)
    {
      const struct ncx_twin *twin = &twins->all[index];
      for (int64_t at = 0, end;
           (at = seek (twin, at, twin->size, true)) < twin->size; at = end)
        {
          end = seek (twin, at, ncx_least (twin->size, at + (1 << 30)), false);
          append (&list, &(struct change){ at, index, (int32_t)(end - at) },
                  sizeof (struct change));
          append (&list, twin->memory + at, end - at);
        }
    }
  return list;
}

/* Make the changes of LIST in memory, and if RENEWS, in the TWINS too.  */

static void
apply_changes (const struct ncx_twin_list *twins, const struct list *list,
               bool renews)
{
  struct change change;

  for (int64_t at = 0; at < list->size; at += change.size)
    {
      memcpy (&change, list->bytes + at, sizeof change);
      at += sizeof change;

      const struct ncx_twin *twin = &twins->all[change.twin];
      ncx_twin_merge (twin->memory + change.offset, twin->copy + change.offset,
                      list->bytes + at, change.size);
      if (renews)
        memcpy (twin->copy + change.offset, list->bytes + at, change.size);
    }
}

/* Give the others ROOT's OWN list, and apply it.  */

static void
share_changes (const struct ncx_twin_list *twins, const struct list *own,
               int root, bool renews)
{
  struct list list = *own;

  ncx_collective_broadcast_bytes (&list.size, sizeof list.size, root);
  if (list.size == 0)
    return;
  if (root != ncx_world.rank)
    list.bytes = ncx_reallocate (NULL, list.size, 1);
  ncx_collective_broadcast_bytes (list.bytes, list.size, root);
  if (root != ncx_world.rank || renews)
    apply_changes (twins, &list, renews);
  if (root != ncx_world.rank)
    free (list.bytes);
}

void
ncx_twin_publish (const struct ncx_twin_list *twins, int root)
{
  struct list own
      = root == ncx_world.rank ? list_changes (twins) : (struct list){ 0 };

  share_changes (twins, &own, root, true);
  free (own.bytes);
}

void
ncx_twin_drop (struct ncx_twin_list *twins)
{
  for (int index = 0; index < twins->count; index++)
    {
      const struct ncx_twin *twin = &twins->all[index];
      struct ncx_segment all = { 0, twin->size };
      struct ncx_set view = ncx_set_view (&all);
      ncx_watch_spread_write ((uintptr_t)twin->memory, &view);
      free (twin->copy);
    }
  free (twins->all);
  *twins = (struct ncx_twin_list){ 0 };
}

void
ncx_twin_exchange (void)
{
  struct list own = list_changes (&planned);

  for (int root = 0; planned.count > 0 && root < ncx_world.size; root++)
    share_changes (&planned, &own, root, false);
  free (own.bytes);
  ncx_twin_drop (&planned);
}
