/* Make and query the model's values, types, operations, blocks and loops.  */

#include "model/model.h"

#include <assert.h>
#include <string.h>

const struct ncx_type ncx_type_long = { .kind = NCX_TYPE_INTEGER,
                                        .bits = 64,
                                        .size = 8,
                                        .is_signed = true,
                                        .wraps = true };
const struct ncx_type ncx_type_truth
    = { .kind = NCX_TYPE_INTEGER, .bits = 1, .size = 1, .wraps = true };

int
ncx_mark_new (void)
{
  static int marks;
  return ++marks;
}

struct ncx_value *
ncx_value_new (enum ncx_value_kind kind, struct ncx_type type)
{
  static int values;
  struct ncx_value *value = NCX_NEW (struct ncx_value);
  value->id = ++values;
  value->kind = kind;
  value->type = type;
  return value;
}

struct ncx_value *
ncx_constant_new (struct ncx_type type, int64_t constant)
{
  struct ncx_value *value = ncx_value_new (NCX_VALUE_CONSTANT, type);
  int spare = 64 - type.bits;
  uint64_t high = (uint64_t)constant << spare;
  value->constant
      = type.is_signed ? (int64_t)high >> spare : (int64_t)(high >> spare);
  return value;
}

bool
ncx_value_is_constant (const struct ncx_value *value, int64_t constant)
{
  return value->kind == NCX_VALUE_CONSTANT && value->constant == constant;
}

bool
ncx_values_equal (const struct ncx_value *a, const struct ncx_value *b)
{
  return a == b
         || (a->kind == NCX_VALUE_CONSTANT
             && ncx_value_is_constant (b, a->constant));
}

struct ncx_op *
ncx_value_defined_by (const struct ncx_value *value, enum ncx_opcode code)
{
  struct ncx_op *op = value->definition;
  return op && op->code == code ? op : NULL;
}

struct ncx_value *
ncx_value_strip (struct ncx_value *value)
{
  while (ncx_value_defined_by (value, NCX_OP_COPY)
         || (ncx_value_defined_by (value, NCX_OP_CONVERT)
             && ncx_type_includes (value->type,
                                   value->definition->operands.at[0]->type)))
    value = value->definition->operands.at[0];
  return value;
}

struct ncx_value *
ncx_address_split (struct ncx_value *value, int64_t *offset)
{
  uint64_t sum = 0;
  for (;;)
    {
      value = ncx_value_strip (value);
      const struct ncx_op *add = ncx_value_defined_by (value, NCX_OP_ADD);
      if (!add || add->operands.at[1]->kind != NCX_VALUE_CONSTANT)
        break;
      sum += (uint64_t)add->operands.at[1]->constant;
      value = add->operands.at[0];
    }
  *offset = (int64_t)sum;
  return value;
}

bool
ncx_types_equal (struct ncx_type a, struct ncx_type b)
{
  return a.kind == b.kind && a.bits == b.bits && a.size == b.size
         && a.is_signed == b.is_signed
         && (a.kind != NCX_TYPE_OTHER || a.native == b.native);
}

bool
ncx_type_is_discrete (struct ncx_type type)
{
  return type.kind == NCX_TYPE_INTEGER || type.kind == NCX_TYPE_POINTER;
}

bool
ncx_type_is_long_double (struct ncx_type type)
{
  return type.kind == NCX_TYPE_REAL
         && type.bits == (__LDBL_MANT_DIG__ == 64 ? 80 : 128);
}

bool
ncx_type_includes (struct ncx_type wide, struct ncx_type narrow)
{
  if (wide.kind != narrow.kind || wide.kind == NCX_TYPE_OTHER)
    return false;
  if (wide.is_signed == narrow.is_signed)
    return wide.bits >= narrow.bits;
  return wide.is_signed && wide.bits > narrow.bits;
}

struct ncx_op *
ncx_op_new (enum ncx_opcode code, struct ncx_value *first,
            struct ncx_value *second, struct ncx_value *third)
{
  struct ncx_op *op = NCX_NEW (struct ncx_op);
  struct ncx_value *operands[] = { first, second, third };
  op->code = code;
  for (int i = 0; i < 3 && operands[i]; i++)
    NCX_PUSH (op->operands, operands[i]);
  return op;
}

