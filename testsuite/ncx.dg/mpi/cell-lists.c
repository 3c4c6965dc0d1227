/* Cells of fixed capacity run at their homes, and only the slots in use of the
   cells at a border travel.  The counts are a field too, and change once.  */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=2 threads=2" "ranks=4 threads=1" } */

#include <stdio.h>
#include <stdlib.h>

enum
{
  CAP = 64,
  STEPS = 20
};

static __attribute__ ((noipa)) void
step (int cells, const int *count, long (*at)[3], long (*push)[3])
{
#pragma ncx parallel
  for (int b = 0; b < cells; b++)
    /* Two cells of at most 4 particles, whose first coordinate is read.
       { dg-profile { here | .spread == 20 and .plans == 2 } .-2 }
       { dg-profile { here | .bytes < $ranks * (20 * (2 * 4 * 8 + 2) + 2 * 1000) } .-3 } */
    for (int d = -1; d <= 1; d++)
      {
        int other = (b + d + cells) % cells;
        for (int k = 0; k < count[b]; k++)
          for (int m = 0; m < count[other]; m++)
            push[b * CAP + k][0]
                += (at[b * CAP + k][0] - at[other * CAP + m][0]) % 17;
      }
#pragma ncx parallel
  for (int b = 0; b < cells; b++)
    /* { dg-profile { here | .spread == 20 and .bytes < $ranks * 300 } .-1 } */
    for (int k = 0; k < count[b]; k++)
      for (int c = 0; c < 3; c++)
        at[b * CAP + k][c] += push[b * CAP + k][0] + c;
}

int
main (void)
{
  int cells = 1001, *count = malloc (cells * sizeof *count);
  long (*at)[3] = malloc (cells * CAP * sizeof *at);
  long (*push)[3] = calloc (cells * CAP, sizeof *push);
  long hash = 0;
#pragma ncx field(count[:cells], at[:cells][:CAP][:3], push[:cells][:CAP][:])

#pragma ncx parallel
  for (int i = 0; i < cells * CAP; i++)
    for (int c = 0; c < 3; c++)
      at[i][c] = i % 101 + c;
  for (int t = 0; t < STEPS; t++)
    {
      if (t % (STEPS / 2) == 0)
#pragma ncx parallel
        for (int b = 0; b < cells; b++)
          count[b] = (b + t + 1) % 5;
      step (cells, count, at, push);
    }
#pragma ncx parallel
  for (int i = 0; i < cells * CAP; i++)
    hash += at[i][0] * (i % 7) + at[i][2];
  printf ("%ld\n", hash);
  return 0;
}
