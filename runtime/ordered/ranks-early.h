/* Adding terms early (early.h), where each run of trips is a rank's.  */

#ifndef NCX_ORDERED_RANKS_EARLY_H
#define NCX_ORDERED_RANKS_EARLY_H

#include "ordered/early.h"
#include "ordered/ranks-owners.h"

/* CALL's record, if all ranks have the same; otherwise NULL.  Collective.  */
struct ncx_early *ncx_early_agree (struct ncx_ordered_call *call);

/* Get ready for this rank's RUN, with a copy in SAVED.  OWNERS may be NULL. */
void ncx_early_begin_run (struct ncx_early *early, int run,
                          const struct ncx_owners *owners,
                          struct ncx_log *saved);

/* Pool what the runs have noted, and learn from it.  False if some have added
   too early, or one IS_VOID: the caller then learns, once it has restored the
   targets.  Collective.  */
bool ncx_early_end_round (struct ncx_early *early,
                          const struct ncx_ordered_call *call, bool is_void);

#endif
