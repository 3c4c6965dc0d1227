/* Ordering the trips of a call, and cutting them into blocks.

   Trips are sorted by level, and within that by a key for locality and by
   shape, so that a block runs one kernel on full vectors.  For a call with
   sums, the targets are cut into tiles, each for one thread, and a trip runs
   once for each tile that it adds to.  Every sum then gets its terms in the
   order of the source, with no atomic operation.  */

#include <string.h>

#include "core/environment.h"
#include "graph/layout/target.h"
#include "threads/pool.h"

enum
{
  DIGIT_BITS = 11,
  BUCKET_BITS = 14,
  SAMPLES = 1 << 16, /* Trips that tiles are balanced by.  */
  /* Clusters in a tile, so that their values fit a core's own cache.  */
  TILE_CLUSTERS = 1 << 15,
  /* Trips that are grouped by shape at once, so that all shapes visit a
     neighbourhood while it is in the cache.  */
  NEIGHBOURHOOD = 1 << 13,
  FORCED_TILES = 5 /* Under NCX_MIN_WORK=0.  */
};

struct list
{
  uint32_t *items, *keys;
};

static void
sort_by_digit (struct list to, struct list from, size_t count, int shift,
               int bits)
{
  uint32_t next[(1 << DIGIT_BITS) + 1], mask = (1U << bits) - 1;
  memset (next, 0, (mask + 2) * sizeof *next);
  for (size_t i = 0; i < count; i++)
    next[(from.keys[i] >> shift & mask) + 1]++;
  for (uint32_t digit = 0; digit < mask; digit++)
    next[digit + 1] += next[digit];
  for (size_t i = 0; i < count; i++)
    {
      uint32_t at = next[from.keys[i] >> shift & mask]++;
      to.items[at] = from.items[i];
      to.keys[at] = from.keys[i];
    }
}

void
ncx_items_sort (struct ncx_arena *arena, uint32_t *items, uint32_t *keys,
                size_t count)
{
  uint32_t all = 0, *spare;
  bool is_sorted = true;
  for (size_t i = 0; i < count; i++)
    {
      all |= keys[i];
      is_sorted &= !i || keys[i - 1] <= keys[i];
    }
  if (is_sorted)
    return;
  NCX_TAKE (arena, spare, 2 * count);
  const struct list lists[2] = { { items, keys }, { spare, spare + count } };
  int width = 32 - __builtin_clz (all);
  int passes = (width + DIGIT_BITS - 1) / DIGIT_BITS;
  int bits = (width + passes - 1) / passes;
  for (int pass = 0; pass < passes; pass++)
    sort_by_digit (lists[!(pass % 2)], lists[pass % 2], count, pass * bits,
                   bits);
  if (passes % 2)
    memcpy (items, spare, count * sizeof *items);
  ncx_arena_give (arena, spare);
}

static void
group_by_shape (struct ncx_arena *arena,
                const struct ncx_graph_loop_call *call, uint32_t *trips,
                uint32_t count)
{
  uint32_t *keys;
  NCX_TAKE (arena, keys, NEIGHBOURHOOD);
  for (uint32_t first = 0, end = 0; first < count; first = end)
    {
      for (; end < count && end - first < NEIGHBOURHOOD
             && (!call->levels
                 || call->levels[trips[end]] == call->levels[trips[first]]);
           end++)
        keys[end - first] = call->shape_of[trips[end]];
      ncx_items_sort (arena, trips + first, keys, end - first);
    }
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
    group_by_shape (arena, call, trips, count);
}

static uint32_t
count_tiles (const struct ncx_graph *graph)
{
  uint32_t threads = (uint32_t)ncx_pool_size ();
  uint32_t ranks = graph->owners ? ncx_graph_rank_count () : 1;
  uint32_t each = graph->cluster_count / ranks / threads / TILE_CLUSTERS + 1;
  if (!ncx_settings.min_work)
    return FORCED_TILES;
  return each * threads < 1 << BUCKET_BITS ? each * threads : 1 << BUCKET_BITS;
}

