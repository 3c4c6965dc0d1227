/* Bodies with too many accesses to test in pairs, and rows that only the
   declaration shows.  */
/* { dg-same-as gcc } */
/* { dg-options "-O1" } */
/* { dg-runs "threads=3" "ranks=2 threads=1" } */

#include "support/digest.h"

#define E4(e, k) e (k) e (k + 1) e (k + 2) e (k + 3)
#define E16(e, k) E4 (e, k) E4 (e, k + 4) E4 (e, k + 8) E4 (e, k + 12)
#define E80(e) E16 (e, 0) E16 (e, 16) E16 (e, 32) E16 (e, 48) E16 (e, 64)

enum
{
  CELLS = 30,
  STATES = 80
};

double state[(CELLS + 1) * STATES], rate[CELLS * STATES], cube[4][9][9][9];

#define RECORD(k) dy[c * STATES + k] = y[c * STATES + (k)*7 % STATES] + k;

__attribute__ ((noipa)) static void
records (double *dy, const double *y, int n)
{
#pragma ncx parallel
  for (int c = 0; c < n; c++) /* { dg-profile { here | .calls == 2 and .parallel == 1 } { target threads } } */
    {
      E80 (RECORD)
    }
}

#define PLANE(k) y[(k)*n + c] += dy[(k)*n + c] / 2;

__attribute__ ((noipa)) static void
planes (double *y, const double *dy, long n)
{
#pragma ncx parallel
  for (long c = 0; c < n; c++) /* { dg-profile { here | .parallel == 1 } { target threads } } */
    {
      E80 (PLANE)
    }
}

#define EVEN(k) y[c * 160 + 2 * (k)] = y[c * 160 + 160 + 2 * (k) + 1];
#define NEXT(k) y[c * STATES + k] += y[c * STATES + k + 1];

/* The hulls meet in both loops, but their members only in the second.  */

__attribute__ ((noipa)) static void
neighbours (double *y, int n)
{
#pragma ncx parallel
  for (int c = 0; c < n / 2 - 1; c++) /* { dg-profile { here | .parallel == 1 } { target threads } } */
    {
      E80 (EVEN)
    }
#pragma ncx parallel
  for (int c = 0; c < n; c++) /* { dg-optimized "a tail has 'y'" } */
    {
      E80 (NEXT)
    }
}

__attribute__ ((noipa)) static void
rows (int m, int i, int n)
{
#pragma ncx parallel
  for (int j = 1; j < n; j++) /* { dg-profile { here | .parallel == 1 } { target threads } } */
    for (int k = 1; k < n; k++)
      cube[m + 1][i + 1][j][k] += cube[m][i][j][k] + j * k;
}

int
main (void)
{
  for (int k = 0; k < CELLS * STATES; k++)
    state[k] = k % 17;
  records (rate, state, CELLS);
  records (state + STATES, state, CELLS);
  planes (state, rate, CELLS);
  neighbours (state, CELLS);
  rows (1, 2, 8);
  SHOW (state);
  SHOW (rate);
  SHOW (cube);
  return 0;
}
