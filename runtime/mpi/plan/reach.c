/* Finding which spread arrays an access may touch, in a way that is the same
   on all ranks (see reach.h); and making those bytes current everywhere, for
   index tables and for nests that every rank repeats.  */

#include "mpi/plan/reach.h"

#include <stdlib.h>

#include "footprint/reach.h"
#include "footprint/walk.h"
#include "mpi/plan/comb.h"
#include "mpi/heap.h"
#include "mpi/share.h"
#include "ncx-abi-ordered.h"
#include "mpi/plan/watch.h"
#include "mpi/world/world.h"

enum
{
  SLICES_PER_RANK = 32
};

bool
ncx_reach_matters (const struct ncx_nest *nest, int access)
{
  const struct ncx_access *it = ncx_nest_access (nest, access);

  return !(it->flags & (NCX_ACCESS_HOISTED | NCX_ACCESS_REPEATED))
         && it->group == NCX_NONE;
}

int
ncx_reach_table (const struct ncx_nest *nest, int axis)
{
  const struct ncx_axis *it = &NCX_TABLE (nest, struct ncx_axis, axes)[axis];

  return it->kind == NCX_AXIS_LOAD_SIGNED || it->kind == NCX_AXIS_LOAD_UNSIGNED
                 || it->kind == NCX_AXIS_LOAD_POINTER
             ? it->access
             : NCX_NONE;
}

bool
ncx_reach_has_tables (const struct ncx_nest *nest)
{
  for (int axis = 0; axis < nest->axes.count; axis++)
    if (ncx_reach_table (nest, axis) != NCX_NONE)
      return true;
  return false;
}

bool
ncx_reach_has_pointers (const struct ncx_nest *nest)
{
  const struct ncx_axis *axes = NCX_TABLE (nest, struct ncx_axis, axes);

  for (int axis = 0; axis < nest->axes.count; axis++)
    if (axes[axis].kind == NCX_AXIS_LOAD_POINTER)
      return true;
  return false;
}

bool
ncx_reach_is_wild (struct ncx_binding *binding, const struct ncx_reach *reach)
{
  const struct ncx_forms *forms = ncx_binding_forms (binding);
  const struct ncx_bound_access *access = &forms->accesses[reach->access];
  struct ncx_interval values[NCX_MAX_AXES];
  bool has_unknown = false;

  for (uint64_t axes = access->needs; axes; axes &= axes - 1)
    has_unknown |= forms->axes[ncx_axis_first (axes)].kind == NCX_AXIS_UNKNOWN;
  if (!has_unknown || reach->scattered)
    return false;
  ncx_walk_survey (binding, values);

  struct ncx_range range = ncx_affine_range (&access->address, values);
  return (range.high - range.low) / 2 > ncx_segment_length (reach->addresses);
}

/* Bound the write REACH by the field that it is anchored in, if any.  A
   field's extents are taken on the user's word, so such a write stays in
   it.  */

static void
clip_to_field (struct ncx_reach *reach)
{
  const struct ncx_array *array
      = ncx_array_find (ncx_addresses (reach->anchor, reach->anchor + 1));

  if (array && array->is_field && ncx_array_find (reach->addresses) == array
      && !ncx_array_find_next (array, reach->addresses))
    {
      reach->addresses
          = ncx_segment_meet (reach->addresses, ncx_array_addresses (array));
      reach->inside = true;
    }
}

/* With no block known, can it be said what kind of memory REACH is in?  Its
   pointer alone may be an offset one that leads into any block.  */

static bool
is_placed (const struct ncx_reach *reach, const struct ncx_home *home)
{
  return home->witness
         || reach->addresses.high - reach->addresses.low <= 2 * NCX_SMALL_BLOCK
         || ncx_address_is_on_stack (reach->anchor)
         || ncx_address_is_static (reach->anchor);
}

