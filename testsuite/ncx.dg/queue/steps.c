/* Time loops in the styles that people write them in all run in tiles.  */
/* { dg-same-as gcc } */
/* { dg-runs "threads=3" "threads=2 NCX_MIN_WORK=1 NCX_CACHE=24K" } */

#include <stdlib.h>

#include "../mpi/support/hash.h"

enum
{
  N = 301,
  M = 67,
  STEPS = 12
};
typedef unsigned grid[N][M];
static grid a, b, c;

static void
report (const char *name)
{
  print_hash (name, a, sizeof a);
  print_hash (name, b, sizeof b);
}

static void
swapped (void)
{
  unsigned (*u)[M] = a, (*v)[M] = b;
#pragma ncx parallel
  for (int t = 0; t < STEPS; t++)
    {
      /* { dg-optimized "may wait to be tiled" .+1 } */
      for (int i = 1; i < N - 1; i++) /* { dg-profile { here | .queued == 12 and .tiled == 12 } } */
        for (int j = 1; j < M - 1; j++)
          v[i][j] = u[i - 1][j] + 3 * u[i + 1][j + 1] + u[i][j - 1] / 2 + t;
      unsigned (*old)[M] = u;
      u = v, v = old;
    }
  report ("swapped");
}

/* Each nest has its own directive, and the levels rotate in memory.  */

static void
rotating (void)
{
  static struct
  {
    unsigned *level[3];
    int n;
  } wave = { { &a[0][0], &b[0][0], &c[0][0] }, N * M };
  for (int t = 0; t < STEPS; t++)
    {
      unsigned *past = wave.level[t % 3], *now = wave.level[(t + 1) % 3];
      unsigned *next = wave.level[(t + 2) % 3];
#pragma ncx parallel
      for (int i = 1; i < wave.n - 1; i++) /* { dg-profile { here | .tiled == 12 } } */
        next[i] = now[i - 1] / 2 + 3 * now[i + 1] - past[i];
      next[0] = next[1];
      next[wave.n - 1] = t;
    }
  report ("rotating");
}

static void
step (int n, int m, const unsigned *from, unsigned *to)
{
#pragma ncx parallel
  for (int i = n - 2; i > 0; i--) /* { dg-profile { here | .tiled == 12 } } */
    for (int j = 0; j < m; j++)
      to[i * m + j] = from[(i - 1) * m + j] * 5 + from[(i + 1) * m + j] / 2;
}

static void
swap (unsigned **one, unsigned **other)
{
  unsigned *old = *one;
  *one = *other;
  *other = old;
}

static void
called (void)
{
  unsigned *u = &a[0][0], *v = &b[0][0];
  for (int t = 0; t < STEPS; t++)
    {
      step (N, M, u, v);
      swap (&u, &v);
    }
  report ("called");
}

static void
relax_rows (unsigned **u, unsigned **v)
{
#pragma ncx parallel
  for (int t = 0; t < STEPS; t++)
    {
      for (int i = 1; i < N - 1; i++) /* { dg-profile { here | .calls == 24 and .tiled == 12 } } */
        for (int j = 0; j < M; j++)
          v[i][j] = u[i - 1][j] * 7 + u[i + 1][j] / 2;
      unsigned **old = u;
      u = v, v = old;
    }
  report ("rows");
}

/* Only rows that are evenly spaced are tiled.  */

static void
rows (void)
{
  unsigned *u[N], *v[N];
  for (int i = 0; i < N; i++)
    u[i] = a[N - 1 - i], v[i] = b[N - 1 - i];
  relax_rows (u, v);
  swap (&u[3], &u[N - 9]);
  relax_rows (u, v);
}

int
main (void)
{
  for (int i = 0; i < N; i++)
    for (int j = 0; j < M; j++)
      a[i][j] = (i * M + j) * 2654435761u, b[i][j] = i ^ j;
  swapped ();
  rotating ();
  called ();
  rows ();
  return 0;
}
