/* A graph laid out: the order in which each call's trips run, and a store in
   which each variable has a slot.  Between calls the variables stay there.  */

#ifndef NCX_GRAPH_LAYOUT_PLAN_H
#define NCX_GRAPH_LAYOUT_PLAN_H

#include <stdatomic.h>

#include "graph/layout/graph.h"

enum
{
  NCX_MAX_BLOCK = 256, /* Trips.  */
  NCX_MAX_PATCHES = 256,
  NCX_NO_TILE = UINT16_MAX
};

/* In place of a column's first slot: none of its values is kept.  */
#define NCX_SCRATCH_COLUMN UINT32_MAX

/* Trips of one shape that do not depend on each other, sums aside.  */
struct ncx_trip_block
{
  uint32_t first, count; /* Among the schedule's trips.  */
  uint32_t shape;
  uint32_t stage;   /* Its level, or for sums its tile.  */
  size_t table;     /* Where its COUNT entries for each reference start.  */
  size_t columns;   /* Where its column for each reference is.  */
  size_t constants; /* Where its constants start, in words.  */
  size_t log;       /* Where its outputs start, if they are logged.  */
};

/* Blocks that one thread runs in order.  */
struct ncx_block_task
{
  uint32_t end;          /* From where the task before ended.  */
  uint32_t after;        /* It waits for this many of the first tasks.  */
  _Atomic uint32_t done; /* In which run it last was.  */
};

/* Cuts the scalars that a call adds to into tiles, each for one thread.  A
   trip runs once for each tile that it adds to.  */
struct ncx_sum_tiling
{
  uint32_t count;
  int shift;
  uint16_t *tiles; /* By position >> SHIFT.  */
};

/* Where this rank stops to trade values with others.  */
struct ncx_pause
{
  uint32_t level; /* It comes after this one; UINT32_MAX for after all.  */
  uint32_t end;   /* Of its crossings.  */
};

/* How one call runs.  */
struct ncx_layout_schedule
{
  const struct ncx_graph_loop_call *call;
  uint32_t *trips; /* In order; kept only if the kernels need them.  */
  uint32_t trip_count;
  struct ncx_sum_tiling tiling;
  struct ncx_trip_block *blocks;
  uint32_t block_count;
  struct ncx_block_task *tasks;
  uint32_t task_count, run_count;
  /* The slots of variables, 0 for scratch, and the scalars of constants.  */
  uint32_t *table;
  /* Of each column, its first slot if the others follow that; else 0.  */
  uint32_t *columns;
  uint64_t *constants;
  uint32_t *versions;      /* By operand: of its area, when it last ran.  */
  struct ncx_tally *tally; /* NULL if the loop has no results.  */
  struct ncx_pause *pauses;
  uint32_t pause_count;
  struct ncx_crossing *crossings;
};

/* Where an area's values are current.  */
struct ncx_layout_coherence
{
  bool is_in;                /* In the plan, bar the patches.  */
  bool is_home;              /* In the program's memory.  */
  uint32_t version;          /* How often it was taken in.  */
  uint32_t outside_accesses; /* Served singly, since a call last used it. */
};

struct ncx_graph_plan
{
  struct ncx_arena arena;
  struct ncx_graph graph;
  struct ncx_layout_schedule *schedules; /* By call.  */
  uint32_t *slots;                       /* By scalar; 0 if it has none.  */
  uint32_t slot_counts[NCX_SCALES];
  char *stores[NCX_SCALES];
  /* By slot, for unsure areas: the value when it was last at home.  */
  char *originals[NCX_SCALES];
  int64_t variable_count;
  int focus; /* The phase that the others follow, or NCX_NONE.  */
  struct ncx_survey *survey;

  struct ncx_layout_coherence *coherence_states; /* By area.  */
  uint64_t *stored[NCX_SCALES]; /* Room for a set of slots.  */
  /* Values that other code has stored at home, by address.  */
  struct ncx_extent patches[NCX_MAX_PATCHES];
  int patch_count;
};

/* Has SLOT, of an unsure area, changed since it was last at home?  If not, it
   may stand for memory that is not the graph's.  It is now taken to be home.
 */
static inline bool
ncx_slot_take_change (const struct ncx_graph_plan *plan, size_t slot,
                      int scale)
{
  uint64_t then = 0, now = 0;
  char *original = plan->originals[scale] + (slot << scale);
  ncx_scalar_copy (&then, original, scale);
  ncx_scalar_copy (&now, plan->stores[scale] + (slot << scale), scale);
  ncx_scalar_copy (original, &now, scale);
  return then != now;
}

/* BLOCK's entries for its reference REF.  */
static inline uint32_t *
ncx_block_table (const struct ncx_layout_schedule *schedule,
                 const struct ncx_trip_block *block, int ref)
{
  return schedule->table + block->table + (size_t)ref * block->count;
}

/* plan.c.  */

