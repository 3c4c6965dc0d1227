/* An inlined call that took a global's address leaves no reference behind.  */
/* { dg-same-as gcc } */
/* { dg-additional-options "-fchecking=2" } */

#include <stdio.h>

int last;

static void
put (int *out, int value)
{
  *out = value;
}

int
main (void)
{
#pragma ncx parallel
  for (int i = 0; i < 100; i++) /* { dg-optimized "runs in parallel" } */
    put (&last, i);
  printf ("%d\n", last);
}
