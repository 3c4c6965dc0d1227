/* Recognising tables of evenly spaced row pointers; see rows.h.  A table is
   read in full, if the nest has enough work to pay for that.  */

#include "queue/rows.h"

#include "core/environment.h"
#include "footprint/reach.h"

enum
{
  /* The operations of the nest that pay for reading one pointer.  */
  WORK_PER_ROW = 64
};

static bool
is_even (struct ncx_extent table, struct ncx_progression *progression)
{
  const uintptr_t *rows = (const uintptr_t *)table.low;
  size_t count = (table.high - table.low) / sizeof *rows;
  uintptr_t step = count > 1 ? rows[1] - rows[0] : 0;
  for (size_t k = 2; k < count; k++)
    if (rows[k] - rows[k - 1] != step)
      return false;
  *progression
      = (struct ncx_progression){ table.low, (int64_t)rows[0], (int64_t)step };
  return true;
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
ncx_rows_find (struct ncx_scope *scope, struct ncx_progression *progressions,
               int64_t work)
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
          && is_even (footprint.hull, &progressions[axis]))
        scope->even |= ncx_axis_bit (axis);
    }
}
