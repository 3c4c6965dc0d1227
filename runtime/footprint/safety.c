/* The safety test: may the points of a nest run in any order, with these
   arguments?

   The compiler lists what it could not prove: guards, which are assumptions
   about the ranges of indices (guard.c), and pairs of accesses that must not
   overlap (pair.c).  The nest is safe if all of them pass, within a budget in
   proportion to its work.  For a[i] = b[i + 1] through two pointers there is
   one pair, which passes if the arrays are disjoint and fails if a == b.

   A verdict that rests on the arguments alone is cached under them, so a time
   loop tests its nests only in its first steps.  */

#include <errno.h>
#include <stdlib.h>

#include "core/environment.h"
#include "core/fatal.h"
#include "footprint/snapshot.h"
#include "footprint/prover.h"
#include "footprint/walk.h"
#include "storage/twins.h"

enum
{
  /* Enough for the levels of a multigrid, and for the planes of a grid that is
     so small that its tests would show.  */
  CACHE_ENTRIES = 64,
  /* So many tests whose verdicts are kept do not count against launches.  */
  FREE_TESTS = 8,
  /* The operations of the nest that pay for one step of a walk, and for one
     entry of a table that is swept.  */
  WORK_PER_STEP = 256,
  WORK_PER_ENTRY = 2,
  /* How far the work of an uneven nest is taken to exceed its estimate.  */
  UNEVEN_ALLOWANCE = 16,
  /* The steps that a test may take anyway, with NCX_MIN_WORK=0.  */
  FREE_STEPS = 1 << 22,
  /* A test of row pointers is made once for many calls.  Each time that it has
     run out of budget, it gets this many times as much, up to that of
     MOST_PATIENCE calls.  */
  PATIENCE_GROWTH = 4,
  MOST_PATIENCE = 256
};

struct ncx_verdict_cache
{
  int count, oldest;
  /* The work that may pay for a test.  It is no multiple of the call's own, so
     that what small calls have earned does not license a huge test.  */
  int64_t patience;
  struct ncx_verdict verdicts[CACHE_ENTRIES];
  /* What each rests on, unless it is lasting.  */
  struct ncx_snapshot *snapshots[CACHE_ENTRIES];
  uint64_t variants[CACHE_ENTRIES];
  int64_t keys[]; /* The key arguments of each.  */
};

void
ncx_prover_rely_on (struct ncx_prover *prover, uint64_t axes)
{
  if (axes & prover->forms->loads)
    prover->verdict.lasting = false;
}

/* How many accesses go through a table; at least 1.  */

static int
count_indirect (const struct ncx_prover *prover)
{
  int count = 0;
  for (int k = 0; k < prover->binding->nest->accesses.count; k++)
    count += (prover->forms->accesses[k].needs & prover->forms->loads) != 0;
  return count ? count : 1;
}

/* Limit what the test may spend on reading memory, in proportion to WORK.  One
   access may take twice its share, which shows early if all of them together
   would take too much.

   A nest that reorders gives other bits when it is declined, so its verdict
   must not depend on any setting.  */

static void
set_budgets (struct ncx_prover *prover, int64_t work)
{
  int flags = prover->binding->nest->flags;
  bool thorough = flags & NCX_NEST_REORDERS
                  || ((ncx_settings.min_work == 0 || ncx_settings.strict)
                      && !(flags & NCX_NEST_UNCOUNTED));
  ncx_wide means
      = flags & NCX_NEST_UNEVEN ? (ncx_wide)work * UNEVEN_ALLOWANCE : work;
  ncx_tables_init (&prover->tables, prover->binding,
                   thorough ? NCX_WALK_LIMIT
                            : ncx_saturate (means) / WORK_PER_ENTRY);
  int64_t budget = ncx_saturate (means) / WORK_PER_STEP;
  if (thorough)
    budget = flags & NCX_NEST_REORDERS || ncx_settings.strict
                 ? NCX_WALK_LIMIT
                 : ncx_max (budget, FREE_STEPS);
  prover->inspector = (struct ncx_inspector){
    .binding = prover->binding,
    .budget = budget,
    .most_for_one = thorough ? budget : 2 * budget / count_indirect (prover)
  };
}

