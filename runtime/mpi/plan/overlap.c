/* Finding the points that a rank must repeat so that a series of nests needs
   no message in between, by composing their footprints backwards.

   What a subgrid needs of an array is kept as a shadow on each cut of its
   grid: a set of offsets, taken modulo the cut's period.  The need is all
   bytes that lie in every shadow, which is a few boxes of the array.  A read
   widens the shadows, and a write must run wherever it meets them all.  For a
   rank that is home to 10..19:

     last nest   c[i] = b[i - 1] + b[i + 1]   runs 10..19, needs b[9..20]
     before it   b[i] = a[i - 1] + a[i + 1]   runs 9..20, needs a[8..21]  */

#include "mpi/plan/overlap.h"

#include <stdlib.h>

#include "core/fatal.h"
#include "footprint/reach.h"

struct ncx_need
{
  const struct ncx_array *array;
  struct ncx_set shadows[NCX_MAX_FIELD_RANK];
  int64_t own_bytes;
  bool widened;
};

/* A write's shadow on one cut is FIRST, moved by SLOPE for each step of a
   counter below COUNT.  */
struct slide
{
  struct ncx_segment first;
  int64_t slope, count;
};

static const struct ncx_array *
array_of (const struct ncx_plan *plan, const struct ncx_use *use)
{
  return plan->roles[use->role].array;
}

/* Is ARRAY in blocks, on the process grid of PLACEMENT?  */

static bool
fits_grid (const struct ncx_array *array,
           const struct ncx_placement *placement)
{
  if (array->grid.count != placement->count)
    return false;
  for (int k = 0; k < placement->count; k++)
    if (array->grid.cuts[k].cycle
        || array->grid.cuts[k].parts != placement->sides[k].cut.parts)
      return false;
  return true;
}

/* Set *SLOPE to how far WRITE moves on CUT with each step along SIDE.  False
   if it does not just slide, or if it goes round more than once.  */

static bool
find_slope (const struct ncx_binding *binding, const struct ncx_use *write,
            const struct ncx_placement_side *side, const struct ncx_cut *cut,
            int64_t *slope)
{
  *slope = 0;
  if (side->axis == NCX_NONE)
    return true;
  if (!ncx_placement_slides (binding, write->reach.access, side->axis, slope))
    return false;
  if (cut->period)
    *slope %= cut->period;

  ncx_wide distance = (ncx_wide)*slope * (binding->box.end[side->axis] - 1);
  return ncx_max (distance, -distance)
         <= (cut->period ? cut->period : NCX_FAR / 4);
}

/* Can the points at which WRITE meets a need be found from its slopes
   alone?  */

static bool
admits_write (const struct ncx_plan *plan, const struct ncx_binding *binding,
              const struct ncx_use *write)
{
  const struct ncx_array *array = array_of (plan, write);
  int64_t slope;

  if (plan->roles[write->role].transient
      || !fits_grid (array, &plan->placement)
      || ncx_grid_has_moves (
          &array->grid, ncx_array_offsets (array, write->reach.addresses)))
    return false;
  for (int k = 0; k < plan->placement.count; k++)
    if (plan->placement.sides[k].cut.cycle
        || !find_slope (binding, write, &plan->placement.sides[k],
                        &array->grid.cuts[k], &slope))
      return false;
  return true;
}

bool
ncx_overlap_admits (const struct ncx_plan *plan,
                    const struct ncx_binding *binding)
{
  bool writes = false;

  for (int i = 0; i < plan->role_count; i++)
    if (plan->roles[i].twinned.count)
      return false;
  for (int u = 0; u < ncx_plan_all_uses (plan); u++)
    if (ncx_plan_use (plan, u)->reach.write)
      {
        if (!admits_write (plan, binding, ncx_plan_use (plan, u)))
          return false;
        writes = true;
      }
  return writes || binding->nest->results.count > 0;
}

bool
ncx_overlap_joins (const struct ncx_plan *a, const struct ncx_plan *b)
{
  if (a->placement.count != b->placement.count)
    return false;
  for (int k = 0; k < a->placement.count; k++)
    if (a->placement.sides[k].cut.parts != b->placement.sides[k].cut.parts)
      return false;
  return true;
}

void
ncx_overlap_begin (struct ncx_overlap *overlap,
                   const struct ncx_subgrid *subgrid)
{
  overlap->subgrid = *subgrid;
  overlap->count = 0;
}

/* All that a shadow on ARRAY's Kth cut can hold.  */

static struct ncx_segment
screen (const struct ncx_array *array, int k)
{
  int64_t period = array->grid.cuts[k].period;

  return (struct ncx_segment){ 0, period ? period : array->size };
}

