/* `count++' is an induction of the inner loop, yet a piece that starts inside
   a row must count from nothing.  */
/* { dg-same-as gcc } */
/* { dg-runs threads ranks } */

#include <stdio.h>

int a[2][1000];

int
main (void)
{
  int count = 0;
#pragma ncx parallel
  for (int i = 0; i < 2; i++) /* { dg-optimized "2 loops can be split" } */
    for (int j = 0; j < 1000; j++)
      count++, a[i][j] = j;
  printf ("%d\n", count);
}
