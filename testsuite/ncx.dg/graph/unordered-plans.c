/* The plan is kept until the wiring changes, also while equations change what
   they read, and wide levels run on the pool.  */
/* { dg-same-as gcc } */
/* { dg-runs "threads=3" "threads=2 NCX_MIN_WORK=" } */

#include <stdio.h>

enum
{
  N = 3001
};

static unsigned s[N], a[N], b[N], sum[N];
static int to[N];

static void
run (int first, int end)
{
#ifdef __NCX__
  /* { dg-profile { here | .calls == 24 and .plans == 2 } .+2 } */
  /* { dg-profile { here | .parallel >= 1 } .+1 } */
#pragma ncx graph unordered state(s)
  for (int t = first; t < end; t++)
    for (int i = 0; i < N; i++)
      {
        s[i] = s[i] * 5 + sum[i];
        sum[to[i]] += a[i] ^ b[(i + t) % N];
        a[i] = (t + i) % 2 ? b[i] + 1 : s[i];
        b[i] = (t + i) % 2 ? s[i] + t : a[i] * 3;
      }
#else
  for (int t = first; t < end; t++)
    {
      for (int i = 0; i < N; i++)
        {
          a[i] = (t + i) % 2 ? s[i] + t + 1 : s[i];
          b[i] = (t + i) % 2 ? s[i] + t : a[i] * 3;
        }
      for (int i = 0; i < N; i++)
        sum[to[i]] += a[i] ^ b[(i + t) % N];
      for (int i = 0; i < N; i++)
        s[i] = s[i] * 5 + sum[i];
    }
#endif
}

int
main (void)
{
  for (int i = 0; i < N; i++)
    s[i] = i, to[i] = i * i % N;
  run (0, 8);
  run (8, 16);
  to[7] = 11;
  run (16, 24);
  unsigned hash = 0;
  for (int i = 0; i < N; i++)
    hash = 31 * hash + s[i] + a[i];
  printf ("%u\n", hash);
  return 0;
}
