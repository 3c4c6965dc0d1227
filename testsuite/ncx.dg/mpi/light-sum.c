/* A light sum over large blocks goes in short runs, so no rank logs all of its
   terms at once; and only the running value travels.  */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=2 threads=1 NCX_MIN_WORK= NCX_STRICT=1" } */

#include <stdio.h>
#include <sys/resource.h>

enum
{
  N = 2200
};

static double a[N][N];

static long
peak_kilobytes (void)
{
  struct rusage usage;

  getrusage (RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

int
main (void)
{
  double sum = 0;

#pragma ncx parallel
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      a[i][j] = 0.1 * i + j;
  printf ("%g\n", a[1][1]);

  long before = peak_kilobytes ();
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .spread == 1 and .bytes < 4096 } } */
    for (int j = 0; j < N; j++)
      sum += a[i][j] * a[i][j];
  printf ("%a\n", sum);
  return peak_kilobytes () - before > 14000; /* A block has 19,000.  */
}