struct ncx_op *
ncx_op_copy (const struct ncx_op *op)
{
  struct ncx_op *copy = NCX_NEW (struct ncx_op);
  *copy = *op;
  copy->block = NULL;
  memset (&copy->operands, 0, sizeof copy->operands);
  memset (&copy->effects, 0, sizeof copy->effects);
  NCX_FOR_EACH (operand, op->operands)
    NCX_PUSH (copy->operands, operand);
  NCX_FOR_EACH (effect, op->effects)
    {
      NCX_PUSH (copy->effects, NCX_NEW (struct ncx_effect));
      *copy->effects.at[effect_index] = *effect;
    }
  if (op->result)
    {
      ncx_op_give_result (copy, op->result->type);
      copy->result->variable = op->result->variable;
      copy->result->name = op->result->name;
      copy->result->is_unmoved = op->result->is_unmoved;
    }
  return copy;
}

struct ncx_value *
ncx_op_give_result (struct ncx_op *op, struct ncx_type type)
{
  op->result = ncx_value_new (NCX_VALUE_RESULT, type);
  op->result->definition = op;
  return op->result;
}

void
ncx_op_append (struct ncx_block *block, struct ncx_op *op)
{
  op->block = block;
  if (op->code == NCX_OP_PHI)
    NCX_PUSH (block->phis, op);
  else
    NCX_PUSH (block->ops, op);
}

void
ncx_op_insert_before (struct ncx_op *next, struct ncx_op *op)
{
  struct ncx_block *block = next->block;
  int position = ncx_op_position (next);
  ncx_op_append (block, op);
  for (int i = block->ops.count - 1; i > position; i--)
    block->ops.at[i] = block->ops.at[i - 1];
  block->ops.at[position] = op;
  op->place = next->place;
}

struct ncx_value *
ncx_value_insert (struct ncx_op *next, enum ncx_opcode code,
                  struct ncx_type type, struct ncx_value *first,
                  struct ncx_value *second)
{
  struct ncx_op *op = ncx_op_new (code, first, second, NULL);
  ncx_op_insert_before (next, op);
  return ncx_op_give_result (op, type);
}

int
ncx_op_position (const struct ncx_op *op)
{
  NCX_FOR_EACH (other, op->block->ops)
    if (other == op)
      return other_index;
  return -1;
}

bool
ncx_op_is_pure (const struct ncx_op *op)
{
  return op->code >= NCX_OP_COPY && op->code <= NCX_OP_PURE;
}

bool
ncx_op_is_comparison (const struct ncx_op *op)
{
  return op->code >= NCX_OP_LESS && op->code <= NCX_OP_NOT_EQUAL;
}

bool
ncx_op_writes (const struct ncx_op *op)
{
  NCX_FOR_EACH (effect, op->effects)
    if (effect->is_write)
      return true;
  return op->code == NCX_OP_CALL;
}

bool
ncx_op_has_side_effect (const struct ncx_op *op)
{
  if (op->code == NCX_OP_BULK)
    return ncx_op_writes (op) || op->sets_errno;
  return op->sets_errno
         || (op->code >= NCX_OP_STORE && op->code <= NCX_OP_TERM);
}

static bool
same_function (const struct ncx_op *a, const struct ncx_op *b)
{
  return a->name && b->name && strcmp (a->name, b->name) == 0;
}

bool
ncx_ops_alike (const struct ncx_op *a, const struct ncx_op *b)
{
  if (a->code != b->code || a->operands.count != b->operands.count
      || !a->result || !b->result
      || !ncx_types_equal (a->result->type, b->result->type))
    return false;
  if (a->code == NCX_OP_LOAD)
    return !a->effects.at[0]->is_bit_field && !b->effects.at[0]->is_bit_field;
  return a->code == NCX_OP_PURE ? same_function (a, b) : ncx_op_is_pure (a);
}

struct ncx_op *
ncx_block_ending (const struct ncx_block *block, enum ncx_opcode code)
{
  struct ncx_op *last
      = block->ops.count ? block->ops.at[block->ops.count - 1] : NULL;
  return last && last->code == code ? last : NULL;
}

int
ncx_block_predecessor_index (const struct ncx_block *block,
                             const struct ncx_block *predecessor)
{
  int index = 0;
  while (block->predecessors.at[index] != predecessor)
    index++;
  assert (index < block->predecessors.count);
  return index;
}

bool
ncx_loop_contains (const struct ncx_loop *outer, const struct ncx_loop *inner)
{
  while (inner && inner != outer)
    inner = inner->parent;
  return inner != NULL;
}

struct ncx_loop *
ncx_loop_common (struct ncx_loop *a, struct ncx_loop *b)
{
  while (a && !ncx_loop_contains (a, b))
    a = a->parent;
  return a;
}

struct ncx_block *
ncx_loop_latch (const struct ncx_loop *loop)
{
  return loop->header->predecessors.at[1];
}
