/* In a body too long for window tests, neighbouring accesses share a hook, as
   shell/compile-size.sh counts.  The fields are far larger than what is lent
   of them at a time.  */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=2" "-O0 ranks=3" } */
/* { dg-additional-options "-fchecking" } */

#include <stdio.h>

#define SIX(x) x x x x x x

enum
{
  N = 1 << 20
};

static unsigned long u[N], v[N];
#pragma ncx field(u[:N], v[:N])

int
main (void)
{
  unsigned long hash = 0;
  for (int step = 0; step < 2; step++)
    {
#pragma ncx parallel
      for (int i = 0; i < N; i++) /* { dg-profile { here | .spread == 2 } } */
        u[i] += i, v[i] += u[i];
      for (int i = 4093; i < N - 4; i += 4096)
        {
          SIX (SIX (SIX (hash = hash * 31 + v[i + 3] + v[i - 3] + u[i + 3];
                         u[i + 3] = hash;)))
        }
    }
  printf ("%lu %lu\n", hash, u[N / 2]);
}
