/* A statement is a section of a loop's body between inner loops.  Straight
   code is cut further, after each store that nothing computed outlives.

   A statement repeats what is cheap and cannot have changed.  Any other value
   that it takes from elsewhere, and any variable that an inner loop carries,
   lives in an array with an element for each trip of the loops around it.  */

#include "affine/steps.h"

#include "analysis/forms.h"
#include "analysis/references.h"
#include "analysis/simplify.h"

enum
{
  MAX_STATEMENTS = 32
};

struct cutter
{
  struct ncx_tiling *tiling;
  struct ncx_body *body;
  struct ncx_statement open; /* Its loops are those being cut.  */
};

static struct ncx_array *
array_for (struct ncx_tiling *tiling, struct ncx_value *anchor)
{
  NCX_FOR_EACH (array, tiling->arrays)
    if (array->anchor == anchor)
      return array;
  struct ncx_array *array = NCX_NEW (struct ncx_array);
  *array = (struct ncx_array){ .anchor = anchor, .scratch = NCX_NONE };
  NCX_PUSH (tiling->arrays, array);
  return array;
}

static struct ncx_array *
array_behind (struct ncx_tiling *tiling, const struct ncx_op *op)
{
  return array_for (tiling, op->effects.at[0]->reference->anchor);
}

static bool
is_header_phi (const struct ncx_op *op)
{
  return op->code == NCX_OP_PHI && op->block == op->block->loop->header;
}

/* The first of OP's operands that is more than an address.  */

static int
first_datum (const struct ncx_op *op)
{
  return op->effects.count ? 1 : 0;
}

static bool
can_repeat (struct cutter *cutter, const struct ncx_value *value, int budget)
{
  if (ncx_body_is_invariant (cutter->body, value))
    return true;
  const struct ncx_op *op = value->definition;
  if (op->code == NCX_OP_PHI)
    return is_header_phi (op) && ncx_induction_of (op);
  if (op->code == NCX_OP_LOAD)
    return !array_behind (cutter->tiling, op)->is_written;
  if (op->code >= NCX_OP_PURE || op->is_call || budget == 0)
    return false;
  NCX_FOR_EACH (operand, op->operands)
    if (!can_repeat (cutter, operand, budget - 1))
      return false;
  return true;
}

static bool
is_repeatable (struct cutter *cutter, const struct ncx_value *value)
{
  enum
  {
    MAX_HEIGHT = 12
  };
  return can_repeat (cutter, value, MAX_HEIGHT);
}

static int
uses_by (const struct ncx_op *op, const struct ncx_value *value)
{
  int uses = 0;
  NCX_FOR_EACH (operand, op->operands)
    uses += operand == value;
  return uses;
}

static bool
is_self_contained (struct cutter *cutter)
{
  NCX_FOR_EACH (op, cutter->open.own)
    {
      if (!op->result || is_repeatable (cutter, op->result))
        continue;
      int uses = 0;
      NCX_FOR_EACH (user, cutter->open.own)
        uses += uses_by (user, op->result);
      if (uses < ncx_body_count_uses (cutter->body, op->result))
        return false;
    }
  return true;
}

static void
close_statement (struct cutter *cutter)
{
  struct ncx_statement *statement = NCX_NEW (struct ncx_statement);
  *statement = cutter->open;
  statement->number = cutter->tiling->statements.count;
  NCX_PUSH (cutter->tiling->statements, statement);
  cutter->open.own = (__typeof__ (cutter->open.own)){ 0 };
  cutter->open.blocks = (__typeof__ (cutter->open.blocks)){ 0 };
}

/* Is BLOCK in LOOP itself, after exactly PASSED of its inner loops?  */

static bool
is_in_section (const struct ncx_block *block, const struct ncx_loop *loop,
               int passed)
{
  if (block->loop != loop || block == loop->header)
    return false;
  NCX_FOR_EACH (child, loop->children)
    passed -= ncx_block_dominates (child->header, block);
  return passed == 0;
}

