/* On ranks, runs of trips are long where short ones would send much: to a sum
   over an array that is spread, and with the target of a scatter whose inner
   loops have unknown lengths.  */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=2 threads=1 NCX_MIN_WORK=" } */

#include <math.h>
#include <stdio.h>

enum
{
  N = 1 << 21,
  CELLS = 256,
  SLOTS = 64
};

static double a[N], force[CELLS * SLOTS];
static int count[CELLS], neighbour[CELLS];

static __attribute__ ((noipa)) void
push (void)
{
#pragma ncx parallel
  for (int c = 0; c < CELLS; c++) /* { dg-profile { here | .spread == 1 and .messages < 100 } } */
    for (int i = 0; i < count[c]; i++)
      for (int j = 0; j < count[neighbour[c]]; j++)
        for (int k = 0; k < count[j]; k++)
          force[(neighbour[c] * SLOTS + j * k) % (CELLS * SLOTS)]
              += 1.0 / (1 + c + i + j + k);
}

int
main (void)
{
  double sum = 0;

#pragma ncx parallel
  for (int i = 0; i < N; i++)
    a[i] = 1.0 / (i + 1);
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .spread == 1 and .bytes < 100000 } } */
    sum += sqrt (a[i]) / (1 + a[i]) / (2 + a[i]);

  for (int c = 0; c < CELLS; c++)
    {
      count[c] = 3 + c % 5;
      neighbour[c] = c * 37 % CELLS;
    }
  push ();
  printf ("%a %a %a\n", sum, force[2], force[37 * SLOTS + 4]);
}
