/* What a correct program never sets may differ between ranks, and does not stop
   the spreading: an array that a loop writes first, padding, elements that are
   only copied, and a variable that is not used.  */
/* { dg-same-as gcc } */
/* { dg-runs ranks } */

#include <stdio.h>
#include <string.h>

enum
{
  N = 5000
};

/* The rank comes first.  */
extern int ncx_world[] __attribute__ ((weak));

static struct record
{
  char kind;
  double mass;
} records[N], copies[N];
static double cells[N], saved[N];

static __attribute__ ((noipa)) double
run (int is_scaled, double scale)
{
  double sums[N], total = 0;

  memset (sums, (int)scale, sizeof sums);
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .spread == 5 } } */
    {
      sums[i] = 0;
      for (int j = 0; j < i % 5; j++)
        sums[i] += is_scaled ? scale : j;
      copies[i] = records[i];
      saved[i] = cells[i];
    }
  for (int i = 1; i < N; i++)
    total += sums[i] + copies[i].mass + copies[i].kind + saved[i];
  return total;
}

int
main (void)
{
  int junk = ncx_world ? ncx_world[0] : 0;

  memset (records, junk, sizeof records);
  for (int i = 0; i < N; i++)
    records[i].kind = 1, records[i].mass = cells[i] = i;
  cells[0] = junk;
  for (int call = 0; call < 5; call++)
    printf ("%g\n", run (0, junk + call));
  return 0;
}
