/* Conway's Life on a torus, from a random soup (args: rows cols
   generations).  */

#include <stdio.h>
#include <stdlib.h>

typedef unsigned char cell;

static int rows = 67, cols = 90;
static cell *world, *next;

static unsigned long long
mix (unsigned bits, unsigned long long index)
{
  unsigned long long z = (index * 256 + bits + 1) * 0x9e3779b97f4a7c15ULL;
  z = (z ^ (z >> 31)) * 0x94d049bb133111ebULL;
  return z ^ (z >> 29);
}

static int
neighbours (const cell *w, int r, int c)
{
  int up = (r + rows - 1) % rows, down = (r + 1) % rows;
  int left = (c + cols - 1) % cols, right = (c + 1) % cols;

  return w[up * cols + left] + w[up * cols + c] + w[up * cols + right]
         + w[r * cols + left] + w[r * cols + right] + w[down * cols + left]
         + w[down * cols + c] + w[down * cols + right];
}

int
main (int argc, char **argv)
{
  int gens = 120, g, r, c, k;
  long alive = 0, births = 0;
  unsigned long long hash = 0;
  cell *tmp;

  if (argc > 1)
    rows = atoi (argv[1]);
  if (argc > 2)
    cols = atoi (argv[2]);
  if (argc > 3)
    gens = atoi (argv[3]);
  if (rows < 1 || cols < 1 || gens < 0 || (double)rows * cols > 2e9)
    {
      fprintf (stderr, "usage: life [rows cols generations]\n");
      return 2;
    }
  world = calloc (rows, cols);
  next = calloc (rows, cols);
  if (!world || !next)
    {
      perror ("life");
      return 1;
    }
#pragma ncx field(world[:rows][:cols], next[:rows][:cols])

#pragma ncx parallel
  for (r = 0; r < rows; r++)
    for (c = 0; c < cols; c++)
      world[r * cols + c] = mix (42, r * cols + c) % 100 < 35;

#pragma ncx parallel
  for (g = 1; g <= gens; g++)
    {
      for (r = 0; r < rows; r++)
        for (c = 0; c < cols; c++)
          {
            k = neighbours (world, r, c);
            next[r * cols + c] = k == 3 || (k == 2 && world[r * cols + c]);
            births += k == 3 && !world[r * cols + c];
          }
      tmp = world;
      world = next;
      next = tmp;
      if (g % 50 == 0)
        printf ("generation %d: %ld births so far\n", g, births);
    }

#pragma ncx parallel
  for (r = 0; r < rows; r++)
    for (c = 0; c < cols; c++)
      {
        alive += world[r * cols + c];
        hash += mix (world[r * cols + c], r * cols + c);
      }

  printf ("life %dx%d after %d generations: %ld alive, %ld births\n", rows,
          cols, gens, alive, births);
  printf ("hash %016llx\n", hash);
  free (world);
  free (next);
  return 0;
}
