/* Proving that two accesses do not conflict, where the compiler could not.
   These methods are tried in order of cost, until one settles it:

     1. Their hulls over the whole nest are disjoint.
     2. The compiler proved it under guards, and those hold (guard.c).
     3. The integer test on the strides (conflict.c).
     4. Tighter hulls, clipped to the heap blocks that they lie in (objects.c).
     5. Steps 3 and 4 with the bounds of the index tables (tables.c), or the
        order of a table of offsets (offsets.c).
     6. Listing what every iteration touches (inspect.c), first by whole tables
        of rows and then row by row.  */

#include "footprint/offsets.h"
#include "footprint/prover.h"
#include "footprint/walk.h"

/* What is still to be shown: that the accesses never meet, or that they do not
   at each of LEVELS.  */
struct claim
{
  int accesses[2];
  uint64_t levels;
  bool anywhere;
};

static struct ncx_extent
rough_hull (const struct ncx_prover *prover, int index, bool registry)
{
  const struct ncx_bound_access *access = &prover->forms->accesses[index];
  if (access->domain & prover->empty_loops)
    return (struct ncx_extent){ 0, 0 };
  return ncx_walk_extent (
      access, prover->survey,
      ncx_access_object (prover->binding, index, registry));
}

static bool
roughly_apart (const struct ncx_prover *prover, const struct claim *claim,
               bool registry)
{
  return !ncx_extent_overlaps (
      rough_hull (prover, claim->accesses[0], registry),
      rough_hull (prover, claim->accesses[1], registry));
}

static struct ncx_extent
tight_hull (const struct ncx_prover *prover, int access, bool registry)
{
  struct ncx_footprint footprint;
  ncx_footprint_within (&prover->tables.scope, access,
                        ncx_access_object (prover->binding, access, registry),
                        &footprint);
  return footprint.hull;
}

static bool
tightly_apart (const struct ncx_prover *prover, const struct claim *claim,
               bool registry)
{
  return claim->accesses[0] != claim->accesses[1]
         && !ncx_extent_overlaps (
             tight_hull (prover, claim->accesses[0], registry),
             tight_hull (prover, claim->accesses[1], registry));
}

static bool
guards_hold (struct ncx_prover *prover, const struct ncx_pair *pair)
{
  for (int k = 0; k < pair->guard_count; k++)
    if (ncx_prover_guard (prover, pair->first_guard + k))
      return false;
  return true;
}

/* Run the integer test, and remove from CLAIM the levels that it proves.  */

static enum ncx_answer
solve (const struct ncx_prover *prover, struct claim *claim)
{
  const struct ncx_scope *scope = &prover->tables.scope;
  int first = claim->accesses[0], second = claim->accesses[1];
  if (claim->anywhere)
    return ncx_conflict_solve (scope, prover->survey, first, second, NCX_NONE);

  for (uint64_t rest = claim->levels; rest; rest &= rest - 1)
    {
      int level = ncx_axis_first (rest);
      enum ncx_answer answer
          = ncx_conflict_solve (scope, prover->survey, first, second, level);
      if (answer == NCX_YES)
        return NCX_YES;
      if (answer == NCX_NO)
        claim->levels &= ~ncx_axis_bit (level);
    }
  return claim->levels ? NCX_MAYBE : NCX_NO;
}

/* Is it better to try first whether the accesses of CLAIM never meet, as two
   arrays do not?  That takes one listing of their rows.  So does a level that
   selects rows, while one within them lists every point.  */

static bool
may_differ_by_rows (const struct ncx_forms *forms, const struct claim *claim)
{
  uint64_t selecting = ~UINT64_C (0);
  for (int k = 0; k < 2; k++)
    selecting &= ncx_forms_closure (
        forms, forms->accesses[claim->accesses[k]].needs & forms->loads);
  return claim->accesses[0] != claim->accesses[1]
         && (__builtin_popcountll (claim->levels) > 1
             || claim->levels & ~(selecting | ncx_axis_bit (0)));
}