static bool
passes (struct ncx_prover *prover, enum ncx_fallback fallback, int first_line,
        int second_line)
{
  if (fallback)
    {
      prover->verdict.fallback = fallback;
      prover->verdict.lines[0] = first_line;
      prover->verdict.lines[1] = second_line;
    }
  return !fallback;
}

static void
try_all (struct ncx_prover *prover)
{
  const struct ncx_binding *binding = prover->binding;
  const struct ncx_nest *nest = binding->nest;
  const struct ncx_guard *guards = NCX_TABLE (nest, struct ncx_guard, guards);
  const struct ncx_pair *pairs = NCX_TABLE (nest, struct ncx_pair, pairs);
  for (int k = 0; k < nest->nest_guard_count; k++)
    if (!passes (prover, ncx_prover_guard (prover, k), guards[k].line,
                 guards[k].line))
      return;

  int pivot_lines[2] = { 0 };
  for (int k = 0; k < nest->pairs.count; k++)
    {
      int first = ncx_binding_access (binding, pairs[k].first)->line;
      int second = ncx_binding_access (binding, pairs[k].second)->line;
      if (!prover->verdict.pivots.end)
        {
          pivot_lines[0] = first;
          pivot_lines[1] = second;
        }
      if (!passes (prover, ncx_prover_pair (prover, &pairs[k]), first, second))
        {
          prover->verdict.pivots = (struct ncx_pivots){ 0 };
          return;
        }
    }
  if (prover->verdict.pivots.end)
    passes (prover, NCX_FALLBACK_OVERLAP, pivot_lines[0], pivot_lines[1]);
}

/* Make the test.  *NEEDS_REGISTRY tells whether the verdict rests on the
   recorded blocks.  */

static struct ncx_verdict
decide (struct ncx_binding *binding, int64_t work, bool *needs_registry)
{
  /* It is large, and its tables are written before they are read.  */
  struct ncx_prover prover;
  int line = binding->nest->line;
  prover.binding = binding;
  prover.forms = ncx_binding_forms (binding);
  prover.verdict = (struct ncx_verdict){ .lasting = !prover.forms->bounded };
  if (!prover.forms->valid)
    return (struct ncx_verdict){ .fallback = NCX_FALLBACK_GUARD,
                                 .lines = { line, line },
                                 .lasting = true };

  prover.empty_loops = ncx_walk_survey (binding, prover.survey);
  set_budgets (&prover, work);
  try_all (&prover);
  *needs_registry = prover.inspector.registry;
  ncx_inspector_release (&prover.inspector);
  return prover.verdict;
}

/* Decline a nest that may write a byte under one address and touch it under
   another.  No proof allows for that, so all accesses are compared.  */

static struct ncx_verdict
test_twins (struct ncx_binding *binding)
{
  int count = binding->nest->accesses.count;
  struct ncx_extent *hulls = ncx_allocate (count, sizeof *hulls);
  struct ncx_footprint footprint;
  for (int k = 0; k < count; k++)
    {
      ncx_footprint_find (binding, k, &binding->box, &footprint);
      hulls[k] = footprint.hull;
    }

  struct ncx_verdict verdict = { .lasting = true };
  for (int i = 0; i < count && !verdict.fallback; i++)
    {
      const struct ncx_access *first = ncx_binding_access (binding, i);
      for (int j = 0; j < count && first->flags & NCX_ACCESS_WRITE; j++)
        if (ncx_twins_join (hulls[i], hulls[j]))
          verdict = (struct ncx_verdict){
            .fallback = NCX_FALLBACK_OVERLAP,
            .lines = { first->line, ncx_binding_access (binding, j)->line }
          };
    }
  free (hulls);
  return verdict;
}

/* Set *VERDICT to the one that CACHE, which may be NULL, has for BINDING's key
   arguments.  False if it has none.  */

