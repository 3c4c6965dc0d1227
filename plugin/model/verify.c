/* The verifier of a body: its edges have both ends, its operations know their
   places, and every value is defined before it is used.  An operation that has
   been removed may linger in its block, and its result may stand for its
   replacement, until ncx_body_remove_dead.

   Tests: testsuite/unit/verify.c.  */

#include "model/verify.h"

#include "model/dump.h"

#include <stdlib.h>

struct ncx_step_checks ncx_step_checks;

static bool
leads_to (const struct ncx_block *from, const struct ncx_block *to)
{
  NCX_FOR_EACH (successor, from->successors)
    if (successor == to)
      return true;
  return false;
}

static bool
comes_from (const struct ncx_block *to, const struct ncx_block *from)
{
  NCX_FOR_EACH (predecessor, to->predecessors)
    if (predecessor == from)
      return true;
  return false;
}

static const char *
verify_edges (const struct ncx_body *body, const struct ncx_block *block)
{
  NCX_FOR_EACH (from, block->predecessors)
    if (from != body->prologue && !leads_to (from, block))
      return "a predecessor does not lead to it";
  NCX_FOR_EACH (to, block->successors)
    if (to != body->exit && !comes_from (to, block))
      return "a successor does not come from it";
  if (block == block->loop->header
      && (block->predecessors.count != 2
          || !ncx_loop_contains (block->loop,
                                 block->predecessors.at[1]->loop)))
    return "a header lacks its entry or its latch";
  return NULL;
}

/* Is VALUE there in block AT?  If the results of AT are being given SEEN as
   their mark, only those that have it are.  */

static bool
is_available (const struct ncx_body *body, const struct ncx_value *value,
              const struct ncx_block *at, int seen)
{
  while (value->replacement)
    value = value->replacement;
  if (!value->definition)
    return true;
  const struct ncx_block *home = value->definition->block;
  if (!home || ncx_body_is_invariant (body, value))
    return home != NULL;
  return home == at ? !seen || value->mark == seen
                    : ncx_block_dominates (home, at);
}

static const char *
verify_op (const struct ncx_body *body, const struct ncx_block *block,
           const struct ncx_op *op, int seen)
{
  bool is_phi = op->code == NCX_OP_PHI;
  if (op->block != block)
    return "an operation names another block";
  if (op->result && op->result->definition != op
      && op->result->kind == NCX_VALUE_RESULT)
    return "a result names another definition";
  if (is_phi && op->operands.count != block->predecessors.count)
    return "a phi lacks one operand for each predecessor";
  NCX_FOR_EACH (effect, op->effects)
    if (effect->operand >= op->operands.count
        || effect->size_operand >= op->operands.count)
      return "an effect names no operand";
  NCX_FOR_EACH (operand, op->operands)
    if (!operand
        || !(is_phi ? is_available (body, operand,
                                    block->predecessors.at[operand_index], 0)
                    : is_available (body, operand, block, seen)))
      return "a value is used where it is not defined";
  if (op->result)
    op->result->mark = seen;
  return NULL;
}

static const char *
verify_block (const struct ncx_body *body, const struct ncx_block *block)
{
  int seen = ncx_mark_new ();
  const char *fault = verify_edges (body, block);
  NCX_FOR_EACH (phi, block->phis)
    if (!fault && phi->block)
      fault = phi->code == NCX_OP_PHI ? verify_op (body, block, phi, seen)
                                      : "an operation stands among the phis";
  NCX_FOR_EACH (op, block->ops)
    if (!fault && op->block)
      fault = op->code == NCX_OP_PHI ? "a phi stands among the operations"
              : op->code >= NCX_OP_BRANCH && op_index < block->ops.count - 1
                  ? "a branch is not last"
                  : verify_op (body, block, op, seen);
  return fault;
}

/* An irreducible body has no dominators, and is refused unchanged.  */

const char *
ncx_body_verify (const struct ncx_body *body)
{
  if (!body->is_reducible)
    return NULL;
  NCX_FOR_EACH (op, body->prologue->ops)
    NCX_FOR_EACH (operand, op->operands)
      if (op->block && !is_available (body, operand, body->prologue, 0))
        return "the prologue uses a value of the loop";
  NCX_FOR_EACH (block, body->blocks)
    {
      const char *fault = verify_block (body, block);
      if (fault)
        return ncx_arena_format ("block %d: %s", block->order, fault);
    }
  return NULL;
}

static void
dump_step (FILE *out, const struct ncx_body *body, const char *step)
{
  fprintf (out, "%s:%d: after %s\n", body->root->place.file,
           body->root->place.line, step);
  ncx_body_dump (out, body);
}

void
ncx_body_check_step (const struct ncx_body *body, const char *step)
{
  if (ncx_step_checks.dump)
    dump_step (ncx_step_checks.dump, body, step);
  const char *fault = ncx_step_checks.verifies ? ncx_body_verify (body) : NULL;
  if (!fault)
    return;
  dump_step (stderr, body, step);
  fprintf (stderr, "ncx: invalid model after %s: %s\n", step, fault);
  abort ();
}
