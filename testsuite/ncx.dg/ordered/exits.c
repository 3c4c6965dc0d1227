/* Nothing that comes after an exit may show: no store, random number, output,
   errno or floating-point flag.  */
/* { dg-same-as gcc } */
/* { dg-runs threads ranks } */
/* { dg-status 3 } */

#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum
{
  N = 2003
};

static double x[N], y[N];
static const double *rows[N];
static int picks[N];

static double
orbit (double t)
{
  for (int k = 0; k < 8; k++)
    t = sin (t) + cos (2 * t);
  return t;
}

static void
show (void)
{
  double sum = 0;
  for (int i = 0; i < N; i++)
    sum += y[i];
  printf ("%a %d %d %d\n", sum, errno, fetestexcept (FE_INVALID), rand ());
}

/* Past the one that is sought, a logarithm fails and a loop never ends.  */

static __attribute__ ((noipa)) int
search (double sought)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "past an exit are undone" { target threads } } */
    { /* { dg-profile { here | .parallel == 1 } .-1 { target threads } } */
      y[i] = orbit (rand () % 9) + log (1000.5 - i); /* { dg-warning "stays sequential" .-2 { target mpi } } */
      for (double rest = 1; rest > 0.01; rest *= i <= 1000 ? 0.5 : 1)
        y[i] += rest;
      if (orbit (x[i]) == sought)
        return i;
    }
  return -1;
}

/* It is called with no SCALE, and then leaves at once.  */

static __attribute__ ((noipa)) void
follow_rows (const int *scale)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-optimized "a lead-in has an exit" } */
    {
      if (!scale || !rows[i])
        break;
      y[i] = orbit (*rows[i] + x[*scale]);
    }
}

static double
checked (double value)
{
  if (value > 1e6)
    {
      printf ("%g is too large\n", value);
      exit (3);
    }
  return value;
}

int
main (void)
{
  for (int i = 0; i < N; i++)
    x[i] = i * 0.37, rows[i] = i < 1500 ? &x[i] : i > 1500 ? (double *)8
                                                           : 0;
  printf ("%d\n", search (orbit (x[1000])));
  show ();
  follow_rows (NULL);
  follow_rows (&(int){ 5 });
  show ();

  double sum = 0;
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .parallel + .spread == 1 } } */
    {
      y[i] = fabs (orbit (y[i]));
      sum += y[i];
      if (sum > 400)
        break;
    }
  show ();

  /* Past this one, so are the subscripts and the divisors.  */
  for (int i = 0; i < N; i++)
    picks[i] = i <= 700 ? N - 1 - i : i % 2 ? 0
                                            : -123456789;
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .parallel + .spread == 1 } } */
    {
      y[i] = orbit (x[picks[i] % (N + 1000000000)] + i / picks[i]);
      if (y[i] == orbit (x[N - 701]))
        break;
    }
  show ();

  /* Past this exit, the pointers are wild.  */
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-warning "may be left early" } */
    if (orbit (*rows[i]) == orbit (x[1499]))
      break;

  atexit (show);
  x[1234] = 1e9;
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .parallel + .spread == 1 } } */
    {
      double *own = malloc (4 * sizeof *own);
      for (int k = 0; k < 4; k++)
        own[k] = y[i] = checked (orbit (i + k) + x[i]);
      if (i % 100 == 0)
        printf ("%a\n", own[1]);
      free (own);
    }
  return 0;
}
