/* Pending nests run before anything could tell that they have not.  */
/* { dg-same-as gcc } */
/* { dg-additional-options "-frounding-math -lm" } */
/* { dg-runs ranks } */

#include <fenv.h>
#include <stdlib.h>
#include <string.h>

#include "support/hash.h"

enum
{
  N = 600
};
static double *u, *v;

static void
steps (int count, const double *weights)
{
  for (int t = 0; t < count; t++)
    {
      double *to = v, *from = u;
#pragma ncx parallel
      for (int i = 1; i < N - 1; i++)
        to[i] = (from[i - 1] + from[i + 1]) / 3 + weights[i] * from[i];
      u = to, v = from;
    }
}

__attribute__ ((noinline)) static void
steps_from_stack (double weight)
{
  double weights[N];
  for (int i = 0; i < N; i++)
    weights[i] = weight + i / 9e3;
  steps (2, weights);
}

static void
sieve (int n)
{
  char *prime = malloc (n);
  int count = 0;
#pragma ncx field(prime[:n])
#pragma ncx parallel
  {
    for (int i = 0; i < n; i++)
      prime[i] = i >= 2;
    for (int p = 2; p * p < n; p++)
      if (prime[p])
        for (int i = p * p; i < n; i += p) /* { dg-profile { here | .spread == 34 and .messages == 0 } } */
          prime[i] = 0;
    for (int i = 0; i < n; i++)
      count += prime[i];
  }
  printf ("%d primes\n", count);
  free (prime);
}

int
main (void)
{
  double *weights = calloc (N, sizeof *weights), copy[N];
  u = calloc (N, sizeof *u), v = calloc (N, sizeof *v);
#pragma ncx field(u[:N], v[:N], weights[:N])

  for (int t = 0; t < 5; t++)
    {
      u[N / 2 + t] += 1; /* A store to what pending nests read and write.  */
      steps (3, weights);
      weights[N / 2 - t] = 0.25; /* And to what they only read.  */
    }
  steps (3, weights);
  memcpy (copy, u, sizeof copy);
  print_hash ("copy", copy, sizeof copy);
  steps (3, weights);
  memset (weights + 290, 0, 40 * sizeof *weights);
  steps_from_stack (0.1);
  steps_from_stack (0.2);

  steps (2, weights);
  fesetround (FE_UPWARD);
  steps (2, weights);
  fesetround (FE_TONEAREST);
  printf ("%a\n", u[N / 2]);

  steps (2, weights);
  feclearexcept (FE_ALL_EXCEPT);
  printf ("%d", !fetestexcept (FE_INEXACT));
  steps (2, weights);
  printf ("%d\n", !fetestexcept (FE_INEXACT));

  steps (2, weights);
#pragma ncx once
  printf ("%a\n", u[N / 2 + 1]);

  double *brief = calloc (N, sizeof *brief);
  brief[N / 2] = 0.5;
  steps (3, brief);
  free (brief);
  steps (3, weights);
  u = realloc (u, 2 * N * sizeof *u);
  print_hash ("u", u, N * sizeof *u);
  sieve (20000);
  steps (3, weights);
  return 0;
}
