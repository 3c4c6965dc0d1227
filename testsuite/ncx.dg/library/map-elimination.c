/* A file that is unmapped in the middle of an elimination holds all its steps,
   though the last were still waiting for a panel.  */
/* { dg-runs "threads=2" "ranks=3 threads=1" } */
/* { dg-output "^0 wrong\n$" } */

#include <ncx.h>
#include <stdio.h>

enum
{
  N = 150,
  STEPS = 21
};

static double expected[N][N], saved[N][N];

int
main (void)
{
  double (*a)[N] = ncx_map ("matrix", sizeof saved);
#pragma ncx field(a[:N][:N]) distribute(cyclic, *)

  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      a[i][j] = expected[i][j] = (i * 31 + j * j) % 53 / 1024.0;
  for (int k = 0; k < STEPS; k++)
    for (int i = k + 1; i < N; i++)
      for (int j = k + 1; j < N; j++)
        expected[i][j] -= expected[i][k] * expected[k][j];
  for (int k = 0; k < STEPS; k++)
    {
#pragma ncx parallel
      for (int i = k + 1; i < N; i++) /* { dg-profile { here | .queued == 21 } { target mpi } } */
        for (int j = k + 1; j < N; j++)
          a[i][j] -= a[i][k] * a[k][j];
    }
  ncx_unmap (a);

  int wrong = fread (saved, sizeof saved, 1, fopen ("matrix", "rb")) != 1;
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      wrong += saved[i][j] != expected[i][j];
  printf ("%d wrong\n", wrong);
}
