/* Finding the slices of the waiting tasks that an access depends on.

   The tasks are taken from last to first.  Of each, the trips that conflict
   with what is needed must run, and what they touch is then needed of the
   tasks before.  A probe at one point of a stencil needs a cone of rows, and
   the search for a pivot needs one row of each waiting step:

       task 2   .....#.....            step 2     #.......
       task 1   ....###....            step 1    -#.......      #: the slice
       task 0   ...#####...            step 0   --#.......      -: earlier ones

   Of a rank-1 update (update.h), some columns of all rows can run instead, if
   that is less.  What is left of it is always some columns of some rows.  */

#include "queue/slices.h"

#include <stdlib.h>

#include "core/fatal.h"
#include "ncx-abi-queue.h"
#include "queue/panel.h"
#include "queue/update.h"

enum
{
  /* An element of a column counts as so many of a row: it takes a cache line,
     and leaves the register tiles.  */
  COLUMN_COST = 16,
  /* The rows after the first that is left of an update will be wanted next, so
     it gives up so many together.  */
  ROWS_AHEAD = 4
};

void
ncx_needs_add (struct ncx_needs *needs, struct ncx_rectangle rectangle,
               bool write)
{
  if (!ncx_rectangles_meet (&rectangle, &rectangle)
      || needs->count > NCX_MOST_NEEDS)
    return;
  for (int k = needs->count - 1; k >= 0; k--)
    {
      struct ncx_need *need = &needs->at[k];
      if (need->write >= write
          && ncx_segment_covers (need->rectangle.bytes, rectangle.bytes)
          && ncx_segment_covers (need->rectangle.columns, rectangle.columns))
        return;
      if (need->write == write
          && ncx_rectangles_adjoin (needs->view, &need->rectangle, &rectangle))
        {
          need->rectangle = ncx_rectangles_join (&need->rectangle, &rectangle);
          return;
        }
    }
  if (needs->count++ < NCX_MOST_NEEDS)
    needs->at[needs->count - 1] = (struct ncx_need){ rectangle, write };
}

/* Add what SLICE touches in TRIPS.  Writes come first, to cover reads.  */

static void
add_trips (struct ncx_needs *needs, const struct ncx_slice *slice,
           struct ncx_segment trips)
{
  const struct ncx_backlog_entry *entry = slice->entry;
  if (entry->update && slice->has_all_trips)
    for (int64_t k = 0; k < slice->columns.count; k++)
      ncx_needs_add (
          needs,
          ncx_update_rectangle (entry->update, trips, slice->columns.runs[k]),
          true);
  else if (entry->update)
    ncx_needs_add (needs,
                   ncx_update_rectangle (entry->update, trips,
                                         ncx_set_hull (&slice->columns)),
                   true);
  for (int k = entry->trail_count - 1; k >= 0; k--)
    ncx_needs_add (needs, ncx_trail_over (&entry->trails[k], trips),
                   entry->trails[k].write);
}

void
ncx_needs_add_slice (struct ncx_needs *needs, const struct ncx_slice *slice)
{
  if (slice->has_all_trips)
    add_trips (needs, slice, ncx_set_hull (&slice->trips));
  else
    for (int64_t k = 0; k < slice->trips.count; k++)
      add_trips (needs, slice, slice->trips.runs[k]);
}

/* What must run of one entry: whole TRIPS; and if it NEEDS_HEADS, the heads of
   all trips, with COLUMNS.  */
struct wanted
{
  struct ncx_backlog_entry *entry;
  struct ncx_set trips, columns;
  bool needs_heads;
};

static void
add_within (struct ncx_set *set, const struct ncx_set *left,
            struct ncx_segment within)
{
  NCX_FOR_EACH_RUN (run, left, within)
    ncx_set_add (set, run);
}

/* Want TRIPS, and if they are the first that are left, the rest of their group
   of so many ROWS, whose numbers are SHIFT more.  */

static void
want_trips (struct wanted *wanted, struct ncx_segment trips, int rows,
            int64_t shift)
{
  const struct ncx_set *left = &wanted->entry->trips;
  if (trips.low == left->runs[0].low && trips.high > trips.low)
    trips.high
        = rows * (int64_t)ncx_ceiling (trips.high + shift, rows) - shift;
  add_within (&wanted->trips, left, trips);
}

