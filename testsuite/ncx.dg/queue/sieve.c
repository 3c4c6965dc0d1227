/* Strides known only at run time, with reads between the nests that need just
   the first elements.  */
/* { dg-same-as gcc } */
/* { dg-runs "threads=3 NCX_MIN_WORK=64 NCX_CACHE=16K" } */

#include <stdio.h>
#include <stdlib.h>

int
main (int argc, char **argv)
{
  long n = 400000 + argc, sum = 0;
  char *prime = malloc (n);
#pragma ncx parallel
  {
    for (long i = 0; i < n; i++)
      prime[i] = i >= 2;
    for (long p = 2; p * p < n; p++)
      if (prime[p])
        for (long i = p * p; i < n; i += p) /* { dg-profile { here | .calls == 115 and .tiled > 100 } } */
          prime[i] = 0;
    for (long i = 0; i < n; i++) /* { dg-profile { here | .tiled == 1 } } */
      sum += prime[i] * i;
  }
  printf ("%ld\n", sum);
  free (prime);
  return 0;
}
