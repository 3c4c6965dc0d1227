/* The user's loop runs a last trip only for traced scratch that something may
   read afterwards.  mpi/needless-traffic.c shows that it does not otherwise.  */
/* { dg-same-as gcc } */
/* { dg-runs "threads=3" "-O0 threads=2" "ranks=2 threads=1" } */

#include <stdio.h>

enum
{
  N = 32,
  M = 256
};

static unsigned rows[N][M];

static inline void
mix (unsigned *restrict to, const unsigned *restrict from, int m, int step)
{
#pragma ncx serial
  for (int k = 0; k < m; k++)
    to[k ^ step] = from[k] + 3 * from[k ^ step] + k;
}

/* From FIRST on, the elements of PING are what the trip has put there.  */
#define TRIP(first)                                                      \
  do                                                                     \
    {                                                                    \
      _Pragma ("ncx serial") for (int k = first; k < m; k++)             \
          ping[k]                                                        \
          = rows[i][k] + i;                                              \
      _Pragma ("ncx serial") for (int step = 1; step < m / 2; step *= 4) \
          mix (pong, ping, m, step),                                     \
          mix (ping, pong, m, 2 * step);                                 \
      _Pragma ("ncx serial") for (int k = 0; k < m; k++)                 \
          rows[i][k]                                                     \
          = ping[k];                                                     \
    }                                                                    \
  while (0)

__attribute__ ((noipa)) static void
dead (int m)
{
  unsigned ping[M], pong[M];
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "may run in parallel.*scratch is checked" } */
    TRIP (0);
}

__attribute__ ((noipa)) static unsigned
read_later (int m)
{
  unsigned ping[M], pong[M];
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "may run in parallel.*scratch is checked" } */
    TRIP (0);
  return pong[m / 2];
}

/* The second round starts from an element that the first has left.  */

__attribute__ ((noipa)) static void
run_again (int m, int rounds)
{
  unsigned ping[M], pong[M];
  for (int round = 0; round < rounds; round++)
#pragma ncx parallel
    for (int i = 0; i < N; i++) /* { dg-profile { here | .calls == 2 and .fallbacks == 1 } } */
      TRIP (round);
}

int
main (void)
{
  dead (M);
  unsigned hash = read_later (M);
  run_again (M, 2);
  for (int i = 0; i < N; i++)
    for (int k = 0; k < M; k++)
      hash = 31 * hash + rows[i][k];
  printf ("%u\n", hash);
}
