/* Tables are compared from the top down: g[i] before g[i][j].  So a table is
   read only once the pointer to it is known to be unchanged, and then the nest
   is about to read it too.  */

#include "footprint/snapshot.h"

#include <stdlib.h>
#include <string.h>

#include "footprint/footprint.h"
#include "footprint/forms.h"

struct run
{
  int depth; /* How many loads lead to it.  */
  struct ncx_extent bytes;
};

struct ncx_snapshot
{
  struct run *runs;
  size_t count, capacity;
  char *contents;
};

struct collector
{
  struct ncx_snapshot *snapshot;
  int depth;
  bool has_failed;
};

static void
collect (void *data, struct ncx_extent bytes)
{
  struct collector *collector = data;
  struct ncx_snapshot *snapshot = collector->snapshot;
  if (snapshot->count == snapshot->capacity)
    {
      size_t capacity = 2 * snapshot->capacity + 64;
      struct run *runs = reallocarray (snapshot->runs, capacity, sizeof *runs);
      collector->has_failed |= !runs;
      if (!runs)
        return;
      snapshot->runs = runs;
      snapshot->capacity = capacity;
    }
  snapshot->runs[snapshot->count++] = (struct run){ collector->depth, bytes };
}

static bool
collect_tables (struct ncx_binding *binding, struct ncx_snapshot *snapshot)
{
  const struct ncx_forms *forms = ncx_binding_forms (binding);
  for (uint64_t loads = forms->loads; loads; loads &= loads - 1)
    {
      int access = forms->axes[ncx_axis_first (loads)].access;
      struct collector collector
          = { .snapshot = snapshot,
              .depth = __builtin_popcountll (forms->accesses[access].domain
                                             & forms->loads) };
      if (ncx_binding_access (binding, access)->flags & NCX_ACCESS_CONDITIONAL
          || !ncx_footprint_walk (binding, access, &binding->box, collect,
                                  &collector)
          || collector.has_failed)
        return false;
    }
  return snapshot->count > 0;
}

static int
compare_runs (const void *left, const void *right)
{
  const struct run *a = left, *b = right;
  if (a->depth != b->depth)
    return a->depth - b->depth;
  return (a->bytes.low > b->bytes.low) - (a->bytes.low < b->bytes.low);
}

static size_t
size_of (const struct run *run)
{
  return run->bytes.high - run->bytes.low;
}

/* Sort the runs and join those that overlap.  Returns their total size.  */

static size_t
coalesce (struct ncx_snapshot *snapshot)
{
  struct run *runs = snapshot->runs;
  size_t kept = 0, total = 0;
  qsort (runs, snapshot->count, sizeof *runs, compare_runs);
  for (size_t k = 1; k < snapshot->count; k++)
    if (runs[k].depth == runs[kept].depth
        && runs[k].bytes.low <= runs[kept].bytes.high)
      runs[kept].bytes = ncx_extent_join (runs[kept].bytes, runs[k].bytes);
    else
      runs[++kept] = runs[k];
  snapshot->count = kept + 1;
  for (size_t k = 0; k < snapshot->count; k++)
    total += size_of (&runs[k]);
  return total;
}

struct ncx_snapshot *
ncx_snapshot_take (struct ncx_binding *binding)
{
  struct ncx_snapshot *snapshot = calloc (1, sizeof *snapshot);
  if (snapshot && collect_tables (binding, snapshot))
    snapshot->contents = malloc (coalesce (snapshot));
  if (!snapshot || !snapshot->contents)
    {
      ncx_snapshot_free (snapshot);
      return NULL;
    }

  char *next = snapshot->contents;
  for (size_t k = 0; k < snapshot->count; k++)
    next = mempcpy (next, (const void *)snapshot->runs[k].bytes.low,
                    size_of (&snapshot->runs[k]));
  return snapshot;
}

bool
ncx_snapshot_is_current (const struct ncx_snapshot *snapshot)
{
  const char *next = snapshot->contents;
  for (size_t k = 0; k < snapshot->count; k++)
    {
      const struct run *run = &snapshot->runs[k];
      if (memcmp (next, (const void *)run->bytes.low, size_of (run)) != 0)
        return false;
      next += size_of (run);
    }
  return true;
}

void
ncx_snapshot_free (struct ncx_snapshot *snapshot)
{
  if (!snapshot)
    return;
  free (snapshot->runs);
  free (snapshot->contents);
  free (snapshot);
}
