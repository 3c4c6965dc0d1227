/* Rows that a loop reaches through pointers are compared too.  */
/* { dg-runs "ranks=3" } */
/* { dg-output "^0 wrong\n$" } */
/* { dg-stderr {^ncx: note: [^\n]*rows.c:30: [^\n]*different data\n$} } */

#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

enum
{
  N = 300
};

static long *rows[N], sums[N];

int
main (void)
{
  long seed = syscall (SYS_gettid);
  int wrong = 0;

  for (int i = 0; i < N; i++)
    {
      rows[i] = calloc (N, sizeof **rows);
      rows[i][i] = seed;
    }
#pragma ncx parallel
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      sums[i] += rows[i][j];
  for (int i = 0; i < N; i++)
    wrong += sums[i] != seed;
  printf ("%d wrong\n", wrong);
  return 0;
}
