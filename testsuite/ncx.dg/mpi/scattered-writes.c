/* Writes through tables make the writers the homes.  Of writes that nothing
   bounds, only the changed words travel, and so no rank's own pointers.  */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=2 threads=2" "ranks=3 threads=1" } */

#include <stdlib.h>
#include "support/hash.h"

enum
{
  CELLS = 60,
  N = 6000,
  STEPS = 5
};

struct particle
{
  long value;
  const long *weight;
};

struct tally
{
  const long *weight;
  short marks[N];
};

int
main (int argc, char **argv)
{
  const long weight = 3;
  int *first = malloc (N * sizeof *first), *order = malloc (N * sizeof *order);
  struct particle *p = malloc (N * sizeof *p);
  long *y = calloc (N, sizeof *y), sum = 0;
  struct tally *tally = calloc (1, sizeof *tally);
  short *marks = tally->marks;

  tally->weight = &weight;
  for (int i = 0; i < N; i++)
    {
      first[i] = i * i * (long)N / CELLS / CELLS % (N + 1);
      order[i] = i * 7 % N;
      p[i] = (struct particle){ i, &weight };
    }
  for (int t = 0; t < STEPS; t++)
    {
#pragma ncx parallel
      for (int c = 0; c < CELLS; c++) /* { dg-profile { here | .spread == 5 and .bytes < 96000 * 1.1 * ($ranks - 1) } } */
        for (int i = 0; i < first[c + 1] - first[c]; i++)
          p[first[c] + i].value = p[first[c] + i].value % 11 + c + i;
#pragma ncx parallel
      for (int i = 0; i < N; i++) /* { dg-profile { here | .spread == 5 and .bytes < 1000 } } */
        y[order[i]] = y[order[i]] % 7 * 3 + i;
        /* The ranks compare TALLY once.  */
#pragma ncx parallel independent
      for (unsigned i = 0; i < 100; i++) /* { dg-profile { here | .spread == 5 and .bytes < (12100 + 5 * 1000) * ($ranks - 1) } } */
        marks[(int)(i ^ i >> 1 ^ argc) * 3] = i + t;
    }
  for (int i = 0; i < N; i++)
    sum += p[i].value * *p[i].weight % 1009 + marks[i] * *tally->weight * i;
  printf ("%ld\n", sum);
  print_hash ("y", y, N * sizeof *y);
  return 0;
}
