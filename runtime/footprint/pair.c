/* May the two accesses of a pair conflict?  */

#include "footprint/trial.h"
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
rough_hull (const struct ncx_trial *trial, int index, bool registry)
{
  const struct ncx_bound_access *access = &trial->forms->accesses[index];
  if (access->domain & trial->empty_loops)
    return (struct ncx_extent){ 0, 0 };
  return ncx_walk_extent (access, trial->survey,
                          ncx_access_object (trial->binding, index, registry));
}

static bool
roughly_apart (const struct ncx_trial *trial, const struct claim *claim,
               bool registry)
{
  return !ncx_extent_overlaps (
      rough_hull (trial, claim->accesses[0], registry),
      rough_hull (trial, claim->accesses[1], registry));
}

static struct ncx_extent
tight_hull (const struct ncx_trial *trial, int access, bool registry)
{
  struct ncx_footprint footprint;
  ncx_footprint_within (&trial->tables.scope, access,
                        ncx_access_object (trial->binding, access, registry),
                        &footprint);
  return footprint.hull;
}

static bool
tightly_apart (const struct ncx_trial *trial, const struct claim *claim,
               bool registry)
{
  return claim->accesses[0] != claim->accesses[1]
         && !ncx_extent_overlaps (
             tight_hull (trial, claim->accesses[0], registry),
             tight_hull (trial, claim->accesses[1], registry));
}

static bool
guards_hold (struct ncx_trial *trial, const struct ncx_pair *pair)
{
  for (int k = 0; k < pair->guard_count; k++)
    if (ncx_trial_guard (trial, pair->first_guard + k))
      return false;
  return true;
}

/* Strike from CLAIM what the integer test shows.  */

static enum ncx_answer
solve (const struct ncx_trial *trial, struct claim *claim)
{
  const struct ncx_scope *scope = &trial->tables.scope;
  int first = claim->accesses[0], second = claim->accesses[1];
  if (claim->anywhere)
    return ncx_conflict_solve (scope, trial->survey, first, second, NCX_NONE);

  for (uint64_t rest = claim->levels; rest; rest &= rest - 1)
    {
      int level = ncx_axis_first (rest);
      enum ncx_answer answer
          = ncx_conflict_solve (scope, trial->survey, first, second, level);
      if (answer == NCX_YES)
        return NCX_YES;
      if (answer == NCX_NO)
        claim->levels &= ~ncx_axis_bit (level);
    }
  return claim->levels ? NCX_MAYBE : NCX_NO;
}

static enum ncx_fallback
inspect (struct ncx_trial *trial, const struct claim *claim)
{
  int first = claim->accesses[0], second = claim->accesses[1];
  enum ncx_fallback fallback = NCX_FALLBACK_NONE;

  /* An inner level lists every point; two arrays differ by whole rows.  */
  if (claim->anywhere || (first != second && claim->levels > ncx_axis_bit (0)))
    {
      fallback
          = ncx_conflict_inspect (&trial->inspector, first, second, NCX_NONE);
      if (claim->anywhere || fallback != NCX_FALLBACK_OVERLAP)
        return fallback;
    }

  fallback = NCX_FALLBACK_NONE;
  for (uint64_t rest = claim->levels; rest && !fallback; rest &= rest - 1)
    fallback = ncx_conflict_inspect (&trial->inspector, first, second,
                                     ncx_axis_first (rest));
  return fallback;
}

/* Could the registry say more about ACCESS than the nest does?  */

static bool
wants_registry (const struct ncx_trial *trial, int index)
{
  const struct ncx_access *access = ncx_binding_access (trial->binding, index);
  return access->flags & NCX_ACCESS_ANCHORED && access->object_size <= 0
         && (access->flags & NCX_ACCESS_CONDITIONAL
             || trial->forms->accesses[index].needs & ~trial->forms->loops);
}

/* Go on with what the arguments alone do not tell.  */

static enum ncx_fallback
look_further (struct ncx_trial *trial, struct claim *claim)
{
  const struct ncx_bound_access *accesses = trial->forms->accesses;
  bool registry = wants_registry (trial, claim->accesses[0])
                  || wants_registry (trial, claim->accesses[1]);
  if (registry)
    {
      trial->verdict.lasting = false;
      trial->inspector.registry = true;
      if (roughly_apart (trial, claim, true))
        return NCX_FALLBACK_NONE;
    }
  if (tightly_apart (trial, claim, registry))
    return NCX_FALLBACK_NONE;

  uint64_t needs = accesses[claim->accesses[0]].needs
                   | accesses[claim->accesses[1]].needs
                   | ncx_forms_closure (trial->forms, claim->levels);
  if (needs & trial->forms->loads)
    {
      ncx_trial_rely_on (trial, needs);
      ncx_tables_scan (&trial->tables, needs);
      if (tightly_apart (trial, claim, true) || solve (trial, claim) == NCX_NO)
        return NCX_FALLBACK_NONE;
      if (claim->levels & ncx_axis_bit (0)
          && ncx_tables_find_distinct (
              &trial->tables, accesses[claim->accesses[0]].address.axes
                                  & accesses[claim->accesses[1]].address.axes)
          && solve (trial, claim) == NCX_NO)
        return NCX_FALLBACK_NONE;
    }
  return inspect (trial, claim);
}

enum ncx_fallback
ncx_trial_pair (struct ncx_trial *trial, const struct ncx_pair *pair)
{
  struct claim claim
      = { { pair->first, pair->second }, pair->levels, pair->levels == 0 };
  if (roughly_apart (trial, &claim, false))
    return NCX_FALLBACK_NONE;

  if (claim.levels & pair->proved && guards_hold (trial, pair))
    claim.levels &= ~pair->proved;
  enum ncx_answer answer = solve (trial, &claim);
  if (answer != NCX_NO && claim.levels & ncx_axis_bit (0)
      && ncx_trial_find_pivots (trial, pair->first, pair->second))
    {
      claim.levels &= ~ncx_axis_bit (0);
      answer = solve (trial, &claim);
    }
  switch (answer)
    {
    case NCX_NO:
      return NCX_FALLBACK_NONE;
    case NCX_YES:
      return NCX_FALLBACK_OVERLAP;
    default:
      return look_further (trial, &claim);
    }
}
