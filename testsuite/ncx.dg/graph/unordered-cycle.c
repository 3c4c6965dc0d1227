/* The first step is a chain; the second closes it into a ring.  */
/* { dg-runs "threads=2" "ranks=2 threads=1" } */
/* { dg-status 1 } */
/* { dg-output "^step 0: 99\n$" } */
/* { dg-stderr {equations at \S*cycle.c:20, \S*cycle.c:21 form a cycle} } */

#include <stdio.h>

static int x[101], y[100];

static void
step (int length)
{
#pragma ncx graph unordered
  for (int t = 0; t < 1; t++)
    for (int i = 0; i < 100; i++)
      {
        int next = (i + 1) % length;

        x[i] = y[i] + 1;
        y[i] = x[next];
      }
}

int
main (void)
{
  step (101);
  printf ("step 0: %d\n", y[0]);
  fflush (stdout);
  step (100);
  return 0;
}
