/* Hook the in-order code that can be reached while nests are waiting.

       for (t...)                      for (t...)
         {                               {
           <nest>;                         ncx_nest_queue (...);
           x = a[k];          =>           if (ncx_queues_in_use)
         }                                   ncx_touch (NULL, &a[k], 8, false);
                                           x = a[k];
                                         }
                                       if (ncx_queues_in_use)
                                         ncx_touch_all (NULL, 0);

   Nests never wait beyond their function, or through a call that could tell.
   So no other function needs hooks, nor does any entry point of the runtime.
   A loop that has no launch in it runs as written: it announces all its
   accesses on entry (loops.cc), or else the queue runs first.

   Needs: the launches, the markers and the loop tree.
   Tests: testsuite/ncx.dg/queue.  */

#include "gcc/hooks/queue.h"

#include "ncx-abi-queue.h"
#include "options.h"
#include "gcc/hooks/idle.h"
#include "gcc/hooks/needs.h"
#include "gcc/emitting/outline.h"
#include "gcc/regions.h"
#include "gcc/runtime-decls.h"
#include "gcc/traversal.h"

namespace
{

/* Code that needs more hooks than this would run, and compile, too slowly for
   a nest to wait through it.  */
const size_t most_hooks = 100;

/* Where nests may be waiting.  */
struct reach
{
  std::set<basic_block> blocks;
  std::set<gimple *> seen;
  std::vector<gimple *> statements; /* Those that need something.  */
  std::vector<class loop *> loops;  /* They must start with an empty queue.  */
  std::vector<class loop *> idle_loops, announced_loops;
  std::vector<const ncx_launch *> launches;
  bool meets_call = false; /* Of a launch.  */
};

template <typename T>
void
add_once (std::vector<T> &list, T item)
{
  if (!std::count (list.begin (), list.end (), item))
    list.push_back (item);
}

class hooker
{
public:
  explicit hooker (const ncx_launch_list &launches);
  void run ();

private:
  ncx_need need_of (gimple *statement) const;
  unsigned needs_of (class loop *loop) const;
  bool scan (gimple_stmt_iterator at, reach &found) const;
  basic_block follow (edge e, reach &found) const;
  void flood (gimple *start, reach &found) const;
  void find_announced_loops ();
  void find_barriers ();
  bool may_leave_waiting (const ncx_decision *decision,
                          const ncx_launch &launch) const;
  bool may_repeat (const ncx_decision *decision,
                   const ncx_launch &launch) const;
  void hook (const reach &found);

