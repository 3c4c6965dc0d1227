/* Conjugate gradients on a CSR matrix: reaction-diffusion in a varying medium,
   m x m cells (args: m tol maxit).  */

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct csr
{
  int n;
  int *rowptr, *col;
  double *val;
};

static void *
xcalloc (size_t n, size_t size)
{
  void *p = calloc (n, size);
  if (!p)
    {
      perror ("cg");
      exit (1);
    }
  return p;
}

static uint64_t
mix (double x, uint64_t index)
{
  uint64_t z;
  memcpy (&z, &x, sizeof z);
  z ^= (index + 1) * 0x9e3779b97f4a7c15u;
  z = (z ^ (z >> 32)) * 0xd6e8feb86659fd93u;
  z = (z ^ (z >> 32)) * 0xd6e8feb86659fd93u;
  return z ^ (z >> 32);
}

/* Conductance of the face between cells p and q; symmetric in the two. */
static double
face (int p, int q)
{
  return 1.0 + ((p % 13) + (q % 13)) / 24.0;
}

static void
assemble (struct csr *A, int m)
{
  int nnz = 0;
  A->n = m * m;
  A->rowptr = xcalloc (A->n + 1, sizeof (int));
  A->col = xcalloc (5 * (size_t)A->n, sizeof (int));
  A->val = xcalloc (5 * (size_t)A->n, sizeof (double));
  for (int p = 0; p < A->n; p++)
    {
      int i = p / m, j = p % m, d = nnz++;
      int nb[4] = { i > 0 ? p - m : -1, j > 0 ? p - 1 : -1,
                    j < m - 1 ? p + 1 : -1, i < m - 1 ? p + m : -1 };
      A->col[d] = p;
      A->val[d] = 0.05;
      for (int k = 0; k < 4; k++)
        {
          if (nb[k] < 0)
            {
              A->val[d] += 1.0; /* a cold wall */
              continue;
            }
          A->col[nnz] = nb[k];
          A->val[nnz++] = -face (p, nb[k]);
          A->val[d] += face (p, nb[k]);
        }
      A->rowptr[p + 1] = nnz;
    }
}

static void
spmv (const struct csr *A, const double *x, double *y)
{
#pragma ncx parallel
  for (int i = 0; i < A->n; i++)
    {
      double s = 0.0;
      for (int k = A->rowptr[i]; k < A->rowptr[i + 1]; k++)
        s += A->val[k] * x[A->col[k]];
      y[i] = s;
    }
}

static double
dot (int n, const double *x, const double *y)
{
  double s = 0.0;
#pragma ncx parallel reduction(+ : s)
  for (int i = 0; i < n; i++)
    s += x[i] * y[i];
  return s;
}

int
main (int argc, char **argv)
{
  int m = argc > 1 ? atoi (argv[1]) : 61;
  double tol = argc > 2 ? atof (argv[2]) : 1e-6;
  int maxit = argc > 3 ? atoi (argv[3]) : 5000;
  if (m < 1 || m > 20000 || !(tol > 0))
    {
      fprintf (stderr, "usage: cg [m tol maxit]\n");
      return 2;
    }

  struct csr A;
  assemble (&A, m);
  int n = A.n, it = 0;
  double *x = xcalloc (n, sizeof *x), *b = xcalloc (n, sizeof *b),
         *r = xcalloc (n, sizeof *r);
  double *p = xcalloc (n, sizeof *p), *q = xcalloc (n, sizeof *q);
#pragma ncx field(x[:n], b[:n], r[:n], p[:n], q[:n])

#pragma ncx parallel
  for (int i = 0; i < n; i++)
    p[i] = r[i] = b[i] = 1.0 + (i % 17) / 7.0;

  /* A b owes nothing to a reordered sum, so its bits can be checked. */
  uint64_t hash = 0;
  spmv (&A, b, q);
#pragma ncx parallel
  for (int i = 0; i < n; i++)
    hash += mix (q[i], i);

  double rr = dot (n, r, r), rrnew;
  const double stop = tol * tol * rr;
#pragma ncx parallel reduction(+ : rrnew)
  while (rr > stop && it < maxit)
    {
      spmv (&A, p, q);
      double alpha = rr / dot (n, p, q);
      rrnew = 0.0;
      for (int i = 0; i < n; i++)
        {
          x[i] += alpha * p[i];
          r[i] -= alpha * q[i];
          rrnew += r[i] * r[i];
        }
      double beta = rrnew / rr;
      for (int i = 0; i < n; i++)
        p[i] = r[i] + beta * p[i];
      rr = rrnew;
      it++;
    }

  /* The true residual, in the max norm: one wrong element shows here. */
  double worst = 0.0;
  spmv (&A, x, q);
#pragma ncx parallel
  for (int i = 0; i < n; i++)
    worst = fmax (worst, fabs (b[i] - q[i]));

  printf ("cg n=%d nnz=%d\n", n, A.rowptr[n]);
  printf ("hash of A b %016" PRIx64 "\n", hash);
  printf ("%s after %d iterations\n",
          rr <= stop ? "converged" : "NOT converged", it);
  printf ("true residual below 100 tol: %s\n",
          worst < 100 * tol ? "yes" : "no");
  printf ("compliance b.x %.6e\n", dot (n, b, x));
  printf ("|x| %.6e\n", sqrt (dot (n, x, x)));
  printf ("centre %.6e\n", x[m / 2 * m + m / 2]);
  free (x);
  free (b);
  free (r);
  free (p);
  free (q);
  free (A.rowptr);
  free (A.col);
  free (A.val);
  return rr <= stop ? 0 : 3;
}
