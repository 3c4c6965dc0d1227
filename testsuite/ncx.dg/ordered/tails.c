/* Sums, appends, scatters and output follow the parallel work in order.  */
/* { dg-same-as gcc } */
/* { dg-runs threads ranks } */

#include <complex.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum
{
  N = 3001
};

static double x[N], kept[N], prefix[N + 1], bins[16];
static struct
{
  double place, force;
} atoms[N];
static int partner[N][3];

static double
wave (double t)
{
  return sin (t) * exp (cos (3 * t)) + atan (t);
}

static void
descend (int depth, double t, double *result)
{
  *result = wave (t);
  if (depth)
    descend (depth - 1, *result, result);
}

int
main (void)
{
  float sum = 0;
  long double wide = 0;
  double complex mode = 0;
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "a tail has '\\w+', '\\w+', '\\w+';" } */
    { /* { dg-profile { here | .parallel + .spread == 1 } .-1 } */
      x[i] = wave (i);
      sum += x[i];
      wide += x[i] * x[i];
      mode += cexp (I * x[i]);
    }
  printf ("%a %La %a %a\n", sum, wide, creal (mode), cimag (mode));

  double total = 0;
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized {without the tail.*reduction\(\+: total\)} } */
    total += wave (x[i]);

#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .parallel + .spread == 1 } } */
    {
      double deepest;
      descend (3, x[i], &deepest);
      total += deepest;
    }

    /* The processor does this product while it waits for the sum.  */
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-warning "must keep its order" } */
    total += x[i] * x[i];

  int count = 0;
#pragma ncx graph
  for (int i = 0; i < N; i++) /* { dg-profile { here | .parallel + .spread == 1 } } */
    {
      double y = wave (x[i]);
      if (y > 1)
        kept[count++] = y;
      prefix[i + 1] = prefix[i] + y;
      bins[(int)(40 * fabs (y)) % 16] += y;
    }
  printf ("%a %d %a %a %a\n", total, count, kept[count - 1], prefix[N],
          bins[5]);

  for (int i = 0; i < N; i++)
    for (int k = 0; k < 3; k++)
      atoms[i].place = x[i], partner[i][k] = rand () % N;
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .parallel + .spread == 1 } } */
    for (int k = 0; k < i % 4; k++)
      {
        int j = partner[i][k];
        double pull = wave (atoms[i].place - atoms[j].place);
        atoms[i].force += pull;
        atoms[j].force -= pull;
      }

  FILE *table = fopen ("table.txt", "w");
  errno = 0;
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .parallel + .spread == 1 } } */
    {
      double y = wave (atoms[i].force) + wave (i) + log (abs (i - 2000));
      if (i % 500 == 0)
        printf ("%d is %s\n", i, y > 8 ? "high" : "low");
      fprintf (table, "%a\n", y);
    }
  printf ("%d\n", errno == ERANGE);
  return fclose (table);
}
