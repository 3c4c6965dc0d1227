/* Fitting a line to the row pointers that a nest loads.

   Rows that a loop allocates one by one lie at even distances, since the
   ranks' heap keeps blocks of a size together (mpi/heap.c).  So do rows
   that were cut from one block.  For g[i][j], the steps along i and j are
   taken from the middle of the nest, and then every entry is compared with
   them.

   Under a condition the loops may reach past a table, as in i > 0 ? a[i - 1]
   : 0.  Such entries are skipped if the table's ends are certain.  */

#include "mpi/plan/spacing.h"

#include "core/integer.h"
#include "footprint/progressions.h"
#include "mpi/plan/watch.h"
#include "mpi/heap.h"
#include "mpi/share.h"

struct fitter
{
  struct ncx_binding *binding;
  const struct ncx_forms *forms;
  const struct ncx_interval *values;
  int64_t budget;
  bool is_fleeting;
  int64_t point[NCX_MAX_AXES];
};

enum outcome
{
  FOUND,
  SKIPPED, /* The program cannot load it.  */
  FAILED
};

bool
ncx_spacing_base (const struct ncx_forms *forms,
                  const struct ncx_affine *affine, int *base)
{
  *base = NCX_NONE;
  for (int k = 0; k < affine->count; k++)
    if (forms->pointers & ncx_axis_bit (affine->slopes[k].axis))
      {
        if (*base != NCX_NONE || affine->slopes[k].coefficient != 1)
          return false;
        *base = affine->slopes[k].axis;
      }
  return true;
}

static enum outcome load (struct fitter *fitter, int axis);

/* Where AXIS is loaded from at the fitter's point.  */
struct entry
{
  uintptr_t address;
  struct ncx_extent table; /* Can be read.  */
  bool is_all;             /* The program reads nothing outside TABLE.  */
};

/* Only a pointer to the very start of a block names it: any other may be an
   offset one.  */

static bool
find_table (const struct ncx_access *access, uintptr_t start,
            struct entry *entry)
{
  entry->table = (struct ncx_extent){ start, start + access->object_size };
  entry->is_all
      = access->object_size > 0
        || (ncx_heap_find_block (start, &entry->table)
            && entry->table.low == start
            && ncx_extent_overlaps (
                entry->table,
                (struct ncx_extent){ entry->address, entry->address + 1 }));
  return entry->is_all || ncx_heap_find_block (entry->address, &entry->table)
         || ncx_storage_find_bounds (entry->address, &entry->table);
}

static enum outcome
locate (struct fitter *fitter, int axis, struct entry *entry)
{
  const struct ncx_bound_axis *it = &fitter->forms->axes[axis];
  const struct ncx_access *access
      = ncx_binding_access (fitter->binding, it->access);
  uintptr_t start = ncx_binding_constant (fitter->binding, access->anchor);
  int parent;

  ncx_spacing_base (fitter->forms, &it->a, &parent);
  if (parent != NCX_NONE)
    {
      enum outcome outcome = load (fitter, parent);
      if (outcome != FOUND)
        return outcome;
      start = fitter->point[parent];
    }
  if (!start && (parent != NCX_NONE || access->flags & NCX_ACCESS_ANCHORED))
    return SKIPPED;
  entry->address = it->a.constant;
  for (int k = 0; k < it->a.count; k++)
    entry->address += (uintptr_t)it->a.slopes[k].coefficient
                      * fitter->point[it->a.slopes[k].axis];
  return find_table (access, start, entry) ? FOUND : FAILED;
}

/* Get ready to read the pointers at ADDRESSES, and to rely on them.  */

static void
rely_on (struct fitter *fitter, struct ncx_segment addresses)
{
  for (struct ncx_array *array = ncx_array_find (addresses); array;
       array = ncx_array_find_next (array, addresses))
    ncx_share_run (array, ncx_array_offsets (array, addresses));
  if (ncx_address_is_on_stack (addresses.low))
    fitter->is_fleeting = true;
  else
    ncx_watch_table (addresses);
}

static bool
has_entry (const struct entry *entry, uintptr_t address)
{
  return address >= entry->table.low && address < entry->table.high
         && entry->table.high - address >= sizeof (void *);
}

