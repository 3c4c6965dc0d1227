/* A histogram's trips are independent between threads, which have their own
   copies, but not between the lanes of a vector: with AVX-512 a scatter would
   lose the counts of equal keys.  */
/* { dg-same-as gcc } */
/* { dg-runs "-O3 -march=native threads=2" } */

#include <stdio.h>

enum
{
  N = 1 << 16,
  BINS = 1 << 10
};

static int key[N], copy[N], count[BINS];

int
main (void)
{
  for (int i = 0; i < N; i++)
    key[i] = i / 3 * 7919 % BINS;
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "'count' is a sum" } */
    {
      copy[i] = key[i];
      count[copy[i]]++;
    }
  long sum = 0;
  for (int i = 0; i < BINS; i++)
    sum += (long)count[i] * i;
  printf ("%ld\n", sum);
}
