/* A sequential loop moves a field's rows up, so it reads most of what it
   overwrites.  A nest that waits, and writes only the first rows, runs between
   the announcements of its reads and of its stores.  */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=2 threads=1" } */
/* { dg-profile { [.lines[].queued] | add >= 2 } } */

#include <stdio.h>
#include <stdlib.h>

enum
{
  ROWS = 600,
  COLUMNS = 500,
  SHIFT = 100
};

int
main (void)
{
  long (*a)[COLUMNS] = malloc (ROWS * sizeof *a), *all = *a, sum = 0;
#pragma ncx field(a[:ROWS][:COLUMNS]) distribute(*, block)

#pragma ncx parallel
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < COLUMNS; j++)
      a[i][j] = 3 * i + j;
  printf ("%ld\n", a[5][5]);

#pragma ncx parallel
  for (int i = 0; i < SHIFT; i++)
    for (int j = 0; j < COLUMNS; j++)
      a[i][j] = -i - j;
  for (int k = 0; k < (ROWS - SHIFT) * COLUMNS; k++)
    all[k] = all[k + SHIFT * COLUMNS] + 1;

  for (int k = 0; k < ROWS * COLUMNS; k++)
    sum += all[k] * (k % 7);
  printf ("%ld\n", sum);
  free (a);
  return 0;
}
