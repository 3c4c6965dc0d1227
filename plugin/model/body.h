/* A private copy of one loop, which analysis may rewrite freely.  */

#ifndef NCX_MODEL_BODY_H
#define NCX_MODEL_BODY_H

#include "model/model.h"

#ifdef __cplusplus
extern "C" {
#endif

struct ncx_body
{
  const struct ncx_function *function;
  struct ncx_loop *source; /* The loop that was copied.  */
  struct ncx_loop *root;
  /* Operations moved in front of the loop.  Each runs only if its result is
     wanted, so their order means nothing.  */
  struct ncx_block *prologue;
  struct ncx_block *exit; /* Stands for everything after the loop.  */
  NCX_VECTOR (struct ncx_block *) blocks; /* In reverse postorder.  */
  NCX_VECTOR (struct ncx_loop *) loops;   /* Outer ones first.  */
  /* Objects that live and die within one iteration.  */
  NCX_VECTOR (struct ncx_object *) locals;
  bool is_reducible;
  bool may_end_at_once; /* A launch does not show that a trip will end.  */
};

#define NCX_FOR_EACH_OP(op, body)                                             \
  NCX_FOR_EACH (op##_block, (body)->blocks)                                   \
    NCX_FOR_EACH (op, op##_block->ops)

#define NCX_FOR_EACH_PHI(phi, body)                                           \
  NCX_FOR_EACH (phi##_block, (body)->blocks)                                  \
    NCX_FOR_EACH (phi, phi##_block->phis)

/* Copy LOOP, with the failed assertions that leave it.  */
struct ncx_body *ncx_body_copy (const struct ncx_function *function,
                                struct ncx_loop *loop);

bool ncx_body_owns (const struct ncx_body *body,
                    const struct ncx_object *object);

/* Is VALUE known before the loop starts?  */
bool ncx_body_is_invariant (const struct ncx_body *body,
                            const struct ncx_value *value);

/* The result that OP has, if that is plain from its constant operands; else
   NULL.  */
struct ncx_value *ncx_op_fold (const struct ncx_op *op);

/* The result of OP, a function of invariants, in the prologue.  Folds
   constants, and reuses an operation that is there already.  */
struct ncx_value *ncx_body_hoist (struct ncx_body *body, struct ncx_op *op);

/* The same for a new operation.  */
struct ncx_value *ncx_body_compute (struct ncx_body *body,
                                    enum ncx_opcode code, struct ncx_type type,
                                    struct ncx_value *first,
                                    struct ncx_value *second);
struct ncx_value *ncx_body_select (struct ncx_body *body,
                                   struct ncx_value *condition,
                                   struct ncx_value *then,
                                   struct ncx_value *otherwise);

bool ncx_block_dominates (const struct ncx_block *a,
                          const struct ncx_block *b);
/* Is BLOCK reached only through TEST's successor number WAY?  */
bool ncx_block_is_in_arm (const struct ncx_block *test, int way,
                          const struct ncx_block *block);

/* Does BLOCK run in every full trip of its own loop?  */
bool ncx_block_is_unconditional (const struct ncx_block *block);

/* Does BLOCK end in a jump out of LOOP, other than to a failed assertion?  */
bool ncx_block_leaves (const struct ncx_block *block,
                       const struct ncx_loop *loop);

/* If PHI joins the two arms of one `if', store its condition and the values
   for true and for false in CHOICE, and return true.  */
bool ncx_phi_is_choice (const struct ncx_op *phi, struct ncx_value *choice[3]);

/* Does OP, which is in LOOP and mentions OBJECT, show that it lives within one
   trip?  OBJECT may be NULL.  */
bool ncx_op_shows_local (const struct ncx_op *op,
                         const struct ncx_object *object,
                         const struct ncx_loop *loop);

#ifdef __cplusplus
}
#endif

#endif
