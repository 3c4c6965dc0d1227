/* The dry run of a plan's trips: see ncx-abi-witness.h.  */

#ifndef NCX_GCC_LAUNCH_DRY_RUN_H
#define NCX_GCC_LAUNCH_DRY_RUN_H

#include "gcc/emitting/kernel.h"

struct ncx_dry_run_code
{
  tree trip; /* An ncx_dry_trip, or NULL_TREE if there is nothing to find.  */
  bool has_only_first_trip;
  /* The pointers that it finds witnesses for, by number.  */
  std::vector<const ncx_poly *> homes;
};

ncx_dry_run_code ncx_dry_run_build (const ncx_plan *plan,
                                    ncx_arguments &arguments);

#endif
