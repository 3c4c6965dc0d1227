/* A library with one parallel loop.  */

#include <stdlib.h>

long sum_of_squares (int n);

long
sum_of_squares (int n)
{
  long *square = malloc (n * sizeof *square), sum = 0;

#pragma ncx parallel
  for (int i = 0; i < n; i++)
    square[i] = (long)i * i;
  for (int i = 0; i < n; i++)
    sum += square[i];
  free (square);
  return sum;
}
