#include "speculation.h"

#include "../options.h"
#include "callees.h"
#include "regions.h"
#include "replay.h"
#include "speculate/survey.h"
#include "speculate/tasks.h"

static bool
is_kind (const ncx_region &region, ncx_directive_kind kind)
{
  return region.directive && region.directive->kind == kind;
}

static bool
guesses_in (const ncx_region &region)
{
  return is_kind (region, NCX_DIRECTIVE_SPECULATE)
         || is_kind (region, NCX_DIRECTIVE_TASKS);
}

static void
join_latches (class loop *loop)
{
  static std::set<edge> back_edges;
  back_edges.clear ();
  for (edge e : loop->header->preds)
    if (e->flags & EDGE_COMPLEX)
      return;
    else if (flow_bb_inside_loop_p (loop, e->src))
      back_edges.insert (e);
  if (back_edges.size () < 2)
    return;
  edge joined = make_forwarder_block (
      loop->header, [] (edge e) { return back_edges.count (e) > 0; }, nullptr);
  loop->header = joined->dest;
  loop->latch = joined->src;
}

void
ncx_speculation_join_latches ()
{
  for (const ncx_region &region : ncx_regions_find ())
    if (!region.directive || guesses_in (region))
      for (class loop *loop : loops_list (cfun, 0))
        if (region.blocks.count (loop->header))
          join_latches (loop);
}

/* Put each marker in a block of its own, so that regions are whole blocks.  */

static void
isolate_markers ()
{
  std::vector<gimple *> markers;
  basic_block block;
  FOR_EACH_BB_FN (block, cfun)
    for (auto at = gsi_start_bb (block); !gsi_end_p (at); gsi_next (&at))
      if (ncx_directive_begun_by (gsi_stmt (at))
          || ncx_directive_ended_by (gsi_stmt (at)))
        markers.push_back (gsi_stmt (at));
  for (gimple *marker : markers)
    {
      gimple_stmt_iterator before = gsi_for_stmt (marker);
      gsi_prev (&before);
      if (gsi_end_p (before))
        split_block_after_labels (gimple_bb (marker));
      else
        split_block (gimple_bb (marker), gsi_stmt (before));
      if (!stmt_ends_bb_p (marker))
        split_block (gimple_bb (marker), marker);
    }
}

void
ncx_speculation_prepare ()
{
  std::vector<ncx_region> regions = ncx_regions_find ();
  if (std::none_of (regions.begin (), regions.end (), guesses_in))
    return;
  for (class loop *loop : loops_list (cfun, 0))
    for (edge exit : get_loop_exit_edges (loop))
      if (!single_pred_p (exit->dest) && !(exit->flags & EDGE_COMPLEX))
        split_edge (exit);
  isolate_markers ();
}

/* On a wrong guess, a store with a subscript could land anywhere.  */

static bool
stores_only_variables (tree callee, std::set<tree> &seen)
{
  cgraph_node *node = cgraph_node::get (callee);
  if (fndecl_built_in_p (callee) || !seen.insert (callee).second)
    return true;
  basic_block block;
  FOR_EACH_BB_FN (block, node->get_fun ())
    for (auto at = gsi_start_bb (block); !gsi_end_p (at); gsi_next (&at))
      {
        gimple *stmt = gsi_stmt (at);
        if (gimple_store_p (stmt) && !DECL_P (gimple_get_lhs (stmt)))
          return false;
        if (is_gimple_call (stmt)
            && !stores_only_variables (gimple_call_fndecl (stmt), seen))
          return false;
      }
  return true;
}

/* A sanitizer or a profiler would see a wrong guess in the user's function,
   and --ncx-auto may yet give it a nest.  */

