/* Running pending nests in batches, each with one exchange of messages.

   Ranks fetch a halo that is deep enough for the whole batch, and repeat some
   of their neighbours' points in place of further messages (plan/overlap.h).
   Three steps of a three-point stencil take one exchange of three rows, and
   not three of one.  Within a rank the batch is tiled like a queue
   (queue/tiles.c).

   A batch grows backwards from its last nest for as long as the overlap stays
   cheap.  Every rank judges that for the same few ranks, so all cut alike
   without a message.  */

#include "mpi/batches/batch.h"

#include <stdlib.h>
#include <string.h>

#include "core/environment.h"
#include "core/fatal.h"
#include "core/range.h"
#include "mpi/exchange.h"
#include "mpi/gains.h"
#include "mpi/rescue.h"
#include "mpi/world/message.h"
#include "mpi/plan/overlap.h"
#include "mpi/world/world.h"
#include "profile/sampler.h"
#include "queue/tiles.h"

enum
{
  /* Repeated work may cost as much as a batch saves: about half a nest for one
     pass through memory, and these operations for an exchange.  */
  NEST_FRACTION = 2,
  EXCHANGE_WORK = 1 << 15,
  /* An overlap may add this fraction, and these bytes, to a rank's part.  */
  PART_FRACTION = 8,
  SPARE_BYTES = 16 << 10,
  /* Making an access's patches, for tiles, costs so many operations; and a
     rank's data are likely to fit its cache if it has no more than these.  */
  PATCH_WORK = 512,
  CACHED_WORK = 1 << 21,
  SAMPLES = 3, /* The first rank, a middle one and the last.  */
  KEPT_BATCHES = 16
};

struct batch
{
  int count;
  int64_t
      *serials; /* Of the plan that could not join, or 0; and of its own. */
  struct ncx_portion *portions; /* NULL until it is planned.  */
  struct ncx_plan plan;
};

struct series
{
  struct ncx_pending_call *calls;
  struct batch *batch;
};

int64_t ncx_batch_time_charged;
static struct ncx_overlap overlap;

static const struct ncx_plan *
plan_of (const struct ncx_pending_call *call)
{
  return &call->entry->plan;
}

static struct ncx_subgrid
sample_subgrid (const struct ncx_placement *placement, int sample)
{
  struct ncx_subgrid subgrid = { 0 };

  for (int k = 0; k < placement->count; k++)
    {
      int part = (placement->sides[k].cut.parts - 1) * sample / (SAMPLES - 1);
      subgrid.sides[k] = (struct ncx_segment){ part, part + 1 };
    }
  return subgrid;
}

/* Extend the overlap backwards over the call IT, and return the work that is
   repeated there.  */

static int64_t
step_back_at_cost (struct ncx_pending_call *it)
{
  static struct ncx_portion own, all;
  struct ncx_binding *binding = &it->call.binding;

  ncx_portion_find (&own, &plan_of (it)->placement, &binding->box,
                    &overlap.subgrid);
  ncx_overlap_step_back (&overlap, plan_of (it), binding, &all);
  return (ncx_wide)it->call.work
         * (ncx_portion_points (&all) - ncx_portion_points (&own))
         / binding->points;
}

/* How many of the COUNT calls before END the rank SUBGRID would have in a
   batch.  */

static int
depth_for (struct ncx_pending_call *end, int count,
           const struct ncx_subgrid *subgrid)
{
  ncx_wide repeated = 0, largest_part = 0;

  ncx_overlap_begin (&overlap, subgrid);
  for (int depth = 0; depth < count; depth++)
    {
      struct ncx_pending_call *it = end - 1 - depth;
      repeated += step_back_at_cost (it);
      largest_part = ncx_max (largest_part, it->call.work / ncx_world.size);
      if (repeated > largest_part / NEST_FRACTION + EXCHANGE_WORK
          || ncx_overlap_exceeds (
              &overlap, (int64_t)ncx_world.size * PART_FRACTION, SPARE_BYTES))
        return depth;
    }
  return count;
}

/* How many of the CALLS before END should make one batch?  It is the least
   that any of the sampled ranks would choose.  */

static int
choose_depth (struct ncx_pending_call *calls, int end)
{
  int depth = end;

  for (int sample = 0; sample < SAMPLES && depth > 1; sample++)
    {
      struct ncx_subgrid subgrid
          = sample_subgrid (&plan_of (calls)->placement, sample);
      depth = depth_for (calls + end, depth, &subgrid);
    }
  return ncx_most (depth, 1);
}

