/* A shuffled mesh is divided among ranks.  Each inspects its own trips and
   those at its border, and only the cut travels: one message each way in a
   step, after the loop that writes it.  */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=2 threads=2" "-O0 ranks=5 threads=1" } */

#include <stdio.h>
#include <stdlib.h>

enum
{
  SIDE = 60,
  N = SIDE * SIDE,
  STEPS = 20
};

/* Neither the pointer nor the index may travel.  */
struct cell
{
  const char *name;
  double v, w;
  int partner;
};

int
main (void)
{
  struct cell *cell = malloc (N * sizeof *cell);
  double *flow = calloc (N, sizeof *flow), *mean = calloc (N, sizeof *mean);
  int *from = malloc (2 * N * sizeof *from), *to = malloc (2 * N * sizeof *to);
  int edges = 0;
  srand (7);
  for (int i = 0; i < N; i++)
    {
      int here = i * 1009 % N, right = (i + 1) * 1009 % N;
      cell[here] = (struct cell){ i % 2 ? "odd" : "even", rand () % 100, 0,
                                  (i + 1) % SIDE ? right : here };
      if ((i + 1) % SIDE)
        from[edges] = here, to[edges++] = right;
      if (i + SIDE < N)
        from[edges] = here, to[edges++] = (i + SIDE) * 1009 % N;
    }

#pragma ncx graph
  for (int t = 0; t < STEPS; t++)
    /* { dg-profile { here | .plans == 1 and .graph.inspected < 1.25 * 4 * 3600 / $ranks } .-1 } */
    {
      /* { dg-profile { here | .spread == 19 and .messages == 0 } .+1 } */
      for (int e = 0; e < edges; e++)
        {
          double f = 0.1 * (cell[from[e]].v - cell[to[e]].v);
          flow[to[e]] += f;
          flow[from[e]] -= f;
        }
      /* { dg-profile { here | .laid_out == 19 and .spread == 20 } .+3 } */
      /* { dg-profile { here | .cut > 0 and (.cut < 100 * $ranks or no_metis) } .+2 } */
      /* { dg-profile { here | .bytes == 19 * 8 * .cut and ($ranks > 2 or .messages == 38) } .+1 } */
      for (int i = 0; i < N; i++)
        {
          cell[i].v += flow[i] - 0.01 * cell[i].w;
          cell[i].w += 0.01 * cell[i].v;
          flow[i] = 0;
        }
      /* { dg-profile { here | .laid_out == 19 and .cut == 0 } .+1 } */
      for (int i = 0; i < N; i++)
        mean[i] += cell[cell[i].partner].w;
    }

  double sum = 0;
  for (int i = 0; i < N; i++)
    sum = 0.999 * sum + cell[i].v + mean[i] + cell[i].name[0];
  printf ("%a %d\n", sum, rand ());
  return 0;
}
