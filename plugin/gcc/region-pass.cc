/* Turn the loops that directives cover into kernels and launches.

   The way of one `#pragma ncx parallel' loop, with the files that do the work:

       directives/pragmas.cc       parse the directive
       directives/placement.cc     put markers around its statement
       regions.cc                  in this pass, find the blocks between them
       reading/read-function.cc    read the function into the model
       select/select.c             choose loops, from the outside in
       analysis/plan.c             plan each, or refuse it
       describe/describe.c         write the plan as tables
       emitting/kernel.cc          write its body as a function
       launch/launch.cc            offer both to the runtime, before the loop

   A plan works on a copy of its loop, and no launch is inserted until all are
   decided.  Under MPI, hooks/pass.cc then hooks the code that stays in order.

   Needs: unoptimised SSA for every function, which looks the same at every -O
          level.  Hence a simple IPA pass, right after SSA is built.
   Keeps: the user's loops, which run whatever the runtime declines.
   Dump:  -fplugin-arg-ncx-dump.   Tests: testsuite/ncx.dg/parallel.  */

#include "gcc/compat.h"

#include "options.h"
#include "gcc/reading/address-copies.h"
#include "gcc/inlining/callees.h"
#include "gcc/reading/complex-sums.h"
#include "gcc/reading/folded-math.h"
#include "gcc/inlining/frames.h"
#include "gcc/reading/plain-build.h"
#include "gcc/inlining/kept-calls.h"
#include "gcc/inlining/math-copies.h"
#include "gcc/hooks/bulk.h"
#include "gcc/hooks/graph-loops.h"
#include "gcc/hooks/queue.h"
#include "gcc/lockstep/lockstep.h"
#include "gcc/notes.h"
#include "gcc/reading/offset-pointers.h"
#include "gcc/reading/reader.h"
#include "gcc/reading/summary-notes.h"
#include "gcc/region-pass.h"
#include "gcc/regions.h"
#include "gcc/speculate/replay.h"
#include "gcc/reading/sanitizer-checks.h"
#include "gcc/speculate/speculation.h"
#include "gcc/affine/tile-kernels.h"
#include "gcc/inlining/time-steps.h"
#include "gcc/graph/copies.h"
#include "gcc/graph/unordered.h"
#include "gcc/hooks/user-loops.h"
#include "gcc/inlining/vector-clones.h"
#include "gcc/emitting/vector-math.h"
#include "select/short-loops.h"

static void
add_summands (ncx_reader &reader, const ncx_region &region, ncx_loop *loop)
{
  for (const ncx_clause_variable &variable : region.directive->variables)
    {
      loop->has_logical_clause |= variable.code == TRUTH_ANDIF_EXPR
                                  || variable.code == TRUTH_ORIF_EXPR;
      if (variable.code == ERROR_MARK || variable.code == NOP_EXPR)
        continue;
      ncx_summand *item = region.summand (reader, variable);
      NCX_PUSH (loop->reductions, item);
      if (variable.code == PLUS_EXPR)
        NCX_PUSH (loop->summands, item);
    }
}

/* Does REGION's private clause speak of the iterations of NATIVE?  It does of
   the outermost loop's, or under `graph', of those just inside a time loop. */

static bool
is_privatising (ncx_reader &reader, const ncx_region &region,
                class loop *native)
{
  auto is_outermost = [&] (class loop *loop) {
    return !region.blocks.count (loop_outer (loop)->header);
  };
  auto is_time_loop = [&] (class loop *loop) {
    return region.directive->kind == NCX_DIRECTIVE_GRAPH && is_outermost (loop)
           && ncx_loop_revisits_data (reader.function, reader.loop_for (loop));
  };
  return is_outermost (native) ? !is_time_loop (native)
                               : is_time_loop (loop_outer (native));
}

