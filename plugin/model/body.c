/* Copy a loop into a body, with its dominators and the objects that live
   within one trip, and compute invariants in its prologue.  */

#include "model/body.h"

static bool
fails_assertion (const struct ncx_block *block)
{
  NCX_FOR_EACH (from, block->predecessors)
    if (from->loop != block->predecessors.at[0]->loop)
      return false;
  return ncx_block_ending (block, NCX_OP_ABORT) && block->ops.count == 1
         && block->predecessors.count;
}

/* The loop that BLOCK belongs to.  A failed assertion is in no natural loop,
   so it takes that of its test.  */

static struct ncx_loop *
home_loop (const struct ncx_block *block)
{
  return fails_assertion (block) ? block->predecessors.at[0]->loop
                                 : block->loop;
}

static struct ncx_loop *
copy_loop (struct ncx_body *body, const struct ncx_loop *source,
           struct ncx_loop *parent)
{
  struct ncx_loop *loop = NCX_NEW (struct ncx_loop);
  *loop = *source;
  loop->parent = parent;
  loop->header = source->header->copy;
  loop->header->loop = loop;
  loop->children.count = loop->children.capacity = 0;
  NCX_PUSH (body->loops, loop);
  NCX_FOR_EACH (child, source->children)
    NCX_PUSH (loop->children, copy_loop (body, child, loop));
  return loop;
}

static void
copy_op (struct ncx_block *block, const struct ncx_op *op, int mark)
{
  struct ncx_op *copy = ncx_op_copy (op);
  ncx_op_append (block, copy);
  if (op->result)
    {
      op->result->mark = mark;
      op->result->shadow = copy->result;
    }
}

static void
copy_block (struct ncx_body *body, const struct ncx_block *source, int mark)
{
  struct ncx_block *block = source->copy;
  block->loop = home_loop (source)->header->copy->loop;
  block->has_abnormal_edge = source->has_abnormal_edge;
  NCX_FOR_EACH (phi, source->phis)
    copy_op (block, phi, mark);
  NCX_FOR_EACH (op, source->ops)
    copy_op (block, op, mark);
  NCX_FOR_EACH (from, source->predecessors)
    NCX_PUSH (block->predecessors, from->copy ? from->copy : body->prologue);
  NCX_FOR_EACH (to, source->successors)
    NCX_PUSH (block->successors, to->copy ? to->copy : body->exit);
}

static void
redirect_operands (struct ncx_op *op, int mark)
{
  NCX_FOR_EACH (operand, op->operands)
    if (operand->mark == mark)
      op->operands.at[operand_index] = operand->shadow;
  NCX_FOR_EACH (effect, op->effects)
    if (effect->member && effect->member->mark == mark)
      effect->member = effect->member->shadow;
}

static struct ncx_block *
common_dominator (struct ncx_block *a, struct ncx_block *b)
{
  while (a != b)
    if (a->order > b->order)
      a = a->dominator;
    else
      b = b->dominator;
  return a;
}

/* One pass is enough, since only latches may jump backwards.  */

static void
find_dominators (struct ncx_body *body)
{
  body->is_reducible = true;
  NCX_FOR_EACH (block, body->blocks)
    NCX_FOR_EACH (from, block->predecessors)
      if (from->order < block->order)
        block->dominator = block->dominator
                               ? common_dominator (block->dominator, from)
                               : from;
      else if (block != block->loop->header)
        body->is_reducible = false;
}

/* Scopes nest, so an object whose life ends in the loop, and that nothing
   outside mentions, also begins there.  */

bool
ncx_op_shows_local (const struct ncx_op *op, const struct ncx_object *object,
                    const struct ncx_loop *loop)
{
  return object && object->is_automatic
         && (object->is_temporary || op->code == NCX_OP_END_OF_LIFE)
         && ncx_loop_contains (loop, object->home);
}

static void
find_locals (struct ncx_body *body)
{
  NCX_FOR_EACH_OP (op, body)
    NCX_FOR_EACH (operand, op->operands)
      if (ncx_op_shows_local (op, operand->object, body->source)
          && !ncx_body_owns (body, operand->object))
        NCX_PUSH (body->locals, operand->object);
}

