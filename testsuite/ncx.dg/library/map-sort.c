/* Sorting mapped storage, as a field and as an ordinary array.  */
/* { dg-runs "threads=2" "ranks=3 threads=1" } */
/* { dg-env NCX_MEMORY=1 } */
/* { dg-same-as gcc } */
/* { dg-profile { sorts | .spread == 2 } 0 { target mpi } } */

#include "support/mapped.h"
#include "support/records.h"

enum
{
  N = 5003
};

int
main (void)
{
  struct record *field = ncx_map ("field", N * sizeof *field);
  struct record *plain = ncx_map ("plain", N * sizeof *plain);
#pragma ncx field(field[:N])

  fill (field, N, 99);
  fill (plain, N, 7);
  stable_sort (field, N, sizeof *field, by_key);
  stable_sort (plain, N, sizeof *plain, by_key);
  printf ("%016lx %016lx\n", digest (field, N), digest (plain, N));
  return ncx_unmap (field) || ncx_unmap (plain);
}
