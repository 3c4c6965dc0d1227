/* On ranks, let the user's loop behind a launch do without hooks.  The nest's
   description says what the loop touches, so the runtime can fetch all that
   before it starts:

       declined = NULL;
       if (count > 0 && work >= ncx_launch_floor)
         if (ncx_nest_run (&state, &nest, kernel, args, results, work))
           i = n;
         else
           declined = args;
       if (ncx_hooks_are_on && i < n)
         ncx_touch_nest (&state, &nest, declined, work);
       for (; i < n; i++)
         <no hooks>

   Both versions of the function then share that loop (versions.cc).  A hooked
   copy takes GCC about three times as long as the loop itself, and is reached
   only if the launch is declined.  It does fetch less when the nest fails its
   test, and keeps fields spread, so small loops have one while the file's
   budget lasts.

   Tests: testsuite/ncx.dg/mpi/bulk.c.  */

#include "gcc/hooks/bulk.h"

#include "options.h"
#include "affine/tiling.h"
#include "gcc/hooks/idle.h"
#include "gcc/traversal.h"

namespace
{

/* In statements: of the launched loops of a file that may have hooks, and of
   a loop that is large.  */
const int hooked_per_file = 500, large_size = 300;

/* Loop numbers by DECL_UID.  */
std::map<unsigned, std::set<int>> chosen;

/* LOOP's statements, or 0 if it calls code that may have hooks.  */

int
size_without_hooks (const class loop *loop)
{
  int size = 0;
  for (gimple *statement : ncx_loop_statements (loop))
    {
      gcall *call = dyn_cast<gcall *> (statement);
      if (call && !gimple_call_internal_p (call)
          && (!gimple_call_fndecl (call)
              || !ncx_hook_is_library (gimple_call_fndecl (call))
              || ncx_hook_call_may_spread (call)))
        return 0;
      size += !is_gimple_debug (statement);
    }
  return size;
}

/* Does DECISION's nest describe all of its loop, and leave it either all trips
   or none?  */

bool
describes_loop (const ncx_decision *decision)
{
  const ncx_plan *plan = decision->plan;
  NCX_FOR_EACH (array, plan->private_arrays)
    if (!array->dead_object)
      return false;
  return !plan->is_doubtful && !plan->spares_last_trip && !decision->ordered
         && !(plan->flags & (NCX_NEST_OPAQUE | NCX_NEST_UNCOUNTED))
         && !(decision->tiling && decision->tiling->plan->spares_last_trip);
}

/* A graph's loop may be left to itself without a call of its nest, and then
   all is made whole.  Only a large one is likely to need that anyway.  */

bool
wants_bulk (const ncx_decision *decision, class loop *loop)
{
  static int hooked_left = hooked_per_file;
  int size = size_without_hooks (loop);
  if (!size || !describes_loop (decision) || !ncx_hook_idle_exit (loop))
    return false;
  if (size >= large_size)
    return true;
  hooked_left -= size;
  return hooked_left < 0 && !decision->is_graph_loop;
}

/* The argument at INDEX of the launch CALL if that was declined, and else
   zero.  */

tree
argument_if_declined (gcall *call, int index)
{
  tree argument = gimple_call_arg (call, index), type = TREE_TYPE (argument);
  use_operand_p use;
  gimple *test;
  edge ran, declined;
  single_imm_use (gimple_call_lhs (call), &use, &test);
  extract_true_false_edges_from_block (gimple_bb (test), &ran, &declined);
  gphi *phi = create_phi_node (make_ssa_name (type), declined->dest);
  for (edge e : declined->dest->preds)
    add_phi_arg (
        phi, e == declined ? unshare_expr (argument) : build_zero_cst (type),
        e, UNKNOWN_LOCATION);
  return gimple_phi_result (phi);
}

void
fetch_before (ncx_hooks &hooks, const ncx_launch &launch)
{
  gimple *point
      = ncx_hook_point_before (launch.loop, gimple_location (launch.call));
  tree is_needed = build2 (BIT_AND_EXPR, boolean_type_node,
                           ncx_runtime_decl (NCX_RT_HOOKS_ARE_ON),
                           ncx_hook_has_trips (nullptr, launch.loop, point));
  hooks.calls.push_back (
      { point, ncx_hook_value (point, is_needed),
        gimple_build_call (ncx_runtime_decl (NCX_RT_TOUCH_NEST), 4,
                           unshare_expr (gimple_call_arg (launch.call, 0)),
                           unshare_expr (gimple_call_arg (launch.call, 1)),
                           argument_if_declined (launch.call, 3),
                           argument_if_declined (launch.call, 5)) });
}

} // namespace

void
ncx_hook_fetch_in_bulk (const ncx_launch_list &launches)
{
  if (!ncx_options.target.is_distributed || cfun->calls_setjmp
      || cfun->has_nonlocal_label)
    return;

  ncx_hooks hooks;
  calculate_dominance_info (CDI_DOMINATORS);
  for (const auto &[decision, launch] : launches)
    if (wants_bulk (decision, launch.loop))
      {
        chosen[DECL_UID (current_function_decl)].insert (launch.loop->num);
        fetch_before (hooks, launch);
      }
  free_dominance_info (CDI_DOMINATORS);
  ncx_hooks_emit (hooks);
}

/* A loop may since have gone, or have got a poll for signals.  */

std::set<class loop *>
ncx_hook_bulk_loops ()
{
  std::set<class loop *> loops;
  calculate_dominance_info (CDI_DOMINATORS);
  for (int number : chosen[DECL_UID (current_function_decl)])
    if (class loop *loop = get_loop (cfun, number))
      if (size_without_hooks (loop))
        loops.insert (loop);
  free_dominance_info (CDI_DOMINATORS);
  return loops;
}

std::vector<gimple *>
ncx_hook_statements (const std::set<class loop *> &loops)
{
  std::vector<gimple *> statements;
  for (gimple *statement : ncx_function_statements (cfun))
    {
      class loop *loop = gimple_bb (statement)->loop_father;
      while (loop && !loops.count (loop))
        loop = loop_outer (loop);
      if (!loop)
        statements.push_back (statement);
    }
  return statements;
}
