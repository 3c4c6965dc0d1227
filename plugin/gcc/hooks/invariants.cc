/* Move a loop's invariant loads, with their hooks, in front of it.  GCC cannot
   once the loop has hooks, which might change anything.  It also shows the
   bounds and steps of loops written with global variables or `g->n'.  */

#include "gcc/hooks/hooks.h"

static bool
is_invariant (class loop *loop, gimple *statement)
{
  tree use;
  ssa_op_iter at;

  FOR_EACH_SSA_TREE_OPERAND (use, statement, at, SSA_OP_USE)
    if (!expr_invariant_in_loop_p (loop, use))
      return false;
  return true;
}

/* The header always runs.  Of the rest, only a load of a variable that has no
   hook is sure to be harmless if the loop would have skipped it.  */

static bool
may_run_early (class loop *loop, gimple *statement)
{
  if (!is_gimple_assign (statement) || gimple_has_side_effects (statement)
      || TREE_CODE (gimple_assign_lhs (statement)) != SSA_NAME
      || stmt_ends_bb_p (statement))
    return false;
  if (gimple_bb (statement) == loop->header)
    return true;

  tree source = gimple_assign_rhs1 (statement);
  return gimple_assign_load_p (statement) && !gimple_could_trap_p (statement)
         && !ncx_hook_may_be_spread (get_base_address (source));
}

static bool
is_clobbered (gimple *load, const std::vector<gimple *> &body)
{
  return std::any_of (body.begin (), body.end (), [load] (gimple *statement) {
    return gimple_vdef (statement)
           && stmt_may_clobber_ref_p (statement, gimple_assign_rhs1 (load));
  });
}

void
ncx_hook_hoist_invariants (class loop *loop, const std::vector<gimple *> &body)
{
  for (gimple *statement : body)
    if (may_run_early (loop, statement) && is_invariant (loop, statement)
        && !(gimple_vuse (statement) && is_clobbered (statement, body)))
      {
        gimple_stmt_iterator at = gsi_for_stmt (statement);
        gsi_remove (&at, false);
        gsi_insert_on_edge_immediate (loop_preheader_edge (loop), statement);
      }
}
