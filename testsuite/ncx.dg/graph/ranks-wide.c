/* A cable of wide cells has no wiring, and is still divided as a graph: a step
   sends one value to each neighbour.  Its parameters are on the stack.  */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=3 threads=1" } */

#include <stdio.h>

enum
{
  N = 600,
  GATES = 20,
  STEPS = 9
};

static struct cell
{
  double v, current, gate[GATES];
} cell[N];

int
main (void)
{
  static double rate[GATES];
  struct
  {
    double dt;
  } model = { 0.125 };
  for (int i = 0; i < N; i++)
    cell[i].v = i % 10;
#pragma ncx graph
  for (int t = 0; t < STEPS; t++)
    {
      for (int i = 1; i < N - 1; i++)
        cell[i].current = cell[i - 1].v - 2 * cell[i].v + cell[i + 1].v;
      for (int i = 0; i < N; i++)
        /* { dg-profile { here | .laid_out == 8 and .spread >= 8 and .cut <= 6 } .-1 } */
        {
          for (int k = 0; k < GATES; k++)
            rate[k] = cell[i].v / (k + 1) - cell[i].gate[k];
          for (int k = 0; k < GATES; k++)
            cell[i].gate[k] += rate[k] * model.dt;
          cell[i].v += (cell[i].current - cell[i].gate[3]) / 8;
        }
    }
  printf ("%a %a %a\n", cell[N / 3].v, cell[N - 1].gate[5], rate[2]);
  return 0;
}