struct ncx_reach
ncx_reach_find (struct ncx_binding *binding, int access)
{
  const struct ncx_access *it = ncx_nest_access (binding->nest, access);
  struct ncx_reach reach
      = { .access = access, .write = it->flags & NCX_ACCESS_WRITE };
  struct ncx_footprint footprint;

  ncx_footprint_find (binding, access, &binding->box, &footprint);
  reach.indirect = footprint.indirect;
  reach.inside = !footprint.unbounded
                 && (footprint.exact || footprint.clipped || !footprint.count);
  reach.anywhere = footprint.unbounded
                   || !(reach.inside || it->flags & NCX_ACCESS_ANCHORED);
  if (reach.anywhere || footprint.count == 0)
    return reach;

  const struct ncx_home *home = ncx_access_home (binding, access);
  reach.addresses = ncx_addresses (footprint.hull.low, footprint.hull.high);
  reach.anchor = footprint.clipped
                     ? ncx_access_object (binding, access, true).low
                 : home->witness
                     ? home->witness
                     : (uintptr_t)ncx_binding_constant (binding, it->anchor);
  if (!reach.inside && !is_placed (&reach, home))
    return (struct ncx_reach){ .access = access,
                               .write = reach.write,
                               .anywhere = true,
                               .indirect = reach.indirect };
  reach.scattered = it->flags & NCX_ACCESS_SCATTERED;
  reach.blurred
      = reach.indirect || (reach.write && ncx_reach_is_wild (binding, &reach));
  if (reach.write && !reach.inside)
    clip_to_field (&reach);
  return reach;
}

/* What the entries of some tables lead to.  */
struct rows
{
  struct ncx_extent hull;
  bool are_supplied;  /* All lie in the ranks' heap.  */
  bool are_in_blocks; /* None leaves its block.  */
};

static void
add_row (void *data, struct ncx_extent row)
{
  struct rows *rows = data;
  struct ncx_extent block;

  rows->hull = ncx_extent_join (rows->hull, row);
  rows->are_supplied &= ncx_storage_is_supplied ((const void *)row.low);
  rows->are_in_blocks = rows->are_in_blocks
                        && ncx_heap_find_block (row.low, &block)
                        && row.high <= block.high;
}

/* Does the nest load all the entries that a walk of ACCESS reads?  Others may
   hold anything, and something else on another rank.  */

static bool
loads_all_entries (struct ncx_binding *binding, int access)
{
  const struct ncx_forms *forms = ncx_binding_forms (binding);

  for (uint64_t loads = forms->accesses[access].needs & forms->loads; loads;
       loads &= loads - 1)
    {
      int table = forms->axes[ncx_axis_first (loads)].access;
      if (ncx_nest_access (binding->nest, table)->flags
              & NCX_ACCESS_CONDITIONAL
          || forms->accesses[table].domain & forms->guesses)
        return false;
    }
  return true;
}

/* Is HULL part of one heap block?  Or of static data, if ACCESS is sure not to
   leave its variable there?  */

static bool
lies_in_one_object (struct ncx_binding *binding, int access,
                    struct ncx_extent hull)
{
  struct ncx_extent object;
  bool is_sure = !(ncx_nest_access (binding->nest, access)->flags
                   & NCX_ACCESS_CONDITIONAL)
                 && !(binding->forms->accesses[access].domain
                      & binding->forms->guesses);

  return (ncx_storage_find_holder (hull.low, &object)
          || (is_sure && ncx_address_is_static (hull.low)
              && ncx_storage_find_bounds (hull.low, &object)))
         && hull.high <= object.high;
}

/* Has the indirect write REACH an element for each trip, and none to spare, as
   y[perm[i]] has?  Then no pointer lies between.  */

static bool
fills_its_addresses (struct ncx_binding *binding,
                     const struct ncx_reach *reach)
{
  const struct ncx_forms *forms = ncx_binding_forms (binding);
  const struct ncx_bound_access *access = &forms->accesses[reach->access];

  return reach->inside && !reach->scattered && binding->nest->box_rank == 1
         && (access->needs & forms->loops) == ncx_axis_bit (0)
         && !(access->needs & (forms->guesses | forms->pointers))
         && access->address.count == 1
         && ncx_segment_length (reach->addresses) / binding->points
                <= llabs (access->address.slopes[0].coefficient);
}

