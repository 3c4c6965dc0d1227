/* Running a stage on the pool.  Two dimensions are cut into rows and columns
   of tasks, each of which runs its tiles in order.  Threads claim rows in
   order, and where rows depend on each other, each follows the one before it a
   column behind.  So a thread only ever waits for one that is at work.  */

#include <errno.h>
#include <sched.h>

#include "core/environment.h"
#include "threads/pool.h"
#include "affine/micro-kernels.h"
#include "affine/sizes.h"

enum
{
  TASKS_PER_THREAD = 16, /* At most, in each of the two dimensions.  */
  ROWS_IN_FLIGHT = 64,   /* Rows whose progress is kept.  */
  SPINS = 2000
};

struct job
{
  struct ncx_bands_call *call;
  const struct ncx_tile_stage *stage;
  struct ncx_tile box;
  int order[NCX_MAX_BAND]; /* Of the dimensions, outermost first.  */
  int64_t sizes[NCX_MAX_BAND];
  int64_t task_sizes[2], rows, columns;

  _Alignas(64) _Atomic int64_t next;
  _Atomic int64_t busy; /* Nanoseconds in tasks, over all threads.  */
  /* The tasks before this one, in row-major order, are done in its row.  */
  struct
  {
    _Alignas(64) _Atomic int64_t task;
  } progress[ROWS_IN_FLIGHT];
};

static int64_t
divide_up (int64_t a, int64_t b)
{
  return (a + b - 1) / b;
}

static int64_t
extent (const struct job *job, int d)
{
  return job->box.end[d] - job->box.first[d];
}

static bool
is_parallel (const struct job *job, int d)
{
  return d >= job->stage->rank || job->stage->dimensions[d].is_parallel;
}

/* Parallel dimensions make the best tasks, and a micro-kernel's steps the
 * worst.  */

static int
merit (const struct job *job, int d)
{
  if (d >= job->stage->rank)
    return 0;
  int role = job->stage->dimensions[d].role;
  if (role == NCX_TILE_STEPS)
    return 1;
  if (!is_parallel (job, d))
    return 2;
  return role == NCX_TILE_VECTOR ? 3 : 4;
}

static void
order_dimensions (struct job *job)
{
  int count = 0;
  for (int wanted = 4; wanted >= 0; wanted--)
    for (int d = 0; d < NCX_MAX_BAND; d++)
      if (merit (job, d) == wanted)
        job->order[count++] = d;
}

/* Cut dimension D into tiles of equal size; at least LEAST of them, and a
   multiple of MULTIPLE, as far as its grain allows.  */

static void
cut (struct job *job, int d, int64_t least, int64_t multiple)
{
  int64_t grain = d < job->stage->rank ? job->stage->dimensions[d].grain : 1;
  int64_t most = d < job->stage->rank ? ncx_tile_size (job->stage, d) : 1;
  int64_t count = divide_up (extent (job, d), most);
  count = divide_up (count > least ? count : least, multiple) * multiple;
  job->sizes[d]
      = divide_up (divide_up (extent (job, d), count), grain) * grain;
}

/* Gather the tiles of the Nth dimension in order into at most MOST tasks.  */

static int64_t
group (struct job *job, int n, int64_t most)
{
  int d = job->order[n];
  int64_t tiles = divide_up (extent (job, d), job->sizes[d]);
  job->task_sizes[n] = divide_up (tiles, most) * job->sizes[d];
  return divide_up (extent (job, d), job->task_sizes[n]);
}

/* The least tiles for each thread in dimension D of a pipeline.  Short vector
   loops cost more than a late start does.  */

static int64_t
pipeline_depth (const struct job *job, int d)
{
  return job->stage->dimensions[d].role == NCX_TILE_VECTOR ? 2 : 6;
}

static void
make_tasks (struct job *job, int threads)
{
  int outer = job->order[0], inner = job->order[1];
  bool waits = threads > 1 && !is_parallel (job, outer);
  int64_t most = threads > 1 ? (int64_t)TASKS_PER_THREAD * threads : 1;
  for (int d = 0; d < NCX_MAX_BAND; d++)
    {
      bool is_pipelined = waits && (d == outer || d == inner);
      cut (job, d, is_pipelined ? pipeline_depth (job, d) * threads : 1,
           d == outer ? threads : 1);
    }
  job->rows = group (job, 0, most);
  bool has_rows_enough
      = !waits && (!is_parallel (job, inner) || job->rows >= most / 2);
  job->columns = group (job, 1, has_rows_enough ? 1 : most);
}

