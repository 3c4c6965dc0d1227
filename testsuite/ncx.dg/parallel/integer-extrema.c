/* Integer extrema under conditions, in inner loops, and beside early exits.  */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 threads=3" "-O3 threads=2" "ranks=3 threads=1" } */
/* { dg-env NCX_STRICT=1 } */

#include <stdio.h>

enum
{
  N = 61
};
static int key[N][N];

static void
extrema (int start)
{
  int most = start, twice = start, early = start;
  unsigned least = start;
  signed char narrow = (signed char)start;
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "'most' is a maximum" } */
    {
      for (int j = 0; j < N; j++)
        {
          int x = key[i][j];
          if (x % 3 && x > most)
            most = x;
          if (x & 4)
            least = least < (unsigned)x ? least : (unsigned)x;
          if (x > twice)
            twice = x;
          if (-2 * x > twice)
            twice = -2 * x;
          if (x % 5 == 0 && (signed char)x < narrow)
            narrow = (signed char)x;
        }
      for (int j = 0; j < N; j++)
        {
          if (key[j][i] > early)
            early = key[j][i];
          if (key[j][i] > 300)
            break;
        }
    }
  printf ("%d %u %d %d %d\n", most, least, twice, narrow, early);
}

int
main (void)
{
  for (int i = 0; i < N * N; i++)
    key[i / N][i % N] = i * 7919 % 1013 - 500;
  extrema (-1000);
  extrema (0);
  extrema (5000);
  return 0;
}
