/* Updates that combine what all processors bring, and updates that look as if
   they were meant to.  */

#include "lockstep/stages.h"

#include "analysis/simplify.h"
#include "analysis/carried/sums.h"

#include <string.h>

/* Expressions are searched as trees, to this depth.  */
enum
{
  MAX_DEPTH = 12
};

struct ncx_lockstep_reduction *
ncx_lockstep_reduction_of (const struct ncx_lockstep *lockstep,
                           const struct ncx_op *op)
{
  NCX_FOR_EACH (reduction, lockstep->reductions)
    {
      if (reduction->store == op)
        return reduction;
      NCX_FOR_EACH (load, reduction->loads)
        if (load == op)
          return reduction;
    }
  return NULL;
}

/* Is VALUE the same for all processors that compute it together?  */

static bool
is_uniform (const struct ncx_lockstep *lockstep, const struct ncx_value *value,
            int depth)
{
  const struct ncx_op *op = value->definition;
  if (ncx_body_is_invariant (lockstep->body, value))
    return true;
  if (!op || depth > 2 * MAX_DEPTH
      || !(ncx_op_is_pure (op) || op->code == NCX_OP_LOAD))
    return false;
  NCX_FOR_EACH (operand, op->operands)
    if (!is_uniform (lockstep, operand, depth + 1))
      return false;
  return true;
}

static bool
is_shared_store (const struct ncx_lockstep *lockstep, const struct ncx_op *op)
{
  return op->code == NCX_OP_STORE && ncx_lockstep_in_body (lockstep, op->block)
         && ncx_lockstep_is_shared (lockstep, op, op->effects.at[0]);
}

static bool
reads_place_of (const struct ncx_op *op, const struct ncx_op *store)
{
  return op->code == NCX_OP_LOAD
         && op->effects.at[0]->size == store->effects.at[0]->size
         && op->effects.at[0]->bit_position
                == store->effects.at[0]->bit_position
         && ncx_values_spelt_alike (op->operands.at[0], store->operands.at[0]);
}

static bool
is_named (const struct ncx_op *op, const char *name)
{
  return op->code == NCX_OP_PURE && op->name && strcmp (op->name, name) == 0;
}

/* How many of OP's first operands can be the running value of a sum.  */

static int
summing_operands (const struct ncx_op *op)
{
  if (op->code == NCX_OP_ADD || is_named (op, "plus_expr"))
    return 2;
  return op->code == NCX_OP_SUBTRACT || op->code == NCX_OP_CONVERT
         || is_named (op, "minus_expr") || is_named (op, "float_expr")
         || is_named (op, "fix_trunc_expr");
}

struct chain
{
  const struct ncx_lockstep *lockstep;
  const struct ncx_op *store;
  bool is_in_clause;
  NCX_VECTOR (struct ncx_op *) ops; /* The load first.  */
};

/* Is VALUE the place's own, updated within one expression?  */

static bool
find_chain (struct chain *chain, const struct ncx_value *value)
{
  struct ncx_op *op = value->definition;
  const struct ncx_body *body = chain->lockstep->body;
  if (!op || value->name || ncx_body_is_invariant (body, value)
      || ncx_body_count_uses (body, value) != 1)
    return false;

  int ways = chain->is_in_clause && ncx_op_is_pure (op)
                 ? op->operands.count
                 : summing_operands (op);
  bool found = reads_place_of (op, chain->store);
  for (int i = 0; i < ways && !found; i++)
    found = find_chain (chain, op->operands.at[i]);
  if (found)
    NCX_PUSH (chain->ops, op);
  return found;
}

static void
move_before (struct ncx_op *next, struct ncx_op *op)
{
  struct ncx_block *block = op->block;
  block->ops.count--;
  for (int i = ncx_op_position (op); i >= 0 && i < block->ops.count; i++)
    block->ops.at[i] = block->ops.at[i + 1];
  ncx_op_insert_before (next, op);
}

/* The terms are read first, so the update itself moves down to the store.  */

static void
take_chain (struct ncx_lockstep_reduction *reduction,
            const struct chain *chain)
{
  int operations = 0;
  NCX_FOR_EACH (op, chain->ops)
    if (op->operands.count > 1)
      {
        int merge = ncx_merge_of (op);
        reduction->merge
            = !operations++ || merge == reduction->merge ? merge : -1;
      }
  if (!operations)
    return;
  reduction->is_ordered = reduction->merge < 0;
  NCX_PUSH (reduction->loads, chain->ops.at[0]);
  NCX_FOR_EACH (op, chain->ops)
    move_before (reduction->store, op);
}

static struct ncx_value *
deciding_value (const struct ncx_block *block)
{
  const struct ncx_op *branch
      = block->dominator ? ncx_block_ending (block->dominator, NCX_OP_BRANCH)
                         : NULL;
  return branch ? branch->operands.at[0] : NULL;
}

/* Collect the loads of the place that VALUE is computed or chosen from.  */

