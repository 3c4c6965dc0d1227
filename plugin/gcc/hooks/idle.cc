/* The user's loop behind a launch.  As a rule it has no trips left, but a
   launch may count too few: with a step that turns out negative, say.  So its
   first test is made once more, in front of it.

       if (ncx_queues_in_use && i < n)
         ncx_touch_all (NULL, 0);
       for (; i < n; i += step)
         <no hooks>  */

#include "gcc/hooks/idle.h"

#include "gcc/hooks/needs.h"
#include "gcc/runtime-decls.h"

using renaming = std::map<tree, tree>;

edge
ncx_hook_idle_exit (class loop *loop)
{
  for (auto at = gsi_start_bb (loop->header); !gsi_end_p (at); gsi_next (&at))
    {
      gimple *statement = gsi_stmt (at);
      tree name = gimple_get_lhs (statement);
      if (gimple_vdef (statement) || (name && TREE_CODE (name) != SSA_NAME)
          || ncx_hook_need (statement) == NCX_NEED_EMPTY)
        return nullptr;
    }
  if (safe_dyn_cast<gcond *> (last_nondebug_stmt (loop->header)))
    for (edge e : loop->header->succs)
      if (loop_exit_edge_p (loop, e))
        return e;
  return nullptr;
}

static tree
rename_operand (tree *operand, int *, void *data)
{
  const renaming &names = *static_cast<renaming *> (data);
  auto found = names.find (*operand);
  if (found != names.end ())
    *operand = found->second;
  return NULL_TREE;
}

/* Do before POINT what LOOP's header will do first, and return its test.  */

static tree
rehearse_header (ncx_hooks *hooks, class loop *loop, gimple *point)
{
  renaming names;
  for (auto at = gsi_start_nonvirtual_phis (loop->header); !gsi_end_p (at);
       gsi_next_nonvirtual_phi (&at))
    {
      tree name = gimple_phi_result (at.phi ());
      tree first
          = PHI_ARG_DEF_FROM_EDGE (at.phi (), loop_preheader_edge (loop));
      names[name] = make_ssa_name (TREE_TYPE (name));
      ncx_hook_insert (
          point, gimple_build_assign (names[name], unshare_expr (first)));
    }
  for (auto at = gsi_start_bb (loop->header); !gsi_end_p (at); gsi_next (&at))
    if (tree name = gimple_get_lhs (gsi_stmt (at)))
      {
        gimple *copy = gimple_copy (gsi_stmt (at));
        for (unsigned i = 1; i < gimple_num_ops (copy); i++)
          walk_tree (gimple_op_ptr (copy, i), rename_operand, &names, nullptr);
        gimple_set_vuse (copy, NULL_TREE);
        gimple_set_lhs (copy, names[name] = make_ssa_name (TREE_TYPE (name)));
        ncx_hook_insert (point, copy);
        if (hooks)
          ncx_hook_meet (*hooks, copy, ncx_hook_need (copy));
      }

  gcond *test = as_a<gcond *> (last_nondebug_stmt (loop->header));
  tree value = build2 (gimple_cond_code (test), boolean_type_node,
                       unshare_expr (gimple_cond_lhs (test)),
                       unshare_expr (gimple_cond_rhs (test)));
  walk_tree (&value, rename_operand, &names, nullptr);
  return ncx_hook_value (point, value);
}

tree
ncx_hook_has_trips (ncx_hooks *hooks, class loop *loop, gimple *point)
{
  bool stays_if = ncx_hook_idle_exit (loop)->flags & EDGE_FALSE_VALUE;
  return build2 (EQ_EXPR, boolean_type_node,
                 rehearse_header (hooks, loop, point),
                 constant_boolean_node (stays_if, boolean_type_node));
}

void
ncx_hook_guard_idle (ncx_hooks &hooks, class loop *loop)
{
  gimple *point = ncx_hook_point_before (
      loop, gimple_location (last_nondebug_stmt (loop->header)));
  tree stays = ncx_hook_has_trips (&hooks, loop, point);
  hooks.calls.push_back (
      { point,
        ncx_hook_value (point, build2 (BIT_AND_EXPR, boolean_type_node,
                                       ncx_hook_is_waiting (), stays)),
        gimple_build_call (ncx_runtime_decl (NCX_RT_TOUCH_ALL), 2,
                           null_pointer_node, integer_zero_node) });
}
