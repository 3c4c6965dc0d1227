/* What examples/lockstep-jacobi computes, by hand in OpenMP.  */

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

int
main (int argc, char **argv)
{
  int n = argc > 1 ? atoi (argv[1]) : 131;
  int steps = argc > 2 ? atoi (argv[2]) : 101;
  if (n < 3 || steps < 0)
    {
      fprintf (stderr, "usage: lockstep-jacobi [n >= 3] [steps >= 0]\n");
      return 2;
    }

  double (*u)[n] = malloc (n * sizeof *u);
  if (!u)
    {
      perror ("lockstep-jacobi");
      exit (1);
    }

    /* A rough start, so that every point moves from the first sweep on. */
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      {
        if (i == 0)
          u[i][j] = 100.0;
        else if (i == n - 1 || j == 0 || j == n - 1)
          u[i][j] = 0.0;
        else
          u[i][j] = (i * 37 + j * 91 + (i % 97) * (j % 89)) % 101 / 3.0;
      }

  double (*v)[n] = malloc (n * sizeof *v);
  if (!v)
    {
      perror ("lockstep-jacobi");
      exit (1);
    }
  memcpy (v, u, n * sizeof *v);
  for (int t = 0; t < steps; t++)
    {
#pragma omp parallel for
      for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
          v[i][j]
              = 0.25 * (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]);
      double (*old)[n] = u;
      u = v;
      v = old;
    }
  free (v);

  uint64_t hash = 0;
#pragma omp parallel for reduction(+ : hash)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      hash += mix (u[i][j], (uint64_t)i * n + j);

  printf ("jacobi n=%d steps=%d\n", n, steps);
  printf ("centre %.17g\n", u[n / 2][n / 2]);
  printf ("hash %016" PRIx64 "\n", hash);
  free (u);
  return 0;
}
