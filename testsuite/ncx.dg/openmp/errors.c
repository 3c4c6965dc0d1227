/* What has no meaning on one thread, or is no OpenMP at all.  */
/* { dg-additional-options "--ncx-openmp" } */

void
f (int *a, long event)
{
#pragma omp task detach(event) /* { dg-error "no meaning on one thread" } */
  a[0] = 1;
#pragma omp error message("stop") /* { dg-error "reached: stop" } */
#pragma omp paralel for /* { dg-warning "unknown OpenMP" } */
  a[1] = 1;
#pragma omp parallel private(a /* { dg-error "expected" } */
  a[2] = 1;
}