static int64_t
needed_bytes (const struct ncx_need *need)
{
  int64_t bytes = need->array->size;

  for (int k = 0; k < need->array->grid.count; k++)
    bytes = (ncx_wide)bytes * ncx_set_size (&need->shadows[k])
            / screen (need->array, k).high;
  return bytes;
}

/* Start NEED with the bytes of ARRAY whose homes are in SUBGRID.  */

static void
start_need (struct ncx_need *need, const struct ncx_array *array,
            const struct ncx_subgrid *subgrid)
{
  need->array = array;
  need->widened = false;
  for (int k = 0; k < array->grid.count; k++)
    {
      struct ncx_cut unrolled = array->grid.cuts[k];
      unrolled.period = 0;
      need->shadows[k].count = 0;
      ncx_set_add (
          &need->shadows[k],
          ncx_segment_meet (ncx_cut_next (&unrolled, subgrid->sides[k], 0),
                            screen (array, k)));
    }
  need->own_bytes = needed_bytes (need);
}

static struct ncx_need *
need_of (struct ncx_overlap *overlap, const struct ncx_array *array)
{
  for (int i = 0; i < overlap->count; i++)
    if (overlap->needs[i].array == array)
      return &overlap->needs[i];
  if (overlap->count == overlap->capacity)
    {
      overlap->needs = ncx_reallocate (overlap->needs, ++overlap->capacity,
                                       sizeof *overlap->needs);
      overlap->needs[overlap->count] = (struct ncx_need){ 0 };
    }
  start_need (&overlap->needs[overlap->count], array, &overlap->subgrid);
  return &overlap->needs[overlap->count++];
}

bool
ncx_overlap_exceeds (const struct ncx_overlap *overlap, int64_t fraction,
                     int64_t spare)
{
  for (int i = 0; i < overlap->count; i++)
    {
      const struct ncx_need *need = &overlap->needs[i];
      if (need->widened
          && needed_bytes (need) - need->own_bytes
                 > need->array->size / fraction + spare)
        return true;
    }
  return false;
}

/* The shadow of SPAN on CUT of ARRAY.  It starts within the period, if there
   is one, but may end beyond it.  */

static struct ncx_segment
shadow_of (const struct ncx_span *span, const struct ncx_array *array,
           const struct ncx_cut *cut)
{
  int64_t low = (int64_t)(span->start - array->base), width = span->size;

  for (int d = 0; d < span->rank; d++)
    if (!cut->period || span->repeat[d].stride % cut->period != 0)
      width += span->repeat[d].stride * (span->repeat[d].count - 1);
  if (cut->period)
    {
      low = ncx_floor_modulo (low, cut->period);
      width = ncx_least (width, cut->period);
    }
  return (struct ncx_segment){ low, low + width };
}

static void
widen_shadow (struct ncx_need *need, int k, struct ncx_segment run)
{
  run = ncx_segment_meet (run, screen (need->array, k));
  if (ncx_segment_is_empty (run) || ncx_set_covers (&need->shadows[k], run))
    return;
  ncx_set_add (&need->shadows[k], run);
  need->widened = true;
}

static void
add_span (struct ncx_need *need, const struct ncx_span *span)
{
  struct ncx_extent hull = ncx_span_hull (span);

  if (ncx_segment_is_empty (ncx_array_offsets (
          need->array, ncx_addresses (hull.low, hull.high))))
    return;
  for (int k = 0; k < need->array->grid.count; k++)
    {
      const struct ncx_cut *cut = &need->array->grid.cuts[k];
      struct ncx_segment run = shadow_of (span, need->array, cut);
      widen_shadow (need, k, run);
      widen_shadow (need, k,
                    (struct ncx_segment){ run.low - cut->period,
                                          run.high - cut->period });
    }
}

/* Widen NEED by what ACCESS reads at the points of PORTION.  */

static void
add_read (struct ncx_need *need, struct ncx_binding *binding, int access,
          const struct ncx_portion *portion)
{
  struct ncx_footprint footprint;

  for (int64_t i = 0; i < ncx_portion_count (portion); i++)
    {
      struct ncx_box box = ncx_portion_box (portion, i);
      ncx_footprint_find (binding, access, &box, &footprint);
      for (int s = 0; s < footprint.count; s++)
        add_span (need, &footprint.spans[s]);
    }
}

/* Add to COUNTERS those at which SLIDE meets RUN.  */

static void
add_meetings (struct ncx_set *counters, struct slide slide,
              struct ncx_segment run)
{
  /* It does when the distance moved is above LEAST and below MOST.  */
  int64_t least = run.low - slide.first.high,
          most = run.high - slide.first.low;
  struct ncx_segment all = { 0, slide.count }, met = all;
  int64_t pace = llabs (slide.slope);

