/* Where several processors write one place the last wins, with a warning if
   the user probably meant something else.  */
/* { dg-runs "threads=3" } */

#include "support/expect.h"

enum
{
  N = 1000
};
static int a[N], b[N], bin[10];

int
main (void)
{
  int t, product = 1, last = 0, first = 0, chosen = 0;
  for (int i = 0; i < N; i++)
    a[i] = i % 10;

#pragma ncx lockstep
  for (int i = 0; i < N; i++)
    {
      t = a[i]; /* { dg-warning "'t' is shared" } */
      b[i] = t;
    }
  EXPECT (b[0] == 9);

#pragma ncx lockstep
  for (int i = 0; i < N; i++)
    {
      bin[a[i]] += i; /* { dg-warning "'bin' is updated by several" } */
      product *= a[i]; /* { dg-warning "'product' is updated by several" } */
    }
  EXPECT (bin[2] == N - 8 && product == 9);

  /* These are meant.  */
#pragma ncx lockstep
  for (int i = 0; i < N; i++)
    {
      if (i == 3)
        chosen = a[i];
      b[i] += chosen;
      if (a[i] == 4)
        last = i; /* { dg-optimized "'last' is shared, and its last" } */
    }
#pragma ncx lockstep
  for (int i = N - 1; i >= 0; i--)
    if (a[i] == 4)
      first = i;
  EXPECT (b[0] == 12 && last == N - 6 && first == 4);
  return 0;
}
