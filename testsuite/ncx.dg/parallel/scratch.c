/* Scratch that a trace or a clause makes private, and calls that touch only
   what they are given.  */
/* { dg-same-as gcc } */
/* { dg-runs "threads=3" "-O0 threads=2" "ranks=2 threads=1" } */

#include <stdlib.h>
#include <string.h>

#include "support/digest.h"

enum
{
  N = 23,
  M = 8
};

static unsigned in[N][M], out[N], store[2][M], rows[N][M];

/* With a FIRST of 1, element 0 passes from trip to trip.  */

__attribute__ ((noipa)) static void
swapped (unsigned *ping, unsigned *pong, int m, int first)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .calls == 3 and .parallel == 1 } { target threads } } */
    {
      unsigned *from = ping, *to = pong;
#pragma ncx serial
      for (int k = first; k < m; k++)
        ping[k] = in[i][k];
#pragma ncx serial
      for (int step = 1; step < m; step *= 2)
        {
          for (int k = 0; k < m; k++)
            to[k] = from[k] + 3 * from[(k + step) % m];
          unsigned *old = from;
          from = to;
          to = old;
        }
      out[i] += from[1] + (from == ping);
    }
}

/* The first element is a sentinel that the loop only reads.  */

__attribute__ ((noipa)) static void
named (unsigned *list, int m)
{
  unsigned last = 0;
#pragma ncx parallel private(list[:m], last)
  for (int i = 0; i < N; i++) /* { dg-profile { here | .parallel == 1 } { target threads } } */
    {
      int count = 1;
      for (int k = 1; k < m; k++)
        if (k == 1 || in[i][k] % 3)
          last = list[count++] = in[i][k];
      while (count--)
        out[i] = 5 * out[i] + list[count] + last;
    }
}

static void
guarded (int m)
{
  unsigned *block = malloc (m * sizeof *block);
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "runs in parallel.*private scratch" } */
    if (out[i] % 3)
      {
        for (int k = 0; k < m; k++)
          block[k] = in[i][k] + i;
        for (int k = 0; k < m; k++)
          out[i] += k * block[m - 1 - k];
      }
  free (block);
}

static void
bins (int count)
{
  unsigned *bin = calloc (count, sizeof *bin);
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .parallel == 1 } { target threads } } */
    bin[(int)(out[i] * 0x1p-32 * count)]++;
  show ("bins", bin, count * sizeof *bin);
  free (bin);
}

static void
digits (unsigned x, unsigned *sum)
{
  if (x >= 10)
    digits (x / 10, sum);
  sum[1] += x % 10;
}

static int
ascending (const void *a, const void *b)
{
  return (*(const unsigned *)a > *(const unsigned *)b)
         - (*(const unsigned *)a < *(const unsigned *)b);
}

static void
calls (void)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .parallel == 1 } { target threads } } */
    {
      char text[32];
      unsigned seed = i;
      snprintf (text, sizeof text, "x=%d", rand_r (&seed));
      memcpy (rows[i], in[i], sizeof rows[i]);
      digits (atoi (strchr (text, '=') + 1), rows[i]);
      qsort (rows[i], M, sizeof rows[i][0], ascending);
    }
#pragma ncx parallel
  for (int i = 0; i < N - 1; i++) /* { dg-warning "stays sequential" } */
    digits (out[i], &out[i]);
}

int
main (void)
{
  for (int i = 0; i < N * M; i++)
    in[i / M][i % M] = i * 2654435761U;
  swapped (store[0], store[1], M, 0);
  swapped (store[0], store[1], M, 1);
  swapped (store[0], store[0] + 3, M, 0);
  SHOW (store);
  named (store[1], M);
  SHOW (store);
  guarded (M);
  bins (7);
  calls ();
  SHOW (out);
  SHOW (rows);
}