static void
cut_section (struct cutter *cutter, const struct ncx_loop *loop, int passed)
{
  bool branches = false;
  NCX_FOR_EACH (block, cutter->body->blocks)
    branches |= is_in_section (block, loop, passed)
                && ncx_block_ending (block, NCX_OP_BRANCH);

  NCX_FOR_EACH (block, cutter->body->blocks)
    {
      if (!is_in_section (block, loop, passed))
        continue;
      if (branches)
        NCX_PUSH (cutter->open.blocks, block);
      NCX_FOR_EACH (phi, block->phis)
        NCX_PUSH (cutter->open.own, phi);
      NCX_FOR_EACH (op, block->ops)
        {
          NCX_PUSH (cutter->open.own, op);
          if (!branches && op->code == NCX_OP_STORE
              && is_self_contained (cutter))
            close_statement (cutter);
        }
    }
  close_statement (cutter);
}

static struct ncx_loop *
child_after (const struct ncx_loop *loop, int passed)
{
  NCX_FOR_EACH (child, loop->children)
    if (is_in_section (child->header->predecessors.at[0], loop, passed)
        || (passed == 0 && child->header->predecessors.at[0] == loop->header))
      return child;
  return NULL;
}

/* Every section ends with a statement, if only an empty one, so that there is
   a place to give carried variables their next values.  */

static bool
cut_loop (struct cutter *cutter, struct ncx_loop *loop)
{
  struct ncx_statement *open = &cutter->open;
  if (open->depth == NCX_MAX_DEPTH)
    return ncx_tiling_hinder (
        cutter->tiling,
        ncx_arena_format ("it is more than %d loops deep", NCX_MAX_DEPTH));
  open->loops[open->depth] = loop;
  open->first_in[open->depth++] = cutter->tiling->statements.count;
  for (int passed = 0; passed < loop->children.count; passed++)
    {
      struct ncx_loop *child = child_after (loop, passed);
      if (!child
          || !ncx_block_dominates (child->header, ncx_loop_latch (loop)))
        return ncx_tiling_refuse (cutter->tiling,
                                  "an inner loop is under a condition");
      cut_section (cutter, loop, passed);
      if (!cut_loop (cutter, child))
        return false;
    }
  cut_section (cutter, loop, loop->children.count);
  open->depth--;
  return true;
}

static struct ncx_statement *
owner_of (const struct ncx_tiling *tiling, const struct ncx_op *op)
{
  NCX_FOR_EACH (statement, tiling->statements)
    NCX_FOR_EACH (own, statement->own)
      if (own == op)
        return statement;
  return NULL;
}

static bool
is_needed (const struct ncx_statement *statement,
           const struct ncx_value *value)
{
  NCX_FOR_EACH (needed, statement->needed)
    if (needed == value)
      return true;
  return false;
}

static bool need (struct cutter *cutter, struct ncx_statement *statement,
                  struct ncx_value *value);

static bool
need_operands (struct cutter *cutter, struct ncx_statement *statement,
               const struct ncx_op *op)
{
  for (int i = first_datum (op); i < op->operands.count; i++)
    if (!need (cutter, statement, op->operands.at[i]))
      return false;
  return true;
}

static void
add_scalar (struct ncx_statement *statement, struct ncx_array *array,
            struct ncx_value *value, bool is_write)
{
  struct ncx_element *element = NCX_NEW (struct ncx_element);
  *element = (struct ncx_element){ .array = array,
                                   .value = value,
                                   .is_write = is_write,
                                   .size = value->type.size };
  NCX_PUSH (statement->elements, element);
}

static bool
store_scalar (struct cutter *cutter, struct ncx_statement *statement,
              struct ncx_array *array, struct ncx_value *value)
{
  add_scalar (statement, array, value, true);
  return need (cutter, statement, value);
}

/* Does the loop around PHI's do nothing with the variable but hand it in and
   take it back?  Then the two phis can share their storage.  */

