/* Of several failed assertions, the first in the loop's order is reported.  It
   is the one that parallel code would come to last.  */
/* { dg-additional-sources "support/checked.c" } */
/* { dg-runs "threads=3" "-DONLY=0 ranks=3" "-DONLY=2 ranks=2" } */
/* { dg-status nonzero } */
/* { dg-stderr "^([^\n]*`first != 1' failed.\n)+(ncx: rank|$)" } */

#include <assert.h>
#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

double checked (double first, double later);

enum
{
  N = 600,
  FIRST = N * N / 3 - 20
};
static double a[N * N], b[N * N], c[N * N];
static sigjmp_buf next;

#define CHECK(first_, later_) \
  double first = first_;      \
  assert (first != 1);        \
  assert (later_ != 1)

static void
stepped (void)
{
#pragma ncx parallel
  for (int t = 0; t < 4; t++)
    for (int i = 0; i < N * N; i++) /* { dg-optimized "runs in parallel" } */
      {
        CHECK (a[i], b[i]);
        c[i] += first;
      }
}

static void
in_strips (void)
{
#pragma ncx parallel
  for (int i = 0; i < N * N; i++) /* { dg-optimized "several iterations" } */
    {
      assert (b[i] != 1);
      double first = exp (a[i] + 1) + log (a[i] + 2) > 5;
      assert (first != 1);
      c[i] = pow (first + 2, 1.5 + b[i]);
    }
}

static void
wavefront (void)
{
#pragma ncx parallel
  for (int i = 1; i < N; i++) /* { dg-optimized "wavefront" } */
    for (int j = 1; j < N; j++)
      {
        CHECK (a[i * N + j], b[i * N + j]);
        c[i * N + j] = c[i * N + j - N] + c[i * N + j - 1];
      }
}

static void
other_file (void)
{
#pragma ncx parallel
  for (int i = 0; i < N * N; i++) /* { dg-optimized "in parallel" } */
    c[i] = checked (a[i], b[i]);
}

static void
go_on (int number)
{
  siglongjmp (next, number);
}

int
main (void)
{
  a[FIRST] = 1;
  for (int i = FIRST + 1; i < N * N; i++)
    b[i] = 1;
  static void (*volatile loops[]) (void)
      = { stepped, in_strips, wavefront, other_file };
#ifdef ONLY
  loops[ONLY]();
#else
  for (int k = 0; k < 4; k++)
    if (!sigsetjmp (next, 1))
      {
        signal (SIGABRT, go_on);
        loops[k]();
        return 0;
      }
  return 1;
#endif
}
