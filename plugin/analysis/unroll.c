/* Unroll the loops over the few fields or gates of a cell.  Their scratch then
   becomes scalars, their sums are seen as such, and the body is straight code
   that is vectorised across cells.

       for (q = 0; q < 2; q++)         flux[0] = u[a][0] - u[b][0];
         flux[q] = u[a][q] - u[b][q];  flux[1] = u[a][1] - u[b][1];

   A loop is run on what constants it has, and all else that it meets is
   copied.  A branch that is not constant ends the attempt.  The copies go into
   the loop's header, which becomes an ordinary block.

   Tests: testsuite/ncx.dg/graph/vector-unrolled.c.  */

#include "analysis/unroll.h"

#include "libc/families.h"
#include "analysis/simplify.h"

enum
{
  MAX_ROUNDS = 64,
  MAX_COPIES = 2000, /* Of operations, for one loop.  */
  MAX_OPERATIONS = 10000
};

/* What a value depends on.  A value's mark has this, counted from a base.  */
enum dependence
{
  ON_NOTHING,
  ON_ROUND, /* Only on those of inner loops: unrolled, it may be constant.  */
  ON_TRIP,
  DEPENDENCES
};

struct survey
{
  int marks[DEPENDENCES];
  NCX_VECTOR (struct ncx_op *) stores;
};

static enum dependence
dependence_of (const struct survey *survey, const struct ncx_value *value)
{
  return value->mark == survey->marks[ON_TRIP]    ? ON_TRIP
         : value->mark == survey->marks[ON_ROUND] ? ON_ROUND
                                                  : ON_NOTHING;
}

/* A choice within an inner loop may be made by its counter.  */

static enum dependence
dependence_of_phi (const struct survey *survey, const struct ncx_op *phi)
{
  const struct ncx_loop *loop = phi->block->loop;
  if (phi->block == loop->header)
    return !loop->parent
                   || dependence_of (survey, phi->operands.at[0]) == ON_TRIP
               ? ON_TRIP
               : ON_ROUND;
  NCX_FOR_EACH (operand, phi->operands)
    if (dependence_of (survey, operand) == ON_ROUND
        || (dependence_of (survey, operand) == ON_NOTHING && loop->parent))
      return ON_ROUND;
  return ON_TRIP;
}

/* Scratch holds what the trip has stored there.  */

static enum dependence
dependence_of_op (const struct survey *survey, const struct ncx_op *op)
{
  enum dependence most = ON_NOTHING;
  NCX_FOR_EACH (operand, op->operands)
    if (dependence_of (survey, operand) > most)
      most = dependence_of (survey, operand);
  if (op->code != NCX_OP_LOAD || most == ON_TRIP)
    return op->code == NCX_OP_CALL ? ON_TRIP : most;
  const struct ncx_value *anchor = ncx_address_anchor (op->operands.at[0]);
  NCX_FOR_EACH (store, survey->stores)
    if (ncx_address_anchor (store->operands.at[0]) == anchor)
      {
        if (dependence_of (survey, store->operands.at[1]) != ON_TRIP)
          return ON_ROUND;
        most = ON_TRIP;
      }
  return most;
}

/* GCC computes a call itself if its arguments are constant, and a power if its
   exponent is, and with other bits than libm's.  Whether it unrolls the user's
   loop and finds them so is not known here.  */

