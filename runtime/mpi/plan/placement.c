/* Choosing which rank runs each point of a nest, by the owner-computes rule.

   A placement follows one access: its address is taken as linear in the
   counters, and each side of the array's process grid is tied to the loop that
   moves fastest through it.  If a has blocks of 25 rows, then a[i + 1][j] puts
   point (i, j) on rank (i + 1) / 25.  With no array to follow, one loop is
   dealt out in blocks, or cyclically if its trips differ in cost.

   The reverse, ncx_placement_mirror, distributes an array so that a given
   write is at home.  */

#include "mpi/plan/placement.h"

#include <stdlib.h>

#include "footprint/forms.h"
#include "mpi/plan/choice/balance.h"

/* Chunks for each rank of a nest whose points differ in cost.  */
enum
{
  UNEVEN_CHUNKS = 64
};

/* No line through memory is longer, so that sums along one cannot overflow. */
static const int64_t longest_line = INT64_C (1) << 52;

/* Sets of box axes: those that FORM names, and those that reach it through
   other axes, whose own sets are in MASKS.  */
struct dependence
{
  unsigned direct, bent;
};

static struct dependence
form_dependence (const struct ncx_nest *nest, struct ncx_form form,
                 const unsigned *masks)
{
  const struct ncx_term *terms = NCX_TABLE (nest, struct ncx_term, terms);
  struct dependence found = { 0, 0 };

  for (int i = form.first; i < form.first + form.count; i++)
    if (terms[i].axis >= nest->box_rank)
      found.bent |= masks[terms[i].axis];
    else if (terms[i].axis != NCX_NONE)
      found.direct |= 1U << terms[i].axis;
  return found;
}

static unsigned
form_mask (const struct ncx_nest *nest, struct ncx_form form,
           const unsigned *masks)
{
  struct dependence found = form_dependence (nest, form, masks);

  return found.direct | found.bent;
}

static unsigned
axis_mask (const struct ncx_nest *nest, int index, const unsigned *masks)
{
  const struct ncx_axis *axis
      = &NCX_TABLE (nest, struct ncx_axis, axes)[index];
  int table = ncx_reach_table (nest, index);

  if (table != NCX_NONE)
    return form_mask (nest, ncx_nest_access (nest, table)->address, masks);
  return form_mask (nest, axis->a, masks) | form_mask (nest, axis->b, masks)
         | form_mask (nest, axis->c, masks);
}

/* The box axes on which the bytes of the access INDEX depend.  */

static struct dependence
access_dependence (const struct ncx_nest *nest, int index)
{
  const struct ncx_axis *axes = NCX_TABLE (nest, struct ncx_axis, axes);
  const struct ncx_access *access = ncx_nest_access (nest, index);
  unsigned masks[NCX_MAX_AXES] = { 0 };

  for (int axis = nest->box_rank; axis < nest->axes.count; axis++)
    masks[axis] = axis_mask (nest, axis, masks);

  struct dependence found = form_dependence (nest, access->address, masks);
  found.bent |= form_mask (nest, access->size, masks);
  for (int loop = access->loop; loop != NCX_NONE; loop = axes[loop].loop)
    found.bent |= masks[loop];
  return found;
}

static int64_t
direct_slope (const struct ncx_binding *binding, int access, int axis)
{
  return ncx_binding_slope (
      binding, ncx_nest_access (binding->nest, access)->address, axis);
}

bool
ncx_placement_slides (const struct ncx_binding *binding, int access, int axis,
                      int64_t *slope)
{
  *slope = direct_slope (binding, access, axis);
  return !(access_dependence (binding->nest, access).bent & 1U << axis);
}

static struct ncx_box
slice (struct ncx_box box, int axis, int64_t counter)
{
  box.first[axis] = counter;
  box.end[axis] = counter + 1;
  return box;
}

/* Find the lowest address that ACCESS touches at the point whose counter on
   AXIS is COUNTER, and whose others are zero.  */

static bool
lowest_at (struct ncx_binding *binding, int access, int axis, int64_t counter,
           uintptr_t *address)
{
  struct ncx_box corner = { { 0, 0, 0 }, { 1, 1, 1 } };
  struct ncx_box point = slice (corner, axis, counter);
  struct ncx_footprint footprint;

  ncx_footprint_find (binding, access, &point, &footprint);
  *address = footprint.hull.low;
  return !footprint.unbounded && footprint.count > 0;
}

