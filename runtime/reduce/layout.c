/* Measuring the groups of a nest, to lay out its partial results.

   A group is an array that the nest reduces into, such as a histogram, or uses
   as scratch.  Each thread gets a copy of the bytes that its accesses span, so
   those are bounded here, by scanning index tables where the forms say too
   little.  */

#include <stdlib.h>

#include "core/fatal.h"
#include "core/integer.h"
#include "reduce/partial.h"
#include "footprint/reach.h"
#include "footprint/walk.h"

/* Scratch in an object this small is given all of it.  */
static const uintptr_t small_scratch = 1 << 12;

/* A bound this small is taken as it is; scanning could gain little.  */
static const uintptr_t small_extent = 1 << 16;

/* A larger one, in no known object, reflects only the type of an index.  */
static const uintptr_t largest_guess = 1 << 30;

/* No copy is larger, so that sizes cannot overflow.  */
static const uintptr_t largest_extent = (uintptr_t)1 << 40;

static size_t
align (size_t size)
{
  return (size + _Alignof(struct ncx_sum) - 1) & -_Alignof(struct ncx_sum);
}

static bool
is_loose (const struct ncx_footprint *footprint)
{
  return footprint->indirect
         && footprint->hull.high - footprint->hull.low > small_extent;
}

/* Sweep the tables behind a loose bound, and failing that walk the loops.  */

static bool
measure_access (struct ncx_binding *binding, int access,
                struct ncx_extent *hull)
{
  struct ncx_footprint footprint;
  ncx_footprint_find (binding, access, &binding->box, &footprint);
  if (is_loose (&footprint))
    {
      struct ncx_tables tables;
      ncx_tables_init (&tables, binding, NCX_WALK_LIMIT);
      ncx_tables_scan (&tables, binding->forms->accesses[access].needs);
      ncx_footprint_within (&tables.scope, access,
                            ncx_access_object (binding, access, true),
                            &footprint);
      footprint.indirect &= tables.scope.scanned != tables.tried;
    }
  *hull = footprint.hull;
  if (is_loose (&footprint)
      && !ncx_footprint_scan (binding, access, &binding->box, hull))
    return false;
  return footprint.exact || footprint.clipped
         || hull->high - hull->low <= largest_guess;
}

bool
ncx_group_measure (struct ncx_binding *binding, int group,
                   struct ncx_extent *extent)
{
  const struct ncx_nest *nest = binding->nest;
  *extent = (struct ncx_extent){ 0, 0 };
  for (int k = 0; k < nest->accesses.count; k++)
    if (NCX_TABLE (nest, struct ncx_access, accesses)[k].group == group)
      {
        struct ncx_extent hull;
        if (!measure_access (binding, k, &hull))
          return false;
        *extent = ncx_extent_join (*extent, hull);
      }
  return extent->high - extent->low <= largest_extent;
}

/* Does the scratch GROUP lie in a small object that the nest names?  Then set
   *EXTENT to that.  Measuring each of its accesses could take as long as a
   brief nest runs.  */

static bool
is_small_scratch (struct ncx_binding *binding, int group,
                  struct ncx_extent *extent)
{
  *extent = (struct ncx_extent){ 0, 0 };
  for (int k = 0; k < binding->nest->accesses.count; k++)
    if (ncx_binding_access (binding, k)->group == group)
      *extent
          = ncx_extent_join (*extent, ncx_access_object (binding, k, false));
  return extent->high - extent->low <= small_scratch;
}

/* The members of a packed struct may not be.  */

static bool
is_aligned (struct ncx_binding *binding, int group, int size)
{
  for (int k = 0; k < binding->nest->accesses.count; k++)
    if (ncx_binding_access (binding, k)->group == group
        && !ncx_access_is_aligned (binding, k, size))
      return false;
  return true;
}

/* The access to the rows of GROUP, or NCX_NONE.  */

static int
access_to_rows (const struct ncx_binding *binding, int group)
{
  for (int k = 0; k < binding->nest->accesses.count; k++)
    if (ncx_binding_access (binding, k)->group == group
        && ncx_binding_access (binding, k)->flags & NCX_ACCESS_ROWS)
      return k;
  return NCX_NONE;
}

