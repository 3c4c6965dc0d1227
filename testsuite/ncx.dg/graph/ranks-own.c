/* In a mesh whose neighbours have near numbers, each rank inspects only its
   own trips and sends a row to each side.  All notice when the wiring of one
   changes.  */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=2 threads=2" "-O0 ranks=5 threads=1" } */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum
{
  WIDTH = 8,
  N = 400 * WIDTH,
  E = 2 * (N - WIDTH),
  STEPS = 10
};

struct cell
{
  double v, flow;
  int kind, beats;
};

static int from[E], to[E];
static double scratch[2];

static void
run (struct cell *cell, int rewiring)
{
  double dt = 0.01;
#pragma ncx graph
  for (int t = 0; t < STEPS; t++)
    /* { dg-profile { here | .plans == 2 and .graph.inspected < 3.2 * 3200 / $ranks } .-1 } */
    {
      for (int e = 0; e < E; e++)
        /* { dg-profile { here | .laid_out > 5 and .cut == 0 } .-1 } */
        {
          for (int end = 0; end < 2; end++)
            scratch[end] = cell[end ? to[e] : from[e]].v;
          cell[to[e]].flow += scratch[0] - scratch[1];
          cell[from[e]].flow -= scratch[0] - scratch[1];
        }
      double limit = 1;
      for (int i = 0; i < N; i++)
        /* { dg-profile { here | .laid_out > 5 and .cut == 2 * 2 * 8 * ($ranks - 1) } .-1 } */
        {
          cell[i].v += dt * (cell[i].kind ? cell[i].flow : 1);
          if (cell[i].flow > 1)
            cell[i].beats++;
          limit = fmin (limit, 1 / (8 + fabs (cell[i].flow)));
          cell[i].flow = 0;
        }
      dt = limit;
      if (t == rewiring)
        to[E - 9] = from[E - 9] + 2;
    }
}

int
main (void)
{
  struct cell *cell = calloc (N, sizeof *cell);
  for (int e = 0; e < E; e++)
    {
      from[e] = e / 2;
      to[e] = e / 2 + (e % 2 ? WIDTH : 1);
    }
  for (int i = 0; i < N; i++)
    cell[i] = (struct cell){ i * 7 % 19, 0, i % 5, 0 };
  run (cell, 2);
  run (cell, STEPS);

  double sum = scratch[0] - scratch[1];
  for (int i = 0; i < N; i++)
    sum = 0.999 * sum + cell[i].v + cell[i].beats;
  printf ("%a\n", sum);
  return 0;
}
