/* The other file of dry-run-calls.c.  */

#include <assert.h>

struct ring
{
  int cells, reach;
};

int list_neighbours (struct ring *ring, int cell, int *list);

int
list_neighbours (struct ring *ring, int cell, int *list)
{
  assert (cell < ring->cells);
  for (int k = 0; k < ring->reach; k++)
    list[k] = (cell + k + 1) % ring->cells;
  return ring->reach;
}
