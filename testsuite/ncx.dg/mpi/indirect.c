/* An indirect read fetches only what is indexed, and is planned again only
   when an index changes.  Each plan takes a few hundred bytes of requests.  */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=2 threads=2" } */

#include <stdlib.h>
#include "support/hash.h"

int
main (void)
{
  int n = 10000, *from = malloc (n * sizeof *from);
  long *x = calloc (n, sizeof *x), *y = calloc (n, sizeof *y);
#pragma ncx field(x[:n], y[:n])

  for (int i = 0; i < n; i++)
    from[i] = i % 1000 == 0 ? n - 1 - i : i;
  for (int t = 0; t < 10; t++)
    {
      if (t == 5)
        from[1] = n - 7;
#pragma ncx parallel
      for (int i = 0; i < n; i++)
        x[i] += y[i] + i;
#pragma ncx parallel
      for (int i = 0; i < n; i++)
        y[i] = x[from[i]] % 1000;
      /* { dg-profile { here | .spread == 10 and .plans == 2 } .-2 } */
      /* { dg-profile { here | .bytes - 8 * (10 * 10 + 5) | . > 0 and . < 2 * 450 } .-3 } */
    }
  print_hash ("y", y, n * sizeof *y);
  return 0;
}
