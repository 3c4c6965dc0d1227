/* A few elements that are read in every step are all that travels, in about
   one message from each rank, whether the loop that reads them is sequential,
   has subscripts that cannot be bounded, or has a table.  -ffast-math makes the
   choices of the runtime repeat.  */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=2 threads=1 NCX_MIN_WORK= -ffast-math" } */

#include <stdio.h>
#include <stdlib.h>

enum
{
  N = 1 << 20,
  PROBES = 40,
  STEPS = 30
};

static long a[N], b[N], c[N];
#pragma ncx field(a[:N], b[:N], c[:N])

static double place[PROBES];
static int table[PROBES];
static long seen[STEPS][PROBES];

static __attribute__ ((noipa)) void
step (int t, int probes)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++)
    /* { dg-profile { here | .spread == 30 } .-1 } */
    {
      a[i] += i % 7;
      b[i] += i % 11;
      c[i] += i % 13;
    }
  for (int p = 0; p < probes; p++)
    seen[t][p] = a[table[p]] + a[table[p] + 1];
#pragma ncx parallel
  for (int p = 0; p < probes; p++)
    /* { dg-profile { here | .unspread_small == 30 and .bytes < 1000 } .-1 } */
    seen[t][p] += b[(int)place[p]];
#pragma ncx parallel
  for (int p = 0; p < probes; p++)
    /* { dg-profile { here | .bytes < 30 * (40 * 8 + 200) } .-1 } */
    seen[t][p] += c[table[p]];
}

/* The first step takes a message for each element, and reads ahead.
   { dg-profile { .lines[] | select(.line == 0) | .bytes < 30 * 40 * 24 + 80000 } }
   { dg-profile { .lines[] | select(.line == 0) | .messages < 30 * 2 * 2 + 40 * 3 } } */

int
main (void)
{
  long hash = 0;

  for (int p = 0; p < PROBES; p++)
    place[p] = table[p] = (int)((p * p * 7919L + p * 104729L) % (N - 1));
  for (int t = 0; t < STEPS; t++)
    step (t, PROBES);
  for (int t = 0; t < STEPS; t++)
    for (int p = 0; p < PROBES; p++)
      hash = hash % 1000003 * 31 + seen[t][p];
  printf ("%ld\n", hash);
  return 0;
}
