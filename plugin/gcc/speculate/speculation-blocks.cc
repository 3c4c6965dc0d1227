/* Shaping a function's blocks for speculation, before it is read.  */

#include "gcc/speculate/speculation.h"

#include "gcc/regions.h"
#include "gcc/speculate/callee-reach.h"
#include "gcc/speculate/task-blocks.h"
#include "gcc/speculate/task-recursion.h"
#include "gcc/speculate/task-switches.h"

static bool
guesses_in (const ncx_region &region)
{
  return region.is (NCX_DIRECTIVE_SPECULATE)
         || region.is (NCX_DIRECTIVE_TASKS);
}

/* GCC would take `while (a) if (b) c;' for two nested loops, since it has two
   back edges.  */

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
ncx_speculation_begin ()
{
  for (const ncx_region &region : ncx_regions_find ())
    {
      if (!region.directive || guesses_in (region))
        for (class loop *loop : loops_list (cfun, 0))
          if (region.blocks.count (loop->header))
            join_latches (loop);
    }
  ncx_recursion_copy ();
  for (const ncx_region &region : ncx_regions_find ())
    if (region.is (NCX_DIRECTIVE_TASKS))
      ncx_tasks_lower_switches (region);
  if (loops_state_satisfies_p (LOOPS_NEED_FIXUP))
    cleanup_tree_cfg ();
  for (const ncx_region &region : ncx_regions_find ())
    if (region.is (NCX_DIRECTIVE_TASKS))
      for (const gcall *call : region.calls)
        ncx_call_prepare_ranges (call);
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
  for (const ncx_region &region : ncx_regions_find ())
    if (region.is (NCX_DIRECTIVE_TASKS))
      ncx_tasks_separate (region);
}
