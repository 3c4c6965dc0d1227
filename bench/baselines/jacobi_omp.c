/* Jacobi relaxation of Laplace's equation on an n x n plate with one hot edge
   (args: n steps). OpenMP: a block of rows per thread, one barrier per
   sweep.  */

#include <inttypes.h>
#include <math.h>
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

static void
start_row (int n, int i, double *restrict u, double *restrict v)
{
  if (i == 0 || i == n - 1)
    {
      for (int j = 0; j < n; j++)
        u[j] = v[j] = i == 0 ? 100.0 : 0.0;
      return;
    }
  u[0] = v[0] = u[n - 1] = v[n - 1] = 0.0;
  for (int j = 1; j < n - 1; j++)
    u[j] = v[j] = (i * 37 + j * 91 + (i % 97) * (j % 89)) % 101 / 3.0;
}

static void
relax_row (int n, double *restrict out, const double *restrict up,
           const double *restrict mid, const double *restrict down)
{
  for (int j = 1; j < n - 1; j++)
    out[j] = 0.25 * (up[j] + down[j] + mid[j - 1] + mid[j + 1]);
}

/* Folds row i into the running hash and the largest change. */
static void
check_row (int n, int i, const double *restrict u, const double *restrict v,
           uint64_t *hash, double *change)
{
  uint64_t h = *hash;
  double c = *change;
#pragma omp simd reduction(+ : h) reduction(max : c)
  for (int j = 0; j < n; j++)
    {
      double d = fabs (u[j] - v[j]);
      c = d > c ? d : c;
      h += mix (u[j], (uint64_t)i * n + j);
    }
  *hash = h;
  *change = c;
}

int
main (int argc, char **argv)
{
  int n = argc > 1 ? atoi (argv[1]) : 131;
  int steps = argc > 2 ? atoi (argv[2]) : 101;
  if (n < 3 || steps < 0)
    {
      fprintf (stderr, "usage: jacobi [n >= 3] [steps >= 0]\n");
      return 2;
    }
  double (*a)[n] = malloc (n * sizeof *a);
  double (*b)[n] = malloc (n * sizeof *b);
  if (!a || !b)
    {
      perror ("jacobi");
      return 1;
    }

#pragma omp parallel
  {
#pragma omp for schedule(static)
    for (int i = 0; i < n; i++)
      start_row (n, i, a[i], b[i]);

    for (int t = 0; t < steps; t++)
      {
        double (*from)[n] = t % 2 ? b : a;
        double (*to)[n] = t % 2 ? a : b;
#pragma omp for schedule(static)
        for (int i = 1; i < n - 1; i++)
          relax_row (n, to[i], from[i - 1], from[i], from[i + 1]);
      }
  }
  double (*u)[n] = steps % 2 ? b : a;
  double (*v)[n] = steps % 2 ? a : b;

  uint64_t hash = 0;
  double change = 0.0;
#pragma omp parallel for schedule(static) reduction(+ : hash) reduction(max : change)
  for (int i = 0; i < n; i++)
    check_row (n, i, u[i], v[i], &hash, &change);

  printf ("jacobi n=%d steps=%d\n", n, steps);
  printf ("centre %.17g\n", u[n / 2][n / 2]);
  printf ("last change %.17g\n", change);
  printf ("hash %016" PRIx64 "\n", hash);
  free (a);
  free (b);
  return 0;
}
