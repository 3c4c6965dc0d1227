/* A generator in another file is a lead-in, or part of the work if each trip
   has its own seed.  The launch checks each callee's note.  */
/* { dg-additional-sources "support/generators.c" } */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 threads=3" "threads=2" "ranks=2 threads=2" } */

#include <stdio.h>
#include <stdlib.h>

double draw (unsigned long *seed), draw_hidden (void), draw_visible (void);
double costly (double t);
void draw_many (int n, unsigned long *seed, double *values);
void fill (int n, unsigned long *seed, double *values);
void fill_some (int n, unsigned long *seed, double *values);
extern double visible_state;

enum
{
  N = 501,
  M = 8
};

static double y[N], values[M];

static __attribute__ ((noipa)) void
until_large (unsigned long *seed)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "a lead-in has 'draw', an exit" } */
    { /* { dg-profile { here | .parallel + .spread == 1 } .-1 } */
      double u = draw (seed);
      if (u > 0.995)
        break;
      y[i] = costly (u);
    }
}

int
main (void)
{
  unsigned long seed = 1;
  double sum = 0;
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "a lead-in has 'draw', 'draw_hidden'" } */
    { /* { dg-profile { here | .parallel + .spread == 1 } .-1 } */
      double u = draw (&seed);
      sum += costly (u + draw_hidden ());
    }
  printf ("%a %lx %a\n", sum, seed, draw_hidden ());

#pragma ncx parallel private(values)
  for (int i = 0; i < N; i++) /* { dg-optimized "private scratch is 'values', 'seed'" } */
    { /* { dg-profile { here | .parallel + .spread == 1 } .-1 } */
      seed = i;
      draw_many (M, &seed, values);
      sum += costly (values[i % M]);
    }
  printf ("%a %lx %a\n", sum, seed, values[2]);

  /* The first of these always writes the same elements, and needs no clause.  */
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .parallel + .spread == 1 } } */
    {
      seed = i;
      fill (M - 1, &seed, values);
      sum += costly (values[i % M]);
    }
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .causes[0].reason == "guard" } } */
    {
      seed = i;
      fill_some (M, &seed, values);
      sum += costly (values[i % M]);
    }
  printf ("%a %a\n", sum, values[2]);

  until_large (&seed);
  printf ("%lx %a\n", seed, y[3]);

  /* The loop itself can reach this state, so its function has no note.  */
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .causes[0].reason == "guard" } } */
    {
      double u = draw_visible ();
      sum += costly (u + visible_state);
    }
  printf ("%a\n", sum);
  return 0;
}
