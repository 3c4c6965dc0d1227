/* What `field' tells the runtime.  */
/* { dg-options "-Wall -Wextra -Wdeclaration-after-statement -fchecking=2" } */
/* { dg-additional-sources "support/field-printer.c" } */
/* { dg-runs "-O0 -g" "-O2" "-O2 -g -flto" "-O2 -std=gnu89 -save-temps" "-O1 --ncx-target=serial -fPIC" } */

#include <assert.h>
#include <stddef.h>

extern void *last_base;

enum { N = 6 };
#define WIDTH (N + 1)

struct cell { double value; struct { char *name[2]; } inner; };
struct grid { float *t; int nx; unsigned bits : 3; };
typedef unsigned long count;

static double fixed[N][WIDTH];
#pragma ncx field(fixed[:N][0:WIDTH]) distribute(*, cyclic(2))
/* { dg-output "^of 8 6 7/cyclic2;" } */

static int calls;

static int
three (int factor)
{
  calls++;
  return 3 * factor;
}

static void
shapes (int n, int m, double rows[n][m], struct grid *g, char **level)
{
#pragma ncx field(rows[:n][:m], g->t[:g->nx][:g->bits][:2])
  /* { dg-output "of 8 2/block 5;of 4 9/block 4 2;" } */
  struct cell cells[n];
#pragma ncx field(rows[:n]) distribute(cyclic)
  /* { dg-output "of 40 2/cyclic1;" } */
  assert (last_base == rows);
  {
#pragma ncx field(cells[:])
    /* { dg-output "of 24 addresses 2/block;" } */
  }
  assert (last_base == cells);
#pragma ncx field(level[0][:three (1)], level[n - 1][:1]) distribute(cyclic(three (m)))
  /* { dg-output "of 1 3/cyclic15;of 1 1/cyclic15;" } */
  assert (last_base == level[1] && calls == 2);
}

static void
expressions (void *p, int n)
{
#pragma ncx field(((short *) p + 1)[:1 + 2 * n - (n << 1) / 4 % 3])
  /* { dg-output "of 2 9/block;" } */
  assert (last_base == (short *) p + 1);
#pragma ncx field(((const struct cell *) p)[:n > 3 && !(n & 2) ? -~n : 0])
  /* { dg-output "of 24 addresses 6/block;" } */
#pragma ncx field(((count *) p)[:sizeof fixed / sizeof *fixed][:sizeof (long double) + (unsigned char) -1])
  /* { dg-output "of 8 6/block 271;$" } */
}

int
main (void)
{
  double rows[2][5];
  char text[] = "abcd", *level[2];
  struct grid g = { NULL, 9, 4 };
  assert (last_base == fixed);
  level[0] = text;
  level[1] = text + 3;
  shapes (2, 5, rows, &g, level);
  expressions (rows, 5);
  return 0;
}