/* TRIPS of an update are needed, but only in COLUMNS, which may be none.  Take
   the rows or the columns, whichever are less.  */

static void
want_of_update (struct wanted *wanted, struct ncx_segment trips,
                struct ncx_segment columns)
{
  const struct ncx_backlog_entry *entry = wanted->entry;
  const struct ncx_set *left = &entry->update->columns;
  if ((ncx_wide)ncx_segment_length (trips)
          * ncx_segment_length (ncx_set_hull (left))
      <= (ncx_wide)ncx_most (ncx_segment_length (columns), 1) * COLUMN_COST
             * ncx_segment_length (ncx_set_hull (&entry->trips)))
    want_trips (wanted, trips, ROWS_AHEAD, entry->update->row_shift);
  else
    {
      add_within (&wanted->columns, left, columns);
      wanted->needs_heads = true;
    }
}

static void
compare_target (struct wanted *wanted, const struct ncx_need *need)
{
  const struct ncx_backlog_entry *entry = wanted->entry;
  const struct ncx_update *update = entry->update;
  struct ncx_segment trips = ncx_trail_meeting (
      &update->target, ncx_set_hull (&entry->trips), &need->rectangle);
  if (!ncx_set_meets (&entry->trips, trips))
    return;
  struct ncx_segment columns
      = ncx_segment_meet (ncx_update_columns (update, &need->rectangle),
                          ncx_set_hull (&update->columns));
  if (ncx_set_meets (&update->columns, columns))
    want_of_update (wanted, trips, columns);
}

static void
compare_trail (struct wanted *wanted, const struct ncx_trail *trail,
               const struct ncx_needs *needs)
{
  const struct ncx_backlog_entry *entry = wanted->entry;
  struct ncx_segment left = ncx_set_hull (&entry->trips);
  struct ncx_rectangle all = ncx_trail_over (trail, left);
  for (int n = 0; n < needs->count; n++)
    {
      const struct ncx_need *need = &needs->at[n];
      if ((!trail->write && !need->write)
          || !ncx_rectangles_meet (&all, &need->rectangle))
        continue;
      struct ncx_segment trips
          = ncx_trail_meeting (trail, left, &need->rectangle);
      if (entry->task->binding.nest->flags & NCX_NEST_INTERLEAVED)
        want_trips (wanted, trips, NCX_INTERLEAVED_TRIPS,
                    ncx_panel_row_shift (needs->view, entry));
      else if (!entry->update)
        add_within (&wanted->trips, &entry->trips, trips);
      else if (ncx_set_meets (&entry->trips, trips))
        want_of_update (wanted, trips, (struct ncx_segment){ 0, 0 });
    }
}

/* A new slice of ENTRY, which may have sets left from an earlier one.  */

static struct ncx_slice *
append (struct ncx_slices *slices, struct ncx_backlog_entry *entry,
        const struct ncx_set *trips, const struct ncx_set *columns)
{
  if (slices->count == slices->capacity)
    {
      slices->capacity = 2 * slices->capacity + 16;
      slices->at
          = ncx_reallocate (slices->at, slices->capacity, sizeof *slices->at);
      for (int k = slices->count; k < slices->capacity; k++)
        slices->at[k] = (struct ncx_slice){ 0 };
    }
  struct ncx_slice *slice = &slices->at[slices->count++];
  slice->entry = entry;
  slice->has_all_trips = trips == &entry->trips;
  ncx_set_copy (&slice->trips, trips);
  slice->columns.count = 0;
  if (entry->update)
    ncx_set_copy (&slice->columns,
                  columns ? columns : &entry->update->columns);
  return slice;
}

/* Append what is WANTED, last first, and add what that needs.  */

static void
take (struct ncx_slices *slices, const struct wanted *wanted,
      struct ncx_needs *needs)
{
  int first = slices->count;
  if (wanted->trips.count)
    ncx_set_subtract (
        &append (slices, wanted->entry, &wanted->trips, NULL)->columns,
        &wanted->columns);
  if (wanted->needs_heads)
    append (slices, wanted->entry, &wanted->entry->trips, &wanted->columns);
  for (int k = first; k < slices->count; k++)
    {
      slices->work += ncx_slice_work (&slices->at[k]);
      ncx_needs_add_slice (needs, &slices->at[k]);
    }
}

