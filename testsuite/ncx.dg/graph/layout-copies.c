/* Loops share a layout though they copy structures with padding, and call
   memcpy, memmove and memset.  Every byte ends as gcc's does.  */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 -fchecking=2 threads=3" "-O3 -fchecking=2 threads=2" "ranks=3" } */

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum
{
  N = 1500,
  STEPS = 5
};

struct sample
{
  bool is_high;
  double value;
  short age;
};

static struct cell
{
  struct sample now, before;
  double force[3], history[4];
  int marks[3];
} cells[N];

static int partner[N];

int
main (void)
{
  memset (cells, 0x11, sizeof cells);
  for (int i = 0; i < N; i++)
    {
      partner[i] = i * 409 % N;
      memset (&cells[i].now, i % 2, sizeof cells[i].now);
      cells[i].now.value = i % 13;
    }
#pragma ncx graph
  for (int t = 0; t < STEPS; t++)
    {
      for (int i = 0; i < N; i++) /* { dg-profile { here | .laid_out == 4 } } */
        {
          memset (cells[i].force, 0, sizeof cells[i].force);
          memset (cells[i].marks, -1, sizeof cells[i].marks);
          cells[i].before = cells[i].now;
        }
      for (int i = 0; i < N; i++) /* { dg-profile { here | .laid_out == 4 } } */
        cells[partner[i] / 2].force[i % 3] += cells[i].now.value / 3;
      for (int i = 0; i < N; i++) /* { dg-profile { here | .laid_out == 4 } } */
        {
          struct cell *cell = &cells[i];
          double force[3];
          memcpy (force, cell->force, sizeof force);
          memmove (cell->history + 1, cell->history, 3 * sizeof (double));
          cell->history[0] = force[0] - force[1] * force[2] / 64;
          cell->now.value = (cell->before.value + cell->history[0]) / 2;
          cell->now.is_high = cell->now.value > 3;
          cell->now.age += cell->marks[1];
        }
    }
  unsigned long hash = 0;
  for (size_t at = 0; at < sizeof cells; at++)
    hash = hash * 31 + ((unsigned char *)cells)[at];
  printf ("%lx\n", hash);
  return 0;
}
