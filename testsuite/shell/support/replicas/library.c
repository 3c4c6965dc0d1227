/* Code without hooks: a shared library that has the program's main.  */

#include "library.h"

#include <stdio.h>
#include <stdlib.h>

double *
library_allocate (void)
{
  return aligned_alloc (64, N * sizeof (double));
}

void
library_free (double *values)
{
  free (values);
}

void
library_fail (jmp_buf handler)
{
  longjmp (handler, 1);
}

static double
sum (const double *values)
{
  double total = 0;

  for (int i = 0; i < N; i++)
    total += values[i];
  return total;
}

double
library_call (void (*step) (double *), double *values)
{
  step (values);
  step (values);
  return sum (values);
}

int
main (void)
{
  for (int round = 0; round < 2; round++)
    {
      double *values = compute ();
      printf ("%.0f\n", sum (values));
      library_free (values);
    }
  return 0;
}
