#include <stdio.h>

long sum_of_squares (int n);

int
main (void)
{
  printf ("%ld\n", sum_of_squares (10007));
  return 0;
}