struct ncx_body *
ncx_body_copy (const struct ncx_function *function, struct ncx_loop *loop)
{
  struct ncx_body *body = NCX_NEW (struct ncx_body);
  body->function = function;
  body->source = loop;
  body->prologue = NCX_NEW (struct ncx_block);
  body->prologue->order = -1;
  body->exit = NCX_NEW (struct ncx_block);

  NCX_FOR_EACH (block, function->blocks)
    {
      block->copy = NULL;
      if (!ncx_loop_contains (loop, home_loop (block)))
        continue;
      block->copy = NCX_NEW (struct ncx_block);
      block->copy->order = body->blocks.count;
      NCX_PUSH (body->blocks, block->copy);
    }
  body->root = copy_loop (body, loop, NULL);

  int mark = ncx_mark_new ();
  NCX_FOR_EACH (block, function->blocks)
    if (block->copy)
      copy_block (body, block, mark);
  NCX_FOR_EACH_PHI (phi, body)
    redirect_operands (phi, mark);
  NCX_FOR_EACH_OP (op, body)
    redirect_operands (op, mark);

  find_dominators (body);
  find_locals (body);
  return body;
}

bool
ncx_body_owns (const struct ncx_body *body, const struct ncx_object *object)
{
  NCX_FOR_EACH (local, body->locals)
    if (local == object)
      return true;
  return false;
}

bool
ncx_body_is_invariant (const struct ncx_body *body,
                       const struct ncx_value *value)
{
  if (value->object)
    return !ncx_body_owns (body, value->object);
  if (!value->definition)
    return true;
  const struct ncx_block *block = value->definition->block;
  return block && !ncx_loop_contains (body->root, block->loop);
}

/* Does the comparison CODE hold of A and B?  */

static bool
holds (enum ncx_opcode code, int64_t a, int64_t b)
{
  return a < b   ? code <= NCX_OP_LESS_EQUAL || code == NCX_OP_NOT_EQUAL
         : a > b ? code == NCX_OP_GREATER || code == NCX_OP_GREATER_EQUAL
                       || code == NCX_OP_NOT_EQUAL
                 : code == NCX_OP_LESS_EQUAL || code == NCX_OP_GREATER_EQUAL
                       || code == NCX_OP_EQUAL;
}

struct ncx_value *
ncx_op_fold (const struct ncx_op *op)
{
  struct ncx_type type = op->result->type;
  if (!ncx_type_is_discrete (type) || op->operands.count == 0)
    return NULL;

  struct ncx_value *first = op->operands.at[0];
  struct ncx_value *last = op->operands.at[op->operands.count - 1];
  if (op->code == NCX_OP_SELECT && first->kind == NCX_VALUE_CONSTANT)
    return op->operands.at[first->constant ? 1 : 2];
  if (ncx_types_equal (first->type, type)
      && (op->code == NCX_OP_CONVERT
          || (op->code == NCX_OP_ADD && ncx_value_is_constant (last, 0))
          || ((op->code == NCX_OP_MULTIPLY || op->code == NCX_OP_DIVIDE)
              && ncx_value_is_constant (last, 1))))
    return first;
  if (first->kind != NCX_VALUE_CONSTANT || last->kind != NCX_VALUE_CONSTANT)
    return NULL;

  uint64_t a = (uint64_t)first->constant, b = (uint64_t)last->constant;
  switch (op->code)
    {
    case NCX_OP_CONVERT:
    case NCX_OP_SUBSCRIPT:
      return ncx_constant_new (type, (int64_t)a);
    case NCX_OP_NEGATE:
      return ncx_constant_new (type, (int64_t)-a);
    case NCX_OP_ADD:
      return ncx_constant_new (type, (int64_t)(a + b));
    case NCX_OP_SUBTRACT:
      return ncx_constant_new (type, (int64_t)(a - b));
    case NCX_OP_MULTIPLY:
      return ncx_constant_new (type, (int64_t)(a * b));
    case NCX_OP_AND:
      return ncx_constant_new (type, (int64_t)(a & b));
    case NCX_OP_DIVIDE:
    case NCX_OP_REMAINDER:
      return first->constant >= 0 && last->constant > 0 ? ncx_constant_new (
                 type, (int64_t)(op->code == NCX_OP_DIVIDE ? a / b : a % b))
                                                        : NULL;
    default:
      return ncx_op_is_comparison (op)
                     && (first->type.is_signed || (int64_t)(a | b) >= 0)
                 ? ncx_constant_new (
                     type, holds (op->code, first->constant, last->constant))
                 : NULL;
    }
}

