/* Every step brings the potentials to all ranks, so spreading the update loses.
   Each rank then runs its stages alone, for the sake of their strips.  */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=2 threads=1 NCX_MIN_WORK=" } */

#include <math.h>
#include <stdio.h>

enum
{
  N = 20000,
  STEPS = 1000
};

static double v[N];
static int fired[N];

int
main (void)
{
  long total = 0;
  for (int i = 0; i < N; i++)
    v[i] = i % 89 / 90.0;
  for (int t = 0; t < STEPS; t++)
    {
      int count = 0;
#pragma ncx parallel
      for (int i = 0; i < N; i++)
        /* { dg-profile { here | .in_place <= .unspread_losing and .in_place >= .unspread_losing / 4 } .-1 } */
        {
          v[i] += 0.001 * (1 + i % 10) + 0.01 * exp (v[i] - 1);
          if (v[i] > 1)
            {
              v[i] = 0;
              fired[count++] = i;
            }
        }
      for (int f = 0; f < count; f++)
        v[fired[f] * 7919L % N] += 0.02;
      total += count;
    }
  printf ("%ld %a %a\n", total, v[0], v[N - 1]);
  return 0;
}
