/* One piece of memory at two addresses, also as a ring buffer.  */
/* { dg-same-as gcc } */
/* { dg-runs threads "ranks=1 threads=3" } */

#define _GNU_SOURCE
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum
{
  N = 4096
};

static __attribute__ ((noipa)) void
step (long *out, const long *in, int n)
{
#pragma ncx parallel
  for (int i = 1; i < n; i++) /* { dg-profile { here | .calls == 3 and .fallbacks == 1 } } */
    out[i] = in[i - 1] + i;
}

static long *
map (long *where, int fd)
{
  return mmap (where, N * sizeof (long), PROT_READ | PROT_WRITE,
               MAP_SHARED | MAP_FIXED, fd, 0);
}

int
main (void)
{
  int fd = memfd_create ("ring", 0);
  long *ring = mmap (NULL, 2 * N * sizeof *ring, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (ftruncate (fd, N * sizeof *ring))
    return 1;
  step (map (ring, fd), ring + N, N);
  step (ring, map (ring + N, fd), N);
  step (ring, ring + N + N / 2, N / 2);
#pragma ncx parallel
  for (int i = 1; i < N; i++) /* { dg-profile { here | .fallbacks == 1 } } */
    ring[i] += ring[N + i - 1];
  printf ("%ld\n", ring[N - 1]);
}
