/* Running boxes of a safe nest, on the calling thread or on the pool.

   The points are cut into chunks (chunks.c), several for each thread, which
   the threads claim from each other (pool.c).  Each thread has a worker
   (worker.c), which calls the kernel on its chunks and keeps a partial result:
   its share of the sums, extrema and array reductions.  At the end these are
   merged and applied to the user's variables (reduce/partial.c).

     i = 0..999, 2 threads:   thread 0: 0..249, 250..499
                              thread 1: 500..749, 750..999

   Shared calls are timed, and a governor keeps a nest on one thread while
   sharing it loses.  */

#include "threads/run.h"

#include <errno.h>
#include <fenv.h>
#include <stdlib.h>

#include "core/environment.h"
#include "core/fatal.h"
#include "core/range.h"
#include "footprint/summaries.h"
#include "reduce/merge.h"
#include "map/pieces.h"
#include "ncx-abi-libm.h"
#include "ncx-abi-queue.h"
#include "threads/chunks.h"
#include "threads/handlers.h"
#include "threads/join.h"
#include "threads/jumps.h"
#include "threads/pool.h"
#include "threads/wavefront.h"
#include "threads/worker.h"

enum
{
  CACHE_LINE = 64,
  CHUNK_WORK = 32768, /* Enough to hide the cost of claiming it.  */
  EVEN_CHUNKS = 64,   /* At most, per thread.  */
  UNEVEN_CHUNKS = 256,
  CACHED_WORK = 1 << 21, /* Of one thread.  */
  TURNING_CHUNKS = 128,
  MIN_TURNING_WORK = 1 << 20,
  SLAB_WORK = 1 << 24 /* Of one thread, while signals are held back.  */
};

struct ncx_run
{
  struct ncx_site *site;
  struct ncx_binding *binding;
  ncx_kernel *kernel;
  int64_t work;
  int64_t saved; /* Nanoseconds that sharing has won, or lost.  */
  int users_errno;
  bool falls; /* Its first write moves down in memory.  */
  bool shared, collected, holds_signals;
  struct ncx_layout layout;
  struct ncx_failure failure;
  const int64_t *shifts; /* Or NULL.  */

  /* Of the present call of ncx_run_boxes.  */
  struct ncx_chunks chunks;
  int64_t origin, step;
  struct ncx_segment phases;  /* Of a wavefront; empty for all.  */
  struct ncx_result *ordered; /* Each chunk's results, if order matters.  */

  /* A thread makes its worker when it first joins in.  */
  char *memory;
  size_t worker_size;
  int threads;
  struct ncx_worker *workers[];
};

static bool
has_flag (const struct ncx_nest *nest, enum ncx_nest_flag flag)
{
  return nest->flags & flag;
}

/* Would clearing and merging THREADS copies of the groups outweigh WORK?  */

static bool
copies_cost_too_much (const struct ncx_layout *layout, int threads,
                      int64_t work)
{
  return layout->nest->groups.count && ncx_settings.min_work
         && layout->size / 4 * threads > (uint64_t)work;
}

/* Allocate a run and room for its workers, all together.  */

static struct ncx_run *
allocate_run (const struct ncx_layout *layout, int threads)
{
  size_t head
      = sizeof (struct ncx_run) + threads * sizeof (struct ncx_worker *);
  size_t worker_size = ncx_worker_size (layout);
  struct ncx_run *run = malloc (head + CACHE_LINE + threads * worker_size);
  if (!run)
    return NULL;

  char *tail = (char *)run + head;
  *run = (struct ncx_run){ .layout = *layout,
                           .memory = tail + -(uintptr_t)tail % CACHE_LINE,
                           .step = 1,
                           .worker_size = worker_size,
                           .threads = threads };
  for (int k = 0; k < threads; k++)
    run->workers[k] = NULL;
  return run;
}

/* Allocate a run for all threads or, if their copies of the groups would cost
   too much or do not fit, for one.  */

