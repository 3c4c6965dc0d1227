/* Choose the calls to inline, by their summaries.

   An inlined statement is compiled twice more, in the user's loop and in its
   kernel.  So a callee is inlined only where a loop's subscripts or vectors
   may need it, or where its own loops are to be parallel:

   - Under a directive, always if it is small or has loops.  A large one is not
     if it is sure to keep the loop in order anyway, or if it is a function of
     its arguments that a kernel can just call.
   - Under --ncx-auto, only in a loop that no call keeps in order.  The
   callee's own loops are tried where they are.
   - For the steps of a time loop, as time-steps.h says.

   Nobody asked for the last two, so they may add only a share of the file.  */

#include "gcc/inlining/inlining-choice.h"

#include "gcc/hooks/queue.h"
#include "gcc/reading/summaries.h"
#include "gcc/regions.h"

/* In statements, with all that the callee calls.  */
static const int64_t small_size = 100, large_size = 4000, step_size = 1500;
/* Up to this size, one with output or an exit may get ordered stages.  */
static const int64_t staged_size = 1000;

/* Take CALL's size from what is left for inlining that nobody asked for.  A
   callee without loops brings no nests, and may be as large as the file.  */

static bool
can_afford (const gcall *call)
{
  static int64_t left = 2 * step_size + ncx_file_size () / 4;
  ncx_expansion callee = ncx_expansion_of (gimple_call_fndecl (call));
  if (callee.size > left + (callee.has_loops ? 0 : ncx_file_size ())
      || (callee.has_loops && callee.size > step_size))
    return false;
  left -= callee.own_size;
  return true;
}

static bool
suits_directive (const ncx_directive *directive, const gcall *call)
{
  ncx_expansion callee = ncx_expansion_of (gimple_call_fndecl (call));
  if (callee.size <= small_size || callee.has_loops)
    return true;
  if (directive->kind == NCX_DIRECTIVE_PARALLEL && !directive->independent
      && callee.size > staged_size && ncx_call_summary (call)->obstacle)
    return false;
  return callee.size <= large_size
         || !ncx_summary_is_self_contained (ncx_call_summary (call));
}

/* The loops that some of CALLS keeps in order, and the function's body.  */

static std::set<class loop *>
blocked_loops (const std::vector<gcall *> &calls)
{
  std::set<class loop *> blocked = { current_loops->tree_root };
  for (const gcall *call : calls)
    if (ncx_call_summary (call)->obstacle)
      for (class loop *loop = gimple_bb (call)->loop_father;
           blocked.insert (loop).second;)
        loop = loop_outer (loop);
  return blocked;
}

/* In a blocked loop, the callee's nests may still wait for each other.  */

static void
choose_automatically (const std::vector<gcall *> &calls,
                      std::vector<gcall *> &chosen)
{
  std::set<class loop *> blocked = blocked_loops (calls);
  for (gcall *call : calls)
    {
      class loop *loop = gimple_bb (call)->loop_father;
      ncx_expansion callee = ncx_expansion_of (gimple_call_fndecl (call));
      bool is_step = loop_outer (loop) && callee.has_loops
                     && ncx_hook_is_queueing ()
                     && !ncx_call_summary (call)->obstacle;
      if ((is_step || !blocked.count (loop))
          && ((callee.size <= small_size && !callee.has_loops)
              || can_afford (call)))
        chosen.push_back (call);
    }
}

std::vector<gcall *>
ncx_calls_to_inline (ncx_step_finder &steps)
{
  std::vector<gcall *> chosen;
  for (const ncx_region &region : ncx_regions_find ())
    if (!region.directive)
      choose_automatically (region.calls, chosen);
    else if (region.is_parallel ())
      for (gcall *call : region.calls)
        if (suits_directive (region.directive, call))
          chosen.push_back (call);

  std::set<gcall *> known (chosen.begin (), chosen.end ());
  for (gcall *call : steps.take_calls ())
    if (!known.count (call) && can_afford (call))
      chosen.push_back (call);
  return chosen;
}
