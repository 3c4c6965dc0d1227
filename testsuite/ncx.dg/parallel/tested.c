/* Loops that only the values at run time can clear, each beside a call with
   values that cannot.  */
/* { dg-same-as gcc } */
/* { dg-runs "threads=3" "ranks=2 threads=1" } */

#include <stdio.h>
#include <stdlib.h>

#define MIN(a, b) ((a) < (b) ? (a) : (b))

enum
{
  N = 41
};

__attribute__ ((noipa)) static void
tiles (unsigned *a, int across, int tile, int width)
{
#pragma ncx parallel
  for (int t = 0; t < across * across; t++) /* { dg-profile { here | .calls == 2 and .parallel == 1 } { target threads } } */
    {
      int i0 = t / across * tile, j0 = t % across * tile;
      for (int i = i0; i < MIN (i0 + tile, N); i++)
        for (int j = j0; j < MIN (j0 + width, N); j++)
          a[i * N + j] = 3 * a[i * N + j] + t;
    }
}

__attribute__ ((noipa)) static void
permute (unsigned *a, const int *to)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .calls == 2 and .parallel == 1 } { target threads } } */
    a[to[i]] = a[to[i]] / 3 + i;
}

__attribute__ ((noipa)) static void
halves (unsigned *a, int half, const int *from)
{
  unsigned *b = a + half;
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .calls == 2 and .parallel == 1 } { target threads } } */
    b[i] = a[from[i]] + 1;
}

/* Row K changes, so the rows before and after it see different ones.  */

__attribute__ ((noipa)) static void
pivot (unsigned *a, int n, int k, int rows)
{
#pragma ncx parallel
  for (int i = 0; i < n; i++) /* { dg-profile { here | .calls == 4 and .parallel == 3 } { target threads } } */
    if (i == k || a[i * n] % 5)
      for (int j = 0; j < n; j++)
        for (int r = k; r < k + rows; r++)
          a[i * n + j] = 3 * a[i * n + j] + a[r * n + j];
}

__attribute__ ((noipa)) static void
rows (unsigned ***to, unsigned ***from, int n)
{
#pragma ncx parallel
  for (int i = 0; i < n; i++) /* { dg-profile { here | .calls == 3 and .parallel == 2 } { target threads } } */
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        to[i][j][k] = 5 * to[i][j][k] + from[i][j][k];
}

static unsigned ***
grid (unsigned *cells, int n)
{
  unsigned ***planes = malloc (n * sizeof *planes);
  for (int i = 0; i < n; i++)
    {
      planes[i] = malloc (n * sizeof **planes);
      for (int j = 0; j < n; j++)
        planes[i][j] = cells + (j * n + i) * n;
    }
  return planes;
}

int
main (void)
{
  static unsigned a[N * N];
  static int table[N];
  for (int i = 0; i < N * N; i++)
    a[i] = i * i;
  for (int i = 0; i < N; i++)
    table[i] = 7 * i % N;

  tiles (a, 7, 6, 6);
  tiles (a, 7, 6, 7);
  halves (a, N, table);
  halves (a, N - 1, table);
  permute (a, table);
  table[N - 1] = table[0];
  permute (a, table);
  pivot (a, N, 0, 1);
  pivot (a, N, 17, 2);
  pivot (a, N, N - 1, 1);
  pivot (a, N, 5, 20);

  unsigned ***to = grid (a, 6), ***from = grid (a + 216, 6);
  rows (to, from, 6);
  rows (to, from, 6);
  from[0][3] = to[5][1];
  rows (to, from, 6);

  unsigned digest = 0;
  for (int i = 0; i < N * N; i++)
    digest = 31 * digest + a[i];
  printf ("%u\n", digest);
}