/* Does each slice of the trips write near the same slice of REACH?  Blocks of
   both then leave only a rim away from home.  */

static bool
keeps_near (struct ncx_binding *binding, const struct ncx_reach *reach)
{
  int64_t slices
      = ncx_least (SLICES_PER_RANK * ncx_world.size, binding->points);
  struct ncx_segment trips = { 0, binding->points };
  int64_t slack = ncx_segment_length (reach->addresses) / slices;
  struct ncx_box box = binding->box;
  struct ncx_extent hull;

  for (int64_t k = 0; k < slices; k++)
    {
      struct ncx_segment own = ncx_segment_share (trips, k, slices);
      struct ncx_segment near
          = ncx_segment_share (reach->addresses, k, slices);
      box.first[0] = own.low;
      box.end[0] = own.high;
      if (!ncx_footprint_estimate (binding, reach->access, &box, &hull)
          || (int64_t)hull.low < near.low - slack
          || (int64_t)hull.high > near.high + slack)
        return false;
    }
  return true;
}

void
ncx_reach_follow_pointers (struct ncx_binding *binding,
                           struct ncx_reach *reach)
{
  struct rows rows = { .are_supplied = true, .are_in_blocks = reach->write };
  struct ncx_reach found = *reach;

  if (reach->write && reach->indirect && fills_its_addresses (binding, reach)
      && !ncx_reach_lies_in_field (reach) && keeps_near (binding, reach))
    reach->blurred = false;
  if (!(reach->anywhere || (reach->write && reach->indirect && !reach->inside))
      || !ncx_reach_has_tables (binding->nest)
      || !ncx_footprint_walk (binding, reach->access, &binding->box, add_row,
                              &rows))
    return;
  found.anywhere = false;
  found.indirect = found.inside = found.blurred = true;
  found.addresses = ncx_addresses (rows.hull.low, rows.hull.high);
  if (!ncx_reach_lies_in_field (&found))
    {
      if (!loads_all_entries (binding, reach->access))
        return;
      found.scattered
          = !lies_in_one_object (binding, reach->access, rows.hull);
    }
  if (!found.scattered
      || (rows.are_supplied && ncx_heap_is_alike ()
          && (rows.are_in_blocks || !reach->write)))
    *reach = found;
}

bool
ncx_reach_lies_in_field (const struct ncx_reach *reach)
{
  const struct ncx_array *array = ncx_array_find (reach->addresses);

  return array && array->is_field
         && ncx_segment_covers (ncx_array_addresses (array), reach->addresses);
}

/* An object of unknown size is no recorded block, and is of the same kind of
   memory as its anchor.  */

bool
ncx_reach_may_be_in (const struct ncx_reach *reach,
                     const struct ncx_array *array)
{
  return reach->inside
         || (!array->in_block && !ncx_address_is_on_stack (reach->anchor)
             && ncx_address_is_static (reach->anchor)
                    == ncx_address_is_static (array->base));
}

struct ncx_array *
ncx_reach_next (const struct ncx_reach *reach, const struct ncx_array *after)
{
  struct ncx_array *array = after
                                ? ncx_array_find_next (after, reach->addresses)
                                : ncx_array_find (reach->addresses);

  while (array && !ncx_reach_may_be_in (reach, array))
    array = ncx_array_find_next (array, reach->addresses);
  return array;
}

static void
collect (void *set, struct ncx_extent extent)
{
  ncx_set_append (set, ncx_addresses (extent.low, extent.high));
}

/* The addresses that ACCESS touches by its tables, until the next call; or
   NULL if they do not say.  */