/* The address of ACCESS at the first point, even if it does not happen.  */

static uintptr_t
origin_of (struct ncx_binding *binding, int access)
{
  int64_t last = binding->box.end[0] - 1;
  uintptr_t address;

  if (lowest_at (binding, access, 0, 0, &address))
    return address;
  if (lowest_at (binding, access, 0, last, &address))
    return address - (uintptr_t)direct_slope (binding, access, 0) * last;
  return ncx_binding_constant (
      binding, ncx_nest_access (binding->nest, access)->address);
}

/* How far ACCESS moves, on average, with each step of AXIS.  That is measured
   if it goes through another axis, as in a blocked loop.  */

static int64_t
mean_slope (struct ncx_binding *binding, int access, int axis, unsigned bent)
{
  int64_t slope = direct_slope (binding, access, axis);
  int64_t last = binding->box.end[axis] - 1;
  uintptr_t from, to;

  if (last == 0)
    return 0;
  if (slope == 0 && bent & 1U << axis
      && lowest_at (binding, access, axis, 0, &from)
      && lowest_at (binding, access, axis, last, &to))
    slope = (int64_t)(to - from) / last;
  return slope > longest_line / last || slope < -longest_line / last ? 0
                                                                     : slope;
}

/* Do all points of BOX have the same coordinate on SIDE?  */

static bool
stands_still (const struct ncx_placement_side *side, const struct ncx_box *box)
{
  int64_t last = side->origin + side->slope * (box->end[side->axis] - 1);
  int64_t low = ncx_least (side->origin, last);
  int part = ncx_cut_coordinate (&side->cut, low);

  return ncx_cut_next (&side->cut, (struct ncx_segment){ part, part + 1 }, low)
             .high
         > ncx_most (side->origin, last);
}

/* The side for CUT follows the axis that moves fastest through it.  */

static struct ncx_placement_side
side_through (const struct ncx_cut *cut, const struct ncx_box *box,
              int64_t origin, const int64_t *slopes)
{
  struct ncx_placement_side side = { *cut, NCX_NONE, origin, 0 };

  for (int d = 0; d < NCX_MAX_BOX_RANK; d++)
    {
      int64_t slope = cut->period ? slopes[d] % cut->period : slopes[d];
      if (llabs (slope) > llabs (side.slope))
        side = (struct ncx_placement_side){ *cut, d, origin, slope };
    }
  if (side.axis != NCX_NONE && stands_still (&side, box))
    side = (struct ncx_placement_side){ *cut, NCX_NONE, origin, 0 };
  return side;
}

bool
ncx_placement_follow (struct ncx_placement *placement,
                      struct ncx_binding *binding,
                      const struct ncx_reach *reach,
                      const struct ncx_array *array)
{
  const struct ncx_forms *forms = ncx_binding_forms (binding);
  unsigned bent = access_dependence (binding->nest, reach->access).bent;
  int64_t slopes[NCX_MAX_BOX_RANK] = { 0 };

  if (forms->accesses[reach->access].needs & forms->loads & ~forms->bounded)
    return false;
  for (int d = 0; d < binding->nest->box_rank; d++)
    {
      slopes[d] = mean_slope (binding, reach->access, d, bent);
      if (slopes[d] == 0 && bent & 1U << d && binding->box.end[d] > 1)
        return false;
    }

  int64_t origin = origin_of (binding, reach->access) - array->base;
  if (origin > longest_line || origin < -longest_line
      || (!(slopes[0] || slopes[1] || slopes[2]) && binding->points > 1))
    return false;
  placement->count = array->grid.count;
  for (int k = 0; k < placement->count; k++)
    placement->sides[k]
        = side_through (&array->grid.cuts[k], &binding->box, origin, slopes);
  return true;
}

/* The outermost axis that has a point for every rank, or else the longest.  */

static int
axis_to_deal (const struct ncx_binding *binding, int size)
{
  const int64_t *counts = binding->box.end;
  int axis = 0;

  if (binding->nest->flags & (NCX_NEST_ORDERED | NCX_NEST_WAVEFRONT))
    return 0;
  for (int d = 1; d < NCX_MAX_BOX_RANK && counts[axis] < size; d++)
    if (counts[d] > counts[axis])
      axis = d;
  return axis;
}

void
ncx_placement_deal (struct ncx_placement *placement,
                    struct ncx_binding *binding, int guide, int size)
{
  ncx_placement_deal_axis (placement, binding, axis_to_deal (binding, size),
                           guide, size);
}

