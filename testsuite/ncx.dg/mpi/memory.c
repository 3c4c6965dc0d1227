/* A rank keeps little more than its own part, even when in-order code sweeps
   the whole field, or all ranks read every row in turn.  */
/* { dg-runs "ranks=4 threads=1" } */
/* { dg-output "^right" } */

#include <stdlib.h>
#include <stdio.h>
#include <sys/resource.h>

enum
{
  ROWS = 2048,
  COLUMNS = 8192,
  MEBIBYTES = 128
};

static long
peak_mebibytes (void)
{
  struct rusage usage;

  getrusage (RUSAGE_SELF, &usage);
  return usage.ru_maxrss / 1024;
}

int
main (void)
{
  long start = peak_mebibytes (), sum = 0, total = 0;
  long (*a)[COLUMNS] = malloc (ROWS * sizeof *a);
#pragma ncx field(a[:ROWS][:COLUMNS]) distribute(cyclic, *)

  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < COLUMNS; j++)
      a[i][j] = i ^ j;
#pragma ncx parallel
  for (int k = 0; k < ROWS - 4; k++)
    for (int i = k + 1; i < k + 5; i++) /* { dg-profile { here | .spread == 2044 } } */
      for (int j = 0; j < COLUMNS; j++)
        a[i][j] ^= a[k][j];
#pragma ncx parallel
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < COLUMNS; j++)
      total += a[i][j];
  for (int i = ROWS - 1; i >= 0; i--)
    for (int j = COLUMNS - 1; j >= 0; j--)
      sum += a[i][j];

  long grown = peak_mebibytes () - start;
  if (sum == total && grown < MEBIBYTES / 2)
    puts ("right");
  else
    printf ("sums %ld and %ld, %ld MiB\n", sum, total, grown);
  return 0;
}
