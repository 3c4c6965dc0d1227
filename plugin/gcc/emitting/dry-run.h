/* The code of a dry run: see ncx-abi-witness.h.  */

#ifndef NCX_GCC_EMITTING_DRY_RUN_H
#define NCX_GCC_EMITTING_DRY_RUN_H

#include "describe/dry-run.h"
#include "gcc/emitting/kernel.h"

/* Build an ncx_dry_run_code, which takes the INPUTS.  */
tree ncx_dry_run_build (const ncx_dry_run_plan *dry, ncx_arguments &inputs);

#endif
