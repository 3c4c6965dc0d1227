/* Compile the `speculate' loops and `tasks' blocks of a function.  For each,
   slices are chosen on the model (speculate/slices.c), the clone that computes
   them ahead is written (clone.cc), and the user's code is made to take its
   results (replay.cc).  Loops are also classified for the report.  */

#include "gcc/speculate/speculation.h"

#include "options.h"
#include "gcc/speculate/callee-models.h"
#include "gcc/speculate/callee-reach.h"
#include "gcc/notes.h"
#include "gcc/regions.h"
#include "gcc/speculate/replay.h"
#include "speculate/calls.h"
#include "speculate/cost.h"
#include "speculate/flow.h"
#include "speculate/survey.h"
#include "gcc/speculate/task-blocks.h"
#include "gcc/speculate/task-recursion.h"

static const char *
text_of (const ncx_object *object)
{
  tree native = static_cast<tree> (object->native);
  return native && TREE_CODE (native) == STRING_CST
             ? TREE_STRING_POINTER (native)
             : nullptr;
}

static bool
has_cookies ()
{
  cgraph_node *node;
  FOR_EACH_FUNCTION (node)
    if (DECL_NAME (node->decl)
        && id_equal (DECL_NAME (node->decl), "fopencookie"))
      return true;
  return false;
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
  ncx_inform (location, ncx_finding_summary (&finding));
  if (const char *text = ncx_class_exit_text (finding.loop_class))
    ncx_inform (finding.loop_class->exit.native, text);
  NCX_FOR_EACH (carry, finding.loop_class->carries)
    ncx_inform (carry->source.native, ncx_carry_text (carry));
  if (finding.guesses)
    NCX_FOR_EACH (slice, finding.guesses->slices)
      ncx_inform (slice->place.native, ncx_slice_text (slice));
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
  bool launches_nests () const;
  bool is_marked (const ncx_loop *loop) const;
  ncx_guesses *choose (ncx_block *entry, const ncx_region *tasks);
  void bar_nested_regions (ncx_guesses *guesses) const;
  bool is_flattened (const ncx_region &region) const;
  void serve (const ncx_guesses *guesses, const bool *blocks);
  bool take_stages (ncx_decision *decision, const ncx_guesses *guesses);
  const ncx_guesses *speculate (ncx_decision *decision,
                                const ncx_class *found);
  void visit (ncx_loop *loop);
  void split_into_tasks (const ncx_region &region);

  const ncx_function *m_function;
  ncx_decisions &m_decisions;
  std::vector<ncx_region> m_regions = ncx_regions_find ();
  std::vector<basic_block> m_blocks; /* By their order in the model.  */
  std::vector<std::pair<const ncx_guesses *, location_t>> m_adopted;
  std::vector<const ncx_tasks *> m_tasks;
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
is_launched (const ncx_decision *decision)
{
  return decision->description || decision->inspected || decision->ordered
         || (decision->tiling
             && (ncx_options.target.is_distributed
                 || ncx_tiling_is_parallel (decision->tiling)));
}

bool
speculator::launches_nests () const
{
  return std::any_of (m_decisions.all.at,
                      m_decisions.all.at + m_decisions.all.count, is_launched);
}

bool
speculator::is_marked (const ncx_loop *loop) const
{
  class loop *native = static_cast<class loop *> (loop->native);
  for (const ncx_region &region : m_regions)
    if (region.is (NCX_DIRECTIVE_SPECULATE)
        && region.blocks.count (native->header)
        && !region.blocks.count (loop_outer (native)->header))
      return true;
  return false;
}

bool
has_marker (basic_block block)
{
  gimple *last = last_nondebug_stmt (block);
  return last
         && (ncx_directive_begun_by (last) || ncx_directive_ended_by (last));
}

/* They may mean something other than their text, or talk to other ranks.  The
   tasks of a block in a block are the outer one's too, but each marker must
   run if its partner does.  */

void
speculator::bar_nested_regions (ncx_guesses *guesses) const
{
  basic_block entry = m_blocks[guesses->entry->order];
  NCX_FOR_EACH (block, m_function->blocks)
    {
      guesses->bars[block_index]
          = block->loop->summands.count > 0
            || (guesses->is_distributed && guesses->heads_nest[block_index])
            || (block->loop == guesses->level
                && has_marker (m_blocks[block_index]));
    }
  for (const ncx_region &region : m_regions)
    if (region.directive && !region.blocks.count (entry)
        && !(guesses->is_block && region.is (NCX_DIRECTIVE_TASKS)))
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

/* The runtime can ask AddressSanitizer about an access, but not the others,
   which must see every real one.  */

ncx_guesses *
speculator::choose (ncx_block *entry, const ncx_region *tasks)
{
  ncx_guesses *guesses = NCX_NEW (ncx_guesses);
  guesses->function = m_function;
  guesses->entry = entry;
  guesses->level = entry->loop;
  guesses->is_block = tasks;
  guesses->freedom_of = ncx_call_freedom_of;
  guesses->reach_of = ncx_call_reach_of;
  guesses->ranges_of = ncx_call_ranges_of;
  guesses->find_callee = ncx_callee_find;
  guesses->may_clone_callees = ncx_callees_may_be_guessed ();
  guesses->may_call_callees
      = guesses->may_clone_callees && !ncx_options.target.is_distributed;
  guesses->has_plain_copy = ncx_recursion_has_copy ();
  guesses->text_of = text_of;
  guesses->is_distributed = ncx_options.target.is_distributed;
  guesses->has_cookies = has_cookies ();
  guesses->is_sanitized = flag_sanitize != 0;
  guesses->forbids_memory
      = flag_sanitize
        & (SANITIZE_THREAD | SANITIZE_HWADDRESS | SANITIZE_KERNEL_ADDRESS);
  for (bool **set : { &guesses->covers, &guesses->bars, &guesses->heads_nest })
    *set = static_cast<bool *> (ncx_arena_allocate (m_blocks.size ()));
  NCX_FOR_EACH (decision, m_decisions.all)
    guesses->heads_nest[decision->loop->header->order]
        = is_launched (decision);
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

/* Take the blame from the loops in BLOCKS, and from the cheap ones around.  */

void
speculator::serve (const ncx_guesses *guesses, const bool *blocks)
{
  NCX_FOR_EACH (decision, m_decisions.all)
    {
      int order = decision->loop->header->order;
      if (guesses->covers[order] && !guesses->bars[order]
          && (blocks[order]
              || ncx_loop_cost (m_function, decision->loop) < NCX_LEAST_COST))
        decision->stays_sequential = false;
    }
}

/* Give the loop of DECISION ordered stages, if it has no launches or
   directives inside.  They need no guess, and so pay in far lighter loops.  */

bool
speculator::take_stages (ncx_decision *decision, const ncx_guesses *guesses)
{
  NCX_FOR_EACH (block, m_function->blocks)
    if (ncx_loop_contains (decision->loop, block->loop)
        && (guesses->bars[block_index] || guesses->heads_nest[block_index]))
      return false;
  decision->ordered = ncx_ordered_plan_make (m_function, decision->loop);
  if (!decision->ordered)
    return false;
  decision->ordered->description->nest->flags
      |= decision->plan->flags & NCX_NEST_SERIAL;
  serve (guesses, guesses->covers);
  return true;
}

/* A loop that cannot gain still guesses under NCX_MIN_WORK=0.  */

const ncx_guesses *
speculator::speculate (ncx_decision *decision, const ncx_class *found)
{
  const ncx_loop *loop = decision->loop;
  if (!decision->plan || decision->inspected
      || (decision->description && !decision->plan->is_doubtful))
    return nullptr;
  bool was_blamed = decision->stays_sequential;
  bool is_chain = 4 * found->fixed_delay > 3 * found->cost;
  ncx_guesses *guesses = choose (loop->header, nullptr);
  decision->stays_sequential = false;
  guesses->is_light |= is_chain;
  ncx_guesses_plan (guesses, found);
  bool gains = guesses->slices.count && !guesses->is_light;
  if (!gains && take_stages (decision, guesses))
    return nullptr;
  if (guesses->slices.count)
    m_adopted.emplace_back (guesses, loop->place.native);
  if (gains)
    {
      decision->tiling = nullptr;
      decision->guessed_slices = guesses->slices.count;
      serve (guesses, guesses->covers);
      return guesses;
    }
  if (was_blamed)
    warn_sequential (loop->place.native, "loop",
                     guesses->why_unfit ? guesses->why_unfit
                     : is_chain ? "most of each iteration needs the one before"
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

/* Are the tasks of REGION those of a block around it?  */

bool
speculator::is_flattened (const ncx_region &region) const
{
  basic_block begin = gimple_bb (region.begin);
  for (const ncx_region &outer : m_regions)
    if (&outer != &region && outer.is (NCX_DIRECTIVE_TASKS)
        && outer.blocks.count (begin) && !outer.is_jumped_into ()
        && gimple_bb (outer.begin)->loop_father == begin->loop_father)
      return true;
  return false;
}

void
speculator::split_into_tasks (const ncx_region &region)
{
  location_t location = region.directive->location;
  basic_block first = single_succ (gimple_bb (region.begin));
  auto at = std::find (m_blocks.begin (), m_blocks.end (), first);
  ncx_block *entry = m_function->blocks.at[at - m_blocks.begin ()];
  if (is_in_nest (entry->loop) || is_flattened (region))
    return;

  ncx_guesses *guesses = choose (entry, &region);
  ncx_tasks *tasks = ncx_tasks_derive (guesses, ncx_place_read (location));
  ncx_tasks_announce (tasks, region, m_blocks);
  NCX_FOR_EACH (task, tasks->all)
    if (!task->why_left && !tasks->obstacle)
      serve (guesses, task->code->blocks);
  if (tasks->uses_clone)
    m_adopted.emplace_back (guesses, location);
  m_tasks.push_back (tasks);
}

/* New functions are made first, from statements that nothing has moved.  */

void
speculator::run ()
{
  visit (m_function->body);
  calculate_dominance_info (CDI_DOMINATORS);
  for (const ncx_region &region : m_regions)
    if (region.is (NCX_DIRECTIVE_TASKS) && !region.is_jumped_into ()
        && single_succ_p (gimple_bb (region.begin)))
      split_into_tasks (region);
  free_dominance_info (CDI_DOMINATORS);
  if (!ncx_options.target.is_parallel)
    return;

  std::vector<ncx_clone_function> clones;
  for (const auto &[guesses, location] : m_adopted)
    clones.push_back (ncx_clone_build (guesses, location));
  std::vector<ncx_task_group_function> codes;
  for (const ncx_tasks *tasks : m_tasks)
    NCX_FOR_EACH (group, tasks->groups.all)
      codes.push_back (
          ncx_task_group_build (tasks->guesses, group, tasks->place.native));

  for (size_t i = 0; i < clones.size (); i++)
    ncx_replay_insert (m_adopted[i].first, clones[i], m_blocks,
                       m_adopted[i].second);
  auto code = codes.begin ();
  tree state = NULL_TREE;
  for (const ncx_tasks *tasks : m_tasks)
    NCX_FOR_EACH (group, tasks->groups.all)
      state
          = ncx_replay_insert (group, *code++, m_blocks, tasks->place.native);
  if (codes.size () == 1 && clones.empty () && !launches_nests ())
    ncx_recursion_bypass (state);
  for (const auto &[guesses, location] : m_adopted)
    if (ncx_guesses_recur (guesses))
      ncx_recursion_cut_off ();
}

} // namespace

void
ncx_speculation_run (ncx_reader &reader, ncx_decisions &decisions)
{
  speculator (reader, decisions).run ();
  ncx_callees_forget ();
}

void
ncx_speculation_finish ()
{
  if (first_finding && ncx_options.automatic && ncx_options.report)
    ncx_inform (first_finding, ncx_survey_summary ());
  if (ncx_options.dot_path && !ncx_tasks_draw (ncx_options.dot_path))
    error_at (UNKNOWN_LOCATION, "cannot write the graphs %qs: %m",
              ncx_options.dot_path);
}
