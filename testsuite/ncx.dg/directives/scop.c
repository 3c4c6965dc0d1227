/* A scop is a parallel region whose declarations outlive it.  */
/* { dg-options "-O2 --ncx-scop --ncx-quiet -Wall -Wextra -fchecking=2 -fdump-tree-original=original" } */
/* { dg-same-as gcc } */
/* { dg-runs threads "-save-temps" } */

#include <stdio.h>

int
main (int argc, char **argv)
{
  (void) argv;
#pragma scop
  int n = 1000 * argc;
  long squares[n];
  for (int i = 0; i < n; i++)
    squares[i] = (long) i * i;
#pragma ncx serial
  for (int i = 1; i < n; i++)
    squares[i] += squares[i - 1];
#pragma endscop
#pragma scop
  for (int i = 0; i < n; i++)
    squares[i] /= 3;
#pragma endscop
  printf ("%ld\n", squares[n - 1]);
  return 0;
}

/* { dg-final { scan-file-times original {ncx_marker_begin} 3 } } */
