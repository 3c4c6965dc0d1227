/* Bundles load and store the members of wide structures in runs.  Members that
   a trip leaves alone keep their values, even where other trips write them. */
/* { dg-additional-options "-fchecking=2" } */
/* { dg-same-as gcc } */
/* { dg-runs "-O2 threads=3" "-O3 -march=native ranks=2 threads=2" } */

#include <math.h>
#include <stdio.h>

enum
{
  N = 203
};

#define GATES(M) M (a) M (b) M (c) M (d) M (e) M (f) M (g) M (h)
#define MEMBERS(x) double x, x##_constant, x##_rate;
#define NARROW(x) float x##_narrow;
#define START(x) cells[i].x = cells[i].x##_constant = (k++ + i % 9) * 0.01;
#define STEP(x)                                      \
  c->x##_rate = exp (c->v * c->x##_constant) - c->x; \
  c->x += 0.01 * c->x##_rate;                        \
  c->x##_narrow = c->x;
#define PRINT(x)                                             \
  printf (" %a %a %a %a", cells[i].x, cells[i].x##_constant, \
          cells[i].x##_rate, cells[i].x##_narrow);

static struct cell
{
  double v, from_left, old_v;
  GATES (MEMBERS)
  GATES (NARROW)
} cells[N + 1];

int
main (void)
{
  for (int i = 0, k = 0; i < N; i++, k = 0)
    {
      cells[i].v = i % 13 * 0.1;
      GATES (START)
    }
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "several iterations at a" } */
    {
      struct cell *c = &cells[i];
      c->old_v = c->v;
      GATES (STEP)
      if (c->a > 0.05)
        c->b_rate = log (c->b) * c->c_constant + pow (c->d, c->e);
      c[1].from_left = c->h;
      c->v = (c->v < 0.5 ? c->a : c->b) / c->c + cos (c->v) / c->d;
    }
  for (int i = 0; i <= N; i++)
    {
      printf ("\n%a %a %a", cells[i].v, cells[i].from_left, cells[i].old_v);
      GATES (PRINT)
    }
  return 0;
}
