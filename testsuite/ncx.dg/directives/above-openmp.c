/* A directive above an OpenMP construct is not dropped in silence.  */
/* { dg-additional-options "-fopenmp" } */

void
fill (int n, double *a)
{
#pragma ncx parallel /* { dg-warning "no effect on the loops of an OpenMP" } */
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    a[i] = i;
#pragma ncx parallel
  for (int i = 0; i < n; i++) /* { dg-optimized "runs in parallel" } */
    a[i] *= 2;
}
