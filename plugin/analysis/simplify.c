/* Remove copies, trivial phis and dead operations from a body, and compare
   values by the operations that compute them.

   A replacement is only noted when it is made.  The next simplification
   redirects all uses at once, marks what has an effect or feeds one, and drops
   the rest.  */

#include "analysis/simplify.h"

void
ncx_op_replace (struct ncx_op *op, struct ncx_value *value)
{
  if (op->result)
    op->result->replacement = value;
  op->block = NULL;
}

static struct ncx_value *
resolved (struct ncx_value *value)
{
  while (value && value->replacement)
    value = value->replacement;
  return value;
}

static void
resolve_operands (struct ncx_op *op)
{
  NCX_FOR_EACH (operand, op->operands)
    op->operands.at[operand_index] = resolved (operand);
  NCX_FOR_EACH (effect, op->effects)
    effect->member = resolved (effect->member);
}

struct liveness
{
  const struct ncx_body *body;
  int mark;
  NCX_VECTOR (struct ncx_op *) pending;
};

static void
keep (struct liveness *live, struct ncx_op *op)
{
  if (!op->block || (op->result && op->result->mark == live->mark))
    return;
  if (op->result)
    op->result->mark = live->mark;
  NCX_PUSH (live->pending, op);
}

static int
mark_live (const struct ncx_body *body)
{
  struct liveness live = { .body = body, .mark = ncx_mark_new () };
  NCX_FOR_EACH (phi, body->root->header->phis)
    keep (&live, phi);
  NCX_FOR_EACH_OP (op, body)
    if (!op->result || ncx_op_has_side_effect (op))
      keep (&live, op);

  NCX_FOR_EACH (op, live.pending)
    {
      resolve_operands (op);
      NCX_FOR_EACH (operand, op->operands)
        if (operand->definition && !ncx_body_is_invariant (body, operand))
          keep (&live, operand->definition);
    }
  return live.mark;
}

static int
compact (struct ncx_op **ops, int count, int live)
{
  int kept = 0;
  for (int i = 0; i < count; i++)
    if (ops[i]->block && (!ops[i]->result || ops[i]->result->mark == live))
      ops[kept++] = ops[i];
    else
      ops[i]->block = NULL;
  return kept;
}

void
ncx_body_remove_dead (struct ncx_body *body)
{
  int live = mark_live (body);
  NCX_FOR_EACH (block, body->blocks)
    {
      block->phis.count = compact (block->phis.at, block->phis.count, live);
      block->ops.count = compact (block->ops.at, block->ops.count, live);
    }
}

/* The one value that PHI can have, or NULL.  */

static struct ncx_value *
only_choice (struct ncx_op *phi)
{
  struct ncx_value *only = NULL;
  resolve_operands (phi);
  NCX_FOR_EACH (operand, phi->operands)
    {
      if (operand == phi->result)
        continue;
      if (only && !ncx_values_equal (only, operand))
        return NULL;
      only = operand;
    }
  return only;
}

static bool
is_copy (const struct ncx_op *op)
{
  if (op->code != NCX_OP_COPY && op->code != NCX_OP_CONVERT)
    return false;
  struct ncx_type from = op->operands.at[0]->type, to = op->result->type;
  return op->code == NCX_OP_COPY || ncx_types_equal (from, to);
}

void
ncx_body_simplify (struct ncx_body *body)
{
  NCX_FOR_EACH_OP (op, body)
    if (op->block && is_copy (op))
      {
        struct ncx_value *source = resolved (op->operands.at[0]);
        if (!source->name && !ncx_body_is_invariant (body, source))
          source->name = op->result->name;
        ncx_op_replace (op, source);
      }

  for (bool changed = true; changed;)
    {
      changed = false;
      NCX_FOR_EACH_PHI (phi, body)
        {
          struct ncx_value *only = phi->block ? only_choice (phi) : NULL;
          if (only)
            ncx_op_replace (phi, only);
          changed |= only != NULL;
        }
    }
  ncx_body_remove_dead (body);
}

int
ncx_body_count_uses (const struct ncx_body *body,
                     const struct ncx_value *value)
{
  int uses = 0;
  NCX_FOR_EACH_PHI (phi, body)
    NCX_FOR_EACH (operand, phi->operands)
      uses += operand == value;
  NCX_FOR_EACH_OP (op, body)
    NCX_FOR_EACH (operand, op->operands)
      uses += op->block && operand == value;
  return uses;
}

/* Do all ways back from the first COUNT operations of BLOCK lead to FIRST,
   past no store and no loop's header?  They may fork *FORKS more times.  */

static bool
leads_back_to (const struct ncx_op *first, const struct ncx_block *block,
               int count, int *forks)
{
  while (count-- > 0)
    if (block->ops.at[count] == first)
      return true;
    else if (ncx_op_writes (block->ops.at[count]))
      return false;
  *forks -= block->predecessors.count - 1;
  if (!block->predecessors.count || *forks < 0)
    return false;
  NCX_FOR_EACH (from, block->predecessors)
    if (from->order >= block->order
        || !leads_back_to (first, from, from->ops.count, forks))
      return false;
  return true;
}

