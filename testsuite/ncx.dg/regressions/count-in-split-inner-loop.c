/* `count++' is an induction of the inner loop, yet a piece that starts inside
   a row must count from nothing.  With a known step it is an induction of the
   outer loop too, and the inner one's is dead.  */
/* { dg-same-as gcc } */
/* { dg-runs threads ranks } */

#include <stdio.h>

int step = 1;

int
main (void)
{
  int count = 0;
#pragma ncx parallel
  for (int i = 0; i < 2; i++) /* { dg-optimized "2 loops can be split" } */
    for (int j = 0; j < 1000; j += step)
      count++;
#pragma ncx parallel
  for (int i = 0; i < 2; i++) /* { dg-optimized "runs in parallel" } */
    for (int j = 0; j < 1000; j++)
      count++;
  printf ("%d\n", count);
}
