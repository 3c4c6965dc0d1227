/* Random series of nests and single accesses, on arrays of random shapes and distributions.  */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=2 threads=2" "ranks=4 threads=1" } */

#include <stdlib.h>

#include "support/hash.h"

enum
{
  ARRAYS = 4,
  KINDS = 12
};
static unsigned long long state;
static int n, m;

static int
below (int end)
{
  state = state * 6364136223846793005ULL + 1442695040888963407ULL;
  return (int)(state >> 33) % end;
}

static void
declare (unsigned *a, int layout)
{
  if (layout == 0)
    {
#pragma ncx field(a[:n][:m])
    }
  else if (layout == 1)
    {
#pragma ncx field(a[:n][:m]) distribute(block, block)
    }
  else if (layout == 2)
    {
#pragma ncx field(a[:n][:m]) distribute(*, block)
    }
  else if (layout == 3)
    {
#pragma ncx field(a[:n * m])
    }
  else if (layout == 4)
    {
#pragma ncx field(a[:n][:m]) distribute(cyclic(3), *)
    }
}

static void
run (int kind, int n, int m, unsigned a[n][m], unsigned b[n][m], unsigned c[n][m])
{
  int up = below (3), down = below (3), left = below (3), right = below (3);
  int row = below (n), other = below (n), column = below (m), side = n < m ? n : m;

#pragma ncx parallel
  if (kind < 3)
    for (int i = up; i < n - down; i++) /* { dg-profile { here | .spread > 0 } } */
      for (int j = left; j < m - right; j++)
        a[i][j] += b[i - up][j + right] * 3 + b[i + down][j - left] / 2;
  else if (kind == 3)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < m; j++)
        a[i][j] = b[(i + down) % n][(j + m - left) % m] * 5 + c[(i + n - up) % n][j] / 2;
  else if (kind == 4)
    for (int j = 0; j < m; j++)
      a[row][j] ^= b[other][j];
  else if (kind == 5)
    for (int i = 0; i < n; i++)
      a[i][column] += b[i][m - 1 - column];
  else if (kind == 6)
    for (int i = n - 1 - down; i >= up; i -= 2)
      for (int j = m - 1; j >= 0; j -= 1 + right)
        a[i][j] -= b[i + down][j] / 3, c[i - up][j] += b[i][j];
  else if (kind == 7)
    for (int j = 1; j < m; j++)
      for (int i = 1; i < n; i++)
        {
          if (b[i - 1][j - 1] % 3)
            a[i][j] = c[i][j] + 7 * a[i][j];
        }
  else if (kind == 8)
    for (int i = 0; i < n / 2; i++)
      for (int j = 0; j < m / 2; j++)
        a[i][j] += b[2 * i + 1][2 * j] / 2;
  else if (kind == 9)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < m; j++)
        a[i][j] += b[i / 2][j / 2] * 9 + c[row][j] / 4;
  else if (kind == 10)
    for (int i = 0; i < side; i++)
      for (int j = 0; j < side; j++)
        a[i][j] += b[i][j] / 2, c[j][i] ^= b[i][j];
  else if (up)
    a[row][column] += 1;
  else
    printf ("%u\n", a[row][column]);
}

static void
trial (void)
{
  unsigned *arrays[ARRAYS];
  int layout = below (7), kinds = below (2) ? KINDS : 6;

  n = 6 + below (below (2) ? 6 : 90), m = 44 + below (40);
  for (int k = 0; k < ARRAYS; k++)
    {
      arrays[k] = malloc (n * m * sizeof (unsigned));
      for (int i = 0; i < n * m; i++)
        arrays[k][i] = below (1 << 30);
      declare (arrays[k], layout == 6 ? below (6) : layout);
    }
  for (int step = 0; step < 40; step++)
    {
      int first = below (ARRAYS);
      run (below (kinds), n, m, (void *)arrays[first], (void *)arrays[(first + 1) % ARRAYS],
           (void *)arrays[(first + 2 + below (2)) % ARRAYS]);
    }
  for (int k = 0; k < ARRAYS; k++)
    {
      print_hash ("array", arrays[k], n * m * sizeof (unsigned));
      free (arrays[k]);
    }
}

int
main (int argc, char **argv)
{
  int trials = argc > 1 ? atoi (argv[1]) : 30;

  state = argc > 2 ? atoi (argv[2]) : 1;
  while (trials-- > 0)
    trial ();
  return 0;
}
