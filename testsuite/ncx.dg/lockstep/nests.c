/* The forms that the processors' loops may take, and the values they leave. */
/* { dg-runs "-O0 threads=3" "-O2 -g threads=2" } */

#include "support/expect.h"

#include <string.h>

enum
{
  N = 300
};
static int a[N], square[N][N], length[N];

struct grid
{
  int n, *cells;
};

static void
fill (void)
{
  for (int i = 0; i < N; i++)
    a[i] = i;
}

static int
larger (int x, int y)
{
  if (x > y)
    return x;
  return y;
}

static void
indices (int n, int step)
{
  int i, j = -1, k;
  fill ();
#pragma ncx lockstep
  for (i = 1, k = 0; i < n && i < 200; i += step, k += 2)
    a[i] = a[i - 1] + k;
  EXPECT (i == 202 && k == 134 && a[4] == 5);

#pragma ncx lockstep
  for (i = 0; i < n; i++)
    for (j = larger (i - 2, 0); j <= i; j++)
      square[i][j] = square[j][i] + 1;
  EXPECT (i == n && j == n && square[9][7] == 1 && square[9][6] == 0);

  fill ();
  size_t down;
#pragma ncx lockstep
  for (down = n; down-- > 1;)
    a[down - 1] = a[down];
  EXPECT (down == 0 && a[0] == 1);

  fill ();
#pragma ncx lockstep
  for (int *p = a + 1; p != a + n; p++)
    *p = p[-1];
  EXPECT (a[n - 1] == n - 2);

#pragma ncx lockstep
  for (i = 7; i < n - N; i++)
    for (j = 0; j < n; j++)
      a[j] = 0;
  EXPECT (i == 7 && j == n && a[9] == 8);
}

static void
bounds_come_first (struct grid *g)
{
  int n = N, count = 0;
#pragma ncx lockstep
  for (int i = 0; i < n; i++)
    n = 1, count++;
  EXPECT (n == 1 && count == N);

#pragma ncx lockstep
  for (int i = 0; i < g->n; i++)
    g->n = 0, g->cells[i] = 5;
  EXPECT (a[N - 1] == 5);

  for (int i = 0; i < N; i++)
    length[i] = i % 3;
#pragma ncx lockstep
  for (int i = 0; i < N; i++)
    for (int j = 0; j < length[i]; j++)
      length[(i + 1) % N] = 9, count += length[i] > 0;
  EXPECT (count == 2 * N);

  static char words[3][9] = { "one", "three", "" };
#pragma ncx lockstep
  for (size_t i = 0; i < strlen (words[0]); i++)
    for (size_t j = 0; j < strlen (words[i]); j++)
      words[i][j] = words[i][j + 1], words[i][0] = 0, count++;
  EXPECT (count == 2 * N + 8 && words[1][1] == 'r');
}

int
main (void)
{
  indices (N, 3);
  bounds_come_first (&(struct grid){ N, a });
  return 0;
}
