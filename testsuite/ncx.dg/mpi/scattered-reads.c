/* Sequential code that reads all over a field soon gets the whole of it, in
   place of a message for each read.  */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=2 threads=1" } */
/* { dg-profile { [.. | .messages? // 0] | add < 1000 } } */

#include <stdio.h>

enum
{
  N = 1 << 20 /* More than a rank keeps of what it is lent.  */
};

static long field[N];
#pragma ncx field(field[:N])

int
main (void)
{
  unsigned long sum = 0;

#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .spread == 1 } } */
    field[i] = 7L * i;
  for (int k = 0; k < 20000; k++)
    sum = sum * 31 + field[sum / 64 % N] + k;
  printf ("%lu\n", sum);
  return 0;
}
