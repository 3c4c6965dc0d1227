/* Running this rank's points of a spread nest.

     1. Start the exchange of halos (exchange.c).
     2. Meanwhile run the interior, which needs nothing from other ranks.
     3. Wait for the halos, and run the rest.
     4. Send home what was written to other ranks' bytes.

   A wavefront has no interior, and gets further messages as it goes
   (plan/relays.c).

   The points run on the rank's threads, as on the threads target
   (threads/run.c).  This file also fetches the data of a nest that every rank
   repeats.  */

#include "mpi/spread.h"

#include "core/environment.h"
#include "core/unhooked.h"
#include "footprint/reach.h"
#include "mpi/exchange.h"
#include "mpi/gains.h"
#include "mpi/rescue.h"
#include "mpi/world/collective.h"
#include "mpi/world/message.h"
#include "mpi/share.h"
#include "mpi/plan/watch.h"
#include "mpi/world/saving.h"
#include "mpi/world/world.h"
#include "profile/sampler.h"

enum
{
  BATCH_BOXES = 1024,
  /* MPI moves data only when it is called, so the interior is run in slices
     of this fraction until the halos are in.  */
  INTERIOR_SLICES = 8
};

static const enum ncx_counter unspread_counters[] = {
  [NCX_UNSPREAD_SMALL] = NCX_COUNT_UNSPREAD_SMALL,
  [NCX_UNSPREAD_ADDRESSES] = NCX_COUNT_UNSPREAD_ADDRESSES,
  [NCX_UNSPREAD_OPAQUE] = NCX_COUNT_UNSPREAD_OPAQUE,
  [NCX_UNSPREAD_ORDERED] = NCX_COUNT_UNSPREAD_ORDERED,
  [NCX_UNSPREAD_UNBOUNDED] = NCX_COUNT_UNSPREAD_UNBOUNDED,
};

bool
ncx_spread_is_needless (const struct ncx_nest *nest, int64_t work)
{
  return ncx_run_is_too_small (nest, work) && !ncx_settings.strict
         && ncx_memory_is_at_hand ();
}

static void
run_boxes (struct ncx_call *call, const struct ncx_box *boxes, int64_t count)
{
  if (count == 0)
    return;
  ncx_gains_separate (NCX_TIME_SPREAD);
  ncx_run_boxes (call->run, boxes, count);
  ncx_gains_rejoin ();
}

static void
run_portion (struct ncx_call *call, const struct ncx_portion *portion)
{
  static struct ncx_box boxes[BATCH_BOXES];
  int64_t count = ncx_portion_count (portion);
  int64_t step = call->binding.nest->flags & NCX_NEST_STRIDED
                     ? ncx_portion_step (portion, boxes)
                     : 0;

  if (step)
    {
      ncx_gains_separate (NCX_TIME_SPREAD);
      ncx_run_strided (call->run, boxes[0], step);
      ncx_gains_rejoin ();
      return;
    }
  for (int64_t first = 0; first < count; first += BATCH_BOXES)
    {
      int64_t batch = ncx_least (BATCH_BOXES, count - first);
      for (int64_t i = 0; i < batch; i++)
        boxes[i] = ncx_portion_box (portion, first + i);
      run_boxes (call, boxes, batch);
    }
}

/* Run the first slices of INTERIOR while messages travel, and return what was
   run.  */

static struct ncx_box
run_while_waiting (struct ncx_call *call, struct ncx_box interior)
{
  int64_t step = (interior.end[0] - interior.first[0]) / INTERIOR_SLICES + 1;
  struct ncx_box slice = interior;

  slice.end[0] = slice.first[0];
  while (slice.end[0] < interior.end[0]
         && (!ncx_message_poll () || ncx_settings.repeats))
    {
      slice.first[0] = slice.end[0];
      slice.end[0] = ncx_least (slice.first[0] + step, interior.end[0]);
      run_boxes (call, &slice, 1);
    }
  interior.end[0] = slice.end[0];
  return interior;
}

/* Run what is in WHOLE but not in DONE, which is nonempty.  */

static void
run_rest (struct ncx_call *call, struct ncx_box whole,
          const struct ncx_box *done)
{
  struct ncx_box boxes[2 * NCX_MAX_BOX_RANK];
  int count = 0;

  for (int d = 0; d < NCX_MAX_BOX_RANK; d++)
    {
      struct ncx_box below = whole, above = whole;
      below.end[d] = whole.first[d] = done->first[d];
      above.first[d] = whole.end[d] = done->end[d];
      if (ncx_box_points (&below) > 0)
        boxes[count++] = below;
      if (ncx_box_points (&above) > 0)
        boxes[count++] = above;
    }
  run_boxes (call, boxes, count);
}

static void
run_own_points (struct ncx_call *call, const struct ncx_plan *plan)
{
  struct ncx_box done = { 0 };

  if (plan->has_interior)
    done = run_while_waiting (call, plan->interior);
  ncx_exchange_wait (plan);
  if (ncx_box_points (&done) > 0)
    run_rest (call, ncx_portion_box (&plan->portion, 0), &done);
  else
    run_portion (call, &plan->portion);
}

/* Run the points of PORTION whose outermost counter is from FIRST up to END.
 */

static void
run_trips (struct ncx_call *call, struct ncx_portion portion, int64_t first,
           int64_t end)
{
  static struct ncx_set counters;
  struct ncx_segment trips = { first, end };
  struct ncx_set view = ncx_set_view (&trips);

  ncx_set_copy (&counters, &portion.counters[0]);
  ncx_set_intersect (&counters, &view);
  portion.counters[0] = counters;
  run_portion (call, &portion);
}

static struct ncx_box
trips_of (struct ncx_box box, int64_t first, int64_t end)
{
  box.first[0] = first;
  box.end[0] = end;
  return box;
}