static int64_t
serial_at (const struct ncx_pending_call *calls, int index)
{
  return index < 0 ? 0 : calls[index].entry->serial;
}

static bool
ends_at (const struct batch *batch, const struct ncx_pending_call *calls,
         int end)
{
  if (batch->count == 0 || batch->count > end)
    return false;
  for (int i = 0; i <= batch->count; i++)
    if (batch->serials[i] != serial_at (calls, end - batch->count - 1 + i))
      return false;
  return true;
}

static void
release_batch (struct batch *batch)
{
  for (int i = 0; batch->portions && i < batch->count; i++)
    ncx_portion_release (&batch->portions[i]);
  free (batch->portions);
  free (batch->serials);
  ncx_plan_release (&batch->plan);
  *batch = (struct batch){ 0 };
}

/* The batch that ends before CALLS[END].  It lasts until the next is found. */

static struct batch *
find_batch (struct ncx_pending_call *calls, int end)
{
  static struct batch kept[KEPT_BATCHES];
  static int oldest;

  for (int i = 0; i < KEPT_BATCHES; i++)
    if (ends_at (&kept[i], calls, end))
      return &kept[i];

  struct batch *batch = &kept[oldest];
  oldest = (oldest + 1) % KEPT_BATCHES;
  release_batch (batch);
  batch->count = choose_depth (calls, end);
  batch->serials = ncx_allocate (batch->count + 1, sizeof *batch->serials);
  for (int i = 0; i <= batch->count; i++)
    batch->serials[i] = serial_at (calls, end - batch->count - 1 + i);
  return batch;
}

static void
stage_series (void *data, const struct ncx_subgrid *subgrid)
{
  const struct series *series = data;

  ncx_overlap_begin (&overlap, subgrid);
  for (int i = series->batch->count - 1; i >= 0; i--)
    ncx_overlap_step_back (&overlap, plan_of (&series->calls[i]),
                           &series->calls[i].call.binding,
                           &series->batch->portions[i]);
}

/* Does CALLS[INDEX] repeat an earlier call?  Portions only shrink through a
   batch, so it then touches nothing new.  */

static bool
is_repeat (const struct ncx_pending_call *calls, int index)
{
  const struct ncx_binding *binding = &calls[index].call.binding;
  size_t key_size = binding->nest->key_count * sizeof *binding->args;

  for (int i = index - 1; i >= 0; i--)
    if (calls[i].call.binding.nest == binding->nest
        && memcmp (calls[i].call.binding.args, binding->args, key_size) == 0
        && ncx_placement_equal (&plan_of (&calls[i])->placement,
                                &plan_of (&calls[index])->placement))
      return true;
  return false;
}

static void
add_roles (struct ncx_plan *whole, const struct ncx_plan *plan)
{
  for (int i = 0; i < plan->role_count; i++)
    {
      int role = ncx_plan_role (whole, plan->roles[i].array);
      ncx_set_unite (&whole->roles[role].common, &plan->roles[i].common);
      ncx_set_unite (&whole->roles[role].written, &plan->roles[i].written);
    }
}

/* Give WHOLE the reads among the COUNT USES of PLAN.  Nothing is sent home,
   since each home makes its own writes.  */

static void
add_reads (struct ncx_plan *whole, const struct ncx_plan *plan,
           const struct ncx_use *uses, int count)
{
  for (int u = 0; u < count; u++)
    if (!uses[u].reach.write)
      whole->uses[whole->use_count++] = (struct ncx_use){
        uses[u].reach, ncx_plan_role (whole, plan->roles[uses[u].role].array)
      };
}

/* List in STAGES the calls that may read foreign bytes, and count them.  None
   after the last with a use that leaves its rank does.  */

static int
find_stages (const struct series *series, struct ncx_stage *stages)
{
  struct ncx_plan *whole = &series->batch->plan;
  int end = series->batch->count, count = 0, uses = 0;

  while (end > 0 && plan_of (&series->calls[end - 1])->use_count == 0)
    end--;
  for (int i = 0; i < end; i++)
    uses += plan_of (&series->calls[i])->use_count
            + plan_of (&series->calls[i])->local_count;
  whole->uses = ncx_allocate (uses + 1, sizeof *whole->uses);
  for (int i = 0; i < end; i++)
    if (!is_repeat (series->calls, i))
      {
        const struct ncx_plan *plan = plan_of (&series->calls[i]);
        int first = whole->use_count;
        add_reads (whole, plan, plan->uses, plan->use_count);
        add_reads (whole, plan, plan->locals, plan->local_count);
        stages[count++] = (struct ncx_stage){ &series->calls[i].call.binding,
                                              whole->uses + first,
                                              whole->use_count - first,
                                              &series->batch->portions[i] };
      }
  return count;
}

