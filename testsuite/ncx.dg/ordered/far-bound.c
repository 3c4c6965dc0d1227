/* A search whose bound lies far beyond its arrays is soon declined, without
   listing all of its iterations.  */
/* { dg-same-as gcc } */
/* { dg-runs "threads=2" } */
/* { dg-timeout 10 } */

#include <math.h>
#include <stdio.h>

static double a[5000], b[5000];

static __attribute__ ((noipa)) long
search (double *to, const double *from)
{
  long i;
#pragma ncx parallel
  for (i = 0; i < 1 << 30; i++) /* { dg-profile { here | .fallbacks == 2 and .causes[0].reason == "costly" } } */
    {
      if (i * i > 900000)
        break;
      double x = from[i / 2];
      to[i] = sin (x) * exp (-x) + log (2 + x * x);
    }
  return i;
}

int
main (void)
{
  printf ("%ld\n", search (a, b));
  printf ("%ld %a\n", search (b, a), a[9]);
}
