/* Finding the nests whose temporaries may go to line buffers: those of
   neighbouring regions, if an array dies soon after them.  Also the steps of
   panels whose common vector the runtime may have to copy.  */

#include "gcc/hooks/queue.h"

#include "options.h"
#include "describe/update.h"
#include "gcc/hooks/hooks.h"
#include "gcc/regions.h"

static bool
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

static bool
is_followed_by_death (const ncx_region &region, class loop *loop)
{
  for (basic_block block : region.blocks)
    if (flow_loop_nested_p (block->loop_father, loop)
        && has_death (region, block))
      return true;
  return false;
}

static bool
is_next_to_region (const ncx_region &region)
{
  if (!region.begin)
    return false;
  gimple_stmt_iterator at = gsi_for_stmt (region.begin);
  do
    gsi_prev (&at);
  while (!gsi_end_p (at) && !is_gimple_call (gsi_stmt (at)));
  return !gsi_end_p (at) && ncx_directive_ended_by (gsi_stmt (at));
}

static void
mark (ncx_decision *nest)
{
  nest->plan->flags |= NCX_NEST_MOVABLE;
  nest->description->nest->flags |= NCX_NEST_MOVABLE;
}

void
ncx_hook_mark_movable (const ncx_decisions &decisions)
{
  if (!ncx_hook_is_queueing () || ncx_options.disabled & NCX_FEATURE_FUSE)
    return;
  NCX_FOR_EACH (decision, decisions.all)
    if (decision->description && ncx_plan_has_separate_vector (decision->plan))
      mark (decision);
  calculate_dominance_info (CDI_DOMINATORS);
  std::vector<ncx_decision *> nests;
  for (const ncx_region &region : ncx_regions_find ())
    {
      if (!is_next_to_region (region))
        nests.clear ();
      NCX_FOR_EACH (decision, decisions.all)
        if (decision->description && !decision->plan->wavefront
            && region.blocks.count (
                static_cast<class loop *> (decision->loop->native)->header))
          nests.push_back (decision);
      for (ncx_decision *nest : nests)
        if (nests.size () > 1
            && is_followed_by_death (
                region, static_cast<class loop *> (nest->loop->native)))
          mark (nest);
    }
  free_dominance_info (CDI_DOMINATORS);
}
