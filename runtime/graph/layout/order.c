/* Ordering the trips of a call, and cutting them into blocks.

   Trips are sorted by level, and within that by a key for locality and by
   shape, so that a block runs one kernel on full vectors.  For a call with
   sums, the targets are cut into tiles, each for one thread, and a trip runs
   once for each tile that it adds to.  Every sum then gets its terms in the
   order of the source, with no atomic operation.  */

#include <string.h>

#include "core/environment.h"
#include "graph/layout/plan.h"
#include "threads/pool.h"

enum
{
  BLOCK_SCALARS = 4096, /* So that a block's columns stay in the cache.  */
  /* Wide trips get more, since each column costs as much as a few elements. */
  WIDE_BLOCK = 64,
  MOST_BLOCK_SCALARS = 16 * NCX_MAX_WIDTH,
  BLOCK_UNIT = 8,
  LEAST_EVEN_BLOCK = 16,
  COSTLY_TRIP = 100, /* Operations.  A few blocks of such are worth sharing. */
  BUCKET_BITS = 14,
  LAST_VISIT = 1 << BUCKET_BITS, /* Above all tiles.  */
  SAMPLES = 1 << 16,             /* Trips that tiles are balanced by.  */
  /* Variables in a tile, so that they fit a core's own cache.  */
  TILE_VARIABLES = 1 << 16,
  /* Trips that are grouped by shape at once, so that all shapes visit a
     neighbourhood while it is in the cache.  */
  NEIGHBOURHOOD = 1 << 13,
  FORCED_TILES = 5 /* Under NCX_MIN_WORK=0.  */
};

/* Group one neighbourhood of a schedule's trips by shape, within each
   level.  */

static void
group_by_shape (void *data, struct ncx_arena *arena, int worker,
                int64_t number)
{
  (void)worker;
  const struct ncx_layout_schedule *schedule = data;
  const struct ncx_graph_loop_call *call = schedule->call;
  uint32_t *trips = schedule->trips + number * NEIGHBOURHOOD, *keys;
  size_t count = ncx_least (NEIGHBOURHOOD,
                            schedule->trip_count - number * NEIGHBOURHOOD);
  NCX_TAKE (arena, keys, count);
  for (size_t i = 0, level = 0; i < count; i++)
    {
      level += i && call->levels
               && call->levels[trips[i]] != call->levels[trips[i - 1]];
      keys[i] = level * call->shape_count + call->shape_of[trips[i]];
    }
  ncx_items_sort (arena, trips, keys, count);
  ncx_arena_give (arena, keys);
}

static void
sort_by_level (struct ncx_arena *arena, const struct ncx_graph_loop_call *call,
               uint32_t *trips, uint32_t count)
{
  uint32_t *keys;
  NCX_TAKE (arena, keys, count);
  for (uint32_t i = 0; i < count; i++)
    keys[i] = call->levels[trips[i]];
  ncx_items_sort (arena, trips, keys, count);
  ncx_arena_give (arena, keys);
}

static void
sort_trips (struct ncx_arena *arena, struct ncx_layout_schedule *schedule,
            uint32_t *keys)
{
  const struct ncx_graph_loop_call *call = schedule->call;
  uint32_t *trips = NCX_TAKE (arena, schedule->trips, call->count);
  uint32_t count = 0;
  for (uint32_t trip = 0; trip < call->count; trip++)
    {
      trips[count] = trip;
      if (keys)
        keys[count] = keys[trip];
      count += ncx_trip_is_own (call, trip);
    }
  schedule->trip_count = count;
  if (keys)
    ncx_items_sort (arena, trips, keys, count);
  if (call->levels)
    sort_by_level (arena, call, trips, count);
  if (call->shape_of)
    ncx_arena_share (arena, (count + NEIGHBOURHOOD - 1) / NEIGHBOURHOOD,
                     group_by_shape, schedule);
}

static uint32_t
count_tiles (const struct ncx_graph *graph,
             const struct ncx_graph_loop_call *call)
{
  uint32_t threads = (uint32_t)ncx_pool_size ();
  uint32_t ranks = graph->owners && !graph->is_partial ? graph->rank_count : 1;
  uint32_t each = call->touched_count / ranks / threads / TILE_VARIABLES + 1;
  if (!ncx_settings.min_work)
    return FORCED_TILES;
  return each * threads < 1 << BUCKET_BITS ? each * threads : 1 << BUCKET_BITS;
}

