/* Ranks never mix different data.  Where they differ in what a loop certainly
   uses, rank 0 goes on alone, with what the others have computed so far.  */
/* { dg-runs "ranks=3 HOW=argument" "ranks=3 HOW=element" "ranks=2 HOW=stack" } */
/* { dg-output "^0 wrong\n$" } */
/* { dg-stderr {^ncx: note: rank 0 goes on alone after .*mismatch.c:27: [^\n]*\n$} } */
/* { dg-status 3 } */

#include <stdio.h>
#include <stdlib.h>

enum
{
  N = 20000
};

extern int ncx_world[]; /* The rank comes first.  */

static double in[N], out[N], kept[N];
#pragma ncx field(kept[:N])

static int
scale (const double *weights, int first)
{
  int wrong = 0;

#pragma ncx parallel
  for (int i = first; i < N; i++) /* { dg-profile { here | .spread == 3 } } */
    out[i] = 2 * in[i] + weights[i], kept[i]++;
  for (int i = 0; i < N; i++)
    wrong += out[i] != 2 * in[i] + weights[i];
  return wrong;
}

int
main (void)
{
  char how = *getenv ("HOW");
  double weights[N];
  int wrong = 0;

  for (int i = 0; i < N; i++)
    in[i] = weights[i] = i;
  for (int call = 1; call <= 5; call++)
    {
      int seed = call == 4 ? ncx_world[0] : 0;
      in[N - call] += how == 'e' ? seed : 0;
      weights[N - call] += how == 's' ? seed : 0;
      wrong += scale (weights, how == 'a' ? seed : 0);
    }
  for (int i = 0; i < N; i++)
    wrong += kept[i] != 5;
  printf ("%d wrong\n", wrong);
  return 3;
}
