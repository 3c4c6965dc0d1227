/* A loop without hooks calls the plain clone of a function of its file.  */
/* { dg-same-as gcc } */
/* { dg-runs "-O2 -fchecking ranks=2" } */
/* { dg-final { scan-assembler "ncx_touch_nest" } } */

#include <stdio.h>

#define FIVE(x) x x x x x

enum
{
  N = 3000
};

static long a[N], table[N];

static __attribute__ ((noinline)) long
look_up (const long *from)
{
  long sum = 0;
  FIVE (FIVE (sum = (sum * 3 + from[0] + from[1]) % 101;))
  return sum;
}

int
main (void)
{
  for (int round = 1; round < 4; round++)
    {
#pragma ncx parallel
      for (int i = 0; i < N - 1; i++) /* { dg-profile { here | .spread == 3 } } */
        {
          FIVE (FIVE (a[i] = (a[i] * 3 + table[i] + table[i + 1] + i) % 1009;))
          a[i] += look_up (table + i);
        }
      table[round] = a[round * 700];
    }
  printf ("%ld %ld\n", a[1], a[N - 2]);
  return 0;
}
