/* What ordered stages send between ranks, beside the few hundred bytes that
   start and end each call.  */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=2 threads=1" "ranks=4 threads=2" } */

#include <complex.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum
{
  N = 40000,
  BINS = 32
};

static double x[N], force[N], bins[BINS], kept[N], totals[N];
static int partner[N];

static double
wave (double t)
{
  return sin (t) * exp (cos (3 * t)) + atan (t);
}

int
main (void)
{
  for (int i = 0; i < N; i++)
    partner[i] = (i + 1 + i % 7) % N;

  /* Every rank draws all the numbers, x stays where it was computed, and only
     the running values travel.  */
  double sum = 0;
  double complex mode = 0;
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .spread == 1 and .bytes < 1500 * $ranks } } */
    {
      x[i] = wave (drand48 ());
      sum += x[i];
      mode += cexp (I * x[i]);
    }
  printf ("%a %a\n", sum, creal (mode));

  /* The work finds x at its homes, and a small target goes with the token.  */
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .spread == 1 and .bytes < 4000 * $ranks } } */
    {
      x[i] = wave (x[i]);
      bins[(unsigned)(40 * x[i]) % BINS] += x[i];
    }
  printf ("%a\n", bins[3]);

  /* Of a large target's terms, only those at the borders travel.  */
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .spread == 1 and .bytes < 2000 * $ranks } } */
    {
      double pull = wave (i - 0.5 * partner[i]);
      force[i] += pull;
      force[partner[i]] -= pull;
    }

  /* All ranks store and print what this tail does, from its log, in which a
     condition takes two bits.  */
  int count = 0;
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .spread == 1 and .bytes < (40000 / 4 + 3000 * $ranks) * ($ranks - 1) } } */
    {
      double y = wave (i) + wave (2 * i);
      if (y > 6.2)
        printf ("%d\n", i), kept[count++] = y;
    }

    /* What a tail stores in each trip stays where it was computed.  */
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .spread == 1 and .bytes < 1500 * $ranks } } */
    {
      sum += wave (i) + wave (2 * i);
      totals[i] = sum;
    }

    /* What it stores elsewhere goes home, and so travels at most once.  Here
     that is under half of the values.  */
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .spread == 1 and .bytes < 4 * 40000 + 1500 * $ranks * $ranks } } */
    {
      double y = wave (i) + wave (3 * i);
      if (y > 3.3)
        kept[count++] = y;
    }

  for (int i = 0; i < N; i++)
    sum = sum / 2 + x[i] * force[i] + kept[i] + totals[i];
  printf ("%a\n", sum);
  return 0;
}