static struct ncx_run *
allocate_run_for (const struct ncx_layout *layout, int64_t work)
{
  int threads
      = has_flag (layout->nest, NCX_NEST_SERIAL) ? 1 : ncx_pool_size ();
  if (copies_cost_too_much (layout, threads, work))
    threads = 1;
  struct ncx_run *run = allocate_run (layout, threads);
  if (!run)
    run = allocate_run (layout, 1);

  /* The user's loop would add in another order.  */
  if (!run && has_flag (layout->nest, NCX_NEST_REORDERS))
    ncx_fatal (ncx_nest_file (layout->nest), layout->nest->line,
               "out of memory for the %zu bytes of partial sums",
               layout->size);
  return run;
}

static bool
falls (const struct ncx_binding *binding)
{
  const struct ncx_access *accesses
      = NCX_TABLE (binding->nest, struct ncx_access, accesses);
  for (int k = 0; k < binding->nest->accesses.count; k++)
    if (accesses[k].flags & NCX_ACCESS_WRITE && accesses[k].loop != NCX_NONE
        && accesses[k].group == NCX_NONE)
      return ncx_binding_slope (binding, accesses[k].address, 0) < 0;
  return false;
}

struct ncx_run *
ncx_run_begin (struct ncx_site *site, struct ncx_binding *binding,
               ncx_kernel *kernel, int64_t work)
{
  const struct ncx_nest *nest = binding->nest;
  int users_errno = errno;
  struct ncx_layout layout;
  enum ncx_fallback fallback = ncx_layout_init (&layout, binding);
  if (!fallback && !has_flag (nest, NCX_NEST_REORDERS)
      && copies_cost_too_much (&layout, 1, work))
    fallback = NCX_FALLBACK_COSTLY;

  struct ncx_run *run = fallback ? NULL : allocate_run_for (&layout, work);
  errno = users_errno;
  if (!run)
    {
      ncx_layout_release (&layout);
      ncx_site_fall_back (site, fallback ? fallback : NCX_FALLBACK_MEMORY,
                          (int[]){ nest->line, nest->line });
      return NULL;
    }
  run->site = site;
  run->binding = binding;
  run->kernel = kernel;
  run->work = work;
  run->falls = falls (binding);
  run->users_errno = users_errno;
  return run;
}

static struct ncx_worker *
worker_of (struct ncx_run *run, int thread)
{
  if (!run->workers[thread])
    {
      run->workers[thread] = ncx_worker_init (
          run->memory + thread * run->worker_size, &run->layout);
      if (ncx_nest_has_assertions (run->layout.nest))
        run->workers[thread]->failure = &run->failure;
      if (run->shifts)
        run->workers[thread]->piece.shifts = run->shifts;
    }
  return run->workers[thread];
}

/* Have WORKER run the points from FIRST up to END, which may lie in several
   boxes.  */

static void
run_points (const struct ncx_run *run, struct ncx_worker *worker,
            int64_t first, int64_t end, struct ncx_result *results)
{
  const struct ncx_chunks *chunks = &run->chunks;
  worker->origin = run->origin;
  worker->piece.step = run->step;
  for (int64_t k = ncx_chunks_box (chunks, first); first < end; k++)
    {
      int64_t start = chunks->starts[k];
      int64_t stop = start + ncx_box_points (&chunks->boxes[k]);
      stop = stop < end ? stop : end;
      ncx_worker_run (worker, run->binding, run->kernel, &chunks->boxes[k],
                      first - start, stop - start, results);
      first = stop;
    }
}

/* The pool's task: run some chunks on THREAD, and time them.  Items go up in
 * memory, so that a thread has the same rows in a loop that counts down.  */

static void
run_chunks (void *data, int thread, int64_t first_item, int64_t end_item)
{
  struct ncx_run *run = data;
  int64_t first_chunk = run->falls ? run->chunks.count - end_item : first_item;

  struct ncx_worker *worker = worker_of (run, thread);
  struct ncx_result *results
      = run->ordered
            ? &run->ordered[first_chunk * run->layout.nest->results.count]
            : worker->partial->results;
  int64_t low = ncx_chunks_boundary (&run->chunks, first_item);
  int64_t high = ncx_chunks_boundary (&run->chunks, end_item);
  int64_t first = run->falls ? run->chunks.points - high : low;
  int64_t end = first + high - low;

  int64_t start = ncx_clock ();
  run_points (run, worker, first, end, results);
  worker->busy += ncx_clock () - start;
  worker->points += end - first;
  ncx_trace_event (run->site->line, "kernel", start);
}