static bool
recall (const struct ncx_verdict_cache *cache,
        const struct ncx_binding *binding, struct ncx_verdict *verdict)
{
  int length = binding->nest->key_count;
  for (int entry = 0; entry < cache->count; entry++)
    {
      const int64_t *key = &cache->keys[entry * length];
      int same = 0;
      while (same < length && key[same] == binding->args[same])
        same++;
      if (same == length && cache->variants[entry] == binding->variant
          && (!cache->snapshots[entry]
              || ncx_snapshot_is_current (cache->snapshots[entry])))
        {
          *verdict = cache->verdicts[entry];
          return true;
        }
    }
  return false;
}

static void
remember (struct ncx_verdict_cache *cache, const struct ncx_binding *binding,
          struct ncx_verdict verdict, struct ncx_snapshot *snapshot)
{
  int length = binding->nest->key_count;
  int entry = cache->oldest;
  cache->oldest = (entry + 1) % CACHE_ENTRIES;
  cache->count += cache->count < CACHE_ENTRIES;
  cache->verdicts[entry] = verdict;
  cache->variants[entry] = binding->variant;
  ncx_snapshot_free (cache->snapshots[entry]);
  cache->snapshots[entry] = snapshot;
  for (int k = 0; k < length; k++)
    cache->keys[entry * length + k] = binding->args[k];
}

static struct ncx_verdict_cache *
cache_of (struct ncx_site *site, const struct ncx_nest *nest)
{
  if (!site->cache)
    site->cache = ncx_allocate (1, sizeof *site->cache
                                       + sizeof (int64_t) * CACHE_ENTRIES
                                             * nest->key_count);
  return site->cache;
}

/* Make the test, and keep its verdict in CACHE if that can be relied on later.
   Tables of subscripts are swept about as fast as they could be compared, so
   only a nest with row pointers gets a snapshot.  */

static struct ncx_verdict
decide_for (struct ncx_verdict_cache *cache, struct ncx_binding *binding,
            int64_t work)
{
  bool needs_registry = false;
  int64_t means = ncx_most (
      work, ncx_min (cache->patience, (ncx_wide)work * MOST_PATIENCE));
  struct ncx_verdict verdict = decide (binding, means, &needs_registry);
  struct ncx_snapshot *snapshot = NULL;
  if (!verdict.lasting && !needs_registry && binding->forms->pointers)
    {
      if (!verdict.fallback)
        snapshot = ncx_snapshot_take (binding);
      if (verdict.fallback != NCX_FALLBACK_COSTLY)
        cache->patience = snapshot ? cache->patience : 0;
      else
        cache->patience = ncx_most (
            cache->patience, ncx_saturate ((ncx_wide)means * PATIENCE_GROWTH));
    }
  if (verdict.lasting || snapshot)
    remember (cache, binding, verdict, snapshot);
  return verdict;
}

/* A thread that finds the cache in use does without it.  */

struct ncx_verdict
ncx_safety_test (struct ncx_site *site, struct ncx_binding *binding,
                 int64_t work)
{
  bool has_cache = !atomic_flag_test_and_set_explicit (&site->cache_busy,
                                                       memory_order_acquire);
  struct ncx_verdict verdict;
  ncx_binding_trust_tables (binding);
  int saved_errno = errno;
  if (!has_cache)
    verdict = decide (binding, work, &(bool){ false });
  else if (!recall (cache_of (site, binding->nest), binding, &verdict))
    {
      int known = site->cache->count;
      int64_t start = ncx_clock ();
      verdict = decide_for (site->cache, binding, work);
      if (known < FREE_TESTS && site->cache->count > known
          && !verdict.fallback)
        site->invested = ncx_clock () - start;
    }
  errno = saved_errno;
  if (has_cache)
    atomic_flag_clear_explicit (&site->cache_busy, memory_order_release);
  if (binding->nest->flags & NCX_NEST_TRUSTED || !ncx_twins_exist ())
    return verdict;
  verdict.pivots = (struct ncx_pivots){ 0 };
  return verdict.fallback ? verdict : test_twins (binding);
}
