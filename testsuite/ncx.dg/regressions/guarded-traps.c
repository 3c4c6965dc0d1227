/* What a branch protects is not computed for a piece's own best element, nor
   in front of the loop.  */
/* { dg-same-as gcc } */

#include <limits.h>
#include <stdio.h>

int a[1000] = { 12 }, *p[1000] = { a }, at[1000];
int least = INT_MIN, minus_one = -1;

int
main (void)
{
  int best = -1, with = 0;
#pragma ncx parallel
  for (int i = 0; i < 1000; i++) /* { dg-warning "stays sequential" } */
    if (a[i] > best)
      best = a[i], with = 1000 / a[i];
  printf ("%d %d\n", best, with);

  best = -1;
#pragma ncx parallel
  for (int i = 0; i < 1000; i++) /* { dg-warning "stays sequential" } */
    if (a[i] > best)
      best = a[i], with = *p[i];
  printf ("%d %d\n", best, with);

  best = -1;
#pragma ncx parallel
  for (int i = 0; i < 1000; i++) /* { dg-optimized "runs in parallel" } */
    if (a[at[i]] / (i + 1) > best)
      best = a[at[i]] / (i + 1), with = i;
  printf ("%d %d\n", best, with);

#pragma ncx parallel
  for (int i = 0; i < 1000; i++) /* { dg-optimized "runs in parallel" } */
    if (a[i] > 99)
      a[i] = least / minus_one;
}
