/* A costly test that always fails is seldom made again, the time of the loop
   is shown, and the nest runs in parallel once it has become safe.  */
/* { dg-same-as gcc } */
/* { dg-runs "threads=2 NCX_MIN_WORK=" "ranks=1 threads=2 NCX_MIN_WORK=" } */

#include <stdio.h>

enum
{
  ROWS = 4000,
  WIDTH = 64,
  CALLS = 1000
};

static double pool[ROWS][WIDTH], *row[ROWS];

static __attribute__ ((noipa)) void
relax (int n, int width, double **rows)
{
#pragma ncx parallel
  for (int i = 0; i < n; i++)
    /* { dg-profile { here | .calls == 1000 and .fallbacks == 1000 } .-1 } */
    /* { dg-profile { here | .sequential_seconds > 2 * .seconds } .-2 } */
    for (int k = 0; k < width; k++)
      rows[i][k] += 0.01 * (k - rows[i][k]);
}

static __attribute__ ((noipa)) void
shift (int n, double *to, const double *from)
{
#pragma ncx parallel
  for (int i = 0; i < n; i++)
    /* { dg-profile { here | .fallbacks >= 20 and .parallel > 0 } .-1 } */
    to[i] = from[i] / 3 + 1;
}

int
main (void)
{
  for (int i = 0; i < ROWS; i++)
    row[i] = pool[i * 1237 % ROWS];
  row[ROWS - 1] = row[ROWS / 3];
  for (int call = 0; call < CALLS; call++)
    relax (ROWS, WIDTH, row);

  static double line[2 * ROWS * WIDTH];
  for (int call = 0; call < 200; call++)
    shift (ROWS * WIDTH, line, line + (call < 20 ? 1 : ROWS * WIDTH));
  printf ("%a %a\n", row[ROWS - 1][5], line[7]);
}
