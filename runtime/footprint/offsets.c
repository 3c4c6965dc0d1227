/* Proving that the rows of a compressed matrix do not overlap.  In

     for (k = start[i]; k < start[i + 1]; k++)  a[k] = ...

   putting the bounds of k into the address shows that trip i stays between
   a + 8 start[i] and a + 8 start[i + 1].  So trips are apart if start never
   falls.  That takes one pass and no memory, where inspect.c would list every
   row, and ranks can share the pass.  */

#include "footprint/offsets.h"

#include "core/integer.h"

/* CONSTANT plus SCALE times what the axis LOAD gives.  */
struct limit
{
  ncx_wide constant;
  int64_t scale;
  int load;
};

/* Add FACTOR times AFFINE to LIMIT's constant and to the SLOPES of the axes.
 */

static bool
add_multiple (struct limit *limit, int64_t *slopes, int64_t factor,
              const struct ncx_affine *affine)
{
  bool fits = limit->constant < NCX_HUGE && limit->constant > -NCX_HUGE;
  limit->constant += fits ? (ncx_wide)factor * affine->constant : 0;
  for (int k = 0; k < affine->count; k++)
    {
      int64_t *slope = &slopes[affine->slopes[k].axis];
      ncx_wide sum = *slope + (ncx_wide)factor * affine->slopes[k].coefficient;
      fits &= ncx_fits (sum);
      *slope = (int64_t)sum;
    }
  return fits;
}

/* Set LIMIT to the end of the bytes of ACCESS if UPWARD, and otherwise to
   their start, by replacing each inner loop with one of its bounds.  False
   unless that leaves a positive multiple of one load.  */

static bool
find_limit (const struct ncx_binding *binding, int access, bool upward,
            struct limit *limit)
{
  const struct ncx_forms *forms = binding->forms;
  int64_t slopes[NCX_MAX_AXES] = { 0 };
  *limit = (struct limit){ .load = NCX_NONE };
  bool is_good
      = add_multiple (limit, slopes, 1, &forms->accesses[access].address)
        && add_multiple (limit, slopes, upward, &forms->accesses[access].size);
  for (int k = binding->nest->axes.count - 1; k >= 0 && is_good; k--)
    {
      const struct ncx_bound_axis *axis = &forms->axes[k];
      bool is_last = (slopes[k] > 0) == upward;
      if (slopes[k] == 0)
        continue;
      if (axis->kind == NCX_AXIS_LOOP && k >= binding->nest->box_rank)
        is_good = is_last ? slopes[k] % axis->c.constant == 0
                                && add_multiple (limit, slopes,
                                                 slopes[k] / axis->c.constant,
                                                 &axis->b)
                          : add_multiple (limit, slopes, slopes[k], &axis->a);
      else
        {
          is_good = limit->load == NCX_NONE && forms->loads & ncx_axis_bit (k);
          limit->load = k;
          limit->scale = slopes[k];
        }
    }
  return is_good && limit->scale > 0 && limit->constant < NCX_HUGE
         && limit->constant > -NCX_HUGE;
}

/* Does the load OTHER read the entry that is STEPS after that of LOAD, in a
   table of which the outermost loop reads one entry after another?  */

static bool
is_ahead (const struct ncx_forms *forms, int load, int other, int steps)
{
  const struct ncx_bound_axis *a = &forms->axes[load],
                              *b = &forms->axes[other];
  return a->kind == b->kind && a->size == b->size
         && b->a.axes == ncx_axis_bit (0)
         && b->a.slopes[0].coefficient == b->size
         && (uint64_t)b->a.constant - a->a.constant
                == (uint64_t)steps * a->size;
}

/* Does ACCESS, in one trip, end before the limit START of the next trip?  */

static bool
ends_before (const struct ncx_binding *binding, int access,
             const struct limit *start)
{
  struct limit end;
  return find_limit (binding, access, true, &end) && end.scale == start->scale
         && end.constant <= start->constant
         && is_ahead (binding->forms, start->load, end.load, 1);
}

int
ncx_offsets_find (struct ncx_binding *binding, int first, int second)
{
  const struct ncx_forms *forms = ncx_binding_forms (binding);
  struct limit a, b;
  if (!forms->valid || !find_limit (binding, first, false, &a)
      || !find_limit (binding, second, false, &b)
      || !is_ahead (forms, a.load, b.load, 0)
      || !is_ahead (forms, b.load, a.load, 0)
      || !ends_before (binding, first, &b)
      || !ends_before (binding, second, &a))
    return NCX_NONE;

  const struct ncx_access *table
      = ncx_binding_access (binding, forms->axes[a.load].access);
  return table->loop == 0 && !(table->flags & NCX_ACCESS_CONDITIONAL)
             ? a.load
             : NCX_NONE;
}

bool
ncx_offsets_ascend (const struct ncx_bound_axis *load,
                    struct ncx_extent entries, int64_t *last)
{
  for (uintptr_t at = entries.low; at < entries.high; at += load->size)
    {
      int64_t value = ncx_integer_load ((void *)at, load->size,
                                        load->kind == NCX_AXIS_LOAD_SIGNED);
      if (value < *last)
        return false;
      *last = value;
    }
  return true;
}
