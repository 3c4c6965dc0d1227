/* Choosing which rank runs each point of a nest.

   A nest on fields follows them, since their distribution is the user's: each
   point runs at the home of the first element that it writes, or else reads.

   Other arrays are laid out as some earlier nest found handy.  The first
   choice is to follow what the nest writes, or else to deal out its outermost
   loop.  If that would move many bytes (traffic.c), it is compared with
   dealing out each other loop, and with following each array.  So in

       for (i ...) for (j ...) c[i][j] = a[i][j] + b[i][j];

   with c at home by columns, and a and b by rows, rows are dealt out.  */

#include "mpi/plan/choice/choice.h"

#include "core/environment.h"
#include "mpi/plan/adopt.h"
#include "mpi/plan/choice/balance.h"
#include "mpi/plan/choice/traffic.h"

enum
{
  /* Another placement must save these fractions of the bytes that the best
     so far moves, and of all that could move.  Less may be sampling error.  */
  SAVED_FRACTION = 2,
  NOISE_FRACTION = 16
};

struct chooser
{
  struct ncx_plan *plan;
  struct ncx_binding *binding;
  int64_t work;
};

typedef bool leader_test (const struct chooser *chooser,
                          const struct ncx_reach *reach,
                          const struct ncx_array *array);

/* Would the one rank that PLAN's placement names, if any, find most of what
   REACH touches at home?  Not so in a solve along the distributed axis, where
   only the first element of each line is.  */

static bool
leads_home (const struct chooser *chooser, const struct ncx_reach *reach)
{
  const struct ncx_placement *placement = &chooser->plan->placement;
  struct ncx_traffic traffic;

  if (ncx_placement_sole_rank (placement) == NCX_NONE
      || chooser->plan->is_small)
    return true;

  struct ncx_reach read = *reach;
  read.write = false;
  ncx_traffic_sample (&traffic,
                      &(struct ncx_plan){ .reaches = &read, .reach_count = 1 },
                      chooser->binding);
  return ncx_traffic_under (&traffic, placement) <= traffic.bytes / 4;
}

static bool
is_written_field (const struct chooser *chooser, const struct ncx_reach *reach,
                  const struct ncx_array *array)
{
  return reach->write && array->is_field && leads_home (chooser, reach);
}

static bool
is_shared_field (const struct chooser *chooser, const struct ncx_reach *reach,
                 const struct ncx_array *array)
{
  (void)reach;
  return array->is_field
         && ncx_placement_sole_rank (&chooser->plan->placement) == NCX_NONE;
}

/* May the nest follow an output that is no field?  Its distribution is only
   what some earlier nest found handy, so it must also balance this one.  */

static bool
is_well_laid_output (const struct chooser *chooser,
                     const struct ncx_reach *reach,
                     const struct ncx_array *array)
{
  return reach->write && !chooser->plan->is_small
         && (array->grid.cuts[0].cycle
             || !ncx_balance_is_skewed (chooser->binding))
         && ncx_placement_is_balanced (&chooser->plan->placement,
                                       &chooser->binding->box);
}

/* May the nest follow a field even if one rank then runs it all?  That beats
   sending the data when there is little work, as in the search for a
   pivot.  */

static bool
is_lightly_used_field (const struct chooser *chooser,
                       const struct ncx_reach *reach,
                       const struct ncx_array *array)
{
  return array->is_field
         && (chooser->plan->is_small
             || chooser->work / NCX_WORK_PER_BYTE
                    <= ncx_segment_length (reach->addresses))
         && leads_home (chooser, reach);
}

/* Does PLACEMENT give each rank the run of points that an ordered nest needs,
   or the whole rows that a wavefront does?  */

static bool
keeps_order (const struct chooser *chooser,
             const struct ncx_placement *placement)
{
  int flags = chooser->binding->nest->flags;

  if (flags & NCX_NEST_ORDERED)
    return ncx_placement_keeps_order (placement);
  for (int k = 0; flags & NCX_NEST_WAVEFRONT && k < placement->count; k++)
    if (placement->sides[k].axis > 0)
      return false;
  return true;
}

/* Follow the first access that passes TEST, if there is one.  */

static bool
follow (const struct chooser *chooser, leader_test *test)
{
  struct ncx_placement *placement = &chooser->plan->placement;

  for (int i = 0; i < chooser->plan->reach_count; i++)
    {
      const struct ncx_reach *reach = &chooser->plan->reaches[i];
      for (const struct ncx_array *array = NULL;
           (array = ncx_reach_next (reach, array));)
        if (ncx_placement_follow (placement, chooser->binding, reach, array)
            && keeps_order (chooser, placement)
            && test (chooser, reach, array))
          return true;
    }
  return false;
}

