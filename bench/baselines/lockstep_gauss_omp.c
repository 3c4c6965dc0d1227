/* What examples/lockstep-gauss computes, by hand in OpenMP.  */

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

static double
entry (int i, int j)
{
  return (double)(mix (i, j) >> 40) / (1 << 23) - 1.0;
}

int
main (int argc, char **argv)
{
  int n = argc > 1 ? atoi (argv[1]) : 123;
  if (n < 1)
    {
      fprintf (stderr, "usage: lockstep-gauss [n >= 1]\n");
      return 2;
    }
  double (*a)[n] = malloc (n * sizeof *a);
  int *origin = malloc (n * sizeof *origin),
      *place = malloc (n * sizeof *place);
  if (!a || !origin || !place)
    {
      perror ("lockstep-gauss");
      exit (1);
    }

#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      a[i][j] = entry (i, j);
  for (int i = 0; i < n; i++)
    origin[i] = i;

  for (int k = 0; k < n; k++)
    {
      int p = k;
      double best = 0.0;
      for (int i = k; i < n; i++)
        if (fabs (a[i][k]) > best)
          {
            best = fabs (a[i][k]);
            p = i;
          }
      if (best == 0.0)
        {
          fprintf (stderr, "lockstep-gauss: singular\n");
          exit (1);
        }
      int was = origin[k];
      origin[k] = origin[p];
      origin[p] = was;

      double pivot = a[p][k];
      for (int j = 0; j < n; j++)
        {
          double mine = a[p][j];
          a[p][j] = a[k][j];
          a[k][j] = (j == k ? 1.0 : mine) / pivot;
        }
#pragma omp parallel for
      for (int i = 0; i < n; i++)
        if (i != k)
          {
            double factor = a[i][k];
            a[i][k] = 0.0;
            for (int j = 0; j < n; j++)
              a[i][j] = a[i][j] - factor * a[k][j];
          }
    }

  /* The row exchanges are undone on the columns. */
  for (int i = 0; i < n; i++)
    place[origin[i]] = i;
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    {
      double old[n];
      memcpy (old, a[i], sizeof old);
      for (int j = 0; j < n; j++)
        a[i][j] = old[place[j]];
    }

  uint64_t hash = 0;
  double worst = 0.0;
#pragma omp parallel for reduction(+ : hash) reduction(max : worst)
  for (int i = 0; i < n; i++)
    {
      double one = 0.0;
      for (int j = 0; j < n; j++)
        {
          one += a[i][j] * entry (j, i);
          hash += mix (a[i][j], (uint64_t)i * n + j);
        }
      worst = fmax (worst, fabs (one - 1.0));
    }

  printf ("gauss n=%d\n", n);
  printf ("corner %.17g\n", a[n - 1][0]);
  printf ("worst error on the product's diagonal %.3g\n", worst);
  printf ("hash %016" PRIx64 "\n", hash);
  free (a), free (origin), free (place);
  return 0;
}
