/* A loop around small launches has a plain copy.  Where the work is large, or
   changes in the loop, the launches are still made.  */
/* { dg-same-as gcc } */
/* { dg-runs "threads=2 NCX_MIN_WORK=" } */
/* { dg-additional-options "--ncx-quiet -fchecking=2" } */

#include <stdio.h>

enum
{
  N = 400000
};

static double a[N];
static int size;

static __attribute__ ((noipa)) void
repeat (int n)
{
#pragma ncx parallel
  for (int t = 0; t < 1000; t++)
    {
      for (int i = 0; i < n; i++) /* { dg-profile { here | .calls == 1000 } } */
        a[i] = a[i] / 2 + t;
    }
}

static __attribute__ ((noipa)) void
grow (void)
{
#pragma ncx parallel
  for (int t = 0; t < 3; t++)
    {
      for (int i = 0; i < size; i++) /* { dg-profile { here | .calls == 2 } } */
        a[i] += t;
      size = N;
    }
}

int
main (void)
{
  repeat (3);
  repeat (N / 10);
  grow ();
  printf ("%a %a\n", a[2], a[N - 1]);
}
