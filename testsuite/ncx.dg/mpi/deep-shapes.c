/* Deep exchanges with corners, on tori, through ghost cells, in flat arrays
   whose blocks cut rows, and over parts thinner than the depth.  A step at a
   time, each loop would have STEPS exchanges; it has one or two.  */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=2 threads=2" "ranks=4 threads=1" "ranks=5 threads=1" } */

#include "support/hash.h"

enum
{
  N = 31,
  M = 26,
  THIN = 7,
  STEPS = 16
};
typedef unsigned grid[N][M];
static grid a, b, c, d, e, f, plain, other;
static unsigned flat[N * M], spare[N * M], x[THIN][40], y[THIN][40];
#pragma ncx field(a[:N][:M], b[:N][:M], c[:N][:M], d[:N][:M], e[:N][:M], f[:N][:M]) distribute(block, block)
#pragma ncx field(flat[:N * M], spare[:N * M])
#pragma ncx field(x[:THIN][:40], y[:THIN][:40])

static void
fill (void *data, int count)
{
  for (int k = 0; k < count; k++)
    ((unsigned *)data)[k] = k * k * 2654435761u;
}

int
main (void)
{
  fill (a, N * M);
#pragma ncx parallel
  for (int t = 0; t < STEPS; t++)
    {
      for (int i = 1; i < N - 1; i++) /* { dg-profile { here | .messages <= 2 * $ranks * ($ranks - 1) } } */
        for (int j = 1; j < M - 1; j++)
          b[i][j] = a[i - 1][j - 1] + 3 * a[i + 1][j + 1] + a[i][j] / 2;
      for (int i = N - 2; i > 0; i--) /* { dg-profile { here | .messages == 0 } } */
        for (int j = M - 2; j > 0; j--)
          if (b[i][j] % 5)
            a[i][j] += b[i][j];
    }
  print_hash ("corners", a, sizeof a);

  fill (c, N * M);
#pragma ncx parallel
  for (int t = 0; t < STEPS; t++)
    {
      unsigned (*from)[M] = t % 2 ? d : c, (*to)[M] = t % 2 ? c : d;
      for (int i = 0; i < N; i++) /* { dg-profile { here | .messages <= 2 * $ranks * ($ranks - 1) } } */
        for (int j = 0; j < M; j++)
          to[i][j] = from[(i + N - 1) % N][(j + 1) % M] * 7
                     - from[(i + 1) % N][j] / 3;
    }
  print_hash ("torus", c, sizeof c);

  fill (e, N * M);
#pragma ncx parallel
  for (int t = 0; t < STEPS; t++)
    {
      for (int j = 1; j < M - 1; j++) /* { dg-profile { here | .messages <= 2 * $ranks * ($ranks - 1) } } */
        e[0][j] = e[N - 2][j], e[N - 1][j] = e[1][j];
      for (int i = 0; i < N; i++)
        e[i][0] = e[i][M - 2], e[i][M - 1] = e[i][1];
      for (int i = 1; i < N - 1; i++) /* { dg-profile { here | .messages == 0 } } */
        for (int j = 1; j < M - 1; j++)
          f[i][j] = e[i - 1][j + 1] + 5 * e[i + 1][j] + e[i][j - 1] / 2;
      for (int i = 1; i < N - 1; i++)
        for (int j = 1; j < M - 1; j++)
          e[i][j] = f[i][j];
    }
  print_hash ("ghosts", e, sizeof e);

  fill (flat, N * M);
#pragma ncx parallel
  for (int t = 0; t < STEPS; t++)
    {
      unsigned *from = t % 2 ? spare : flat, *to = t % 2 ? flat : spare;
      for (int i = 1; i < N - 1; i++) /* { dg-profile { here | .messages <= 2 * $ranks * ($ranks - 1) } } */
        for (int j = 0; j < M; j++)
          to[i * M + j] = from[(i - 1) * M + j] * 3 + from[(i + 1) * M + j] / 2;
    }
  print_hash ("flat", flat, sizeof flat);

  fill (x, THIN * 40);
#pragma ncx parallel
  for (int t = 0; t < STEPS; t++)
    {
      unsigned (*from)[40] = t % 2 ? y : x, (*to)[40] = t % 2 ? x : y;
      for (int i = 1; i < THIN - 1; i++) /* { dg-profile { here | .messages <= 2 * $ranks * ($ranks - 1) } } */
        for (int j = 0; j < 40; j++)
          to[i][j] = from[i - 1][j] * 3 + from[i + 1][j] / 2;
    }
  print_hash ("thin", x, sizeof x);

  fill (plain, N * M);
#pragma ncx parallel
  for (int t = 0; t < STEPS; t++)
    {
      for (int i = 1; i < N - 1; i++) /* { dg-profile { here | .messages <= 2 * $ranks * ($ranks - 1) } } */
        for (int j = 1; j < M - 1; j++)
          other[i][j] = plain[i - 1][j] * 3 + plain[i + 1][j + 1] / 2;
      for (int i = 1; i < N - 1; i++)
        for (int j = 1; j < M - 1; j++)
          plain[i][j] ^= other[i][j];
    }
  print_hash ("no field", plain, sizeof plain);
  return 0;
}
