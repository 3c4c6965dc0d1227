/* A grid with shuffled numbers is cut into even parts, and the
   program's signal handlers and random numbers are left alone.  It is large
   enough to be coarsened first.  */
/* { dg-unit mpi } */
/* { dg-runs "ranks=1" } */

#include <signal.h>
#include <stdlib.h>

#include "graph/ranks/cut.h"
#include "support/check.h"

enum
{
  SIDE = 700,
  N = SIDE * SIDE,
  PARTS = 5
};

static void
ignore (int number)
{
  (void)number;
}

static struct ncx_cluster_link
link_of (int64_t index)
{
  int64_t from = index / 2, to = (from + (index % 2 ? SIDE : 1)) % N;

  return (struct ncx_cluster_link){ { from * 100003 % N, to * 100003 % N } };
}

int
main (void)
{
  static struct ncx_arena arena;
  static uint16_t parts[N];
  struct ncx_cut_graph graph = { .vertex_count = N, .link_count = 2 * N };
  struct sigaction action = { .sa_handler = ignore, .sa_flags = SA_RESTART };
  int sizes[PARTS] = { 0 };

  ncx_arena_open (&arena);
  NCX_TAKE (&arena, graph.weights, N);
  NCX_TAKE (&arena, graph.links, graph.link_count);
  for (int i = 0; i < 2 * N; i++)
    {
      graph.weights[i / 2] = 1;
      graph.links[i] = link_of (i);
    }
  sigaction (SIGTERM, &action, NULL);
  srandom (7);
  long next = random ();
  srandom (7);

  ncx_cut_graph_divide (&arena, &graph, PARTS, parts);

  CHECK (random () == next);
  CHECK (sigaction (SIGTERM, NULL, &action) == 0 && action.sa_handler == ignore
         && (action.sa_flags & (SA_RESETHAND | SA_RESTART)) == SA_RESTART);
  for (int i = 0; i < N; i++)
    sizes[parts[i]]++;
  for (int part = 0; part < PARTS; part++)
    CHECK (abs (sizes[part] - N / PARTS) < N / PARTS / 10);
  return 0;
}
