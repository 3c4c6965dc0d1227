/* Subscripts that come from a function of another file are followed by a dry
   run, which leaves that function's output as it was.  */
/* { dg-same-as gcc } */
/* { dg-additional-sources "support/neighbours.c" } */
/* { dg-additional-options "-lm" } */
/* { dg-runs "-O0 threads=3" "-O2 -fchecking=2 threads=2" } */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

struct ring
{
  int cells, reach;
};

struct system
{
  struct ring *ring;
  double *place, *force;
};

int list_neighbours (struct ring *ring, int cell, int *list);
void find_forces (struct system *s);

__attribute__ ((noipa)) void
find_forces (struct system *s)
{
  int list[8] = { 0 };
#pragma ncx parallel
  for (int i = 0; i < s->ring->cells; i++) /* { dg-profile { here | .parallel == 2 } } */
    {
      int count = list_neighbours (s->ring, i, list);
      for (int k = 0; k < count; k++)
        {
          double pull = sin (s->place[i] - s->place[list[k]]);
          s->force[i] -= pull;
          s->force[list[k]] += pull;
        }
    }
  printf ("%d %d\n", list[0], list[7]);
}

int
main (void)
{
  enum
  {
    N = 4000
  };
  struct system s = { &(struct ring){ N, 6 }, malloc (N * sizeof (double)),
                      calloc (N, sizeof (double)) };
  for (int i = 0; i < N; i++)
    s.place[i] = i * i % 17;
  find_forces (&s);
  find_forces (&s);
  for (int i = 0; i < N; i += 400)
    printf ("%a\n", s.force[i]);
  free (s.place);
  free (s.force);
  return 0;
}
