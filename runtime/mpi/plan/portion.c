/* Listing the points that a placement gives to one rank, or to a subgrid of
   ranks.  Each loop gets a set of counters, and the points are their product.
   A cyclic(2) distribution of 12 rows over 3 ranks gives rank 1 the counters
   {2, 3, 8, 9}, which make two boxes.  */

#include "mpi/plan/portion.h"

#include <stdlib.h>

struct ncx_subgrid
ncx_subgrid_of_rank (const struct ncx_placement *placement, int rank)
{
  struct ncx_subgrid subgrid = { 0 };

  for (int k = placement->count - 1; k >= 0; k--)
    {
      int parts = placement->sides[k].cut.parts;
      subgrid.sides[k]
          = (struct ncx_segment){ rank % parts, rank % parts + 1 };
      rank /= parts;
    }
  return subgrid;
}

/* Set COUNTERS to those below COUNT whose coordinate on SIDE is in PARTS.  A
   falling side is walked from its far end.  */

static void
walk_side (const struct ncx_placement_side *side, struct ncx_segment parts,
           int64_t count, struct ncx_set *counters)
{
  int64_t slope = llabs (side->slope);
  int64_t low = side->origin + ncx_least (0, side->slope * (count - 1));

  counters->count = 0;
  for (int64_t at = 0; at < count;)
    {
      struct ncx_segment run
          = ncx_cut_next (&side->cut, parts, low + slope * at);
      int64_t first = ncx_least (count, (run.low - low + slope - 1) / slope);
      at = ncx_least (count, (run.high - low + slope - 1) / slope);
      ncx_set_append (counters,
                      side->slope > 0
                          ? (struct ncx_segment){ first, at }
                          : (struct ncx_segment){ count - at, count - first });
    }
  ncx_set_sort (counters);
}

/* After how many counters a cyclic SIDE repeats, if that is plain.  */

static int64_t
side_period (const struct ncx_placement_side *side)
{
  const struct ncx_cut *cut = &side->cut;

  return cut->cycle && !cut->period && llabs (side->slope) == cut->stride
             ? cut->cycle * cut->parts
             : NCX_FAR;
}

/* As walk_side, but without a division for every run.  */

static void
side_counters (const struct ncx_placement_side *side, struct ncx_segment parts,
               int64_t count, struct ncx_set *counters)
{
  static struct ncx_set first;
  int64_t period = side_period (side);

  if (period >= count)
    {
      walk_side (side, parts, count, counters);
      return;
    }
  walk_side (side, parts, period, &first);
  counters->count = 0;
  for (int64_t start = 0; start < count; start += period)
    for (int64_t i = 0; i < first.count; i++)
      ncx_set_append (counters,
                      (struct ncx_segment){
                          start + first.runs[i].low,
                          ncx_least (count, start + first.runs[i].high) });
}

/* Does a side before the Kth follow the same axis?  */

static bool
shares_axis (const struct ncx_placement *placement, int k)
{
  for (int earlier = 0; earlier < k; earlier++)
    if (placement->sides[earlier].axis == placement->sides[k].axis)
      return true;
  return false;
}

void
ncx_portion_find (struct ncx_portion *portion,
                  const struct ncx_placement *placement,
                  const struct ncx_box *box, const struct ncx_subgrid *subgrid)
{
  static struct ncx_set counters;

  for (int d = 0; d < NCX_MAX_BOX_RANK; d++)
    {
      portion->counters[d].count = 0;
      ncx_set_add (&portion->counters[d],
                   (struct ncx_segment){ 0, box->end[d] });
    }
  for (int k = 0; k < placement->count; k++)
    {
      const struct ncx_placement_side *side = &placement->sides[k];
      int part = ncx_cut_coordinate (&side->cut, side->origin);
      if (side->axis != NCX_NONE)
        {
          side_counters (side, subgrid->sides[k], box->end[side->axis],
                         &counters);
          if (shares_axis (placement, k))
            ncx_set_intersect (&counters, &portion->counters[side->axis]);
          ncx_set_copy (&portion->counters[side->axis], &counters);
        }
      else if (part < subgrid->sides[k].low || part >= subgrid->sides[k].high)
        {
          portion->counters[0].count = 0;
          return;
        }
    }
}

int64_t
ncx_portion_count (const struct ncx_portion *portion)
{
  int64_t count = 1;

  for (int d = 0; d < NCX_MAX_BOX_RANK; d++)
    count *= portion->counters[d].count;
  return count;
}

struct ncx_box
ncx_portion_box (const struct ncx_portion *portion, int64_t index)
{
  struct ncx_box box;

  for (int d = NCX_MAX_BOX_RANK - 1; d >= 0; d--)
    {
      const struct ncx_set *counters = &portion->counters[d];
      int64_t run = 0;
      if (index < counters->count) /* Spare the usual cases a division.  */
        {
          run = index;
          index = 0;
        }
      else if (counters->count > 1)
        {
          run = index % counters->count;
          index /= counters->count;
        }
      box.first[d] = counters->runs[run].low;
      box.end[d] = counters->runs[run].high;
    }
  return box;
}

int64_t
ncx_portion_step (const struct ncx_portion *portion, struct ncx_box *box)
{
  const struct ncx_set *planes = &portion->counters[0];
  if (planes->count < 2 || ncx_portion_count (portion) != planes->count)
    return 0;

  int64_t first = planes->runs[0].low, step = planes->runs[1].low - first;
  for (int64_t i = 0; i < planes->count; i++)
    if (planes->runs[i].low != first + i * step
        || planes->runs[i].high != planes->runs[i].low + 1)
      return 0;
  *box = ncx_portion_box (portion, 0);
  box->end[0] = planes->runs[planes->count - 1].high;
  return step;
}

void
ncx_portion_unite (struct ncx_portion *portion,
                   const struct ncx_portion *other)
{
  bool was_empty = ncx_portion_count (portion) == 0;

  for (int d = 0; d < NCX_MAX_BOX_RANK && ncx_portion_count (other) > 0; d++)
    if (was_empty)
      ncx_set_copy (&portion->counters[d], &other->counters[d]);
    else
      ncx_set_unite (&portion->counters[d], &other->counters[d]);
}

int64_t
ncx_portion_points (const struct ncx_portion *portion)
{
  int64_t points = 1;

  for (int d = 0; d < NCX_MAX_BOX_RANK; d++)
    points *= ncx_set_size (&portion->counters[d]);
  return points;
}

void
ncx_portion_release (struct ncx_portion *portion)
{
  for (int d = 0; d < NCX_MAX_BOX_RANK; d++)
    ncx_set_release (&portion->counters[d]);
}