static ncx_call_freedom
freedom_of (const ncx_op *op)
{
  const gimple *call = static_cast<const gimple *> (op->native);
  tree callee = gimple_call_fndecl (call);
  std::set<tree> seen;
  if (gimple_call_internal_p (call) || gimple_call_builtin_p (call))
    return NCX_CALL_ANYWHERE;
  if (ncx_callee_is_self_contained (callee))
    return !flag_sanitize && !profile_arc_flag && !ncx_options.automatic
                   && stores_only_variables (callee, seen)
               ? NCX_CALL_ANYWHERE
               : NCX_CALL_NOWHERE;
  return DECL_IN_SYSTEM_HEADER (callee) ? NCX_CALL_OUTSIDE_SLICES
                                        : NCX_CALL_NOWHERE;
}

static void
warn_sequential (location_t location, const char *what, const char *reason)
{
  static std::set<location_t> warned;
  if (!ncx_options.quiet && warned.insert (location).second)
    warning_at (location, 0, "%s stays sequential: %s", what, reason);
}

static location_t first_finding;

static void
report_finding (const ncx_finding &finding)
{
  static std::set<location_t> reported;
  location_t location = finding.loop->place.native;
  if (!reported.insert (location).second)
    return;
  first_finding = first_finding ? first_finding : location;
  ncx_survey_add (current_function_name (), &finding);
  if (!ncx_options.report)
    return;

  auto_diagnostic_group group;
  inform (location, "%s", ncx_finding_summary (&finding));
  if (const char *text = ncx_class_exit_text (finding.loop_class))
    inform (finding.loop_class->exit.native, "%s", text);
  NCX_FOR_EACH (carry, finding.loop_class->carries)
    inform (carry->source.native, "%s", ncx_carry_text (carry));
}

namespace
{

class speculator
{
public:
  speculator (ncx_reader &reader, ncx_decisions &decisions);
  void run ();

private:
  ncx_decision *decision_on (const ncx_loop *loop) const;
  bool is_in_nest (const ncx_loop *loop) const;
  bool is_marked (const ncx_loop *loop) const;
  ncx_guesses *choose (ncx_block *entry, const ncx_region *tasks);
  void bar_nested_regions (ncx_guesses *guesses) const;
  void adopt (const ncx_guesses *guesses, location_t location);
  const ncx_guesses *speculate (ncx_decision *decision,
                                const ncx_class *found);
  void visit (ncx_loop *loop);
  void split_into_tasks (const ncx_region &region);

