/* A light loop that writes through a permutation is spread if that keeps each
   element near its place, as sorting particles again does.  Only the rims of
   the blocks travel.  */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=2 threads=1 NCX_MIN_WORK=" "ranks=3 threads=2 NCX_MIN_WORK=" } */

#include <stdlib.h>
#include "support/hash.h"

enum
{
  N = 200000
};

struct particle
{
  double x;
  const long *weight;
};

int
main (void)
{
  const long weight = 3;
  int *near = malloc (N * sizeof *near), *far = malloc (N * sizeof *far);
  double *x = malloc (N * sizeof *x), *y = malloc (N * sizeof *y), sum = 0;
  struct particle *p = malloc (N * sizeof *p);

  for (int i = 0; i < N; i++)
    {
      near[i] = i ^ 37;
      far[i] = i * 7L % N;
      p[i].weight = &weight;
    }
#pragma ncx parallel
  for (int i = 0; i < N; i++)
    x[i] = i / 7.0;
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .spread == 1 } } */
    p[near[i]].x = x[i];
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .spread == 1 and .bytes < 5000 * $ranks } } */
    y[near[i]] = x[i] + 1;
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .unspread_unbounded == 1 } } */
    x[far[i]] = y[i];
  for (int i = 0; i < N; i++)
    sum = sum / 2 + p[i].x * *p[i].weight;
  printf ("%a\n", sum);
  print_hash ("x", x, N * sizeof *x);
  return 0;
}
