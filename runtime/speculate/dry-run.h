/* Dry runs that are made before the loop's turn has come.  */

#ifndef NCX_SPECULATE_DRY_RUN_H
#define NCX_SPECULATE_DRY_RUN_H

#include "core/range.h"
#include "ncx-abi-witness.h"

/* Do BYTES hold what the loop will find there?  */
typedef bool ncx_read_test (void *data, struct ncx_extent bytes);

/* As ncx_dry_run, for all witnesses, and with their own addresses.  It ends at
   a load that fails MAY_READ.  */
void ncx_dry_run_early (ncx_dry_run_code *code, const int64_t *inputs,
                        const struct ncx_nest *nest, int64_t *args,
                        ncx_read_test *may_read, void *data);

#endif
