/* Assigning slots in the store to the variables of a schedule.  Each reference
   of a block of trips is a column.  Variables are placed column by column, so
   a column that is the first to use its variables is contiguous, and its
   kernel needs no gather: the fields of an array of structs become separate
   arrays.

   Threads look up the columns whose variables all have slots already, which
   are most.  The others are placed in order, by one thread.  */

#include "graph/layout/results.h"
#include "threads/pool.h"

enum
{
  LINE_SLOTS = 16 /* Enough of any sum's size to fill a cache line.  */
};

struct building
{
  struct ncx_graph_plan *plan;
  struct ncx_layout_schedule *schedule;
  uint32_t first_sink; /* Each tile has a slot for the terms of others.  */
  bool *is_placed;     /* By column.  */
  bool writes;         /* Which references are being placed.  */
};

static const struct ncx_shape *
shape_of (const struct ncx_layout_schedule *schedule,
          const struct ncx_trip_block *block)
{
  return &schedule->call->shapes[block->shape];
}

/* Returns the number of columns.  */

static size_t
measure_blocks (struct ncx_arena *arena, struct ncx_layout_schedule *schedule)
{
  size_t table = 0, columns = 0, constants = 0;
  for (uint32_t i = 0; i < schedule->block_count; i++)
    {
      struct ncx_trip_block *block = &schedule->blocks[i];
      const struct ncx_shape *shape = shape_of (schedule, block);
      block->table = table;
      block->columns = columns;
      block->constants = constants;
      table += (size_t)block->count * shape->width;
      columns += shape->width;
      for (int k = 0; k < shape->width; k++)
        if (shape->refs[k].is_constant)
          constants += ((block->count << shape->refs[k].scale) + 7) / 8;
    }
  NCX_TAKE (arena, schedule->table, table);
  NCX_TAKE (arena, schedule->columns, columns);
  NCX_TAKE_ROOM (arena, schedule->constants, constants, 0);
  return columns;
}

/* Copy the scalars of a block's trips to its table.  A sum that is another
   tile's business has none.  */

static void
list_scalars (void *data, int64_t number)
{
  const struct building *in = data;
  const struct ncx_layout_schedule *schedule = in->schedule;
  const struct ncx_trip_block *block = &schedule->blocks[number];
  const struct ncx_shape *shape = shape_of (schedule, block);
  const uint32_t *trips = schedule->trips + block->first, *rows[NCX_MAX_BLOCK];
  for (uint32_t i = 0; i < block->count; i++)
    __builtin_prefetch (rows[i] = ncx_trip_scalars (schedule->call, trips[i]));
  for (int k = 0; k < shape->width; k++)
    {
      uint32_t *column = ncx_block_table (schedule, block, k);
      for (uint32_t i = 0; i < block->count; i++)
        column[i] = rows[i][k];
      if (schedule->tiling.count && shape->refs[k].uses & NCX_OPERAND_SUM)
        for (uint32_t i = 0; i < block->count; i++)
          if (ncx_tile_of (&in->plan->graph, &schedule->tiling, column[i])
              != block->stage)
            column[i] = NCX_NO_SCALAR;
    }
}

static void
place_column (const struct building *in, const struct ncx_trip_block *block,
              int k)
{
  struct ncx_graph_plan *plan = in->plan;
  const struct ncx_reference *ref = &shape_of (in->schedule, block)->refs[k];
  uint32_t *column = ncx_block_table (in->schedule, block, k);
  uint32_t sink = ref->uses & NCX_OPERAND_SUM
                      ? in->first_sink + block->stage * LINE_SLOTS
                      : 0;
  uint32_t gaps = 0, any = 0;
  for (uint32_t i = 0; i < block->count; i++)
    __builtin_prefetch (&plan->slots[column[i]]);
  for (uint32_t i = 0; i < block->count; i++)
    {
      column[i] = column[i] == NCX_NO_SCALAR
                      ? sink
                      : ncx_graph_plan_place (plan, column[i], ref->scale);
      gaps |= column[i] - column[0] - i;
      any |= column[i];
    }
  /* A trip that runs in two tiles must not read back the other's store.  */
  gaps |= in->schedule->tiling.count && ref->uses & NCX_OPERAND_READ
          && ref->uses & NCX_OPERAND_WRITE;
  in->schedule->columns[block->columns + k] = !any   ? NCX_SCRATCH_COLUMN
                                              : gaps ? 0
                                                     : column[0];
}