/* Into how many chunks to cut WORK.  A nest whose points differ in cost gets
   more, to balance the threads.  A brief one gets one for each, since a stolen
   chunk would take its data to another core's cache, and later back.  */

static int64_t
chunk_count (const struct ncx_run *run, int64_t work)
{
  bool uneven = has_flag (run->layout.nest, NCX_NEST_UNEVEN);
  int64_t most = uneven ? UNEVEN_CHUNKS : EVEN_CHUNKS, least = uneven ? 16 : 2;
  int64_t each = work / run->threads / CHUNK_WORK;
  each = each < least ? least : each > most ? most : each;
  if (!uneven && ncx_settings.min_work && work / run->threads < CACHED_WORK)
    each = 1;
  int64_t count = each * run->threads;
  int64_t strips = (run->chunks.points - 1) / run->chunks.strip + 1;
  return count < strips ? count : strips;
}

static void
begin_ordered (struct ncx_run *run)
{
  const struct ncx_nest *nest = run->layout.nest;
  run->ordered = ncx_allocate (run->chunks.count * nest->results.count,
                               sizeof *run->ordered);
  for (int64_t k = 0; k < run->chunks.count; k++)
    ncx_results_clear (nest, &run->ordered[k * nest->results.count]);
}

static void
end_ordered (struct ncx_run *run)
{
  const struct ncx_nest *nest = run->layout.nest;
  for (int64_t k = 0; k < run->chunks.count; k++)
    ncx_results_merge (nest, worker_of (run, 0)->partial->results,
                       &run->ordered[k * nest->results.count]);
  free (run->ordered);
  run->ordered = NULL;
}

/* A shared call at WORK took ELAPSED, where one thread would have taken ALONE.
 */

static void
record (struct ncx_run *run, int64_t work, int64_t elapsed, int64_t alone,
        int64_t busy)
{
  run->shared = true;
  run->saved += alone - elapsed;
  ncx_governor_record (&run->site->sharing, work, elapsed, alone);
  ncx_profile_count (run->site->line, NCX_COUNT_BUSY, busy);
  ncx_profile_count (run->site->line, NCX_COUNT_IDLE,
                     elapsed * run->threads - busy);
}

/* Judge a shared call that took ELAPSED.  A thread that lost its core seems
   busy for long, so the time alone is reckoned at the fastest thread's pace,
   unless the points differ in cost.  */

static void
account (struct ncx_run *run, int64_t work, int64_t elapsed)
{
  struct ncx_call_times times
      = ncx_workers_time (run->workers, run->threads, run->chunks.points);
  bool has_pace = times.busy && !has_flag (run->layout.nest, NCX_NEST_UNEVEN);
  record (run, work, elapsed, has_pace ? times.fastest : times.busy,
          times.busy);
}

/* Run the present chunks on the pool, which the caller holds.  If the order of
   results matters, each chunk keeps its own, and they are merged in order.  */

static void
share (struct ncx_run *run, int64_t work)
{
  const struct ncx_nest *nest = run->layout.nest;
  int64_t start = ncx_clock ();
  run->chunks.count = chunk_count (run, work);
  if (has_flag (nest, NCX_NEST_ORDERED))
    begin_ordered (run);
  ncx_pool_share (run->chunks.count,
                  has_flag (nest, NCX_NEST_UNEVEN) || ncx_settings.repeats,
                  run_chunks, run);
  if (run->ordered)
    end_ordered (run);
  account (run, work, ncx_clock () - start);
}

static bool
is_worth_sharing (struct ncx_run *run, int64_t work)
{
  return run->threads > 1 && run->chunks.points > 1 && !run->site->keeps_order
         && (work >= ncx_settings.min_work
             || has_flag (run->layout.nest, NCX_NEST_UNEVEN))
         && ncx_governor_allows (&run->site->sharing, work);
}

/* Every other long run goes from its last chunk to its first, so that each
   starts with the data that the one before has left in the caches.  */