/* Tiles are ranges of positions that get about as many terms each.  */

static struct ncx_sum_tiling
cut_tiles (const struct ncx_graph *graph,
           const struct ncx_graph_loop_call *call)
{
  struct ncx_sum_tiling tiling = { .count = count_tiles (graph) };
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

/* A list of trips with the tiles that they run in.  */
struct visits
{
  struct list list;
  size_t count, room;
};

static inline void
add_visit (struct ncx_arena *arena, struct visits *visits, uint32_t trip,
           uint32_t tile)
{
  if (visits->count == visits->room)
    {
      if (visits->count > INT32_MAX)
        ncx_arena_fail (arena, NCX_FALLBACK_MEMORY, 0, 0);
      NCX_RESERVE (arena, visits->list.items, visits->count + 1);
      NCX_RESERVE (arena, visits->list.keys, visits->count + 1);
      visits->room = 2 * (visits->count + 1);
    }
  visits->list.items[visits->count] = trip;
  visits->list.keys[visits->count++] = tile;
}

static struct visits
list_visits (const struct ncx_graph *graph,
             const struct ncx_layout_schedule *schedule)
{
  const struct ncx_graph_loop_call *call = schedule->call;
  struct visits visits = { .room = (size_t)schedule->trip_count * 3 / 2 };
  uint32_t *latest; /* By tile: one more than the last index that it got.  */
  NCX_TAKE (graph->arena, latest, schedule->tiling.count);
  NCX_TAKE (graph->arena, visits.list.items, visits.room);
  NCX_TAKE (graph->arena, visits.list.keys, visits.room);
  for (uint32_t i = 0; i < schedule->trip_count; i++)
    {
      uint32_t trip = schedule->trips[i];
      if (!ncx_trip_shape (call, trip)->sum_count)
        add_visit (graph->arena, &visits, trip,
                   (uint64_t)trip * schedule->tiling.count / call->count);
      NCX_FOR_EACH_VARIABLE (ref, scalar, call, trip)
        if (ref->uses & NCX_OPERAND_SUM)
          {
            uint32_t tile = ncx_tile_of (graph, &schedule->tiling, *scalar);
            __builtin_prefetch (
                &graph->positions[scalar[ncx_call_prefetch_distance (call)]]);
            if (tile == NCX_NO_TILE || latest[tile] == i + 1)
              continue;
            add_visit (graph->arena, &visits, trip, tile);
            latest[tile] = i + 1;
          }
    }
  ncx_arena_give (graph->arena, latest);
  return visits;
}

/* Returns where each tile's trips end.  */

static uint32_t *
deal_to_tiles (const struct ncx_graph *graph,
               struct ncx_layout_schedule *schedule)
{
  uint32_t *ends;
  schedule->tiling = cut_tiles (graph, schedule->call);
  struct visits visits = list_visits (graph, schedule);
  NCX_TAKE (graph->arena, ends, schedule->tiling.count);
  for (size_t i = 0; i < visits.count; i++)
    ends[visits.list.keys[i]]++;
  for (uint32_t tile = 1; tile < schedule->tiling.count; tile++)
    ends[tile] += ends[tile - 1];
  ncx_arena_give (graph->arena, schedule->trips);
  ncx_items_sort (graph->arena, visits.list.items, visits.list.keys,
                  visits.count);
  ncx_arena_give (graph->arena, visits.list.keys);
  schedule->trips = visits.list.items;
  schedule->trip_count = (uint32_t)visits.count;
  return ends;
}

static uint32_t
block_length (const struct ncx_shape *shape)
{
  uint32_t length = NCX_BLOCK_SCALARS / (shape->width ? shape->width : 1);
  return length > NCX_MAX_BLOCK ? NCX_MAX_BLOCK
         : length > 16          ? length & -16U
                                : length;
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
