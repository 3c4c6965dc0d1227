/* Following the loops of a nest without running its body, by interval
   arithmetic.

   Each axis gets an interval of values from those of the earlier axes.  A
   pinned loop instead takes each of its values in turn, so a load whose
   address depends only on pinned loops can be read from memory.  For a sparse
   row,

     for (k = start[i]; k < start[i + 1]; k++)  ... a[k] ...

   pinning i reads start[i] and start[i + 1], which gives one interval for k,
   and so one extent of a, for each row.  */

#include "footprint/walk.h"

#include "footprint/reach.h"

enum
{
  PAGE = 4096,
  ENTRIES_PER_POINT = 256 /* The most that an estimate reads of a table.  */
};

struct walker
{
  struct ncx_walk *walk;
  const struct ncx_forms *forms;
  uint64_t pins, reads;
  struct ncx_interval values[NCX_MAX_AXES];
  struct ncx_extent readable[NCX_MAX_AXES]; /* Per load, as last found.  */
};

static struct ncx_range
remainders (struct ncx_range a, ncx_wide modulus)
{
  struct ncx_range quotients = ncx_range_divide (a, modulus);
  if (quotients.low != quotients.high)
    return ncx_range_remainders (a, modulus);
  ncx_wide multiple = quotients.low * modulus;
  return (struct ncx_range){ a.low - multiple, a.high - multiple };
}

static struct ncx_range
divide (const struct ncx_bound_axis *axis, struct ncx_range a)
{
  ncx_wide divisor = axis->b.constant;
  /* A division by zero is never reached, so any value will do.  */
  if (divisor == 0)
    return (struct ncx_range){ 0, 0 };
  if (axis->kind == NCX_AXIS_MOD)
    return remainders (a, ncx_max (divisor, -divisor));
  return ncx_range_is_huge (a) ? a : ncx_range_divide (a, divisor);
}

static struct ncx_range
fit (struct ncx_range a, struct ncx_range low, struct ncx_range high)
{
  if (low.high <= a.low && a.high <= high.low)
    return a;
  return (struct ncx_range){ low.low, ncx_max (low.low, high.high) };
}

/* The values of an AXIS that is not read.  Only a loop can have none.  */

static struct ncx_range
evaluate (const struct ncx_bound_axis *axis, const struct ncx_interval *values)
{
  struct ncx_range a = ncx_affine_range (&axis->a, values);
  struct ncx_range b = ncx_affine_range (&axis->b, values);
  switch (axis->kind)
    {
    case NCX_AXIS_LOOP:
      return (struct ncx_range){ a.low,
                                 b.high >= NCX_HUGE
                                     ? b.high
                                     : ncx_floor (b.high, axis->c.constant) };
    case NCX_AXIS_RANGE:
      return (struct ncx_range){ a.low, ncx_max (a.low, b.high) };
    case NCX_AXIS_MOD:
    case NCX_AXIS_DIV:
      return divide (axis, a);
    case NCX_AXIS_MIN:
      return (struct ncx_range){ ncx_min (a.low, b.low),
                                 ncx_min (a.high, b.high) };
    case NCX_AXIS_MAX:
      return (struct ncx_range){ ncx_max (a.low, b.low),
                                 ncx_max (a.high, b.high) };
    case NCX_AXIS_CHOICE:
      return (struct ncx_range){ ncx_min (a.low, b.low),
                                 ncx_max (a.high, b.high) };
    case NCX_AXIS_FIT:
      return fit (a, b, ncx_affine_range (&axis->c, values));
    default:
      return (struct ncx_range){ axis->values.low, axis->values.high };
    }
}

uint64_t
ncx_walk_survey (struct ncx_binding *binding, struct ncx_interval *values)
{
  const struct ncx_forms *forms = ncx_binding_forms (binding);
  uint64_t empty = 0;
  for (int k = 0; k < binding->nest->axes.count; k++)
    {
      struct ncx_range range = evaluate (&forms->axes[k], values);
      if (range.low > range.high)
        {
          empty |= ncx_axis_bit (k);
          range.high = range.low;
        }
      values[k] = ncx_range_narrow (range);
    }
  return empty;
}

bool
ncx_walk_learn_readable (struct ncx_extent *known, uintptr_t address,
                         size_t size)
{
  if (!ncx_storage_is_accessible (address, size, false))
    return false;

  struct ncx_extent pages
      = { address & -PAGE, ((address + size - 1) | (PAGE - 1)) + 1 };
  bool adjoins = pages.low <= known->high && known->low <= pages.high;
  *known = adjoins ? ncx_extent_join (*known, pages) : pages;
  return true;
}

struct ncx_extent
ncx_walk_readable (struct ncx_binding *binding, int load)
{
  int access = binding->forms->axes[load].access;
  return ncx_access_is_readable (binding, access)
             ? ncx_access_object (binding, access, true)
             : (struct ncx_extent){ 0, 0 };
}

static struct ncx_interval
load (struct walker *walker, int index)
{
  const struct ncx_bound_axis *axis = &walker->forms->axes[index];
  struct ncx_range address = ncx_affine_range (&axis->a, walker->values);
  if (address.low != address.high)
    return axis->values;

  int64_t value
      = ncx_walk_read (axis, &walker->readable[index], (uintptr_t)address.low);
  return (struct ncx_interval){ value, value };
}

