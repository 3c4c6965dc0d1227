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

   Nests never wait beyond their region, or through a call that could tell.  So
   no other function needs hooks, nor does any entry point of the runtime.
   Nor do they wait through a loop that has no launch in it, which therefore
   runs as written.

   Needs: the launches, the markers and the loop tree.
   Tests: testsuite/ncx.dg/queue.  */

#include "hook-queue.h"

#include "../options.h"
#include "hooks.h"
#include "regions.h"
#include "runtime-decls.h"

namespace
{

/* What a statement asks of the queue.  */
enum need
{
  NOTHING,
  OPERANDS, /* A test for each operand in memory.  */
  CLOBBER,  /* A test for the variable whose life ends.  */
  BLOCK,    /* What memcpy and its like get.  */
  EMPTY     /* That all has run.  */
};

bool
is_queueing ()
{
  unsigned neither = NCX_FEATURE_FUSE | NCX_FEATURE_TILE;
  return ncx_options.target == NCX_TARGET_OPENMP
         && (ncx_options.disabled & neither) != neither && !cfun->calls_setjmp
         && !cfun->has_nonlocal_label;
}

bool
is_shared (tree operand)
{
  tree base = operand ? get_base_address (operand) : NULL_TREE;
  return base && ncx_hook_may_be_spread (base);
}

need
need_of_assignment (gimple *statement)
{
  tree place = gimple_assign_lhs (statement);
  if (gimple_clobber_p (statement))
    return !is_shared (place)                            ? NOTHING
           : TREE_CODE (TREE_TYPE (place)) == ARRAY_TYPE ? EMPTY
                                                         : CLOBBER;
  if (gimple_has_volatile_ops (statement)
      || int_size_in_bytes (TREE_TYPE (place)) < 0)
    return EMPTY;
  return gimple_assign_single_p (statement)
                 && (is_shared (place)
                     || is_shared (gimple_assign_rhs1 (statement)))
             ? OPERANDS
             : NOTHING;
}

/* The queue keeps errno in order, which is all that libm's functions of
   numbers can touch.  */

bool
is_arithmetic (gcall *call)
{
  if (gimple_call_flags (call) & ECF_CONST)
    return !(gimple_call_flags (call) & ECF_LOOPING_CONST_OR_PURE);
  return gimple_call_builtin_p (call, BUILT_IN_NORMAL)
         && FLOAT_TYPE_P (gimple_call_return_type (call))
         && ncx_hook_is_inert (gimple_call_fndecl (call));
}

bool
moves_block (gcall *call)
{
  return gimple_call_builtin_p (call, BUILT_IN_MEMCPY)
         || gimple_call_builtin_p (call, BUILT_IN_MEMMOVE)
         || gimple_call_builtin_p (call, BUILT_IN_MEMSET);
}

/* Where nests may be waiting.  */
struct reach
{
  std::set<basic_block> blocks;
  std::set<gimple *> seen;
  std::vector<gimple *> statements; /* Those that need something.  */
  std::vector<class loop *> loops;  /* They must start with an empty queue.  */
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
  need need_of_call (gcall *call) const;
  need need_of (gimple *statement) const;
  bool needs_hooks (class loop *loop) const;
  bool scan (gimple_stmt_iterator at, reach &found) const;
  basic_block follow (edge e, reach &found) const;
  void flood (const ncx_launch &launch, reach &found) const;
  void empty_before (gimple *statement);
  void hook (gimple *statement);
  void hook (const reach &found);