static struct ncx_op *
relayed_from (const struct ncx_body *body, const struct ncx_op *phi)
{
  const struct ncx_loop *outer = phi->block->loop->parent;
  struct ncx_op *source
      = ncx_value_defined_by (phi->operands.at[0], NCX_OP_PHI);
  if (!outer || !source || source->block != outer->header
      || ncx_induction_of (source) || source->operands.at[1] != phi->result)
    return NULL;

  int uses = 0;
  NCX_FOR_EACH_OP (op, body)
    if (ncx_loop_contains (outer, op->block->loop))
      uses += uses_by (op, source->result);
  NCX_FOR_EACH_PHI (op, body)
    if (ncx_loop_contains (outer, op->block->loop))
      uses += uses_by (op, source->result);
  return uses == 1 ? source : NULL;
}

static struct ncx_op *
relayed_to (const struct ncx_body *body, const struct ncx_op *phi)
{
  struct ncx_op *inner
      = ncx_value_defined_by (phi->operands.at[1], NCX_OP_PHI);
  return inner && inner->block && inner->block->loop && is_header_phi (inner)
                 && relayed_from (body, inner) == phi
             ? inner
             : NULL;
}

/* The statements just before LOOP, and at the end of its body.  */

static void
find_ends (const struct ncx_tiling *tiling, const struct ncx_loop *loop,
           struct ncx_statement *ends[2])
{
  ends[0] = NULL;
  NCX_FOR_EACH (statement, tiling->statements)
    if (ncx_loop_contains (loop, statement->loops[statement->depth - 1]))
      {
        if (!ends[0])
          ends[0] = tiling->statements.at[statement_index - 1];
        ends[1] = statement;
      }
}

static bool
carry (struct cutter *cutter, struct ncx_array *array, struct ncx_op *phi)
{
  struct ncx_statement *ends[2];
  find_ends (cutter->tiling, phi->block->loop, ends);
  array->depth = ends[0]->depth;
  if (!store_scalar (cutter, ends[0], array, phi->operands.at[0]))
    return false;
  while (relayed_to (cutter->body, phi))
    phi = relayed_to (cutter->body, phi);
  find_ends (cutter->tiling, phi->block->loop, ends);
  return store_scalar (cutter, ends[1], array, phi->operands.at[1]);
}

/* Have STATEMENT read VALUE from its array, which is filled if it is new.  */

static bool
fetch (struct cutter *cutter, struct ncx_statement *statement,
       struct ncx_value *value)
{
  struct ncx_tiling *tiling = cutter->tiling;
  struct ncx_op *op = value->definition;
  while (is_header_phi (op) && relayed_from (cutter->body, op))
    op = relayed_from (cutter->body, op);
  struct ncx_array *array = array_for (tiling, op->result);
  add_scalar (statement, array, value, false);
  if (array->scratch != NCX_NONE)
    return true;

  array->is_written = true;
  array->scratch = tiling->scratch.count;
  NCX_PUSH (tiling->scratch, array);
  if (value->type.kind == NCX_TYPE_OTHER)
    return ncx_tiling_refuse (tiling, "a temporary is no plain number");
  if (is_header_phi (op))
    return carry (cutter, array, op);
  struct ncx_statement *owner = owner_of (tiling, op);
  if (!owner)
    return ncx_tiling_refuse (tiling, "a loop's test computes a temporary");
  array->depth = owner->depth;
  return store_scalar (cutter, owner, array, value);
}

static bool
add_count (struct cutter *cutter, struct ncx_statement *statement,
           struct ncx_value *value)
{
  struct ncx_plan *plan = cutter->tiling->plan;
  struct ncx_count *count = NCX_NEW (struct ncx_count);
  count->value = value;
  count->poly = ncx_poly_from_origins (
      plan,
      ncx_form_congruent (plan, value, statement->loops[statement->depth - 1])
          .poly);
  NCX_PUSH (statement->counts, count);
  return ncx_statement_admits (statement, count->poly, false)
         || ncx_tiling_refuse (cutter->tiling,
                               ncx_arena_format ("%s is not affine",
                                                 ncx_value_describe (value)));
}

