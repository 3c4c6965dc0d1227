/* Bounding the loads of a nest, as footprint/tables.c does for one process.

   Each rank sweeps the stale entries whose home it is, or all such entries of
   a field, and an equal share of the others.  A reduction joins the results.
   Tables are taken in order, so in a sparse product the bounds of start[i]
   tell which entries of col to sweep, and those tell which of x may be read.
 */

#include "mpi/plan/bounds.h"

#include "footprint/offsets.h"
#include "mpi/plan/reach.h"
#include "mpi/world/collective.h"
#include "mpi/world/world.h"

enum
{
  /* A rank may sweep so many entries for each operation of the nest, whose
     work is only a guess if its loops take their bounds from a table.  */
  ENTRIES_PER_OPERATION = 16,
  FREE_ENTRIES = 1 << 20
};

struct finding
{
  struct ncx_interval seen;
  int64_t has_failed;
};

/* The BYTES of a table, counted from its start, rise from FIRST to LAST,
   unless they FALL.  */
struct slope
{
  struct ncx_segment bytes;
  int64_t first, last, falls;
};

/* The share that RANK of SIZE has of the entries of WIDTH bytes at
   ADDRESSES.  */

static struct ncx_segment
equal_share (struct ncx_segment addresses, int width, int rank, int size)
{
  ncx_wide entries = ncx_segment_length (addresses) / width;

  return (struct ncx_segment){
    addresses.low + (int64_t)(entries * rank / size) * width,
    addresses.low + (int64_t)(entries * (rank + 1) / size) * width
  };
}

/* Give the OFFSETS of ARRAY to their homes, if they are stale or a field's:
   take them out of RANK's SHARE, which has addresses, or put them in.  */

static void
move_stale_home (const struct ncx_array *array, struct ncx_segment offsets,
                 int rank, struct ncx_set *share)
{
  static struct ncx_set stale, own;
  struct ncx_set view = ncx_set_view (&offsets);
  int64_t base = (int64_t)array->base;
  int self[NCX_MAX_FIELD_RANK];

  ncx_grid_locate (&array->grid, rank, self);
  ncx_set_copy (&stale, &view);
  if (!array->is_field)
    ncx_set_intersect (&stale, &array->stale);
  own.count = 0;
  for (int64_t i = 0; i < stale.count; i++)
    {
      struct ncx_segment rest = stale.runs[i], run;
      for (; !ncx_segment_is_empty (
               run = ncx_grid_next (&array->grid, self, rest));
           rest.low = run.high)
        ncx_set_append (
            &own, (struct ncx_segment){ base + run.low, base + run.high });
      stale.runs[i].low += base;
      stale.runs[i].high += base;
    }
  ncx_set_subtract (share, &stale);
  ncx_set_unite (share, &own);
}

/* The addresses of LOAD's table that RANK of SIZE is to read, or NULL.  An
   entry that two homes share cannot be read by either.  A table that is only
   presumed to lie in its block may have entries elsewhere.  */

static const struct ncx_set *
find_share (struct ncx_binding *binding, int load, int rank, int size)
{
  static struct ncx_set share;
  const struct ncx_bound_axis *axis = &binding->forms->axes[load];
  struct ncx_reach reach = ncx_reach_find (binding, axis->access);

  if (reach.anywhere || reach.addresses.low % axis->size != 0
      || ncx_access_home (binding, axis->access)->is_by_pointer)
    return NULL;
  share.count = 0;
  ncx_set_add (&share, equal_share (reach.addresses, axis->size, rank, size));
  for (const struct ncx_array *array = NULL;
       (array = ncx_reach_next (&reach, array));)
    move_stale_home (array, ncx_array_offsets (array, reach.addresses), rank,
                     &share);
  for (int64_t i = 0; i < share.count; i++)
    if ((share.runs[i].low | share.runs[i].high) % axis->size != 0)
      return NULL;
  return &share;
}

static struct ncx_extent
extent_of (struct ncx_segment addresses)
{
  return (struct ncx_extent){ addresses.low, addresses.high };
}

bool
ncx_bounds_sweep (struct ncx_tables *tables, int load, int rank, int size,
                  struct ncx_interval *seen)
{
  const struct ncx_set *share
      = find_share (tables->scope.binding, load, rank, size);

