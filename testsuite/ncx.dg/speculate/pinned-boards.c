/* A search whose boards are behind pointers runs on guesses, whether they lie
   on the stack, side by side in one block, or partly beyond the pinned bytes.  */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 threads=3" "-g -fchecking=2 threads=2" } */

#include <stdio.h>
#include <stdlib.h>

enum
{
  N = 8,
  FAR = 40 /* Spreads the columns over 2.5 KB.  */
};

static int last[N];

static __attribute__ ((noinline)) void
mark (long *columns, unsigned char *rising, unsigned char *falling, int row, int at, unsigned char value)
{
  columns[at * FAR] = rising[row + at] = falling[row - at] = value;
}

static long
place (long *columns, unsigned char *rising, unsigned char *falling, int row)
{
  long ways = row == N;
  for (int at = 0; row < N && at < N; at++)
    if (!columns[at * FAR] && !rising[row + at] && !falling[row - at])
      {
        mark (columns, rising, falling, row, at, 1);
        last[row] = at;
        ways += place (columns, rising, falling, row + 1);
        mark (columns, rising, falling, row, at, 0);
      }
  return ways;
}

int
main (void)
{
  long columns[N * FAR] = { 0 };
  unsigned long total = 0;
  unsigned char *diagonals = calloc (4, N);
#pragma ncx speculate
  for (int start = 0; start < 5 * N; start++) /* { dg-profile { here | .guesses_kept >= 38 } } */
    {
      int at = start % N;
      columns[at * FAR] = diagonals[at] = diagonals[3 * N - at] = 1;
      total = total * 31 + place (columns, diagonals, diagonals + 3 * N, 1);
      columns[at * FAR] = diagonals[at] = diagonals[3 * N - at] = 0;
    }
  for (int row = 0; row < N; row++)
    printf ("%d %ld %d\n", last[row], columns[row * FAR], diagonals[row]);
  printf ("%lu\n", total);
  free (diagonals);
  return 0;
}
