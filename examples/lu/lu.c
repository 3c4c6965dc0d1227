/* LU with partial pivoting, stored by columns and column-cyclic, then a solve
   and its residual (args: n).  */

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline uint64_t
avalanche (uint64_t z)
{
  z = (z ^ (z >> 30)) * UINT64_C (0xbf58476d1ce4e5b9);
  z = (z ^ (z >> 27)) * UINT64_C (0x94d049bb133111eb);
  return z ^ (z >> 31);
}

static inline uint64_t
mix (double x, uint64_t index)
{
  uint64_t bits;
  memcpy (&bits, &x, sizeof bits);
  return avalanche (bits + avalanche (index + 1));
}

static double
matgen (int row, int col)
{
  return ldexp ((double)(avalanche ((uint64_t)row * 1000003 + col + 7) >> 11),
                -53)
         - 0.5;
}

/* a[j] is column j, so a[j][i] is A(i,j). As in LINPACK, L is left unpermuted.
   Returns 0, or k + 1 if pivot k is zero. */
static int
factor (int n, double a[n][n], int ipvt[n])
{
  int info = 0;
#pragma ncx parallel
  for (int k = 0; k < n; k++)
    {
      int p = k;
      for (int i = k + 1; i < n; i++)
        if (fabs (a[k][i]) > fabs (a[k][p]))
          p = i;
      ipvt[k] = p;
      if (a[k][p] == 0.0)
        {
          info = k + 1;
          break;
        }
      double pivot = a[k][p];
      a[k][p] = a[k][k];
      a[k][k] = pivot;
      for (int i = k + 1; i < n; i++)
        a[k][i] /= pivot;

      for (int j = k + 1; j < n; j++)
        {
          double t = a[j][p];
          a[j][p] = a[j][k];
          a[j][k] = t;
          for (int i = k + 1; i < n; i++)
            a[j][i] -= t * a[k][i];
        }
    }
  return info;
}

static void
solve (int n, double a[n][n], const int ipvt[n], double b[n])
{
#pragma ncx parallel
  {
    for (int k = 0; k < n - 1; k++)
      {
        double t = b[ipvt[k]];
        b[ipvt[k]] = b[k];
        b[k] = t;
        for (int i = k + 1; i < n; i++)
          b[i] -= t * a[k][i];
      }
    for (int k = n - 1; k >= 0; k--)
      {
        b[k] /= a[k][k];
        for (int i = 0; i < k; i++)
          b[i] -= b[k] * a[k][i];
      }
  }
}

int
main (int argc, char **argv)
{
  const int n = argc > 1 ? atoi (argv[1]) : 157;
  if (n < 1 || n > 100000)
    {
      fprintf (stderr, "usage: lu [1 <= n <= 100000]\n");
      return 2;
    }
  double (*a)[n] = malloc (sizeof (double[n][n]));
  if (!a)
    {
      perror ("lu");
      return 1;
    }
#pragma ncx field(a[:n][:n]) distribute(cyclic, *)
  double b[n], x[n];
  int ipvt[n];

  /* The right-hand side is the row sums, so the exact solution is all ones. */
#pragma ncx parallel
  {
    for (int j = 0; j < n; j++)
      for (int i = 0; i < n; i++)
        a[j][i] = matgen (i, j);
    for (int i = 0; i < n; i++)
      {
        b[i] = 0.0;
        for (int j = 0; j < n; j++)
          b[i] += matgen (i, j);
        x[i] = b[i];
      }
  }

  int info = factor (n, a, ipvt);
  if (info)
    {
      fprintf (stderr, "lu: pivot %d is zero\n", info);
      free (a);
      return 1;
    }
  solve (n, a, ipvt, x);

  double resid = -DBL_MAX, error = -DBL_MAX;
  uint64_t hlu = 0, hx = 0;
#pragma ncx parallel
  {
    for (int i = 0; i < n; i++)
      {
        double r = b[i];
        for (int j = 0; j < n; j++)
          r -= matgen (i, j) * x[j];
        resid = fabs (r) > resid ? fabs (r) : resid;
        error = fmax (error, fabs (x[i] - 1.0));
        hx += mix (x[i], i) + mix (ipvt[i], n + i);
      }
    for (int j = 0; j < n; j++)
      for (int i = 0; i < n; i++)
        hlu += mix (a[j][i], (uint64_t)j * n + i);
  }

  printf ("lu n=%d\n", n);
  printf ("residual max|b - Ax| %.6e\n", resid);
  printf ("error max|x - 1| %.6e\n", error);
  printf ("hash of factors %016" PRIx64 "\n", hlu);
  printf ("hash of solution and pivots %016" PRIx64 "\n", hx);
  free (a);
  return 0;
}
