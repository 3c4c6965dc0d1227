/* Compute the subscripts of conditional accesses in 64 bits, so that GCC can
   vectorise them under a mask:

       if (c[k])                       if (c[k])
         ... a[(long) (k - 1)]   =>      ... a[(long) k - 1]

   When GCC turns a branch into a mask, it lets the signed arithmetic there
   wrap, and then no longer sees that a narrow subscript advances evenly.

   Tests: testsuite/shell/masks.sh.  */

#include "analysis/widen.h"

/* The operation that defines VALUE, if it is in a branch of LOOP and cannot
   overflow; else NULL.  */

static const struct ncx_op *
narrow_arithmetic (struct ncx_value *value, const struct ncx_loop *loop)
{
  const struct ncx_op *op = ncx_value_strip (value)->definition;
  if (!op || !op->block || op->block->loop != loop || op->must_wrap
      || ncx_block_is_unconditional (op->block)
      || (op->code != NCX_OP_ADD && op->code != NCX_OP_SUBTRACT
          && op->code != NCX_OP_MULTIPLY))
    return NULL;
  struct ncx_type type = op->result->type;
  return type.kind == NCX_TYPE_INTEGER && type.bits < 64 && !type.wraps ? op
                                                                        : NULL;
}

/* VALUE as a long, computed before NEXT.  DEPTH bounds the repeated work.  */

static struct ncx_value *
widened (struct ncx_value *value, struct ncx_op *next, int depth)
{
  const struct ncx_op *op
      = depth ? narrow_arithmetic (value, next->block->loop) : NULL;
  if (!op)
    return ncx_value_insert (next, NCX_OP_CONVERT, ncx_type_long, value, NULL);
  struct ncx_value *first = widened (op->operands.at[0], next, depth - 1);
  return ncx_value_insert (next, op->code, ncx_type_long, first,
                           widened (op->operands.at[1], next, depth - 1));
}

void
ncx_body_widen_subscripts (struct ncx_body *body)
{
  enum
  {
    MOST_DEPTH = 4
  };
  NCX_VECTOR (struct ncx_op *) conversions = { 0 };
  NCX_FOR_EACH_OP (op, body)
    if (op->code == NCX_OP_CONVERT && op->result->type.bits == 64
        && op->result->type.kind == NCX_TYPE_INTEGER
        && op->operands.at[0]->type.bits < 64
        && !op->block->loop->children.count
        && narrow_arithmetic (op->operands.at[0], op->block->loop))
      NCX_PUSH (conversions, op);
  NCX_FOR_EACH (op, conversions)
    op->operands.at[0] = widened (op->operands.at[0], op, MOST_DEPTH);
}
