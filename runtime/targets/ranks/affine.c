/* Where a tiled affine nest (ncx-abi-affine.h) enters the runtime on the mpi
   target.  It has one of three fates, chosen by a model of their times: its
   tiles are spread over the ranks (affine/ranks-pipeline.c); every rank
   repeats all of it; or it is declined in favour of the plain plan, which
   launches the untiled loops through nest.c and follows the homes of
   fields.  */

#include "affine/ranks-pipeline.h"
#include "affine/ranks-points.h"
#include "core/environment.h"
#include "core/fatal.h"
#include "mpi/gains.h"
#include "mpi/world/collective.h"
#include "mpi/pending.h"
#include "mpi/region.h"
#include "mpi/replicas/threads.h"
#include "mpi/replicas/verify.h"
#include "mpi/share.h"
#include "mpi/spread.h"
#include "mpi/window.h"
#include "mpi/world/saving.h"
#include "mpi/world/world.h"
#include "profile/sampler.h"
#include "targets/threads/launch.h"
#include "threads/handlers.h"
#include "threads/stack.h"

enum
{
  LEAST_GAIN = 8, /* Spreading must save this fraction of the time.  */
  /* What a wavefront may borrow of fields: a fraction of the rank's own part,
     and some bytes more.  */
  LOAN_FRACTION = 4,
  SMALL_LOAN = 8 << 20,
  /* A transpose sends at least half of what is written.  A pipeline is taken
     instead if its messages cost as much as this fraction.  */
  PIPELINED_FRACTION = 4
};

/* Bring the nest's data to every rank, run all of it on each, and count
   WHY.  */

