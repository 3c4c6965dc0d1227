/* Every rank has the table of first runs.  A round costs one vote, unless a
   run has news: the ranks then merge their tables.  Where the targets have
   owners, a rank adds early only at home.

   Tests: testsuite/ncx.dg/ordered/early.c.  */

#include "ordered/ranks-early.h"

#include "mpi/replicas/compare.h"
#include "mpi/world/collective.h"
#include "mpi/world/world.h"
#include "threads/pool.h"

static uint64_t
hash_of (const void *bytes, size_t size)
{
  return ncx_compare_hash (
      (struct ncx_segment){ (int64_t)bytes, (int64_t)bytes + (int64_t)size });
}

/* Granules go by addresses.  A rank with threads has several chunks under way,
   none of which can be the first to add.  */

struct ncx_early *
ncx_early_agree (struct ncx_ordered_call *call)
{
  struct ncx_early *early
      = ncx_pool_size () == 1 ? ncx_early_find (call, ncx_world.size) : NULL;
  uint64_t hash = 0;
  if (early)
    hash = hash_of (early->spans.runs,
                    early->spans.count * sizeof *early->spans.runs)
           + hash_of (early->first, early->count * sizeof *early->first)
           + early->margin * 64 + early->shift;
  return ncx_compare_values (&hash, 1) ? NULL : early;
}

void
ncx_early_begin_run (struct ncx_early *early, int run,
                     const struct ncx_owners *owners, struct ncx_log *saved)
{
  if (owners)
    ncx_early_restrict (early, run, ncx_owners_are_here, owners);
  ncx_early_save (early, run, saved);
}

static void
fold_first_runs (const void *context, void *into, const void *later)
{
  const struct ncx_early *early = context;
  uint16_t *runs = into;
  const uint16_t *others = later;
  for (int64_t g = 0; g < early->count; g++)
    runs[g] = (uint16_t)ncx_least (runs[g], others[g]);
}

bool
ncx_early_end_round (struct ncx_early *early,
                     const struct ncx_ordered_call *call, bool is_void)
{
  bool has_news
      = !ncx_collective_all (!is_void && !ncx_early_has_news (early));
  if (has_news)
    ncx_collective_reduce ((void *)early->next,
                           early->count * sizeof *early->next, fold_first_runs,
                           early);
  bool is_sound
      = !has_news
        || (ncx_collective_all (!is_void) && ncx_early_was_sound (early));
  if (early->is_known && ncx_world.rank == 0)
    ncx_profile_count (call->site->line,
                       is_sound ? NCX_COUNT_KEPT : NCX_COUNT_DROPPED, 1);
  if (is_sound && has_news)
    ncx_early_learn (early);
  return is_sound;
}
