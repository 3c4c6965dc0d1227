/* The verifier accepts a sound body, and names what is wrong with others.  */
/* { dg-unit plugin } */

#include <string.h>

#include "model/verify.h"
#include "support/check.h"

static bool
has_fault (const struct ncx_body *body, const char *words)
{
  const char *fault = ncx_body_verify (body);
  return fault && strstr (fault, words);
}

/* One block that leads to itself: i = phi (0, next); next = i + 1.  */

int
main (void)
{
  struct ncx_block prologue = { .order = -1 }, header = { 0 };
  struct ncx_loop loop = { .header = &header };
  struct ncx_body body
      = { .root = &loop, .prologue = &prologue, .is_reducible = true };
  header.loop = &loop;
  NCX_PUSH (body.blocks, &header);
  NCX_PUSH (header.predecessors, &prologue);
  NCX_PUSH (header.predecessors, &header);
  NCX_PUSH (header.successors, &header);

  struct ncx_value *one = ncx_constant_new (ncx_type_long, 1);
  struct ncx_op *phi = ncx_op_new (NCX_OP_PHI, one, NULL, NULL);
  struct ncx_op *add = ncx_op_new (
      NCX_OP_ADD, ncx_op_give_result (phi, ncx_type_long), one, NULL);
  ncx_op_append (&header, phi);
  ncx_op_append (&header, add);
  CHECK (has_fault (&body, "one operand for each"));
  NCX_PUSH (phi->operands, ncx_op_give_result (add, ncx_type_long));
  CHECK (!ncx_body_verify (&body));

  add->operands.at[1] = add->result;
  CHECK (has_fault (&body, "not defined"));
  add->operands.at[1] = one;
  header.successors.count = 0;
  CHECK (has_fault (&body, "does not lead"));
  return 0;
}
