/* Loops as OpenMP programs write them run in parallel, with the bytes of the
   sequential program; and an unsafe one stays sequential.  */
/* { dg-additional-options "--ncx-openmp -Wall -Wno-unknown-pragmas" } */
/* { dg-same-as gcc } */
/* { dg-runs threads ranks } */

#include <stdio.h>

#define PARALLEL_FOR _Pragma ("omp parallel for simd")
#define CHUNK 4

enum
{
  N = 2003
};

static double u[N], v[N];
static long counts[8], calls;
#pragma omp threadprivate(calls)

#pragma omp declare simd
static double
mean (double a, double b)
{
  return (a + b) / 2;
}

static void
orphan (void)
{
#pragma omp for schedule(dynamic, CHUNK) nowait
  for (int i = 1; i < N - 1; i++) /* { dg-optimized "runs in parallel" } */
    u[i] = v[i];
}

int
main (void)
{
  int i, only_in_clause;
  long sum = 0, running = 0;
  double t;

  PARALLEL_FOR
  for (i = 0; i < N; i++) /* { dg-optimized "runs in parallel" } */
    u[i] = i % 17;

#pragma omp parallel default(none) shared(u, v) private(i, t, only_in_clause) proc_bind(close) copyin(calls)
  for (int step = 0; step < 5; step++)
    {
#pragma omp for
      for (i = 1; i < N - 1; i++) /* { dg-profile { here | .calls == 5 } } */
        {
          t = mean (u[i - 1], u[i + 1]);
          v[i] = t;
        }
      orphan ();
#pragma omp barrier
#pragma omp single nowait
      calls++;
#pragma omp master
      for (i = 1; i < N; i++) /* { dg-bogus "stays sequential" } */
        v[i] = v[i - 1] / 2 + u[i];
    }

#pragma omp target teams distribute parallel for reduction(default, + \
                                                           : sum)     \
    map(tofrom                                                        \
        : sum) if (target                                             \
                   : N > 10)
  for (i = 0; i < N; i++) /* { dg-optimized "runs in parallel" } */
    {
      sum += (long)u[i];
#pragma omp atomic update
      counts[i % 8] += (long)u[i];
    }

#pragma omp parallel for reduction(inscan, + \
                                   : running)
  for (i = 0; i < N; i++) /* { dg-prune-output "stays sequential" } */
    {
      running += (long)u[i];
#pragma omp scan inclusive(running)
      v[i] = (double)running;
    }
  printf ("%.17g %g %ld %ld %ld\n", u[N / 2], v[N / 2], sum, counts[3], calls);
  return 0;
}
