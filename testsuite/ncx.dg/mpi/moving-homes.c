/* Arrays that are not fields get their homes from the nests that write them,
   so nothing is fetched only to be sent back.  */
/* { dg-same-as gcc } */
/* { dg-additional-options "--ncx-disable=fuse,tile" } */
/* { dg-runs "ranks=2 threads=1" "ranks=4 threads=1" } */

#include <stdlib.h>
#include "support/hash.h"

#define MIN(a, b) ((a) < (b) ? (a) : (b))

enum
{
  N = 64,
  M = 18,
  STEPS = 6
};

static long a[N][N], b[N][N], c[N][N], turned[N][N];
static double u[M][M][M];

static void
fill (long (*to)[N])
{
#pragma ncx parallel
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      to[i][j] = 3 * i + j * j;
}

/* A crosses once, whatever the number of steps.  */

static void
transpose (void)
{
#pragma ncx parallel
  for (int j = 0; j < N; j++) /* { dg-profile { here | .spread == 6 and .bytes == 32768 * ($ranks - 1) / $ranks } } */
    for (int i = 0; i < N; i++)
      b[j][i] += a[i][j]++;
}

/* Each change of direction is one transpose.  */

static void
solve_lines (void)
{
#pragma ncx parallel
  for (int j = 0; j < N; j++) /* { dg-profile { here | .spread == 6 and .bytes <= 6 * 32768 * ($ranks - 1) / $ranks } } */
    for (int i = 1; i < N; i++)
      c[i][j] = c[i][j] % 1009 + c[i - 1][j] / 2;
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .spread == 6 and .plans < 4 and .bytes <= 6 * 32768 * ($ranks - 1) / $ranks } } */
    for (int j = 1; j < N; j++)
      c[i][j] = c[i][j] % 1013 + c[i][j - 1] / 3;
}

/* What is overwritten does not go to its new home first.  */

static void
fill_columns (void)
{
#pragma ncx parallel
  for (int j = 0; j < N; j++) /* { dg-profile { here | .spread == 1 and .bytes == 0 } } */
    for (long i = 0, sum = j; i < N; i++)
      c[i][j] = sum = sum * 5 % 1019;
}

/* Nor does what each column writes before it reads it.  */

static void
smooth_columns (void)
{
#pragma ncx parallel
  for (int j = 0; j < N; j++) /* { dg-profile { here | .spread == 1 and .bytes == 0 } } */
    {
      for (long i = 0, sum = j; i < N; i++)
        c[i][j] = sum = sum * 5 % 1019;
      for (int i = 1; i < N; i++)
        turned[i][j] = c[i][j] - c[i - 1][j];
    }
}

/* C is at home by columns, but it is the inputs that would have to move.  Nor
   does the order of the loops decide.  */

static void
add_rows (void)
{
#pragma ncx parallel
  for (int j = 0; j < N; j++) /* { dg-profile { here | .spread == 1 and .bytes == 0 } } */
    for (int i = 0; i < N; i++)
      c[i][j] = a[i][j] + b[i][j];
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .spread == 1 and .bytes == 0 } } */
    for (int j = 0; j < N; j++)
      turned[j][i] = a[i][j] * c[i][j];
}

/* One plane goes each way.  */

static void
sweep (int colour)
{
#pragma ncx parallel
  for (int i = 1; i < M - 1; i++) /* { dg-profile { here | .spread == 12 and .bytes <= 12 * 2 * ($ranks - 1) * 16 * 18 * 8 } } */
    for (int j = 1; j < M - 1; j++)
      for (int k = 1 + (i + j + colour) % 2; k < M - 1; k += 2)
        u[i][j][k] = (u[i - 1][j][k] + u[i + 1][j][k] + u[i][j - 1][k] + u[i][j][k + 1] + k) / 5;
}

/* Two ranks share a row of tiles, which therefore stays where it is.  */

static void
update_tiles (int first, int tile)
{
  int across = (N - first + tile - 1) / tile;

#pragma ncx parallel
  for (int t = 0; t < across * across; t++) /* { dg-profile { here | .spread == 6 } } */
    {
      int i0 = first + t / across * tile, j0 = first + t % across * tile;
      for (int i = i0; i < MIN (i0 + tile, N); i++)
        for (int j = j0; j < MIN (j0 + tile, N); j++)
          a[i][j] = a[i][j] % 997 + b[j][i];
    }
}

/* Row K changes midway, and only that row travels.  */

static void
close_over (int k)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .spread == 6 and .bytes <= 6 * 512 * ($ranks - 1) } } */
    for (int j = 0; j < N; j++)
      b[i][j] = b[i][j] % 991 * 3 + b[k][j];
}

int
main (void)
{
  fill (a);
  fill (b);
  fill (c);
  for (int t = 0; t < STEPS; t++)
    {
      transpose ();
      solve_lines ();
      sweep (0);
      sweep (1);
    }
  for (int t = 0; t < STEPS; t++)
    update_tiles (7 * t, 5);
  print_hash ("b", b, sizeof b);
  fill (b);
  for (int t = 0; t < STEPS; t++)
    close_over (t * 63 / 5);
  print_hash ("c", c, sizeof c);
  fill (c);
  fill_columns ();
  print_hash ("a", a, sizeof a);
  print_hash ("b", b, sizeof b);
  print_hash ("c", c, sizeof c);
  print_hash ("u", u, sizeof u);
  fill (turned);
  fill (c);
  smooth_columns ();
  print_hash ("turned", turned, sizeof turned);
  fill (turned);
  fill (a);
  fill (b);
  add_rows ();
  print_hash ("turned", turned, sizeof turned);
  return 0;
}