static const struct ncx_set *
walk_addresses (struct ncx_binding *binding, int access)
{
  static struct ncx_set addresses;

  addresses.count = 0;
  if (!ncx_footprint_walk (binding, access, &binding->box, collect,
                           &addresses))
    return NULL;
  ncx_set_sort (&addresses);
  return &addresses;
}

static void
share_addresses (const struct ncx_set *addresses, struct ncx_array *array)
{
  static struct ncx_set offsets;

  offsets.count = 0;
  for (int64_t i = 0; i < addresses->count; i++)
    ncx_set_append (&offsets, ncx_array_offsets (array, addresses->runs[i]));
  ncx_share_set (array, &offsets);
}

static void
share_found (struct ncx_binding *binding, const struct ncx_reach *reach,
             struct ncx_array *array)
{
  static struct ncx_set offsets;

  offsets.count = 0;
  ncx_comb_add_touched (binding, reach->access, array->base,
                        ncx_array_offsets (array, reach->addresses), &offsets);
  ncx_share_set (array, &offsets);
}

/* With nothing stale, only a field has anything to record.  */

static bool
needs_sharing (const struct ncx_array *array)
{
  return array->is_field || array->stale.count > 0;
}

static void
note_writes (const struct ncx_set *addresses)
{
  for (int64_t i = 0; i < addresses->count; i++)
    ncx_watch_write (addresses->runs[i]);
}

/* Make current all that the unbounded REACH may touch.  Rows that are reached
   through pointers lie in their objects, unless a condition is what keeps them
   there.  */

static void
share_anywhere (struct ncx_binding *binding, const struct ncx_reach *reach)
{
  const struct ncx_set *rows = NULL;

  if (ncx_reach_has_pointers (binding->nest)
      && !(ncx_nest_access (binding->nest, reach->access)->flags
           & NCX_ACCESS_CONDITIONAL)
      && ncx_arrays)
    rows = walk_addresses (binding, reach->access);
  if (reach->write && rows)
    note_writes (rows);
  else if (reach->write)
    ncx_watch_write (ncx_addresses (0, NCX_FAR));
  for (struct ncx_array *array = ncx_arrays; array; array = array->next)
    if (needs_sharing (array) && rows)
      share_addresses (rows, array);
    else if (needs_sharing (array))
      ncx_share_whole (array);
}

void
ncx_reach_share_tables (struct ncx_binding *binding)
{
  for (int axis = 0; ncx_arrays && axis < binding->nest->axes.count; axis++)
    {
      int table = ncx_reach_table (binding->nest, axis);
      if (table == NCX_NONE)
        continue;

      struct ncx_reach reach = ncx_reach_find (binding, table);
      if (reach.anywhere)
        share_anywhere (binding, &reach);
      for (struct ncx_array *array = NULL;
           (array = ncx_reach_next (&reach, array));)
        if (needs_sharing (array))
          share_found (binding, &reach, array);
    }
}

/* Tables may lie between scattered rows.  */

static void
note_write (struct ncx_binding *binding, const struct ncx_reach *reach)
{
  static struct ncx_set rows;

  if (!reach->scattered)
    return ncx_watch_write (reach->addresses);
  rows.count = 0;
  ncx_comb_add_touched (binding, reach->access, 0, reach->addresses, &rows);
  note_writes (&rows);
}

void
ncx_reach_share (struct ncx_binding *binding, int access)
{
  struct ncx_reach reach = ncx_reach_find (binding, access);
  const struct ncx_set *walked = NULL;

  if (reach.anywhere)
    return share_anywhere (binding, &reach);
  if (reach.write)
    note_write (binding, &reach);
  for (struct ncx_array *array = NULL;
       (array = ncx_reach_next (&reach, array));)
    {
      if (!needs_sharing (array))
        continue;
      if (reach.indirect && !walked)
        walked = walk_addresses (binding, access);
      if (walked)
        share_addresses (walked, array);
      else
        share_found (binding, &reach, array);
    }
}
