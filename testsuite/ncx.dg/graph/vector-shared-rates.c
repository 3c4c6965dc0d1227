/* A model as exporters write it: all cells use one `rates' and one `variables'
   array, mostly at constant subscripts.  Both are scratch.  */
/* { dg-same-as gcc } */
/* { dg-runs "threads=3 NCX_STRICT=1" "ranks=2 threads=1" } */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum
{
  STATES = 20,
  CELLS = 101
};

/* clang-format off */
#define FOUR(each, k) each (k) each ((k) + 1) each ((k) + 2) each ((k) + 3)
#define ALL(each) \
  FOUR (each, 0) FOUR (each, 4) FOUR (each, 8) FOUR (each, 12) FOUR (each, 16)
#define VARIABLE(k) variables[k] = y[k] / ((k) + 2) + y[((k) + 3) % STATES];
#define RATE(k) rates[k] = exp (-variables[k]) - y[k] * variables[19 - (k)];

static void
compute_rates (const double *y, double *rates, double *variables)
{
  ALL (VARIABLE) ALL (RATE)
}
/* clang-format on */

int
main (void)
{
  double *states = malloc (sizeof (double[CELLS][STATES]));
  double *rates = malloc (sizeof (double[STATES]));
  double *variables = malloc (sizeof (double[STATES]));
  for (int i = 0; i < CELLS * STATES; i++)
    states[i] = i % 17 * 0.1;
#pragma ncx parallel
  for (long i = 0; i < CELLS; i++) /* { dg-optimized "'rates' is private scratch" } */
    /* { dg-optimized "several iterations at a time" .-1 } */
    /* { dg-profile { [here | .parallel + .spread] | add > 0 } .-2 } */
    {
      double *y = states + i * STATES;
      compute_rates (y, rates, variables);
      for (int k = 0; k < STATES; k++)
        y[k] += 0.01 * rates[k];
    }

  static int next[CELLS];
  static double gap[CELLS];
  for (int i = 0; i < CELLS; i++)
    next[i] = (7 * i + 1) % CELLS;
#pragma ncx graph
  for (int t = 0; t < 3; t++)
    {
      for (long i = 0; i < CELLS; i++) /* { dg-bogus "layout" { target threads } } */
        gap[i] = states[(long)next[i] * STATES];
      for (long i = 0; i < CELLS; i++) /* { dg-optimized "several iterations at a time" { target threads } } */
        {
          double *y = states + i * STATES;
          compute_rates (y, rates, variables);
          for (int k = 0; k < STATES; k++)
            y[k] += 0.01 * (rates[k] + gap[i]);
        }
    }
  for (int i = 0; i < CELLS * STATES; i += 7)
    printf ("%a %a %a\n", states[i], rates[i % STATES], variables[i % STATES]);
  free (states);
  free (rates);
  free (variables);
  return 0;
}