static bool
is_due (const struct building *in, const struct ncx_reference *ref)
{
  return ncx_reference_has_slot (ref)
         && !(ref->uses & NCX_OPERAND_WRITE) == !in->writes;
}

static bool
has_slots (const struct ncx_graph_plan *plan, const uint32_t *column,
           uint32_t count)
{
  bool has_all = column[0] == NCX_NO_SCALAR || plan->slots[column[0]];
  for (uint32_t i = 1, end = has_all ? count : 0; i < end; i++)
    has_all &= column[i] == NCX_NO_SCALAR || plan->slots[column[i]];
  return has_all;
}

static void
look_up_block (void *data, int64_t number)
{
  const struct building *in = data;
  const struct ncx_trip_block *block = &in->schedule->blocks[number];
  const struct ncx_shape *shape = shape_of (in->schedule, block);
  for (int k = 0; k < shape->width; k++)
    if (is_due (in, &shape->refs[k])
        && has_slots (in->plan, ncx_block_table (in->schedule, block, k),
                      block->count))
      {
        place_column (in, block, k);
        in->is_placed[block->columns + k] = true;
      }
}

/* The thread that begins with BLOCK among its own, in a call without levels or
   tiles.  */

static int
share_of (const struct ncx_layout_schedule *schedule,
          const struct ncx_trip_block *block)
{
  return schedule->call->kind == NCX_CALL_FREE ? ncx_span_holder (
             schedule->block_count, ncx_pool_size (), block - schedule->blocks)
                                               : 0;
}

/* Reference by reference over each run of like blocks, so that a reference's
   new variables are consecutive.  A run stays within one thread's share: in a
   small graph, the processor would prefetch the rest of each column from under
   the other threads.  */

static void
place_refs (struct building *in, bool writes)
{
  const struct ncx_layout_schedule *schedule = in->schedule;
  const struct ncx_trip_block *all_end
      = schedule->blocks + schedule->block_count;
  in->writes = writes;
  ncx_pool_for (schedule->block_count, look_up_block, in);
  for (const struct ncx_trip_block *first = schedule->blocks, *end = first;
       first != all_end; first = end)
    {
      const struct ncx_shape *shape = shape_of (schedule, first);
      while (end != all_end && end->shape == first->shape
             && end->stage == first->stage
             && share_of (schedule, end) == share_of (schedule, first))
        end++;
      for (int k = 0; k < shape->width; k++)
        if (is_due (in, &shape->refs[k]))
          for (const struct ncx_trip_block *block = first; block != end;
               block++)
            if (!in->is_placed[block->columns + k])
              place_column (in, block, k);
    }
}

static uint32_t
add_sinks (struct ncx_graph_plan *plan,
           const struct ncx_layout_schedule *schedule)
{
  const struct ncx_graph_loop_call *call = schedule->call;
  for (int i = 0; i < call->shape_count; i++)
    for (int k = 0; k < call->shapes[i].width; k++)
      if (call->shapes[i].refs[k].uses & NCX_OPERAND_SUM)
        {
          uint32_t *count = &plan->slot_counts[call->shapes[i].refs[k].scale];
          *count += (schedule->tiling.count + 1) * LINE_SLOTS;
          return *count - schedule->tiling.count * LINE_SLOTS;
        }
  return 0;
}

/* What is written is placed first: a store to scattered slots costs most.  */

void
ncx_layout_schedule_build (struct ncx_graph_plan *plan,
                           struct ncx_layout_schedule *schedule)
{
  struct building in = { .plan = plan, .schedule = schedule };
  if (schedule->tiling.count)
    in.first_sink = add_sinks (plan, schedule);
  NCX_TAKE (&plan->arena, in.is_placed,
            measure_blocks (&plan->arena, schedule));
  ncx_pool_for (schedule->block_count, list_scalars, &in);
  if (schedule->call->graph_loop->result_count)
    ncx_tally_plan (plan, schedule);
  place_refs (&in, true);
  place_refs (&in, false);
  ncx_arena_give (&plan->arena, in.is_placed);
  NCX_TAKE (&plan->arena, schedule->versions,
            schedule->call->graph_loop->operand_count);
}
