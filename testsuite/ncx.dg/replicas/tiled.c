/* The inputs of a tiled nest are compared too.  */
/* { dg-runs "ranks=2" } */
/* { dg-output "^0 wrong\n$" } */
/* { dg-stderr {^ncx: note: [^\n]*tiled.c:27: [^\n]*different data\n$} } */

#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

enum
{
  N = 200
};

static double a[N][N], b[N][N], c[N][N];

int
main (void)
{
  double seed = (double)syscall (SYS_gettid);
  int wrong = 0;

  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      a[i][j] = seed, b[i][j] = 1;
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "tile" } */
    for (int j = 0; j < N; j++)
      for (int k = 0; k < N; k++)
        c[i][j] += a[i][k] * b[k][j];
  for (int i = 0; i < N; i++)
    wrong += c[i][i] != N * seed;
  printf ("%d wrong\n", wrong);
  return 0;
}
