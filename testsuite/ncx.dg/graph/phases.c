/* Loops whose dependences only an inspector can see.  */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 -g -fchecking=2 threads=3" "-O2 -fchecking=2 threads=2" } */

#include <errno.h>
#include <math.h>
#include <stdio.h>

enum
{
  N = 5003,
  E = 20011
};

static int from[E], to[E], row[N + 1], column[3 * N], peer[N], path[N];
static int next[N];
static double x[N], flow[N], y[N], z[N], roots[N];
static float single[N];
static unsigned mixed[N];

static void
wire (void)
{
  for (int e = 0; e < E; e++)
    {
      from[e] = e % 5 == 1 ? from[e - 1] : e * 7919 % N;
      to[e] = e % 5 == 2 ? from[e] : e * 131 % 499;
    }
  for (int i = 0; i < N; i++)
    {
      row[i + 1] = row[i] + (i ? i % 4 : 0);
      for (int k = row[i]; k < row[i + 1]; k++)
        column[k] = k * 7919 % i;
      x[i] = z[i] = 1.0 / (1 + i % 37);
      peer[i] = (i * 4099 + 5) % N;
      path[i] = i * 7919 % N;
      mixed[i] = i;
    }
}

static void
run (const int *start, double *solution, int n)
{
#pragma ncx graph
  for (int t = 0; t < 6; t++)
    {
      for (int e = 0; e < E; e++) /* { dg-optimized "owners add to .flow." } */
        {
          /* { dg-profile { here | .parallel == 6 } .-2 } */
          double f = 0.013 * x[from[e]] - 0.011 * x[to[e]];
          flow[to[e]] += f > 0 ? f : 2 * f;
          flow[from[e]] -= f;
        }
      for (int e = E - 1; e >= 0; e -= 3) /* { dg-optimized "in phases" } */
        {
          /* { dg-profile { here | .parallel == 6 } .-2 } */
          single[to[e]] -= (float)flow[from[e]];
          if (flow[to[e]] > 0)
            y[from[e]] = y[from[e]] / 2 + e;
        }
      for (int i = 0; i < n; i++) /* { dg-optimized "in phases" } */
        {
          /* { dg-profile { here | .parallel == 6 and .plans == 1 } .-2 } */
          double s = flow[i] + t;
          for (int k = start[i]; k < start[i + 1]; k++)
            s -= 0.3 * solution[column[k]];
          solution[i] = s / 7;
        }

      for (int i = 0; i < N; i++) /* { dg-optimized "in phases" } */
        mixed[i] = mixed[i] * 5 + mixed[peer[i]];
      /* { dg-profile { here | .parallel == 6 and .plans == 2 } .-2 } */
      if (t == 3)
        peer[N - 1] = 17, peer[20] = 21;

      errno = 0;
      for (int i = 0; i < N; i++) /* { dg-optimized "in phases" } */
        roots[path[i]] = i == 7 + t * 900 ? log (x[0] - x[0])
                         : i == 2000      ? log (-1 - x[0] * x[0])
                                          : roots[peer[i]] * 0 + i;
      printf ("%d\n", errno);

      /* One chain gains nothing.  */
      for (int k = 1; k < N; k++) /* { dg-optimized "in phases" } */
        z[path[k]] += 0.999 * z[path[k - 1]];
      /* { dg-profile { here | .parallel == 0 and .fallbacks == 6 } .-2 } */

      /* This one changes its own wiring.  */
      for (int i = 0; i < N; i++) /* { dg-optimized "in phases" } */
        next[next[i]] = (next[i] + i) % N;
      /* { dg-profile { here | .parallel == 0 and .fallbacks == 6 } .-2 } */
    }
}

int
main (void)
{
  wire ();
  run (row, x, N);
  for (int i = 0; i < N; i++)
    printf ("%a %a %a %a %a %u %d\n", x[i], flow[i], y[i], z[i], single[i],
            mixed[i], next[i] + (isfinite (roots[i]) ? (int)roots[i] : -1));
  return 0;
}
