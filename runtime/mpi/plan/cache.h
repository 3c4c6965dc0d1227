/* The plans that a nest has used lately.  Ranks may hit and miss at different
   times, since keys hold addresses.  Nothing that is sent depends on it,
   except for a nest with tables, where they vote (inspector.h).  */

#ifndef NCX_MPI_PLAN_CACHE_H
#define NCX_MPI_PLAN_CACHE_H

#include "footprint/site.h"
#include "footprint/snapshot.h"
#include "mpi/plan/plan.h"

struct ncx_cached_plan
{
  /* Whether the nest is safe may come out differently on another rank.  */
  bool doubtful;
  bool made;
  struct ncx_plan plan;
  void *extra; /* What else the caller has worked out from it, or NULL.  */
  void (*release_extra) (void *extra);

  /* The plan and the verdict stand until something changes at ADDRESSES.  */
  bool rests_on_tables;
  struct ncx_set addresses;
  uint64_t bounded;              /* The loads that have BOUNDS.  */
  struct ncx_interval *bounds;   /* By axis.  */
  struct ncx_snapshot *snapshot; /* Of the tables, if one is on the stack.  */

  int holds;      /* The cache's, and one for each pending call.  */
  int64_t serial; /* No other plan of this rank has had it.  */
  int64_t epoch, work, last_use;
  uint64_t variant;
  int64_t key[];
};

/* The entry for this call, whose plan may not be made yet.  */
struct ncx_cached_plan *ncx_plan_cache_find (struct ncx_site *site,
                                             struct ncx_binding *binding,
                                             int64_t work);

/* ENTRY's plan, from MAKE if need be, with the homes moved for it.  The caller
   must then shut all windows if the nest has tables.  */
const struct ncx_plan *ncx_plan_cache_get (struct ncx_cached_plan *entry,
                                           struct ncx_binding *binding,
                                           ncx_planner *make);

/* All ranks have just made ENTRY's plan together, for a safe call with tables.
   Keep its bounds, and let it outlive changes to other arrays.  */
void ncx_plan_cache_rest_on_tables (struct ncx_cached_plan *entry,
                                    struct ncx_binding *binding);

/* Keep ENTRY as it is, even if the cache forgets it, until it is let go.  */
void ncx_plan_cache_hold (struct ncx_cached_plan *entry);
void ncx_plan_cache_let_go (struct ncx_cached_plan *entry);

/* Might a plan rest on a block of the ranks' heap that is too small for the
   registry?  */
bool ncx_plan_cache_has_small_blocks (void);

#endif
