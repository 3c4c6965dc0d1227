/* ncx_bands_run for ranks.  A nest is spread, or repeated by every rank, or
   left to the plain plan, which follows the homes of fields.  */

#include "affine/ranks-pipeline.h"
#include "mpi/collective.h"
#include "mpi/pending.h"
#include "mpi/region.h"
#include "mpi/share.h"
#include "mpi/spread.h"
#include "mpi/window.h"
#include "mpi/world.h"

enum
{
  LEAST_GAIN = 8 /* Spreading must save this fraction of the time.  */
};

static bool
repeat (struct ncx_bands_call *call, enum ncx_unspread why)
{
  ncx_spread_prepare_repeat (call->site, &call->binding, why);
  ncx_world_part ();
  ncx_bands_run_all (call);
  ncx_world_rejoin ();
  return true;
}

static void
fold_errors (const void *context, void *into, const void *later)
{
  (void)context;
  if (*(const int *)later)
    *(int *)into = *(const int *)later;
}

static void
spread (struct ncx_bands_call *call, const struct ncx_pipeline *pipeline)
{
  int before = atomic_exchange (&call->error, 0);

  ncx_pipeline_run (pipeline, call);

  int error = call->error;
  if (call->nest->flags & NCX_NEST_SETS_ERRNO)
    ncx_collective_reduce (&error, sizeof error, fold_errors, NULL);
  call->error = error ? error : before;
  ncx_profile_count (call->site->line, NCX_COUNT_SPREAD, 1);
  ncx_profile_count (call->site->line, NCX_COUNT_PIPELINED,
                     pipeline->has_wavefront);
}

static bool
has_field (const struct ncx_plan *plan)
{
  for (int i = 0; i < plan->role_count; i++)
    if (plan->roles[i].array->is_field)
      return true;
  return false;
}

static bool
run_planned (struct ncx_bands_call *call, struct ncx_cached_plan *entry)
{
  const struct ncx_plan *plan
      = ncx_plan_cache_get (entry, &call->binding, ncx_plan_cast);

  ncx_window_shut_all ();
  if (plan->unspread != NCX_UNSPREAD_NONE)
    return repeat (call, plan->unspread);
  if (plan->loose_count > 0)
    return repeat (call, NCX_UNSPREAD_UNBOUNDED);

  const struct ncx_pipeline *pipeline = ncx_pipeline_get (entry, call);
  int64_t time = pipeline->time + pipeline->time / (LEAST_GAIN - 1);
  if (call->bands->flags & NCX_BANDS_HAS_ALTERNATIVE && has_field (plan)
      && ncx_most (time, pipeline->ledger.now.traffic) > pipeline->work)
    return false;
  if (time > pipeline->work + ncx_ledger_gather_time (&pipeline->ledger))
    return repeat (call, NCX_UNSPREAD_ORDERED);
  spread (call, pipeline);
  return true;
}

static bool
run_in_step (struct ncx_bands_call *call)
{
  const struct ncx_nest *nest = call->nest;

  ncx_pending_flush ();
  ncx_message_blame_line (call->site->line);
  ncx_world_step (call->binding.points * 65599U + nest->line,
                  ncx_nest_file (nest), nest->line);
  ncx_share_unpin ();
  ncx_share_age ();
  return ncx_collective_all (ncx_bands_begin (call))
         && run_planned (call, ncx_plan_cache_find (call->site, &call->binding,
                                                    call->work));
}

bool
ncx_bands_run (void **state, const struct ncx_nest *nest,
               const struct ncx_bands *bands, void (*const *kernels) (void),
               const int64_t *args, const int64_t *values, int64_t work)
{
  struct ncx_bands_call call = { .nest = nest,
                                 .bands = bands,
                                 .kernels = kernels,
                                 .args = args,
                                 .values = values,
                                 .work = work };
  if (ncx_region_is_spreading ())
    return ncx_bands_end (&call, ncx_bands_admit (&call, state)
                                     && run_in_step (&call));
  ncx_world_part ();
  bool ran = ncx_bands_run_locally (&call, state);
  ncx_world_rejoin ();
  return ran;
}
