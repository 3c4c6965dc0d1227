/* A solver often offers several methods in one loop over the cells.  If one of
   them prints, the loop would stay in order whichever is chosen.  So the test
   is taken out, and each method gets a loop that is planned by itself:

       for (...)                     if (adaptive)
         if (adaptive)                 for (...)
           adapt_and_log (i);   =>       adapt_and_log (i);
         else                        else
           step (i);                   for (...)
                                         step (i);

   Before inlining this copies only the few statements around the calls.

   Test: testsuite/ncx.dg/parallel/dispatch.c.  */

#include "gcc/dispatch.h"

#include "gcc/reading/summaries.h"
#include "gcc/regions.h"
#include "gcc/traversal.h"

/* The statements of a loop that may be copied.  */
static const unsigned max_statements = 150;

enum arm_calls
{
  CALLS_NOTHING,
  CALLS_FREELY,
  CALLS_OBSTACLE
};

/* What is called in the part of LOOP that only the edge ARM leads to.  */

static arm_calls
find_calls (const ncx_region &region, const class loop *loop, edge arm)
{
  arm_calls found = CALLS_NOTHING;
  for (gcall *call : region.calls)
    if (single_pred_p (arm->dest)
        && flow_bb_inside_loop_p (loop, gimple_bb (call))
        && dominated_by_p (CDI_DOMINATORS, gimple_bb (call), arm->dest)
        && gimple_call_fndecl (call) && !ncx_call_summary (call)->is_library
        && !gimple_call_builtin_p (call))
      found = MAX (found, ncx_call_summary (call)->obstacle ? CALLS_OBSTACLE
                                                            : CALLS_FREELY);
  return found;
}

/* A comparison of reals might raise a flag that the loop would not.  */

static bool
is_invariant (const class loop *loop, tree operand)
{
  if (FLOAT_TYPE_P (TREE_TYPE (operand)))
    return false;
  if (TREE_CODE (operand) != SSA_NAME)
    return true;
  basic_block home = gimple_bb (SSA_NAME_DEF_STMT (operand));
  return !home || !flow_bb_inside_loop_p (loop, home);
}

static gcond *
test_of (basic_block block)
{
  return safe_dyn_cast<gcond *> (gsi_stmt (gsi_last_bb (block)));
}

/* The test that LOOP should be unswitched on, or null.  */

static gcond *
find_dispatch (const ncx_region &region, const class loop *loop)
{
  gcond *found = nullptr;
  unsigned statements = 0;
  for (basic_block block : ncx_loop_blocks (loop))
    {
      for (auto at = gsi_start_nondebug_bb (block); !gsi_end_p (at);
           gsi_next_nondebug (&at))
        statements++;
      gcond *test = test_of (block);
      if (!found && test && is_invariant (loop, gimple_cond_lhs (test))
          && is_invariant (loop, gimple_cond_rhs (test))
          && find_calls (region, loop, EDGE_SUCC (block, 0))
                     + find_calls (region, loop, EDGE_SUCC (block, 1))
                 == CALLS_FREELY + CALLS_OBSTACLE)
        found = test;
    }
  return statements <= max_statements ? found : nullptr;
}

/* loop_version leaves the original statements in the loop that runs if its
   condition holds.  */

static void
unswitch (class loop *loop, gcond *test)
{
  profile_probability even = profile_probability::even ();
  initialize_original_copy_tables ();
  if (loop_version (loop,
                    build2 (gimple_cond_code (test), boolean_type_node,
                            gimple_cond_lhs (test), gimple_cond_rhs (test)),
                    nullptr, even, even, even, even, true))
    {
      gcond *copy = test_of (get_bb_copy (gimple_bb (test)));
      gimple_cond_make_true (test);
      gimple_cond_make_false (copy);
      update_stmt (test);
      update_stmt (copy);
    }
  free_original_copy_tables ();
  update_ssa (TODO_update_ssa);
}

/* Does LOOP lie within REGION, and hold no directive of its own?  */

static bool
is_plain_loop_of (const ncx_region &region, const class loop *loop)
{
  for (gcall *call : region.calls)
    if (flow_bb_inside_loop_p (loop, gimple_bb (call))
        && (ncx_directive_begun_by (call) || ncx_directive_ended_by (call)))
      return false;
  return region.blocks.count (loop->header);
}

/* The outermost loop that can be unswitched, and its test.  */

static std::pair<class loop *, gcond *>
find_loop ()
{
  calculate_dominance_info (CDI_DOMINATORS);
  for (const ncx_region &region : ncx_regions_find ())
    if (region.is (NCX_DIRECTIVE_PARALLEL))
      for (class loop *loop : loops_list (cfun, 0))
        if (is_plain_loop_of (region, loop))
          if (gcond *test = find_dispatch (region, loop))
            return { loop, test };
  return {};
}

void
ncx_dispatch_unswitch ()
{
  if (find_loop ().first)
    {
      loop_optimizer_init (LOOPS_NORMAL);
      if (auto [loop, test] = find_loop (); loop)
        unswitch (loop, test);
      loop_optimizer_finalize ();
      cleanup_tree_cfg (TODO_update_ssa);
    }
  free_dominance_info (CDI_DOMINATORS);
}
