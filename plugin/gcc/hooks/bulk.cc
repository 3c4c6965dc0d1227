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

/* The statements of a file's launched loops that may have hooks.  */
const int hooked_per_file = 250;

/* The numbers of the chosen loops, by the DECL_UID of their launch's state. */
std::map<unsigned, int> chosen;
/* All loops that have a launch: their function's DECL_UID, and their number.
 */
std::set<std::pair<unsigned, int>> launched;

unsigned
state_of (const gcall *call)
{
  return DECL_UID (TREE_OPERAND (gimple_call_arg (call, 0), 0));
}

/* LOOP's statements, or 0 if it has a call that MAY_NEED_HOOKS.  */

int
size_of (const class loop *loop, bool (*may_need_hooks) (const gcall *))
{
  int size = 0;
  for (gimple *statement : ncx_loop_statements (loop))
    {
      gcall *call = dyn_cast<gcall *> (statement);
      if (call && may_need_hooks (call))
        return 0;
      size += !is_gimple_debug (statement);
    }
  return size;
}

/* Before the file is surveyed, its own functions are presumed innocent.  */

bool
leaves_file (const gcall *call)
{
  tree callee = gimple_call_fndecl (call);
  return !(callee && gimple_has_body_p (callee))
         && ncx_hook_call_may_spread (call);
}

/* A hook may drop pages of a field that were fetched for the loop.  */

bool
reaches_hooks (const gcall *call)
{
  tree callee = gimple_call_fndecl (call);
  return ncx_hook_call_may_spread (call)
         || (ncx_hook_call_has_hooks (call)
             && !ncx_hook_has_plain_clone (callee)
             && !ncx_hook_is_library (callee));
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

/* Might a fetch for DECISION bring far more than hooks would?  A subscript
   that is only guessed at stands for its whole array.  A graph's loop may be
   left to itself without a call of its nest.  Then, as after a failed test,
   all is made whole, for which fields may be too large.  */

bool
may_fetch_too_much (const ncx_decision *decision)
{
  const ncx_nest *nest = decision->description->nest;
  auto axes = reinterpret_cast<const ncx_axis *> (
      reinterpret_cast<const char *> (nest) + nest->axes.offset);
  return decision->is_graph_loop
         || cgraph_node::get (ncx_runtime_decl (NCX_RT_FIELD_DECLARE))
         || std::any_of (axes, axes + nest->axes.count,
                         [] (const ncx_axis &axis) {
                           return axis.kind == NCX_AXIS_UNKNOWN
                                  || axis.kind == NCX_AXIS_RANGE;
                         });
}

/* The loops of a function all keep their hooks or all lose them, since a
   function with no hooks in its loops may need only one version.  Only a
   loop that exceeds the budget by itself is worth any risk.  */

std::vector<ncx_launch>
choose (const ncx_launch_list &launches)
{
  static int hooked_left = hooked_per_file;
  std::vector<ncx_launch> fit;
  int total = 0;
  for (const auto &[decision, launch] : launches)
    if (int size = size_of (launch.loop, leaves_file))
      if (describes_loop (decision) && ncx_hook_idle_exit (launch.loop)
          && (!may_fetch_too_much (decision) || size > hooked_per_file))
        {
          fit.push_back (launch);
          total += size;
        }
  if (total > hooked_left)
    return fit;
  hooked_left -= total;
  return {};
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
  for (const auto &[decision, launch] : launches)
    launched.emplace (DECL_UID (current_function_decl), launch.loop->num);
  if (!ncx_options.target.is_distributed || cfun->calls_setjmp
      || cfun->has_nonlocal_label)
    return;

  ncx_hooks hooks;
  calculate_dominance_info (CDI_DOMINATORS);
  for (const ncx_launch &launch : choose (launches))
    {
      chosen[state_of (launch.call)] = launch.loop->num;
      fetch_before (hooks, launch);
    }
  free_dominance_info (CDI_DOMINATORS);
  ncx_hooks_emit (hooks);
}

bool
ncx_hook_is_behind_launch (class loop *loop)
{
  for (; loop; loop = loop_outer (loop))
    if (launched.count ({ DECL_UID (current_function_decl), loop->num }))
      return true;
  return false;
}

/* A loop may since have gone, or have got a poll for signals.  */

std::set<class loop *>
ncx_hook_settle_bulk_loops ()
{
  std::set<class loop *> loops;
  calculate_dominance_info (CDI_DOMINATORS);
  for (gcall *call : ncx_function_calls (cfun))
    if (gimple_call_fndecl (call) == ncx_runtime_decl (NCX_RT_TOUCH_NEST))
      {
        class loop *loop = get_loop (cfun, chosen.at (state_of (call)));
        if (loop && size_of (loop, reaches_hooks))
          loops.insert (loop);
        else
          {
            gimple_stmt_iterator at = gsi_for_stmt (call);
            unlink_stmt_vdef (call);
            gsi_remove (&at, true);
            release_defs (call);
          }
      }
  for (class loop *loop : loops)
    for (gimple *statement : ncx_loop_statements (loop))
      if (gcall *call = dyn_cast<gcall *> (statement))
        ncx_hook_call_plain_clone (call);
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