/* Tiles are ranges of positions that get about as many terms each.  */

static struct ncx_sum_tiling
cut_tiles (const struct ncx_graph *graph,
           const struct ncx_graph_loop_call *call)
{
  struct ncx_sum_tiling tiling = { .count = count_tiles (graph, call) };
  uint32_t *terms;
  uint64_t total = 0, before = 0;
  while (graph->cluster_count >> tiling.shift >= 1 << BUCKET_BITS)
    tiling.shift++;
  NCX_TAKE (graph->arena, terms, 1 << BUCKET_BITS);
  NCX_TAKE (graph->arena, tiling.tiles, 1 << BUCKET_BITS);
  for (uint32_t trip = 0; trip < call->count;
       trip += call->count / SAMPLES + 1)
    NCX_FOR_EACH_VARIABLE (ref, scalar, call, trip)
      if (ref->uses & NCX_OPERAND_SUM
          && ncx_tile_of (graph, &tiling, *scalar) != NCX_NO_TILE)
        {
          terms[graph->positions[*scalar] >> tiling.shift]++;
          total++;
        }
  for (int bucket = 0; bucket < 1 << BUCKET_BITS; before += terms[bucket++])
    tiling.tiles[bucket] = (uint16_t)(before * tiling.count / (total + 1));
  ncx_arena_give (graph->arena, terms);
  return tiling;
}

/* The tiles that a span of a schedule's trips run in, trip by trip.  Each
   trip's last has the bit LAST_VISIT.  */
struct visits
{
  uint16_t *tiles;
  size_t count, room;
};

struct dealing
{
  const struct ncx_graph *graph;
  const struct ncx_layout_schedule *schedule;
  int spans;
  struct visits *visits; /* By span.  */
  uint32_t *next;        /* By span and tile: where its next trip goes.  */
  size_t stride;         /* Of that, with a cache line to spare.  */
  uint32_t *trips;
};

/* Add the tiles of TRIP to VISITS, which has room.  */

static inline void
add_visits (const struct dealing *in, uint32_t trip, struct visits *visits)
{
  const struct ncx_graph_loop_call *call = in->schedule->call;
  const struct ncx_sum_tiling *tiling = &in->schedule->tiling;
  size_t first = visits->count;
  NCX_FOR_EACH_VARIABLE (ref, scalar, call, trip)
    if (ref->uses & NCX_OPERAND_SUM)
      {
        uint32_t tile = ncx_tile_of (in->graph, tiling, *scalar);
        __builtin_prefetch (
            &in->graph->positions[scalar[ncx_call_prefetch_distance (call)]]);
        bool is_new = tile != NCX_NO_TILE;
        for (size_t at = first; at < visits->count; at++)
          is_new &= visits->tiles[at] != tile;
        visits->tiles[visits->count] = (uint16_t)tile;
        visits->count += is_new;
      }
  if (visits->count == first)
    visits->tiles[visits->count++]
        = (uint16_t)((uint64_t)trip * tiling->count / call->count);
}

static void
list_visits (void *data, struct ncx_arena *arena, int worker, int64_t span)
{
  (void)worker;
  const struct dealing *in = data;
  const struct ncx_layout_schedule *schedule = in->schedule;
  uint32_t *counts = in->next + span * in->stride;
  size_t i = ncx_span_start (schedule->trip_count, in->spans, span);
  size_t end = ncx_span_start (schedule->trip_count, in->spans, span + 1);
  struct visits visits = { 0 };
  for (; i < end; i++)
    {
      size_t first = visits.count;
      if (first + NCX_MAX_WIDTH >= visits.room)
        {
          visits.room = first + (end - i) + NCX_MAX_WIDTH;
          NCX_RESERVE (arena, visits.tiles, visits.room);
        }
      add_visits (in, schedule->trips[i], &visits);
      visits.tiles[visits.count - 1] |= LAST_VISIT;
    }
  for (size_t at = 0; at < visits.count; at++)
    counts[visits.tiles[at] & ~LAST_VISIT]++;
  in->visits[span] = visits;
}

static void
deal_span (void *data, int64_t span)
{
  const struct dealing *in = data;
  const struct ncx_layout_schedule *schedule = in->schedule;
  const struct visits *visits = &in->visits[span];
  uint32_t *next = in->next + span * in->stride;
  const uint32_t *trip
      = schedule->trips
        + ncx_span_start (schedule->trip_count, in->spans, span);
  for (size_t at = 0; at < visits->count; at++)
    {
      in->trips[next[visits->tiles[at] & ~LAST_VISIT]++] = *trip;
      trip += !!(visits->tiles[at] & LAST_VISIT);
    }
}