void
ncx_placement_deal_axis (struct ncx_placement *placement,
                         struct ncx_binding *binding, int axis, int guide,
                         int size)
{
  int64_t count = binding->box.end[axis];
  struct ncx_placement_side side
      = { { .stride = 1, .extent = count, .parts = size }, axis, 0, 1 };

  if (!(binding->nest->flags & NCX_NEST_ORDERED))
    {
      if (binding->cycle)
        side.cut.cycle
            = binding->cycle < (count - 1) / size + 1 ? binding->cycle : 0;
      else if (ncx_balance_is_skewed (binding))
        side.cut.cycle = ncx_most (1, count / size / UNEVEN_CHUNKS);
      if (guide != NCX_NONE && direct_slope (binding, guide, axis) < 0)
        side = (struct ncx_placement_side){ side.cut, axis, count - 1, -1 };
    }
  placement->count = 1;
  placement->sides[0] = side;
}

bool
ncx_placement_equal (const struct ncx_placement *a,
                     const struct ncx_placement *b)
{
  for (int k = 0; k < a->count && k < b->count; k++)
    {
      const struct ncx_placement_side *x = &a->sides[k], *y = &b->sides[k];
      if (!ncx_cut_equal (&x->cut, &y->cut) || x->axis != y->axis
          || x->origin != y->origin || x->slope != y->slope)
        return false;
    }
  return a->count == b->count;
}

int
ncx_placement_rank (const struct ncx_placement *placement,
                    const int64_t *counters)
{
  int rank = 0;

  for (int k = 0; k < placement->count; k++)
    {
      const struct ncx_placement_side *side = &placement->sides[k];
      int64_t offset = side->origin;
      if (side->axis != NCX_NONE)
        offset += side->slope * counters[side->axis];
      rank = rank * side->cut.parts + ncx_cut_coordinate (&side->cut, offset);
    }
  return rank;
}

int
ncx_placement_sole_rank (const struct ncx_placement *placement)
{
  for (int k = 0; k < placement->count; k++)
    if (placement->sides[k].axis != NCX_NONE)
      return NCX_NONE;
  return ncx_placement_rank (placement, (int64_t[NCX_MAX_BOX_RANK]){ 0 });
}

bool
ncx_placement_is_balanced (const struct ncx_placement *placement,
                           const struct ncx_box *box)
{
  for (int k = 0; k < placement->count; k++)
    {
      const struct ncx_placement_side *side = &placement->sides[k];
      if (side->axis == NCX_NONE
          || llabs (side->slope) * box->end[side->axis] / side->cut.stride
                 < side->cut.extent * 3 / 4)
        return false;
    }
  return true;
}

bool
ncx_placement_keeps_order (const struct ncx_placement *placement)
{
  const struct ncx_placement_side *side = &placement->sides[0];

  return ncx_placement_sole_rank (placement) != NCX_NONE
         || (placement->count == 1 && side->axis == 0 && side->slope > 0
             && !side->cut.cycle && !side->cut.period);
}

bool
ncx_placement_is_common (const struct ncx_placement *placement,
                         const struct ncx_nest *nest, int access)
{
  struct dependence found = access_dependence (nest, access);

  for (int k = 0; k < placement->count; k++)
    if (placement->sides[k].axis != NCX_NONE
        && (found.direct | found.bent) & 1U << placement->sides[k].axis)
      return false;
  return ncx_placement_sole_rank (placement) == NCX_NONE;
}

/* Do A and B deal out indices alike, and wrap round at the same one?  */

static bool
deal_alike (const struct ncx_cut *a, const struct ncx_cut *b)
{
  return a->extent == b->extent && a->cycle == b->cycle && a->parts == b->parts
         && a->period % a->stride == 0 && b->period % b->stride == 0
         && a->period / a->stride == b->period / b->stride
         && (!a->period || a->shift == b->shift);
}

static bool
span_has_index (const struct ncx_span *span, uintptr_t base,
                const struct ncx_cut *cut, int64_t index)
{
  int64_t low = span->start - base, width = span->size;

  for (int d = 0; d < span->rank; d++)
    if (!cut->period || span->repeat[d].stride % cut->period != 0)
      width += span->repeat[d].stride * (span->repeat[d].count - 1);
  return width <= cut->stride && ncx_cut_index (cut, low) == index
         && ncx_cut_index (cut, low + width - 1) == index;
}

