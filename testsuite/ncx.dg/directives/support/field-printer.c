/* Stands in for the runtime, and prints each field that is declared.  */

#include "../../../../runtime/include/ncx-abi.h"

#include <stdio.h>

void *last_base;

void
ncx_field_declare (void *base, size_t element_size, bool holds_addresses,
                   int rank, const struct ncx_dimension *dimensions,
                   const char *file, int line)
{
  int d;
  last_base = base;
  printf ("%s %zu%s", line && *file ? "of" : "nowhere", element_size,
          holds_addresses ? " addresses" : "");
  for (d = 0; d < rank; d++)
    {
      printf (" %ld", (long) dimensions[d].extent);
      if (dimensions[d].distribution == NCX_CYCLIC)
        printf ("/cyclic%ld", (long) dimensions[d].cycle);
      else if (dimensions[d].distribution == NCX_BLOCK)
        printf ("/block");
    }
  printf (";");
}
