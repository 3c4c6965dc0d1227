/* A large loop has one copy, without hooks.  When its launch is declined, its
   footprint is fetched before it runs; or everything, if it fails its test.  */
/* { dg-same-as gcc } */
/* { dg-runs ranks "-O0 ranks=2" } */
/* { dg-additional-options "-fchecking" } */
/* { dg-final { scan-assembler "ncx_touch_nest" } } */

#include <setjmp.h>
#include <signal.h>
#include <stdio.h>

#define FIVE(x) x x x x x

enum
{
  N = 3000
};

static long a[N], b[N], c[N], total;
static int order[N];
static sigjmp_buf escape;

static void
fill (long seed)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .spread == 2 } } */
    a[i] = i + seed, b[i] = i ^ seed, c[i] = i * seed, order[i] = N - 1 - i;
}

static __attribute__ ((noipa)) void
mix (long *to, const long *from, int n)
{
#pragma ncx parallel
  for (int i = 1; i < n; i++) /* { dg-profile { here | .spread == 1 } } */
    {
      FIVE (FIVE (to[i] = (to[i] * 3 + from[i - 1] + c[order[i]]) % 1009;))
      total += to[i];
    }
}

static void
print (void)
{
  unsigned long hash = total;
  for (int i = 0; i < N; i++)
    hash = hash * 31 + a[i] + 3 * b[i] + 5 * c[i];
  printf ("%lu\n", hash);
}

/* Ranks leave every nest to its loop while this is installed.  */

static void
jump (int number)
{
  siglongjmp (escape, number);
}

int
main (void)
{
  if (sigsetjmp (escape, 1))
    return 1;
  fill (1);
  mix (a, b, N);
  mix (a, a, N);
  print ();
  fill (2);
  signal (SIGFPE, jump);
  mix (b, a, N / 2);
  print ();
}
