/* Cut a statement of a tile up for strips, to vectorise its libm calls.

   The statement is listed as a trip of its innermost source loop, whichever
   loop the tile runs around it.  A kernel writes its addresses from their
   polynomials, so here an access has just the number of its element.

   If the loop carries a dependence, what needs no written array comes first,
   and the rest must fall into one stage, which takes its lanes in order:

       y[i] = y[i] + exp (a[k]);    =>    t = exp (a[k]);
                                          y[i] = y[i] + t;

   Test: testsuite/ncx.dg/affine/strips.c.  */

#include "affine/strips.h"

struct lister
{
  const struct ncx_statement *statement;
  bool is_independent;
  struct ncx_block *header, *excerpts;
};

const struct ncx_element *
ncx_strip_element_of (const struct ncx_statement *statement,
                      const struct ncx_op *op)
{
  if (op->effects.count)
    return statement->elements.at[op->operands.at[0]->constant];
  return ncx_op_is_opaque (op) && op->targets.count
             ? statement->elements.at[op->targets.at[0]]
             : NULL;
}

/* Must ELEMENT, which may be NULL, be touched in the order of the trips?  */

static bool
is_ordered (const struct lister *lister, const struct ncx_element *element)
{
  if (element && !lister->is_independent)
    NCX_FOR_EACH (other, lister->statement->elements)
      if (other->is_write && other->array == element->array)
        return true;
  return false;
}

/* OP as the trip has it.  */

static struct ncx_op *
stand_in (const struct lister *lister, struct ncx_op *op)
{
  NCX_FOR_EACH (element, lister->statement->elements)
    if (element->op == op)
      {
        struct ncx_op *copy = ncx_op_copy (op);
        copy->block = op->block;
        copy->result = op->result;
        copy->operands.at[0] = ncx_constant_new (ncx_type_long, element_index);
        copy->effects.at[0]->reference = NULL;
        copy->is_volatile = is_ordered (lister, element);
        return copy;
      }
  return op;
}

static void
add_op (const struct lister *lister, struct ncx_block *excerpt,
        struct ncx_op *op)
{
  struct ncx_op *own = stand_in (lister, op);
  if (op->code == NCX_OP_PHI)
    NCX_PUSH (excerpt->phis, own);
  else if (op->code != NCX_OP_BRANCH)
    NCX_PUSH (excerpt->ops, own);
}

/* Read the scalars that other statements have left in arrays, or if IS_WRITE,
   leave them there.  */

static void
add_temporaries (const struct lister *lister, struct ncx_block *excerpt,
                 bool is_write)
{
  NCX_FOR_EACH (element, lister->statement->elements)
    if (!element->op && element->is_write == is_write)
      {
        struct ncx_op *op
            = ncx_opaque_op (lister->header, is_write ? element->value : NULL,
                             is_write ? NULL : element->value);
        NCX_PUSH (op->targets, element_index);
        NCX_PUSH (excerpt->ops, op);
      }
}

static bool
has_block (const struct ncx_statement *statement,
           const struct ncx_block *block)
{
  NCX_FOR_EACH (own, statement->blocks)
    if (own == block)
      return true;
  return false;
}

/* List BLOCK, of a statement that branches.  False unless the statement ends
   where its branches have met.  */

static bool
add_block (const struct lister *lister, struct ncx_block *block)
{
  struct ncx_block *excerpt = &lister->excerpts[block->order];
  struct ncx_op *branch = ncx_block_ending (block, NCX_OP_BRANCH);
  NCX_FOR_EACH (op, lister->statement->ops)
    if (op->block == block)
      add_op (lister, excerpt, op);
  if (branch)
    NCX_PUSH (excerpt->ops, branch);
  NCX_FOR_EACH (to, block->successors)
    if (has_block (lister->statement, to))
      NCX_PUSH (excerpt->successors, to);
    else if (branch)
      return false;
    else
      {
        add_temporaries (lister, excerpt, true);
        NCX_PUSH (excerpt->successors, lister->header);
      }
  return block != lister->header && block->loop == lister->header->loop;
}

/* Move the ordered accesses of EXCERPT to its end, with all that they lead to
   and all that writes.  */

static void
put_ordered_last (const struct lister *lister, struct ncx_block *excerpt)
{
  int mark = ncx_mark_new (), kept = 0;
  NCX_VECTOR (struct ncx_op *) last = { 0 };
  NCX_FOR_EACH (op, excerpt->ops)
    {
      bool is_last = !op->result
                     || is_ordered (
                         lister, ncx_strip_element_of (lister->statement, op));
      NCX_FOR_EACH (operand, op->operands)
        is_last |= operand->mark == mark;
      if (is_last && op->result)
        op->result->mark = mark;
      if (is_last)
        NCX_PUSH (last, op);
      else
        excerpt->ops.at[kept++] = op;
    }
  NCX_FOR_EACH (op, last)
    excerpt->ops.at[kept++] = op;
}

static bool
list_statement (const struct lister *lister)
{
  const struct ncx_statement *statement = lister->statement;
  struct ncx_block *first = &lister->excerpts[lister->header->order];
  NCX_FOR_EACH (count, statement->counts)
    NCX_PUSH (first->ops, ncx_opaque_op (lister->header, NULL, count->value));
  add_temporaries (lister, first, false);
  NCX_FOR_EACH (op, statement->borrowed)
    add_op (lister, first, op);
  NCX_PUSH (first->successors, statement->blocks.count
                                   ? statement->blocks.at[0]
                                   : lister->header);
  NCX_FOR_EACH (block, statement->blocks)
    if (!add_block (lister, block))
      return false;
  if (!statement->blocks.count)
    {
      NCX_FOR_EACH (op, statement->ops)
        add_op (lister, first, op);
      add_temporaries (lister, first, true);
      if (!lister->is_independent)
        put_ordered_last (lister, first);
    }
  return !first->phis.count;
}

static bool
keeps_order (const struct lister *lister, const struct ncx_trip *trip)
{
  const struct ncx_stage *user = NULL;
  NCX_FOR_EACH (block, trip->blocks)
    NCX_FOR_EACH (node, block->nodes)
      if (node->op
          && is_ordered (lister,
                         ncx_strip_element_of (lister->statement, node->op)))
        {
          if (!node->stage->keeps_order || (user && user != node->stage))
            return false;
          user = node->stage;
        }
  return true;
}

struct ncx_stages *
ncx_stages_of_statement (const struct ncx_body *body,
                         const struct ncx_statement *statement,
                         bool is_independent,
                         const struct ncx_bundler *bundler)
{
  const struct ncx_loop *loop = statement->loops[statement->depth - 1];
  struct lister lister = { statement, is_independent, loop->header,
                           ncx_arena_allocate ((size_t)body->blocks.count
                                               * sizeof (struct ncx_block)) };
  if (!list_statement (&lister))
    return NULL;
  struct ncx_trip *trip = ncx_trip_of_excerpts (body, loop, lister.excerpts);
  trip->lacks_addresses = true;
  struct ncx_stages *stages = ncx_stages_of_trip (
      &(struct ncx_plan){ .body = (struct ncx_body *)body }, trip, bundler);
  if (stages && !stages->obstacle && !keeps_order (&lister, trip))
    stages->obstacle = "a call needs what the iteration before has stored";
  return stages;
}
