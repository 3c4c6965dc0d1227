/* Two equations for one place are an error only when both apply.  */
/* { dg-runs "threads=2" } */
/* { dg-status 1 } */
/* { dg-output "^2\n$" } */
/* { dg-stderr {at \S*twice.c:17 and \S*twice.c:19 assign the same place} } */

#include <stdio.h>

static int
step (int both)
{
  int x = 0;
#pragma ncx graph unordered
  for (int t = 0; t < 1; t++)
    {
      if (both)
        x = 1;
      if (t == 0)
        x = 2;
    }
  return x;
}

int
main (void)
{
  printf ("%d\n", step (0));
  return step (1);
}
