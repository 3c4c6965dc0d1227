/* Which arrays of a nest need a witness, and the slice of the user's loop that
   finds them: see ncx-abi-witness.h.  */

#ifndef NCX_DESCRIBE_DRY_RUN_H
#define NCX_DESCRIBE_DRY_RUN_H

#include "analysis/simplify.h"
#include "analysis/slice.h"
#include "describe/describe.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What may want the block of an array, beyond the nest's safety test.  */
enum ncx_witness_need
{
  NCX_WITNESS_TESTED,
  NCX_WITNESS_ALL,
  NCX_WITNESS_EARLY /* All, at a time when tables may be yet to be filled.  */
};

/* An access whose address goes to argument SLOT of the nest.  */
struct ncx_sought_access
{
  const struct ncx_op *op;
  const struct ncx_effect *effect;
  int slot;
};

struct ncx_dry_run_plan
{
  struct ncx_body *body; /* The loop as the user wrote it.  */
  struct ncx_slice *slice;
  NCX_VECTOR (struct ncx_sought_access *) sought;
  /* Operations outside the slice whose stores it might read.  */
  NCX_VECTOR (const struct ncx_op *) spoilers;
  bool is_brief;  /* See ncx_dry_run_for_load.  */
  bool sees_all;  /* Each access of those arrays is sought.  */
  int generators; /* That it draws from, as in enum ncx_ordered_flag.  */
};

/* The dry run for PLAN, or NULL if none is needed or possible.  The first call
   gives DESCRIPTION a key for each witness.  */
const struct ncx_dry_run_plan *
ncx_dry_run_prepare (const struct ncx_plan *plan,
                     struct ncx_description *description,
                     enum ncx_witness_need need);

/* One for the address of LOAD, of PLAN's body, alone; or NULL.  It computes no
   store that comes later in a trip, and so needs few inputs.  */
const struct ncx_dry_run_plan *
ncx_dry_run_for_load (const struct ncx_plan *plan, const struct ncx_op *load);

/* Can OP, of the slice, run with no lasting effect?  Else the run ends there.
 */
bool ncx_dry_run_admits (const struct ncx_dry_run_plan *dry,
                         const struct ncx_op *op);

/* Are all the bytes that OP touches told by its effects?  */
bool ncx_op_has_known_extents (const struct ncx_op *op);

/* The values from before the loop that DRY uses.  */
struct ncx_origins ncx_dry_run_inputs (const struct ncx_dry_run_plan *dry);

#ifdef __cplusplus
}
#endif

#endif
