/* A structure that a kernel passes by value is the kernel's own.  */
/* { dg-same-as gcc } */
/* { dg-runs "-fchecking=2 threads=3" } */
/* { dg-additional-options "--ncx-strict" } */

#include <stdio.h>

struct range
{
  int low, high;
};

static int
add_up (struct range r)
{
  return r.low < r.high ? r.low + add_up ((struct range){ r.low + 1, r.high })
                        : 0;
}

int
main (void)
{
  static int sums[100];
#pragma ncx parallel
  for (int i = 0; i < 100; i++)
    {
      struct range r = { i / 2, i };
      sums[i] = add_up (r);
    }
  printf ("%d %d\n", sums[7], sums[99]);
}
