/* Cyclic(3) with a ragged last block meets a stride of two, a shift of four and a block field. */
/* { dg-same-as gcc } */
/* { dg-runs ranks "ranks=4 threads=1" "threads=3" } */
#include <stdio.h>
static unsigned long long hash = 14695981039346656037ULL;
static void
mix (const void *p, size_t n)
{
  for (const unsigned char *c = p; n--; c++)
    hash = (hash ^ *c) * 1099511628211ULL;
}
enum
{
  N = 100003
};
static unsigned a[N], b[N], c[N];
#pragma ncx field(a[:N], b[:N]) distribute(cyclic(3))
#pragma ncx field(c[:N]) distribute(block)
int
main (void)
{
#pragma ncx parallel
  {
    for (int i = 0; i < N; i++) /* { dg-profile { here | .spread == 1 and .messages == 0 } { target mpi } } */
      a[i] = i * 2654435761u;
    for (int i = 5; i < N - 4; i += 2) /* { dg-profile { here | .spread == 1 } { target mpi } } */
      b[i] = a[i - 1] + 3 * a[i + 4];
    for (int i = N - 1; i > 0; i--) /* { dg-profile { here | .spread == 1 } { target mpi } } */
      c[i] = b[i - 1] ^ a[i];
    for (int i = 0; i < N / 2; i++) /* { dg-profile { here | .spread == 1 } { target mpi } } */
      a[2 * i + 1] += c[i];
  }
  mix (a, sizeof a);
  mix (b, sizeof b);
  mix (c, sizeof c);
  printf ("%016llx\n", hash);
  return 0;
}