  const ncx_launch_list &m_launches;
  std::map<const gimple *, const ncx_launch *> m_calls;
  std::set<const gimple *> m_enclosed; /* Calls within a parallel region.  */
  std::map<class loop *, const ncx_launch *> m_idle; /* See is_idle.  */
  std::set<class loop *> m_launching; /* Loops with a launch in them.  */
  ncx_hooks m_hooks;
};

bool
is_used_only_in (tree name, class loop *loop)
{
  imm_use_iterator each;
  use_operand_p use;
  FOR_EACH_IMM_USE_FAST (use, each, name)
    if (!is_gimple_debug (USE_STMT (use))
        && !flow_bb_inside_loop_p (loop, gimple_bb (USE_STMT (use))))
      return false;
  return true;
}

/* The edge by which LOOP's header leaves it, or NULL.  */

edge
first_exit (class loop *loop)
{
  for (edge e : loop->header->succs)
    if (loop_exit_edge_p (loop, e))
      return e;
  return nullptr;
}

/* Does the user's loop, once it has no trips left, only find that out?  Its
   test loads just what the launch has loaded, with hooks, to count them.  */

bool
is_idle (const ncx_plan *plan, class loop *loop)
{
  if (plan->spares_last_trip || !first_exit (loop))
    return false;
  NCX_FOR_EACH (reference, plan->references)
    if (reference->loop && reference->block == plan->body->root->header)
      return false;
  for (auto at = gsi_start_bb (loop->header); !gsi_end_p (at); gsi_next (&at))
    {
      tree name = gimple_get_lhs (gsi_stmt (at));
      if (gimple_vdef (gsi_stmt (at))
          || (name
              && (TREE_CODE (name) != SSA_NAME
                  || !is_used_only_in (name, loop))))
        return false;
    }
  return true;
}

hooker::hooker (const ncx_launch_list &launches) : m_launches (launches)
{
  for (const ncx_region &region : ncx_regions_find ())
    if (region.is_parallel ())
      m_enclosed.insert (region.calls.begin (), region.calls.end ());
  for (const auto &[decision, launch] : launches)
    {
      m_calls[launch.call] = &launch;
      if (is_idle (decision->plan, launch.loop))
        m_idle[launch.loop] = &launch;
      for (class loop *loop = loop_outer (launch.loop); loop;
           loop = loop_outer (loop))
        m_launching.insert (loop);
    }
}

need
hooker::need_of_call (gcall *call) const
{
  if (ncx_directive_ended_by (call))
    return m_enclosed.count (call) ? NOTHING : EMPTY;
  if (ncx_directive_begun_by (call) || ncx_is_probe (call)
      || m_calls.count (call)
      || gimple_call_builtin_p (call, BUILT_IN_STACK_SAVE))
    return NOTHING;
  if (stmt_ends_bb_p (call) || gimple_has_volatile_ops (call))
    return EMPTY;
  if (moves_block (call))
    return BLOCK;
  if (!is_arithmetic (call))
    return EMPTY;
  for (unsigned i = 0; i < gimple_call_num_args (call); i++)
    if (is_shared (gimple_call_arg (call, i)))
      return OPERANDS;
  return is_shared (gimple_call_lhs (call)) ? OPERANDS : NOTHING;
}

need
hooker::need_of (gimple *statement) const
{
  switch (gimple_code (statement))
    {
    case GIMPLE_ASSIGN:
      return need_of_assignment (statement);
    case GIMPLE_CALL:
      return need_of_call (as_a<gcall *> (statement));
    case GIMPLE_COND:
    case GIMPLE_SWITCH:
    case GIMPLE_LABEL:
    case GIMPLE_DEBUG:
    case GIMPLE_PREDICT:
    case GIMPLE_NOP:
      return NOTHING;
    default:
      return EMPTY;
    }
}

bool
hooker::needs_hooks (class loop *loop) const
{
  basic_block *blocks = get_loop_body (loop);
  bool needs = false;
  for (unsigned i = 0; i < loop->num_nodes; i++)
    for (auto at = gsi_start_bb (blocks[i]); !gsi_end_p (at); gsi_next (&at))
      needs |= need_of (gsi_stmt (at)) != NOTHING;
  free (blocks);
  return needs;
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
      need what = need_of (statement);
      if (what != NOTHING)
        found.statements.push_back (statement);
      if (what == EMPTY)
        return false;
    }
  return true;
}

/* The block that waiting nests reach by E, or NULL.  A launch that leaves
   trips to the user's loop leaves the queue empty.  */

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
      add_once (found.launches, m_idle.at (loop));
      return follow (first_exit (loop), found);
    }
  if (m_launching.count (loop) || !needs_hooks (loop))
    return e->dest;
  add_once (found.loops, loop);
  return nullptr;
}

