/* Pointers that lie in a neighbour, in no block, and on another block's start.
   Accesses that are apart still run in parallel, and others do not.  */
/* { dg-same-as gcc } */
/* { dg-runs threads ranks } */

#include <stdio.h>
#include <stdlib.h>

enum
{
  N = 2000,
  SIDE = 40
};

static __attribute__ ((noipa)) void
gather (double *to, const double *from, const long *pick)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++)
    /* { dg-profile { here | .calls == 10 and .fallbacks == 5 } .-1 { target threads } } */
    to[i] = from[pick[i]] * 0.5 + i;
}

static __attribute__ ((noipa)) void
shift (double *to, const double *from, long low)
{
#pragma ncx parallel
  for (long i = low; i < low + N; i++)
    /* { dg-profile { here | .calls == 10 and .fallbacks == 5 } .-1 { target threads } } */
    to[i] = i > low ? from[i - 1] + 1 : 0;
}

static __attribute__ ((noipa)) double
relax (double *u, double *v, long low)
{
  double probe = 0;
#pragma ncx parallel
  for (int t = 0; t < 6; t++)
    {
      for (long i = low + SIDE; i < low + N - SIDE; i++)
        /* { dg-profile { here | .queued == 30 } .-1 { target threads } } */
        v[i] = 0.25 * u[i - SIDE] + 0.5 * u[i + SIDE];
      double *old = u;
      u = v, v = old;
      probe += u[low + N - 2 * SIDE];
    }
  return probe;
}

/* No address of the table's is known beforehand.  */

static __attribute__ ((noipa)) void
look_up (double *to, const double *table, long low)
{
#pragma ncx parallel
  for (long i = low; i < low + N; i++)
    /* { dg-profile { here | .calls == 6 and .parallel == 1 } .-1 { target threads } } */
    to[i] = table[(long)(low + (i - low) * 0.7)] * 0.5 + 1;
}

static __attribute__ ((noipa)) void
look_up_later (double *to, double *source, const double *table, long low)
{
#pragma ncx parallel
  for (int t = 0; t < 4; t++)
    {
      for (int i = 0; i < N; i++)
        source[i] += t + i;
      for (int i = 0; i < N; i++)
        to[i] += table[(long)(low + N - 1 - i * 0.9)];
    }
}

/* Only a dry run can tell where the table is.  It reads its own store, and must
   get past the first trips.  */

static __attribute__ ((noipa)) void
advance (double *to, double *x, const double *table, long low)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++)
    /* { dg-profile { here | .calls == 15 and .fallbacks == 5 } .-1 } */
    {
      x[i] = i * 0.7 + (double)low;
      if (i > 2)
        to[i] = table[(long)x[i]] * 0.5 + i;
    }
}

static __attribute__ ((noipa)) void
rotate (double *to, const double *from, long low)
{
#pragma ncx lockstep
  for (int i = 0; i < N; i++)
    to[i] = from[N - 1 - (long)((N - 1 - i) * 0.7) + low] + 1;
}

static __attribute__ ((noipa)) double
overlap (double *to, const double *from, long low)
{
  double sum = 0;
#pragma ncx tasks
  {
    for (int i = 0; i < 20 * N; i++)
      to[i % N] = to[i % N] * 0.5 + i;
    for (int i = 0; i < 20 * N; i++)
      sum = sum * 0.999 + from[(long)(i * 0.04) + low];
  }
  return sum;
}

static __attribute__ ((noipa)) unsigned
rare_stores (unsigned *to, const unsigned *from, long low)
{
  unsigned total = 0;
#pragma ncx speculate
  for (unsigned i = 0; i < 300; i++)
    {
      unsigned x = i;
      for (int k = 0; k < N; k++)
        x = x * 31 + from[k];
      total += x;
      if (total % 16 == 3)
        to[low + x % N] = total;
    }
  return total;
}

/* The bins come from a generator, which the dry run must put back.  */

static __attribute__ ((noipa)) void
deposit (double *bins, const double *weights, long low)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++)
    /* { dg-profile { here | .calls == 10 and .fallbacks == 5 } .-1 { target threads } } */
    {
      double w = weights[i];
      long bin = low + rand () % N;
      for (int k = 0; k < 200; k++)
        w = w * 0.99 + 0.01;
      bins[bin] += w;
    }
}

/* The table is used late or never.  */

static __attribute__ ((noipa)) void
patch (double *to, const double *table, long low, int first)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++)
    /* { dg-profile { here | .calls == 15 and .fallbacks == 5 } .-1 { target threads } } */
    to[i] = i >= first ? table[(long)(i * 0.7) + low] + 1 : i;
}

/* A lookup table is read where it is, so it must not be laid out.  */

static __attribute__ ((noipa)) void
network (double *v, double *flow, const long *next, const double *table, long low)
{
#pragma ncx graph
  for (int t = 0; t < 6; t++)
    {
      for (int i = 0; i < N; i++)
        flow[i] = v[next[i] - low] * 0.5 + t;
      for (int i = 0; i < N; i++)
        /* { dg-profile { here | .laid_out > 0 } .-1 { target threads } } */
        v[i] = table[((long)v[i] & 1023) + low] * 0.25 + flow[i];
    }
}

int
main (void)
{
  double *before = calloc (N, sizeof *before), *a = calloc (N, sizeof *a);
  double *b = calloc (N, sizeof *b), *x = calloc (N, sizeof *x);
  long *pick = calloc (N, sizeof *pick);
  unsigned *words = calloc (N, sizeof *words);
  const long lows[] = { 1, 1900, -2500, 1L << 33, a - before };
  look_up (b, a, 0);
  for (int k = 0; k < 5; k++)
    {
      long low = lows[k];
      for (int i = 0; i < N; i++)
        pick[i] = (i * 7 + 3) % N + low;
      gather (a, a - low, pick);
      gather (b, a - low, pick);
      double sum = relax (a - low, b - low, low);
      shift (before - low, b - low, low);
      shift (b - low, b - low, low);
      look_up (a - low, a - low, low);
      look_up_later (b, a, a - low, low);
      advance (a, x, before, 0);
      advance (a, x, a - low, low);
      advance (b, x, a - low, low);
      deposit (a - low, a, low);
      deposit (b - low, a, low);
      patch (a, a - low, low, N / 2);
      patch (b, a - low, low, N / 2);
      patch (x, x - low, low, N);
      network (b, a, pick, a - low, low);
      network (b, a, pick, x - low, low);
      rotate (a, a - low, low);
      sum += overlap (b, b - low, low) + overlap (a, a - low, low);
      for (int i = 0; i < N; i++)
        sum = sum * 0.999 + a[i] + b[i] + before[i];
      printf ("%a %u\n", sum, rare_stores (words - low, words, low));
    }
}
