/* Blocked right-looking LU without pivoting of a diagonally dominant n x n
 * matrix that is stored by columns in a scratch file; blocks of columns are
 * dealt out in turn (args: n block).  */

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef __NCX__
#include <ncx.h>
#include <unistd.h>
#endif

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

/* a[j][i] is row i of column j. */
static void
factor (int n, int nb, double (*a)[n])
{
#pragma ncx parallel
  for (int k0 = 0; k0 < n; k0 += nb)
    {
      int k1 = k0 + nb < n ? k0 + nb : n;

      /* The panel. */
      for (int k = k0; k < k1; k++)
        {
          for (int i = k + 1; i < n; i++)
            a[k][i] /= a[k][k];
          for (int j = k + 1; j < k1; j++)
            for (int i = k + 1; i < n; i++)
              a[j][i] -= a[k][i] * a[j][k];
        }

      /* Each later column: its piece of U, then the update below that. */
      for (int j = k1; j < n; j++)
        {
          for (int k = k0; k < k1; k++)
            for (int i = k + 1; i < k1; i++)
              a[j][i] -= a[k][i] * a[j][k];
          for (int k = k0; k < k1; k++)
            {
              double u = a[j][k];
              for (int i = k1; i < n; i++)
                a[j][i] -= a[k][i] * u;
            }
        }
    }
}

static double
entry (int i, int j, int n)
{
  return (double)(mix (i, j) >> 40) / (1 << 23) - 1.0
         + (i == j ? n + 1.0 : 0.0);
}

int
main (int argc, char **argv)
{
  int n = argc > 1 ? atoi (argv[1]) : 301;
  int nb = argc > 2 ? atoi (argv[2]) : 16;
  if (n < 1 || nb < 1 || nb > 1 << 20)
    {
      fprintf (stderr, "usage: outofcore-lu [n >= 1] [block >= 1]\n");
      return 2;
    }

#ifdef __NCX__
  char path[64];
  snprintf (path, sizeof path, "outofcore-lu-%ld.dat", (long)getpid ());
  double (*a)[n] = ncx_map (path, n * sizeof *a);
#else
  double (*a)[n] = calloc (n, sizeof *a);
#endif
  if (!a)
    {
      perror ("outofcore-lu");
      exit (1);
    }
#pragma ncx field(a[:n][:n]) distribute(cyclic(nb), *)

    /* New storage reads as zeros, so the entries are assembled by adding. */
#pragma ncx parallel
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      a[j][i] += entry (i, j, n);

  factor (n, nb, a);

  uint64_t hash = 0;
#pragma ncx parallel
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      hash += mix (a[j][i], (uint64_t)j * n + i);

  printf ("lu n=%d block=%d\n", n, nb);
  printf ("last pivot %.17g\n", a[n - 1][n - 1]);
  printf ("hash %016" PRIx64 "\n", hash);

#ifdef __NCX__
  if (ncx_unmap (a) != 0 || remove (path) != 0)
    {
      perror (path);
      return 1;
    }
#else
  free (a);
#endif
  return 0;
}
