/* A bin may be updated in several steps, or by a term with a branch in it.  */
/* { dg-same-as gcc } */
/* { dg-runs threads ranks } */

#include <stdio.h>

int bins[8], k[1000];

int
main (void)
{
  for (int i = 0; i < 1000; i++)
    k[i] = i * i % 7;
#pragma ncx parallel
  for (int i = 0; i < 1000; i++) /* { dg-optimized "runs in parallel" } */
    bins[k[i]] = bins[k[i]] + i - 20;
#pragma ncx parallel
  for (int i = 0; i < 1000; i++) /* { dg-optimized "runs in parallel" } */
    bins[i % 5] += k[i] > 1 ? i : 3;
#pragma ncx parallel
  for (int i = 0; i < 1000; i++) /* { dg-warning "stays sequential" } */
    bins[k[i]] = (bins[k[i]] + i) ^ 20;
#pragma ncx parallel
  for (int i = 0; i < 1000; i++) /* { dg-warning "stays sequential" } */
    bins[k[i]] = i - (bins[k[i]] + k[i]);
  for (int i = 0; i < 8; i++)
    printf ("%d\n", bins[i]);
}