static void
run_tiles (const struct job *job, struct ncx_tile tile, int n, int worker)
{
  const struct ncx_bands_call *call = job->call;
  if (n < job->stage->rank)
    {
      int d = job->order[n];
      for (int64_t end = tile.end[d]; tile.first[d] < end;
           tile.first[d] = tile.end[d])
        {
          tile.end[d] = tile.first[d] + job->sizes[d];
          tile.end[d] = tile.end[d] < end ? tile.end[d] : end;
          run_tiles (job, tile, n + 1, worker);
        }
    }
  else if (job->stage->micro_kernel_count)
    ncx_micro_kernels_run (call, job->stage, &tile,
                           call->packs + worker * call->pack_bytes);
  else
    ((ncx_tile_kernel *)call->kernels[job->stage->kernel]) (call->args, &tile);
}

static void
run_task (struct job *job, int64_t task, int worker)
{
  struct ncx_tile part = job->box;
  int64_t places[] = { task / job->columns, task % job->columns };
  for (int n = 0; n < 2; n++)
    {
      int d = job->order[n];
      part.first[d] += places[n] * job->task_sizes[n];
      if (part.end[d] > part.first[d] + job->task_sizes[n])
        part.end[d] = part.first[d] + job->task_sizes[n];
    }
  errno = 0;
  run_tiles (job, part, 0, worker);
  if (errno)
    job->call->error = errno;
}

static _Atomic int64_t *
progress_of (struct job *job, int64_t task)
{
  return &job->progress[task / job->columns % ROWS_IN_FLIGHT].task;
}

/* Rows end in order, so a later one that shares the counter is as good.  */

static void
await (struct job *job, int64_t task)
{
  for (int spins = 0; task >= 0 && *progress_of (job, task) <= task; spins++)
    if (spins >= SPINS)
      sched_yield ();
}

static void
work (void *data, int worker, int64_t first_item, int64_t end_item)
{
  (void)first_item, (void)end_item;
  struct job *job = data;
  bool waits = !is_parallel (job, job->order[0]);
  int64_t claim
      = waits || !is_parallel (job, job->order[1]) ? job->columns : 1;
  int64_t first, busy = 0;
  while ((first = atomic_fetch_add (&job->next, claim))
         < job->rows * job->columns)
    for (int64_t task = first; task < first + claim; task++)
      {
        if (waits)
          {
            await (job, task - job->columns);
            await (job, first - (ROWS_IN_FLIGHT - 1) * job->columns - 1);
          }
        int64_t start = ncx_clock ();
        run_task (job, task, worker);
        busy += ncx_clock () - start;
        if (waits)
          *progress_of (job, task) = task + 1;
      }
  job->busy += busy;
}

static bool
can_share (const struct job *job)
{
  const struct ncx_tile_stage *stage = job->stage;
  return job->call->threads > 1
         && (stage->rank > 1 || (stage->rank == 1 && is_parallel (job, 0)))
         && job->call->values[stage->work] >= ncx_settings.min_work
         && ncx_governor_allows (&job->call->site->sharing,
                                 job->call->values[stage->work]);
}

/* The caller holds the pool.  */

static void
share (struct job *job)
{
  struct ncx_bands_call *call = job->call;
  int64_t start = ncx_clock ();
  make_tasks (job, call->threads);
  ncx_pool_share (call->threads, true, work, job);
  ncx_governor_record (&call->site->sharing, call->values[job->stage->work],
                       ncx_clock () - start, job->busy);
  call->was_shared = true;
}

void
ncx_band_run (struct ncx_bands_call *call, const struct ncx_tile_stage *stage,
              const struct ncx_tile *box)
{
  struct job job = { .call = call, .stage = stage, .box = *box };
  for (int d = 0; d < NCX_MAX_BAND; d++)
    if (extent (&job, d) <= 0)
      return;
  order_dimensions (&job);
  if (can_share (&job) && ncx_pool_acquire ())
    {
      share (&job);
      ncx_pool_release ();
    }
  else
    {
      make_tasks (&job, 1);
      ncx_pool_begin_solo ();
      run_task (&job, 0, 0);
      ncx_pool_end_solo ();
    }
  ncx_profile_count (call->site->line, NCX_COUNT_STAGES, 1);
}
