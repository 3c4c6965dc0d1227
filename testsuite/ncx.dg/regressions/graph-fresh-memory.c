/* Fresh memory differs between ranks, and a result that equalled its owner's
   old bytes did not reach the others.  */
/* { dg-same-as gcc } */
/* { dg-runs ranks } */

#include <stdio.h>
#include <stdlib.h>

enum
{
  N = 12000
};

static int peer[N];
static double x[N];

/* Each rank leaves its own part in the freed block.  */
static void
litter (void)
{
  double *scratch = malloc (N * sizeof *scratch), most = 0;
#pragma ncx parallel
  {
    for (int i = 0; i < N; i++)
      scratch[i] = i < N / 2 ? 0 : 3 + x[i] * x[i];
    for (int i = 0; i < N; i++)
      most = scratch[i] > most ? scratch[i] : most;
  }
  free (scratch);
  printf ("%a\n", most);
}

static void
print_and_free (double *spike)
{
  double sum = 0;
  for (int e = 0; e < N; e++)
    sum += spike[e];
  printf ("%a\n", sum);
  free (spike);
}

static void
always_stored (void)
{
  double *spike = malloc (N * sizeof *spike);
#pragma ncx graph
  for (int t = 0; t < 10; t++)
    {
      for (int e = 0; e < N; e++) /* { dg-profile { here | .laid_out > 30 } } */
        spike[e] = x[e] - x[peer[e]] > 0.5 ? 1 : 0;
      for (int e = 0; e < N; e++)
        x[e] = x[e] * 0.9999 + 0.00001 * spike[e];
    }
  print_and_free (spike);
}

static void
stored_in_arms (void)
{
  double *spike = malloc (N * sizeof *spike);
#pragma ncx graph
  for (int t = 0; t < 10; t++)
    {
      for (int e = 0; e < N; e++) /* { dg-profile { here | .laid_out > 8 } } */
        if (x[e] - x[peer[e]] > 0.5)
          spike[e] = 1;
        else
          spike[e] = 0;
      for (int e = 0; e < N; e++)
        x[e] = x[e] * 0.9999 + 0.00001 * spike[e];
    }
  print_and_free (spike);
}

int
main (void)
{
  for (int i = 0; i < N; i++)
    {
      peer[i] = (i + 1 + i % 5) % N;
      x[i] = i * 7919 % 100 / 100.;
    }
  for (int round = 0; round < 8; round++)
    {
      if (round < 4)
        always_stored ();
      else
        stored_in_arms ();
      litter ();
    }
}