static bool
same_computation (const struct ncx_op *a, const struct ncx_op *b)
{
  if (!ncx_ops_alike (a, b))
    return false;
  NCX_FOR_EACH (operand, a->operands)
    if (!ncx_values_equal (operand, b->operands.at[operand_index]))
      return false;
  return true;
}

struct ncx_value *
ncx_body_hoist (struct ncx_body *body, struct ncx_op *op)
{
  struct ncx_value *folded = ncx_op_fold (op);
  if (folded)
    return folded;

  NCX_FOR_EACH (earlier, body->prologue->ops)
    if (same_computation (earlier, op))
      {
        if (op->safety > earlier->safety)
          earlier->safety = op->safety;
        return earlier->result;
      }

  struct ncx_op *copy = ncx_op_copy (op);
  copy->must_wrap = true;
  ncx_op_append (body->prologue, copy);
  return copy->result;
}

struct ncx_value *
ncx_body_compute (struct ncx_body *body, enum ncx_opcode code,
                  struct ncx_type type, struct ncx_value *first,
                  struct ncx_value *second)
{
  struct ncx_op *op = ncx_op_new (code, first, second, NULL);
  ncx_op_give_result (op, type);
  return ncx_body_hoist (body, op);
}

struct ncx_value *
ncx_body_select (struct ncx_body *body, struct ncx_value *condition,
                 struct ncx_value *then, struct ncx_value *otherwise)
{
  struct ncx_op *op = ncx_op_new (NCX_OP_SELECT, condition, then, otherwise);
  ncx_op_give_result (op, then->type);
  return ncx_body_hoist (body, op);
}

bool
ncx_block_dominates (const struct ncx_block *a, const struct ncx_block *b)
{
  while (b && b->order > a->order)
    b = b->dominator;
  return a == b;
}

bool
ncx_block_is_unconditional (const struct ncx_block *block)
{
  return ncx_block_dominates (block, ncx_loop_latch (block->loop));
}

bool
ncx_block_leaves (const struct ncx_block *block, const struct ncx_loop *loop)
{
  if (!ncx_loop_contains (loop, block->loop))
    return false;
  NCX_FOR_EACH (to, block->successors)
    if (!ncx_loop_contains (loop, to->loop))
      return true;
  return false;
}

bool
ncx_block_is_in_arm (const struct ncx_block *test, int way,
                     const struct ncx_block *block)
{
  const struct ncx_block *arm = test->successors.at[way];
  return arm->predecessors.count == 1 && ncx_block_dominates (arm, block);
}

/* Is the edge from FROM to JOIN taken only after TEST's branch went to its
   successor number WAY?  */

static bool
comes_by (const struct ncx_block *test, int way, const struct ncx_block *from,
          const struct ncx_block *join)
{
  return from == test ? test->successors.at[way] == join
                      : ncx_block_is_in_arm (test, way, from);
}

bool
ncx_phi_is_choice (const struct ncx_op *phi, struct ncx_value *choice[3])
{
  const struct ncx_block *join = phi->block, *test = join->dominator;
  const struct ncx_op *branch = ncx_block_ending (test, NCX_OP_BRANCH);
  if (phi->operands.count != 2 || join == join->loop->header || !branch
      || test->loop != join->loop)
    return false;

  for (int then = 0; then < 2; then++)
    if (comes_by (test, 0, join->predecessors.at[then], join)
        && comes_by (test, 1, join->predecessors.at[1 - then], join))
      {
        choice[0] = branch->operands.at[0];
        choice[1] = phi->operands.at[then];
        choice[2] = phi->operands.at[1 - then];
        return true;
      }
  return false;
}