/* Does ACCESS, where SIDE's counter is COUNTER, stay at SIDE's index in the
   CUT of the array at BASE?  */

static bool
slice_is_at_home (const struct ncx_placement_side *side, int64_t counter,
                  struct ncx_binding *binding, int access, uintptr_t base,
                  const struct ncx_cut *cut)
{
  int64_t index
      = ncx_cut_index (&side->cut, side->origin + side->slope * counter);
  struct ncx_box box = side->axis == NCX_NONE
                           ? binding->box
                           : slice (binding->box, side->axis, counter);
  struct ncx_footprint footprint;

  ncx_footprint_find (binding, access, &box, &footprint);
  for (int i = 0; i < footprint.count; i++)
    if (!span_has_index (&footprint.spans[i], base, cut, index))
      return false;
  return footprint.count > 0;
}

/* Does ACCESS stay at the home of its point, along one side of the grid?  One
   slice tells for all if the access only slides along, by as many indices as
   the side.  Both ends are tried, as one may have been clipped.  */

static bool
side_is_at_home (const struct ncx_placement_side *side,
                 struct ncx_binding *binding, int access, uintptr_t base,
                 const struct ncx_cut *cut)
{
  if (!deal_alike (&side->cut, cut)
      || !slice_is_at_home (side, 0, binding, access, base, cut))
    return false;
  if (side->axis == NCX_NONE)
    return true;

  int64_t slope;
  return ncx_placement_slides (binding, access, side->axis, &slope)
         && slope % cut->stride == 0 && side->slope % side->cut.stride == 0
         && slope / cut->stride == side->slope / side->cut.stride
         && slice_is_at_home (side, binding->box.end[side->axis] - 1, binding,
                              access, base, cut);
}

bool
ncx_placement_is_at_home (const struct ncx_placement *placement,
                          struct ncx_binding *binding, int access,
                          const struct ncx_array *array)
{
  if (array->grid.count != placement->count)
    return false;
  for (int k = 0; k < placement->count; k++)
    if (!side_is_at_home (&placement->sides[k], binding, access, array->base,
                          &array->grid.cuts[k]))
      return false;
  return true;
}

/* The least stride above STRIDE at which ACCESS repeats for one counter on
   AXIS, as in a column; or zero.  */

static int64_t
outer_stride (struct ncx_binding *binding, int access, int axis,
              int64_t stride)
{
  struct ncx_box box = slice (binding->box, axis, 0);
  struct ncx_footprint footprint;

  ncx_footprint_find (binding, access, &box, &footprint);
  for (int d = 0; footprint.count > 0 && d < footprint.spans[0].rank; d++)
    if (footprint.spans[0].repeat[d].stride > stride)
      return footprint.spans[0].repeat[d].stride;
  return 0;
}

/* Set CUT so that ACCESS is at home along SIDE.  That can be done if the side
   takes one index for each step of the access.  */

static bool
mirror_side (const struct ncx_placement_side *side,
             struct ncx_binding *binding, int access, uintptr_t base,
             struct ncx_cut *cut)
{
  int64_t slope = side->axis == NCX_NONE
                      ? 0
                      : mean_slope (binding, access, side->axis, ~0U);
  int64_t origin = origin_of (binding, access) - base;

  if (slope == 0 || llabs (origin) > longest_line
      || side->slope != (slope > 0 ? side->cut.stride : -side->cut.stride))
    return false;
  *cut = side->cut;
  cut->stride = llabs (slope);
  cut->period = outer_stride (binding, access, side->axis, cut->stride);
  cut->shift += ncx_cut_index (&side->cut, side->origin)
                - ncx_cut_index (cut, origin);
  return true;
}

void
ncx_placement_mirror (const struct ncx_placement *placement,
                      struct ncx_binding *binding, int access,
                      struct ncx_segment addresses, int size,
                      struct ncx_grid *grid)
{
  int64_t bytes = addresses.high - addresses.low;
  int sole = ncx_placement_sole_rank (placement);

  for (grid->count = 0; grid->count < placement->count; grid->count++)
    if (!mirror_side (&placement->sides[grid->count], binding, access,
                      addresses.low, &grid->cuts[grid->count]))
      {
        grid->count = 1;
        grid->cuts[0] = (struct ncx_cut){
          .stride = sole == NCX_NONE ? (bytes + size - 1) / size : bytes,
          .shift = sole == NCX_NONE ? 0 : sole,
          .extent = size,
          .parts = size
        };
        return;
      }
}