  const ncx_launch_list &m_launches;
  std::map<const gimple *, const ncx_launch *> m_calls;
  std::set<const gimple *> m_barriers; /* Markers that empty the queue.  */
  std::map<class loop *, edge> m_idle; /* See hooks/idle.h.  */
  std::set<class loop *> m_launching;  /* Loops with a launch in them.  */
  std::map<class loop *, ncx_announcement> m_announced;
  ncx_hooks m_hooks;
};

hooker::hooker (const ncx_launch_list &launches) : m_launches (launches)
{
  for (const auto &[decision, launch] : launches)
    {
      m_calls[launch.call] = &launch;
      edge exit = ncx_hook_idle_exit (launch.loop);
      if (exit && !decision->plan->spares_last_trip)
        m_idle[launch.loop] = exit;
      for (class loop *loop = loop_outer (launch.loop); loop;
           loop = loop_outer (loop))
        m_launching.insert (loop);
    }
  find_announced_loops ();
  find_barriers ();
}

/* Only the innermost loops between the launches of a time loop are worth
   it.  */

void
hooker::find_announced_loops ()
{
  std::vector<class loop *> plain;
  for (class loop *loop : loops_list (cfun, LI_ONLY_INNERMOST))
    {
      class loop *outer = loop_outer (loop);
      if (outer && loop_outer (outer) && m_launching.count (outer)
          && !m_idle.count (loop) && needs_of (loop) == 1 << NCX_NEED_OPERANDS)
        plain.push_back (loop);
    }
  m_announced = ncx_hook_announce_loops (plain);
}

/* Other directives have their own ideas of where data are.  And behind the
   last region, hooks would gain nothing.  */

void
hooker::find_barriers ()
{
  std::vector<gcall *> ends;
  for (const ncx_region &region : ncx_regions_find ())
    {
      const ncx_directive *directive = region.directive;
      if (directive && directive->kind != NCX_DIRECTIVE_PARALLEL
          && directive->kind != NCX_DIRECTIVE_SERIAL)
        m_barriers.insert (region.begin);
      ends.insert (ends.end (), region.ends.begin (), region.ends.end ());
    }
  for (gcall *end : ends)
    {
      reach beyond;
      flood (end, beyond);
      if (!beyond.meets_call)
        m_barriers.insert (end);
    }
}

ncx_need
hooker::need_of (gimple *statement) const
{
  if (m_barriers.count (statement))
    return NCX_NEED_EMPTY;
  return m_calls.count (statement) ? NCX_NEED_NOTHING
                                   : ncx_hook_need (statement);
}

/* A bit for each kind of need in LOOP, other than NCX_NEED_NOTHING.  */

unsigned
hooker::needs_of (class loop *loop) const
{
  unsigned needs = 0;
  for (basic_block block : ncx_loop_blocks (loop))
    for (auto at = gsi_start_bb (block); !gsi_end_p (at); gsi_next (&at))
      needs |= 1 << need_of (gsi_stmt (at));
  return needs & ~(1 << NCX_NEED_NOTHING);
}

/* Add the statements from AT on.  Can nests wait past the end of the block? */

bool
hooker::scan (gimple_stmt_iterator at, reach &found) const
{
  for (; !gsi_end_p (at); gsi_next (&at))
    {
      gimple *statement = gsi_stmt (at);
      if (!found.seen.insert (statement).second)
        return false;
      auto launch = m_calls.find (statement);
      if (launch != m_calls.end ())
        {
          add_once (found.launches, launch->second);
          found.meets_call = true;
          return false;
        }
      ncx_need what = need_of (statement);
      if (what != NCX_NEED_NOTHING)
        found.statements.push_back (statement);
      if (what == NCX_NEED_EMPTY)
        return false;
    }
  return true;
}

/* The block that waiting nests reach by E, or NULL.  */

basic_block
hooker::follow (edge e, reach &found) const
{
  class loop *loop = e->dest->loop_father;
  if (e->dest->index == EXIT_BLOCK)
    return nullptr;
  if (e->dest != loop->header || flow_bb_inside_loop_p (loop, e->src))
    return e->dest;
  if (m_idle.count (loop))
    {
      add_once (found.idle_loops, loop);
      return follow (m_idle.at (loop), found);
    }
  if (m_announced.count (loop))
    {
      add_once (found.announced_loops, loop);
      return follow (m_announced.at (loop).exit, found);
    }
  if (m_launching.count (loop) || !needs_of (loop))
    return e->dest;
  add_once (found.loops, loop);
  return nullptr;
}

void
hooker::flood (gimple *start, reach &found) const
{
  std::vector<basic_block> open;
  gimple_stmt_iterator after = gsi_for_stmt (start);
  gsi_next (&after);
  if (scan (after, found))
    open.push_back (gimple_bb (start));
  while (!open.empty ())
    {
      basic_block block = open.back ();
      open.pop_back ();
      for (edge e : block->succs)
        if (basic_block next = follow (e, found))
          if (found.blocks.insert (next).second
              && scan (gsi_start_bb (next), found))
            open.push_back (next);
    }
}

/* Have LAUNCH call the runtime, however small its nest, if others wait.  */

void
lower_floor (const ncx_launch &launch)
{
  gcond *test = launch.floor_test;
  if (!test)
    return;
  tree is_large = build2 (gimple_cond_code (test), boolean_type_node,
                          gimple_cond_lhs (test), gimple_cond_rhs (test));
  tree calls
      = ncx_hook_value (test, build2 (BIT_IOR_EXPR, boolean_type_node,
                                      is_large, ncx_hook_is_waiting ()));
  gimple_cond_set_condition (test, NE_EXPR, calls, boolean_false_node);
  update_stmt (test);
}

void
hooker::hook (const reach &found)
{
  std::vector<gimple *> entries;
  for (class loop *loop : found.loops)
    entries.push_back (ncx_hook_point_before (
        loop, DECL_SOURCE_LOCATION (current_function_decl)));

  /* Looking ahead for what dies comes first, while no test is in the way.  */
  calculate_dominance_info (CDI_DOMINATORS);
  for (gimple *entry : entries)
    ncx_hook_meet (m_hooks, entry, NCX_NEED_EMPTY);
  std::vector<gimple *> statements = found.statements;
  std::stable_partition (
      statements.begin (), statements.end (),
      [this] (gimple *s) { return need_of (s) == NCX_NEED_EMPTY; });
  for (gimple *statement : statements)
    ncx_hook_meet (m_hooks, statement, need_of (statement));
  free_dominance_info (CDI_DOMINATORS);
  for (class loop *loop : found.idle_loops)
    ncx_hook_guard_idle (m_hooks, loop);
  for (class loop *loop : found.announced_loops)
    for (const ncx_guarded_call &call : m_announced[loop].calls)
      m_hooks.calls.push_back (call);
  for (const ncx_launch *launch : found.launches)
    lower_floor (*launch);
  ncx_hooks_emit (m_hooks);
}

/* Is it worth hooking the code behind LAUNCH?  It is if another nest may join
   those that wait, or to learn which arrays are dead.  */

bool
hooker::may_leave_waiting (const ncx_decision *decision,
                           const ncx_launch &launch) const
{
  const ncx_plan *plan = decision->plan;
  if (plan->private_arrays.count || plan->flags & NCX_NEST_OPAQUE
      || !m_idle.count (launch.loop))
    return false;
  reach own;
  flood (launch.call, own);
  return (own.meets_call || plan->flags & NCX_NEST_MOVABLE)
         && own.statements.size () <= most_hooks;
}

/* Can LAUNCH be reached from itself with nothing but hooks in between?  Its
   steps may then run ahead of a convergence test.  */

bool
hooker::may_repeat (const ncx_decision *decision,
                    const ncx_launch &launch) const
{
  if (!(decision->plan->flags & NCX_NEST_TOTAL))
    return false;
  reach found;
  flood (launch.call, found);
  for (size_t k = 0; k < found.launches.size (); k++)
    if (found.launches[k] == &launch)
      return true;
    else
      flood (found.launches[k]->call, found);
  return false;
}

/* A nest with results does not wait, but those that reach it may wait on.  */

void
hooker::run ()
{
  reach all;
  std::map<const ncx_launch *, const ncx_decision *> with_results;
  auto leave_waiting = [&] (const ncx_launch &launch) {
    gimple_call_set_fndecl (launch.call, ncx_runtime_decl (NCX_RT_NEST_QUEUE));
    flood (launch.call, all);
  };
  for (const auto &[decision, launch] : m_launches)
    if (decision->plan->carried.count && !may_repeat (decision, launch))
      with_results[&launch] = decision;
    else if (may_leave_waiting (decision, launch))
      {
        decision->waits = !decision->plan->carried.count;
        /* Tiles are neither limited by memory nor mostly scalar.  */
        ncx_prefer_wide_vectors (
            gimple_call_addr_fndecl (gimple_call_arg (launch.call, 2)));
        leave_waiting (launch);
      }
  for (size_t k = 0; k < all.launches.size (); k++)
    {
      const ncx_launch *launch = all.launches[k];
      if (with_results.count (launch)
          && may_leave_waiting (with_results[launch], *launch))
        leave_waiting (*launch);
    }
  hook (all);
}

} // namespace

bool
ncx_hook_is_queueing ()
{
  unsigned neither = NCX_FEATURE_FUSE | NCX_FEATURE_TILE;
  return ncx_options.target.queues_nests
         && (ncx_options.disabled & neither) != neither && !cfun->calls_setjmp
         && !cfun->has_nonlocal_label;
}

void
ncx_hook_queue (const ncx_launch_list &launches)
{
  if (!ncx_hook_is_queueing () || launches.empty ())
    return;

  ncx_hook_prepare ();
  hooker (launches).run ();
}
