/* Launch the graph loops of time loops, and hook the code between them, which
   may run while values are away from their places.

       for (t...)                      for (t...)
         {                               {
           <graph loop>;                   ncx_graph_loop_run
   (...); x = v[k];          =>           if (ncx_queues_in_use) }
   ncx_graph_loop_touch (&v[k], 8, false); x = v[k];
                                         }
                                       if (ncx_queues_in_use)
                                         ncx_graph_loop_touch (NULL, -1, true);

   Values are in their places outside the time loop, in calls that could tell,
   and in the trips of launched loops, which therefore run as written.

   Needs: the markers and the loop tree.
   Tests: testsuite/ncx.dg/graph/layout-*.c.  */

#include "gcc/hooks/graph-loops.h"

#include "options.h"
#include "gcc/emitting/inserter.h"
#include "gcc/notes.h"
#include "gcc/runtime-decls.h"
#include "libc/effects.h"
#include "libc/families.h"

namespace
{

class loop *
native (const ncx_loop *loop)
{
  return static_cast<class loop *> (loop->native);
}

std::vector<basic_block>
blocks_of (class loop *loop)
{
  basic_block *body = get_loop_body (loop);
  std::vector<basic_block> blocks (body, body + loop->num_nodes);
  free (body);
  return blocks;
}

std::vector<gimple *>
statements_of (basic_block block)
{
  std::vector<gimple *> statements;
  for (auto at = gsi_start_bb (block); !gsi_end_p (at); gsi_next (&at))
    statements.push_back (gsi_stmt (at));
  return statements;
}

/* What a function prints to: an argument's number, or one of these.  */
enum
{
  STANDARD_OUTPUT = -1,
  NO_STREAM = -2,
  NOT_BLIND = -3
};

bool
passes_pointer (gcall *call, int but)
{
  for (int i = 0; i < static_cast<int> (gimple_call_num_args (call)); i++)
    {
      tree argument = gimple_call_arg (call, i);
      if (i == but ? integer_zerop (argument)
                   : POINTER_TYPE_P (TREE_TYPE (argument))
                         && (TREE_CODE (argument) != ADDR_EXPR
                             || TREE_CODE (get_base_address (
                                    TREE_OPERAND (argument, 0)))
                                    != STRING_CST))
        return true;
    }
  return false;
}

/* The stream of STATEMENT, if it calls a function that sees only that and its
   arguments.  Pacing and logging would otherwise bring everything back at each
   step.  */

int
blind_stream (gimple *statement)
{
  gcall *call = dyn_cast<gcall *> (statement);
  tree callee = call ? gimple_call_fndecl (call) : NULL_TREE;
  if (!callee || !DECL_EXTERNAL (callee)
      || !(DECL_IN_SYSTEM_HEADER (callee) || fndecl_built_in_p (callee))
      || stmt_ends_bb_p (call))
    return NOT_BLIND;
  const char *name = IDENTIFIER_POINTER (DECL_NAME (callee));
  if (startswith (name, "__builtin_"))
    name += strlen ("__builtin_");
  int stream = ncx_libc_is_in (name, NCX_LIBC_PRINTING)
                   ? MAX (ncx_libc_state_argument (name), STANDARD_OUTPUT)
               : ncx_libc_is_in (name, NCX_LIBC_BLIND) ? NO_STREAM
                                                       : NOT_BLIND;
  return stream < static_cast<int> (gimple_call_num_args (call))
                 && !passes_pointer (call, stream)
             ? stream
             : NOT_BLIND;
}

/* Nothing waits to be computed, so an array that dies is only written.  */

ncx_need
need_of (gimple *statement)
{
  if (gimple_clobber_p (statement))
    return NCX_NEED_CLOBBER;
  return blind_stream (statement) != NOT_BLIND ? NCX_NEED_OPERANDS
                                               : ncx_hook_need (statement);
}

bool
only_reads (class loop *loop)
{
  for (basic_block block : blocks_of (loop))
    for (gimple *statement : statements_of (block))
      if (ncx_hook_need (statement) > NCX_NEED_OPERANDS
          || (gimple_store_p (statement)
              && ncx_hook_is_shared (
                  get_base_address (gimple_get_lhs (statement)))))
        return false;
  return true;
}

/* The loop that STATEMENT offers for phases, tiles or stages, or whose scratch
   or witnesses it prepares; or NULL.  Each test of a launch goes on towards
   the loop when it fails.  */

class loop *
loop_offered_by (gimple *statement)
{
  tree callee = is_gimple_call (statement) ? gimple_call_fndecl (statement)
                                           : NULL_TREE;
  auto symbols = { NCX_RT_INSPECTED_RUN, NCX_RT_BANDS_RUN, NCX_RT_ORDERED_RUN,
                   NCX_RT_SCRATCH_TRACE, NCX_RT_DRY_RUN,   NCX_RT_TOUCH };
  if (std::none_of (symbols.begin (), symbols.end (),
                    [callee] (ncx_runtime_symbol symbol) {
                      return callee == ncx_runtime_decl (symbol);
                    }))
    return nullptr;
  basic_block block = gimple_bb (statement);
  do
    block = single_succ_p (block) ? single_succ (block)
            : EDGE_SUCC (block, 0)->flags & EDGE_FALSE_VALUE
                ? EDGE_SUCC (block, 0)->dest
                : EDGE_SUCC (block, 1)->dest;
  while (block != block->loop_father->header);
  return block->loop_father;
}

} // namespace

