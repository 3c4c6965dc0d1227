/* A matrix that is filled column by column is still dealt out by rows.  Traced
   scratch that nothing reads later gets no last trip on every rank, which
   would fetch the last row.  */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=2 threads=1 NCX_MIN_WORK=" } */
/* { dg-profile { [.lines[].bytes] | add < 1024 } } */

#include <stdio.h>

enum
{
  N = 512
};

static unsigned rows[N][N];

__attribute__ ((noipa)) static void
transform (int m)
{
  unsigned ping[N], pong[N];
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .spread == 1 } } */
#pragma ncx serial
    {
      for (int k = 0; k < m; k++)
        ping[k] = rows[i][k];
      for (int bit = 0; bit < 9; bit++)
        {
          for (int k = 0; k < m; k++)
            pong[k ^ 1 << bit] = ping[k] + 3 * ping[k ^ 1 << bit];
          for (int k = 0; k < m; k++)
            ping[k] = pong[k] + k;
        }
      for (int k = 0; k < m; k++)
        rows[i][k] = ping[k];
    }
}

int
main (void)
{
#pragma ncx parallel
  for (int j = 0; j < N; j++) /* { dg-profile { here | .spread == 1 } } */
    for (int i = 0; i < N; i++)
      rows[i][j] = i * j + j;
  transform (N);

  unsigned sum = 0;
#pragma ncx parallel
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      sum += rows[i][j] * (i + j);
  printf ("%u\n", sum);
}
