/* Regions that cannot gain are not inspected again and again.  */
/* { dg-same-as gcc } */
/* { dg-runs "threads=2 NCX_MIN_WORK=" } */

#include <stdio.h>

enum
{
  N = 20000
};

static int link[N];
static double x[N + 1];

static void
sweep (int steps)
{
#pragma ncx graph
  for (int s = 0; s < steps; s++)
    for (int i = 0; i < N; i++)
      {
        /* { dg-profile { here | .calls > 580 and .in_place == .calls - 1 } .-2 } */
        /* { dg-profile { here | .plans == 1 } .-3 } */
        /* { dg-profile { here | .causes[0].reason == "costly" } .-4 } */
        x[i + 1] = 0.5 * x[link[i]] + 0.25 * x[i + 1] + s;
      }
}

int
main (void)
{
  for (int i = 0; i < N; i++)
    link[i] = i;
  sweep (600);
  printf ("%a\n", x[N]);
}
