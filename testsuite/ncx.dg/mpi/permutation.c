/* Writes that are scattered over a field are spread all the same, though the
   ranks' footprints interleave.  */
/* { dg-same-as gcc } */
/* { dg-runs ranks } */

#include "support/hash.h"

enum
{
  N = 30011
};
static int a[N], b[N], to[N];
#pragma ncx field(a[:N], b[:N])

int
main (void)
{
  for (int i = 0; i < N; i++)
    a[i] = i, b[i] = -1, to[i] = i * 97 % N;
#pragma ncx parallel independent
  for (int i = 0; i < N; i++) /* { dg-profile { here | .spread == 1 } } */
    if (a[i] % 3)
      b[to[i]] = a[i];
  print_hash ("b", b, sizeof b);
  return 0;
}
