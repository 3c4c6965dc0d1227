/* The wiring is compared on each entry to a time loop, and in every step if
   the loop's own increment may change it.  */
/* { dg-same-as gcc } */
/* { dg-runs "threads=1" "-O0 threads=1" } */

#include <stdio.h>

enum
{
  N = 64,
  STEPS = 9
};

static unsigned s[N], a[N], sum[N];
static int to[N];

#ifdef __NCX__
#define STEP                    \
  for (int i = 0; i < N; i++)   \
    {                           \
      s[i] = s[i] * 5 + sum[i]; \
      sum[to[i]] += a[i];       \
      a[i] = s[i] + t;          \
    }
#else
#define STEP                       \
  for (int i = 0; i < N; i++)      \
    sum[to[i]] += a[i] = s[i] + t; \
  for (int i = 0; i < N; i++)      \
    s[i] = s[i] * 5 + sum[i];
#endif

int
main (void)
{
  for (int again = 0; again < 3; again++)
    {
      to[again] = again + 1;
      /* { dg-profile { here | .plans == 3 and .passes > 0 } .+1 } */
#pragma ncx graph unordered state(s)
      for (int t = 0; t < STEPS; t++)
        {
          STEP
        }
    }

    /* { dg-profile { here | .plans == 9 } .+1 } */
#pragma ncx graph unordered state(s)
  for (int t = 0; t < STEPS; to[++t] = 20)
    {
      STEP
    }

  unsigned hash = 0;
  for (int i = 0; i < N; i++)
    hash = 31 * hash + s[i] + sum[i];
  printf ("%u\n", hash);
  return 0;
}