static bool
may_change_calls (const struct ncx_body *body)
{
  struct survey survey = { 0 };
  for (int each = 0; each < DEPENDENCES; each++)
    survey.marks[each] = ncx_mark_new ();
  NCX_FOR_EACH (block, body->blocks)
    {
      NCX_FOR_EACH (phi, block->phis)
        phi->result->mark = survey.marks[dependence_of_phi (&survey, phi)];
      NCX_FOR_EACH (op, block->ops)
        {
          if (op->code == NCX_OP_STORE)
            NCX_PUSH (survey.stores, op);
          if (!op->result)
            continue;
          op->result->mark = survey.marks[dependence_of_op (&survey, op)];
          if (op->is_call && op->code == NCX_OP_PURE && op->operands.count
              && (dependence_of (&survey, op->result) == ON_ROUND
                  || dependence_of (&survey,
                                    op->operands.at[op->operands.count - 1])
                         == ON_ROUND))
            return true;
        }
    }
  return false;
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
pass_phis (const struct ncx_block *from, const struct ncx_block *to, int mark)
{
  int way = ncx_block_predecessor_index (to, from);
  NCX_VECTOR (struct ncx_value *) values = { 0 };
  NCX_FOR_EACH (phi, to->phis)
    NCX_PUSH (values, latest (phi->operands.at[way], mark));
  NCX_FOR_EACH (value, values)
    rebind (to->phis.at[value_index]->result, value, mark);
}

static void
copy_op (struct ncx_block *into, const struct ncx_op *op, int mark)
{
  struct ncx_op *copy = ncx_op_copy (op);
  NCX_FOR_EACH (operand, copy->operands)
    copy->operands.at[operand_index] = latest (operand, mark);
  NCX_FOR_EACH (effect, copy->effects)
    effect->member = latest (effect->member, mark);
  struct ncx_value *folded = op->result ? ncx_op_fold (copy) : NULL;
  if (!folded)
    ncx_op_append (into, copy);
  if (op->result)
    rebind (op->result, folded ? folded : copy->result, mark);
}

/* Copy BLOCK's operations INTO another.  Returns the block that comes next, or
   NULL if that is not known.  */

static struct ncx_block *
pass_block (struct ncx_block *into, const struct ncx_block *block, int mark)
{
  NCX_FOR_EACH (op, block->ops)
    if (op->code < NCX_OP_BRANCH)
      copy_op (into, op, mark);
    else
      {
        const struct ncx_value *test = latest (op->operands.at[0], mark);
        return op->code == NCX_OP_BRANCH && test->kind == NCX_VALUE_CONSTANT
                   ? block->successors.at[!test->constant]
                   : NULL;
      }
  return block->successors.count == 1 ? block->successors.at[0] : NULL;
}

/* Copy all rounds of LOOP INTO a block, in at most ROOM operations.  Returns
   the block after the loop, or NULL.  */

static struct ncx_block *
pass_loop (struct ncx_block *into, const struct ncx_loop *loop, int room)
{
  struct ncx_block *from = loop->header->predecessors.at[0];
  struct ncx_block *block = loop->header;
  int mark = ncx_mark_new (), rounds = 0;
  while (block && block->loop == loop)
    {
      if (block == loop->header && rounds++ > MAX_ROUNDS)
        return NULL;
      pass_phis (from, block, mark);
      from = block;
      block = pass_block (into, block, mark);
      if (into->ops.count > room)
        return NULL;
    }
  return block;
}

static bool
is_left_only_at_header (const struct ncx_body *body,
                        const struct ncx_loop *loop)
{
  NCX_FOR_EACH (block, body->blocks)
    if (block != loop->header && ncx_block_leaves (block, loop))
      return false;
  return true;
}

/* Take LOOP, and all its blocks but the header, out of BODY.  */

static void
remove_loop (struct ncx_body *body, struct ncx_loop *loop)
{
  int kept = 0;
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

/* Returns how many operations LOOP has become, which ROOM bounds; or 0.  */

static int
unroll (struct ncx_body *body, struct ncx_loop *loop, int room)
{
  struct ncx_block *header = loop->header,
                   *copies = NCX_NEW (struct ncx_block);
  struct ncx_block *after
      = !loop->children.count && is_left_only_at_header (body, loop)
            ? pass_loop (copies, loop, room)
            : NULL;
  if (!after || after->loop != loop->parent)
    return 0;
  NCX_FOR_EACH (phi, header->phis)
    ncx_op_replace (phi, phi->result->shadow);
  NCX_FOR_EACH (op, header->ops)
    ncx_op_replace (op, op->result ? op->result->shadow : NULL);
  header->phis.count = header->ops.count = 0;
  NCX_FOR_EACH (op, copies->ops)
    ncx_op_append (header, op);
  header->successors.at[0] = after;
  header->successors.count = header->predecessors.count = 1;
  remove_loop (body, loop);
  ncx_body_simplify (body);
  return copies->ops.count;
}

bool
ncx_body_unroll (struct ncx_body *body)
{
  int before = body->loops.count, room = MAX_OPERATIONS;
  NCX_FOR_EACH (block, body->blocks)
    room -= block->ops.count;
  if (before == 1 || room <= 0)
    return false;
  ncx_body_simplify (body);
  if (may_change_calls (body))
    return false;
  for (int i = before - 1; i > 0; i--)
    room -= unroll (body, body->loops.at[i],
                    room < MAX_COPIES ? room : MAX_COPIES);
  return body->loops.count < before;
}

bool
ncx_body_unroll_for_libm (struct ncx_body *body)
{
  NCX_FOR_EACH_OP (op, body)
    if (op->is_call && op->name && ncx_libc_is_in (op->name, NCX_LIBC_VECTOR))
      return ncx_body_unroll (body);
  return false;
}
