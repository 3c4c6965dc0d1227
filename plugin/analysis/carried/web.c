/* Find the web of a carried variable, and add variables that flow beside it.

   The web grows from the variable's phi in the root's header, through every
   phi that it feeds.  An operand of those phis from outside the web is an
   update.  A shadow is a second set of the same phis with other updates; a
   stamp is the shadow that records the position of the latest one.  */

#include "analysis/carried/web.h"

bool
ncx_web_has (const struct ncx_web *web, const struct ncx_value *value)
{
  NCX_FOR_EACH (node, web->nodes)
    if (node->result == value)
      return true;
  return false;
}

static bool
reads (const struct ncx_web *web, const struct ncx_op *op)
{
  NCX_FOR_EACH (operand, op->operands)
    if (ncx_web_has (web, operand))
      return true;
  return false;
}

static bool
is_outside_reader (const struct ncx_web *web, const struct ncx_op *op)
{
  return op->block && !ncx_web_has (web, op->result) && reads (web, op);
}

static void
grow (const struct ncx_body *body, struct ncx_web *web,
      bool (*follows) (const struct ncx_op *))
{
  NCX_FOR_EACH (block, body->blocks)
    {
      NCX_FOR_EACH (phi, block->phis)
        if (is_outside_reader (web, phi) && block == body->root->header)
          web->is_tangled = true;
        else if (is_outside_reader (web, phi))
          NCX_PUSH (web->nodes, phi);
      NCX_FOR_EACH (op, block->ops)
        if (follows && is_outside_reader (web, op) && follows (op))
          NCX_PUSH (web->nodes, op);
    }
}

/* The first operand through which the variable may reach NODE.  */

static int
first_inlet (const struct ncx_web *web, const struct ncx_op *node)
{
  return node == web->phi || node->code == NCX_OP_SELECT;
}

static bool
chooses (const struct ncx_op *node)
{
  return node->code == NCX_OP_PHI || node->code == NCX_OP_SELECT;
}

struct ncx_web *
ncx_web_find (const struct ncx_body *body, struct ncx_op *phi,
              bool (*follows) (const struct ncx_op *))
{
  struct ncx_web *web = NCX_NEW (struct ncx_web);
  web->phi = phi;
  NCX_PUSH (web->nodes, phi);
  for (int known = 0; known < web->nodes.count;)
    {
      known = web->nodes.count;
      grow (body, web, follows);
    }

  NCX_FOR_EACH_OP (op, body)
    if (is_outside_reader (web, op))
      NCX_PUSH (web->users, op);
  NCX_FOR_EACH (node, web->nodes)
    for (int i = first_inlet (web, node); i < node->operands.count; i++)
      if (chooses (node) && !ncx_web_has (web, node->operands.at[i]))
        {
          NCX_PUSH (web->updates, NCX_NEW (struct ncx_update));
          *web->updates.at[web->updates.count - 1]
              = (struct ncx_update){ node, i };
        }
  return web;
}

/* Follow the variable through BLOCK.  Its value is NULL where it is dead.  */

static bool
is_linear_in (const struct ncx_web *web, struct ncx_block *block)
{
  block->current = block->predecessors.at[0]->current;
  NCX_FOR_EACH (from, block->predecessors)
    if (from->order < block->order && from->current != block->current)
      block->current = NULL;

  int phis = 0;
  NCX_FOR_EACH (phi, block->phis)
    if (ncx_web_has (web, phi->result) && ++phis)
      block->current = phi->result;

  NCX_FOR_EACH (op, block->ops)
    {
      NCX_FOR_EACH (operand, op->operands)
        if (ncx_web_has (web, operand) && operand != block->current)
          return false;
      if (ncx_web_has (web, op->result))
        block->current = op->result;
    }
  return phis <= 1;
}

bool
ncx_web_is_linear (const struct ncx_body *body, const struct ncx_web *web)
{
  body->prologue->current = NULL;
  NCX_FOR_EACH (block, body->blocks)
    if (!is_linear_in (web, block))
      return false;

  NCX_FOR_EACH (node, web->nodes)
    NCX_FOR_EACH (operand, node->operands)
      if (node->code == NCX_OP_PHI && ncx_web_has (web, operand)
          && node->block->predecessors.at[operand_index]->current != operand)
        return false;
  return true;
}

/* The shadow of VALUE, which conversions pass on as it is.  */

static struct ncx_value *
shadow_of (struct ncx_value *value)
{
  while (!chooses (value->definition))
    value = value->definition->operands.at[0];
  return value->shadow;
}

