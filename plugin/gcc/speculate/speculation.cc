/* Compile the `speculate' loops and `tasks' blocks of a function.  For each,
   slices are chosen on the model (speculate/slices.c), the clone that computes
   them ahead is written (clone.cc), and the user's code is made to take its
   results (replay.cc).  Loops are also classified for the report.  */

#include "gcc/notes.h"
#include "gcc/speculate/speculation.h"
#include "gcc/notes.h"

#include "gcc/notes.h"
#include "options.h"
#include "gcc/notes.h"
#include "gcc/speculate/callee-reach.h"
#include "gcc/notes.h"
#include "gcc/regions.h"
#include "gcc/notes.h"
#include "gcc/speculate/replay.h"
#include "gcc/notes.h"
#include "speculate/cost.h"
#include "gcc/notes.h"
#include "speculate/flow.h"
#include "gcc/notes.h"
#include "speculate/survey.h"
#include "gcc/notes.h"
#include "gcc/speculate/task-blocks.h"
#include "gcc/notes.h"
#include "gcc/speculate/task-recursion.h"
#include "gcc/notes.h"

#include "gcc/notes.h"
static const char *
#include "gcc/notes.h"
text_of (const ncx_object *object)
#include "gcc/notes.h"
{
#include "gcc/notes.h"
  tree native = static_cast<tree> (object->native);
#include "gcc/notes.h"
  return native && TREE_CODE (native) == STRING_CST
#include "gcc/notes.h"
             ? TREE_STRING_POINTER (native)
#include "gcc/notes.h"
             : nullptr;
#include "gcc/notes.h"
}
#include "gcc/notes.h"

#include "gcc/notes.h"
static bool
#include "gcc/notes.h"
has_cookies ()
#include "gcc/notes.h"
{
#include "gcc/notes.h"
  cgraph_node *node;
#include "gcc/notes.h"
  FOR_EACH_FUNCTION (node)
#include "gcc/notes.h"
    if (DECL_NAME (node->decl)
#include "gcc/notes.h"
        && id_equal (DECL_NAME (node->decl), "fopencookie"))
#include "gcc/notes.h"
      return true;
#include "gcc/notes.h"
  return false;
#include "gcc/notes.h"
}
#include "gcc/notes.h"

#include "gcc/notes.h"
static void
#include "gcc/notes.h"
warn_sequential (location_t location, const char *what, const char *reason)
#include "gcc/notes.h"
{
#include "gcc/notes.h"
  static std::set<location_t> warned;
#include "gcc/notes.h"
  if (!ncx_options.quiet && warned.insert (location).second)
#include "gcc/notes.h"
    warning_at (location, 0, "%s stays sequential: %s", what, reason);
#include "gcc/notes.h"
}
#include "gcc/notes.h"

#include "gcc/notes.h"
static location_t first_finding;
#include "gcc/notes.h"

#include "gcc/notes.h"
static void
#include "gcc/notes.h"
report_finding (const ncx_finding &finding)
#include "gcc/notes.h"
{
#include "gcc/notes.h"
  static std::set<location_t> reported;
#include "gcc/notes.h"
  location_t location = finding.loop->place.native;
#include "gcc/notes.h"
  if (!reported.insert (location).second)
#include "gcc/notes.h"
    return;
#include "gcc/notes.h"
  first_finding = first_finding ? first_finding : location;
#include "gcc/notes.h"
  ncx_survey_add (current_function_name (), &finding);
#include "gcc/notes.h"
  if (!ncx_options.report)
#include "gcc/notes.h"
    return;
#include "gcc/notes.h"

#include "gcc/notes.h"
  auto_diagnostic_group group;
#include "gcc/notes.h"
  ncx_inform (location, ncx_finding_summary (&finding));
#include "gcc/notes.h"
  if (const char *text = ncx_class_exit_text (finding.loop_class))
#include "gcc/notes.h"
    ncx_inform (finding.loop_class->exit.native, text);
#include "gcc/notes.h"
  NCX_FOR_EACH (carry, finding.loop_class->carries)
#include "gcc/notes.h"
    ncx_inform (carry->source.native, ncx_carry_text (carry));
#include "gcc/notes.h"
  if (finding.guesses)
#include "gcc/notes.h"
    NCX_FOR_EACH (slice, finding.guesses->slices)
#include "gcc/notes.h"
      ncx_inform (slice->place.native, ncx_slice_text (slice));
#include "gcc/notes.h"
}
#include "gcc/notes.h"

