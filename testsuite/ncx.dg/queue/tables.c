/* A product within one block is safe only for what its table holds.  Calls
   that wait share one test, but not across a write to the table, which here
   makes a row read an earlier row's result.  The table is long enough for
   several threads to sweep it, and the entry that changes is its last.  */
/* { dg-same-as gcc } */
/* { dg-runs "threads=3" } */

#include <stdio.h>
#include <stdlib.h>

enum
{
  N = 1 << 15,
  WIDTH = 9
};

static __attribute__ ((noipa)) void
iterate (int n, int width, long *column, unsigned long *x, unsigned long *y)
{
#pragma ncx parallel
  for (int t = 0; t < 12; t++)
    {
      if (t == 8)
        column[n * width - 1] = n + 1;
      for (int i = 0; i < n; i++)
        x[i] += i;
      for (int i = 0; i < n; i++)
        /* { dg-profile { here | .queued == 8 and .calls == 12 } .-1 } */
        {
          unsigned long sum = 0;
          for (long k = (long)i * width; k < (i + 1L) * width; k++)
            sum += x[column[k]];
          y[i] += sum;
        }
    }
}

int
main (void)
{
  long *column = malloc (N * WIDTH * sizeof *column);
  unsigned long *x = calloc (2 * N, sizeof *x), hash = 0;

  for (long k = 0; k < N * WIDTH; k++)
    column[k] = k * 7919 % N;
  iterate (N, WIDTH, column, x, x + N);
  for (int i = 0; i < 2 * N; i++)
    hash = hash * 31 + x[i];
  printf ("%lu\n", hash);
  return 0;
}
