/* Entering what a nest writes in the table of arrays.

   The addresses that a write spans become an array whose grid puts that write
   at home.  An array that they overlap is made whole and taken in, unless it
   is large: then only the rim around it is new.  Memory that cannot be tracked
   gets a transient array, which belongs to the plan. */

#include "mpi/plan/adopt.h"

#include "mpi/pages.h"
#include "mpi/share.h"

enum
{
  /* Scattered rows that lie further apart than this go into different arrays,
     so as not to take in the blocks of other sizes.  */
  WIDEST_GAP = 1 << 30,
  /* An array of these bytes, and this fraction of the new addresses, stays. */
  LARGE_ARRAY = 1 << 20,
  LARGE_FRACTION = 4,
  ROWS_PER_RANK = 8 /* With so many, one more hardly upsets the balance.  */
};

struct adopter
{
  struct ncx_plan *plan;
  struct ncx_binding *binding;
  const struct ncx_reach *reach;
};

bool
ncx_adopt_can_track (const struct ncx_reach *reach)
{
  struct ncx_extent block;

  return reach->scattered || ncx_storage_find (reach->addresses.low, &block)
         || ncx_address_is_static (reach->addresses.low);
}

/* Let CUT, which deals out the columns of SIZE bytes, deal out the rows, if
   there are enough.  Each rank then has one run, and not one in every row,
   which every plan on the array would have to list.  */

static void
turn_to_rows (struct ncx_cut *cut, int64_t size)
{
  int64_t rows = (size - 1) / cut->period + 1;

  if (!cut->cycle && rows >= (int64_t)ROWS_PER_RANK * cut->parts)
    *cut = (struct ncx_cut){ .stride = cut->period,
                             .extent = rows,
                             .parts = cut->parts };
}

static struct ncx_array *
new_array (const struct adopter *adopter, struct ncx_segment addresses)
{
  struct ncx_grid grid = { 0 };

  ncx_placement_mirror (&adopter->plan->placement, adopter->binding,
                        adopter->reach->access, addresses, adopter->plan->size,
                        &grid);
  if (adopter->plan->prefers_rows && grid.count == 1 && grid.cuts[0].period)
    turn_to_rows (&grid.cuts[0], ncx_segment_length (addresses));
  return ncx_array_new (addresses, &grid);
}

static bool
has_uneven_rows (const struct ncx_reach *reach)
{
  return reach->scattered && reach->indirect;
}

/* Widen ADDRESSES by the other writes that overlap them, such as those to
   other members of the same structs.  */

static struct ncx_segment
join_writes (const struct ncx_plan *plan, struct ncx_segment addresses)
{
  for (int i = 0; i < plan->reach_count; i++)
    {
      struct ncx_segment other = plan->reaches[i].addresses;
      if (plan->reaches[i].write && !has_uneven_rows (&plan->reaches[i])
          && !ncx_segment_covers (addresses, other)
          && !ncx_segment_is_empty (ncx_segment_meet (addresses, other)))
        {
          addresses.low = ncx_least (addresses.low, other.low);
          addresses.high = ncx_most (addresses.high, other.high);
          i = -1;
        }
    }
  return addresses;
}

/* Set REST to ADDRESSES without the fields and the large arrays, or without
   ALL arrays.  */

static void
find_rest (const struct ncx_plan *plan, struct ncx_segment addresses, bool all,
           struct ncx_set *rest)
{
  struct ncx_set whole = ncx_set_view (&addresses);

  ncx_set_copy (rest, &whole);
  for (const struct ncx_array *array = ncx_array_find (addresses); array;
       array = ncx_array_find_next (array, addresses))
    if (all || array->is_field
        || array->size >= ncx_most (LARGE_ARRAY, ncx_segment_length (addresses)
                                                     / LARGE_FRACTION))
      ncx_set_remove (rest, ncx_array_addresses (array));
  for (int i = 0; i < plan->role_count; i++)
    ncx_set_remove (rest, ncx_array_addresses (plan->roles[i].array));
}

/* Have one array in the table for all of ADDRESSES, which meet no field.  */

static void
track (const struct adopter *adopter, struct ncx_segment addresses)
{
  struct ncx_array *old = ncx_array_find (addresses);
  struct ncx_extent block;

  if (old && ncx_segment_covers (ncx_array_addresses (old), addresses))
    return;
  for (; old; old = ncx_array_find (addresses))
    {
      addresses.low = ncx_least (addresses.low, old->base);
      addresses.high
          = ncx_most (addresses.high, ncx_array_addresses (old).high);
      ncx_share_retire (old);
    }

  struct ncx_array *array = new_array (adopter, addresses);
  array->is_scattered = ncx_storage_is_supplied ((const void *)array->base)
                        && !(ncx_storage_find_holder (array->base, &block)
                             && addresses.high <= (int64_t)block.high);
  array->in_block &= !array->is_scattered;
  ncx_array_enter (array);
  if (!adopter->reach->blurred)
    ncx_pages_enlarge (array);
}

/* What one rank writes alone is not worth tracking, since no later nest could
   follow it.  */

static void
adopt_run (const struct adopter *adopter, struct ncx_segment addresses)
{
  static struct ncx_set rest;
  struct ncx_plan *plan = adopter->plan;
  bool lasting = ncx_placement_sole_rank (&plan->placement) == NCX_NONE
                 && ncx_adopt_can_track (adopter->reach);

  find_rest (plan, join_writes (plan, addresses), !lasting, &rest);
  for (int64_t i = 0; i < rest.count; i++)
    if (lasting)
      track (adopter, rest.runs[i]);
    else
      {
        int role = ncx_plan_role (plan, new_array (adopter, rest.runs[i]));
        plan->roles[role].transient = true;
      }
}

void
ncx_adopt (struct ncx_plan *plan, struct ncx_binding *binding,
           const struct ncx_reach *reach)
{
  struct adopter adopter = { plan, binding, reach };
  struct ncx_set rows = { 0 };

  if (!has_uneven_rows (reach))
    return adopt_run (&adopter, reach->addresses);
  ncx_comb_append_walked (&(struct ncx_target){ binding, reach->access,
                                                &binding->box, 0,
                                                reach->addresses },
                          &rows);
  ncx_set_sort (&rows);
  ncx_set_close_gaps (&rows, WIDEST_GAP);
  for (int64_t i = 0; i < rows.count; i++)
    adopt_run (&adopter, rows.runs[i]);
  ncx_set_release (&rows);
}
