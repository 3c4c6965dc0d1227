/* Scratch, copies and arrays that are found apart need no log.  Each loop is
   beside a like one in which that would be wrong.  */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 threads=3" "-g -fchecking=2 threads=2" } */
/* { dg-additional-options "--ncx-report" } */

#include "support/work.h"

#include <stdlib.h>
#include <string.h>

enum
{
  N = 400,
  WIDE = 200
};

static u64 total;

/* Two rows that swap, and a last cell that is read after the loops.  */

static int
distance (const char *a, const char *b)
{
  int first[32], second[32], *old = first, *new = second;
  int n = strlen (b);
  for (int j = 0; j <= n; j++)
    old[j] = j;
  for (int i = 1; a[i - 1]; i++)
    {
      new[0] = i;
      for (int j = 1; j <= n; j++)
        {
          int gap = (old[j] < new[j - 1] ? old[j] : new[j - 1]) + 1;
          int swap = old[j - 1] + (a[i - 1] != b[j - 1]);
          new[j] = gap < swap ? gap : swap;
        }
      int *spare = old;
      old = new;
      new = spare;
    }
  return old[n];
}

static void
lines (void)
{
  char line[32];
  FILE *in = tmpfile ();
  for (int i = 0; i < N; i++)
    fprintf (in, "%llx\n", (unsigned long long)stretch (i, 2));
  rewind (in);
#pragma ncx speculate
  while (fgets (line, sizeof line, in)) /* { dg-profile { here | .guesses_kept > 300 and .logged_accesses < 40 * .guesses_kept } } */
    /* { dg-note {loop is \(L3,B2\)} .-1 } */
    total = total * 31 + distance (line, "0123456789abcdef");
}

/* A stale place would put the store far outside the scratch.  */

static void
wild (void)
{
  static long places[N + 1];
  for (int i = 1; i <= N; i++)
    places[i] = i * 37 % 4001 - 2000;
#pragma ncx speculate
  for (int i = 0; i < N; i++) /* { dg-profile { here | .guesses_kept > 0 and .logged_accesses == 0 } } */
    {
      long place = places[i];
      u64 cells[WIDE] = { 0 }; /* { dg-note "computed ahead, with no log" } */
      for (int k = 0; k < WIDE; k++)
        cells[place] += stretch (cells[k] + i, 3);
      u64 v = cells[place];
      total += v;
      if (v)
        places[i + 1] = v % WIDE;
    }
}

/* Scratch that other code of the trip fills first, and reads later.  */

static void
shared_scratch (void)
{
  u64 seed = 1;
#pragma ncx speculate
  for (int i = 0; i < N; i++) /* { dg-profile { here | .guesses_kept > 300 and .logged_accesses <= 8 * .guesses_kept } } */
    {
      u64 state[4], *p = state + 1;
      for (int k = 0; k < 4; k++)
        state[k] = seed = seed * 69069 + 1;
      for (int k = 0; k < 300; k++)
        p[k % 3] += state[(k + 2) % 4] >> 3;
      total = total * 31 + 1;
      total += state[total % 4] + *p;
    }
}

/* What an array outside the loop holds may be left for the next trip.  */

static void
lasting (void)
{
  u64 cells[WIDE] = { 0 };
#pragma ncx speculate
  for (int i = 0; i < N; i++)
    for (int k = i % 7 == 0; k < WIDE; k++) /* { dg-note "if 'cells' is scratch" } */
      cells[k] = cells[k ? k - 1 : WIDE - 1] * 3 + i; /* { dg-note "is carried" } */
  show (cells, WIDE);
}

/* The probes are left to the real loop, and the hashing still gains.  */

static void
table (void)
{
  static u64 keys[2 * N];
#pragma ncx speculate
  for (int i = 0; i < N; i++) /* { dg-profile { here | .guesses_kept > 300 and .logged_accesses == 0 } } */
    {
      u64 key = stretch (i, 1000) | 1, at = key % (2UL * N);
      while (keys[at]) /* { dg-note "run in turn, since logging" } */
        at = at ? at - 1 : 2 * N - 1;
      keys[at] = key;
    }
  show (keys, 2 * N);
}

static u64
weigh (const u64 *row, u64 v)
{
  for (int k = 0; k < WIDE; k++)
    v = v * 31 + row[k];
  return v;
}

#define SCAN(row)                                       \
  _Pragma ("ncx speculate") for (int i = 0; i < N; i++) \
  {                                                     \
    u64 v = weigh (row, i);                             \
    if (v == 7)                                         \
      break;                                            \
    out[i] = v;                                         \
  }

static __attribute__ ((noipa)) void
tables (u64 *out, const u64 *table, u64 **rows)
{
  SCAN (table + i) /* { dg-profile { here | .guesses_kept > 300 and .logged_accesses == 0 } } */
  SCAN (rows[i % 2]) /* { dg-profile { here | .guesses_kept > 300 and .logged_accesses == 0 } } */
}

static __attribute__ ((noipa)) void
overlapping (u64 *out, const u64 *table, u64 **rows)
{
  SCAN (table) /* { dg-profile { here | .guesses_kept > 100 and .logged_accesses > 100 * .guesses_kept } } */
  SCAN (rows[i % 2]) /* { dg-profile { here | .guesses_kept > 100 and .logged_accesses > 100 * .guesses_kept } } */
}

int
main (void)
{
  lines ();
  wild ();
  shared_scratch ();
  lasting ();
  table ();
  u64 *a = calloc (N + WIDE, sizeof *a), *b = calloc (N + WIDE, sizeof *b);
  for (int i = 0; i < N + WIDE; i++)
    b[i] = i;
  tables (a, b, (u64 *[]){ b, b + 9 });
  overlapping (a, a + 5, (u64 *[]){ b, a });
  show (a, N);
  show (&total, 1);
}