static struct ncx_range
values_of (struct walker *walker, int index)
{
  const struct ncx_walk *walk = walker->walk;
  if (index < walk->binding->nest->box_rank)
    return (struct ncx_range){ walk->box->first[index],
                               walk->box->end[index] - 1 };
  return evaluate (&walker->forms->axes[index], walker->values);
}

static enum ncx_walk_end descend (struct walker *walker, uint64_t axes);

/* Pin the first of AXES to each of its values.  */

static enum ncx_walk_end
pin (struct walker *walker, uint64_t axes, struct ncx_interval all)
{
  ncx_wide steps = (ncx_wide)all.high - all.low + 1;
  if (steps > walker->walk->budget)
    return NCX_WALK_SPENT;
  walker->walk->budget -= (int64_t)steps;

  enum ncx_walk_end end = NCX_WALK_DONE;
  for (int64_t k = 0; k < steps && end == NCX_WALK_DONE; k++)
    {
      walker->values[ncx_axis_first (axes)]
          = (struct ncx_interval){ all.low + k, all.low + k };
      end = descend (walker, axes & (axes - 1));
    }
  return end;
}

static enum ncx_walk_end
descend (struct walker *walker, uint64_t axes)
{
  for (; axes; axes &= axes - 1)
    {
      int index = ncx_axis_first (axes);
      if (walker->reads & ncx_axis_bit (index))
        {
          walker->values[index] = load (walker, index);
          continue;
        }
      struct ncx_range range = values_of (walker, index);
      if (range.low > range.high)
        return NCX_WALK_DONE;
      walker->values[index] = ncx_range_narrow (range);
      if (walker->pins & ncx_axis_bit (index))
        return pin (walker, axes, walker->values[index]);
    }
  return walker->walk->visit (walker->walk->data, walker->values)
             ? NCX_WALK_DONE
             : NCX_WALK_STOPPED;
}

enum ncx_walk_end
ncx_walk_run (struct ncx_walk *walk)
{
  const struct ncx_forms *forms = ncx_binding_forms (walk->binding);
  if (!forms->valid || !ncx_binding_may_read (walk->binding, walk->reads))
    return NCX_WALK_STOPPED;

  /* It is large, and its tables are written before they are read.  */
  struct walker walker;
  walker.walk = walk;
  walker.forms = forms;
  walker.reads = walk->reads & forms->loads;
  walker.pins
      = walk->pins
        | ncx_forms_countable (forms, ncx_forms_closure (forms, walker.reads));
  for (uint64_t rest = walker.reads; rest; rest &= rest - 1)
    walker.readable[ncx_axis_first (rest)]
        = ncx_walk_readable (walk->binding, ncx_axis_first (rest));
  return descend (&walker, walk->axes);
}

struct ncx_extent
ncx_walk_extent (const struct ncx_bound_access *access,
                 const struct ncx_interval *values, struct ncx_extent object)
{
  struct ncx_range bytes = ncx_affine_range (&access->address, values);
  ncx_wide size = ncx_affine_range (&access->size, values).high;
  if (size <= 0)
    return (struct ncx_extent){ 0, 0 };
  bytes.high += size - 1;
  return ncx_extent_clip (bytes, object);
}

/* Find the range of what the load INDEX may read, from all the entries of its
   object that its addresses span.  */

static bool
load_range (struct walker *walker, int index, struct ncx_range *range)
{
  struct ncx_binding *binding = walker->walk->binding;
  const struct ncx_bound_axis *axis = &walker->forms->axes[index];
  struct ncx_extent object = ncx_access_object (binding, axis->access, true);
  struct ncx_extent entries = ncx_walk_extent (
      &walker->forms->accesses[axis->access], walker->values, object);
  if (ncx_extent_is_everything (entries) || entries.low % axis->size != 0
      || !ncx_access_is_aligned (binding, axis->access, axis->size)
      || (int64_t)(entries.high - entries.low) / axis->size / ENTRIES_PER_POINT
             > ncx_box_points (walker->walk->box))
    return false;
  /* A static table that came as a pointer has no known size.  */
  if (ncx_extent_is_everything (object)
      && !ncx_storage_is_accessible (entries.low, entries.high - entries.low,
                                     false))
    return false;

  struct ncx_interval seen = { INT64_MAX, INT64_MIN };
  int64_t count = (int64_t)(entries.high - entries.low) / axis->size;
  if (count > 0)
    ncx_load_sweep (axis, entries.low, count, axis->size, &seen);
  *range = (struct ncx_range){ seen.low, seen.high };
  return true;
}

bool
ncx_footprint_estimate (struct ncx_binding *binding, int access,
                        const struct ncx_box *box, struct ncx_extent *hull)
{
  const struct ncx_forms *forms = ncx_binding_forms (binding);
  struct ncx_walk walk = { .binding = binding, .box = box };
  struct walker walker = { .walk = &walk, .forms = forms };
  if (!forms->valid
      || !ncx_binding_may_read (binding, forms->accesses[access].domain))
    return false;

  for (uint64_t axes = forms->accesses[access].domain; axes; axes &= axes - 1)
    {
      int index = ncx_axis_first (axes);
      struct ncx_range range;
      if (!(forms->loads & ncx_axis_bit (index)))
        range = values_of (&walker, index);
      else if (!load_range (&walker, index, &range))
        return false;
      if (range.low > range.high)
        return false;
      walker.values[index] = ncx_range_narrow (range);
    }
  *hull = ncx_walk_extent (&forms->accesses[access], walker.values,
                           ncx_access_object (binding, access, true));
  return !ncx_extent_is_everything (*hull);
}
