/* `independent' waives nothing that is recognised without it.  */
/* { dg-same-as gcc } */
/* { dg-runs threads=3 } */

#include <stdio.h>
#include <stdlib.h>

enum
{
  N = 4000
};
static int key[N], count[26];
static long double weight[26];

static int
roll (int times)
{
  return times ? rand () % 6 + roll (times - 1) : 0;
}

int
main (void)
{
#pragma ncx parallel independent
  for (int i = 0; i < N; i++) /* { dg-warning "'rand', whose calls must" } */
    key[i] = roll (3);
#pragma ncx parallel independent
  for (int i = 0; i < N; i++) /* { dg-optimized "'count' is a sum" } */
    count[key[i]]++; /* { dg-profile { here | .parallel == 1 } .-1 } */
#pragma ncx parallel independent reduction(+: weight)
  for (int i = 0; i < N; i++) /* { dg-warning "through 'weight'" } */
    weight[key[i]] = weight[key[i]] / 2 + i;
#pragma ncx parallel independent
  for (int i = 0; i < 26; i++) /* { dg-warning "'fprintf', whose calls must" } */
    fprintf (stdout, "%d %Lg\n", count[i], weight[i]);
}
