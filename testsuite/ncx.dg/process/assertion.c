/* An assertion fails before anything is read through its pointer.  */
/* { dg-runs threads } */
/* { dg-status 6 } */
/* { dg-stderr "Assertion `g' failed" } */

#include <assert.h>
#include <signal.h>
#include <unistd.h>

struct grid
{
  double *x;
};
double y[1000];

__attribute__ ((noipa)) void
fill (const struct grid *g, int n)
{
#pragma ncx parallel
  for (int i = 0; i < n; i++) /* { dg-optimized "runs in parallel" } */
    {
      assert (g);
      y[i] = g->x[i];
    }
}

int
main (void)
{
  signal (SIGABRT, _exit);
  fill (0, 1000);
}
