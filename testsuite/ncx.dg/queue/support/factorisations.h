/* Matrices and steps for the tests of panels.  The steps are macros, so that
   the profile puts their nests down to a test's own lines.  */

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define SWAP(type, x, y) \
  do                     \
    {                    \
      type kept = (x);   \
      (x) = (y);         \
      (y) = kept;        \
    }                    \
  while (0)

/* Step k of LU by columns, in two halves.  */

#define LU_PIVOT                         \
  int p = k;                             \
  for (int i = k + 1; i < n; i++)        \
    if (fabs (a[k][i]) > fabs (a[k][p])) \
      p = i;                             \
  SWAP (double, a[k][p], a[k][k]);       \
  double pivot = a[k][k];                \
  for (int i = k + 1; i < n; i++)        \
    a[k][i] /= pivot;

#define LU_UPDATE                      \
  for (int j = k + 1; j < n; j++)      \
    {                                  \
      SWAP (double, a[j][p], a[j][k]); \
      double t = a[j][k];              \
      for (int i = k + 1; i < n; i++)  \
        a[j][i] -= t * a[k][i];        \
    }

#define CHOLESKY_STEP_BY_ROWS             \
  double root = a[k][k] = sqrt (a[k][k]); \
  for (int i = k + 1; i < n; i++)         \
    a[i][k] /= root;                      \
  for (int i = k + 1; i < n; i++)         \
    for (int j = k + 1; j <= i; j++)      \
      a[i][j] -= a[i][k] * a[j][k];

/* A step of Householder's QR, whose norm is a sequential loop.  */

#define QR(A)                                    \
  double sum = 0;                                \
  for (int i = k; i < n; i++)                    \
    sum += A (i, k) * A (i, k);                  \
  if (sum == 0)                                  \
    return;                                      \
  double norm = copysign (sqrt (sum), A (k, k)); \
  for (int i = k; i < n; i++)                    \
    A (i, k) /= norm;                            \
  double head = A (k, k) += 1;                   \
  for (int j = k + 1; j < n; j++)                \
    {                                            \
      double s = 0;                              \
      for (int i = k; i < n; i++)                \
        s += A (i, k) * A (i, j);                \
      for (int i = k; i < n; i++)                \
        A (i, j) -= s / head * A (i, k);         \
    }
#define BY_COLUMNS(i, j) a[j][i]
#define BY_ROWS(i, j) a[i][j]

/* Make A symmetric and random, with DIAGONAL added, and return it.  */

static void *
fill (int n, double a[n][n], double diagonal)
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      {
        uint64_t bits = (uint64_t)(i * j + 3 * (i + j) + 1) * 0x9e3779b97f4a7c15;
        bits = (bits ^ bits >> 29) * 0xbf58476d1ce4e5b9;
        a[i][j] = (double)(bits >> 11) / 0x1p53 - 0.5 + (i == j) * diagonal;
      }
  return a;
}

static void
show (const char *name, const void *data, size_t size)
{
  uint64_t hash = 0;
  for (size_t k = 0; k < size; k++)
    hash = hash * 1000003 + ((const unsigned char *)data)[k];
  printf ("%s: %016llx\n", name, (unsigned long long)hash);
}