static void
run_solo (struct ncx_run *run, int64_t work)
{
  static _Thread_local bool backwards;
  struct ncx_worker *worker = worker_of (run, 0);
  struct ncx_chunks *chunks = &run->chunks;
  bool turns = work >= MIN_TURNING_WORK && chunks->points >= TURNING_CHUNKS
               && !run->site->keeps_order
               && !has_flag (run->layout.nest, NCX_NEST_ORDERED);

  chunks->count = turns && backwards ? TURNING_CHUNKS : 1;
  backwards ^= turns;
  ncx_pool_begin_solo ();
  for (int64_t k = chunks->count; k > 0; k--)
    run_points (run, worker, ncx_chunks_boundary (chunks, k - 1),
                ncx_chunks_boundary (chunks, k), worker->partial->results);
  ncx_pool_end_solo ();
}

/* The points that RUN's kernel should be given together, but so few that no
   thread goes without.  */

static int64_t
strip_size (const struct ncx_run *run)
{
  if (run->layout.nest->flags & NCX_NEST_INTERLEAVED)
    return NCX_INTERLEAVED_TRIPS;
  int64_t size
      = has_flag (run->layout.nest, NCX_NEST_IN_STRIPS) ? NCX_MIN_LANES : 1;
  while (size > 1 && size * run->threads > run->chunks.points)
    size /= 2;
  return size;
}

static void
run_box (void *data, int thread, const struct ncx_box *box)
{
  struct ncx_run *run = data;
  struct ncx_worker *worker = worker_of (run, thread);
  ncx_worker_run (worker, run->binding, run->kernel, box, 0,
                  ncx_box_points (box), worker->partial->results);
}

/* Run BOX of a wavefront, which takes WORK, as far as it has the present
   phases.  */

static void
run_wavefront (struct ncx_run *run, const struct ncx_box *box, int64_t work)
{
  struct ncx_wavefront wavefront = {
    run->layout.nest, *box,    ncx_wavefront_phases (run->layout.nest, box),
    run->falls,       run_box, run
  };
  if (!ncx_segment_is_empty (run->phases))
    {
      work = work / ncx_segment_length (wavefront.phases)
             * ncx_segment_length (run->phases);
      wavefront.phases = run->phases;
    }
  if (is_worth_sharing (run, work) && ncx_pool_acquire ())
    {
      int64_t start = ncx_clock ();
      int64_t busy = ncx_wavefront_share (&wavefront, work, run->threads);
      record (run, work, ncx_clock () - start, busy, busy);
      ncx_pool_release ();
      return;
    }
  ncx_pool_begin_solo ();
  ncx_wavefront_run (&wavefront);
  ncx_pool_end_solo ();
}

/* Run COUNT BOXES that fit in memory together, on the pool if that pays.
   Without mapped files they are all that ncx_run_boxes was given.  */

static void
run_piece (void *data, const struct ncx_box *boxes, int64_t count)
{
  struct ncx_run *run = data;
  ncx_chunks_init (&run->chunks, boxes, count);
  run->chunks.strip = strip_size (run);
  int64_t points = run->chunks.points, work = run->work;
  if (points != run->binding->points)
    work = (__int128)work * points / run->binding->points;

  if (has_flag (run->layout.nest, NCX_NEST_WAVEFRONT))
    for (int64_t k = 0; k < count; k++)
      run_wavefront (run, &boxes[k], work / count);
  else if (is_worth_sharing (run, work) && ncx_pool_acquire ())
    {
      share (run, work);
      ncx_pool_release ();
    }
  else
    run_solo (run, work);
  ncx_chunks_release (&run->chunks);
}

/* Merge all threads' partial results into the first's, once, and return
   that.  */

static struct ncx_partial *
merge_workers (struct ncx_run *run)
{
  struct ncx_partial *partial = worker_of (run, 0)->partial;
  if (!run->collected)
    {
      ncx_workers_merge (run->workers, run->threads, run->shared);
      partial->failure_stamp = run->failure.stamp;
    }
  run->collected = true;
  return partial;
}

/* A handler jumps out of the run at DATA, between two slabs.  */

static void
keep_totals (void *data)
{
  struct ncx_run *run = data;
  run->shared = false; /* A handler does without the pool.  */
  ncx_partial_apply_groups (&run->layout, merge_workers (run));
  ncx_run_cancel (run);
}

/* Run BOX in slabs of its outermost loop, and let signals in between them.
   After the last, they wait until the totals have been applied.  */

