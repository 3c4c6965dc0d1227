/* Find the calls in a time loop that lead to parallel regions, and through
   which nests could wait if they were inlined.  */

#include "gcc/inlining/time-steps.h"

#include "gcc/hooks/needs.h"
#include "gcc/hooks/queue.h"
#include "gcc/regions.h"
#include "gcc/traversal.h"

/* Each copy of a region is analysed and compiled again.  */
static const int most_copies = 3;

ncx_step_finder::kind
ncx_step_finder::kind_of (tree callee)
{
  auto [known, is_new] = m_kinds.emplace (callee, LOUD);
  cgraph_node *node = callee ? cgraph_node::get (callee) : nullptr;
  if (!is_new || !node || !node->has_gimple_body_p ()
      || !gimple_in_ssa_p (node->get_fun ()) || DECL_UNINLINABLE (callee)
      || node->get_availability () <= AVAIL_INTERPOSABLE)
    return known->second;

  kind found = QUIET;
  for (gcall *call : ncx_function_calls (node->get_fun ()))
    {
      kind own = kind_of (call);
      if (own == LOUD)
        return LOUD;
      found = std::max (found, own);
    }
  return known->second = found;
}

ncx_step_finder::kind
ncx_step_finder::kind_of (gcall *call)
{
  if (const ncx_directive *directive = ncx_directive_begun_by (call))
    return directive->kind == NCX_DIRECTIVE_PARALLEL ? STEP
           : directive->kind == NCX_DIRECTIVE_SERIAL ? QUIET
                                                     : LOUD;
  if (gimple_call_noreturn_p (call) || ncx_hook_need (call) != NCX_NEED_EMPTY)
    return QUIET;
  return kind_of (gimple_call_fndecl (call));
}

std::vector<gcall *>
ncx_step_finder::take_calls ()
{
  if (!ncx_hook_is_queueing () || flag_no_inline)
    return {};

  std::vector<gcall *> calls = ncx_function_calls (cfun), taken;
  /* Inlined there, a step's loops would count as serial.  */
  for (const ncx_region &region : ncx_regions_find ())
    if (!region.is_parallel ())
      for (gcall *call : region.calls)
        calls.erase (std::remove (calls.begin (), calls.end (), call),
                     calls.end ());

  std::set<class loop *> time_loops;
  for (gcall *call : calls)
    if (bb_loop_depth (gimple_bb (call)) > 0 && kind_of (call) == STEP)
      for (class loop *loop = gimple_bb (call)->loop_father; loop_outer (loop);
           loop = loop_outer (loop))
        time_loops.insert (loop);
  for (gcall *call : calls)
    {
      tree callee = gimple_call_fndecl (call);
      kind own = time_loops.count (gimple_bb (call)->loop_father)
                     ? kind_of (callee)
                     : LOUD;
      if (own == QUIET || (own == STEP && m_copies[callee]++ < most_copies))
        taken.push_back (call);
    }
  return taken;
}
