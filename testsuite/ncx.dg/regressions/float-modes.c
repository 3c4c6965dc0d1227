/* Guesses, layouts and waiting nests keep to the flush-to-zero mode of their
   place in the program.  The intrinsics must also build at -O0.  */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 threads=2" "threads=3" "ranks=2 threads=1" } */

#include <stdio.h>

#ifdef __x86_64__
#include <xmmintrin.h>
#define FLUSH(on) _MM_SET_FLUSH_ZERO_MODE ((on) ? _MM_FLUSH_ZERO_ON : 0)
#else
#define FLUSH(on) ((void)(on))
#endif

enum
{
  N = 2000
};
static double tiny[N], total[N], u[N], v[N];
static int to[N];

static double
decay (double x)
{
  for (int k = 0; k < 2000; k++)
    x *= 0.7;
  return x;
}

static void
flush (int on)
{
  FLUSH (on);
}

int
main (void)
{
  double sum = 0;
#pragma ncx speculate
  for (int i = 0; i < 300; i++) /* { dg-optimized "on guesses" } */
    {
      if (i % 10 == 0)
        flush (i / 10 % 2);
      sum += decay (1 + i % 7) * 1e300;
    }
  FLUSH (0);

  for (int i = 0; i < N; i++)
    {
      tiny[i] = u[i] = 1e-310 * (1 + i % 5);
      total[i] = 1e-305;
      to[i] = i * 7 % 500;
    }
  for (int on = 0; on < 2; on++)
    {
      FLUSH (on);
#pragma ncx graph
      for (int t = 0; t < 8; t++)
        for (int i = 0; i < N; i++) /* { dg-profile { here | .calls > 0 } } */
          total[to[i]] += tiny[i];
    }
#pragma ncx parallel
  for (int t = 0; t < 2; t++)
    {
      FLUSH (t);
      for (int i = 0; i < N; i++) /* { dg-optimized "runs in parallel" } */
        v[i] += u[i] / 2;
    }
  FLUSH (0);
  printf ("%a %a %a\n", sum, total[7], v[N - 1]);
}
