/* <omp.h> describes one thread, -fopenmp is dropped, and neither its calls nor
   its locks keep a loop from running in parallel.  */
/* { dg-additional-options "-fopenmp --ncx-openmp" } */
/* { dg-runs threads ranks } */
/* { dg-prune-output "tasks run one after another" } */
/* { dg-output "^0 1 1 1 499500 1000 6765\n$" } */

#include <omp.h>
#include <stdio.h>

#ifdef _OPENMP
#error "_OPENMP is defined"
#endif

static long
fibonacci (int n)
{
  long a, b;
  if (n < 2)
    return n;
#pragma omp task shared(a) final(n < 10)
  a = fibonacci (n - 1);
#pragma omp task shared(b) untied
  b = fibonacci (n - 2);
#pragma omp taskwait
  return a + b;
}

int
main (int argc, char **argv)
{
  static long sums[64];
  long locked = 0, result;
  int wanted = 0, n = 999 + argc;
  omp_lock_t lock;
  double start = omp_get_wtime ();

  (void)argv;
  omp_init_lock (&lock);
  omp_set_num_threads (++wanted + 3);
#pragma omp parallel for
  for (int i = 0; i < n; i++) /* { dg-optimized "runs in parallel" } */
    {
      sums[omp_get_thread_num ()] += i;
      omp_set_lock (&lock);
      locked++;
      omp_unset_lock (&lock);
    }
#pragma omp parallel
#pragma omp single
  result = fibonacci (20);
  printf ("%d %d %d %d %ld %ld %ld\n", omp_get_thread_num (),
          omp_get_num_threads (), omp_get_max_threads (), wanted, sums[0],
          locked, result);
  return omp_get_wtime () < start;
}
