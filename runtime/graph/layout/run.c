/* Running a schedule.  A column whose slots are consecutive is passed to the
   kernel where it is; any other is gathered before, and scattered after.  */

#include <errno.h>
#include <fenv.h>
#include <string.h>

#include "graph/errors.h"
#include "graph/layout/moves.h"
#include "graph/layout/results.h"
#include "graph/layout/target.h"
#include "graph/nothing.h"
#include "threads/pool.h"
#include "threads/wait.h"

enum
{
  SPINS = 200,
  CACHE_LINE = 64,
  FEW_THREADS = 4
};

struct schedule_run
{
  const struct ncx_graph_plan *plan;
  struct ncx_layout_schedule *schedule;
  const int64_t *args;
  bool rounds_down, is_solitary;
  _Atomic int64_t error;
  uint32_t first_task, end_task; /* Between two pauses.  */
  _Alignas(64) _Atomic uint32_t next_task;
};

_Static_assert((int)NCX_NOTHING_COUNT >= NCX_MAX_BLOCK,
               "nothing fills a column");

/* A tile's kernel adds each term to nothing, and the terms then go to their
   slots.  */

static void
add_sum (const struct ncx_layout_schedule *schedule,
         struct ncx_block_sums *sums, const struct ncx_reference *ref,
         void *terms, const uint32_t *slots)
{
  sums->scale = ref->scale;
  sums->are_real
      = ncx_graph_loop_operands (schedule->call->graph_loop)[ref->operand]
            .is_real;
  sums->terms[sums->count] = terms;
  sums->slots[sums->count++] = slots;
}

static void
call_kernel (struct schedule_run *run, const struct ncx_trip_block *block,
             void *const *columns)
{
  const struct ncx_layout_schedule *schedule = run->schedule;
  const struct ncx_graph_loop_call *call = schedule->call;
  struct ncx_columns in
      = { { .end = block->count,
            .trips = schedule->trips ? schedule->trips + block->first : NULL },
          columns };
  ncx_batch_run (call->kernels[1 + call->shapes[block->shape].formula],
                 run->args, &in.batch, &run->error);
}

static bool
is_tiled_sum (const struct ncx_layout_schedule *schedule,
              const struct ncx_reference *ref)
{
  return schedule->tiling.count && ref->uses & NCX_OPERAND_SUM;
}

static void
scatter (const struct schedule_run *run, const struct ncx_trip_block *block,
         void *const *columns)
{
  const struct ncx_layout_schedule *schedule = run->schedule;
  const struct ncx_shape *shape = &schedule->call->shapes[block->shape];
  for (int k = 0; k < shape->width; k++)
    {
      const struct ncx_reference *ref = &shape->refs[k];
      if (ref->uses & NCX_OPERAND_WRITE && ref->same == k
          && !schedule->columns[block->columns + k]
          && !is_tiled_sum (schedule, ref))
        ncx_scatterers[ref->scale](
            run->plan->stores[ref->scale], columns[ref->column],
            ncx_block_table (schedule, block, k), block->count);
    }
}

/* Where the kernel puts the output REF of COUNT trips: in SPARE, or at *LOG,
   which is then advanced.  */

static void *
begin_output (const struct schedule_run *run, const struct ncx_reference *ref,
              size_t count, uint64_t *spare, size_t *log)
{
  const struct ncx_tally *tally = run->schedule->tally;
  uint64_t *column = spare;
  if (tally->is_logged[ref->operand])
    column = tally->log + (*log += count) - count;
  if (ref->uses & NCX_OPERAND_UNSURE)
    memcpy (column, ncx_nothing (true, sizeof *column, run->rounds_down),
            count * sizeof *column);
  return column;
}

static void
run_block (struct schedule_run *run, int worker,
           const struct ncx_trip_block *block)
{
  const struct ncx_layout_schedule *schedule = run->schedule;
  const struct ncx_shape *shape = &schedule->call->shapes[block->shape];
  _Alignas(64) uint64_t buffer[shape->width * block->count + 1];
  uint64_t *spare = buffer,
           *constants = schedule->constants + block->constants;
  void *columns[schedule->call->column_count];
  const char *coming = (const char *)constants;
  struct ncx_block_sums sums;
  size_t log = block->log;
  sums.count = 0;
  for (int k = 0; k < shape->width; k++)
    {
      const struct ncx_reference *ref = &shape->refs[k];
      const uint32_t *slots = ncx_block_table (schedule, block, k);
      char *store = run->plan->stores[ref->scale];
      size_t first = schedule->columns[block->columns + k];
      size_t words = ((block->count << ref->scale) + 7) / 8;
      void **column = &columns[ref->column];
      *column = spare;
      if (ref->is_constant)
        *column = (constants += words) - words;
      else if (ref->uses & NCX_OPERAND_OUTPUT)
        *column = begin_output (run, ref, block->count, spare, &log);
      else if (is_tiled_sum (schedule, ref))
        {
          add_sum (schedule, &sums, ref, spare, slots);
          memcpy (
              spare,
              ncx_nothing (sums.are_real, 1 << ref->scale, run->rounds_down),
              block->count << ref->scale);
        }
      else if (ref->same != k)
        *column = columns[shape->refs[ref->same].column];
      else if (first && first != NCX_SCRATCH_COLUMN)
        *column = store + (first << ref->scale);
      else if (ncx_reference_is_exposed (ref))
        ncx_gatherers[ref->scale](spare, store, slots, block->count, &coming);
      spare += *column == spare ? words : 0;
    }
  call_kernel (run, block, columns);
  scatter (run, block, columns);
  if (sums.count)
    ncx_block_sums_add (run->plan->stores[sums.scale], &sums, block->count);
  if (schedule->tally)
    ncx_tally_add (schedule, worker, block, columns);
}

