/* Find the few iterations that all of a pair's conflicts go through.  In

       for (i = 0; i < n; i++)
         for (j = 0; j < n; j++)
           a[i][j] |= a[k][j];

   only iteration k writes what the others read.  If it runs after those before
   it and before those after it, each half is free of conflicts.  Bisection on
   the hull of the moving access finds it.  */

#include "footprint/prover.h"

/* At most this fraction of the iterations may run in order, or else one.  */
enum
{
  PIVOT_SHARE = 16
};

/* What ACCESS may touch in the outermost loop's trips from FIRST to END.  */

static struct ncx_extent
hull_over (const struct ncx_prover *prover, int access, int64_t first,
           int64_t end)
{
  struct ncx_box box = prover->binding->box;
  struct ncx_scope scope = { .binding = prover->binding, .box = &box };
  struct ncx_footprint footprint;
  box.first[0] = first;
  box.end[0] = end;
  ncx_footprint_within (&scope, access,
                        ncx_access_object (prover->binding, access, false),
                        &footprint);
  return footprint.unbounded ? NCX_ALL_MEMORY : footprint.hull;
}

/* How many trips at the start of the loop, or else at its end, keep ACCESS
   away from BYTES.  */

static int64_t
count_clear (const struct ncx_prover *prover, int access,
             struct ncx_extent bytes, bool at_start)
{
  int64_t trips = prover->binding->box.end[0], clear = 0, blocked = trips;
  while (blocked - clear > 1)
    {
      int64_t middle = clear + (blocked - clear) / 2;
      struct ncx_extent hull
          = at_start ? hull_over (prover, access, 0, middle)
                     : hull_over (prover, access, trips - middle, trips);
      *(ncx_extent_overlaps (hull, bytes) ? &blocked : &clear) = middle;
    }
  return clear;
}

/* If FIXED spans the same bytes in every trip, make pivots of the trips in
   which MOVING reaches them.  */

static bool
add_pivots (struct ncx_prover *prover, int moving, int fixed)
{
  int64_t trips = prover->binding->box.end[0];
  struct ncx_extent bytes = hull_over (prover, fixed, 0, trips);
  struct ncx_extent at_first = hull_over (prover, fixed, 0, 1);
  if (bytes.low != at_first.low || bytes.high != at_first.high
      || ncx_extent_is_everything (bytes))
    return false;

  struct ncx_pivots *known = &prover->verdict.pivots;
  struct ncx_pivots found
      = { count_clear (prover, moving, bytes, true),
          trips - count_clear (prover, moving, bytes, false) };
  if (found.first >= found.end)
    return false;
  if (known->end)
    found = (struct ncx_pivots){ ncx_min (found.first, known->first),
                                 ncx_max (found.end, known->end) };
  if (found.end - found.first > ncx_max (1, trips / PIVOT_SHARE))
    return false;
  *known = found;
  return true;
}

/* Ranks do not split a nest with results, and a reordered sum must not depend
   on the target.  */

bool
ncx_prover_find_pivots (struct ncx_prover *prover, int first, int second)
{
  return !(prover->binding->nest->flags
           & (NCX_NEST_REORDERS | NCX_NEST_WAVEFRONT))
         && prover->binding->box.end[0] > 2
         && (add_pivots (prover, first, second)
             || add_pivots (prover, second, first));
}
