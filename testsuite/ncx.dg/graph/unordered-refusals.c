/* Plain C means something else, so what cannot be compiled is an error.  */

#include <stdio.h>

void unseen (void);
union pair
{
  double a[40], b;
};

int
refused (double *x, union pair *p, int n)
{
  int i = 0;
#pragma ncx graph unordered /* { dg-error "calls 'unseen'" } */
  for (int t = 0; t < n; t++)
    unseen (); /* { dg-note "here" } */
#pragma ncx graph unordered /* { dg-error "uses the result of 'printf'" } */
  for (int t = 0; t < n; t++)
    x[0] = printf ("%d", t); /* { dg-note "here" } */
#pragma ncx graph unordered /* { dg-error "one whole integer" } */
  for (int t = 0; t < n; t++)
    p[0] = p[1]; /* { dg-note "here" } */
#pragma ncx graph unordered /* { dg-error "counter 'i' is used outside" } */
  for (int t = 0; t < n; t++)
    for (i = 0; i < n; i++)
      x[i] = 0;
#pragma ncx graph unordered state(x) /* { dg-warning "the pointer itself" } */
  for (int t = 0; t < n; t++)
    x[0] = 1;
  return i;
}