static void
mark_loop (ncx_reader &reader, const ncx_region &region, class loop *native)
{
  ncx_loop *loop = reader.loop_for (native);
  if (!region.is_parallel ())
    {
      loop->is_serial = true;
      return;
    }
  loop->is_automatic = (!region.directive || region.directive->is_optional)
                       && (loop->is_automatic || !loop->is_requested);
  loop->is_requested = true;
  loop->is_for_ranks = ncx_options.target.is_distributed;
  loop->keeps_body_whole |= region.directive
                            && !region.is (NCX_DIRECTIVE_PARALLEL)
                            && !region.is (NCX_DIRECTIVE_GRAPH);
  if (!region.directive)
    return;
  loop->is_in_graph |= region.directive->kind == NCX_DIRECTIVE_GRAPH
                       && ncx_options.target.is_parallel;
  add_summands (reader, region, loop);
  for (const ncx_clause_variable &variable : region.directive->variables)
    if (variable.code == NOP_EXPR && is_privatising (reader, region, native))
      NCX_PUSH (loop->privates, region.summand (reader, variable));
  loop->is_independent
      |= region.directive->independent
         && !region.blocks.count (loop_outer (native)->header);
}

static bool
can_compile (const ncx_region &region)
{
  const ncx_directive *directive = region.directive;
  if (!directive || !region.is_parallel ())
    return true;
  if (directive->kind == NCX_DIRECTIVE_LOCKSTEP)
    return !seen_error ();
  if (directive->unordered)
    return false;
  if (!region.is_jumped_into ())
    return true;
  ncx_complain (directive->location, "region", "a jump leads into it");
  return false;
}

static int
nest_flags ()
{
  unsigned disabled = ncx_options.disabled;
  return ncx_options.target.nest_flags
         | (disabled & NCX_FEATURE_DEFER ? NCX_NEST_NO_DEFER : 0)
         | (disabled & NCX_FEATURE_OVERLAP ? NCX_NEST_NO_OVERLAP : 0)
         | (disabled & NCX_FEATURE_FUSE ? NCX_NEST_NO_FUSE : 0)
         | (disabled & NCX_FEATURE_TILE ? NCX_NEST_NO_TILE : 0);
}

static ncx_decisions
decide ()
{
  ncx_reader reader;
  calculate_dominance_info (CDI_DOMINATORS);
  for (const ncx_region &region : ncx_regions_find ())
    if (can_compile (region))
      for (class loop *loop : loops_list (cfun, 0))
        if (region.blocks.count (loop->header))
          mark_loop (reader, region, loop);
  for (const ncx_region &region : ncx_regions_find ())
    ncx_lockstep_mark (reader, region);
  free_dominance_info (CDI_DOMINATORS);
  ncx_decisions decisions = ncx_function_decide (
      reader.function, nest_flags (), ncx_vector_size ());
  ncx_speculation_run (reader, decisions);
  return decisions;
}

static void
split_complex_sums ()
{
  for (const ncx_region &region : ncx_regions_find ())
    if (region.is (NCX_DIRECTIVE_PARALLEL) || region.is (NCX_DIRECTIVE_GRAPH))
      ncx_complex_sums_split (
          region.blocks,
          std::any_of (region.directive->variables.begin (),
                       region.directive->variables.end (),
                       [] (const ncx_clause_variable &variable) {
                         return variable.is_compound
                                && variable.code == PLUS_EXPR;
                       }));
}

static void
compile_regions ()
{
  loop_optimizer_init (LOOPS_NORMAL);
  split_complex_sums ();
  ncx_graph_split_copies ();
  ncx_lockstep_lower ();
  ncx_speculation_prepare ();
  ncx_decisions decisions = decide ();
  ncx_hook_mark_movable (decisions);
  ncx_time_loops time_loops (decisions);
  ncx_launch_list launches;
  NCX_FOR_EACH (decision, decisions.all)
    {
      tree done = time_loops.launch (decision);
      if (decision->tiling)
        done = ncx_launch_insert_tiling (decision->tiling, done);
      if (decision->description)
        launches.emplace_back (
            decision,
            ncx_launch_insert (decision->plan, decision->description, done,
                               decision->ordered ? &done : nullptr));
      else if (decision->inspected)
        ncx_launch_insert_inspected (decision->inspected, done);
      if (decision->ordered)
        ncx_launch_insert_ordered (decision->ordered, done);
    }
  ncx_hook_queue (time_loops.outside (launches));
  time_loops.hook ();
  ncx_calls_restore (decisions);
  ncx_hook_fetch_in_bulk (launches);
  ncx_user_loops_finish (decisions);
  NCX_FOR_EACH (decision, decisions.all)
    ncx_decision_announce (decision);
  ncx_arena_release ();
  ncx_vector_math_lower ();
  ncx_regions_close ();

  ncx_replay_unswitch ();
  loop_optimizer_finalize ();
  mark_virtual_operands_for_renaming (cfun);
  cleanup_tree_cfg (TODO_update_ssa);
  free_dominance_info (CDI_DOMINATORS);
  cgraph_edge::rebuild_edges ();
}