  if (slide.slope != 0)
    met = (struct ncx_segment){
      ncx_floor_divide (slide.slope > 0 ? least : -most, pace) + 1,
      ncx_floor_divide ((slide.slope > 0 ? most : -least) - 1, pace) + 1
    };
  else if (least >= 0 || most <= 0)
    return;
  ncx_set_add (counters, ncx_segment_meet (met, all));
}

/* A slide starts within the period, is at most as wide, and moves at most as
   far, so four copies of the SHADOW are enough.  */

static void
add_meetings_round (struct ncx_set *counters, struct slide slide,
                    const struct ncx_set *shadow, int64_t period)
{
  for (int turn = period ? -1 : 0; turn <= (period ? 2 : 0); turn++)
    for (int64_t i = 0; i < shadow->count; i++)
      add_meetings (
          counters, slide,
          (struct ncx_segment){ shadow->runs[i].low + turn * period,
                                shadow->runs[i].high + turn * period });
}

/* Set COUNTERS to those along SIDE at which WRITE meets the Kth shadow of
   NEED. A side without an axis has the one counter 0.  The first slice stands
   for all, so it must not be clipped to its object.  */

static void
find_meetings (struct ncx_set *counters, struct ncx_binding *binding,
               const struct ncx_use *write,
               const struct ncx_placement_side *side,
               const struct ncx_need *need, int k)
{
  const struct ncx_cut *cut = &need->array->grid.cuts[k];
  struct ncx_box box = binding->box;
  struct slide slide = { .count = 1 };
  struct ncx_footprint footprint;

  find_slope (binding, write, side, cut, &slide.slope);
  if (side->axis != NCX_NONE)
    {
      slide.count = box.end[side->axis];
      box.end[side->axis] = 1;
    }
  ncx_footprint_within (&(struct ncx_scope){ .binding = binding, .box = &box },
                        write->reach.access, NCX_ALL_MEMORY, &footprint);
  counters->count = 0;
  if (footprint.unbounded)
    ncx_set_add (counters, (struct ncx_segment){ 0, slide.count });
  for (int s = 0; s < footprint.count; s++)
    {
      slide.first = shadow_of (&footprint.spans[s], need->array, cut);
      add_meetings_round (counters, slide, &need->shadows[k], cut->period);
    }
}

/* Widen PORTION by the points at which WRITE may meet NEED.  */

static void
add_writers (struct ncx_portion *portion,
             const struct ncx_placement *placement,
             struct ncx_binding *binding, const struct ncx_use *write,
             const struct ncx_need *need)
{
  static struct ncx_portion writers;
  static struct ncx_set counters;

  for (int d = 0; d < NCX_MAX_BOX_RANK; d++)
    {
      struct ncx_segment all = { 0, binding->box.end[d] };
      struct ncx_set view = ncx_set_view (&all);
      ncx_set_copy (&writers.counters[d], &view);
    }
  for (int k = 0; k < placement->count; k++)
    {
      const struct ncx_placement_side *side = &placement->sides[k];
      find_meetings (&counters, binding, write, side, need, k);
      if (counters.count == 0)
        return;
      if (side->axis != NCX_NONE)
        ncx_set_intersect (&writers.counters[side->axis], &counters);
    }
  ncx_portion_unite (portion, &writers);
}

/* The placement's own points include all that write at home.  As long as no
   others run, a read that is at home asks for nothing new.  */

void
ncx_overlap_step_back (struct ncx_overlap *overlap,
                       const struct ncx_plan *plan,
                       struct ncx_binding *binding,
                       struct ncx_portion *portion)
{
  bool plain = true;

  ncx_portion_find (portion, &plan->placement, &binding->box,
                    &overlap->subgrid);
  for (int u = 0; u < ncx_plan_all_uses (plan); u++)
    {
      const struct ncx_use *use = ncx_plan_use (plan, u);
      if (!use->reach.write)
        continue;

      const struct ncx_need *need = need_of (overlap, array_of (plan, use));
      if (need->widened || u < plan->use_count)
        {
          add_writers (portion, &plan->placement, binding, use, need);
          plain = false;
        }
    }
  for (int u = 0; u < (plain ? plan->use_count : ncx_plan_all_uses (plan));
       u++)
    {
      const struct ncx_use *use = ncx_plan_use (plan, u);
      if (!use->reach.write
          && fits_grid (array_of (plan, use), &plan->placement))
        add_read (need_of (overlap, array_of (plan, use)), binding,
                  use->reach.access, portion);
    }
}
