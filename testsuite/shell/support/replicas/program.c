/* Loops whose results go to library.c.  */

#include "library.h"

#include <stdio.h>

static void
step (double *values)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++)
    values[i] += i;
}

double *
compute (void)
{
  static jmp_buf handler;

  if (!setjmp (handler))
    library_fail (handler);

  double *values = library_allocate ();
#pragma ncx field(values[:N])
#pragma ncx parallel
  for (int i = 0; i < N; i++)
    values[i] = 1;
  printf ("%.0f\n", library_call (step, values));
  step (values);
  return values;
}
