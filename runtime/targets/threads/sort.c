/* ncx_sort for the threads target.  libncx-mpi has its own.  */

#include "ncx.h"
#include "sort/local.h"

void
ncx_sort (void *base, size_t n, size_t size,
          int (*cmp) (const void *, const void *))
{
  struct ncx_sort_call call;

  if (ncx_sort_begin (&call, base, n, size, cmp, ncx_sort_by_merge))
    {
      ncx_sort_locally (&call);
      ncx_sort_end (&call);
    }
}