/* Give every rank what the pivots of CALL read.  */

static void
share_pivots (struct ncx_call *call, const struct ncx_plan *plan)
{
  static struct ncx_set offsets;

  /* The objects are those of the whole nest.  */
  for (int i = 0; i < plan->reach_count; i++)
    ncx_access_home (&call->binding, plan->reaches[i].access);

  struct ncx_binding pivots = call->binding;
  pivots.box = trips_of (pivots.box, call->pivots.first, call->pivots.end);
  for (int i = 0; i < plan->reach_count; i++)
    {
      const struct ncx_reach *reach = &plan->reaches[i];
      for (struct ncx_array *array = NULL;
           !reach->write && (array = ncx_reach_next (reach, array));)
        {
          offsets.count = 0;
          ncx_comb_add_touched (&pivots, reach->access, array->base,
                                ncx_array_offsets (array, reach->addresses),
                                &offsets);
          ncx_share_set (array, &offsets);
        }
    }
}

/* The pivots write what all other trips read (footprint/pivot.c).  Every rank
   runs them between its own earlier and later trips, so none waits for them.
 */

static void
run_around_pivots (struct ncx_call *call, const struct ncx_plan *plan)
{
  ncx_exchange_wait (plan);
  run_trips (call, plan->portion, 0, call->pivots.first);
  ncx_gains_separate (NCX_TIME_REPEATED);
  for (int64_t trip = call->pivots.first; trip < call->pivots.end; trip++)
    {
      struct ncx_box box = trips_of (call->binding.box, trip, trip + 1);
      ncx_run_boxes (call->run, &box, 1);
    }
  ncx_gains_rejoin ();
  run_trips (call, plan->portion, call->pivots.end, NCX_FAR);
}

/* Start the messages of one SLAB that are sent, or else those that are
   received.  */

static void
relay (const struct ncx_relays *relays, int64_t slab, bool is_sent)
{
  for (int i = 0; i < relays->count; i++)
    if (relays->all[i].is_sent == is_sent)
      (is_sent ? ncx_message_post : ncx_message_receive) (
          &relays->all[i].messages[slab], relays->all[i].peer);
}

/* A slab waits only for earlier rows, and senders never wait.  */

static void
run_pipeline (struct ncx_call *call, const struct ncx_plan *plan)
{
  const struct ncx_relays *relays = &plan->relays;

  ncx_exchange_wait (plan);
  ncx_profile_count (call->site->line, NCX_COUNT_PIPELINED, 1);
  if (ncx_portion_count (&plan->portion) == 0)
    return;

  struct ncx_box rows = ncx_portion_box (&plan->portion, 0);
  for (int64_t slab = 0; slab < relays->slab_count; slab++)
    {
      relay (relays, slab, false);
      ncx_message_wait ();
      ncx_gains_separate (NCX_TIME_SPREAD);
      ncx_run_phases (
          call->run, &rows,
          ncx_segment_share (relays->phases, slab, relays->slab_count));
      ncx_gains_rejoin ();
      relay (relays, slab, true);
      ncx_message_push ();
    }
  ncx_message_drain ();
}

void
ncx_spread_fetch (struct ncx_binding *binding, const struct ncx_plan *plan)
{
  for (int i = 0; i < plan->loose_count; i++)
    ncx_reach_share (binding, plan->loose[i]);
  ncx_exchange_begin (plan);
}

void
ncx_spread_run (struct ncx_call *call, const struct ncx_plan *plan)
{
  NCX_ACTIVITY (NCX_IN_PARALLEL);
  ncx_rescue_note_change ();
  if (call->pivots.end)
    share_pivots (call, plan);
  ncx_spread_fetch (&call->binding, plan);
  if (call->pivots.end)
    run_around_pivots (call, plan);
  else if (call->binding.nest->flags & NCX_NEST_WAVEFRONT)
    run_pipeline (call, plan);
  else
    run_own_points (call, plan);
  ncx_exchange_end (plan);
  ncx_saving_keep_pace ();
}

static void
fold_partials (const void *run, void *into, const void *later)
{
  ncx_run_merge (run, into, later);
}

const void *
ncx_spread_merge (struct ncx_run *run, int sole)
{
  size_t size;
  void *partial = ncx_run_collect (run, &size);

  if (sole != NCX_NONE)
    ncx_collective_broadcast_bytes (partial, size, sole);
  else
    ncx_collective_reduce (partial, size, fold_partials, run);
  return partial;
}

/* A field that turns out to hold addresses can never be spread again.  */

static void
retire_written_fields (struct ncx_binding *binding, int access)
{
  struct ncx_reach reach = ncx_reach_find (binding, access);
  struct ncx_array *array = ncx_reach_next (&reach, NULL);

  while (reach.write && array)
    {
      struct ncx_array *next = ncx_reach_next (&reach, array);
      if (array->is_field)
        ncx_share_retire (array);
      array = next;
    }
}

void
ncx_spread_prepare_repeat (struct ncx_site *site, struct ncx_binding *binding,
                           enum ncx_unspread why)
{
  const struct ncx_nest *nest = binding->nest;

  if (why == NCX_UNSPREAD_OPAQUE)
    {
      ncx_share_all (true);
      ncx_watch_void_plans ();
    }
  for (int access = 0; access < nest->accesses.count; access++)
    if (ncx_reach_matters (nest, access))
      {
        if (why == NCX_UNSPREAD_ADDRESSES)
          retire_written_fields (binding, access);
        ncx_reach_share (binding, access);
      }
  ncx_spread_count_repeat (site, why);
}

void
ncx_spread_count_repeat (struct ncx_site *site, enum ncx_unspread why)
{
  ncx_profile_count (site->line, unspread_counters[why], 1);
}
