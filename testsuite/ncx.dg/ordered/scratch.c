/* Each chunk has its own scratch, which ends as the last trip left it.  */
/* { dg-same-as gcc } */
/* { dg-runs threads ranks } */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum
{
  N = 301,
  M = 16
};

static double kept[M];

static __attribute__ ((noipa)) double
found (double *work, int m)
{
  double sum = 0;
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "private scratch is 'work'" } */
    { /* { dg-profile { here | .parallel + .spread == 1 } .-1 } */
#pragma ncx serial
      for (int k = 0; k < m; k++)
        work[k] = sin (i + k) * exp (cos (k));
      sum += work[m - 1] * work[0];
    }
  return sum;
}

static __attribute__ ((noipa)) double
swapped (double *ping, double *pong, int m)
{
  double sum = 0;
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .parallel + .spread == 1 } } */
    {
      double *from = ping, *to = pong, u = drand48 ();
#pragma ncx serial
      for (int k = 0; k < m; k++)
        ping[k] = u + k;
#pragma ncx serial
      for (int step = 1; step < m; step *= 2)
        {
          for (int k = 0; k < m; k++)
            to[k] = sin (from[k] + from[(k + step) % m]);
          double *old = from;
          from = to;
          to = old;
        }
      sum += from[1];
    }
  return sum;
}

int
main (void)
{
  double *work = calloc (2 * M, sizeof *work), sum = 0;
  printf ("%a\n", found (work, M));
  printf ("%a\n", work[3]);
  printf ("%a\n", swapped (work, work + M, M));
  printf ("%a %a\n", work[3], work[M + 3]);

#pragma ncx parallel private(kept)
  for (int i = 0; i < N; i++) /* { dg-profile { here | .parallel + .spread == 1 } } */
    {
      int count = 0;
      for (int k = 0; k < M; k++)
        if (sin (i * k) >= 0)
          kept[count++] = cos (k);
      sum += kept[count / 2];
    }
  printf ("%a %a\n", sum, kept[1]);

  /* The user's loop is left with no whole trip.  */
#pragma ncx parallel
  for (double t = 0; t < 3; t += 0.01) /* { dg-profile { here | .parallel == 1 } { target threads } } */
    {
#pragma ncx serial
      for (int k = 0; k < M; k++)
        kept[k] = sin (t + k);
      sum += kept[2] * kept[5];
    }
  printf ("%a %a\n", sum, kept[M - 1]);
  free (work);
  return 0;
}
