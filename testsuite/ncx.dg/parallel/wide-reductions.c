/* Reductions of complex numbers, long doubles, structures and rows behind
   pointers.  The terms add up exactly, so that gcc's order gives the same.  */
/* { dg-same-as gcc } */
/* { dg-runs threads ranks } */

#include <complex.h>
#include <stdio.h>
#include <stdlib.h>

#define APART static __attribute__ ((noipa))

enum
{
  N = 1500,
  K = 7,
  D = 5
};

struct cluster
{
  double centre[2], sum[2], mass;
  float error;
  int count, last;
};

static double x[N];
static int bin[N];

APART void
complex_sums (int n, double complex *spectrum, float complex *through)
{
  double complex s = 1;
  float complex f = I;
#pragma ncx parallel reduction(+: s, f, spectrum[:K], *through)
  for (int i = 0; i < n; i++) /* { dg-optimized "runs in parallel: .*'s' is a reordered sum" } */
    { /* { dg-profile { here | .parallel + .spread >= 1 and .fallbacks == 0 } .-1 } */
      double complex z = x[i] + I * bin[i];
      s += z * z;
      if (i % 3)
        s -= x[i];
      f += z;
      spectrum[bin[i]] += z;
      *through -= (float complex)z;
    }
  printf ("%a %a %a %a\n", creal (s), cimag (s), creal (f), cimag (f));
}

/* The last bits and the exponents are beyond a double's.  */

APART void
long_sums (int n, long double unit, long double *bins)
{
  long double s = unit, most = 0;
#pragma ncx parallel reduction(+: s, bins[:K])
  for (int i = 0; i < n; i++) /* { dg-optimized "runs in parallel: .*'most' is a maximum" } */
    { /* { dg-profile { here | .parallel + .spread >= 3 and .fallbacks == 0 } .-1 } */
      long double term = unit * (x[i] + 0x1p-48L * (i % 5));
      s += term;
      bins[bin[i]] -= term;
      if (term > most)
        most = term;
    }
  printf ("%La %La %La\n", s, most, bins[2]);
}

APART void
structures (int n, struct cluster *clusters)
{
  struct cluster all = { .mass = 1 };
#pragma ncx parallel reduction(+: clusters[:K], all)
  for (int i = 0; i < n; i++) /* { dg-optimized "runs in parallel: .*reordered sum" } */
    { /* { dg-profile { here | .parallel + .spread >= 1 and .fallbacks == 0 } .-1 } */
      int best = 0;
      for (int k = 1; k < K; k++)
        if (clusters[k].centre[i % 2] < x[i])
          best = k;
      struct cluster *own = &clusters[best];
      for (int d = 0; d < 2; d++)
        own->sum[d] += x[i] + d, all.sum[d] += d;
      own->mass += 0.5;
      own->error += (float)bin[i];
      own->count++;
      own->last = own->last > i ? own->last : i;
      all.mass += x[i];
    }
  printf ("%a %a\n", all.mass, all.sum[1]);
}

/* The second call's centres are among its sums.  */

APART void
rows (int n, int k, int d, double **centre, double **sum, int **hits)
{
#pragma ncx parallel reduction(+: sum[:k][:d], hits[:k][:d])
  for (int i = 0; i < n; i++) /* { dg-optimized "runs in parallel: .*'sum' is a reordered sum" } */
    { /* { dg-profile { here | .parallel + .spread >= 1 and .fallbacks == 1 } .-1 } */
      int best = 0;
      for (int c = 1; c < k; c++)
        if (centre[c][0] < x[i])
          best = c;
      for (int j = 0; j < d; j++)
        sum[best][j] += x[i] * j;
      hits[bin[i]][i % d]++;
    }
}

/* The count lies behind the columns that the clause names.  */

APART void
rows_too_short (int n, int d, double **sum)
{
#pragma ncx parallel reduction(+: sum[:K][:d])
  for (int i = 0; i < n; i++) /* { dg-optimized "runs in parallel: .*subscripts of rows are tested" } */
    { /* { dg-profile { here | .fallbacks == 1 } .-1 } */
      for (int j = 0; j < d; j++)
        sum[bin[i]][j] += x[i];
      sum[bin[i]][d]++;
    }
}

APART double
rows_that_are_read (int n, double **sum)
{
  double seen = 0;
#pragma ncx parallel reduction(+: sum[:K][:D])
  for (int i = 0; i < n; i++) /* { dg-warning "stays sequential" } */
    seen = sum[bin[i]][0] += 1;
  return seen;
}

int
main (void)
{
  for (int i = 0; i < N; i++)
    x[i] = i * 37 % 101 / 8.0, bin[i] = i * i % K;

  static double complex spectrum[K];
  float complex through = 2;
  complex_sums (N, spectrum, &through);
  printf ("%a %a %a\n", creal (spectrum[1]), cimag (spectrum[2]), cimag (through));

  static const long double units[] = { 1, 0x1p16000L, -0x1p-16300L };
  for (int k = 0; k < 3; k++)
    long_sums (N, units[k], (long double[K]){ 0 });

  struct cluster *clusters = calloc (K, sizeof *clusters);
  double *centre[K], *sum[K];
  int *hits[K];
  for (int k = 0; k < K; k++)
    {
      centre[k] = calloc (D, sizeof **centre);
      sum[k] = calloc (D, sizeof **sum);
      hits[k] = calloc (D, sizeof **hits);
      centre[k][0] = clusters[k].centre[0] = clusters[k].centre[1] = 2 * k;
    }
  structures (N, clusters);
  rows (N, K, D, centre, sum, hits);
  centre[3] = sum[2] + 1;
  rows (N, K, D, centre, sum, hits);
  rows_too_short (N, D - 1, sum);
  printf ("%a\n", rows_that_are_read (N, sum));
  for (int k = 0; k < K; k++)
    printf ("%a %a %a %d %d %a %d\n", clusters[k].sum[1], clusters[k].mass, clusters[k].error,
            clusters[k].count, clusters[k].last, sum[k][D - 1], hits[k][k % D]);
  return 0;
}
