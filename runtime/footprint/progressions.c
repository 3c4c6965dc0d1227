/* Recognising tables of evenly spaced row pointers; see progressions.h.  A
   table is read in full, if the nest has enough work to pay for that.  */

#include "footprint/progressions.h"

#include "core/environment.h"
#include "core/integer.h"
#include "footprint/reach.h"

enum
{
  /* The operations of the nest that pay for reading one pointer.  */
  WORK_PER_ROW = 64
};

static uint64_t
pointer_at (uintptr_t address)
{
  return ncx_integer_load ((const void *)address, sizeof (void *), false);
}

bool
ncx_progression_fit (struct ncx_progression *progression, uintptr_t table,
                     int64_t stride, int64_t count)
{
  uint64_t first = pointer_at (table), differences = 0;
  uint64_t step = count > 1 ? pointer_at (table + stride) - first : 0;
  for (int64_t k = 2; k < count && !differences; k++)
    differences = pointer_at (table + stride * k) ^ (first + step * k);
  *progression
      = (struct ncx_progression){ table, (int64_t)first, (int64_t)step };
  return !differences;
}

static bool
may_read (const struct ncx_footprint *footprint, int64_t work)
{
  struct ncx_extent table = footprint->hull;
  size_t size = table.high - table.low;
  return !footprint->unbounded && size > 0
         && (table.low | size) % sizeof (uintptr_t) == 0
         && (ncx_settings.min_work == 0
             || (int64_t)(size / sizeof (uintptr_t)) <= work / WORK_PER_ROW)
         && (footprint->clipped
             || ncx_storage_is_accessible (table.low, size, false));
}

/* A table that is reached through another comes after it.  */

void
ncx_progressions_find (struct ncx_scope *scope,
                       struct ncx_progression *progressions, int64_t work)
{
  const struct ncx_forms *forms = ncx_binding_forms (scope->binding);
  scope->progressions = progressions;
  for (uint64_t left = forms->pointers; left; left &= left - 1)
    {
      int axis = ncx_axis_first (left), access = forms->axes[axis].access;
      struct ncx_footprint footprint;
      ncx_footprint_within (scope, access,
                            ncx_access_object (scope->binding, access, true),
                            &footprint);
      if (may_read (&footprint, work)
          && ncx_progression_fit (
              &progressions[axis], footprint.hull.low, sizeof (void *),
              (int64_t)((footprint.hull.high - footprint.hull.low)
                        / sizeof (void *))))
        scope->even |= ncx_axis_bit (axis);
    }
}
