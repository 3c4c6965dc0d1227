/* Finding the foreign bytes that this rank's points touch through tables.

   The points are taken in chunks.  The least and greatest entries of a chunk
   often show that it stays at home, as most rows of a banded matrix do.  The
   other chunks are walked entry by entry.  What they touch is listed, or
   marked in a bitmap once that is the smaller, and then split among the
   homes.  */

#include "mpi/plan/requests.h"

#include <stdlib.h>

#include "core/fatal.h"

enum
{
  CHUNK_POINTS = 1024,
  GRAIN = 4, /* The bytes that one bit stands for.  */
  WORD_BITS = 64,
  /* Where a read has more runs than this, gaps of up to a cache line are sent
     too: stepping over one takes longer, at every call.  */
  MANY_RUNS = 1024,
  SHORT_GAP = 64
};

/* The offsets of one array that some points touch.  */
struct collector
{
  struct ncx_plan *plan;
  const struct ncx_array *array;
  struct ncx_segment range; /* Those that the use may touch.  */
  struct ncx_segment own;   /* Some whose home is this rank.  */
  struct ncx_set runs;
  int64_t visits;
  uint64_t *bits; /* For each grain from the start of RANGE; or NULL.  */
};

static int64_t
word_count (const struct collector *collector)
{
  return ncx_segment_length (collector->range) / GRAIN / WORD_BITS + 1;
}

static struct ncx_segment
offsets_of (const struct collector *collector, struct ncx_extent extent)
{
  uintptr_t base = collector->array->base;

  return ncx_segment_meet (
      collector->range, (struct ncx_segment){ (int64_t)(extent.low - base),
                                              (int64_t)(extent.high - base) });
}

/* Is all of RUN at home?  */

static bool
is_own (struct collector *collector, struct ncx_segment run)
{
  int64_t end;

  if (ncx_segment_is_empty (run) || ncx_segment_covers (collector->own, run))
    return true;
  if (ncx_grid_owner (&collector->array->grid, run.low, &end)
      != collector->plan->rank)
    return false;
  collector->own = (struct ncx_segment){ run.low, end };
  return run.high <= end;
}

static void
mark (struct collector *collector, struct ncx_segment run)
{
  uint64_t first = (uint64_t)(run.low - collector->range.low) / GRAIN;
  uint64_t last = (uint64_t)(run.high - 1 - collector->range.low) / GRAIN;
  uint64_t *word = &collector->bits[first / WORD_BITS];
  uint64_t mask = UINT64_MAX << first % WORD_BITS;

  for (; word < &collector->bits[last / WORD_BITS]; mask = UINT64_MAX)
    *word++ |= mask;
  *word |= mask & UINT64_MAX >> (WORD_BITS - 1 - last % WORD_BITS);
}

static void
collect (void *data, struct ncx_extent extent)
{
  struct collector *collector = data;
  struct ncx_segment run = offsets_of (collector, extent);

  if (++collector->visits == MANY_RUNS + word_count (collector))
    collector->bits
        = ncx_allocate (word_count (collector), sizeof *collector->bits);
  if (collector->bits && !ncx_segment_is_empty (run))
    mark (collector, run);
  else if (!is_own (collector, run))
    ncx_set_append (&collector->runs, run);
}

static void
collect_chunk (struct collector *collector, struct ncx_binding *binding,
               int access, const struct ncx_box *chunk)
{
  struct ncx_extent hull;
  struct ncx_segment most
      = ncx_footprint_estimate (binding, access, chunk, &hull)
            ? offsets_of (collector, hull)
            : collector->range;

  collector->plan->effort += ncx_box_points (chunk);
  if (!is_own (collector, most)
      && !ncx_footprint_walk (binding, access, chunk, collect, collector))
    ncx_set_append (&collector->runs, most);
}

static void
collect_box (struct collector *collector, struct ncx_binding *binding,
             int access, struct ncx_box box)
{
  int64_t count = box.end[0] - box.first[0], end = box.end[0];
  int64_t step = ncx_most (1, CHUNK_POINTS / (ncx_box_points (&box) / count));

  for (; box.first[0] < end; box.first[0] += step)
    {
      box.end[0] = ncx_least (box.first[0] + step, end);
      collect_chunk (collector, binding, access, &box);
    }
}

/* Add the marked grains to the runs, and sort those.  */

static void
list_marks (struct collector *collector)
{
  struct ncx_segment range = collector->range;

  for (int64_t w = 0; collector->bits && w < word_count (collector); w++)
    for (uint64_t word = collector->bits[w]; word; word &= word - 1)
      {
        int64_t low
            = range.low + (w * WORD_BITS + __builtin_ctzll (word)) * GRAIN;
        struct ncx_segment run = { low, ncx_least (low + GRAIN, range.high) };
        if (!ncx_segment_covers (collector->own, run))
          ncx_set_append (&collector->runs, run);
      }
  ncx_set_sort (&collector->runs);
}

void
ncx_requests_add (struct ncx_requests *requests, struct ncx_request request)
{
  if (requests->count == requests->capacity)
    {
      requests->capacity = 2 * requests->capacity + 16;
      requests->list = ncx_reallocate (requests->list, requests->capacity,
                                       sizeof *requests->list);
    }
  requests->list[requests->count++] = request;
}

/* Add a copy of REQUEST for each other home, by GRID, of the offsets RUN.  */

static void
request_run (struct ncx_requests *requests, struct ncx_request request,
             const struct ncx_grid *grid, struct ncx_segment run)
{
  for (int64_t end; run.low < run.high; run.low = end)
    {
      request.home = ncx_grid_owner (grid, run.low, &end);
      request.run = (struct ncx_segment){ run.low, ncx_least (end, run.high) };
      if (request.home != request.rank)
        ncx_requests_add (requests, request);
    }
}

void
ncx_requests_find (struct ncx_requests *requests, struct ncx_plan *plan,
                   struct ncx_binding *binding, const struct ncx_use *use)
{
  const struct ncx_array *array = plan->roles[use->role].array;
  struct ncx_request request = ncx_plan_request (plan, binding->nest, use);
  struct collector collector
      = { .plan = plan,
          .array = array,
          .range = ncx_array_offsets (array, use->reach.addresses) };

  for (int64_t i = 0; i < ncx_portion_count (&plan->portion); i++)
    collect_box (&collector, binding, use->reach.access,
                 ncx_portion_box (&plan->portion, i));
  list_marks (&collector);
  if (!use->reach.write && collector.runs.count > MANY_RUNS)
    ncx_set_close_gaps (&collector.runs, SHORT_GAP);
  for (int64_t i = 0; i < collector.runs.count; i++)
    request_run (requests, request, &array->grid, collector.runs.runs[i]);
  plan->effort += collector.visits;
  ncx_set_release (&collector.runs);
  free (collector.bits);
}
