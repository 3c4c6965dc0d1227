/* Tiles reorder calls of libm, so all of them must fail in the same way.  */

#include "affine/steps.h"

#include "libc/families.h"

bool
ncx_tiling_keeps_errno (struct ncx_tiling *tiling)
{
  int common = 0;
  NCX_FOR_EACH_OP (op, tiling->plan->body)
    if (op->sets_errno)
      {
        int error = op->name ? ncx_libc_only_error (op->name) : 0;
        if (!error || (common && error != common))
          return ncx_tiling_hinder (tiling,
                                    "errno would tell the order of its calls, "
                                    "unless -fno-math-errno is given");
        common = error;
      }
  return true;
}
