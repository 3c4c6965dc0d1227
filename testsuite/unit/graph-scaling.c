/* What a graph's set-up and its steps cost a rank must not grow with the
   number of ranks.  The real planner plans for one rank among 4 to 4,096, each
   of which has the same share of a mesh, and for the neighbours that it hears
   from.  The arrays are never touched.  It has one thread, since each thread
   that happens to help takes memory of its own.  */
/* { dg-unit mpi } */
/* { dg-runs "ranks=1 threads=1" } */

#include <inttypes.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "graph/ranks/ranks.h"
#include "support/check.h"

enum
{
  WIDTH = 32,
  SHARE = 64 * WIDTH, /* Cells of a rank.  */
  MOST_RANKS = 4096,
  SIMULATED = 3,
  SUM = NCX_OPERAND_READ | NCX_OPERAND_WRITE | NCX_OPERAND_SUM
};

static double *v, *flow;

/* flow[a] -= v[a] - v[b], flow[b] += v[a] - v[b].  ARGS has the cells.  */

static void
inspect_edges (const int64_t *args, struct ncx_batch *batch)
{
  for (int64_t at = batch->first; at < batch->end; at++)
    {
      int64_t edge = batch->trips[at], a = edge / 2;
      int64_t b = (a + (edge % 2 ? WIDTH : 1)) % args[0];
      const double *places[] = { &v[a], &v[b], &flow[a], &flow[b] };
      for (int i = 0; i < 4; i++)
        ncx_graph_loop_note (batch, i, i, places[i]);
      ncx_graph_loop_end_trip (batch, 0);
    }
}

/* v[i] += flow[i].  */

static void
inspect_cells (const int64_t *args, struct ncx_batch *batch)
{
  (void)args;
  for (int64_t at = batch->first; at < batch->end; at++)
    {
      ncx_graph_loop_note (batch, 0, 0, &v[batch->trips[at]]);
      ncx_graph_loop_note (batch, 1, 1, &flow[batch->trips[at]]);
      ncx_graph_loop_end_trip (batch, 0);
    }
}

static const struct
{
  struct ncx_graph_loop loop;
  struct ncx_operand operands[4];
} edges = { { .operand_count = 4, .formula_count = 1 },
            { { .uses = NCX_OPERAND_READ, .size = 8 },
              { .uses = NCX_OPERAND_READ, .size = 8 },
              { .uses = SUM, .size = 8 },
              { .uses = SUM, .size = 8 } } },
  cells = { { .operand_count = 2, .formula_count = 1 },
            { { .uses = SUM, .size = 8 },
              { .uses = NCX_OPERAND_READ, .size = 8 } } };

struct rank
{
  struct ncx_arena arena;
  struct ncx_graph graph;
  struct ncx_own_trips own;
  struct ncx_notices inbox;
};

struct cost
{
  int64_t references, notices, bytes, memory;
};

/* The steps up to the notices.  Joining the hulls gives the whole arrays.  */

static void
begin (struct rank *rank, int number, int size, const int64_t *count)
{
  static ncx_inspected_kernel *const kernels[]
      = { inspect_edges, inspect_cells };
  const struct ncx_graph_loop_call calls[]
      = { { &edges.loop, kernels, count, .total = 2 * *count },
          { &cells.loop, kernels + 1, count, .total = *count } };
  const double *arrays[] = { v, v, flow, flow, v, flow };
  ncx_arena_open (&rank->arena);
  CHECK (!setjmp (rank->arena.escape));
  rank->graph = (struct ncx_graph){ .arena = &rank->arena,
                                    .rank = number,
                                    .rank_count = size };
  ncx_own_trips_record (&rank->own, &rank->graph, calls, 2);
  for (int i = 0; i < 6; i++)
    rank->own.hulls[i] = ncx_extent_at (arrays[i], *count * sizeof *v);
  ncx_own_trips_analyse (&rank->own, &rank->graph);
  ncx_graph_home_by_address (&rank->graph);
  ncx_graph_give_notice (&rank->graph, &rank->own.notices);
}

static void
deliver (const struct ncx_notices *from, int to, struct ncx_notices *inbox)
{
  inbox->room = inbox->count + from->count + 1;
  inbox->all = realloc (inbox->all, inbox->room * sizeof *inbox->all);
  for (int64_t i = 0; i < from->count; i++)
    if (from->all[i].to == to)
      inbox->all[inbox->count++] = from->all[i];
}

static struct cost
cost_of (int size)
{
  struct rank *ranks = calloc (SIMULATED, sizeof *ranks), *own = &ranks[1];
  struct ncx_notices replies = { 0 };
  int64_t count = (int64_t)SHARE * size;
  for (int i = 0; i < SIMULATED; i++)
    begin (&ranks[i], size / 2 - 1 + i, size, &count);
  struct cost cost = { .references = own->graph.reference_count,
                       .notices = own->own.notices.count };
  for (struct rank *rank = ranks; rank < ranks + SIMULATED; rank++)
    {
      for (int i = 0; i < SIMULATED; i++)
        deliver (&ranks[i].own.notices, rank->graph.rank, &rank->inbox);
      CHECK (!setjmp (rank->arena.escape));
      ncx_graph_reply (&rank->graph, &rank->inbox, &rank->own.replies);
      deliver (&rank->own.replies, own->graph.rank, &replies);
    }
  cost.notices += own->own.replies.count;
  free (own->own.replies.all);
  own->own.replies = replies;
  CHECK (!setjmp (own->arena.escape));
  ncx_own_trips_widen (&own->own, &own->graph);
  cost.references += own->graph.reference_count;
  cost.bytes = (own->graph.calls[0].cut + own->graph.calls[1].cut) * sizeof *v;
  cost.memory = (int64_t)own->arena.peak;

  for (struct rank *rank = ranks; rank < ranks + SIMULATED; rank++)
    {
      ncx_own_trips_release (&rank->own);
      ncx_arena_clear (&rank->arena);
      free (rank->inbox.all);
    }
  free (ranks);
  printf ("%5d ranks: %" PRId64 " references inspected, %" PRId64
          " notices, %" PRId64 " bytes held, %" PRId64 " sent in a step\n",
          size, cost.references, cost.notices, cost.memory, cost.bytes);
  return cost;
}

int
main (void)
{
  size_t most = (size_t)SHARE * MOST_RANKS;
  v = mmap (NULL, 2 * most * sizeof *v, PROT_READ | PROT_WRITE,
            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  CHECK (v != MAP_FAILED);
  flow = v + most;

  struct cost first = cost_of (4);
  CHECK (first.references < 2 * 11 * SHARE && first.notices < SHARE / 2);
  for (int size = 4; size <= MOST_RANKS; size *= 4)
    {
      struct cost cost = cost_of (size);
      CHECK (cost.bytes == 2 * WIDTH * (int64_t)sizeof *v);
      CHECK (cost.references == first.references);
      CHECK (cost.notices == first.notices);
      CHECK (cost.memory <= 2 * first.memory);
    }
  return 0;
}
