/* A sum behind a pointer is stored after the kernel, in valid GIMPLE.  */
/* { dg-same-as gcc } */
/* { dg-additional-options "-fchecking=2" } */

#include <stdio.h>
#include <stdlib.h>

int
main (void)
{
  int *sum = calloc (1, sizeof *sum);
#pragma ncx parallel
  for (int i = 0; i < 100; i++) /* { dg-optimized "runs in parallel" } */
    *sum += i;
  printf ("%d\n", *sum);
}
