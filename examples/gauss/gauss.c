/* In-place Gauss-Jordan inverse of a dense matrix with partial pivoting, rows
   dealt out cyclically (args: n).  */

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define A(i, j) a[(i)*n + (j)]
#define SWAP(x, y)                                                            \
  do                                                                          \
    {                                                                         \
      double t_ = (x);                                                        \
      (x) = (y);                                                              \
      (y) = t_;                                                               \
    }                                                                         \
  while (0)

static uint64_t
scramble (uint64_t z)
{
  z = (z ^ (z >> 33)) * 0xff51afd7ed558ccdULL;
  z = (z ^ (z >> 33)) * 0xc4ceb9fe1a85ec53ULL;
  return z ^ (z >> 33);
}

static uint64_t
mix (double x, uint64_t index)
{
  union
  {
    double d;
    uint64_t u;
  } b;
  b.d = x;
  return scramble (b.u ^ scramble (index + 1));
}

/* The test matrix: uniform in [-1, 1), with nothing special on the diagonal.
 */
static double
entry (int i, int j)
{
  return (double)(scramble (((uint64_t)i << 32) + j + 12345) >> 11)
             / 4503599627370496.0
         - 1.0;
}

/* Returns the number of row exchanges, or -1 if the matrix is singular. */
static int
invert (int n, double *a, int *piv, double *logdet)
{
  int i, j, k, p, swaps = 0;
  double big, f, r;

  *logdet = 0.0;
#pragma ncx parallel
  for (k = 0; k < n; k++)
    {
      p = k;
      big = 0.0;
      for (i = k; i < n; i++)
        if (fabs (A (i, k)) > big)
          {
            big = fabs (A (i, k));
            p = i;
          }
      if (big == 0.0)
        return -1;
      piv[k] = p;
      *logdet += log (big);
      if (p != k)
        {
          for (j = 0; j < n; j++)
            SWAP (A (k, j), A (p, j));
          swaps++;
        }
      r = 1.0 / A (k, k);
      A (k, k) = 1.0;
      for (j = 0; j < n; j++)
        A (k, j) *= r;
      for (i = 0; i < n; i++)
        {
          if (i == k)
            continue;
          f = A (i, k);
          A (i, k) = 0.0;
          for (j = 0; j < n; j++)
            A (i, j) -= f * A (k, j);
        }
    }

    /* Row exchanges of A are column exchanges of its inverse, last first. */
#pragma ncx parallel
  for (k = n - 1; k >= 0; k--)
    if (piv[k] != k)
      for (i = 0; i < n; i++)
        SWAP (A (i, k), A (i, piv[k]));
  return swaps;
}

int
main (int argc, char **argv)
{
  int n = argc > 1 ? atoi (argv[1]) : 121;
  int i, j, swaps, *piv;
  double *a, logdet, s, err = 0.0;
  uint64_t hash = 0;

  if (n < 1 || n > 46000)
    {
      fprintf (stderr, "usage: gauss [1 <= n <= 46000]\n");
      return 2;
    }
  a = malloc ((size_t)n * n * sizeof *a);
  piv = malloc (n * sizeof *piv);
  if (!a || !piv)
    {
      perror ("gauss");
      exit (1);
    }
#pragma ncx field(a[:n][:n]) distribute(cyclic, *)

#pragma ncx parallel
  for (i = 0; i < n; i++)
    for (j = 0; j < n; j++)
      A (i, j) = entry (i, j);

  swaps = invert (n, a, piv, &logdet);
  if (swaps < 0)
    {
      fprintf (stderr, "gauss: singular matrix\n");
      exit (1);
    }

    /* The diagonal of inv(A) * A should be all ones. */
#pragma ncx parallel
  for (i = 0; i < n; i++)
    {
      s = 0.0;
      for (j = 0; j < n; j++)
        {
          s += A (i, j) * entry (j, i);
          hash += mix (A (i, j), i * n + j);
        }
      err = fmax (err, fabs (s - 1.0));
    }

  printf ("gauss n=%d, %d row exchanges\n", n, swaps);
  printf ("log|det| %.17g\n", logdet);
  printf ("max |diag(inv(A) A) - 1| %.6e\n", err);
  printf ("hash %016llx\n", (unsigned long long)hash);
  free (piv);
  free (a);
  return 0;
}