static void
reverse (struct ncx_slices *slices)
{
  for (int a = 0, b = slices->count - 1; a < b; a++, b--)
    {
      struct ncx_slice kept = slices->at[a];
      slices->at[a] = slices->at[b];
      slices->at[b] = kept;
    }
}

static void
widen (struct ncx_segment *hull, struct ncx_segment run)
{
  if (ncx_segment_is_empty (*hull))
    *hull = run;
  else if (!ncx_segment_is_empty (run))
    *hull = (struct ncx_segment){ ncx_least (hull->low, run.low),
                                  ncx_most (hull->high, run.high) };
}

/* A quick test: may what is left of ENTRY meet NEEDS?  */

static bool
may_meet (struct ncx_backlog_entry *entry, const struct ncx_needs *needs)
{
  struct ncx_segment left = ncx_set_hull (&entry->trips);
  if (ncx_segment_is_empty (entry->bytes))
    {
      ncx_backlog_entry_trace (entry, needs->view);
      for (int k = 0; k < entry->trail_count; k++)
        widen (&entry->bytes, ncx_trail_over (&entry->trails[k], left).bytes);
      if (entry->update)
        widen (&entry->bytes,
               ncx_trail_over (&entry->update->target, left).bytes);
    }
  for (int n = 0; n < needs->count; n++)
    if (!ncx_segment_is_empty (
            ncx_segment_meet (entry->bytes, needs->at[n].rectangle.bytes)))
      return true;
  return false;
}

bool
ncx_slices_find (struct ncx_slices *slices, struct ncx_backlog_entry *entries,
                 int count, struct ncx_needs *needs, ncx_wide most_work)
{
  struct wanted wanted = { 0 };
  slices->count = 0;
  slices->work = 0;
  while (count > 0 && needs->count <= NCX_MOST_NEEDS
         && slices->work <= most_work)
    {
      struct ncx_backlog_entry *entry = wanted.entry = &entries[--count];
      wanted.trips.count = wanted.columns.count = 0;
      wanted.needs_heads = false;
      slices->comparisons++;
      if (!entry->trips.count || !may_meet (entry, needs))
        continue;
      for (int n = 0; n < needs->count && entry->update; n++)
        compare_target (&wanted, &needs->at[n]);
      for (int k = 0; k < entry->trail_count; k++)
        compare_trail (&wanted, &entry->trails[k], needs);
      slices->comparisons += entry->trail_count + needs->count;
      take (slices, &wanted, needs);
    }
  ncx_set_release (&wanted.trips);
  ncx_set_release (&wanted.columns);
  reverse (slices);
  return count == 0 && slices->work <= most_work;
}

void
ncx_slices_take_all (struct ncx_slices *slices,
                     struct ncx_backlog_entry *entries, int count)
{
  slices->count = 0;
  for (int k = 0; k < count; k++)
    if (entries[k].trips.count)
      append (slices, &entries[k], &entries[k].trips, NULL);
}

void
ncx_slices_retire (const struct ncx_slices *slices)
{
  for (int k = 0; k < slices->count; k++)
    {
      const struct ncx_slice *slice = &slices->at[k];
      struct ncx_backlog_entry *entry = slice->entry;
      if (!entry->update || !slice->has_all_trips)
        ncx_set_subtract (&entry->trips, &slice->trips);
      else
        ncx_set_subtract (&entry->update->columns, &slice->columns);
      if (entry->update && !entry->update->columns.count)
        entry->trips.count = 0;
      if (!slice->has_all_trips)
        entry->bytes = (struct ncx_segment){ 0, 0 };
    }
}

void
ncx_slices_release (struct ncx_slices *slices)
{
  for (int k = 0; k < slices->capacity; k++)
    {
      ncx_set_release (&slices->at[k].trips);
      ncx_set_release (&slices->at[k].columns);
    }
  free (slices->at);
}