static enum ncx_fallback
inspect (struct ncx_prover *prover, struct claim *claim)
{
  struct ncx_inspector *inspector = &prover->inspector;
  const int *accesses = claim->accesses;
  if (claim->levels & ncx_axis_bit (0)
      && ncx_conflict_shows_early (inspector, accesses))
    return NCX_FALLBACK_OVERLAP;
  if (accesses[0] != accesses[1]
      && ncx_conflict_rule_out (inspector, accesses, NCX_NONE))
    return NCX_FALLBACK_NONE;
  if (claim->levels & ncx_axis_bit (0)
      && ncx_conflict_rule_out (inspector, accesses, 0))
    claim->levels &= ~ncx_axis_bit (0);

  enum ncx_fallback fallback = NCX_FALLBACK_NONE;
  if (claim->anywhere || may_differ_by_rows (prover->forms, claim))
    {
      fallback = ncx_conflict_inspect (inspector, accesses, NCX_NONE);
      if (claim->anywhere || fallback != NCX_FALLBACK_OVERLAP)
        return fallback;
    }

  fallback = NCX_FALLBACK_NONE;
  for (uint64_t rest = claim->levels; rest && !fallback; rest &= rest - 1)
    fallback
        = ncx_conflict_inspect (inspector, accesses, ncx_axis_first (rest));
  return fallback;
}

/* Could the registry say more about ACCESS than the nest does?  */

static bool
wants_registry (const struct ncx_prover *prover, int index)
{
  const struct ncx_access *access
      = ncx_binding_access (prover->binding, index);
  return access->flags & NCX_ACCESS_ANCHORED && access->object_size <= 0
         && (access->flags & NCX_ACCESS_CONDITIONAL
             || prover->forms->accesses[index].needs & ~prover->forms->loops);
}

/* Take the outermost level out of CLAIM if a table of offsets settles it.  Is
   nothing left?  */

static bool
apart_by_offsets (struct ncx_prover *prover, struct claim *claim)
{
  if (!(claim->levels & ncx_axis_bit (0)))
    return false;
  int load = ncx_offsets_find (prover->binding, claim->accesses[0],
                               claim->accesses[1]);
  if (load != NCX_NONE && ncx_tables_ascend (&prover->tables, load))
    claim->levels &= ~ncx_axis_bit (0);
  return !claim->levels;
}

/* Steps 4 to 6, which consult the heap's registry and the contents of memory.
   A verdict that rests on either is not cached.  */

static enum ncx_fallback
look_further (struct ncx_prover *prover, struct claim *claim)
{
  const struct ncx_bound_access *accesses = prover->forms->accesses;
  bool registry = wants_registry (prover, claim->accesses[0])
                  || wants_registry (prover, claim->accesses[1]);
  if (registry)
    {
      prover->verdict.lasting = false;
      prover->inspector.registry = true;
      if (roughly_apart (prover, claim, true))
        return NCX_FALLBACK_NONE;
    }
  if (tightly_apart (prover, claim, registry))
    return NCX_FALLBACK_NONE;

  uint64_t needs = accesses[claim->accesses[0]].needs
                   | accesses[claim->accesses[1]].needs
                   | ncx_forms_closure (prover->forms, claim->levels);
  if (needs & prover->forms->loads)
    {
      ncx_prover_rely_on (prover, needs);
      ncx_tables_scan (&prover->tables, needs);
      if (tightly_apart (prover, claim, true)
          || solve (prover, claim) == NCX_NO
          || apart_by_offsets (prover, claim))
        return NCX_FALLBACK_NONE;
      if (claim->levels & ncx_axis_bit (0)
          && ncx_tables_find_distinct (
              &prover->tables, accesses[claim->accesses[0]].address.axes
                                   & accesses[claim->accesses[1]].address.axes)
          && solve (prover, claim) == NCX_NO)
        return NCX_FALLBACK_NONE;
    }
  return inspect (prover, claim);
}

enum ncx_fallback
ncx_prover_pair (struct ncx_prover *prover, const struct ncx_pair *pair)
{
  struct claim claim
      = { { pair->first, pair->second }, pair->levels, pair->levels == 0 };
  if (roughly_apart (prover, &claim, false))
    return NCX_FALLBACK_NONE;

  if (claim.levels & pair->proved && guards_hold (prover, pair))
    claim.levels &= ~pair->proved;
  enum ncx_answer answer = solve (prover, &claim);
  if (answer != NCX_NO && claim.levels & ncx_axis_bit (0)
      && ncx_prover_find_pivots (prover, pair->first, pair->second))
    {
      claim.levels &= ~ncx_axis_bit (0);
      answer = solve (prover, &claim);
    }
  switch (answer)
    {
    case NCX_NO:
      return NCX_FALLBACK_NONE;
    case NCX_YES:
      return NCX_FALLBACK_OVERLAP;
    default:
      return look_further (prover, &claim);
    }
}