static void
for_each (const std::vector<cgraph_node *> &nodes, void (*step) ())
{
  for (cgraph_node *node : nodes)
    {
      push_cfun (node->get_fun ());
      step ();
      pop_cfun ();
    }
}

static std::vector<cgraph_node *>
functions_with_regions ()
{
  std::vector<cgraph_node *> nodes;
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    {
      push_cfun (node->get_fun ());
      if (gimple_in_ssa_p (cfun)
          && (!ncx_regions_find ().empty ()
              || !ncx_step_finder ().take_calls ().empty ()))
        nodes.push_back (node);
      pop_cfun ();
    }
  std::sort (nodes.begin (), nodes.end (),
             [] (const cgraph_node *a, const cgraph_node *b) {
               return a->order < b->order;
             });
  return nodes;
}

/* Give the calls of libm in NODES gcc's bits.  That may copy regions into
   other functions, which are added.  */

static void
match_math (std::vector<cgraph_node *> &nodes)
{
  std::vector<cgraph_node *> callers = ncx_math_copies_make (nodes);
  for (cgraph_node *caller : callers)
    {
      push_cfun (caller->get_fun ());
      if (!ncx_regions_find ().empty ()
          && !std::count (nodes.begin (), nodes.end (), caller))
        nodes.push_back (caller);
      pop_cfun ();
    }
  ncx_folded_math_match (nodes);
  ncx_folded_math_match (callers);
}

namespace
{

const pass_data region_pass_data
    = { SIMPLE_IPA_PASS, "ncx", OPTGROUP_LOOP, TV_PLUGIN_RUN, 0, 0, 0, 0, 0 };

struct region_pass : simple_ipa_opt_pass
{
  region_pass () : simple_ipa_opt_pass (region_pass_data, g) {}

  /* All inlining comes first, so that no callee has been rewritten yet.  */
  unsigned
  execute (function *) override
  {
    bool has_regions = ncx_directives_seen () || ncx_options.automatic;
    std::vector<cgraph_node *> models;
    if (!seen_error ())
      models = ncx_vector_clone_candidates ();
    if (!seen_error () && (has_regions || !models.empty ())
        && ncx_plain_build_fork ())
      return 0;
    if (!has_regions)
      ncx_vector_clones_build (models);
    if (!seen_error () && has_regions)
      {
        std::vector<cgraph_node *> nodes = functions_with_regions ();
        ncx_address_views_find ();
        ncx_unmoved_pointers_find ();
        ncx_vector_clones_build (models);
        for_each (nodes, ncx_inline_callees);
        match_math (nodes);
        for_each (nodes, ncx_sanitizer_checks_drop);
        for_each (nodes, ncx_speculation_begin);
        for_each (nodes, ncx_steps_compile);
        for_each (nodes, compile_regions);
        ncx_frames_shrink ();
      }
    if (!seen_error ())
      ncx_summary_notes_choose ();
    ncx_speculation_finish ();
    ncx_notes_finish ();
    return 0;
  }
};

} // namespace

void
ncx_region_pass_register (const char *plugin_name)
{
  register_pass_info where
      = { new region_pass, "build_ssa_passes", 1, PASS_POS_INSERT_AFTER };
  register_callback (plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &where);
  ncx_plain_build_register (plugin_name);
  ncx_folded_math_register (plugin_name);
}
