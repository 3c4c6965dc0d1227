/* Only arrays that are written first, and then die unread, are contracted.  */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 threads=2" "threads=3" } */

#include <stdlib.h>

#include "../mpi/support/hash.h"

enum
{
  H = 211,
  W = 40
};
static unsigned in[H][W], out[H][W];

static void
on_heap (void)
{
  unsigned (*across)[W] = malloc (sizeof in), (*down)[W] = malloc (sizeof in);
#pragma ncx parallel
  /* { dg-optimized "may become line buffers" .+1 } */
  for (int y = 0; y < H; y++) /* { dg-profile { here | .contracted == 1 } } */
    for (int x = 1; x < W; x++)
      across[y][x] = in[y][x - 1] + 3 * in[y][x];
#pragma ncx parallel
  for (int y = 1; y < H - 1; y++) /* { dg-profile { here | .contracted == 1 } } */
    for (int x = 1; x < W; x++)
      down[y][x] = across[y - 1][x] + 5 * across[y + 1][x];
#pragma ncx parallel
  for (int y = 2; y < H - 1; y++) /* { dg-profile { here | .tiled == 1 and .contracted == 0 } } */
    for (int x = 1; x < W; x++)
      out[y][x] += down[y - 1][x] ^ down[y][x];
  free (across);
  free (down);
}

static void
on_stack (int height, unsigned *to)
{
  unsigned rows[height * W];
#pragma ncx parallel
  {
    for (int i = 0; i < height * W; i++) /* { dg-profile { here | .contracted == 1 } } */
      rows[i] = to[i] / 2 + i;
    for (int i = W; i < height * W; i++)
      to[i] += rows[i - W] * 3;
  }
}

/* The first is read afterwards, and the second has a part that is older.  */

static unsigned
not_dead (unsigned *to, int n)
{
  unsigned *kept = malloc (n * sizeof *to), *old = calloc (n, sizeof *to);
  old[0] = old[n / 2] = 9;
#pragma ncx parallel
  {
    for (int i = 0; i < n; i++) /* { dg-profile { here | .tiled == 1 and .contracted == 0 } } */
      kept[i] = to[i] / 2;
    for (int i = 1; i < n; i++) /* { dg-profile { here | .tiled == 1 and .contracted == 0 } } */
      if (i != n / 2)
        old[i] = kept[i - 1];
    for (int i = 1; i < n; i++)
      to[i] += old[i - 1] * 3;
  }
  free (old);
  unsigned last = kept[n / 3];
  free (kept);
  return last;
}

int
main (int argc, char **argv)
{
  for (int y = 0; y < H; y++)
    for (int x = 0; x < W; x++)
      in[y][x] = (y * W + x) * 2654435761u;
  on_heap ();
  on_stack (H - argc, &out[0][0]);
  printf ("%u\n", not_dead (&out[0][0], H * W - argc));
  print_hash ("out", out, sizeof out);
  return 0;
}
