/* A tiled nest as tasks on all ranks, and the messages between them.  */

#ifndef NCX_AFFINE_RANKS_PIPELINE_H
#define NCX_AFFINE_RANKS_PIPELINE_H

#include "affine/ranks-ledger.h"
#include "mpi/plan/cache.h"

struct ncx_pipeline
{
  struct ncx_ledger ledger;
  int64_t work, time; /* On one rank, and on all.  */
  bool has_wavefront;
};

/* The pipeline for CALL, whose plan in ENTRY is spread.  It is kept there for
   as long as the same bytes are stale at the start.  Sends nothing.  */
const struct ncx_pipeline *
ncx_pipeline_get (struct ncx_cached_plan *entry,
                  const struct ncx_bands_call *call);

/* Run this rank's tasks, and leave what was written at its homes.  Collective.
 */
void ncx_pipeline_run (const struct ncx_pipeline *pipeline,
                       struct ncx_bands_call *call);

#endif
