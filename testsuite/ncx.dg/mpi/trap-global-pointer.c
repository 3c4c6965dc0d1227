/* Another function reaches the field through a global pointer into its middle, between the nests of one region. */
/* { dg-same-as gcc } */
/* { dg-runs ranks "ranks=4 threads=1" "threads=3" } */
/* { dg-profile { [.lines[].gathers] | add == 0 } } */
#include <stdio.h>
#include <stdlib.h>
static unsigned long long hash = 14695981039346656037ULL;
static void
mix (const void *p, size_t n)
{
  for (const unsigned char *c = p; n--; c++)
    hash = (hash ^ *c) * 1099511628211ULL;
}
enum
{
  N = 150000
};
static long *middle;
static long __attribute__ ((noinline)) probe (int k) { return middle[k] + middle[-k - 1]; }
static void __attribute__ ((noinline)) poke (int k, long v) { middle[k] = v % 1000; }
int
main (void)
{
  long *a = calloc (N, sizeof *a);
#pragma ncx field(a[:N])
  middle = a + N / 2;
#pragma ncx parallel
  for (int t = 0; t < 6; t++)
    {
      for (int i = 0; i < N; i++) /* { dg-profile { here | .spread == 6 and .messages == 0 } { target mpi } } */
        a[i] += i % 91 + t;
      printf ("%ld\n", probe (t * 14000));
      poke (70000 - t * 25000, probe (t));
    }
  mix (a, N * sizeof *a);
  free (a);
  printf ("%016llx\n", hash);
  return 0;
}