/* Does control always go from FIRST to SECOND without a store?  */

static bool
nothing_stored_between (const struct ncx_op *first,
                        const struct ncx_op *second)
{
  int forks = 8;
  return leads_back_to (first, second->block, ncx_op_position (second),
                        &forks);
}

/* Expressions are compared as trees, which takes exponential time on shared
   operands without a limit.  */
enum
{
  COMPARISON_STEPS = 4096
};

struct comparison
{
  const struct ncx_value *from;
  struct ncx_value *to;
  bool by_spelling;
  int steps;
};

static bool
compare (struct comparison *how, struct ncx_value *a, struct ncx_value *b)
{
  a = ncx_value_strip (a);
  b = ncx_value_strip (b);
  if (b == how->from)
    b = ncx_value_strip (how->to);
  if (ncx_values_equal (a, b)

      || (how->by_spelling && a->variable && a->variable == b->variable))
    return true;

  const struct ncx_op *first = a->definition, *second = b->definition;
  if (!first || !second || ++how->steps > COMPARISON_STEPS
      || !ncx_ops_alike (first, second))
    return false;
  if (first->code == NCX_OP_LOAD && !how->by_spelling && !how->from
      && !nothing_stored_between (first, second)
      && !nothing_stored_between (second, first))
    return false;
  NCX_FOR_EACH (operand, first->operands)
    if (!compare (how, operand, second->operands.at[operand_index]))
      return false;
  return true;
}

bool
ncx_values_same (struct ncx_value *a, struct ncx_value *b,
                 const struct ncx_value *from, struct ncx_value *to)
{
  return compare (&(struct comparison){ .from = from, .to = to }, a, b);
}

bool
ncx_values_spelt_alike (struct ncx_value *a, struct ncx_value *b)
{
  return compare (&(struct comparison){ .by_spelling = true }, a, b);
}

static struct ncx_value *
skip_arithmetic (struct ncx_value *address)
{
  for (;;)
    {
      const struct ncx_op *op = address->definition;
      if (!op
          || (op->code != NCX_OP_ADD && op->code != NCX_OP_COPY
              && op->code != NCX_OP_CONVERT && !op->returns_operand)
          || op->operands.at[0]->type.kind != NCX_TYPE_POINTER)
        return address;
      address = resolved (op->operands.at[0]);
    }
}

/* Each phi is followed once, so a pointer that walks an array has the array
   as its anchor.  */

struct ncx_value *
ncx_address_anchor (struct ncx_value *address)
{
  struct ncx_value *start = skip_arithmetic (address), *anchor = NULL;
  if (!ncx_value_defined_by (start, NCX_OP_PHI))
    return start;
  NCX_VECTOR (struct ncx_value *) seen = { 0 };
  NCX_PUSH (seen, start);
  NCX_FOR_EACH (value, seen)
    {
      const struct ncx_op *phi = ncx_value_defined_by (value, NCX_OP_PHI);
      if (!phi && anchor)
        return start;
      if (!phi)
        anchor = value;
      for (int i = 0; phi && i < phi->operands.count; i++)
        {
          struct ncx_value *next
              = skip_arithmetic (resolved (phi->operands.at[i]));
          bool is_new = true;
          NCX_FOR_EACH (old, seen)
            is_new &= old != next;
          if (is_new)
            NCX_PUSH (seen, next);
        }
    }
  return anchor ? anchor : start;
}

struct ncx_origins
ncx_address_anchors (const struct ncx_body *body, struct ncx_value *address)
{
  struct ncx_origins origins = { 0 };
  NCX_VECTOR (struct ncx_value *) seen = { 0 };
  NCX_PUSH (seen, ncx_address_anchor (address));
  NCX_FOR_EACH (value, seen)
    {
      const struct ncx_op *op = value->definition;
      if (!op || (op->code != NCX_OP_PHI && op->code != NCX_OP_SELECT)
          || ncx_body_is_invariant (body, value)
          || (op->code == NCX_OP_PHI && op->block == body->root->header))
        {
          NCX_PUSH (origins.all, value);
          continue;
        }
      for (int i = op->code == NCX_OP_SELECT; i < op->operands.count; i++)
        {
          struct ncx_value *next
              = ncx_address_anchor (resolved (op->operands.at[i]));
          bool is_new = true;
          NCX_FOR_EACH (old, seen)
            is_new &= old != next;
          if (is_new)
            NCX_PUSH (seen, next);
        }
    }
  return origins;
}

bool
ncx_address_is_local (const struct ncx_body *body, struct ncx_value *address)
{
  const struct ncx_value *anchor = ncx_address_anchor (address);
  return (anchor->object || ncx_value_defined_by (anchor, NCX_OP_ALLOCATE))
         && !ncx_body_is_invariant (body, anchor);
}