  const ncx_function *m_function;
  ncx_decisions &m_decisions;
  std::vector<ncx_region> m_regions = ncx_regions_find ();
  std::vector<basic_block> m_blocks; /* By their order in the model.  */
  std::vector<std::pair<const ncx_guesses *, location_t>> m_adopted;
};

speculator::speculator (ncx_reader &reader, ncx_decisions &decisions)
    : m_function (reader.function), m_decisions (decisions)
{
  std::vector<int> order (n_basic_blocks_for_fn (cfun));
  order.resize (
      pre_and_rev_post_order_compute (nullptr, order.data (), false));
  for (int index : order)
    m_blocks.push_back (BASIC_BLOCK_FOR_FN (cfun, index));
}

ncx_decision *
speculator::decision_on (const ncx_loop *loop) const
{
  NCX_FOR_EACH (decision, m_decisions.all)
    if (decision->loop == loop)
      return decision;
  return nullptr;
}

bool
speculator::is_in_nest (const ncx_loop *loop) const
{
  const ncx_decision *decision = decision_on (loop);
  return (decision && decision->description)
         || (loop->parent && is_in_nest (loop->parent));
}

bool
speculator::is_marked (const ncx_loop *loop) const
{
  class loop *native = static_cast<class loop *> (loop->native);
  for (const ncx_region &region : m_regions)
    if (is_kind (region, NCX_DIRECTIVE_SPECULATE)
        && region.blocks.count (native->header)
        && !region.blocks.count (loop_outer (native)->header))
      return true;
  return false;
}

/* They may mean something other than their text, or talk to other ranks.  */

void
speculator::bar_nested_regions (ncx_guesses *guesses) const
{
  basic_block entry = m_blocks[guesses->entry->order];
  NCX_FOR_EACH (block, m_function->blocks)
    guesses->bars[block_index] = block->loop->summands.count > 0;
  for (const ncx_region &region : m_regions)
    if (region.directive && !region.blocks.count (entry))
      for (size_t i = 0; i < m_blocks.size (); i++)
        guesses->bars[i] |= region.blocks.count (m_blocks[i])
                            || m_blocks[i] == gimple_bb (region.begin);
}

bool
ends (basic_block block, const ncx_region &region)
{
  gimple *last = last_nondebug_stmt (block);
  return last && ncx_directive_ended_by (last) == region.directive;
}

/* Under MPI an access may fetch from another rank, so all ranks must make it.
   A sanitizer must see every real one.  */

ncx_guesses *
speculator::choose (ncx_block *entry, const ncx_region *tasks)
{
  ncx_guesses *guesses = NCX_NEW (ncx_guesses);
  guesses->function = m_function;
  guesses->entry = entry;
  guesses->level = entry->loop;
  guesses->is_block = tasks;
  guesses->freedom_of = freedom_of;
  guesses->forbids_merging = tasks || flag_sanitize;
  guesses->forbids_memory
      = ncx_options.target == NCX_TARGET_MPI || flag_sanitize;
  guesses->covers
      = static_cast<bool *> (ncx_arena_allocate (m_blocks.size ()));
  guesses->bars = static_cast<bool *> (ncx_arena_allocate (m_blocks.size ()));
  NCX_FOR_EACH (block, m_function->blocks)
    {
      basic_block native = m_blocks[block_index];
      guesses->covers[block_index]
          = ncx_loop_contains (entry->loop, block->loop)
            && (!tasks
                || (tasks->blocks.count (native) && !ends (native, *tasks)));
    }
  bar_nested_regions (guesses);
  ncx_guesses_choose (guesses);
  return guesses;
}

/* The region's loops are served.  Under MPI those in slices must not be
   nests, which all ranks would have to start together.  */

void
speculator::adopt (const ncx_guesses *guesses, location_t location)
{
  m_adopted.emplace_back (guesses, location);
  NCX_FOR_EACH (decision, m_decisions.all)
    {
      int order = decision->loop->header->order;
      if (guesses->covers[order] && !guesses->bars[order])
        decision->stays_sequential = false;
    }
  NCX_FOR_EACH (slice, guesses->slices)
    NCX_FOR_EACH (decision, m_decisions.all)
      {
        if (decision->loop == guesses->level
            || slice->blocks[decision->loop->header->order])
          decision->tiling = nullptr;
        if (decision->loop == guesses->level || !decision->plan
            || !slice->blocks[decision->loop->header->order])
          continue;
        if (!(decision->description || decision->sweep)
            || ncx_options.target != NCX_TARGET_MPI)
          continue;
        decision->description = nullptr;
        decision->sweep = nullptr;
        ncx_plan_refuse (decision->plan, "it is computed ahead as a whole",
                         nullptr, nullptr, nullptr);
      }
}

const ncx_guesses *
speculator::speculate (ncx_decision *decision, const ncx_class *found)
{
  const ncx_loop *loop = decision->loop;
  if (!decision->plan || decision->sweep
      || (decision->description && !decision->plan->is_doubtful))
    return nullptr;
  bool was_blamed = decision->stays_sequential;
  bool is_chain = 4 * found->fixed_delay > 3 * found->cost;
  const ncx_guesses *guesses
      = is_chain ? nullptr : choose (loop->header, nullptr);
  decision->stays_sequential = false;
  if (guesses && guesses->slices.count)
    {
      decision->guessed_slices = guesses->slices.count;
      adopt (guesses, loop->place.native);
      return guesses;
    }
  if (was_blamed)
    warn_sequential (loop->place.native, "loop",
                     is_chain ? "most of each iteration needs the one before"
                              : "no inner loop or call in it is both costly "
                                "and safe to run on a guess");
  return nullptr;
}

void
speculator::visit (ncx_loop *loop)
{
  bool is_reported = ncx_options.report || ncx_options.report_path;
  bool is_wanted = loop->parent && is_marked (loop);
  if (is_wanted || (loop->parent && ncx_options.automatic && is_reported))
    {
      ncx_decision *decision = decision_on (loop);
      const ncx_plan *plan = decision && decision->plan
                                 ? decision->plan
                                 : ncx_plan_make (m_function, loop);
      ncx_finding finding = {};
      finding.loop = loop;
      finding.loop_class = ncx_loop_classify (m_function, loop, plan);
      if (is_wanted && decision)
        finding.guesses = speculate (decision, finding.loop_class);
      finding.is_parallel = decision && decision->description;
      report_finding (finding);
    }
  NCX_FOR_EACH (child, loop->children)
    visit (child);
}

/* A task that was inlined goes by the call that the block's author wrote.  */

void
place_at_call (ncx_guessed_slice *slice, const gimple *inside,
               const gimple *marker)
{
  std::set<tree> around;
  for (tree scope = gimple_block (marker); scope && TREE_CODE (scope) == BLOCK;
       scope = BLOCK_SUPERCONTEXT (scope))
    around.insert (scope);
  for (tree scope = inside ? gimple_block (inside) : NULL_TREE;
       scope && TREE_CODE (scope) == BLOCK && !around.count (scope);
       scope = BLOCK_SUPERCONTEXT (scope))
    if (inlined_function_outer_scope_p (scope))
      slice->place = ncx_place_read (BLOCK_SOURCE_LOCATION (scope));
}

void
speculator::split_into_tasks (const ncx_region &region)
{
  location_t location = region.directive->location;
  basic_block first = single_succ (gimple_bb (region.begin));
  auto at = std::find (m_blocks.begin (), m_blocks.end (), first);
  ncx_block *entry = m_function->blocks.at[at - m_blocks.begin ()];
  if (is_in_nest (entry->loop))
    return;

  const ncx_guesses *guesses = choose (entry, &region);
  NCX_FOR_EACH (slice, guesses->slices)
    {
      const auto &[block, op] = slice->start;
      place_at_call (
          slice,
          op < block->ops.count
              ? static_cast<gimple *> (block->ops.at[op]->native)
              : last_nondebug_stmt (m_blocks[block->successors.at[0]->order]),
          region.begin);
    }
  ncx_tasks *tasks = ncx_tasks_derive (guesses, ncx_place_read (location));
  ncx_tasks_record (current_function_name (), tasks);
  if (ncx_options.report)
    NCX_FOR_EACH (task, tasks->all)
      inform (task->slice->place.native, "%s", ncx_task_summary (task));
  if (tasks->obstacle && !ncx_options.quiet)
    warning_at (location, 0, "the block%'s tasks run one after another: %s",
                tasks->obstacle);
  if (!tasks->obstacle)
    adopt (guesses, location);
}

/* Ghosts are made first, from statements that nothing has moved.  */

void
speculator::run ()
{
  visit (m_function->body);
  calculate_dominance_info (CDI_DOMINATORS);
  for (const ncx_region &region : m_regions)
    if (is_kind (region, NCX_DIRECTIVE_TASKS) && !region.is_jumped_into ()
        && single_succ_p (gimple_bb (region.begin)))
      split_into_tasks (region);
  free_dominance_info (CDI_DOMINATORS);
  if (ncx_options.target == NCX_TARGET_SERIAL)
    return;

  std::vector<ncx_ghost_function> ghosts;
  for (const auto &[guesses, location] : m_adopted)
    ghosts.push_back (ncx_ghost_build (guesses, location));
  for (size_t i = 0; i < ghosts.size (); i++)
    ncx_replay_insert (m_adopted[i].first, ghosts[i], m_blocks,
                       m_adopted[i].second);
}

} // namespace

void
ncx_speculation_run (ncx_reader &reader, ncx_decisions &decisions)
{
  speculator (reader, decisions).run ();
}

void
ncx_speculation_finish ()
{
  if (first_finding && ncx_options.automatic && ncx_options.report)
    inform (first_finding, "%s", ncx_survey_summary ());
  if (ncx_options.dot_path && !ncx_tasks_draw (ncx_options.dot_path))
    error_at (UNKNOWN_LOCATION, "cannot write the graphs %qs: %m",
              ncx_options.dot_path);
}