static void
add_shadow (struct ncx_op *node, struct ncx_type type)
{
  struct ncx_op *shadow = ncx_op_new (node->code, NULL, NULL, NULL);
  if (node->code == NCX_OP_PHI)
    ncx_op_append (node->block, shadow);
  else
    ncx_op_insert_before (node, shadow);
  NCX_FOR_EACH (operand, node->operands)
    NCX_PUSH (shadow->operands, operand);
  node->result->shadow = ncx_op_give_result (shadow, type);
}

struct ncx_value *
ncx_web_shadow (const struct ncx_web *web, struct ncx_value *initial,
                struct ncx_value *const *values)
{
  NCX_FOR_EACH (node, web->nodes)
    if (chooses (node))
      add_shadow (node, initial->type);

  NCX_FOR_EACH (node, web->nodes)
    for (int i = first_inlet (web, node); i < node->operands.count; i++)
      if (chooses (node) && ncx_web_has (web, node->operands.at[i]))
        node->result->shadow->definition->operands.at[i]
            = shadow_of (node->operands.at[i]);
  NCX_FOR_EACH (update, web->updates)
    update->node->result->shadow->definition->operands.at[update->number]
        = values[update_index];

  struct ncx_value *shadow = web->phi->result->shadow;
  shadow->definition->operands.at[0] = initial;
  return shadow;
}

static struct ncx_value *
position_at (const struct ncx_update *update)
{
  struct ncx_op *position = ncx_op_new (NCX_OP_POSITION, NULL, NULL, NULL);
  struct ncx_op *next = update->node;
  if (next->code == NCX_OP_PHI)
    {
      struct ncx_block *from = next->block->predecessors.at[update->number];
      next = from->ops.count ? from->ops.at[0] : NULL;
      if (!next)
        ncx_op_append (from, position);
    }
  if (next)
    ncx_op_insert_before (next, position);
  return ncx_op_give_result (position, ncx_type_long);
}

struct ncx_value *
ncx_web_stamp (const struct ncx_web *web)
{
  NCX_VECTOR (struct ncx_value *) positions = { 0 };
  NCX_FOR_EACH (update, web->updates)
    NCX_PUSH (positions, position_at (update));
  return ncx_web_shadow (web, ncx_constant_new (ncx_type_long, 0),
                         positions.at);
}

/* Does a value that the loop of HEAD computes leave it other than as HEAD?  */

static bool
leaks (const struct ncx_web *web, const struct ncx_op *head,
       const struct ncx_op *op)
{
  const struct ncx_loop *loop = head->block->loop;
  NCX_FOR_EACH (operand, op->operands)
    if (op->block->loop != loop && operand != head->result
        && ncx_web_has (web, operand)
        && operand->definition->block->loop == loop)
      return true;
  return false;
}

static void
defer_to_latch (const struct ncx_web *web, struct ncx_op *head,
                enum ncx_opcode code)
{
  NCX_VECTOR (struct ncx_op *) readers = { 0 };
  NCX_FOR_EACH (node, web->nodes)
    NCX_PUSH (readers, node);
  NCX_FOR_EACH (user, web->users)
    NCX_PUSH (readers, user);
  NCX_FOR_EACH (op, readers)
    if (leaks (web, head, op))
      return;

  struct ncx_loop *loop = head->block->loop;
  NCX_FOR_EACH (op, readers)
    NCX_FOR_EACH (operand, op->operands)
      if (op != head && op->block->loop == loop && operand == head->result)
        op->operands.at[operand_index] = web->phi->operands.at[0];

  struct ncx_op *join
      = ncx_op_new (code, head->result, head->operands.at[1], NULL);
  struct ncx_op *branch
      = ncx_block_ending (ncx_loop_latch (loop), NCX_OP_BRANCH);
  if (branch)
    ncx_op_insert_before (branch, join);
  else
    ncx_op_append (ncx_loop_latch (loop), join);
  head->operands.at[1] = ncx_op_give_result (join, head->result->type);
}

void
ncx_web_defer_extremum (const struct ncx_web *web, enum ncx_opcode code)
{
  struct ncx_type type = web->phi->result->type;
  if (type.kind != NCX_TYPE_INTEGER || type.bits != 8 * type.size)
    return;
  NCX_FOR_EACH (node, web->nodes)
    if (node->code == NCX_OP_PHI && node->block == node->block->loop->header
        && ncx_types_equal (node->result->type, type)
        && !node->block->loop->children.count
        && ncx_value_defined_by (node->operands.at[1], NCX_OP_PHI))
      defer_to_latch (web, node, code);
}