/* Work out this rank's points of each call in SERIES, and the one exchange
   that they need.  */

static void
plan_batch (struct series *series)
{
  struct batch *batch = series->batch;
  struct ncx_stage *stages = ncx_allocate (batch->count, sizeof *stages);

  batch->portions = ncx_allocate (batch->count, sizeof *batch->portions);
  batch->plan.rank = ncx_world.rank;
  batch->plan.size = ncx_world.size;
  batch->plan.placement = plan_of (series->calls)->placement;
  for (int i = 0; i < batch->count; i++)
    add_roles (&batch->plan, plan_of (&series->calls[i]));
  ncx_plan_link_stages (&batch->plan, stages, find_stages (series, stages),
                        stage_series, series);
  free (stages);
}

static void
run_alone (struct ncx_pending_call *it)
{
  struct ncx_call *call = &it->call;

  if (call->run)
    return ncx_spread_run (call, plan_of (it));
  call->run
      = ncx_run_begin (call->site, &call->binding, call->kernel, call->work);
  if (ncx_world.size > 1)
    ncx_spread_run (call, plan_of (it));
  else
    {
      ncx_gains_separate (NCX_TIME_REPEATED);
      ncx_run_boxes (call->run, &call->binding.box, 1);
      ncx_gains_rejoin ();
    }
  if (call->binding.nest->results.count)
    ncx_run_cancel (call->run);
  else
    ncx_run_finish (call->run, NULL, NULL);
  call->run = NULL;
}

/* The tasks of a batch, and for each the run that wants its results, if any.
 */
struct task_list
{
  struct ncx_task **tasks;
  struct ncx_run **totals;
  int count;
};

/* What waits lies within known objects, so every box makes a task.  */

static void
add_tasks (struct task_list *list, const struct ncx_call *call,
           const struct ncx_portion *portion, struct ncx_run *total)
{
  int64_t more = ncx_portion_count (portion);

  list->tasks = ncx_reallocate (list->tasks, list->count + more + 1,
                                sizeof (struct ncx_task *));
  list->totals = ncx_reallocate (list->totals, list->count + more + 1,
                                 sizeof (struct ncx_run *));
  for (int64_t k = 0; k < more; k++)
    {
      struct ncx_box box = ncx_portion_box (portion, k);
      list->totals[list->count] = total;
      if (!(list->tasks[list->count++] = ncx_task_make (
                call->site, &call->binding, call->kernel, call->work, &box)))
        ncx_fatal (ncx_nest_file (call->binding.nest),
                   call->binding.nest->line, "out of memory");
    }
}

/* Add the points ALL of the call IT.  Those that are repeated for a neighbour
   must not count in its results, so they get tasks of their own.  */

static void
add_call (struct task_list *list, const struct ncx_pending_call *it,
          const struct ncx_portion *all)
{
  static struct ncx_set outside;
  const struct ncx_portion *own = &plan_of (it)->portion;
  struct ncx_portion rest = *all;

  for (int d = 0; it->call.run && d < NCX_MAX_BOX_RANK; d++)
    {
      ncx_set_copy (&outside, &all->counters[d]);
      ncx_set_subtract (&outside, &own->counters[d]);
      rest.counters[d] = outside;
      add_tasks (list, &it->call, &rest, NULL);
      rest.counters[d] = own->counters[d];
    }
  add_tasks (list, &it->call, &rest, it->call.run);
}

static void
finish_task (struct ncx_task *task, struct ncx_run *total)
{
  size_t size;

  if (!task->binding.nest->results.count)
    return ncx_task_finish (task, NULL);
  if (total)
    {
      ncx_run_merge (total, ncx_run_collect (total, &size),
                     ncx_run_collect (task->run, &size));
      ncx_profile_count (task->site->line, NCX_COUNT_TILED, task->was_tiled);
    }
  ncx_task_cancel (task);
}

/* Run this rank's points of all calls in SERIES, as tasks that may be tiled
   together.  */

