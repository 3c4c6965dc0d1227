/* A test on entry picks between loops that assume nothing and fewer that do. */
/* { dg-runs "threads=2" "ranks=2 threads=1" } */

#include "support/expect.h"

enum
{
  N = 2000
};

static void
add_one (long *to, const long *from, int n)
{
#pragma ncx lockstep /* { dg-optimized "region has 1 emulation loop and 0" } */
  for (int i = 0; i < n; i++) /* { dg-optimized "overlap .* it has 2" .-1 } */
    to[i] = from[i] + 1;
}

static void
gather (long *to, const long *from, const short *index, int n)
{
#pragma ncx lockstep /* { dg-optimized "region has 1 emulation loop and 0" } */
  for (int i = 0; i < n; i++)
    to[i] = from[index[i]];
}

static void
restricted (long *restrict to, const long *restrict from, int n)
{
#pragma ncx lockstep /* { dg-bogus "overlap" } */
  for (int i = 0; i < n; i++)
    to[i] = from[i + 1];
}

/* J runs on into the next row, so the rows cannot be told apart.  */

static void
overrun (int m, int width, long *u)
{
  for (int k = 0; k < 3 * m; k++)
    u[k] = k;
#pragma ncx lockstep /* { dg-optimized "leave their rows, it has 2" } */
  for (int i = 0; i < 2; i++)
    for (int j = 0; j < width; j++)
      u[i * m + j] = 2 * u[i * m + j];
  EXPECT (u[m] == 2 * m);
}

static long *
counting (long *a)
{
  for (int i = 0; i < N; i++)
    a[i] = i;
  return a;
}

int
main (void)
{
  long *a = malloc (N * sizeof *a), *b = malloc (N * sizeof *b);
  static short reverse[N];
  for (int i = 0; i < N; i++)
    reverse[i] = N - 1 - i;

  add_one (b, counting (a), N);
  EXPECT (b[N - 1] == N);
  add_one (a, counting (a), N);
  EXPECT (a[N - 1] == N);
  add_one (counting (a) + 1, a, N - 1);
  EXPECT (a[N - 1] == N - 1);
  a[0] = 50;
  add_one (a + 1, a, N - 1);
  EXPECT (a[1] == 51 && a[2] == 2);

  gather (b, counting (a), reverse, N);
  EXPECT (b[N - 1] == 0 && b[1] == N - 2);
  gather (a, a, reverse, N);
  EXPECT (a[N - 1] == 0 && a[1] == N - 2);
  restricted (b, counting (a), N - 1);
  EXPECT (b[3] == 4);
  overrun (500, 501, a);
  return 0;
}
