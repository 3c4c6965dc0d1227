/* folded-math.cc can only test a call's arguments, which cannot tell `f (27)'
   from `f (n)' when n is 27.  So where gcc folds a call of libm only for some
   callers of a function, those get their own copies of it.

   Tests: testsuite/ncx.dg/regressions/libm-callers.c.  */

#include "gcc/inlining/math-copies.h"

#include "gcc/inlining/callees.h"
#include "gcc/reading/plain-build.h"
#include "gcc/traversal.h"

namespace
{

/* The calls of NODE for which gcc folds what it does not for others.  */

std::vector<cgraph_edge *>
calls_apart (cgraph_node *node)
{
  std::vector<gcall *> own = ncx_function_calls (node->get_fun ());
  std::vector<cgraph_edge *> found;
  push_cfun (node->get_fun ());
  for (cgraph_edge *site = node->callers; site; site = site->next_caller)
    if (site->call_stmt && gimple_in_ssa_p (site->caller->get_fun ())
        && std::any_of (own.begin (), own.end (), [site] (const gcall *call) {
             return ncx_math_is_at_stake (call) && !ncx_math_is_extremum (call)
                    && ncx_call_is_folded_apart (call, site->call_stmt);
           }))
      found.push_back (site);
  pop_cfun ();
  return found;
}

/* Inline NODE at those calls, and then its callees and its new callers at
   theirs.  Add the callers to CHANGED.  SEEN has the functions passed.  */

void
separate (cgraph_node *node, std::vector<cgraph_node *> &changed,
          std::set<cgraph_node *> &seen)
{
  if (!node->has_gimple_body_p () || !gimple_in_ssa_p (node->get_fun ())
      || !seen.insert (node).second)
    return;
  std::vector<cgraph_node *> next;
  for (cgraph_edge *call = node->callees; call; call = call->next_callee)
    next.push_back (call->callee);
  std::vector<std::pair<cgraph_node *, gcall *>> sites;
  for (cgraph_edge *site : calls_apart (node))
    sites.emplace_back (site->caller, site->call_stmt);
  for (auto [caller, call] : sites)
    {
      push_cfun (caller->get_fun ());
      bool is_inlined = gimple_bb (call) && ncx_inline_call (call);
      pop_cfun ();
      if (!is_inlined)
        continue;
      changed.push_back (caller);
      next.push_back (caller);
      seen.erase (caller);
    }
  for (cgraph_node *other : next)
    separate (other, changed, seen);
}

} // namespace

std::vector<cgraph_node *>
ncx_math_copies_make (const std::vector<cgraph_node *> &nodes)
{
  std::vector<cgraph_node *> changed;
  std::set<cgraph_node *> seen;
  for (cgraph_node *node : nodes)
    separate (node, changed, seen);
  return changed;
}