static void
run_portions (const struct series *series)
{
  struct task_list list = { 0 };

  for (int i = 0; i < series->batch->count; i++)
    add_call (&list, &series->calls[i], &series->batch->portions[i]);
  ncx_gains_separate (NCX_TIME_SPREAD);
  int64_t start = ncx_clock ();
  ncx_tiles_run (list.tasks, list.count, NULL);
  ncx_batch_time_charged += ncx_clock () - start;
  ncx_gains_rejoin ();
  for (int i = 0; i < list.count; i++)
    finish_task (list.tasks[i], list.totals[i]);
  free (list.tasks);
  free (list.totals);
}

static void
run_together (struct series *series)
{
  const struct ncx_plan *plan = &series->batch->plan;

  if (!series->batch->portions)
    plan_batch (series);
  ncx_exchange_begin (plan);
  ncx_exchange_wait (plan);
  run_portions (series);
  ncx_exchange_end (plan);
}

/* The call that a batch's messages are put down to in the profile: the first
   that needs any.  */

static const struct ncx_call *
leader_of (const struct series *series)
{
  for (int i = 0; i < series->batch->count; i++)
    if (plan_of (&series->calls[i])->use_count > 0)
      return &series->calls[i].call;
  return &series->calls->call;
}

/* Run BATCH, which ends before CALLS[END].  */

static void
run_batch (struct batch *batch, struct ncx_pending_call *calls, int end)
{
  struct series series = { calls + end - batch->count, batch };
  const struct ncx_call *leader = leader_of (&series);
  const struct ncx_nest *nest = leader->binding.nest;

  ncx_message_blame_line (leader->site->line);
  ncx_world_step (batch->count, ncx_nest_file (nest), nest->line);
  if (batch->count == 1)
    run_alone (series.calls);
  else
    run_together (&series);
}

/* Would the COUNT CALLS gain less from batches than those cost?  They gain
   nothing from tiles if their data stay in the cache anyway.  */

static bool
are_better_alone (const struct ncx_pending_call *calls, int count)
{
  int64_t work = 0, gain = -EXCHANGE_WORK;

  for (int i = 0; i < count && work < CACHED_WORK; i++)
    {
      work += calls[i].call.work / ncx_world.size;
      gain += (plan_of (&calls[i])->use_count > 0 ? EXCHANGE_WORK : 0)
              - (int64_t)PATCH_WORK * plan_of (&calls[i])->reach_count;
    }
  return ncx_settings.min_work > 0 && work < CACHED_WORK && gain < 0;
}

static void
run_batches (struct ncx_pending_call *calls, int count)
{
  int ends[count], batches = 0;

  if (are_better_alone (calls, count))
    {
      for (int end = 1; end <= count; end++)
        run_batch (&(struct batch){ .count = 1 }, calls, end);
      return;
    }
  for (int end = count; end > 0; end -= find_batch (calls, end)->count)
    ends[batches++] = end;
  while (batches-- > 0)
    run_batch (find_batch (calls, ends[batches]), calls, ends[batches]);
}

/* Rank 0 may be left alone with nests that no rank has run.  */

void
ncx_batch_run_all (struct ncx_pending_call *calls, int count)
{
  NCX_ACTIVITY (NCX_IN_PARALLEL);
  struct ncx_blame blamed = ncx_message_blamed;

  if (count == 0)
    return;
  ncx_rescue_note_change ();
  if (ncx_world.size > 1)
    run_batches (calls, count);
  else
    for (int i = 0; i < count; i++)
      run_alone (&calls[i]);
  ncx_message_blamed = blamed;
}

void
ncx_batch_keep (struct ncx_pending_call *it, const struct ncx_cycle_call *call)
{
  const struct ncx_nest *nest = call->nest;
  int64_t *args = ncx_allocate (nest->arg_count + 1, sizeof *args);

  memcpy (args, call->args, nest->arg_count * sizeof *args);
  *it = (struct ncx_pending_call){
    { .site = call->site, .kernel = call->kernel, .work = call->work },
    call->plan
  };
  ncx_binding_init (&it->call.binding, nest, args);
  ncx_plan_cache_hold (it->entry);
}

void
ncx_batch_forget (struct ncx_pending_call *calls, int count)
{
  for (int i = 0; i < count; i++)
    {
      free ((void *)calls[i].call.binding.args);
      ncx_binding_release (&calls[i].call.binding);
      ncx_plan_cache_let_go (calls[i].entry);
    }
}
