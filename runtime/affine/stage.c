/* Running one stage of an affine nest in tiles, on the pool.

   Two dimensions are cut into rows and columns of tasks, each of which runs
   its tiles in order.  Where those dimensions are not parallel, the tasks make
   a pipeline (threads/tile-grid.c).  */

#include <errno.h>

#include "core/environment.h"
#include "threads/pool.h"
#include "affine/micro-kernels.h"
#include "affine/sizes.h"
#include "threads/tile-grid.h"

enum
{
  TASKS_PER_THREAD = 16 /* At most, in each of the two dimensions.  */
};

struct stage_run
{
  struct ncx_bands_call *call;
  const struct ncx_tile_stage *stage;
  struct ncx_tile box;
  int order[NCX_MAX_BAND]; /* Of the dimensions, outermost first.  */
  int64_t sizes[NCX_MAX_BAND];
  int64_t task_sizes[2], rows, columns;
};

static int64_t
divide_up (int64_t a, int64_t b)
{
  return (a + b - 1) / b;
}

static int64_t
extent (const struct stage_run *run, int d)
{
  return run->box.end[d] - run->box.first[d];
}

static bool
is_parallel (const struct stage_run *run, int d)
{
  return d >= run->stage->rank || run->stage->dimensions[d].is_parallel;
}

/* How well dimension D suits being cut into tasks.  Parallel dimensions are
   the best, and a micro-kernel's steps the worst.  */

static int
merit (const struct stage_run *run, int d)
{
  if (d >= run->stage->rank)
    return 0;
  int role = run->stage->dimensions[d].role;
  if (role == NCX_TILE_STEPS)
    return 1;
  if (!is_parallel (run, d))
    return 2;
  return role == NCX_TILE_VECTOR ? 3 : 4;
}

static void
order_dimensions (struct stage_run *run)
{
  int count = 0;
  for (int wanted = 4; wanted >= 0; wanted--)
    for (int d = 0; d < NCX_MAX_BAND; d++)
      if (merit (run, d) == wanted)
        run->order[count++] = d;
}

/* Cut dimension D into tiles of equal size; at least LEAST of them, and a
   multiple of MULTIPLE, as far as its grain allows.  */

static void
cut (struct stage_run *run, int d, int64_t least, int64_t multiple)
{
  int64_t grain = d < run->stage->rank ? run->stage->dimensions[d].grain : 1;
  int64_t most = d < run->stage->rank ? ncx_tile_size (run->stage, d) : 1;
  int64_t count = divide_up (extent (run, d), most);
  count = divide_up (count > least ? count : least, multiple) * multiple;
  run->sizes[d]
      = divide_up (divide_up (extent (run, d), count), grain) * grain;
}

/* Gather the tiles of the Nth dimension in order into at most MOST tasks.  */

static int64_t
group (struct stage_run *run, int n, int64_t most)
{
  int d = run->order[n];
  int64_t tiles = divide_up (extent (run, d), run->sizes[d]);
  run->task_sizes[n] = divide_up (tiles, most) * run->sizes[d];
  return divide_up (extent (run, d), run->task_sizes[n]);
}

/* The least tiles for each thread in dimension D of a pipeline.  Short vector
   loops cost more than a late start does.  */

static int64_t
pipeline_depth (const struct stage_run *run, int d)
{
  return run->stage->dimensions[d].role == NCX_TILE_VECTOR ? 2 : 6;
}

/* Choose the sizes of tiles, and the rows and columns of tasks, for
   THREADS.  */

static void
make_tasks (struct stage_run *run, int threads)
{
  int outer = run->order[0], inner = run->order[1];
  bool waits = threads > 1 && !is_parallel (run, outer);
  int64_t most = threads > 1 ? (int64_t)TASKS_PER_THREAD * threads : 1;
  for (int d = 0; d < NCX_MAX_BAND; d++)
    {
      bool is_pipelined = waits && (d == outer || d == inner);
      cut (run, d, is_pipelined ? pipeline_depth (run, d) * threads : 1,
           d == outer ? threads : 1);
    }
  run->rows = group (run, 0, most);
  bool has_rows_enough
      = !waits && (!is_parallel (run, inner) || run->rows >= most / 2);
  run->columns = group (run, 1, has_rows_enough ? 1 : most);
}

/* Cut TILE in the Nth dimension in order and those after it, and run the
   tiles.  */

static void
run_tiles (const struct stage_run *run, struct ncx_tile tile, int n,
           int worker)
{
  const struct ncx_bands_call *call = run->call;
  if (n < run->stage->rank)
    {
      int d = run->order[n];
      for (int64_t end = tile.end[d]; tile.first[d] < end;
           tile.first[d] = tile.end[d])
        {
          tile.end[d] = tile.first[d] + run->sizes[d];
          tile.end[d] = tile.end[d] < end ? tile.end[d] : end;
          run_tiles (run, tile, n + 1, worker);
        }
    }
  else if (run->stage->micro_kernel_count)
    ncx_micro_kernels_run (call, run->stage, &tile,
                           call->packs + worker * call->pack_bytes);
  else
    ((ncx_tile_kernel *)call->kernels[run->stage->kernel]) (call->args, &tile);
}

static void
run_task (void *data, int worker, int64_t row, int64_t column)
{
  const struct stage_run *run = data;
  struct ncx_tile part = run->box;
  int64_t places[] = { row, column };
  for (int n = 0; n < 2; n++)
    {
      int d = run->order[n];
      part.first[d] += places[n] * run->task_sizes[n];
      if (part.end[d] > part.first[d] + run->task_sizes[n])
        part.end[d] = part.first[d] + run->task_sizes[n];
    }
  errno = 0;
  run_tiles (run, part, 0, worker);
  if (errno)
    run->call->error = errno;
}

static bool
can_share (const struct stage_run *run)
{
  const struct ncx_tile_stage *stage = run->stage;
  return run->call->threads > 1
         && (stage->rank > 1 || (stage->rank == 1 && is_parallel (run, 0)))
         && run->call->values[stage->work] >= ncx_settings.min_work
         && ncx_governor_allows (&run->call->site->sharing,
                                 run->call->values[stage->work]);
}

/* The caller holds the pool.  */

static void
share (struct stage_run *run)
{
  struct ncx_bands_call *call = run->call;
  int64_t start = ncx_clock ();
  make_tasks (run, call->threads);
  bool waits = !is_parallel (run, run->order[0]);
  struct ncx_tile_grid grid
      = { .rows = run->rows,
          .columns = run->columns,
          .follows_above = waits,
          .follows_left = waits || !is_parallel (run, run->order[1]),
          .run = run_task,
          .data = run };
  int64_t busy = ncx_tile_grid_share (&grid, call->threads);
  ncx_governor_record (&call->site->sharing, call->values[run->stage->work],
                       ncx_clock () - start, busy);
  call->was_shared = true;
}

void
ncx_band_run (struct ncx_bands_call *call, const struct ncx_tile_stage *stage,
              const struct ncx_tile *box)
{
  struct stage_run run = { .call = call, .stage = stage, .box = *box };
  for (int d = 0; d < NCX_MAX_BAND; d++)
    if (extent (&run, d) <= 0)
      return;
  order_dimensions (&run);
  if (can_share (&run) && ncx_pool_acquire ())
    {
      share (&run);
      ncx_pool_release ();
    }
  else
    {
      make_tasks (&run, 1);
      ncx_pool_begin_solo ();
      run_task (&run, 0, 0, 0);
      ncx_pool_end_solo ();
    }
  ncx_profile_count (call->site->line, NCX_COUNT_STAGES, 1);
}
