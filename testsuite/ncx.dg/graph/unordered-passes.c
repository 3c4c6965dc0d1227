/* Steps after the first run as plain loops, in as few passes as the order of
   the source allows, and are traced again when an index changes.  */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 -fchecking=2 threads=2 NCX_MIN_WORK=" "-O3 -fchecking=2 threads=1" "ranks=2 threads=1" } */

#include <stdio.h>

enum
{
  N = 300,
  STEPS = 10
};

static unsigned s[N], a[N], sum[N];
static int to[N], from[N], start[N + 1];

/* Rows of FROM are summed, and the terms of two equations interleave.  */

static void
in_order (void)
{
#ifdef __NCX__
  /* { dg-profile { here | .passes == 9 } .+1 } */
#pragma ncx graph unordered state(s)
#endif
  for (int t = 0; t < STEPS; t++)
    {
      for (int i = 0; i < N; i++)
        {
          unsigned row = t;
          for (int k = start[i]; k < start[i + 1]; k++)
            row = row * 3 + s[from[k]];
          a[i] = row;
          sum[i] = 1;
        }
      for (int i = 0; i < N; i++)
        {
          sum[to[i]] += a[i];
          if (a[i] & 1)
            sum[from[i]] -= a[to[i]];
        }
      for (int i = 0; i < N; i++)
        s[i] = s[i] * 5 + sum[i];
    }
}

/* The output sees this step's A and the last step's S.  */

static void
shuffled (void)
{
#ifdef __NCX__
  /* { dg-profile { here | .calls == 40 and .plans == 1 } .+2 } */
  /* { dg-profile { here | .passes > 3 * 25 and .passes < 3 * 39 } .+1 } */
#pragma ncx graph unordered state(s)
  for (int t = 0; t < STEPS; t++)
    {
      for (int i = 0; i < N; i++)
        {
          s[i] = s[i] * 5 + sum[i];
          sum[i] = a[from[i]] + t;
          a[i] = s[to[i]] * 3;
        }
      printf ("%u %u\n", sum[t], s[t]);
    }
#else
  for (int t = 0; t < STEPS; t++)
    {
      for (int i = 0; i < N; i++)
        a[i] = s[to[i]] * 3;
      for (int i = 0; i < N; i++)
        sum[i] = a[from[i]] + t;
      printf ("%u %u\n", sum[t], s[t]);
      for (int i = 0; i < N; i++)
        s[i] = s[i] * 5 + sum[i];
    }
#endif
}

/* This is in order only while FROM points forward.  */

static void
shift (void)
{
#ifdef __NCX__
  /* { dg-profile { here | .calls == 20 and .passes == 9 } .+1 } */
#pragma ncx graph unordered state(s)
#endif
  for (int t = 0; t < STEPS; t++)
    {
#ifdef __NCX__
      const unsigned *old = s;
#else
      unsigned last[N];
      const unsigned *old = __builtin_memcpy (last, s, sizeof s);
#endif
      for (int i = 0; i < N - 1; i++)
        s[i] = old[from[i]] * 7 + i;
    }
}

int
main (void)
{
  for (int i = 0; i < N; i++)
    s[i] = i, to[i] = i * i % N, from[i] = (i + 1) % N, start[i + 1] = i & ~3;
  in_order ();
  for (int round = 0; round < 4; round++)
    {
      to[7] = round < 2 ? 49 : 11;
      shuffled ();
    }
  shift ();
  from[20] = 19;
  shift ();
  unsigned hash = 0;
  for (int i = 0; i < N; i++)
    hash = 31 * hash + s[i] + a[i];
  printf ("%u\n", hash);
  return 0;
}
