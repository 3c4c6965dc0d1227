/* A sparse matrix whose arrays are fields stays spread, also if they are
   static and come as pointers.  A product sends only the borders of its
   vector, and its plan stands until a table is written, whatever else comes
   and goes.  */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=3 threads=1" "ranks=4 threads=2 --ncx-disable=defer" } */

#include <stdio.h>
#include <stdlib.h>

enum
{
  N = 12 << 10,
  WIDTH = 8,
  ENTRIES = N * WIDTH,
  STEPS = 20
};

static int start[N + 1], column[ENTRIES];
static unsigned long value[ENTRIES], x[N], y[N];
#pragma ncx field(start[:N + 1], column[:ENTRIES], value[:ENTRIES])
#pragma ncx field(x[:N], y[:N])

static __attribute__ ((noipa)) void
multiply (int n, const int *first, const int *col, const unsigned long *val,
          const unsigned long *from, unsigned long *to)
{
#pragma ncx parallel
  for (int i = 0; i < n; i++)
    /* { dg-profile { here | .spread == 20 and .plans == 2 and .gathers == 0 } .-1 } */
    /* { dg-profile { here | .bytes < $ranks * (20 * 60 + 2 * 2000) } .-2 } */
    {
      unsigned long sum = 0;
      for (int k = first[i]; k < first[i + 1]; k++)
        sum += val[k] * from[col[k]];
      to[i] = sum;
    }
}

/* An array that is spread and then freed, in every step.  */

static __attribute__ ((noipa)) void
update (int n)
{
  unsigned long *scratch = malloc (n * sizeof *scratch);

#pragma ncx parallel
  {
    for (int i = 0; i < n; i++)
      scratch[i] = y[i] % 1009;
    for (int i = 0; i < n; i++)
      x[i] += scratch[i];
  }
  free (scratch);
}

/* Rows overlap once a start falls, here where one rank's part ends.  */

static __attribute__ ((noipa)) void
scale (void)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++)
    /* { dg-profile { here | .calls == 2 and .spread == 1 and (.causes | length) == 1 } .-1 } */
    for (int k = start[i]; k < start[i + 1]; k++)
      value[k] = 3 * value[k] + i;
}

int
main (void)
{
  unsigned long hash = 0;

#pragma ncx parallel
  {
    for (int i = 0; i <= N; i++)
      start[i] = i * WIDTH + (i % 2 ? i % 7 - 3 : 0);
    for (int i = 0; i < N; i++)
      /* { dg-profile { here | .spread == 1 and .bytes < $ranks * 1000 } .-1 } */
      for (int k = start[i]; k < start[i + 1]; k++)
        {
          column[k] = (i + k % 5 - 2 + N) % N;
          value[k] = k % 11;
        }
    for (int i = 0; i < N; i++)
      x[i] = i;
  }
  for (int t = 0; t < STEPS; t++)
    {
      if (t == STEPS / 2)
        column[ENTRIES - 20] = N / 3 + 100;
      multiply (N, start, column, value, x, y);
      update (N);
    }
  scale ();
  start[N / 3 + 1] -= 2 * WIDTH;
  scale ();
#pragma ncx parallel
  for (int i = 0; i < N; i++)
    hash += (x[i] + value[i * WIDTH]) * (i + 1);
  printf ("%lu\n", hash);
  return 0;
}
