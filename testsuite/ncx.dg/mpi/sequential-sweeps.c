/* A sequential loop over spread data fetches what it reads, in few messages,
   and nothing that it only overwrites.  */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=2 threads=1" "ranks=3 threads=1" } */
/* A column, a row and the elements at the end, with some bytes of checks.  */
/* { dg-profile { .lines[] | select(.file == "(in-order code)") | .bytes < ($ranks - 1) * 16384 and .messages < 60 * $ranks } } */

#include <stdio.h>
#include <stdlib.h>

enum
{
  N = 256,
  LONG = 1 << 19 /* More than a field lends at a time.  */
};

static long a[N][N], b[N][N];

int
main (void)
{
  long *line = malloc (LONG * sizeof *line), sum = 0;
#pragma ncx field(line[:LONG])

#pragma ncx parallel
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      a[i][j] = b[i][j] = i * j + 1;

  for (int i = 0; i < N; i++)
    sum = sum * 3 % 1009 + a[i][5];
  for (int j = 0; j < N - 7; j++) /* It reads ahead of its stores.  */
    a[200][j] = a[200][j + 7] + sum;
  for (int i = 0; i < N; i++)
    for (int j = N - 1; j > 0; j--)
      b[i][j] = sum = (sum * 5 + 1) % 1013;
  for (int i = 0; i < LONG; i++)
    line[i] = sum = (sum * 7 + 1) % 1019;

#pragma ncx parallel
  for (int i = 0; i < LONG; i++)
    sum += line[i] * a[i % N][i / N % N] + b[i / N % N][i % N];
  printf ("%ld\n", sum);
  free (line);
  return 0;
}
