/* Out of core, a panel of steps makes one pass over the file.  The 500 steps
   would each read a third of its 2 MB on average: 333 MB in all.  */
/* { dg-same-as gcc } */
/* { dg-runs "threads=2" "ranks=2 threads=1" } */
/* { dg-env NCX_MEMORY=768K } */
/* { dg-additional-options "-lm" } */
/* { dg-profile { [.lines[].file_bytes_read] | add | . > 4e6 and . < 40e6 } } */
/* { dg-profile { [.lines[].panels] | add / $ranks | . > 8 and . < 40 } } */

#include "support/factorisations.h"

#ifdef __NCX__
#include <ncx.h>
#else
#define ncx_map(path, size) malloc (size)
#endif

int
main (void)
{
  int n = 500;
  double (*a)[n] = ncx_map ("matrix", n * sizeof *a);
  remove ("matrix");
  fill (n, a, 0);
#pragma ncx field(a[:n][:n]) distribute(cyclic(16), *)
#pragma ncx parallel
  for (int k = 0; k < n; k++)
    {
      LU_PIVOT
      LU_UPDATE
    }
  show ("LU", a, n * sizeof *a);
  return 0;
}
