/* A kernel: a plan's body as a function that runs any box of it.

       for (i = 0; i < n; i++)          f.ncx.0 (args, piece)
         a[i] = 2 * b[i];         =>      for (k = first; k < end; k++)
                                            a[k] = 2 * b[k];  */

#ifndef NCX_GCC_EMITTING_KERNEL_H
#define NCX_GCC_EMITTING_KERNEL_H

#include "gcc/compat.h"

#include "describe/describe.h"

/* The values that a launch passes, in 8-byte slots.  */
class ncx_arguments
{
public:
  explicit ncx_arguments (const ncx_description *description);

  /* Where VALUE is, in bytes.  It is added if new.  */
  size_t offset_of (ncx_value *value);

  std::vector<std::pair<ncx_value *, size_t>> values;
  ncx_nest *nest; /* Whose they are; null if they are no nest's.  */
  size_t size = 0;
  int nest_flags = 0; /* What the kernel adds to those of the description.  */
};

/* Build the kernel of PLAN, a nest of the current function.  */
tree ncx_kernel_build (const ncx_plan *plan, ncx_arguments &arguments);

#endif
