/* Dynamic time warping of a six-channel gait recording against slower and
 * faster copies, noting the cell where the cost per step is greatest (args:
 * samples copies). */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum
{
  CHANNELS = 6
};

static uint64_t
hash (uint64_t h, const void *data, size_t bytes)
{
  for (const unsigned char *p = data; bytes--; p++)
    h = (h ^ *p) * 0x100000001b3u;
  return h;
}

static double
least (double a, double b, double c)
{
  double m = a < b ? a : b;
  return m < c ? m : c;
}

static double
distance (const double *p, const double *q)
{
  double s = 0;
  for (int c = 0; c < CHANNELS; c++)
    s += (p[c] - q[c]) * (p[c] - q[c]);
  return sqrt (s);
}

static void
record (int n, double (*signal)[CHANNELS], double pace)
{
  for (int i = 0; i < n; i++)
    for (int c = 0; c < CHANNELS; c++)
      signal[i][c]
          = sin (0.011 * pace * (c + 1) * i + c * pace) * (1 + 2.0 * i / n);
}

int
main (int argc, char **argv)
{
  int n = argc > 1 ? atoi (argv[1]) : 600,
      copies = argc > 2 ? atoi (argv[2]) : 3, w = n + 1;
  double (*a)[CHANNELS] = malloc (n * sizeof *a),
         (*b)[CHANNELS] = malloc (n * sizeof *b);
  double *cost = malloc (sizeof *cost * w * w);
  uint64_t h = 1;
  record (n, a, 1);
  cost[0] = 0;
  for (int i = 1; i <= n; i++)
    cost[i] = cost[i * w] = 2.0 * i;

  for (int copy = 0; copy < copies; copy++)
    {
      record (n, b, 0.77 + 0.5 * copy / copies);
      double worst = 0;
      int worst_i = 0, worst_j = 0;
#pragma ncx parallel
      for (int i = 1; i <= n; i++)
        for (int j = 1; j <= n; j++)
          {
            double c = distance (a[i - 1], b[j - 1])
                       + least (cost[(i - 1) * w + j - 1],
                                cost[(i - 1) * w + j], cost[i * w + j - 1]);
            cost[i * w + j] = c;
            if (c / (i + j) > worst)
              {
                worst = c / (i + j);
                worst_i = i;
                worst_j = j;
              }
          }
      if (copy % 8 == 0)
        printf ("copy %d: distance %.17g, worst %.17g at %d %d\n", copy,
                cost[n * w + n], worst, worst_i, worst_j);
      h = hash (hash (h, &cost[n * w], w * sizeof *cost), &worst, sizeof worst)
          + worst_i * w + worst_j;
    }
  printf ("hash %016" PRIx64 "\n", h);
  free (a);
  free (b);
  free (cost);
  return 0;
}