static bool
repeat (struct ncx_bands_call *call, enum ncx_unspread why)
{
  ncx_spread_prepare_repeat (call->site, &call->binding, why);
  ncx_gains_separate (NCX_TIME_REPEATED);
  ncx_bands_run_all (call);
  ncx_gains_rejoin ();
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
  NCX_ACTIVITY (NCX_IN_PARALLEL);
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

/* The modelled time of PIPELINE, raised by the margin that spreading must
   win.  */

static int64_t
charged_time (const struct ncx_pipeline *pipeline)
{
  return pipeline->time + pipeline->time / (LEAST_GAIN - 1);
}

static int64_t
field_bytes (const struct ncx_plan *plan)
{
  int64_t bytes = 0;

  for (int i = 0; i < plan->role_count; i++)
    if (plan->roles[i].array->is_field)
      bytes += plan->roles[i].array->size;
  return bytes;
}

/* Strips would take nearly all of such a field away from its homes.  */

static bool
writes_cyclic_field (const struct ncx_plan *plan)
{
  for (int i = 0; i < plan->role_count; i++)
    {
      const struct ncx_role *role = &plan->roles[i];
      for (int k = 0; k < role->array->grid.count; k++)
        if (role->array->is_field && role->written.count
            && role->array->grid.cuts[k].cycle)
          return true;
    }
  return false;
}

/* The plain plan holds only what one step of a wavefront reads, where tiles
   keep what all steps do.  */

static bool
borrows_too_much (const struct ncx_pipeline *pipeline, int64_t fields)
{
  int64_t most = fields / ncx_world.size / LOAN_FRACTION + SMALL_LOAN;

  for (int rank = 0; rank < ncx_world.size && pipeline->has_wavefront; rank++)
    if (pipeline->ledger.now.accounts[rank].borrowed > most)
      return true;
  return false;
}

static int64_t
written_bytes (const struct ncx_plan *plan)
{
  int64_t written = 0;

  for (int i = 0; i < plan->role_count; i++)
    written += ncx_set_size (&plan->roles[i].written);
  return written;
}

static bool
crosses_rows (const struct ncx_bands_call *call)
{
  for (int stage = 0; stage < call->bands->stage_count; stage++)
    if (ncx_points_cross_rows (call, stage))
      return true;
  return false;
}

/* Is it a line solve whose pipeline sends less than transposing would?  */

static bool
pipeline_sends_less (struct ncx_bands_call *call,
                     struct ncx_cached_plan *entry)
{
  if (!crosses_rows (call))
    return false;

  const struct ncx_pipeline *pipeline = ncx_pipeline_get (entry, call);
  return pipeline->has_wavefront
         && pipeline->ledger.now.traffic / NCX_WORK_PER_BYTE
                < written_bytes (&entry->plan) / PIPELINED_FRACTION;
}

/* Does it compute its output in less time than sending that would take?  Then
   planning tiles would cost more than they could save, unless they spare it a
   transpose.  */

static bool
is_light (struct ncx_bands_call *call, struct ncx_cached_plan *entry)
{
  return ncx_settings.min_work > 0
         && call->work / NCX_WORK_PER_BYTE < written_bytes (&entry->plan)
         && !pipeline_sends_less (call, entry);
}

static bool
touches_field (const struct ncx_plan *plan)
{
  for (int i = 0; i < plan->reach_count; i++)
    if (ncx_reach_lies_in_field (&plan->reaches[i]))
      return true;
  return false;
}

/* Would the plain plan, which follows the homes of fields, do better?  Tiles
   that cannot be spread would bring the fields to every rank.  */

static bool
prefers_plain_plan (struct ncx_bands_call *call, struct ncx_cached_plan *entry,
                    bool can_spread)
{
  const struct ncx_plan *plan = &entry->plan;
  if (!(call->bands->flags & NCX_BANDS_HAS_ALTERNATIVE))
    return false;
  if (!can_spread)
    return touches_field (plan);
  if (writes_cyclic_field (plan) || is_light (call, entry))
    return true;
  if (!field_bytes (plan))
    return false;

  const struct ncx_pipeline *pipeline = ncx_pipeline_get (entry, call);
  return ncx_most (charged_time (pipeline), pipeline->ledger.now.traffic)
             > pipeline->work
         || borrows_too_much (pipeline, field_bytes (plan));
}

/* Only scratch can be large enough to be worth asking the others about.  */

static bool
allocate_on_all (struct ncx_bands_call *call)
{
  bool has_memory = ncx_bands_allocate (call);

  if (call->bands->scratch_count > 0)
    return ncx_collective_all (has_memory);
  if (!has_memory)
    ncx_fatal (ncx_nest_file (call->nest), call->nest->line,
               "no memory is left for packing tiles");
  return true;
}

/* Tiles need not keep the user's order of loops, so an outer loop over columns
   is no reason to distribute new arrays by columns.  */

static void
cast_by_rows (struct ncx_plan *plan, struct ncx_binding *binding, int64_t work,
              int rank, int size)
{
  plan->prefers_rows = true;
  ncx_plan_cast (plan, binding, work, rank, size);
}

/* Choose a safe nest's fate, and carry it out.  False declines the nest.  */

static bool
run_planned (struct ncx_bands_call *call, struct ncx_cached_plan *entry)
{
  const struct ncx_plan *plan = ncx_plan_cache_get (
      entry, &call->binding,
      entry->made || crosses_rows (call) ? ncx_plan_cast : cast_by_rows);
  enum ncx_unspread why
      = plan->unspread == NCX_UNSPREAD_NONE && plan->loose_count > 0
            ? NCX_UNSPREAD_UNBOUNDED
            : plan->unspread;

  ncx_window_shut_all ();
  if (prefers_plain_plan (call, entry, why == NCX_UNSPREAD_NONE)
      || !allocate_on_all (call))
    return false;
  if (why != NCX_UNSPREAD_NONE)
    return repeat (call, why);
  if (is_light (call, entry) && !field_bytes (plan))
    return repeat (call, NCX_UNSPREAD_ORDERED);

  const struct ncx_pipeline *pipeline = ncx_pipeline_get (entry, call);
  if (charged_time (pipeline)
      > pipeline->work + ncx_ledger_gather_time (&pipeline->ledger))
    return repeat (call, NCX_UNSPREAD_ORDERED);
  if (!ncx_verify_inputs (&call->binding, plan))
    return false;
  spread (call, pipeline);
  return true;
}

static bool
run_in_step (struct ncx_bands_call *call)
{
  ncx_pending_flush ();
  ncx_message_blame_line (call->site->line);
  if (!ncx_verify_launch (call->site, &call->binding, call->work))
    return false;
  ncx_share_unpin ();
  ncx_share_age ();

  struct ncx_cached_plan *entry
      = ncx_plan_cache_find (call->site, &call->binding, call->work);
  bool is_safe = ncx_bands_test (call);
  return (entry->doubtful ? ncx_collective_all (is_safe) : is_safe)
         && run_planned (call, entry);
}

static bool
run_collectively (struct ncx_bands_call *call, void **state)
{
  if (!ncx_bands_admit (call, state))
    return ncx_bands_end (call, false);

  ncx_gains_switch (NCX_TIME_OVERHEAD);
  bool ran = run_in_step (call);
  if (ran)
    ncx_saving_keep_pace ();
  ncx_gains_switch (NCX_TIME_REPEATED);
  return ncx_bands_end (call, ran);
}

static bool
run_alone (struct ncx_bands_call *call, void **state)
{
  ncx_world_separate ();
  bool ran = ncx_bands_run_locally (call, state);
  ncx_world_rejoin ();
  return ran;
}

static bool
run_on_one_rank (struct ncx_bands_call *call, void **state)
{
  if (!ncx_launch_admit (state, call->nest, call->work))
    return false;

  int64_t start = ncx_clock ();
  bool ran = run_alone (call, state);
  ncx_launch_judge (state, call->nest, call->work, start,
                    ran ? ncx_clock () - start : 0);
  return ran;
}

/* Spreading is at rest.  Tiles still pay, but tests that fail do not.  */

static bool
run_at_rest (struct ncx_bands_call *call, void **state)
{
  struct ncx_governor *launching
      = &ncx_site_get (state, call->nest)->launching;

  if (!ncx_governor_allows (launching, call->work))
    return false;

  bool ran = run_alone (call, state);
  ncx_governor_count (launching, call->work, ran);
  return ran;
}

bool
ncx_bands_run (void **state, const struct ncx_nest *nest,
               const struct ncx_bands *bands, void (*const *kernels) (void),
               const int64_t *args, const int64_t *values, int64_t work)
{
  if (ncx_stack_is_tight ())
    return NCX_STACK_CALL (ncx_bands_run, state, nest, bands, kernels, args,
                           values, work);
  NCX_ACTIVITY (NCX_IN_RUNTIME);
  struct ncx_bands_call call = { .nest = nest,
                                 .bands = bands,
                                 .kernels = kernels,
                                 .args = args,
                                 .values = values,
                                 .work = work };
  ncx_threads_note_nest (work);
  if (ncx_handlers_that_jump ())
    return false;
  if (ncx_world.size == 1)
    return run_on_one_rank (&call, state);
  if (!ncx_region_is_spreading ())
    return run_alone (&call, state);
  if (work < ncx_settings.min_work || ncx_spread_is_needless (nest, work))
    return false;
  if (!ncx_gains_allow (ncx_site_get (state, nest), nest, work))
    return run_at_rest (&call, state);
  /* If the ranks differed, rank 0 tries again alone.  */
  return run_collectively (&call, state)
         || (ncx_world.size == 1
             && ncx_bands_run (state, nest, bands, kernels, args, values,
                               work));
}
