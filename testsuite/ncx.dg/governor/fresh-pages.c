/* A nest that reads untouched memory gets its pages beforehand, so that none is
   first mapped to zeros and then copied.  A sparse one gets no more than it
   touches.  */
/* { dg-runs "threads=2" } */

#include <assert.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>

enum
{
  N = 1 << 22,
  PAGES = N * sizeof (long) / 4096,
  POPULATE_WRITE = 23
};

static struct rusage
usage (void)
{
  struct rusage all;
  getrusage (RUSAGE_SELF, &all);
  return all;
}

int
main (void)
{
  long *dense = calloc (N, sizeof (long));
  long (*sparse)[N / 16] = calloc (1024, sizeof *sparse);
  long faults = usage ().ru_minflt;
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .parallel == 1 } } */
    dense[i] += i;
  assert (dense[N - 1] == N - 1);
  assert (usage ().ru_minflt - faults < PAGES * 3 / 2
          || madvise (NULL, 0, POPULATE_WRITE) != 0);

  long kibibytes = usage ().ru_maxrss, sum = 0;
#pragma ncx parallel
  for (int i = 0; i < 1024; i++) /* { dg-profile { here | .parallel == 1 } } */
    for (int j = 0; j < 1024; j++)
      sum += sparse[i][j];
  assert (sum == 0 && usage ().ru_maxrss - kibibytes < PAGES * 4);
  return 0;
}