static int64_t
pointer_at (uintptr_t address)
{
  return ncx_integer_load ((const void *)address, sizeof (void *), false);
}

/* Give the pointer AXIS its value at the fitter's point.  */

static enum outcome
load (struct fitter *fitter, int axis)
{
  struct entry entry;
  enum outcome outcome = locate (fitter, axis, &entry);

  if (outcome != FOUND)
    return outcome;
  if (!has_entry (&entry, entry.address))
    return entry.is_all ? SKIPPED : FAILED;
  rely_on (fitter,
           ncx_addresses (entry.address, entry.address + sizeof (void *)));
  fitter->point[axis] = pointer_at (entry.address);
  return FOUND;
}

/* List in SPACING the axes that choose the entries of AXIS, and of the tables
   that lead to it, with the one that runs along its own table last.  */

static bool
list_axes (const struct fitter *fitter, int axis, struct ncx_spacing *spacing)
{
  const struct ncx_affine *address = &fitter->forms->axes[axis].a;
  int parent;

  if (!ncx_spacing_base (fitter->forms, address, &parent)
      || (parent != NCX_NONE && !list_axes (fitter, parent, spacing)))
    return false;
  for (int k = 0; k < address->count; k++)
    {
      int next = address->slopes[k].axis, known = 0;
      while (known < spacing->count && spacing->steps[known].axis != next)
        known++;
      if (next == parent || known < spacing->count)
        continue;
      if (spacing->count == NCX_SPACING_AXES
          || fitter->forms->axes[next].needs & fitter->forms->loads)
        return false;
      spacing->steps[spacing->count++].axis = next;
    }
  return true;
}

static int64_t
middle_of (struct ncx_interval values)
{
  return values.low + (values.high - values.low) / 2;
}

/* Guess SPACING from the middle of the nest.  With no entry there, the guess
   is that there are no rows.  */

static bool
guess (struct fitter *fitter, int axis, struct ncx_spacing *spacing)
{
  for (int k = 0; k < spacing->count; k++)
    fitter->point[spacing->steps[k].axis]
        = middle_of (fitter->values[spacing->steps[k].axis]);

  enum outcome outcome = load (fitter, axis);
  if (outcome != FOUND)
    return outcome == SKIPPED;

  uint64_t middle = fitter->point[axis], origin = middle;
  for (int k = 0; k < spacing->count; k++)
    {
      struct ncx_slope *step = &spacing->steps[k];
      if (fitter->point[step->axis]++ < fitter->values[step->axis].high
          && load (fitter, axis) == FOUND)
        step->coefficient = (int64_t)(fitter->point[axis] - middle);
      origin -= (uint64_t)step->coefficient * --fitter->point[step->axis];
    }
  spacing->origin = (int64_t)origin;
  return true;
}

static int64_t
predict (const struct fitter *fitter, const struct ncx_spacing *spacing)
{
  uint64_t pointer = spacing->origin;

  for (int k = 0; k < spacing->count; k++)
    pointer += (uint64_t)spacing->steps[k].coefficient
               * fitter->point[spacing->steps[k].axis];
  return (int64_t)pointer;
}

/* Note that the pointers from A to B, in either order, are as predicted.  */

static bool
note_pointers (struct ncx_spacing *spacing, int64_t a, int64_t b)
{
  struct ncx_segment *all = &spacing->pointers;

  all->low = ncx_least (all->low, ncx_least (a, b));
  all->high = ncx_most (all->high, ncx_most (a, b));
  return all->low >= 0 && all->high < NCX_FAR;
}

/* Compare the entries of AXIS along its last step, which is STRIDE bytes in
   the table.  */

