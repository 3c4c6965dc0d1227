/* Each refusal names its cause, and points at both accesses.  */

extern void unseen (double *);

void
run (int n, double *a, double *b, const int *to, volatile int *port)
{
  double t;
#pragma ncx parallel
  for (int i = 1; i < n; i++) /* { dg-warning "depends on another through 'a'" } */
    {
      double before = a[i - 1]; /* { dg-note "'a' is read here" } */
      a[i] += before; /* { dg-note "'a' is written here" } */
    }
#pragma ncx parallel
  for (int i = 1; i < n; i++) /* { dg-optimized "runs in parallel" } */
    a[i] += b[i - 1];
#pragma ncx parallel independent
  for (int i = 1; i < n; i++) /* { dg-warning "depends on another" } */
    a[i] += a[i - 1];
#pragma ncx parallel
  for (int i = 0; i < n; i++) /* { dg-warning "may conflict through 'a'" } */
    a[to[i] / 2] = b[i]; /* { dg-note "ncx parallel independent" .-1 } */
#pragma ncx parallel
  for (int i = 0; i < n; i++) /* { dg-warning "may conflict through 'a'" } */
    a[to[i]] += b[i]; /* { dg-note "reduction" .-1 } */
#pragma ncx parallel
  for (int i = 0; i < n; i++) /* { dg-warning "calls 'unseen'" } */
    unseen (a); /* { dg-note "the call is here" } */
#pragma ncx parallel
  for (int i = 0; i < n; i++) /* { dg-optimized "'unseen' must have been compiled by NCX" } */
    unseen (&a[i]);
#pragma ncx parallel independent
  for (int i = 0; i < n; i++) /* { dg-optimized "on trust" } */
    unseen (&a[i]);
#pragma ncx parallel independent
  for (int i = 0; i < n; i++) /* { dg-optimized "private scratch is 't'" } */
    {
      unseen (&t);
      a[i] = t;
    }
#pragma ncx parallel
  for (int i = 0; i < n; i++) /* { dg-warning "a volatile access" } */
    a[i] = *port;
#pragma ncx parallel
  {
#pragma ncx serial
    for (int i = 1; i < n; i++) /* { dg-missed "marked serial" } */
      a[i] += a[i - 1];
  }
}
