/* In-order code moves an element for an element, and a small nest does not
   drag a field along.  */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=3 threads=1 NCX_MIN_WORK=" } */
/* { dg-profile { [.lines[].bytes] | add < 1000 } } */
/* { dg-profile { [.lines[].gathers] | add == 0 } } */

#include <stdio.h>

enum
{
  N = 1000000
};
static long a[N];
#pragma ncx field(a[:N])

int
main (void)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++)
    a[i] = i;
  a[N / 2] += a[7];
#pragma ncx parallel
  for (int i = 0; i < 10; i++) /* { dg-profile { here | .spread == 1 } } */
    a[i] += a[N - 1 - i];
  printf ("%ld %ld\n", a[N / 2], a[3]);
  return 0;
}