static int
first_write (const struct chooser *chooser)
{
  for (int i = 0; i < chooser->plan->reach_count; i++)
    if (chooser->plan->reaches[i].write)
      return chooser->plan->reaches[i].access;
  return NCX_NONE;
}

/* Would making the outputs whole at once cost more than computing them, and
   than gathering the bytes of TRAFFIC?  */

static bool
is_cheaper_to_repeat (const struct chooser *chooser,
                      const struct ncx_traffic *traffic)
{
  int64_t cost = chooser->work / NCX_WORK_PER_BYTE + traffic->bytes;

  for (int i = 0; i < chooser->plan->reach_count; i++)
    {
      const struct ncx_reach *reach = &chooser->plan->reaches[i];
      if (reach->write && !ncx_adopt_can_track (reach)
          && cost < ncx_segment_length (reach->addresses))
        return ncx_settings.min_work > 0;
    }
  return false;
}

/* May PLACEMENT be tried?  A nest that is spread only because its data are
   may leave ranks idle, if all that it writes has homes to stay at.  */

static bool
is_fit (const struct chooser *chooser, const struct ncx_placement *placement)
{
  const struct ncx_plan *plan = chooser->plan;
  bool may_idle = plan->is_marginal;

  for (int i = 0; i < plan->reach_count && may_idle; i++)
    {
      const struct ncx_reach *reach = &plan->reaches[i];
      const struct ncx_array *array = ncx_reach_next (reach, NULL);
      may_idle = !reach->write
                 || (array
                     && ncx_segment_covers (ncx_array_addresses (array),
                                            reach->addresses));
    }
  return keeps_order (chooser, placement)
         && (may_idle
             || ncx_placement_is_balanced (placement, &chooser->binding->box));
}

/* Make OTHER the plan's placement if it clearly moves less.  */

static void
compare (const struct chooser *chooser, const struct ncx_traffic *traffic,
         const struct ncx_placement *other)
{
  int64_t moved = ncx_traffic_under (traffic, &chooser->plan->placement);
  int64_t saved = moved - ncx_traffic_under (traffic, other);

  if (saved > moved / SAVED_FRACTION && saved > traffic->bytes / NOISE_FRACTION
      && is_fit (chooser, other))
    chooser->plan->placement = *other;
}

/* Is the Ith reach the first in its array of those that WRITE as it does?  */

static bool
is_first_in_array (const struct ncx_plan *plan, int i)
{
  const struct ncx_array *array = ncx_reach_next (&plan->reaches[i], NULL);

  for (int k = i - 1; array && k >= 0; k--)
    if (plan->reaches[k].write == plan->reaches[i].write
        && !ncx_segment_is_empty (
            ncx_array_offsets (array, plan->reaches[k].addresses)))
      return false;
  return array;
}

/* Replace the first choice by one that moves fewer bytes, if there is one.
   Trips that differ in cost need the first for their balance.  */

static void
improve (const struct chooser *chooser, const struct ncx_traffic *traffic)
{
  const struct ncx_plan *plan = chooser->plan;
  struct ncx_binding *binding = chooser->binding;
  struct ncx_placement other;

  if (ncx_traffic_under (traffic, &plan->placement)
          <= traffic->bytes / NOISE_FRACTION
      || binding->cycle || ncx_balance_is_skewed (binding))
    return;
  for (int i = 0; i < plan->reach_count; i++)
    if (is_first_in_array (plan, i)
        && ncx_placement_follow (&other, binding, &plan->reaches[i],
                                 ncx_reach_next (&plan->reaches[i], NULL)))
      compare (chooser, traffic, &other);
  for (int axis = 0; axis < binding->nest->box_rank; axis++)
    if (binding->box.end[axis] >= plan->size)
      {
        ncx_placement_deal_axis (&other, binding, axis, first_write (chooser),
                                 plan->size);
        compare (chooser, traffic, &other);
      }
}

bool
ncx_choose_placement (struct ncx_plan *plan, struct ncx_binding *binding,
                      int64_t work)
{
  struct chooser chooser = { plan, binding, work };

  if (follow (&chooser, is_written_field)
      || follow (&chooser, is_shared_field))
    return true;

  bool follows_output = follow (&chooser, is_well_laid_output);
  if (!follows_output && follow (&chooser, is_lightly_used_field))
    return true;
  if (plan->is_small)
    return false;

  struct ncx_traffic traffic;
  ncx_traffic_sample (&traffic, plan, binding);
  if (!follows_output && is_cheaper_to_repeat (&chooser, &traffic))
    return false;
  if (!follows_output)
    ncx_placement_deal (&plan->placement, binding, first_write (&chooser),
                        plan->size);
  improve (&chooser, &traffic);
  return true;
}
