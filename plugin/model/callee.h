/* The model of a function that another one calls, with what joins the two.  */

#ifndef NCX_MODEL_CALLEE_H
#define NCX_MODEL_CALLEE_H

#include "model/model.h"

struct ncx_way_out
{
  const struct ncx_block *block;
  struct ncx_value *value; /* NULL if there is none.  */
};

/* Its parameters and its result are scalars, and none of them is in memory. */
struct ncx_callee_model
{
  const struct ncx_function *function;
  NCX_VECTOR (struct ncx_value *) parameters;
  NCX_VECTOR (struct ncx_way_out) returns;
  bool is_caller; /* It is the function that is being compiled.  */
  void *native;
};

/* The function that CALL calls; NULL if that is not of this file or not of
   that form.  There is one model for each function.  */
typedef const struct ncx_callee_model *
ncx_callee_finder (const struct ncx_op *call);

/* How CALLEE returns from BLOCK, or NULL if it does not.  The statement itself
   is an unsupported operation, the last of the block.  */
static inline const struct ncx_way_out *
ncx_callee_return (const struct ncx_callee_model *callee,
                   const struct ncx_block *block)
{
  for (int i = 0; i < callee->returns.count; i++)
    if (callee->returns.at[i].block == block)
      return &callee->returns.at[i];
  return NULL;
}

static inline bool
ncx_callee_returns_at (const struct ncx_callee_model *callee,
                       const struct ncx_op *op)
{
  return op == ncx_block_ending (op->block, NCX_OP_UNSUPPORTED)
         && ncx_callee_return (callee, op->block);
}

#endif
