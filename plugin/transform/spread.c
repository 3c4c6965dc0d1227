#include "transform/spread.h"

static bool
may_be_skipped (const struct ncx_block *block)
{
  for (; block->loop->parent; block = block->loop->header->predecessors.at[0])
    if (!ncx_block_is_unconditional (block))
      return true;
  return !ncx_block_is_unconditional (block);
}

static int
find_flags (const struct ncx_body *body)
{
  int flags = 0;
  NCX_FOR_EACH_OP (op, body)
    {
      if (op->sets_errno)
        flags |= NCX_SPREAD_SETS_ERRNO;
      if (op->code == NCX_OP_STORE && ncx_op_is_shared (body, op)
          && may_be_skipped (op->block))
        flags |= NCX_SPREAD_CONDITIONAL;
      if (ncx_op_exposes_address (body, op))
        flags |= NCX_SPREAD_ADDRESSES;
    }
  return flags;
}

/* In a sweep a private array would be shared, and chain all trips.  */

static struct ncx_sweep_plan *
make_follower (const struct ncx_function *function,
               const struct ncx_decision *decision)
{
  if (!decision->description || !decision->loop->is_in_graph
      || decision->is_alternative || decision->plan->private_arrays.count
      || decision->plan->flags & NCX_NEST_ADDRESSES)
    return NULL;
  struct ncx_sweep_plan *sweep
      = ncx_sweep_plan_make (function, decision->loop, false);
  if (sweep)
    sweep->spread_flags = NCX_SPREAD_HAS_NEST | find_flags (sweep->plan->body);
  return sweep;
}

void
ncx_decisions_spread (const struct ncx_function *function,
                      const struct ncx_decisions *decisions)
{
  bool has_wiring = false;
  NCX_FOR_EACH (decision, decisions->all)
    {
      if (decision->sweep)
        decision->sweep->spread_flags
            = find_flags (decision->sweep->plan->body);
      decision->follower = make_follower (function, decision);
      has_wiring |= decision->sweep
                    || (decision->follower && decision->follower->has_wiring);
    }
  NCX_FOR_EACH (decision, decisions->all)
    if (!has_wiring)
      decision->follower = NULL;
}
