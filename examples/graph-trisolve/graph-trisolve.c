/* Implicit time steps of a flow network without cycles: each is a sparse
 * lower-triangular solve (CSR, diagonal last) whose right-hand side comes from
 * the step before.  A row depends on up to twelve of the n/16 rows before it,
 * so wavefronts are wide (args: n solves).  */

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t
mix (double x, uint64_t index)
{
  uint64_t z;
  memcpy (&z, &x, sizeof z);
  z += (index + 1) * 0x9e3779b97f4a7c15u;
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9u;
  z = (z ^ (z >> 27)) * 0x94d049bb133111ebu;
  return z ^ (z >> 31);
}

static double
uniform (void)
{
  static uint64_t s = 2463534242u;
  s = s * 6364136223846793005u + 1442695040888963407u;
  return (double)(s >> 11) * 0x1p-53;
}

static void *
zalloc (size_t count, size_t size)
{
  void *p = calloc (count ? count : 1, size);
  if (!p)
    {
      fputs ("out of memory\n", stderr);
      exit (1);
    }
  return p;
}

static void
solve (int n, const int *row, const int *col, const double *val,
       const double *b, double *x)
{
  for (int i = 0; i < n; i++)
    {
      double s = b[i];
      int diagonal = row[i + 1] - 1;
      for (int k = row[i]; k < diagonal; k++)
        s -= val[k] * x[col[k]];
      x[i] = s / val[diagonal];
    }
}

int
main (int argc, char **argv)
{
  int n = argc > 1 ? atoi (argv[1]) : 20011;
  int solves = argc > 2 ? atoi (argv[2]) : 25;
  if (n < 1 || n > 100000000 || solves < 0)
    {
      fprintf (stderr, "usage: graph-trisolve [n >= 1] [solves >= 0]\n");
      return 2;
    }
  int *row = zalloc (n + 1, sizeof *row),
      *col = zalloc (13 * (size_t)n, sizeof *col);
  double *val = zalloc (13 * (size_t)n, sizeof *val),
         *source = zalloc (n, sizeof *source);
  double *b = zalloc (n, sizeof *b), *x = zalloc (n, sizeof *x);

  int nnz = 0, window = n / 16 + 1;
  for (int i = 0; i < n; i++)
    {
      int count = (int)(13 * uniform ());
      double diagonal = 1 + uniform ();
      /* One column from each of `count` slices of the window, so that they
       * come out ascending. */
      for (int k = 0, last = -1; k < count; k++)
        {
          int j = i - window + (int)((k + uniform ()) * window / count);
          if (j <= last || j >= i)
            continue;
          col[nnz] = last = j;
          val[nnz] = -0.1 - uniform ();
          diagonal -= val[nnz++];
        }
      col[nnz] = i;
      val[nnz++] = diagonal;
      row[i + 1] = nnz;
      source[i] = uniform () - 0.4;
    }

#pragma ncx graph
  for (int t = 0; t < solves; t++)
    {
      double supply = 1.0 + 0.125 * (t % 7);
      for (int i = 0; i < n; i++)
        b[i] = x[i] + supply * source[i];
      solve (n, row, col, val, b, x);
    }

  uint64_t hash = 0;
  for (int i = 0; i < n; i++)
    hash += mix (x[i], i);
  printf ("trisolve n=%d nonzeros=%d solves=%d\n", n, nnz, solves);
  printf ("last %.17g\n", x[n - 1]);
  printf ("hash %016" PRIx64 "\n", hash);
  free (row), free (col), free (val), free (source), free (b), free (x);
  return 0;
}
