/* A clause is advised only where it is enough, and is not plainly false.  The
   warning goes to the loop with the real obstacle.  */
/* { dg-additional-options "-fchecking" } */

#include <stdio.h>
#include <stdlib.h>

struct generator;
extern double rate (const double *constants, double x) __attribute__ ((weak));
extern double draw (struct generator *generator, double scale);
extern void push (double *x);

double
clauses (int n, double *a, double *b, int *count, const int *key,
         struct generator *generator)
{
  double s = 0, t = 0;
  long double wide = 0;
#pragma ncx parallel
  for (int i = 0; i < n; i++) /* { dg-warning "sum 's'" } */
    s += a[i], t += b[i]; /* { dg-note {parallel reduction\(\+: s, t\)'} .-1 } */
#pragma ncx parallel
  for (int i = 1; i < n; i++) /* { dg-warning "depends on another through 'a'" } */
    s += a[i] += a[i - 1]; /* { dg-bogus "reduction" .-1 } */
#pragma ncx parallel
  for (int i = 0; i < n; i++) /* { dg-warning "calls 'rate'" } */
    a[i] = rate (b, a[i]); /* { dg-note "parallel independent'" .-1 } */
#pragma ncx parallel
  for (int i = 0; i < n; i++) /* { dg-warning "calls 'draw'" } */
    a[i] = draw (generator, b[i]); /* { dg-bogus "independent" .-1 } */
#pragma ncx parallel
  for (int i = 0; i < n; i++) /* { dg-warning "'printf', whose calls must" } */
    printf ("%g\n", rate (b, a[i])); /* { dg-bogus "independent" .-1 } */
#pragma ncx parallel
  for (int i = 0; i < n; i++) /* { dg-warning "conflict through 'count'" } */
    a[i] = count[key[i]]++; /* { dg-bogus "independent" .-1 } */
#pragma ncx parallel reduction(+: wide)
  for (int i = 0; i < n; i++) /* { dg-warning "value of 'wide'" } */
    { /* { dg-note "'reduction' cannot be honoured" .-1 } */
      for (int j = 0; j < n; j++)
        b[j] *= 2;
      wide += b[i] * wide;
    }
  return s + t + wide;
}

double
blame (int n, int dimensions, double *u, double *x, double *force)
{
  double energy = 0, last = 0;
#pragma ncx parallel
  for (int t = 0; t < n; t++) /* { dg-bogus "stays sequential" } */
    for (int i = 1; i < n; i++) /* { dg-warning "value of 'last'" } */
      u[i] = last = last * u[i] + 1;
#pragma ncx parallel
  for (int i = 0; i < n; i++) /* { dg-optimized {a tail has 'energy'.*reduction\(\+: energy\)} } */
    {
      double length = 0;
      for (int d = 0; d < dimensions; d++)
        force[i * dimensions + d] = 0;
      for (int d = 0; d < dimensions; d++)
        length += x[i * dimensions + d];
      energy += length * length;
    }
  return energy;
}
