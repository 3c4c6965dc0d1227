/* Each method sorts fields of any distribution, and parts of them, without
   gathering those or any other field.  */
/* { dg-runs "threads=3" "ranks=2 threads=2" "ranks=3 threads=1" } */
/* { dg-runs "ranks=3 threads=1 NCX_SORT=merge" } */
/* { dg-runs "ranks=5 threads=1 NCX_SORT=split" } */
/* { dg-runs "ranks=3 threads=1 NCX_SORT=replicate" } */
/* { dg-same-as gcc } */
/* { dg-profile { [.lines[].gathers // 0] | add == 0 } } */
/* { dg-profile { sorts | .calls == 5 } } */
/* { dg-profile { sorts | .parallel == 5 } 0 { target threads } } */
/* { dg-profile { sorts | .spread == 5 } 0 { target mpi } } */

#include "support/records.h"

enum
{
  ROWS = 97,
  COLUMNS = 53,
  N = ROWS * COLUMNS
};

static void
try (struct record *r, int first, int count, int keys)
{
  fill (r, N, keys);
  stable_sort (r + first, count, sizeof *r, by_key);
  printf ("%016lx\n", digest (r, N));
}

int
main (void)
{
  struct record *blocks = malloc (N * sizeof *blocks);
  struct record *dealt = malloc (N * sizeof *dealt);
  struct record *tiles = malloc (N * sizeof *tiles);
  char *bytes = malloc (N * sizeof *tiles);
#pragma ncx field(blocks[:N])
#pragma ncx field(dealt[:N]) distribute(cyclic(7))
#pragma ncx field(tiles[:ROWS][:COLUMNS]) distribute(block, block)
#pragma ncx field(bytes[:N * sizeof *tiles]) distribute(cyclic(1001))

  try (blocks, 0, N, 100);
  try (blocks, 10, N / 2, 1);
  try (dealt, 3, N - 5, 1000);
  try (tiles, 0, N, 3);
  try ((struct record *)bytes, 0, N, 50);
  return 0;
}
