/* A region keeps little more than NCX_MEMORY of a mapped field, and each byte
   that it changes is written once, by one rank.  */
/* { dg-runs "threads=2" "ranks=2 threads=1" } */
/* { dg-env NCX_MEMORY=2M } */
/* { dg-profile { mapped | .file_bytes_written == 33554432 } } */
/* { dg-profile { mapped | .file_bytes_read == 2 * 33554432 } } */

#include <sys/resource.h>

#include "support/mapped.h"

enum
{
  N = 4 << 20,
  ALLOWED_KIB = 8 << 10
};

static long
peak_kib (void)
{
  struct rusage usage;

  getrusage (RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

int
main (void)
{
  long before = peak_kib (), sum = 0;
  long *a = ncx_map ("big", N * sizeof *a);
#pragma ncx field(a[:N])

#pragma ncx parallel
  for (long i = 0; i < N; i++)
    a[i] = i;
#pragma ncx parallel
  for (long i = 0; i < N; i++)
    sum += a[i];

  if (ncx_unmap (a) != 0 || remove ("big") != 0)
    return 1;
  if (sum != (long)N * (N - 1) / 2)
    return 2;
  return peak_kib () - before > ALLOWED_KIB ? 3 : 0;
}
