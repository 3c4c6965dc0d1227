/* A function with two versions gets gcc's warnings, and no others.  */
/* { dg-do link } */
/* { dg-options "-O2 -g -Wall -fchecking --ncx-target=mpi" } */

#include <stdio.h>
#include <stdlib.h>

double a[100];

__attribute__ ((weak)) void
note (int number)
{
  printf ("%d\n", number);
}

void
wrong (int n)
{
  int last; /* { dg-note "was declared here" } */
  for (int i = 0; i < n; i++)
    if (a[i] > 0)
      last = rand ();
  note (n);
  note (last); /* { dg-warning "may be used uninitialized" } */
}

void
right (int n)
{
  int x;
  if (a[n] > 0 && n > 3)
    x = rand ();
  else if (n > 3)
    x = 1;
  note (n);
  if (n > 3)
    note (x);
}

int
main (int argc, char **argv __attribute__ ((unused)))
{
  wrong (argc);
  right (argc);
}