  for (int64_t i = 0; share && i < share->count; i++)
    if (!ncx_tables_sweep (tables, load, extent_of (share->runs[i]), seen))
      return false;
  return share != NULL;
}

static void
join_findings (const void *context, void *into, const void *later)
{
  struct finding *all = into;
  const struct finding *more = later;

  (void)context;
  all->seen.low = ncx_least (all->seen.low, more->seen.low);
  all->seen.high = ncx_most (all->seen.high, more->seen.high);
  all->has_failed |= more->has_failed;
}

static void
bound_load (struct ncx_binding *binding, int load, int64_t budget)
{
  struct finding finding = { .seen = { INT64_MAX, INT64_MIN } };
  struct ncx_tables tables;

  ncx_tables_init (&tables, binding, budget);
  finding.has_failed = !ncx_bounds_sweep (&tables, load, ncx_world.rank,
                                          ncx_world.size, &finding.seen);
  ncx_collective_reduce (&finding, sizeof finding, join_findings, NULL);
  /* If the load never happens, any value will do.  */
  if (finding.seen.low > finding.seen.high)
    finding.seen = (struct ncx_interval){ 0 };
  if (!finding.has_failed)
    ncx_binding_bound (binding, load, finding.seen);
}

/* Pointers need not be alike on all ranks.  */

void
ncx_bounds_find (struct ncx_binding *binding, int64_t work)
{
  const struct ncx_forms *forms = ncx_binding_forms (binding);
  int64_t budget
      = ncx_saturate ((ncx_wide)work * ENTRIES_PER_OPERATION + FREE_ENTRIES);

  if (!forms->valid || forms->pointers)
    return;
  for (uint64_t loads = forms->loads; loads; loads &= loads - 1)
    bound_load (binding, ncx_axis_first (loads), budget);
}

/* Shares that do not follow each other in the order of the ranks count as
   falling.  */

static void
join_slopes (const void *context, void *into, const void *later)
{
  struct slope *all = into;
  const struct slope *more = later;
  bool falls = all->falls || more->falls;

  (void)context;
  if (ncx_segment_is_empty (all->bytes))
    *all = *more;
  else if (!ncx_segment_is_empty (more->bytes))
    {
      falls |= all->bytes.high != more->bytes.low || all->last > more->first;
      all->bytes.high = more->bytes.high;
      all->last = more->last;
    }
  all->falls = falls;
}

static bool
ascends (struct ncx_binding *binding, int load)
{
  const struct ncx_bound_axis *axis = &binding->forms->axes[load];
  const struct ncx_set *share
      = find_share (binding, load, ncx_world.rank, ncx_world.size);
  struct slope slope
      = { .first = INT64_MIN, .falls = !share || share->count > 1 };

  if (!slope.falls && share->count == 1)
    {
      struct ncx_extent own = extent_of (share->runs[0]);
      slope.bytes
          = (struct ncx_segment){ share->runs[0].low - axis->a.constant,
                                  share->runs[0].high - axis->a.constant };
      ncx_offsets_ascend (axis, (struct ncx_extent){ own.low, own.low + 1 },
                          &slope.first);
      slope.last = slope.first;
      slope.falls = !ncx_offsets_ascend (axis, own, &slope.last);
    }
  ncx_collective_reduce (&slope, sizeof slope, join_slopes, NULL);
  return !slope.falls && slope.bytes.low == 0
         && slope.bytes.high == binding->box.end[0] * axis->size;
}

void
ncx_bounds_find_ascending (struct ncx_binding *binding, uint64_t loads)
{
  const struct ncx_nest *nest = binding->nest;

  /* Comparing an access with itself gives all ranks the same answer.  */
  for (int k = 0; k < nest->pairs.count; k++)
    {
      const struct ncx_pair *pair
          = &NCX_TABLE (nest, struct ncx_pair, pairs)[k];
      int load = pair->levels & ncx_axis_bit (0)
                     ? ncx_offsets_find (binding, pair->first, pair->first)
                     : NCX_NONE;
      if (load == NCX_NONE || !(loads & ncx_axis_bit (load)))
        continue;
      loads &= ~ncx_axis_bit (load);
      if (ascends (binding, load))
        binding->forms->ascending |= ncx_axis_bit (load);
    }
}
