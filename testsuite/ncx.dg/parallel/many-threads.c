/* Results pass through more than one level of the join's tree.  */
/* { dg-same-as gcc } */
/* { dg-runs "threads=40 NCX_STRICT=1" } */

#include <errno.h>
#include <math.h>
#include <stdio.h>

enum
{
  N = 200000
};

int
main (void)
{
  static long bins[7];
  for (int round = 0; round < 4; round++)
    {
      long count = 0, place = 0;
      double most = 0, sum = 0;
      errno = 0;
#pragma ncx parallel reduction(+ : sum)
      for (long i = 0; i < N; i++) /* { dg-profile { here | .parallel == 4 } } */
        {
          double x = log ((double)((i * 7919 + round) % N));
          count += x > 9;
          sum += (double)(i % 5);
          bins[i % 7]++;
          if (x > most)
            {
              most = x;
              place = i;
            }
        }
      printf ("%d %ld %ld %a %a %ld\n", errno, count, place, most, sum,
              bins[3]);
    }
  return 0;
}
