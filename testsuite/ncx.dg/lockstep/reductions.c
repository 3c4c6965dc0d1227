/* Sums need no clause.  Floating ones are exact enough to find the ones among
   the large terms, which an ordered sum would lose.  */
/* { dg-runs "threads=3" "-O0 threads=1 NCX_MIN_WORK=" "ranks=2 threads=2" } */

#include "support/expect.h"

enum
{
  N = 3000
};
static double x[N], total;
static int key[N];

int
main (void)
{
  for (int i = 0; i < N; i++)
    x[i] = i % 3 == 0 ? 1e20 : i % 3 == 1 ? 1
                                          : -1e20,
    key[i] = i * 7 % 10;

  double s = 0, *heap = calloc (2, sizeof *heap);
  int count = 0;
#pragma ncx lockstep /* { dg-optimized "region has 1 emulation loop" } */
  for (int i = 0; i < N; i++) /* { dg-optimized "'s' is a reordered sum" } */
    {
      s = s + x[i]; /* { dg-optimized "'s' is a reduction" } */
      total -= x[i];
      count++;
    }
  EXPECT (s == N / 3 && total == -N / 3 && count == N);

  /* The next statement sees the whole sum.  */
#pragma ncx lockstep /* { dg-optimized "region has 2 emulation loops" } */
  for (int i = 0; i < N; i++)
    {
      heap[1] += x[i];
      x[i] = heap[1];
    }
  EXPECT (x[0] == N / 3);

  int bin[10] = { 0 }, most = -1, all = 1;
  unsigned bits = 0;
#pragma ncx lockstep reduction(+ : bin) reduction(max : most) reduction(| : bits) reduction(&& : all)
  for (int i = 0; i < N; i++) /* { dg-optimized "'most' is a maximum" } */
    {
      bin[key[i]] += 2;
      if (key[i] > most)
        most = key[i];
      bits |= 1u << key[i];
      all = all && i != 5;
    }
  EXPECT (bin[3] == N / 5 && most == 9 && bits == 1023 && !all);

  /* The bits do not depend on how a loop around the region runs.  */
  double sums[4];
  for (int i = 0; i < N; i++)
    x[i] = i % 3 == 0 ? 1e20 : i % 3 == 1 ? 1
                                          : -1e20;
#pragma ncx parallel
  for (int k = 0; k < 4; k++)
    {
      double own = k;
#pragma ncx lockstep
      for (int i = 0; i < N; i++)
        own += x[i];
      sums[k] = own;
    }
  EXPECT (sums[3] == 3 + N / 3);
  return 0;
}
