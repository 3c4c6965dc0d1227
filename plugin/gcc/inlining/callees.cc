/* Inline the calls that inlining-choice.h picks, a level at a time, with GCC's
   own inliner.  */

#include "gcc/inlining/callees.h"

#include "gcc/dispatch.h"
#include "gcc/inlining/frames.h"
#include "gcc/reading/plain-build.h"
#include "gcc/inlining/inlining-choice.h"
#include "gcc/inlining/kept-calls.h"
#include "gcc/reading/summaries.h"

/* Statements that may be added to one function, beyond those of the file.  */
static const int inlining_budget = 30000;

/* A kernel has the arrays of all its callees at once, where the user's program
   has those of one.  These bytes may be added to the largest callee's.  */
static const HOST_WIDE_INT frame_budget = 1 << 20;

struct allowance
{
  int64_t statements;
  HOST_WIDE_INT bytes, largest_frame;
};

/* The loops in a region need their callees at every -O level, and `noinline'
   does not change what a function means.  */

static bool
can_be_inlined (tree callee)
{
  int old_no_inline = flag_no_inline, old_warn_inline = warn_inline;
  bool old_uninlinable = DECL_UNINLINABLE (callee);
  flag_no_inline = warn_inline = DECL_UNINLINABLE (callee) = 0;
  bool can = tree_inlinable_function_p (callee);
  flag_no_inline = old_no_inline;
  warn_inline = old_warn_inline;
  DECL_UNINLINABLE (callee) = old_uninlinable;
  return can;
}

static bool
should_inline (cgraph_edge *call)
{
  tree callee = call->callee->decl, caller = current_function_decl;
  return ncx_visible_body (callee) && !ncx_expansion_of (callee).is_recursive
         && (!DECL_IN_SYSTEM_HEADER (callee)
             || DECL_DISREGARD_INLINE_LIMITS (callee))
         && !call->call_stmt_cannot_inline_p
         && types_compatible_p (gimple_call_fntype (call->call_stmt),
                                TREE_TYPE (callee))
         && opts_for_fn (callee) == opts_for_fn (caller)
         && targetm.target_option.can_inline_p (caller, callee)
         && can_be_inlined (callee);
}

static int
size_of (const cgraph_node *node)
{
  int size = 0;
  basic_block block;
  FOR_EACH_BB_FN (block, node->get_fun ())
    for (gimple_stmt_iterator at = gsi_start_nondebug_after_labels_bb (block);
         !gsi_end_p (at); gsi_next_nondebug (&at))
      size++;
  return size;
}

/* The bytes of NODE's arrays and structures.  */

static HOST_WIDE_INT
frame_of (const cgraph_node *node)
{
  HOST_WIDE_INT bytes = 0;
  unsigned i;
  tree variable;
  FOR_EACH_LOCAL_DECL (node->get_fun (), i, variable)
    if (VAR_P (variable) && !is_global_var (variable)
        && AGGREGATE_TYPE_P (TREE_TYPE (variable)))
      bytes += MAX (int_size_in_bytes (TREE_TYPE (variable)), 0);
  return bytes;
}

/* Take CALLEE's share from LEFT, unless that has too little.  */

static bool
spend (allowance &left, const cgraph_node *callee)
{
  HOST_WIDE_INT frame = frame_of (callee);
  allowance rest = { left.statements - size_of (callee),
                     left.bytes - MIN (frame, left.largest_frame),
                     MAX (frame, left.largest_frame) };
  if (rest.statements < 0 || rest.bytes < 0)
    return false;
  left = rest;
  return true;
}

/* At -O0, GCC's inliner leaves the callee's type on the name of an unused
   parameter of variably modified type, which its own checks then reject.  */

static void
retype_names ()
{
  unsigned i;
  tree name;
  FOR_EACH_SSA_NAME (i, name, cfun)
    if (SSA_NAME_VAR (name))
      TREE_TYPE (name) = TREE_TYPE (SSA_NAME_VAR (name));
}