/* ACCESS goes through a pointer that a loop's counter selects.  */

static bool
measure_rows (struct ncx_binding *binding, int access,
              struct ncx_group_layout *place)
{
  const struct ncx_forms *forms = ncx_binding_forms (binding);

  const struct ncx_bound_access *row = &forms->accesses[access];
  const struct ncx_affine *entry
      = &forms->axes[ncx_axis_first (row->address.axes)].a;
  int64_t rows = forms->axes[ncx_axis_first (entry->axes)].b.constant + 1;
  ncx_wide size = (ncx_wide)rows * row->size.constant;
  place->rows = rows;
  place->extent
      = (struct ncx_extent){ entry->constant, entry->constant + size };
  return rows > 0 && size >= 0 && size <= (ncx_wide)largest_extent;
}

struct ncx_extent
ncx_layout_row (const struct ncx_layout *layout, int group, size_t row)
{
  const struct ncx_group_layout *place = &layout->groups[group];
  if (!place->has_rows)
    return place->extent;
  uintptr_t low = (uintptr_t)((void *const *)place->extent.low)[row];
  return (struct ncx_extent){
    low, low + (place->extent.high - place->extent.low) / place->rows
  };
}

void
ncx_rows_overrun (const char *file, int line)
{
  ncx_fatal (file, line,
             "this access lies outside the rows that 'reduction' names");
}

static enum ncx_fallback
place_group (struct ncx_layout *layout, struct ncx_binding *binding, int g)
{
  const struct ncx_group *group
      = &NCX_TABLE (layout->nest, struct ncx_group, groups)[g];
  struct ncx_group_layout *place = &layout->groups[g];
  struct ncx_extent *extent = &place->extent;
  int rows = access_to_rows (binding, g);
  place->has_rows = rows != NCX_NONE;
  place->rows = 1;
  bool is_scratch = group->merge == NCX_MERGE_SCRATCH;
  if (!(place->has_rows ? measure_rows (binding, rows, place)
                        : (is_scratch && is_small_scratch (binding, g, extent))
                              || ncx_group_measure (binding, g, extent)))
    return NCX_FALLBACK_UNBOUNDED;
  if (is_scratch)
    {
      layout->scratch_size += extent->high - extent->low;
      return NCX_FALLBACK_NONE;
    }

  uintptr_t step = group->element_size;
  if (!place->has_rows)
    {
      if (!(ncx_integer_has_size (step) || group->merge == NCX_MERGE_SUM)
          || !is_aligned (binding, g, step))
        return NCX_FALLBACK_OVERLAP;
      extent->low &= -step;
      extent->high = (extent->high + step - 1) & -step;
    }
  place->offset = layout->size;
  place->size = extent->high - extent->low;
  if (group->merge == NCX_MERGE_SUM)
    place->size = place->size / step * sizeof (struct ncx_sum);
  layout->size += align (place->size);
  return NCX_FALLBACK_NONE;
}

enum ncx_fallback
ncx_layout_init (struct ncx_layout *layout, struct ncx_binding *binding)
{
  const struct ncx_nest *nest = binding->nest;
  size_t sums = align (sizeof (struct ncx_partial)
                       + nest->results.count * sizeof (struct ncx_result));
  *layout = (struct ncx_layout){
    .nest = nest,
    .sums = sums,
    .size = sums + nest->term_buffer_count * sizeof (struct ncx_sum)
  };
  if (nest->flags & NCX_NEST_SETS_ERRNO)
    layout->locale = uselocale (NULL);
  if (nest->groups.count)
    layout->groups = ncx_allocate (nest->groups.count, sizeof *layout->groups);

  if (nest->row_state_size
      && !(layout->row_states
           = calloc (binding->box.end[0], nest->row_state_size)))
    return NCX_FALLBACK_MEMORY;

  enum ncx_fallback fallback = NCX_FALLBACK_NONE;
  for (int g = 0; g < nest->groups.count && !fallback; g++)
    fallback = place_group (layout, binding, g);
  return fallback;
}

void
ncx_layout_release (struct ncx_layout *layout)
{
  free (layout->groups);
  free (layout->row_states);
}
