/* Unroll the loops over the few fields of a cell, in a graph loop's own copy
   of its body.  Their scratch then becomes scalars, their sums are seen as
   such, and the kernel is straight code that GCC vectorises across cells.

       for (q = 0; q < 2; q++)         flux0 = u[a][0] - u[b][0];
         flux[q] = u[a][q] - u[b][q];  flux1 = u[a][1] - u[b][1];

   The copies go into the loop's header, which becomes an ordinary block.  */

#include "graph/unroll.h"

#include "analysis/simplify.h"

#include <string.h>

enum
{
  MAX_ROUNDS = 64,
  MAX_COPIES = 2000, /* Of operations, for one loop.  */
  MAX_OPERATIONS = 10000
};

/* The successor of LOOP's header that is inside it, or else outside.  */

static struct ncx_block *
way_from_header (const struct ncx_loop *loop, bool is_inside)
{
  struct ncx_block *const *ways = loop->header->successors.at;
  return ways[(ways[0]->loop == loop) != is_inside];
}

/* The operations of LOOP, if it is left only at its header and has no other
   branch; else -1.  */

static int
count_straight (const struct ncx_loop *loop)
{
  if (loop->children.count || !ncx_block_ending (loop->header, NCX_OP_BRANCH)
      || !ncx_block_leaves (loop->header, loop))
    return -1;
  int count = loop->header->ops.count;
  for (const struct ncx_block *block = way_from_header (loop, true);
       block != loop->header; block = block->successors.at[0])
    {
      if (block->successors.count != 1 || block->phis.count)
        return -1;
      count += block->ops.count;
    }
  return count;
}

/* The rounds of `for (q = A; q < B; q++)' or `q <= B'; else -1.  */

static int64_t
count_rounds (const struct ncx_loop *loop)
{
  const struct ncx_op *test = ncx_block_ending (loop->header, NCX_OP_BRANCH)
                                  ->operands.at[0]
                                  ->definition;
  if (!test || (test->code != NCX_OP_LESS && test->code != NCX_OP_LESS_EQUAL)
      || loop->header->successors.at[0]->loop != loop)
    return -1;
  const struct ncx_op *phi = ncx_value_defined_by (
      ncx_value_strip (test->operands.at[0]), NCX_OP_PHI);
  if (!phi || phi->block != loop->header)
    return -1;
  const struct ncx_op *next
      = ncx_value_defined_by (phi->operands.at[1], NCX_OP_ADD);
  const struct ncx_value *first = phi->operands.at[0];
  const struct ncx_value *bound = test->operands.at[1];
  if (!next || next->operands.at[0] != phi->result
      || !ncx_value_is_constant (next->operands.at[1], 1)
      || first->kind != NCX_VALUE_CONSTANT || bound->kind != NCX_VALUE_CONSTANT
      || first->constant < 0 || bound->constant < first->constant
      || bound->constant > MAX_ROUNDS)
    return -1;
  return bound->constant - first->constant + (test->code == NCX_OP_LESS_EQUAL);
}

/* A value of the loop that has MARK has its latest copy as its shadow.  */

static struct ncx_value *
latest (struct ncx_value *value, int mark)
{
  return value && value->mark == mark ? value->shadow : value;
}

static void
rebind (struct ncx_value *value, struct ncx_value *copy, int mark)
{
  value->mark = mark;
  value->shadow = copy;
}

static void
copy_ops (struct ncx_block *into, const struct ncx_block *from, int mark)
{
  NCX_FOR_EACH (op, from->ops)
    {
      if (op->code == NCX_OP_BRANCH)
        continue;
      struct ncx_op *copy = ncx_op_copy (op);
      NCX_FOR_EACH (operand, copy->operands)
        copy->operands.at[operand_index] = latest (operand, mark);
      NCX_FOR_EACH (effect, copy->effects)
        effect->member = latest (effect->member, mark);
      ncx_op_append (into, copy);
      if (op->result)
        rebind (op->result, copy->result, mark);
    }
}

/* Copy the OLD header into HEADER, as it is entered by its predecessor WAY. */

static void
copy_header (struct ncx_block *header, const struct ncx_block *old, int way,
             int mark)
{
  NCX_VECTOR (struct ncx_value *) values = { 0 };
  NCX_FOR_EACH (phi, old->phis)
    NCX_PUSH (values, latest (phi->operands.at[way], mark));
  NCX_FOR_EACH (phi, old->phis)
    rebind (phi->result, values.at[phi_index], mark);
  copy_ops (header, old, mark);
}

/* Take LOOP, and all its blocks but the header, out of BODY.  */

static void
remove_loop (struct ncx_body *body, struct ncx_loop *loop)
{
  int kept = 0;
  loop->header->successors.at[0] = way_from_header (loop, false);
  loop->header->successors.count = loop->header->predecessors.count = 1;
  loop->header->loop = loop->parent;
  NCX_FOR_EACH (block, body->blocks)
    if (block->loop != loop)
      body->blocks.at[block->order = kept++] = block;
  body->blocks.count = kept;

  kept = loop->parent->children.count = 0;
  NCX_FOR_EACH (other, body->loops)
    if (other != loop)
      {
        body->loops.at[kept++] = other;
        if (other->parent == loop->parent)
          NCX_PUSH (loop->parent->children, other);
      }
  body->loops.count = kept;
}

static void
unroll (struct ncx_body *body, struct ncx_loop *loop, int64_t rounds)
{
  struct ncx_block *header = loop->header, old = *header;
  int mark = ncx_mark_new ();
  memset (&header->phis, 0, sizeof header->phis);
  memset (&header->ops, 0, sizeof header->ops);
  copy_header (header, &old, 0, mark);
  for (int64_t round = 0; round < rounds; round++)
    {
      for (const struct ncx_block *block = way_from_header (loop, true);
           block != header; block = block->successors.at[0])
        copy_ops (header, block, mark);
      copy_header (header, &old, 1, mark);
    }
  NCX_FOR_EACH (phi, old.phis)
    ncx_op_replace (phi, phi->result->shadow);
  NCX_FOR_EACH (op, old.ops)
    ncx_op_replace (op, op->result ? op->result->shadow : NULL);
  remove_loop (body, loop);
  ncx_body_simplify (body);
}

bool
ncx_body_unroll (struct ncx_body *body)
{
  int before = body->loops.count, operations = 0;
  NCX_FOR_EACH (block, body->blocks)
    operations += block->ops.count;
  for (int i = body->loops.count - 1; i > 0; i--)
    {
      struct ncx_loop *loop = body->loops.at[i];
      int size = count_straight (loop);
      int64_t rounds = size < 0 ? -1 : count_rounds (loop);
      if (rounds < 0 || rounds * size > MAX_COPIES
          || operations + rounds * size > MAX_OPERATIONS)
        continue;
      operations += (int)rounds * size;
      unroll (body, loop, rounds);
    }
  return body->loops.count < before;
}
