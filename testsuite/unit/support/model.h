/* Building the model of a function by hand, as the reader would from GIMPLE.
   All integers are longs, and all elements are doubles.  */

#ifndef NCX_TEST_MODEL_H
#define NCX_TEST_MODEL_H

#include "model/model.h"

static const struct ncx_type real_type
    = { .kind = NCX_TYPE_REAL, .bits = 64, .size = 8, .is_signed = true };
static const struct ncx_type pointer_type
    = { .kind = NCX_TYPE_POINTER, .bits = 64, .size = 8 };

static struct ncx_function *function;
static struct ncx_block *present; /* Where operations go.  */

static inline bool
are_equal (int a, int b)
{
  return a == b;
}

/* Go on in a new block of LOOP, which follows FROM unless that is NULL.  */

static inline void
begin_block (struct ncx_loop *loop, struct ncx_block *from)
{
  present = NCX_NEW (struct ncx_block);
  present->order = function->blocks.count;
  present->loop = loop;
  NCX_PUSH (function->blocks, present);
  if (!from)
    return;
  NCX_PUSH (from->successors, present);
  NCX_PUSH (present->predecessors, from);
}

static inline void
begin_function (void)
{
  function = NCX_NEW (struct ncx_function);
  function->body = NCX_NEW (struct ncx_loop);
  function->alias_sets_conflict = are_equal;
  begin_block (function->body, NULL);
}

static inline struct ncx_value *
number (int64_t constant)
{
  return ncx_constant_new (ncx_type_long, constant);
}

static inline struct ncx_value *
input (struct ncx_type type)
{
  return ncx_value_new (NCX_VALUE_INPUT, type);
}

/* The address of a new static array.  */

static inline struct ncx_value *
array (void)
{
  struct ncx_value *address = ncx_value_new (NCX_VALUE_ADDRESS, pointer_type);
  address->object = NCX_NEW (struct ncx_object);
  *address->object = (struct ncx_object){
    .name = "a", .size = 1 << 30, .is_pointed_at = true, .address = address
  };
  return address;
}

static inline struct ncx_op *
emit (enum ncx_opcode code, struct ncx_value *a, struct ncx_value *b)
{
  struct ncx_op *op = ncx_op_new (code, a, b, NULL);
  ncx_op_append (present, op);
  return op;
}

/* The result has the type of A.  */

static inline struct ncx_value *
compute (enum ncx_opcode code, struct ncx_value *a, struct ncx_value *b)
{
  return ncx_op_give_result (emit (code, a, b), a->type);
}

/* A * FACTOR + B.  */

static inline struct ncx_value *
linear (struct ncx_value *a, struct ncx_value *factor, struct ncx_value *b)
{
  return compute (NCX_OP_ADD, compute (NCX_OP_MULTIPLY, a, factor), b);
}

static inline struct ncx_op *
emit_access (struct ncx_value *base, struct ncx_value *index,
             struct ncx_value *stored)
{
  struct ncx_value *offset = compute (NCX_OP_MULTIPLY, index, number (8));
  struct ncx_op *op = emit (stored ? NCX_OP_STORE : NCX_OP_LOAD,
                            compute (NCX_OP_ADD, base, offset), stored);
  NCX_PUSH (op->effects, NCX_NEW (struct ncx_effect));
  *op->effects.at[0] = (struct ncx_effect){
    .size = 8, .is_write = stored != NULL, .alias_set = 1, .text = "a"
  };
  return op;
}

static inline struct ncx_value *
load (struct ncx_value *base, struct ncx_value *index)
{
  return ncx_op_give_result (emit_access (base, index, NULL), real_type);
}

static inline void
store (struct ncx_value *base, struct ncx_value *index,
       struct ncx_value *value)
{
  emit_access (base, index, value);
}

/* Begin `for (i = FIRST; i TEST BOUND; ...)', and return I.  */

static inline struct ncx_value *
begin_loop (int64_t first, enum ncx_opcode test, struct ncx_value *bound)
{
  struct ncx_loop *loop = NCX_NEW (struct ncx_loop);
  loop->parent = present->loop;
  loop->place.file = __FILE__;
  NCX_PUSH (loop->parent->children, loop);
  begin_block (loop, present);
  loop->header = present;
  struct ncx_value *i = compute (NCX_OP_PHI, number (first), NULL);
  emit (NCX_OP_BRANCH,
        ncx_op_give_result (emit (test, i, bound), ncx_type_truth), NULL);
  begin_block (loop, present);
  return i;
}

/* End the innermost loop with `i += STEP', and return it.  */

static inline struct ncx_loop *
end_loop (int64_t step)
{
  struct ncx_loop *loop = present->loop;
  struct ncx_op *phi = loop->header->phis.at[0];
  struct ncx_value *next = compute (NCX_OP_ADD, phi->result, number (step));
  NCX_PUSH (phi->operands, next);
  NCX_PUSH (present->successors, loop->header);
  NCX_PUSH (loop->header->predecessors, present);
  begin_block (loop->parent, loop->header);
  return loop;
}

#endif
