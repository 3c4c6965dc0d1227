/* Structures, private arrays, calls, assertions and regions inside others.  */
/* { dg-runs "-O0 -fstack-reuse=none threads=3" "-O2 -g ranks=2 threads=1" } */
/* { dg-additional-options "-lm" } */

#include "support/expect.h"

#include <assert.h>
#include <complex.h>
#include <string.h>

enum
{
  N = 500
};

static struct body
{
  double place[40];
  unsigned tag : 3;
  _Bool is_on;
} bodies[N];
static int a[N], table[8][N];
static double complex z[N];

struct view
{
  int *cells;
};

static void
exchange (int *x, int *y)
{
  int old = *x;
  *x = *y;
  *y = old;
}

static void
shift (int *cells)
{
#pragma ncx lockstep
  for (int i = 1; i < N; i++)
    cells[i] = cells[i - 1];
}

static void
clear_if (struct view *view, int wanted)
{
#pragma ncx lockstep
  for (int i = 0; i < N; i++)
    if (i < wanted)
      view->cells[i] = 0;
}

int
main (void)
{
  for (int i = 0; i < N; i++)
    a[i] = bodies[i].place[39] = i, bodies[i].tag = i, z[i] = i * I;

#pragma ncx lockstep
  for (int i = 1; i < N; i++)
    {
      bodies[i] = bodies[i - 1];
      bodies[i].tag = bodies[i - 1].tag;
      bodies[i].is_on = !bodies[i - 1].is_on;
      z[i] = z[i - 1] * I;
      memcpy (&a[i], &a[i - 1], sizeof *a);
    }
  EXPECT (bodies[9].place[39] == 8 && bodies[9].tag == 7 && bodies[9].is_on);
  EXPECT (z[9] == -8 && a[9] == 8);

#pragma ncx lockstep /* { dg-optimized "'near' is a vector" } */
  for (int i = 2; i < N; i++)
    {
      int near[3];
      for (int k = 0; k < 3; k++)
        near[k] = a[i - k];
      assert (near[0] > 0);
      a[i] = -1;
      exchange (&near[0], &near[i % 3]);
      a[i - 1] = near[0];
    }
  EXPECT (a[9] == 8 && a[10] == 8 && a[N - 1] == -1);

  for (int i = 0; i < 8 * N; i++)
    table[i / N][i % N] = i;
#pragma ncx parallel
  for (int row = 0; row < 8; row++) /* { dg-optimized "runs in parallel" } */
    shift (table[row]);
  EXPECT (table[7][9] == 7 * N + 8);

#pragma ncx parallel
  for (int step = 0; step < 3; step++)
    shift (table[0]);
  EXPECT (table[0][9] == 5);

  clear_if (NULL, 0);
  clear_if (&(struct view){ a }, 10);
  EXPECT (a[9] == 0 && a[10] == 8);
  return 0;
}