void
ncx_time_loops::find_roles (const ncx_decisions &decisions,
                            const ncx_graph_loops &graph_loops)
{
  NCX_FOR_EACH (decision, decisions.all)
    if (decision->loop->is_in_graph
        && (decision->description || decision->inspected))
      m_roles[native (decision->loop)]
          = only_reads (native (decision->loop)) ? READER : WRITER;
  NCX_FOR_EACH (graph_loop, graph_loops.all)
    {
      class loop *loop = native (graph_loop->decision->loop);
      m_roles[loop] = GRAPH_LOOP;
      while ((loop = loop_outer (loop)))
        m_roles.erase (loop);
    }
}

/* The outermost loop around BLOCK that has a role, or NULL.  */

class loop *
ncx_time_loops::launched_around (basic_block block) const
{
  class loop *found = nullptr;
  for (class loop *loop = block->loop_father; loop; loop = loop_outer (loop))
    found = m_roles.count (loop) ? loop : found;
  return found;
}

/* Why every step would put all values back, which costs more than a layout
   gains; or NULL.  */

const char *
ncx_time_loops::find_obstacle (class loop *time_loop) const
{
  for (basic_block block : blocks_of (time_loop))
    {
      if (!dominated_by_p (CDI_DOMINATORS, time_loop->latch, block))
        continue;
      class loop *launched = launched_around (block);
      if (launched && m_roles.at (launched) == WRITER)
        return "a loop that stores in every step cannot share it";
      for (gimple *statement : statements_of (block))
        if (!launched && need_of (statement) == NCX_NEED_EMPTY)
          return "every step runs code that may look at anything";
    }
  return nullptr;
}

ncx_time_loops::ncx_time_loops (const ncx_decisions &decisions)
{
  if (!ncx_options.target.is_parallel || cfun->calls_setjmp
      || cfun->has_nonlocal_label)
    return;
  m_hooks.are_for_layout = true;
  ncx_graph_loops graph_loops = ncx_graph_loops_find (&decisions);
  if (!graph_loops.all.count)
    return;
  calculate_dominance_info (CDI_DOMINATORS);
  find_roles (decisions, graph_loops);
  NCX_FOR_EACH (graph_loop, graph_loops.all)
    if (m_states.emplace (graph_loop->time_loop, NULL_TREE).second)
      {
        class loop *loop = native (graph_loop->time_loop);
        if (const char *why = find_obstacle (loop))
          ncx_note (graph_loop->time_loop->place.native,
                    ncx_arena_format ("graph gets no layout: %s", why));
        else
          m_loops.push_back (loop);
      }
  free_dominance_info (CDI_DOMINATORS);

  NCX_FOR_EACH (graph_loop, graph_loops.all)
    if (std::count (m_loops.begin (), m_loops.end (),
                    native (graph_loop->time_loop)))
      {
        ncx_graph_loop_adopt (graph_loop);
        m_graph_loops[graph_loop->decision] = graph_loop;
      }
}

tree
ncx_time_loops::launch (const ncx_decision *decision)
{
  if (!decision->is_graph_loop)
    return NULL_TREE;
  const ncx_graph_loop_plan *graph_loop = m_graph_loops.at (decision);
  tree &state = m_states[graph_loop->time_loop];
  state = state ? state : ncx_state_variable_new ();
  ncx_graph_loop_launch launch = ncx_launch_insert_graph_loop (
      graph_loop, state, m_offers.at (graph_loop->outer));
  m_offers[graph_loop] = launch.offers_inner;
  m_calls[launch.call] = GRAPH_LOOP;
  return launch.done;
}

