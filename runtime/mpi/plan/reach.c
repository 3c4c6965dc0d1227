/* Finding which spread arrays an access may touch, in a way that is the same
   on all ranks (see reach.h); and making those bytes current everywhere, for
   index tables and for nests that every rank repeats.  */

#include "mpi/plan/reach.h"

#include "footprint/reach.h"
#include "mpi/plan/comb.h"
#include "mpi/share.h"
#include "mpi/plan/watch.h"

struct offset_collector
{
  const struct ncx_array *array;
  struct ncx_set *offsets;
};

bool
ncx_reach_matters (const struct ncx_nest *nest, int access)
{
  const struct ncx_access *it = ncx_nest_access (nest, access);

  return !(it->flags & NCX_ACCESS_HOISTED) && it->group == NCX_NONE;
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

static bool
has_axis (const struct ncx_nest *nest, enum ncx_axis_kind kind)
{
  const struct ncx_axis *axes = NCX_TABLE (nest, struct ncx_axis, axes);

  for (int axis = 0; axis < nest->axes.count; axis++)
    if (axes[axis].kind == (int32_t)kind)
      return true;
  return false;
}

bool
ncx_reach_has_pointers (const struct ncx_nest *nest)
{
  return has_axis (nest, NCX_AXIS_LOAD_POINTER);
}

/* May FOOTPRINT have lost the strides of its access?  An index that may be
   anything gives all of the object, as one run.  */

static bool
is_blurred (const struct ncx_binding *binding, const struct ncx_reach *reach,
            const struct ncx_footprint *footprint)
{
  return footprint->indirect
         || (!footprint->exact && footprint->spans[0].rank == 0
             && footprint->hull.low <= reach->anchor
             && has_axis (binding->nest, NCX_AXIS_UNKNOWN));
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
  const struct ncx_array *array
      = ncx_array_find (ncx_addresses (reach->anchor, reach->anchor + 1));

  return home->witness
         || reach->addresses.high - reach->addresses.low <= 2 * NCX_SMALL_BLOCK
         || (array && array->is_field && array->base == reach->anchor
             && !ncx_storage_has_offset_pointers ())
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
  reach.blurred = is_blurred (binding, &reach, &footprint);
  if (reach.write && !reach.inside)
    clip_to_field (&reach);
  return reach;
}

void
ncx_reach_follow_pointers (struct ncx_binding *binding,
                           struct ncx_reach *reach)
{
  struct ncx_extent hull;

  if (!reach->anywhere || !ncx_reach_has_tables (binding->nest)
      || !ncx_footprint_scan (binding, reach->access, &binding->box, &hull))
    return;

  struct ncx_segment addresses = ncx_addresses (hull.low, hull.high);
  const struct ncx_array *array = ncx_array_find (addresses);
  if (array && array->is_field
      && ncx_segment_covers (ncx_array_addresses (array), addresses))
    {
      reach->anywhere = false;
      reach->indirect = reach->inside = true;
      reach->addresses = addresses;
    }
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
collect (void *data, struct ncx_extent extent)
{
  const struct offset_collector *collector = data;

  ncx_set_append (collector->offsets,
                  ncx_array_offsets (collector->array,
                                     ncx_addresses (extent.low, extent.high)));
}

/* Share what the tables say that ACCESS touches of ARRAY, if they do say.  */

static bool
share_walked (struct ncx_binding *binding, int access, struct ncx_array *array)
{
  static struct ncx_set offsets;
  struct offset_collector collector = { array, &offsets };

  offsets.count = 0;
  if (!ncx_footprint_walk (binding, access, &binding->box, collect,
                           &collector))
    return false;
  ncx_set_sort (&offsets);
  ncx_share_set (array, &offsets);
  return true;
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
        ncx_share_all (true);
      for (struct ncx_array *array = NULL;
           (array = ncx_reach_next (&reach, array));)
        if (needs_sharing (array))
          share_found (binding, &reach, array);
    }
}

/* Make current all that an unbounded ACCESS may touch.  Rows that are reached
   through pointers lie in their objects, unless a condition is what keeps them
   there.  */

static void
share_anywhere (struct ncx_binding *binding, int access)
{
  bool walk = ncx_reach_has_pointers (binding->nest)
              && !(ncx_nest_access (binding->nest, access)->flags
                   & NCX_ACCESS_CONDITIONAL);

  for (struct ncx_array *array = ncx_arrays; array; array = array->next)
    if (needs_sharing (array)
        && !(walk && share_walked (binding, access, array)))
      ncx_share_whole (array);
}

void
ncx_reach_share (struct ncx_binding *binding, int access)
{
  struct ncx_reach reach = ncx_reach_find (binding, access);

  if (reach.write)
    ncx_watch_write (reach.anywhere ? ncx_addresses (0, NCX_FAR)
                                    : reach.addresses);
  if (reach.anywhere)
    share_anywhere (binding, access);
  for (struct ncx_array *array = NULL;
       (array = ncx_reach_next (&reach, array));)
    if (needs_sharing (array)
        && !(reach.indirect && share_walked (binding, access, array)))
      share_found (binding, &reach, array);
}