/* Returns where each tile's trips end.  */

static uint32_t *
deal_to_tiles (const struct ncx_graph *graph,
               struct ncx_layout_schedule *schedule)
{
  struct ncx_arena *arena = graph->arena;
  struct dealing in = { .graph = graph,
                        .schedule = schedule,
                        .spans = ncx_spans_for (schedule->trip_count) };
  schedule->tiling = cut_tiles (graph, schedule->call);
  size_t tiles = in.stride = schedule->tiling.count + 16;
  if (schedule->call->reference_count + schedule->trip_count > UINT32_MAX)
    ncx_arena_fail (arena, NCX_FALLBACK_MEMORY, 0, 0);
  NCX_TAKE (arena, in.visits, in.spans);
  NCX_TAKE (arena, in.next, in.spans * tiles);
  ncx_arena_share (arena, in.spans, list_visits, &in);
  uint32_t count = ncx_counts_accumulate (in.next, in.spans, tiles);
  NCX_TAKE (arena, in.trips, count);
  ncx_pool_for (in.spans, deal_span, &in);

  for (int span = 0; span < in.spans; span++)
    ncx_arena_give (arena, in.visits[span].tiles);
  ncx_arena_give (arena, in.visits);
  ncx_arena_give (arena, schedule->trips);
  schedule->trips = in.trips;
  schedule->trip_count = count;
  return memmove (in.next, in.next + (in.spans - 1) * tiles,
                  tiles * sizeof *in.next);
}

static uint32_t
block_length (const struct ncx_shape *shape)
{
  int width = shape->width ? shape->width : 1;
  int64_t length
      = ncx_most (BLOCK_SCALARS / width,
                  ncx_least (WIDE_BLOCK, MOST_BLOCK_SCALARS / width));
  return (uint32_t)ncx_least (length, NCX_MAX_BLOCK) & -16U;
}

/* At most LENGTH, such that each thread gets equally many blocks of COUNT
   trips.  One with less would take over a block in every run, and the block's
   variables would cross between cores.  */

static uint32_t
even_length (uint32_t length, uint32_t count)
{
  int64_t threads = ncx_pool_size ();
  int64_t blocks = ((count - 1) / (threads * length) + 1) * threads;
  int64_t even = ((count - 1) / blocks / BLOCK_UNIT + 1) * BLOCK_UNIT;
  return (uint32_t)ncx_least (length, ncx_most (even, LEAST_EVEN_BLOCK));
}

static void
cut_blocks (struct ncx_arena *arena, struct ncx_layout_schedule *schedule,
            const uint32_t *tile_ends)
{
  const struct ncx_graph_loop_call *call = schedule->call;
  struct ncx_trip_block *block = NULL;
  uint32_t stage = 0, length = 0;
  for (uint32_t i = 0; i < schedule->trip_count; i++)
    {
      uint32_t trip = schedule->trips[i];
      uint32_t shape = call->shape_of ? call->shape_of[trip] : 0;
      while (tile_ends && i == tile_ends[stage])
        stage++;
      if (call->kind == NCX_CALL_LEVELS)
        stage = call->levels[trip];
      if (!block || block->count == length || block->shape != shape
          || block->stage != stage)
        {
          NCX_RESERVE (arena, schedule->blocks, schedule->block_count + 1);
          block = &schedule->blocks[schedule->block_count++];
          *block = (struct ncx_trip_block){ .first = i,
                                            .shape = shape,
                                            .stage = stage };
          length = block_length (&call->shapes[shape]);
          if (call->kind == NCX_CALL_FREE
              && call->graph_loop->cost >= COSTLY_TRIP)
            length = even_length (length, schedule->trip_count);
        }
      block->count++;
    }
}

void
ncx_layout_schedule_order (struct ncx_graph_plan *plan,
                           struct ncx_layout_schedule *schedule,
                           uint32_t *keys)
{
  bool has_tiles = schedule->call->kind == NCX_CALL_SUMS;
  sort_trips (&plan->arena, schedule, has_tiles ? NULL : keys);
  uint32_t *tile_ends
      = has_tiles ? deal_to_tiles (&plan->graph, schedule) : NULL;
  cut_blocks (&plan->arena, schedule, tile_ends);
  ncx_arena_give (&plan->arena, tile_ends);
}
