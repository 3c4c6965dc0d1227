/* Short loops inside a loop that stays in order get no launch, and do not
   excuse it.  A short loop around a long one is still taken.  */
/* { dg-same-as gcc } */
/* { dg-runs threads=2 } */

#include <stdio.h>

enum
{
  N = 500
};
static double point[N][3], block[5][5], planes[3][N];

static double
orbit (int dimensions, double x)
{
#pragma ncx parallel
  for (int i = 1; i < N - 1; i++) /* { dg-warning "value of 'x'" } */
    {
      x = 3.9 * x * (1 - x);
      for (int d = 0; d < 3; d++) /* { dg-missed "too short" } */
        point[i][d] = x * (d + 1);
      for (int d = 0; d < dimensions; d++) /* { dg-missed "too short" } */
        point[i][d] += 1;
      for (int k = i - 1; k <= i + 1; k++) /* { dg-missed "too short" } */
        planes[0][k] += x;
      for (int r = 0; r < 5; r++) /* { dg-missed "too short" } */
        for (int c = 0; c <= r; c++)
          block[r][c] += x;
    }
  return x;
}

static double
steps (double x)
{
#pragma ncx parallel
  for (int t = 0; t < 4; t++)
    {
      for (int d = 0; d < 3; d++) /* { dg-missed "too short" } */
        x = x / 2 + point[t][d];
      for (int d = 0; d < 3; d++) /* { dg-optimized "runs in parallel" } */
        for (int i = 0; i < N; i++)
          planes[d][i] += x;
    }
  return x;
}

/* The loop over a cell's states does not move with its steps.  */

static double
cells (double x)
{
  static double states[N][40] = { { 1 } };

#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-warning "value of 'x'" } */
    for (int step = 0; step < 100; step++)
      {
        x = x / 2 + states[i][step % 40];
        for (int s = 0; s < 40; s++) /* { dg-missed "too short" } */
          states[i][s] += x / (s + 900);
      }
  return states[1][7];
}

int
main (int argc, char **argv)
{
  (void)argv;
  double x = steps (orbit (argc + 1, 0.3));
  printf ("%a\n", cells (0.3));
  printf ("%a %a %a %a\n", x, point[9][1], block[3][2], planes[0][7]);
}
