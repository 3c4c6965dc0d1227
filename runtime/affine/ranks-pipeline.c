/* Running the tiles of an affine nest on ranks, as ranks-deal.c has dealt them
   and with the messages that the ledger has found.

   Each rank takes its tasks in order.  A task waits only for data from earlier
   ones, and senders never wait, so the earliest that is left can always
   run.  */

#include "affine/ranks-pipeline.h"

#include <stdlib.h>
#include <string.h>

#include "affine/ranks-deal.h"
#include "core/fatal.h"
#include "mpi/exchange.h"
#include "mpi/gains.h"
#include "mpi/plan/moves.h"
#include "mpi/world/world.h"

static void
release (void *data)
{
  struct ncx_pipeline *pipeline = data;

  ncx_ledger_release (&pipeline->ledger);
  free (pipeline);
}

static struct ncx_pipeline *
make (const struct ncx_bands_call *call, const struct ncx_plan *plan)
{
  struct ncx_pipeline *pipeline = ncx_allocate (1, sizeof *pipeline);

  ncx_ledger_open (&pipeline->ledger, call, plan);
  for (int stage = 0; stage < call->bands->stage_count; stage++)
    {
      struct ncx_dealt dealt = ncx_deal_stage (&pipeline->ledger, stage);
      pipeline->work += dealt.work;
      pipeline->has_wavefront |= dealt.is_pipeline;
    }
  ncx_ledger_close (&pipeline->ledger);
  pipeline->time = ncx_ledger_estimate (&pipeline->ledger);
  return pipeline;
}

static bool
still_holds (const struct ncx_ledger *ledger)
{
  static struct ncx_set stale;

  ncx_atlas_find_stale (&ledger->atlas, &stale);
  return stale.count == ledger->stale.count
         && (stale.count == 0
             || memcmp (stale.runs, ledger->stale.runs,
                        stale.count * sizeof *stale.runs)
                    == 0);
}

const struct ncx_pipeline *
ncx_pipeline_get (struct ncx_cached_plan *entry,
                  const struct ncx_bands_call *call)
{
  struct ncx_pipeline *old = entry->extra;

  if (old)
    {
      old->ledger.atlas.call = call;
      if (still_holds (&old->ledger))
        return old;
      release (old);
      ncx_message_charge (NCX_COUNT_PLANS, 1);
    }
  entry->release_extra = release;
  return entry->extra = make (call, &entry->plan);
}

/* Send what others have been waiting for since the task AFTER.  */

static void
serve (const struct ncx_ledger *ledger, int after)
{
  static struct ncx_message message;

  for (int k = after + 1; k < ledger->now.task_count; k++)
    for (int i = 0; i < ledger->tasks[k].fetch_count; i++)
      {
        const struct ncx_fetch *fetch = &ledger->tasks[k].fetches[i];
        if (fetch->from != ncx_world.rank || fetch->after != after)
          continue;
        ncx_atlas_list (&ledger->atlas, &fetch->places, ledger->tasks[k].rank,
                        true, &message);
        ncx_message_post (&message, ledger->tasks[k].rank);
      }
  ncx_message_push ();
}

static void
receive (const struct ncx_atlas *atlas, const struct ncx_tile_task *task)
{
  static struct ncx_message message;

  for (int i = 0; i < task->fetch_count; i++)
    {
      ncx_atlas_list (atlas, &task->fetches[i].places, task->fetches[i].from,
                      false, &message);
      ncx_message_receive (&message, task->fetches[i].from);
      ncx_message_wait ();
      ncx_atlas_litter (atlas, &task->fetches[i].places);
    }
}

void
ncx_pipeline_run (const struct ncx_pipeline *pipeline,
                  struct ncx_bands_call *call)
{
  const struct ncx_ledger *ledger = &pipeline->ledger;

  ncx_world_step (ledger->now.task_count, NULL, 0);
  serve (ledger, NCX_NONE);
  for (int k = 0; k < ledger->now.task_count; k++)
    {
      const struct ncx_tile_task *task = &ledger->tasks[k];
      if (task->rank != ncx_world.rank)
        continue;
      receive (&ledger->atlas, task);
      if (task->stage == NCX_NONE)
        continue;
      ncx_gains_separate (NCX_TIME_SPREAD);
      ncx_band_run (call, ncx_bands_stage (call->bands, task->stage),
                    &task->tile);
      ncx_gains_rejoin ();
      ncx_atlas_litter (&ledger->atlas, &task->written);
      serve (ledger, k);
    }
  ncx_message_drain ();
  ncx_moves_make (&ledger->moving);
  ncx_exchange_settle (ledger->atlas.plan);
}
