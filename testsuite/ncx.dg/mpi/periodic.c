/* On a torus the first and last ranks are neighbours too.  */
/* { dg-same-as gcc } */
/* { dg-runs ranks "ranks=4 threads=1" } */

#include "support/hash.h"

enum
{
  N = 61,
  M = 50
};
static int a[N][M], b[N][M];
#pragma ncx field(a[:N][:M], b[:N][:M])

int
main (void)
{
#pragma ncx parallel
  {
    for (int i = 0; i < N; i++)
      for (int j = 0; j < M; j++)
        a[i][j] = i * 131 + j * j;
    for (int i = 0; i < N; i++) /* { dg-profile { here | .bytes == 2 * 200 * $ranks } } */
      for (int j = 0; j < M; j++)
        b[i][j] = a[(i + N - 1) % N][(j + 1) % M] - a[(i + 1) % N][j];
  }
  print_hash ("b", b, sizeof b);
  return 0;
}