static void
find_loads (const struct ncx_lockstep *lockstep,
            struct ncx_lockstep_reduction *update,
            const struct ncx_value *value, int depth)
{
  struct ncx_op *op = value ? value->definition : NULL;
  if (!op || depth > MAX_DEPTH || ncx_body_is_invariant (lockstep->body, value)
      || (op->code == NCX_OP_PHI && op->block == op->block->loop->header))
    return;
  if (reads_place_of (op, update->store))
    NCX_PUSH (update->loads, op);
  if (op->code == NCX_OP_LOAD)
    return;
  if (op->code == NCX_OP_PHI)
    find_loads (lockstep, update, deciding_value (op->block), depth + 1);
  NCX_FOR_EACH (operand, op->operands)
    find_loads (lockstep, update, operand, depth + 1);
}

/* STORE with the loads that it depends on, as in `if (x > m) m = x'.  */

static void
take_slice (const struct ncx_lockstep *lockstep,
            struct ncx_lockstep_reduction *update, bool with_branch)
{
  const struct ncx_op *store = update->store;
  find_loads (lockstep, update, store->operands.at[1], 0);
  if (with_branch && store->block->predecessors.count == 1)
    find_loads (lockstep, update, deciding_value (store->block), 0);
}

static void
try_reduction (struct ncx_lockstep *lockstep, struct ncx_op *store)
{
  struct ncx_lockstep_reduction *reduction
      = NCX_NEW (struct ncx_lockstep_reduction);
  struct chain chain = { .lockstep = lockstep, .store = store };
  reduction->store = store;
  reduction->merge = -1;
  chain.is_in_clause = ncx_address_is_summand (&lockstep->plan, store);
  if (!chain.is_in_clause && !is_uniform (lockstep, store->operands.at[0], 0))
    return;
  if (find_chain (&chain, store->operands.at[1]))
    take_chain (reduction, &chain);
  else if (chain.is_in_clause)
    take_slice (lockstep, reduction, true);
  if (reduction->loads.count)
    NCX_PUSH (lockstep->reductions, reduction);
}

void
ncx_lockstep_find_reductions (struct ncx_lockstep *lockstep)
{
  struct ncx_loop *root = lockstep->body->root;
  root->summands.count = root->summands.capacity = 0;
  NCX_FOR_EACH (variable, lockstep->source.clause)
    NCX_PUSH (root->summands, variable);

  NCX_VECTOR (struct ncx_op *) stores = { 0 };
  NCX_FOR_EACH_OP (op, lockstep->body)
    if (is_shared_store (lockstep, op))
      NCX_PUSH (stores, op);
  NCX_FOR_EACH (store, stores)
    try_reduction (lockstep, store);
}

static void
add_slip (struct ncx_lockstep *lockstep, const struct ncx_op *store,
          const char *what, const char *advice)
{
  struct ncx_lockstep_slip *slip = NCX_NEW (struct ncx_lockstep_slip);
  slip->place = store->place;
  slip->text = ncx_arena_format (
      "%s %s", ncx_lockstep_place_name (store->effects.at[0]), what);
  slip->advice = advice;
  NCX_PUSH (lockstep->slips, slip);
}

static void
add_lost_update (struct ncx_lockstep *lockstep, const struct ncx_op *store)
{
  add_slip (lockstep, store,
            "is updated by several processors, and only the last one counts",
            "to combine them all, name it in a 'reduction' clause");
}

static bool
is_update (const struct ncx_lockstep *lockstep, struct ncx_op *store,
           bool with_branch)
{
  struct ncx_lockstep_reduction update = { .store = store };
  take_slice (lockstep, &update, with_branch);
  return update.loads.count > 0;
}

/* Do the processors that make STORE go on to read the place?  */

static bool
is_read_back (const struct ncx_lockstep *lockstep, const struct ncx_op *store)
{
  NCX_FOR_EACH_OP (op, lockstep->body)
    if (reads_place_of (op, store)
        && ncx_block_dominates (store->block, op->block)
        && (op->block != store->block
            || ncx_op_position (op) > ncx_op_position (store)))
      return true;
  return false;
}

static bool
is_plain_store (const struct ncx_lockstep *lockstep, const struct ncx_op *op)
{
  return is_shared_store (lockstep, op)
         && !ncx_lockstep_reduction_of (lockstep, op);
}

void
ncx_lockstep_find_slips (struct ncx_lockstep *lockstep)
{
  NCX_FOR_EACH_OP (op, lockstep->body)
    {
      if (!is_plain_store (lockstep, op)
          || !is_uniform (lockstep, op->operands.at[0], 0))
        continue;
      if (is_update (lockstep, op,
                     !is_uniform (lockstep, op->operands.at[1], 0)))
        add_lost_update (lockstep, op);
      else if (is_read_back (lockstep, op))
        add_slip (lockstep, op,
                  "is shared, so all processors read what the last one wrote",
                  "for one of each processor's own, declare it in the body");
    }
}

void
ncx_lockstep_find_collisions (struct ncx_lockstep *lockstep)
{
  NCX_FOR_EACH_OP (op, lockstep->body)
    if (is_plain_store (lockstep, op)
        && !is_uniform (lockstep, op->operands.at[0], 0)
        && is_update (lockstep, op, false)
        && ncx_lockstep_store_collides (lockstep, op))
      add_lost_update (lockstep, op);
}
