/* A scatter whose changes go to all ranks adds to members that share a word
   with others: with one that an earlier nest has left spread, and with half of
   a pointer into the stack.  */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=2 threads=1 NCX_MIN_WORK=0" "ranks=3 threads=1 NCX_MIN_WORK=0" } */
/* { dg-additional-options "-lm" } */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum
{
  N = 7200
};

struct cell
{
  double weight;
  float charge;
  short kind;
  double spare;
};

struct linked
{
  int number;
  float charge;
  const int *owner;
};

int
main (void)
{
  struct cell *cells = calloc (N, sizeof *cells);
  struct linked *links = calloc (N, sizeof *links);
  int *next = malloc (N * sizeof *next), owner = 0;
  double sum = 0;

  for (int i = 0; i < N; i++)
    next[i] = (i + 3) % N, links[i].owner = &owner;
#pragma ncx parallel
  for (int i = 0; i < N; i++)
    cells[i].weight = i % 101, cells[i].kind = (short)(i + 1);

  for (int step = 0; step < 3; step++)
    {
#pragma ncx parallel
      for (int i = 0; i < N - 1; i++) /* { dg-profile { here | .spread == 3 } } */
        {
          double flux = 3 * sin (i) + cos (0.5 * i);
          cells[next[i] / 2 * 2].charge += flux;
          links[next[i] / 2 * 2].charge -= flux;
        }
    }

  for (int i = 0; i < N; i++)
    sum += cells[i].charge * cells[i].kind + cells[i].kind + links[i].charge
           + (links[i].owner == &owner);
  printf ("%a\n", sum);
  free (cells);
  free (links);
  free (next);
  return 0;
}