ncx_launch_list
ncx_time_loops::outside (const ncx_launch_list &launches)
{
  ncx_launch_list others;
  for (const auto &each : launches)
    {
      const ncx_launch &launch = each.second;
      auto known = m_roles.find (launch.loop);
      if (known != m_roles.end ())
        m_calls[launch.call] = known->second;
      if (std::none_of (m_loops.begin (), m_loops.end (),
                        [&] (class loop *loop) {
                          return flow_loop_nested_p (loop, launch.loop);
                        }))
        others.push_back (each);
    }
  return others;
}

void
ncx_time_loops::touch_all_before (gimple *statement, bool write)
{
  ncx_hook_bytes (m_hooks, statement, null_pointer_node,
                  TYPE_MAX_VALUE (size_type_node), write);
}

void
ncx_time_loops::hook_block_move (gcall *call)
{
  tree size = gimple_call_arg (call, 2);
  if (!gimple_call_builtin_p (call, BUILT_IN_MEMSET))
    ncx_hook_bytes (m_hooks, call, gimple_call_arg (call, 1), size, false);
  ncx_hook_bytes (m_hooks, call, gimple_call_arg (call, 0), size, true);
}

void
ncx_time_loops::hook (gimple *statement)
{
  auto offered = m_roles.find (loop_offered_by (statement));
  if (offered != m_roles.end ())
    m_calls[statement] = offered->second;
  auto launch = m_calls.find (statement);
  if (launch != m_calls.end () && launch->second == GRAPH_LOOP)
    return;
  if (launch != m_calls.end ())
    return touch_all_before (statement, launch->second == WRITER);

  int stream = blind_stream (statement);
  if (stream >= STANDARD_OUTPUT)
    ncx_hook_call_if_waiting (
        m_hooks, statement,
        gimple_build_call (ncx_runtime_decl (NCX_RT_GRAPH_LOOP_PRINT), 1,
                           stream == STANDARD_OUTPUT
                               ? null_pointer_node
                               : gimple_call_arg (statement, stream)));
  ncx_need need = need_of (statement);
  if (need == NCX_NEED_EMPTY)
    return touch_all_before (statement, true);
  if (need == NCX_NEED_BLOCK)
    hook_block_move (as_a<gcall *> (statement));
  ncx_hook_meet (m_hooks, statement,
                 need == NCX_NEED_BLOCK ? NCX_NEED_OPERANDS : need);
}

/* Have the ways out of TIME_LOOP, and into its launched loops, hooked like
   launches.  An abnormal edge follows a statement that has its own hook.  */

void
ncx_time_loops::add_points (class loop *time_loop)
{
  location_t location = DECL_SOURCE_LOCATION (current_function_decl);
  for (edge e : get_loop_exit_edges (time_loop))
    if (!(e->flags & EDGE_COMPLEX))
      {
        gimple *point = gimple_build_nop ();
        gimple_set_location (point, location);
        gsi_insert_on_edge_immediate (e, point);
        m_calls[point] = WRITER;
        m_exits.insert (point);
      }
  for (class loop *loop : loops_list (cfun, 0, time_loop))
    if (launched_around (loop->header) == loop)
      m_calls[ncx_hook_point_before (loop, location)] = m_roles.at (loop);
}

void
ncx_time_loops::hook ()
{
  if (m_loops.empty ())
    return;
  ncx_hook_prepare ();
  calculate_dominance_info (CDI_DOMINATORS);
  std::set<basic_block> hooked;
  for (class loop *time_loop : m_loops)
    {
      add_points (time_loop);
      for (basic_block block : blocks_of (time_loop))
        if (!launched_around (block))
          hooked.insert (block);
    }

  std::vector<gimple *> statements;
  basic_block block;
  FOR_EACH_BB_FN (block, cfun)
    for (gimple *statement : statements_of (block))
      if (hooked.count (block) || m_exits.count (statement))
        statements.push_back (statement);
  for (gimple *statement : statements)
    hook (statement);
  free_dominance_info (CDI_DOMINATORS);
  ncx_hooks_emit (m_hooks);
}