static bool
check_table (struct fitter *fitter, int axis, struct ncx_spacing *spacing,
             int64_t stride)
{
  struct ncx_slope step = spacing->steps[spacing->count - 1];
  struct ncx_interval all = fitter->values[step.axis];
  int64_t middle = fitter->point[step.axis] = middle_of (all);
  int64_t first = all.low - middle, last = all.high - middle;
  struct entry entry;
  enum outcome outcome = locate (fitter, axis, &entry);

  spacing->overshoots |= outcome != FOUND;
  if (outcome != FOUND || !has_entry (&entry, entry.address))
    return outcome == SKIPPED;
  while (!has_entry (&entry, entry.address + (uintptr_t)stride * first))
    first++;
  while (!has_entry (&entry, entry.address + (uintptr_t)stride * last))
    last--;
  spacing->overshoots |= last - first < all.high - all.low;
  if (last - first < all.high - all.low && !entry.is_all)
    return false;

  uintptr_t from = entry.address + stride * first;
  uintptr_t to = entry.address + stride * last;
  uint64_t expected
      = predict (fitter, spacing) + (uint64_t)step.coefficient * first;
  struct ncx_progression found;
  rely_on (fitter, ncx_addresses (ncx_min (from, to),
                                  ncx_max (from, to) + sizeof (void *)));
  return ncx_progression_fit (&found, from, stride, last - first + 1)
         && (uint64_t)found.first == expected
         && (first == last || found.step == step.coefficient)
         && note_pointers (spacing, pointer_at (from), pointer_at (to));
}

/* The bytes that the table of AXIS moves on with STEP, if the table itself
   stays the same; otherwise zero.  */

static int64_t
stride_along (const struct fitter *fitter, int axis, struct ncx_slope step)
{
  const struct ncx_affine *address = &fitter->forms->axes[axis].a;
  uint64_t parents = address->axes & fitter->forms->pointers;

  if (!(ncx_forms_closure (fitter->forms, parents) & ncx_axis_bit (step.axis)))
    for (int k = 0; k < address->count; k++)
      if (address->slopes[k].axis == step.axis)
        return address->slopes[k].coefficient;
  return 0;
}

/* Compare the entries of AXIS at all values of the steps from the Kth on.  */

static bool
check (struct fitter *fitter, int axis, struct ncx_spacing *spacing, int k)
{
  if (k == spacing->count)
    {
      enum outcome outcome = load (fitter, axis);
      spacing->overshoots |= outcome != FOUND;
      return outcome == SKIPPED
             || (outcome == FOUND
                 && fitter->point[axis] == predict (fitter, spacing)
                 && note_pointers (spacing, fitter->point[axis],
                                   fitter->point[axis]));
    }

  struct ncx_slope step = spacing->steps[k];
  int64_t stride = stride_along (fitter, axis, step);
  if (k == spacing->count - 1 && stride)
    return check_table (fitter, axis, spacing, stride);
  for (int64_t at = fitter->values[step.axis].low;
       at <= fitter->values[step.axis].high; at++)
    {
      fitter->point[step.axis] = at;
      if (!check (fitter, axis, spacing, k + 1))
        return false;
    }
  return true;
}

static bool
is_affordable (struct fitter *fitter, const struct ncx_spacing *spacing)
{
  ncx_wide entries = 1;

  for (int k = 0; k < spacing->count && entries <= fitter->budget; k++)
    {
      struct ncx_interval values = fitter->values[spacing->steps[k].axis];
      entries *= ncx_saturate ((ncx_wide)values.high - values.low + 1);
    }
  return entries <= fitter->budget;
}

bool
ncx_spacing_find (struct ncx_binding *binding,
                  const struct ncx_interval *values, int64_t budget,
                  struct ncx_spacing *spacings, bool *is_fleeting)
{
  struct fitter fitter = { .binding = binding,
                           .forms = ncx_binding_forms (binding),
                           .values = values,
                           .budget = budget };
  bool is_even = true;

  for (uint64_t rest = fitter.forms->pointers; rest && is_even;
       rest &= rest - 1)
    {
      int axis = ncx_axis_first (rest);
      struct ncx_spacing *spacing = &spacings[axis];
      *spacing = (struct ncx_spacing){ .pointers = { NCX_FAR, 0 } };
      is_even = fitter.forms->axes[axis].size == sizeof (void *)
                && list_axes (&fitter, axis, spacing)
                && is_affordable (&fitter, spacing)
                && guess (&fitter, axis, spacing)
                && check (&fitter, axis, spacing, 0);
    }
  *is_fleeting = fitter.is_fleeting;
  return is_even;
}