static bool
need (struct cutter *cutter, struct ncx_statement *statement,
      struct ncx_value *value)
{
  if (ncx_body_is_invariant (cutter->body, value)
      || is_needed (statement, value))
    return true;
  NCX_PUSH (statement->needed, value);

  struct ncx_op *op = value->definition;
  if (!op)
    return ncx_tiling_refuse (cutter->tiling, "it has an array of its own");
  if (is_header_phi (op) && ncx_induction_of (op))
    return add_count (cutter, statement, value);
  if (owner_of (cutter->tiling, op) == statement)
    return need_operands (cutter, statement, op);
  if (!is_repeatable (cutter, value))
    return fetch (cutter, statement, value);
  if (!need_operands (cutter, statement, op))
    return false;
  NCX_PUSH (statement->borrowed, op);
  return true;
}

static bool
is_root (const struct ncx_op *op)
{
  return op->code == NCX_OP_STORE || op->code == NCX_OP_BRANCH
         || op->sets_errno;
}

static bool
add_access (struct ncx_tiling *tiling, struct ncx_statement *statement,
            struct ncx_op *op)
{
  if (!op->effects.count)
    return true;
  const struct ncx_reference *reference = op->effects.at[0]->reference;
  struct ncx_element *element = NCX_NEW (struct ncx_element);
  *element = (struct ncx_element){ .array = array_behind (tiling, op),
                                   .op = op,
                                   .is_write = reference->is_write,
                                   .size = (int)op->effects.at[0]->size,
                                   .address = ncx_poly_from_origins (
                                       tiling->plan, reference->address) };
  NCX_PUSH (statement->elements, element);
  return ncx_statement_admits (statement, element->address, false)
         || ncx_tiling_refuse (
             tiling, ncx_arena_format ("a subscript of %s is not affine",
                                       ncx_reference_describe (reference)));
}

static bool
list_ops (struct ncx_tiling *tiling, struct ncx_statement *statement)
{
  NCX_FOR_EACH (op, statement->own)
    if (is_root (op) || (op->result && is_needed (statement, op->result)))
      NCX_PUSH (statement->ops, op);
  NCX_FOR_EACH (op, statement->borrowed)
    if (!add_access (tiling, statement, op))
      return false;
  NCX_FOR_EACH (op, statement->ops)
    if (!add_access (tiling, statement, op))
      return false;
  return true;
}

/* Numbers keep their order, which is all that they are for.  */

static bool
drop_idle (struct ncx_tiling *tiling)
{
  int kept = 0;
  NCX_FOR_EACH (statement, tiling->statements)
    if (statement->ops.count || statement->elements.count)
      tiling->statements.at[kept++] = statement;
  tiling->statements.count = kept;
  if (kept == 0)
    return ncx_tiling_refuse (tiling, "it stores nothing");
  return (kept <= MAX_STATEMENTS && tiling->scratch.count <= NCX_MAX_SCRATCH)
         || ncx_tiling_hinder (
             tiling, ncx_arena_format (
                         "it has more than %d statements or %d temporaries",
                         MAX_STATEMENTS, NCX_MAX_SCRATCH));
}

bool
ncx_tiling_find_statements (struct ncx_tiling *tiling)
{
  struct cutter cutter = { .tiling = tiling, .body = tiling->plan->body };
  NCX_FOR_EACH (reference, tiling->plan->references)
    if (reference->loop)
      array_for (tiling, reference->anchor)->is_written |= reference->is_write;
  if (!cut_loop (&cutter, cutter.body->root))
    return false;

  NCX_FOR_EACH (statement, tiling->statements)
    NCX_FOR_EACH (op, statement->own)
      if (is_root (op) && !need_operands (&cutter, statement, op))
        return false;
  NCX_FOR_EACH (statement, tiling->statements)
    if (!list_ops (tiling, statement))
      return false;
  return drop_idle (tiling);
}

struct ncx_element *
ncx_element_of (const struct ncx_statement *statement, const struct ncx_op *op)
{
  NCX_FOR_EACH (element, statement->elements)
    if (element->op == op)
      return element;
  return NULL;
}
