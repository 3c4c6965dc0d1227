/* A divided graph beside code that looks, writes, rewires and reallocates.  */
/* { dg-same-as gcc } */
/* { dg-runs "-fchecking=2 ranks=3 threads=1" "ranks=2 NCX_MIN_WORK= NCX_LAYOUT=auto" } */

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum
{
  N = 4001,
  E = 3 * N
};

static int from[E], to[E], row[N + 1], column[3 * N];
static double x[N], roots[N];

static void
wire (int seed)
{
  for (int e = 0; e < E; e++)
    {
      from[e] = e / 3 * 37 % N;
      to[e] = (e / 3 + e % 3 * seed) % N * 37 % N;
    }
}

static double
digest (const double *values)
{
  double sum = 0;
  for (int i = 0; i < N; i++)
    sum = 0.999 * sum + (isnan (values[i]) ? 1 : values[i]);
  return sum;
}

int
main (void)
{
  double *flow = calloc (N, sizeof *flow), *y = calloc (N, sizeof *y);
  wire (5);
  for (int i = 0; i < N; i++)
    {
      x[i] = 1.0 / (1 + i % 37);
      row[i + 1] = row[i] + (i < 400 ? 0 : i % 4);
      for (int k = row[i]; k < row[i + 1]; k++)
        column[k] = k * 7919 % (i / 2);
    }

#pragma ncx graph
  for (int t = 0; t < 40; t++)
    {
      x[t * 91] += 0.5;
      /* { dg-profile { here | .laid_out > 5 and .spread > 5 } .+1 } */
      for (int e = 0; e < E; e++)
        {
          double f = 0.1 * (x[from[e]] - x[to[e]]);
          if (f > 0)
            flow[to[e]] += f;
          flow[from[e]] -= f;
        }
      for (int i = 0; i < N; i++) /* { dg-profile { here | .laid_out > 5 } } */
        {
          double sum = flow[i];
          for (int k = row[i]; k < row[i + 1]; k++)
            sum -= 0.25 * y[column[k]];
          y[i] = sum;
        }
      errno = 0;
      for (int i = 0; i < N; i++)
        {
          roots[i] = i == 97 * t ? log (-1 - x[i] * x[i])
                                 : exp (i == 2000 ? 1e3 + x[i] : x[i]) > 2;
          x[i] += 0.01 * y[i];
        }
      if (t % 3 == 0)
        printf ("%d %a %a\n", errno, x[t], y[N - 1 - t]);
      if (t % 13 == 12)
        {
          double most = 0;
          for (int i = 0; i < N; i++)
            most = x[i] > most ? x[i] : most;
          printf ("%a\n", most);
          memset (flow, 0, N / 2 * sizeof *flow);
        }
      if (t == 20)
        to[100] = 3;
      if (t == 26)
        wire (11);
      if (t == 33)
        {
          double *fresh = malloc (N * sizeof *fresh);
          memcpy (fresh, y, N * sizeof *y);
          free (y);
          y = fresh;
        }
    }
  printf ("%a %a %a %a\n", digest (x), digest (y), digest (flow),
          digest (roots));
  return 0;
}
