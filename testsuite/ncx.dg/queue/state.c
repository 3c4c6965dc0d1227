/* errno, the floating-point environment, jumps and signals.  */
/* { dg-same-as gcc } */
/* { dg-additional-options "-frounding-math -lm" } */
/* { dg-runs "threads=3" } */

#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <setjmp.h>
#include <signal.h>

#include "../mpi/support/hash.h"

enum
{
  N = 3000
};
static double u[N], v[N], w[N];
static sigjmp_buf back;

static void
errors (double big)
{
  int *place = &errno, seen[8];
  double spare = 0;
#pragma ncx parallel
  for (int t = 0; t < 16; t++)
    {
      for (int i = 0; i < N; i++) /* { dg-profile { here | .tiled == 16 } } */
        w[i] = log (t == 2 && i == 5 ? -1 : t % 5 == 1 && i == N - 9 ? 0
                                                                     : 1 + i);
      if (t == 5 || t == 10)
        spare += t == 5 ? exp (big) : sqrt (-big);
      if (t % 2)
        {
          seen[t / 2] = *place;
          *place = t == 7 ? 0 : t == 11 ? EINTR
                                        : *place;
        }
    }
  for (int k = 0; k < 8; k++)
    printf ("%d ", seen[k]);
  printf ("%d %d\n", errno, spare != 0);
}

static void
modes (double *to, double *from)
{
#pragma ncx parallel
  for (int t = 0; t < 9; t++)
    {
      for (int i = 1; i < N; i++) /* { dg-profile { here | .tiled == 9 } } */
        to[i] = from[i - 1] / 3 + from[i] / 7;
      double *old = from;
      from = to, to = old;
      if (t == 2)
        fesetround (FE_UPWARD), feclearexcept (FE_ALL_EXCEPT);
      if (t == 5)
        printf ("%d\n", !fetestexcept (FE_INEXACT)), fesetround (FE_TONEAREST);
    }
}

static void
jump (double *to, double *from)
{
#pragma ncx parallel
  for (int t = 0; t < 9; t++)
    {
      for (int i = 1; i < N; i++) /* { dg-profile { here | .tiled == 5 } } */
        to[i] = from[i - 1] + from[i] / 7;
      double *old = from;
      from = to, to = old;
      if (t == 4)
        siglongjmp (back, 1);
    }
}

static void
recover (int number)
{
  siglongjmp (back, number);
}

/* No hook comes between the last nest and the handler.  */

static int
fault (double *to, double *from, const int *missing)
{
  int sum = 0;
#pragma ncx parallel
  for (int t = 0; t < 9; t++)
    {
      for (int i = 1; i < N; i++) /* { dg-profile { here | .fallbacks == 5 and .queued == 0 } } */
        to[i] = from[i - 1] - from[i] / 7;
      double *old = from;
      from = to, to = old;
      if (t == 4)
        sum += *missing;
    }
  return sum;
}

int
main (int argc, char **argv)
{
  for (int i = 0; i < N; i++)
    u[i] = v[i] = i;
  errors (1e4 * argc);
  modes (u, v);
  if (!sigsetjmp (back, 1))
    jump (u, v);
  print_hash ("jump", u, sizeof u);

  signal (SIGSEGV, recover);
  if (!sigsetjmp (back, 1))
    printf ("%d\n", fault (u, v, (const int *)argv[argc]));
  print_hash ("fault", u, sizeof u);
  return 0;
}
