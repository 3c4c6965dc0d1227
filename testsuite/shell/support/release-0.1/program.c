/* The program whose report, profiles and mapped file are stored beside it.
   They name its lines, so it must not change.  */

#include <math.h>
#include <ncx.h>
#include <stdio.h>

enum
{
  N = 256
};

static double u[N], v[N], load[N];
static int to[N];

static void
copy (double *target, const double *source)
{
#pragma ncx parallel
  for (int i = 0; i < N - 1; i++)
    target[i] = source[i] + 1;
}

static double
orbit (double x)
{
  for (int k = 0; k < 2000; k++)
    x = sin (x) + 0.5;
  return x;
}

int
main (void)
{
  unsigned char *runs = ncx_map ("runs.map", N);
  if (!runs)
    return 1;
#pragma ncx field(u[:N], v[:N])
#pragma ncx parallel
  for (int i = 0; i < N; i++)
    {
      runs[i] += i;
      u[i] = runs[i];
      to[i] = i * 7 % 64;
    }
  copy (v, u + 1);
  copy (v + 1, v);
#pragma ncx lockstep
  for (int i = 1; i < N; i++)
    u[i] = u[i - 1];
#pragma ncx parallel
  for (int i = 1; i < N; i++)
    u[i] += u[i - 1];
#pragma ncx graph
  for (int t = 0; t < 9; t++)
    for (int i = 0; i < N; i++)
      load[to[i]] += v[i];

  int found;
#pragma ncx speculate
  for (found = 0; found < N; found++)
    if (orbit (found) < 0)
      break;
  double left, right = 0;
#pragma ncx tasks
  {
    left = orbit (1);
    if (left > 1)
      right = orbit (2);
  }
  printf ("%g %g %g %d %.3f\n", u[N - 1], v[N - 1], load[7], found, right);
  return ncx_unmap (runs);
}