static void
run_slabs (struct ncx_run *run, const struct ncx_box *box)
{
  int64_t trip_work = run->work / run->binding->box.end[0] + 1;
  int64_t trips = (SLAB_WORK / trip_work + 1) * run->threads;
  struct _pthread_cleanup_buffer on_jump;
  _pthread_cleanup_push (&on_jump, keep_totals, run);
  for (struct ncx_box slab = *box; slab.first[0] < box->end[0];
       slab.first[0] = slab.end[0])
    {
      slab.end[0] = ncx_min (slab.first[0] + trips, box->end[0]);
      bool was_holding = run->holds_signals;
      run->holds_signals = false;
      if (was_holding)
        ncx_handlers_admit ();
      ncx_handlers_hold_back ();
      run->holds_signals = true;
      ncx_pieces_run (run->binding, run->site->line, &slab, 1, run_piece, run);
    }
  _pthread_cleanup_pop (&on_jump, false);
}

void
ncx_run_boxes (struct ncx_run *run, const struct ncx_box *boxes, int64_t count)
{
  if (run->site->holds_signals && count == 1)
    run_slabs (run, boxes);
  else
    ncx_pieces_run (run->binding, run->site->line, boxes, count, run_piece,
                    run);
}

/* Tiles can be short, so a nest that returns nothing is called directly.  */

void
ncx_run_tile (struct ncx_run *run, int thread, const struct ncx_piece *piece)
{
  const struct ncx_nest *nest = run->layout.nest;
  if (!nest->results.count && !has_flag (nest, NCX_NEST_SETS_ERRNO)
      && (piece->shifts || !has_flag (nest, NCX_NEST_MOVABLE)))
    return run->kernel (run->binding->args, piece);

  struct ncx_worker *worker = worker_of (run, thread);
  const int64_t *own = worker->piece.shifts;
  worker->piece.shifts = piece->shifts ? piece->shifts : own;
  run_box (run, thread, &piece->box);
  worker->piece.shifts = own;
}

void
ncx_run_shift (struct ncx_run *run, const int64_t *shifts)
{
  run->shifts = shifts;
}

int64_t
ncx_run_time_saved (const struct ncx_run *run)
{
  return run->saved;
}

void
ncx_run_note_shared (struct ncx_run *run)
{
  run->shared = true;
}

void
ncx_run_phases (struct ncx_run *run, const struct ncx_box *box,
                struct ncx_segment phases)
{
  struct ncx_box narrow = *box;
  run->phases = phases;
  if (ncx_wavefront_narrow (run->layout.nest, &narrow, phases))
    ncx_run_boxes (run, &narrow, 1);
  run->phases = (struct ncx_segment){ 0, 0 };
}

void
ncx_run_strided (struct ncx_run *run, struct ncx_box box, int64_t step)
{
  run->origin = box.first[0];
  run->step = step;
  box.end[0] = (box.end[0] - box.first[0] + step - 1) / step;
  box.first[0] = 0;
  ncx_run_boxes (run, &box, 1);
  run->origin = 0;
  run->step = 1;
}

const struct ncx_layout *
ncx_run_layout (const struct ncx_run *run)
{
  return &run->layout;
}

void *
ncx_run_collect (struct ncx_run *run, size_t *size)
{
  struct ncx_partial *partial = merge_workers (run);
  partial->exceptions = fetestexcept (FE_ALL_EXCEPT);
  *size = run->layout.size;
  return partial;
}

void
ncx_run_merge (const struct ncx_run *run, void *into, const void *later)
{
  ncx_partial_merge (&run->layout, into, later);
}

void
ncx_run_finish (struct ncx_run *run, const void *part,
                struct ncx_result *results)
{
  ncx_profile_count (run->site->line,
                     run->shared ? NCX_COUNT_PARALLEL : NCX_COUNT_IN_PLACE, 1);
  errno = run->users_errno;
  const struct ncx_partial *total = part ? part : merge_workers (run);
  struct ncx_failure own = run->failure;
  int64_t failure_stamp = total->failure_stamp;
  ncx_partial_apply (&run->layout, total, results);
  ncx_run_cancel (run);
  if (failure_stamp)
    ncx_failure_report (&own, failure_stamp);
}

void
ncx_run_cancel (struct ncx_run *run)
{
  bool holds_signals = run->holds_signals;
  ncx_layout_release (&run->layout);
  free (run);
  if (holds_signals)
    ncx_handlers_admit ();
}
