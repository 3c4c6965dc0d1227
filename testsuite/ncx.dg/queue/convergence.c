/* Steps with a convergence test run ahead in tiles.  The loop sees each step's
   result, and stops in the same step with the same arrays and flags.  */
/* { dg-same-as serial } */
/* { dg-runs "-O0 threads=3" "-O3 threads=2" "ranks=2 threads=2" "ranks=4 threads=1" } */
/* { dg-additional-options "-lm" } */

#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum
{
  ROWS = 900,
  COLUMNS = 21
};

typedef double row[COLUMNS];
static row *u, *v;

#define INTERIOR                     \
  for (int i = 1; i < ROWS - 1; i++) \
    for (int j = 1; j < COLUMNS - 1; j++)
#define MEAN(a) (0.25 * ((a)[i - 1][j] + (a)[i + 1][j] + (a)[i][j - 1] + (a)[i][j + 1]))
#define SWAP(a, b) \
  row *kept = (a); \
  (a) = (b), (b) = kept

static void
show_and_reset (const char *name, int steps, double error)
{
  double sum = 0;
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < COLUMNS; j++)
      {
        sum += (u[i][j] + 3 * v[i][j]) * (i + j);
        u[i][j] = v[i][j] = (i * 37 + j * j * 91) % 101;
      }
  printf ("%s: %d steps, %a, %a\n", name, steps, error, sum);
}

static void
maximum_in_sweep (row *a, row *b)
{
  double error;
  int steps = 0;
#pragma ncx parallel
  do
    {
      error = 0;
      INTERIOR /* { dg-profile { here | .ahead > .calls - 10 and .tiled > 10 and .rollbacks == 1 } } */
      {
        b[i][j] = MEAN (a);
        error = fmax (error, fabs (b[i][j] - a[i][j]));
      }
      SWAP (a, b);
      steps++;
    }
  while (error > 9.0);
  show_and_reset ("maximum", steps, error);
}

/* Blocks learn to end where the loop prints.  */

static void
norm_apart (row *a, row *b)
{
  double norm = 1e9;
  int steps;
#pragma ncx parallel
  for (steps = 1; steps < 125 && norm > 1e-3; steps++)
    {
      INTERIOR /* { dg-profile { here | .ahead > 70 and .rollbacks < 3 } } */
          b[i][j]
          = MEAN (a);
      double sum = 0;
#pragma ncx parallel reduction(+ : sum)
      INTERIOR /* { dg-profile { here | .ahead > 70 and .tiled > 100 } } */
          sum
          += (b[i][j] - a[i][j]) * (b[i][j] - a[i][j]);
      norm = sqrt (sum / ROWS);
      SWAP (a, b);
      if (steps % 25 == 0)
        printf ("%a %a\n", norm, a[ROWS / 2][3]);
    }
  show_and_reset ("norm", steps, norm);
}

/* The values overflow after 26 steps, and then turn to NaNs, which make this
   maximum forget what came before them.  */

static void
explode (row *a, row *b, int steps)
{
  double most = 0;
  feclearexcept (FE_ALL_EXCEPT);
#pragma ncx parallel
  for (int t = 0; t < steps && most != -1; t++)
    {
      most = 0;
      INTERIOR /* { dg-profile { here | .ahead > 20 } } */
      {
        b[i][j] = (i % 200 < 9 ? 5e11 : 1) * (MEAN (a) - 0.3 * a[i][j]);
        most = most > b[i][j] ? most : b[i][j];
      }
      SWAP (a, b);
    }
  printf ("%d %a\n", fetestexcept (FE_OVERFLOW | FE_INVALID), fabs (most));
  show_and_reset ("overflow", steps, 0);
}

/* The step after the last would divide by zero.  */

static void
count_down (void)
{
  static int left[ROWS * COLUMNS];
  int sum;
  for (int i = 0; i < ROWS * COLUMNS; i++)
    left[i] = 20;
#pragma ncx parallel
  do
    {
      sum = 0;
      for (int i = 0; i < ROWS * COLUMNS; i++) /* { dg-profile { here | .calls == 20 and .ahead == 0 } } */
        sum += 100 / left[i]--;
    }
  while (sum < 100 * ROWS * COLUMNS);
  printf ("%d\n", sum);
}

int
main (void)
{
  u = calloc (ROWS, sizeof *u);
  v = calloc (ROWS, sizeof *v);
  show_and_reset ("zeros", 0, 0);
  maximum_in_sweep (u, v);
  norm_apart (u, v);
  explode (u, v, 24);
  explode (u, v, 40);
  count_down ();
  return 0;
}
