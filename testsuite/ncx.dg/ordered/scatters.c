/* Each element gets its terms in order, from whichever owner has it.  */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 threads=3" "threads=2" "threads=64" ranks } */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum
{
  N = 4001,
  NEAR = 5
};

static struct
{
  double place, force;
} atoms[N];
static int partner[N][NEAR];
static float density[N];
static short visits[N];

static double
wave (double t)
{
  return sin (t) * exp (cos (3 * t)) + atan (t);
}

static void
show (void)
{
  double sum = 0;
  for (int i = 0; i < N; i++)
    sum = sum / 2 + atoms[i].force + density[i] + visits[i];
  printf ("%a\n", sum);
}

int
main (void)
{
  for (int i = 0; i < N; i++)
    for (int k = 0; k < NEAR; k++)
      atoms[i].place = i * 0.37, partner[i][k] = (i + rand () % 40) % N;

  double energy = 0;
  float rough = 0;
  int repelled = 0;
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "owners add to 'atoms..\.force', 'density', 'visits'" } */
    /* { dg-profile { here | .parallel + .spread == 1 } .-1 } */
    /* No owner has more than twice its share.  */
    /* { dg-profile { here | .scattered > 40000 and .busiest_owner * ($threads / 2 | floor) <= 2 * .scattered } .-3 { target threads } } */
    for (int k = 0; k < NEAR; k++)
      {
        int j = partner[i][k];
        double pull = wave (atoms[i].place - atoms[j].place) + wave (j);
        atoms[i].force += pull;
        atoms[j].force -= pull;
        density[j] += pull * pull;
        energy -= pull;
        rough += pull;
        if (pull < 0)
          repelled++, visits[j]--;
      }
  printf ("%a %a %d\n", energy, rough, repelled);
  show ();

  /* The loop looks at what it adds to, so that is for a tail.  */
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "a tail has .*'density'" } */
    {
      int j = partner[i][0];
      density[j] += wave (i) + wave (j);
      energy += density[partner[i][1]];
    }
  show ();

  /* Subtracting a NaN keeps its sign.  */
  double lost = 0;
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .parallel + .spread == 1 } } */
    lost -= i == 7 ? NAN : wave (i);
  printf ("%a %f\n", energy, lost);
  return 0;
}