/* At -O0 the inliner reports each always_inline call that it meets and is not
   to inline, although GCC's own pass has yet to see to them.  It spares those
   whose callee was redefined.  */

static void
inline_chosen_calls ()
{
  std::vector<cgraph_node *> spared;
  cgraph_node *node;
  if (!optimize)
    FOR_EACH_FUNCTION (node)
      if (DECL_DISREGARD_INLINE_LIMITS (node->decl) && !node->inlined_to
          && !node->redefined_extern_inline)
        spared.push_back (node);
  for (cgraph_node *callee : spared)
    callee->redefined_extern_inline = true;
  optimize_inline_calls (current_function_decl);
  for (cgraph_node *callee : spared)
    callee->redefined_extern_inline = false;
}

static std::vector<gcall *>
all_calls ()
{
  std::vector<gcall *> calls;
  for (cgraph_edge *call = cgraph_node::get (current_function_decl)->callees;
       call; call = call->next_callee)
    calls.push_back (call->call_stmt);
  return calls;
}

/* Inline the WANTED calls, and say whether there were any.  Those that
   MAY_RETURN can be put back.  The function's edges must be up to date.  */

static bool
inline_calls (allowance &left, const std::vector<gcall *> &wanted,
              bool may_return)
{
  cgraph_node *node = cgraph_node::get (current_function_decl);
  std::set<cgraph_edge *> chosen;
  for (gcall *stmt : wanted)
    {
      cgraph_edge *call = node->get_edge (stmt);
      if (call && call->callee && !chosen.count (call) && should_inline (call)
          && spend (left, call->callee))
        chosen.insert (call);
    }
  if (chosen.empty ())
    return false;

  for (cgraph_edge *call = node->callees; call; call = call->next_callee)
    if (chosen.count (call))
      {
        if (!may_return || !ncx_call_keep (call->call_stmt))
          ncx_call_site_separate (call->call_stmt);
        call->inline_failed = CIF_OK;
        clone_inlined_nodes (call, true, false, nullptr);
      }
  /* They would outlive the calls that make them, until the next round.  */
  node->remove_all_references ();
  free_dominance_info (CDI_DOMINATORS);
  ncx_math_disguise unfolded; /* Until folded-math.cc has decided.  */
  inline_chosen_calls ();
  retype_names ();
  cleanup_tree_cfg (TODO_update_ssa);
  return true;
}

/* Inline one level of calls.  Without STEPS, all are wanted, and for good.  */

static bool
inline_once (allowance &left, ncx_step_finder *steps)
{
  cgraph_edge::rebuild_edges ();
  return inline_calls (
      left, steps ? ncx_calls_to_inline (*steps) : all_calls (), steps);
}

bool
ncx_inline_call (gcall *call)
{
  allowance left = { inlining_budget, frame_budget, 0 };
  cgraph_edge::rebuild_edges ();
  bool is_inlined = inline_calls (left, { call }, false);
  free_dominance_info (CDI_DOMINATORS);
  cgraph_edge::rebuild_edges ();
  return is_inlined;
}

void
ncx_inline_callees ()
{
  cgraph_node *node = cgraph_node::get (current_function_decl);
  bool may_recur = ncx_expansion_of (node->decl).is_recursive
                   || (node->address_taken && node->indirect_calls);
  unsigned own_variables = vec_safe_length (cfun->local_decls);
  allowance left = { inlining_budget + ncx_file_size (), frame_budget, 0 };
  ncx_dispatch_unswitch ();
  ncx_step_finder steps;
  while (inline_once (left, &steps))
    continue;
  ncx_frame_mark_excess (own_variables, may_recur);
  free_dominance_info (CDI_DOMINATORS);
}

void
ncx_inline_all_callees ()
{
  allowance left = { inlining_budget, frame_budget, 0 };
  while (inline_once (left, nullptr))
    continue;
  free_dominance_info (CDI_DOMINATORS);
}