void
hooker::flood (const ncx_launch &launch, reach &found) const
{
  std::vector<basic_block> open;
  gimple_stmt_iterator after = gsi_for_stmt (launch.call);
  gsi_next (&after);
  if (scan (after, found))
    open.push_back (gimple_bb (launch.call));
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

void
hooker::empty_before (gimple *statement)
{
  auto call_if_waiting = [&] (gcall *call) {
    m_hooks.calls.push_back (
        { statement, ncx_hook_value (statement, ncx_hook_is_waiting ()),
          call });
  };
  for (const auto &[address, size] : ncx_hook_find_dead (statement))
    call_if_waiting (gimple_build_call (ncx_runtime_decl (NCX_RT_QUEUE_FORGET),
                                        2, unshare_expr (address),
                                        unshare_expr (size)));
  call_if_waiting (gimple_build_call (ncx_runtime_decl (NCX_RT_TOUCH_ALL), 2,
                                      null_pointer_node, integer_zero_node));
}

void
hooker::hook (gimple *statement)
{
  switch (need_of (statement))
    {
    case EMPTY:
      return empty_before (statement);
    case CLOBBER:
      return ncx_hook_operand (m_hooks, statement,
                               gimple_assign_lhs (statement), true);
    case BLOCK:
      ncx_hook_call (m_hooks, as_a<gcall *> (statement));
      gcc_fallthrough ();
    default:
      return ncx_hook_operands (m_hooks, statement);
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
    empty_before (entry);
  std::vector<gimple *> statements = found.statements;
  std::stable_partition (statements.begin (), statements.end (),
                         [this] (gimple *s) { return need_of (s) == EMPTY; });
  for (gimple *statement : statements)
    hook (statement);
  free_dominance_info (CDI_DOMINATORS);
  for (const ncx_launch *launch : found.launches)
    lower_floor (*launch);
  ncx_hooks_emit (m_hooks);
}

bool
can_wait (const ncx_plan *plan)
{
  return plan->carried.count == 0 && plan->private_arrays.count == 0
         && !(plan->flags & NCX_NEST_OPAQUE);
}

/* A nest waits if another may join it, or to learn which arrays are dead.  */

void
hooker::run ()
{
  reach all;
  for (const auto &[decision, launch] : m_launches)
    {
      if (!can_wait (decision->plan) || !m_idle.count (launch.loop))
        continue;
      reach own;
      flood (launch, own);
      if (!own.meets_call && !(decision->plan->flags & NCX_NEST_MOVABLE))
        continue;
      decision->waits = true;
      gimple_call_set_fndecl (launch.call,
                              ncx_runtime_decl (NCX_RT_NEST_QUEUE));
      flood (launch, all);
    }
  hook (all);
}

bool
has_death (const ncx_region &region, basic_block block)
{
  for (auto at = gsi_start_bb (block); !gsi_end_p (at); gsi_next (&at))
    {
      gimple *statement = gsi_stmt (at);
      if ((gimple_clobber_p (statement) || is_gimple_call (statement))
          && !ncx_hook_find_dead (statement).empty ())
        return true;
      if (region.directive
          && ncx_directive_ended_by (statement) == region.directive)
        break;
    }
  return false;
}

/* Does an array's life end outside LOOP, in REGION or just behind it?  */

bool
is_followed_by_death (const ncx_region &region, class loop *loop)
{
  for (basic_block block : region.blocks)
    if (flow_loop_nested_p (block->loop_father, loop)
        && has_death (region, block))
      return true;
  return false;
}

} // namespace

void
ncx_hook_mark_movable (const ncx_decisions &decisions)
{
  if (!is_queueing () || ncx_options.disabled & NCX_FEATURE_FUSE)
    return;
  calculate_dominance_info (CDI_DOMINATORS);
  for (const ncx_region &region : ncx_regions_find ())
    {
      std::vector<ncx_decision *> nests;
      NCX_FOR_EACH (decision, decisions.all)
        if (decision->description
            && region.blocks.count (
                static_cast<class loop *> (decision->loop->native)->header))
          nests.push_back (decision);
      for (ncx_decision *nest : nests)
        if (nests.size () > 1
            && is_followed_by_death (
                region, static_cast<class loop *> (nest->loop->native)))
          {
            nest->plan->flags |= NCX_NEST_MOVABLE;
            nest->description->nest->flags |= NCX_NEST_MOVABLE;
          }
    }
  free_dominance_info (CDI_DOMINATORS);
}

void
ncx_hook_queue (const ncx_launch_list &launches)
{
  if (!is_queueing () || launches.empty ())
    return;

  /* A variable that only seems to be in memory must not be kept there.  */
  free_dominance_info (CDI_DOMINATORS);
  ncx_hook_repair_ssa ();
  if (optimize)
    execute_update_addresses_taken ();
  hooker (launches).run ();
}
