/* Equations in a scrambled order give what the sorted loops below give.  */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 -g -fchecking=2" "-O2 -fchecking=2" "ranks=2 threads=1" } */

#include <math.h>
#include <stdio.h>

enum
{
  N = 50021 /* The chain is deeper than the stack could follow.  */
};

static double v[N], drive[N], flow[N], mean[N], clipped[N], kept[N];
static unsigned chain[N], count[8];
static int peer[N], *absent;

static void
rate (double x, double *out)
{
  *out = 0.5 * sin (x);
}

static double
run (int steps)
{
  double gain = 0, time = 0, total = 1;
#ifdef __NCX__
#pragma ncx graph unordered state(v, time, peer) /* { dg-optimized "16 eq" } */
  for (int t = 0; t < steps; t++)
    {
      const int last = N - 1;
      double half;
      time += 0.25;
      for (int i = 0; i < N; i++)
        {
          double sum = 0, own;
          v[i] = v[i] * 0.5 + gain * flow[i];
          flow[peer[i]] += clipped[i];
          flow[i] -= i % 3 ? mean[i] : drive[i];
          for (int k = 0; k < 3; k++)
            sum += drive[(i + k) % N];
          mean[i] = sum / 3;
          if (drive[i] > 0)
            clipped[i] = drive[i];
          else
            clipped[i] = -0.125;
          if (mean[i] > 0.25)
            kept[i] = time;
          if (absent)
            kept[absent[i]] = 1;
          rate (v[i] + time, &own);
          drive[i] = own;
          flow[i] = half;
          total += flow[i];
          peer[i] = (peer[i] * 7 + t) % N;
          if (i == last)
            continue;
          chain[i] = chain[i + 1] * 3 + t;
        }
      gain = half * half + 0.1;
      half = time / 2;
    }
#else
  for (int t = 0; t < steps; t++)
    {
      double half = time / 2;
      gain = half * half + 0.1;
      for (int i = 0; i < N; i++)
        rate (v[i] + time, &drive[i]), flow[i] = half;
      for (int i = 0; i < N; i++)
        {
          mean[i] = (0 + drive[i] + drive[(i + 1) % N] + drive[(i + 2) % N]) / 3;
          clipped[i] = drive[i] > 0 ? drive[i] : -0.125;
          kept[i] = mean[i] > 0.25 ? time : kept[i];
          flow[peer[i]] += clipped[i];
          flow[i] -= i % 3 ? mean[i] : drive[i];
        }
      for (int i = 0; i < N; i++)
        {
          v[i] = v[i] * 0.5 + gain * flow[i];
          total += flow[i];
          peer[i] = (peer[i] * 7 + t) % N;
        }
      for (int i = N - 2; i >= 0; i--)
        chain[i] = chain[i + 1] * 3 + t;
      time += 0.25;
    }
#endif
  return gain + time + total;
}

/* Counters declared outside, a switch, a temporary array and a sum that GCC
   regroups.  It is in order already, so plain C is its reference.  */

static void
tally (int steps)
{
  int i, j;
#pragma ncx graph unordered /* { dg-optimized "3 equations" } */
  while (steps--)
    for (i = 0; i < 100; i++)
      {
        unsigned digit[4];
        for (j = 0; j < 4; j++)
          digit[j] = chain[i] >> 3 * j & 7;
        switch (chain[i] % 5)
          {
          case 0:
            count[0]++;
            break;
          case 1:
          case 3:
            count[digit[i % 4]] += chain[i] + 1;
            break;
          default:
            count[7] -= digit[2];
          }
      }
}

int
main (void)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "parallel" } */
    v[i] = i % 31 - 15, peer[i] = i * 31 % 499, chain[i] = i;
  printf ("%a\n", run (3));
  tally (2);
  for (int i = 0; i < N; i += i < 8 ? 1 : 997)
    printf ("%a %a %a %u %u\n", v[i], flow[i], kept[i], chain[i], count[i % 8]);
  return 0;
}
