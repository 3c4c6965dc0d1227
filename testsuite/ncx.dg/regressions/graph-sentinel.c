/* A layout wrote back the cells of stores that were never made, and so undid
   changes to the variables next to an array.  */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 threads=3" "threads=2" "ranks=2 threads=1" } */

#include <stdio.h>

enum
{
  N = 2000
};

static int to[N];
static double weight[N];
static double before, y[N], after;

int
main (void)
{
  for (int i = 0; i < N; i++)
    {
      to[i] = i % 10 == 0 ? -1 : i % 10 == 1 ? N
                                             : i * 7919 % N;
      weight[i] = i % 10 < 2 ? 0 : 1 + i % 3;
    }
#pragma ncx graph
  for (int t = 0; t < 40; t++)
    {
      for (int e = 0; e < N; e++) /* { dg-profile { here | .laid_out == 39 } } */
        if (weight[e] > 0)
          y[to[e]] += weight[e];
      for (int e = 0; e < N; e++)
        weight[e] *= 0.999;
      before += y[to[5]];
      after += 0.25;
      if (t % 10 == 0)
        printf ("%a %a\n", before, after);
    }
  printf ("%a %a %a\n", before, after, y[to[7]]);
}