static void
run_tasks (void *data, int worker, int64_t first, int64_t end)
{
  struct schedule_run *run = data;
  const struct ncx_layout_schedule *schedule = run->schedule;
  first += run->first_task, end += run->first_task;
  for (uint32_t i = first ? schedule->tasks[first - 1].end : 0;
       i < schedule->tasks[end - 1].end; i++)
    run_block (run, worker, &schedule->blocks[i]);
}

static void
wait_for (const struct ncx_block_task *task, uint32_t run_count)
{
  for (int spins = 0;
       atomic_load_explicit (&task->done, memory_order_acquire) != run_count;)
    ncx_wait_step (&spins, SPINS);
}

/* Among few threads, each reads much of what the others write.  Asked for in
   order, those lines cross together; gathered, they would come one by one.  */

static void
prefetch_results (const struct schedule_run *run, uint32_t task)
{
  const struct ncx_layout_schedule *schedule = run->schedule;
  for (const struct ncx_trip_block *block
       = schedule->blocks + (task ? schedule->tasks[task - 1].end : 0);
       block != schedule->blocks + schedule->tasks[task].end; block++)
    for (const struct ncx_reference *ref
         = schedule->call->shapes[block->shape].variables;
         ref->uses; ref++)
      {
        size_t first = schedule->columns[block->columns + ref->same];
        if (!(ref->uses & NCX_OPERAND_WRITE) || first == NCX_SCRATCH_COLUMN)
          continue;
        const char *values
            = run->plan->stores[ref->scale] + (first << ref->scale);
        for (size_t at = 0; first && at < block->count << ref->scale;
             at += CACHE_LINE)
          __builtin_prefetch (values + at, 0, 2);
      }
}

/* Tasks are claimed in order, so whoever is waited for is at work.  */

static void
run_in_turn (void *data, int worker, int64_t first, int64_t end)
{
  (void)first, (void)end;
  struct schedule_run *run = data;
  struct ncx_layout_schedule *schedule = run->schedule;
  uint32_t finished = run->first_task;
  bool prefetches = ncx_pool_size () <= FEW_THREADS;
  for (uint32_t number; (number = run->next_task++) < run->end_task;)
    {
      struct ncx_block_task *task = &schedule->tasks[number];
      for (; finished < task->after; finished++)
        {
          wait_for (&schedule->tasks[finished], schedule->run_count);
          if (prefetches)
            prefetch_results (run, finished);
        }
      run_tasks (run, worker, number - run->first_task,
                 number - run->first_task + 1);
      atomic_store_explicit (&task->done, schedule->run_count,
                             memory_order_release);
    }
}

/* Run the tasks that have yet to, up to those of LEVEL.  */

static bool
run_through (struct schedule_run *run, uint32_t level)
{
  const struct ncx_layout_schedule *schedule = run->schedule;
  run->next_task = run->first_task = run->end_task;
  while (run->end_task < schedule->task_count
         && schedule->blocks[schedule->tasks[run->end_task].end - 1].stage
                <= level)
    run->end_task++;
  uint32_t count = run->end_task - run->first_task;
  if (count < 2 || run->is_solitary || !ncx_pool_acquire ())
    {
      if (count)
        run_tasks (run, 0, 0, count);
      return false;
    }
  if (schedule->call->kind == NCX_CALL_LEVELS)
    ncx_pool_share (ncx_pool_size (), true, run_in_turn, run);
  else
    ncx_pool_share (count, true, run_tasks, run);
  ncx_pool_release ();
  return true;
}

bool
ncx_layout_schedule_run (const struct ncx_graph_plan *plan,
                         struct ncx_layout_schedule *schedule,
                         const int64_t *args, struct ncx_result *results,
                         bool is_solitary)
{
  struct schedule_run run = { .plan = plan,
                              .schedule = schedule,
                              .args = args,
                              .is_solitary = is_solitary,
                              .rounds_down = fegetround () == FE_DOWNWARD };
  int before = errno;
  bool is_shared = false;
  schedule->run_count++;
  if (schedule->tally)
    ncx_tally_begin (schedule);
  for (uint32_t pause = 0; pause < schedule->pause_count; pause++)
    {
      is_shared |= run_through (&run, schedule->pauses[pause].level);
      ncx_layout_schedule_exchange (schedule, pause);
    }
  is_shared |= run_through (&run, UINT32_MAX);
  if (plan->graph.border
      && schedule->call->graph_loop->flags & NCX_GRAPH_LOOP_SETS_ERRNO)
    run.error = ncx_graph_merge_errors (run.error);
  if (schedule->tally)
    ncx_tally_end (schedule, plan->graph.border, results);
  errno = ncx_error_value (run.error, before);
  return is_shared;
}