#include "gcc/notes.h"
namespace
#include "gcc/notes.h"
{
#include "gcc/notes.h"

#include "gcc/notes.h"
class speculator
#include "gcc/notes.h"
{
#include "gcc/notes.h"
public:
#include "gcc/notes.h"
  speculator (ncx_reader &reader, ncx_decisions &decisions);
#include "gcc/notes.h"
  void run ();
#include "gcc/notes.h"

#include "gcc/notes.h"
private:
#include "gcc/notes.h"
  ncx_decision *decision_on (const ncx_loop *loop) const;
#include "gcc/notes.h"
  bool is_in_nest (const ncx_loop *loop) const;
#include "gcc/notes.h"
  bool launches_nests () const;
#include "gcc/notes.h"
  bool is_marked (const ncx_loop *loop) const;
#include "gcc/notes.h"
  ncx_guesses *choose (ncx_block *entry, const ncx_region *tasks);
#include "gcc/notes.h"
  void bar_nested_regions (ncx_guesses *guesses) const;
#include "gcc/notes.h"
  bool is_flattened (const ncx_region &region) const;
#include "gcc/notes.h"
  void serve (const ncx_guesses *guesses, const bool *blocks);
#include "gcc/notes.h"
  const ncx_guesses *speculate (ncx_decision *decision,
#include "gcc/notes.h"
                                const ncx_class *found);
#include "gcc/notes.h"
  void visit (ncx_loop *loop);
#include "gcc/notes.h"
  void split_into_tasks (const ncx_region &region);
#include "gcc/notes.h"

#include "gcc/notes.h"
  const ncx_function *m_function;
#include "gcc/notes.h"
  ncx_decisions &m_decisions;
#include "gcc/notes.h"
  std::vector<ncx_region> m_regions = ncx_regions_find ();
#include "gcc/notes.h"
  std::vector<basic_block> m_blocks; /* By their order in the model.  */
#include "gcc/notes.h"
  std::vector<std::pair<const ncx_guesses *, location_t>> m_adopted;
#include "gcc/notes.h"
  std::vector<const ncx_tasks *> m_tasks;
#include "gcc/notes.h"
};
#include "gcc/notes.h"

#include "gcc/notes.h"
speculator::speculator (ncx_reader &reader, ncx_decisions &decisions)
#include "gcc/notes.h"
    : m_function (reader.function), m_decisions (decisions)
#include "gcc/notes.h"
{
#include "gcc/notes.h"
  std::vector<int> order (n_basic_blocks_for_fn (cfun));
#include "gcc/notes.h"
  order.resize (
#include "gcc/notes.h"
      pre_and_rev_post_order_compute (nullptr, order.data (), false));
#include "gcc/notes.h"
  for (int index : order)
#include "gcc/notes.h"
    m_blocks.push_back (BASIC_BLOCK_FOR_FN (cfun, index));
#include "gcc/notes.h"
}
#include "gcc/notes.h"

#include "gcc/notes.h"
ncx_decision *
#include "gcc/notes.h"
speculator::decision_on (const ncx_loop *loop) const
#include "gcc/notes.h"
{
#include "gcc/notes.h"
  NCX_FOR_EACH (decision, m_decisions.all)
#include "gcc/notes.h"
    if (decision->loop == loop)
#include "gcc/notes.h"
      return decision;
#include "gcc/notes.h"
  return nullptr;
#include "gcc/notes.h"
}
#include "gcc/notes.h"

#include "gcc/notes.h"
bool
#include "gcc/notes.h"
speculator::is_in_nest (const ncx_loop *loop) const
#include "gcc/notes.h"
{
#include "gcc/notes.h"
  const ncx_decision *decision = decision_on (loop);
#include "gcc/notes.h"
  return (decision && decision->description)
#include "gcc/notes.h"
         || (loop->parent && is_in_nest (loop->parent));
#include "gcc/notes.h"
}
#include "gcc/notes.h"

#include "gcc/notes.h"
bool
#include "gcc/notes.h"
is_launched (const ncx_decision *decision)
#include "gcc/notes.h"
{
#include "gcc/notes.h"
  return decision->description || decision->inspected
#include "gcc/notes.h"
         || (decision->tiling
#include "gcc/notes.h"
             && (ncx_options.target.is_distributed
#include "gcc/notes.h"
                 || ncx_tiling_is_parallel (decision->tiling)));
#include "gcc/notes.h"
}
#include "gcc/notes.h"

#include "gcc/notes.h"
bool
#include "gcc/notes.h"
speculator::launches_nests () const
#include "gcc/notes.h"
{
#include "gcc/notes.h"
  return std::any_of (m_decisions.all.at,
#include "gcc/notes.h"
                      m_decisions.all.at + m_decisions.all.count, is_launched);
#include "gcc/notes.h"
}
#include "gcc/notes.h"

#include "gcc/notes.h"
bool
#include "gcc/notes.h"
speculator::is_marked (const ncx_loop *loop) const
#include "gcc/notes.h"
{
#include "gcc/notes.h"
  class loop *native = static_cast<class loop *> (loop->native);
#include "gcc/notes.h"
  for (const ncx_region &region : m_regions)
#include "gcc/notes.h"
    if (region.is (NCX_DIRECTIVE_SPECULATE)
#include "gcc/notes.h"
        && region.blocks.count (native->header)
#include "gcc/notes.h"
        && !region.blocks.count (loop_outer (native)->header))
#include "gcc/notes.h"
      return true;
#include "gcc/notes.h"
  return false;
#include "gcc/notes.h"
}
#include "gcc/notes.h"

#include "gcc/notes.h"
bool
#include "gcc/notes.h"
has_marker (basic_block block)
#include "gcc/notes.h"
{
#include "gcc/notes.h"
  gimple *last = last_nondebug_stmt (block);
#include "gcc/notes.h"
  return last
#include "gcc/notes.h"
         && (ncx_directive_begun_by (last) || ncx_directive_ended_by (last));
#include "gcc/notes.h"
}
#include "gcc/notes.h"

#include "gcc/notes.h"
/* They may mean something other than their text, or talk to other ranks.  The
#include "gcc/notes.h"
   tasks of a block in a block are the outer one's too, but each marker must
#include "gcc/notes.h"
   run if its partner does.  */
#include "gcc/notes.h"

#include "gcc/notes.h"
void
#include "gcc/notes.h"
speculator::bar_nested_regions (ncx_guesses *guesses) const
#include "gcc/notes.h"
{
#include "gcc/notes.h"
  basic_block entry = m_blocks[guesses->entry->order];
#include "gcc/notes.h"
  NCX_FOR_EACH (block, m_function->blocks)
#include "gcc/notes.h"
    {
#include "gcc/notes.h"
      guesses->bars[block_index]
#include "gcc/notes.h"
          = block->loop->summands.count > 0
#include "gcc/notes.h"
            || (guesses->is_distributed && guesses->heads_nest[block_index])
#include "gcc/notes.h"
            || (block->loop == guesses->level
#include "gcc/notes.h"
                && has_marker (m_blocks[block_index]));
#include "gcc/notes.h"
    }
#include "gcc/notes.h"
  for (const ncx_region &region : m_regions)
#include "gcc/notes.h"
    if (region.directive && !region.blocks.count (entry)
#include "gcc/notes.h"
        && !(guesses->is_block && region.is (NCX_DIRECTIVE_TASKS)))
#include "gcc/notes.h"
      for (size_t i = 0; i < m_blocks.size (); i++)
#include "gcc/notes.h"
        guesses->bars[i] |= region.blocks.count (m_blocks[i])
#include "gcc/notes.h"
                            || m_blocks[i] == gimple_bb (region.begin);
#include "gcc/notes.h"
}
#include "gcc/notes.h"

#include "gcc/notes.h"
bool
#include "gcc/notes.h"
ends (basic_block block, const ncx_region &region)
#include "gcc/notes.h"
{
#include "gcc/notes.h"
  gimple *last = last_nondebug_stmt (block);
#include "gcc/notes.h"
  return last && ncx_directive_ended_by (last) == region.directive;
#include "gcc/notes.h"
}
#include "gcc/notes.h"

#include "gcc/notes.h"
/* The runtime can ask AddressSanitizer about an access, but not the others,
#include "gcc/notes.h"
   which must see every real one.  */
#include "gcc/notes.h"

#include "gcc/notes.h"
ncx_guesses *
#include "gcc/notes.h"
speculator::choose (ncx_block *entry, const ncx_region *tasks)
#include "gcc/notes.h"
{
#include "gcc/notes.h"
  ncx_guesses *guesses = NCX_NEW (ncx_guesses);
#include "gcc/notes.h"
  guesses->function = m_function;
#include "gcc/notes.h"
  guesses->entry = entry;
#include "gcc/notes.h"
  guesses->level = entry->loop;
#include "gcc/notes.h"
  guesses->is_block = tasks;
#include "gcc/notes.h"
  guesses->freedom_of = ncx_call_freedom_of;
#include "gcc/notes.h"
  guesses->reach_of = ncx_call_reach_of;
#include "gcc/notes.h"
  guesses->find_reads = ncx_call_find_reads;
#include "gcc/notes.h"
  guesses->text_of = text_of;
#include "gcc/notes.h"
  guesses->is_distributed = ncx_options.target.is_distributed;
#include "gcc/notes.h"
  guesses->has_cookies = has_cookies ();
#include "gcc/notes.h"
  guesses->is_sanitized = flag_sanitize != 0;
#include "gcc/notes.h"
  guesses->forbids_memory
#include "gcc/notes.h"
      = flag_sanitize
#include "gcc/notes.h"
        & (SANITIZE_THREAD | SANITIZE_HWADDRESS | SANITIZE_KERNEL_ADDRESS);
#include "gcc/notes.h"
  for (bool **set : { &guesses->covers, &guesses->bars, &guesses->heads_nest })
#include "gcc/notes.h"
    *set = static_cast<bool *> (ncx_arena_allocate (m_blocks.size ()));
#include "gcc/notes.h"
  NCX_FOR_EACH (decision, m_decisions.all)
#include "gcc/notes.h"
    guesses->heads_nest[decision->loop->header->order]
#include "gcc/notes.h"
        = is_launched (decision);
#include "gcc/notes.h"
  NCX_FOR_EACH (block, m_function->blocks)
#include "gcc/notes.h"
    {
#include "gcc/notes.h"
      basic_block native = m_blocks[block_index];
#include "gcc/notes.h"
      guesses->covers[block_index]
#include "gcc/notes.h"
          = ncx_loop_contains (entry->loop, block->loop)
#include "gcc/notes.h"
            && (!tasks
#include "gcc/notes.h"
                || (tasks->blocks.count (native) && !ends (native, *tasks)));
#include "gcc/notes.h"
    }
#include "gcc/notes.h"
  bar_nested_regions (guesses);
#include "gcc/notes.h"
  ncx_guesses_choose (guesses);
#include "gcc/notes.h"
  return guesses;
#include "gcc/notes.h"
}
#include "gcc/notes.h"

#include "gcc/notes.h"
/* Take the blame from the loops in BLOCKS, and from the cheap ones around.  */
#include "gcc/notes.h"

#include "gcc/notes.h"
void
#include "gcc/notes.h"
speculator::serve (const ncx_guesses *guesses, const bool *blocks)
#include "gcc/notes.h"
{
#include "gcc/notes.h"
  NCX_FOR_EACH (decision, m_decisions.all)
#include "gcc/notes.h"
    {
#include "gcc/notes.h"
      int order = decision->loop->header->order;
#include "gcc/notes.h"
      if (guesses->covers[order] && !guesses->bars[order]
#include "gcc/notes.h"
          && (blocks[order]
#include "gcc/notes.h"
              || ncx_loop_cost (m_function, decision->loop) < NCX_LEAST_COST))
#include "gcc/notes.h"
        decision->stays_sequential = false;
#include "gcc/notes.h"
    }
#include "gcc/notes.h"
}
#include "gcc/notes.h"

#include "gcc/notes.h"
/* A loop that cannot gain still guesses under NCX_MIN_WORK=0.  */
#include "gcc/notes.h"

#include "gcc/notes.h"
const ncx_guesses *
#include "gcc/notes.h"
speculator::speculate (ncx_decision *decision, const ncx_class *found)
#include "gcc/notes.h"
{
#include "gcc/notes.h"
  const ncx_loop *loop = decision->loop;
#include "gcc/notes.h"
  if (!decision->plan || decision->inspected
#include "gcc/notes.h"
      || (decision->description && !decision->plan->is_doubtful))
#include "gcc/notes.h"
    return nullptr;
#include "gcc/notes.h"
  bool was_blamed = decision->stays_sequential;
#include "gcc/notes.h"
  bool is_chain = 4 * found->fixed_delay > 3 * found->cost;
#include "gcc/notes.h"
  ncx_guesses *guesses = choose (loop->header, nullptr);
#include "gcc/notes.h"
  decision->stays_sequential = false;
#include "gcc/notes.h"
  guesses->is_light |= is_chain;
#include "gcc/notes.h"
  ncx_guesses_plan (guesses, found);
#include "gcc/notes.h"
  if (guesses->slices.count)
#include "gcc/notes.h"
    m_adopted.emplace_back (guesses, loop->place.native);
#include "gcc/notes.h"
  if (guesses->slices.count && !guesses->is_light)
#include "gcc/notes.h"
    {
#include "gcc/notes.h"
      decision->tiling = nullptr;
#include "gcc/notes.h"
      decision->guessed_slices = guesses->slices.count;
#include "gcc/notes.h"
      serve (guesses, guesses->covers);
#include "gcc/notes.h"
      return guesses;
#include "gcc/notes.h"
    }
#include "gcc/notes.h"
  if (was_blamed)
#include "gcc/notes.h"
    warn_sequential (loop->place.native, "loop",
#include "gcc/notes.h"
                     guesses->why_unfit ? guesses->why_unfit
#include "gcc/notes.h"
                     : is_chain ? "most of each iteration needs the one before"
#include "gcc/notes.h"
                                : "no inner loop or call in it is both costly "
#include "gcc/notes.h"
                                  "and safe to run on a guess");
#include "gcc/notes.h"
  return nullptr;
#include "gcc/notes.h"
}
#include "gcc/notes.h"

#include "gcc/notes.h"
void
#include "gcc/notes.h"
speculator::visit (ncx_loop *loop)
#include "gcc/notes.h"
{
#include "gcc/notes.h"
  bool is_reported = ncx_options.report || ncx_options.report_path;
#include "gcc/notes.h"
  bool is_wanted = loop->parent && is_marked (loop);
#include "gcc/notes.h"
  if (is_wanted || (loop->parent && ncx_options.automatic && is_reported))
#include "gcc/notes.h"
    {
#include "gcc/notes.h"
      ncx_decision *decision = decision_on (loop);
#include "gcc/notes.h"
      const ncx_plan *plan = decision && decision->plan
#include "gcc/notes.h"
                                 ? decision->plan
#include "gcc/notes.h"
                                 : ncx_plan_make (m_function, loop);
#include "gcc/notes.h"
      ncx_finding finding = {};
#include "gcc/notes.h"
      finding.loop = loop;
#include "gcc/notes.h"
      finding.loop_class = ncx_loop_classify (m_function, loop, plan);
#include "gcc/notes.h"
      if (is_wanted && decision)
#include "gcc/notes.h"
        finding.guesses = speculate (decision, finding.loop_class);
#include "gcc/notes.h"
      finding.is_parallel = decision && decision->description;
#include "gcc/notes.h"
      report_finding (finding);
#include "gcc/notes.h"
    }
#include "gcc/notes.h"
  NCX_FOR_EACH (child, loop->children)
#include "gcc/notes.h"
    visit (child);
#include "gcc/notes.h"
}
#include "gcc/notes.h"

#include "gcc/notes.h"
/* Are the tasks of REGION those of a block around it?  */
#include "gcc/notes.h"

#include "gcc/notes.h"
bool
#include "gcc/notes.h"
speculator::is_flattened (const ncx_region &region) const
#include "gcc/notes.h"
{
#include "gcc/notes.h"
  basic_block begin = gimple_bb (region.begin);
#include "gcc/notes.h"
  for (const ncx_region &outer : m_regions)
#include "gcc/notes.h"
    if (&outer != &region && outer.is (NCX_DIRECTIVE_TASKS)
#include "gcc/notes.h"
        && outer.blocks.count (begin) && !outer.is_jumped_into ()
#include "gcc/notes.h"
        && gimple_bb (outer.begin)->loop_father == begin->loop_father)
#include "gcc/notes.h"
      return true;
#include "gcc/notes.h"
  return false;
#include "gcc/notes.h"
}
#include "gcc/notes.h"

#include "gcc/notes.h"
void
#include "gcc/notes.h"
speculator::split_into_tasks (const ncx_region &region)
#include "gcc/notes.h"
{
#include "gcc/notes.h"
  location_t location = region.directive->location;
#include "gcc/notes.h"
  basic_block first = single_succ (gimple_bb (region.begin));
#include "gcc/notes.h"
  auto at = std::find (m_blocks.begin (), m_blocks.end (), first);
#include "gcc/notes.h"
  ncx_block *entry = m_function->blocks.at[at - m_blocks.begin ()];
#include "gcc/notes.h"
  if (is_in_nest (entry->loop) || is_flattened (region))
#include "gcc/notes.h"
    return;
#include "gcc/notes.h"

#include "gcc/notes.h"
  ncx_guesses *guesses = choose (entry, &region);
#include "gcc/notes.h"
  ncx_tasks *tasks = ncx_tasks_derive (guesses, ncx_place_read (location));
#include "gcc/notes.h"
  ncx_tasks_announce (tasks, region, m_blocks);
#include "gcc/notes.h"
  NCX_FOR_EACH (task, tasks->all)
#include "gcc/notes.h"
    if (!task->why_left && !tasks->obstacle)
#include "gcc/notes.h"
      serve (guesses, task->code->blocks);
#include "gcc/notes.h"
  if (tasks->uses_clone)
#include "gcc/notes.h"
    m_adopted.emplace_back (guesses, location);
#include "gcc/notes.h"
  m_tasks.push_back (tasks);
#include "gcc/notes.h"
}
#include "gcc/notes.h"

#include "gcc/notes.h"
/* New functions are made first, from statements that nothing has moved.  */
#include "gcc/notes.h"

#include "gcc/notes.h"
void
#include "gcc/notes.h"
speculator::run ()
#include "gcc/notes.h"
{
#include "gcc/notes.h"
  visit (m_function->body);
#include "gcc/notes.h"
  calculate_dominance_info (CDI_DOMINATORS);
#include "gcc/notes.h"
  for (const ncx_region &region : m_regions)
#include "gcc/notes.h"
    if (region.is (NCX_DIRECTIVE_TASKS) && !region.is_jumped_into ()
#include "gcc/notes.h"
        && single_succ_p (gimple_bb (region.begin)))
#include "gcc/notes.h"
      split_into_tasks (region);
#include "gcc/notes.h"
  free_dominance_info (CDI_DOMINATORS);
#include "gcc/notes.h"
  if (!ncx_options.target.is_parallel)
#include "gcc/notes.h"
    return;
#include "gcc/notes.h"

#include "gcc/notes.h"
  std::vector<ncx_clone_function> clones;
#include "gcc/notes.h"
  for (const auto &[guesses, location] : m_adopted)
#include "gcc/notes.h"
    clones.push_back (ncx_clone_build (guesses, location));
#include "gcc/notes.h"
  std::vector<ncx_stretch_function> codes;
#include "gcc/notes.h"
  for (const ncx_tasks *tasks : m_tasks)
#include "gcc/notes.h"
    NCX_FOR_EACH (stretch, tasks->stretches.all)
#include "gcc/notes.h"
      codes.push_back (
#include "gcc/notes.h"
          ncx_stretch_build (tasks->guesses, stretch, tasks->place.native));
#include "gcc/notes.h"

#include "gcc/notes.h"
  for (size_t i = 0; i < clones.size (); i++)
#include "gcc/notes.h"
    ncx_replay_insert (m_adopted[i].first, clones[i], m_blocks,
#include "gcc/notes.h"
                       m_adopted[i].second);
#include "gcc/notes.h"
  auto code = codes.begin ();
#include "gcc/notes.h"
  tree state = NULL_TREE;
#include "gcc/notes.h"
  for (const ncx_tasks *tasks : m_tasks)
#include "gcc/notes.h"
    NCX_FOR_EACH (stretch, tasks->stretches.all)
#include "gcc/notes.h"
      state = ncx_replay_insert (stretch, *code++, m_blocks,
#include "gcc/notes.h"
                                 tasks->place.native);
#include "gcc/notes.h"
  if (codes.size () == 1 && clones.empty () && !launches_nests ())
#include "gcc/notes.h"
    ncx_recursion_bypass (state);
#include "gcc/notes.h"
}
#include "gcc/notes.h"

#include "gcc/notes.h"
} // namespace
#include "gcc/notes.h"

#include "gcc/notes.h"
void
#include "gcc/notes.h"
ncx_speculation_run (ncx_reader &reader, ncx_decisions &decisions)
#include "gcc/notes.h"
{
#include "gcc/notes.h"
  speculator (reader, decisions).run ();
#include "gcc/notes.h"
}
#include "gcc/notes.h"

#include "gcc/notes.h"
void
#include "gcc/notes.h"
ncx_speculation_finish ()
#include "gcc/notes.h"
{
#include "gcc/notes.h"
  if (first_finding && ncx_options.automatic && ncx_options.report)
#include "gcc/notes.h"
    ncx_inform (first_finding, ncx_survey_summary ());
#include "gcc/notes.h"
  if (ncx_options.dot_path && !ncx_tasks_draw (ncx_options.dot_path))
#include "gcc/notes.h"
    error_at (UNKNOWN_LOCATION, "cannot write the graphs %qs: %m",
#include "gcc/notes.h"
              ncx_options.dot_path);
#include "gcc/notes.h"
}
