/* Whatever looks at the data of waiting nests sees what it would in order.  */
/* { dg-same-as gcc } */
/* { dg-additional-sources "support/peek.c" } */
/* { dg-runs "-O0 threads=2" "threads=3" } */

#include <stdlib.h>
#include <string.h>

#include "../mpi/support/hash.h"

enum
{
  N = 4000
};
extern unsigned *watched;
unsigned peek (int index);

static unsigned u[N], v[N], gain = 3;
static int order[N];
static struct triple
{
  unsigned at[3];
} copy;

static void
show (void)
{
  print_hash ("u", u, sizeof u);
}

/* One use of the data in each step.  */

static unsigned
observe (unsigned *to, unsigned *from, const unsigned *scale, int stride)
{
  unsigned seen = 0;
#pragma ncx parallel
  for (int t = 0; t < 48; t++)
    {
      for (int i = 1; i < N - 1; i++) /* { dg-profile { here | .queued >= 48 and .tiled > 24 } } */
        to[i] = from[i - 1] * scale[i % 2] + from[i + 1] / 2;
      unsigned *old = from;
      from = to, to = old;

      switch (t % 3 ? -1 : t / 3)
        {
        case 1:
          seen += u[N / 2] + ((unsigned char *)v)[N];
          break;
        case 2:
          seen += from[2] + from[N - 3];
          from[N - 2] = to[1] = seen;
          break;
        case 3:
          seen += peek (N / 3);
          break;
        case 4:
          copy = *(struct triple *)&from[N / 2];
          seen += copy.at[1];
          break;
        case 5:
          memcpy (&seen, &from[N / 4], sizeof seen);
          break;
        case 6:
          memmove (from + 1, from + 700, stride * stride * 800);
          break;
        case 7:
          seen += memcmp (from + 900, to + 900, 8) > 0;
          break;
        case 8:
          ((unsigned *)scale)[1] += 2;
          break;
        case 9:
          seen += *(volatile unsigned *)&from[N / 2];
          break;
        case 10:
          seen += __atomic_fetch_add (&from[N / 2], 1, __ATOMIC_RELAXED);
          break;
        case 11:
#pragma ncx serial
          for (int i = 1; i < N; i++)
            from[i] += from[i - 1] / 2;
          break;
        case 12: /* The launch counts no trips, but the loop has them.  */
          for (int i = N - 1; (unsigned)i < N; i += stride)
            from[i] ^= i;
          break;
        case 13: /* The bound is waiting to be written.  */
          for (unsigned i = 0; i < from[N / 2] % 900; i++)
            to[i] += i;
          break;
        case 14:
          for (int i = 0; i < N; i++)
            seen += from[i] >> 9;
          break;
        case 15: /* The safety test fails.  */
          for (int i = 1; i < N - 1; i++)
            from[i] += (stride < 0 ? from : to)[i - 1] / 2;
          break;
        }
    }
  return seen;
}

/* What the nests read is gone or changed before they would have run.  */

static void
brief_inputs (int count)
{
#pragma ncx parallel
  for (int t = 0; t < 6; t++)
    {
      if (t % 3 == 0)
        {
          unsigned fixed[2] = { t + 3, t + 5 };
          for (int i = 0; i < N; i++) /* { dg-profile { here | .queued == 2 } } */
            u[i] += v[i] * fixed[i % 2];
        }
      else if (t % 3 == 1)
        {
          unsigned sized[count];
          sized[0] = t, sized[count - 1] = 7;
          for (int i = 0; i < N; i++) /* { dg-profile { here | .queued == 2 } } */
            v[i] += u[i] * sized[i % 2];
        }
      else
        {
          unsigned other[2] = { gain, t };
          for (int i = 0; i < N; i++) /* { dg-profile { here | .queued == 2 } } */
            u[i] ^= v[i] * other[i % 2] + gain;
        }
      gain += 2;
    }
}

/* The subscripts of one nest are the results of another.  */

static void
permute (void)
{
#pragma ncx parallel
  for (int t = 1; t < 5; t++)
    {
      for (int i = 0; i < N; i++) /* { dg-profile { here | .queued == 4 } } */
        order[i] = t % 2 ? (i + 999 * t) % N : i / 2;
      for (int i = 0; i < N; i++)
        u[i] = v[order[i]] + t;
      for (int i = 0; i < N; i++)
        v[i] += u[order[N - 1 - i]];
    }
}

static void
leave (unsigned *to, unsigned *from)
{
#pragma ncx parallel
  for (int t = 0;; t++)
    {
      for (int i = 1; i < N; i++) /* { dg-profile { here | .tiled == 6 } } */
        to[i] += from[i - 1] / 2;
      if (t == 5)
        exit (0);
      unsigned *old = from;
      from = to, to = old;
    }
}

int
main (int argc, char **argv)
{
  unsigned scale[2] = { 3, 5 };
  for (int i = 0; i < N; i++)
    u[i] = i * i * 2654435761u, v[i] = i;
  watched = v;
  printf ("%u\n", observe (u, v, scale, -argc));
  show ();
  brief_inputs (argc + 1);
  show ();
  permute ();
  show ();
  atexit (show);
  leave (u, v);
}