/* Make PLAN, which starts as zeros, for COUNT CALLS as in graph.h.  If that
   fails, its arena says why.  Clear the arena to release it.  */
bool ncx_graph_plan_make (struct ncx_graph_plan *plan,
                          const struct ncx_graph_loop_call *calls, int count);

/* Start GRAPH, whose arena is set, afresh with COUNT CALLS.  */
void ncx_graph_begin (struct ncx_graph *graph,
                      const struct ncx_graph_loop_call *calls, int count);

/* Make GRAPH, whose arena is set, that of the first few trips of each of COUNT
   CALLS, with their levels.  */
void ncx_graph_sample (struct ncx_graph *graph,
                       const struct ncx_graph_loop_call *calls, int count);

/* Try the first few trips of each of COUNT CALLS, if they are many, and fail
   early where all would.  Returns false if those show levels.
   It clears GRAPH's arena.  */
bool ncx_graph_run_pilot (struct ncx_graph *graph,
                          const struct ncx_graph_loop_call *calls, int count);

/* The slot of SCALAR, which gets the next one if it has none.  */
static inline uint32_t
ncx_graph_plan_place (struct ncx_graph_plan *plan, uint32_t scalar, int scale)
{
  if (!plan->slots[scalar])
    {
      plan->slots[scalar] = plan->slot_counts[scale]++;
      plan->variable_count++;
    }
  return plan->slots[scalar];
}

/* sort.c.  */

/* Sort COUNT ITEMS by their KEYS, which are lost, keeping ties in order.  */
void ncx_items_sort (struct ncx_arena *arena, uint32_t *items, uint32_t *keys,
                     size_t count);

/* COUNTS has how many items of each of KINDS each of SPANS has.  Make each the
   place of the first such item, when they go by kind, and return the total. */
uint32_t ncx_counts_accumulate (uint32_t *counts, int spans, size_t kinds);

/* order.c.  */

/* Choose SCHEDULE's trips and blocks.  Within a level and a shape they go by
   KEYS, which are by trip and are lost; without them, as in the source.  */
void ncx_layout_schedule_order (struct ncx_graph_plan *plan,
                                struct ncx_layout_schedule *schedule,
                                uint32_t *keys);

/* NCX_NO_TILE if the sum in SCALAR is another rank's.  */
static inline uint32_t
ncx_tile_of (const struct ncx_graph *graph,
             const struct ncx_sum_tiling *tiling, uint32_t scalar)
{
  if (graph->homes && graph->homes[scalar] != graph->rank + 1)
    return NCX_NO_TILE;
  return tiling->tiles[graph->positions[scalar] >> tiling->shift];
}

/* tasks.c.  */

/* Is a level of WORK too small to share?  */
bool ncx_level_is_thin (int64_t work);

/* Cut a built SCHEDULE into tasks.  */
void ncx_layout_schedule_divide (struct ncx_graph_plan *plan,
                                 struct ncx_layout_schedule *schedule);

/* columns.c: fill in an ordered SCHEDULE's table and columns.  Variables
   without a slot get one, so that columns are consecutive where they can.  */
void ncx_layout_schedule_build (struct ncx_graph_plan *plan,
                                struct ncx_layout_schedule *schedule);

/* methods.c: order every schedule and place the variables, by the method that
   NCX_LAYOUT names.  */
void ncx_graph_plan_follow_method (struct ncx_graph_plan *plan,
                                   const char *name);

/* run.c: run SCHEDULE, whose areas are in, with the ARGS and RESULTS of the
   present call.  Returns whether threads shared it, which IS_SOLITARY forbids.
 */
bool ncx_layout_schedule_run (const struct ncx_graph_plan *plan,
                              struct ncx_layout_schedule *schedule,
                              const int64_t *args, struct ncx_result *results,
                              bool is_solitary);

/* coherence.c.  */

/* Is SCHEDULE's memory still there, with the same wiring?  */
bool ncx_graph_plan_holds (const struct ncx_graph_plan *plan,
                           const struct ncx_layout_schedule *schedule);

/* Has other code left all of that memory alone since it was taken in?  */
bool ncx_graph_plan_is_current (const struct ncx_graph_plan *plan,
                                const struct ncx_layout_schedule *schedule);

/* If it holds, a number that all ranks must share.  A rank sends a value of an
   unsure area only if it has changed, so the others must start with the same
   one, which is not so in fresh memory.  */
uint64_t ncx_graph_plan_digest (const struct ncx_graph_plan *plan,
                                const struct ncx_layout_schedule *schedule);

/* Then bring in what it is about to use.  */
void ncx_graph_plan_take_in (struct ncx_graph_plan *plan,
                             struct ncx_layout_schedule *schedule);

/* Other code is about to read or WRITE BYTES.  */
void ncx_graph_plan_touch (struct ncx_graph_plan *plan,
                           struct ncx_extent bytes, bool write);
void ncx_graph_plan_touch_all (struct ncx_graph_plan *plan, bool write);

#endif
