/* Give a function a second, plain version of its body, which has no hooks and
   runs while the runtime wants none.  Both versions are in the one function,
   so control can cross between them with all variables in place:

       for (...)
         {
           if (ncx_hooks_are_on)          hooked:
             goto hooked;                   if (ncx_hook_credit < 0
                                                && !ncx_hooks_review ())
         plain:                               goto plain;
           x = a[i];                        <hook>; x = a[i];
           f (x);                           f (x);
           if (ncx_hooks_are_on)          after_f:
             goto after_f;                  continue;
         }

   Hooks come on only in a call that may spread data, so the plain version
   tests after each of those.  A loop without such calls is quiet.  A nest of
   quiet loops is entered only at its top and has no test, so GCC optimises it
   as it would without NCX.  Any other loop has one header for both versions,
   which chooses between them.  With two it would be irreducible, and GCC would
   take the code in and after it for cold.

   A loop whose data are fetched in bulk has no hooks, and is in both versions.
 */

#include "gcc/hooks/hooks.h"

#include "gcc/effort.h"
#include "gcc/hooks/bulk.h"
#include "gcc/hooks/warnings.h"
#include "gcc/runtime-decls.h"
#include "gcc/traversal.h"

namespace
{

/* Chances, in percent.  Code that GCC thinks very rare is optimised for size,
   which neither version should be.  */
const int hooks_on_at_gate = 10, hooks_on_after_call = 2, review_is_due = 2,
          review_keeps_hooks = 50;

/* But in a function with more SSA names, in both versions, GCC is told that
   hooked code never runs, and so spends little time on it.  */
const unsigned max_names_for_speed = 8000;

const int many_launches = 16;

tree
value_at_end (basic_block block, tree expression)
{
  gimple_stmt_iterator at = gsi_last_bb (block);

  return force_gimple_operand_gsi (&at, expression, true, NULL_TREE, false,
                                   GSI_CONTINUE_LINKING);
}

/* Have BLOCK, which has one successor, go to TARGET instead if CONDITION
   holds, as it does PERCENT times in 100.  Return the new edge.  */

edge
branch (basic_block block, tree condition, int percent, basic_block target)
{
  tree type = long_integer_type_node;
  REAL_VALUE_TYPE chance;

  real_from_string3 (&chance, (std::to_string (percent) + "e-2").c_str (),
                     TYPE_MODE (double_type_node));
  tree expected = value_at_end (
      block, build_call_expr (
                 builtin_decl_explicit (BUILT_IN_EXPECT_WITH_PROBABILITY), 3,
                 fold_convert (type, condition), build_one_cst (type),
                 build_real (double_type_node, chance)));
  gimple_stmt_iterator at = gsi_last_bb (block);
  gsi_insert_after (
      &at,
      gimple_build_cond (NE_EXPR, expected, build_zero_cst (type), NULL, NULL),
      GSI_NEW_STMT);
  single_succ_edge (block)->flags = EDGE_FALSE_VALUE;
  single_succ_edge (block)->probability
      = percent ? profile_probability::uninitialized ()
                : profile_probability::always ();
  return make_edge (block, target, EDGE_TRUE_VALUE);
}

void
branch_if_on (basic_block block, int percent, basic_block hooked)
{
  bool is_huge = num_ssa_names > max_names_for_speed;

  branch (block, ncx_runtime_decl (NCX_RT_HOOKS_ARE_ON), is_huge ? 0 : percent,
          hooked);
}

/* At the end of the hooked BLOCK, ask the runtime when a review is due, and
   go to PLAIN if hooks are off.  Return the edge to there.  */

edge
branch_if_off (basic_block block, basic_block plain)
{
  basic_block next = single_succ (block);
  basic_block review = create_empty_bb (block);

  add_bb_to_loop (review, block->loop_father);
  make_single_succ_edge (review, next, EDGE_FALLTHRU);
  branch (block,
          build2 (LT_EXPR, boolean_type_node, ncx_hook_credit_decl (),
                  build_zero_cst (TREE_TYPE (ncx_hook_credit_decl ()))),
          review_is_due, review);
  tree are_on = value_at_end (
      review, build_call_expr (ncx_runtime_decl (NCX_RT_HOOKS_REVIEW), 0));
  return branch (review, invert_truthvalue (are_on), 100 - review_keeps_hooks,
                 plain);
}

/* The places where control crosses.  Each block falls through to one that has
   no other predecessor.  */
struct crossings
{
  std::vector<basic_block> gates;  /* They choose a version.  */
  std::vector<basic_block> calls;  /* They end with a call that may spread. */
  std::vector<basic_block> starts; /* Behind gates, and before some loops.  */
  std::vector<class loop *> loops; /* Their headers hold only phis.  */

  /* Gates, computed gotos and bulk loops belong to both versions, as do the
     loops around them.  */
  std::set<basic_block> common_blocks;
  std::set<class loop *> common_loops;
};

/* Add to LOOPS all that are around BLOCK.  */

void
add_loops_around (std::set<class loop *> &loops, basic_block block)
{
  for (class loop *loop = block->loop_father;
       loop && loops.insert (loop).second;)
    loop = loop_outer (loop);
}

/* Put an empty block on WHERE, followed by another.  */

void
add_start (crossings &found, edge where)
{
  found.starts.push_back (split_edge (where));
  split_edge (single_succ_edge (found.starts.back ()));
}

void
add_common_block (crossings &found, basic_block block)
{
  found.common_blocks.insert (block);
  add_loops_around (found.common_loops, block);
}

void
add_gate (crossings &found, basic_block gate)
{
  found.gates.push_back (gate);
  add_common_block (found, gate);
  add_start (found, single_succ_edge (gate));
}

/* The calls that may spread data.  BULK loops were chosen for having none.  */

std::vector<gcall *>
spreading_calls (const std::set<class loop *> &bulk)
{
  std::vector<gcall *> calls;
  for (gimple *statement : ncx_hook_statements (bulk))
    if (gcall *call = dyn_cast<gcall *> (statement))
      if (ncx_hook_call_may_spread (call))
        calls.push_back (call);
  return calls;
}

/* A label's address cannot name two blocks, so the function's start and every
   target of a computed goto is a gate.  GCC has left one such goto.  The
   header of each loop that is not quiet is a gate too.  */

void
prepare_gates (crossings &found, const std::set<class loop *> &bulk)
{
  add_gate (found,
            split_edge (single_succ_edge (ENTRY_BLOCK_PTR_FOR_FN (cfun))));
  for (gimple *statement : ncx_function_statements (cfun))
    if (computed_goto_p (statement))
      {
        gimple_stmt_iterator before = gsi_for_stmt (statement);
        gsi_prev (&before);
        split_block (gimple_bb (statement), gsi_stmt (before));
        add_common_block (found, gimple_bb (statement));
        for (edge jump : gimple_bb (statement)->succs)
          add_gate (found, split_block_after_labels (jump->dest)->src);
      }

  std::set<class loop *> unquiet;
  for (class loop *loop : bulk)
    add_loops_around (unquiet, loop_preheader_edge (loop)->src);
  for (gcall *call : spreading_calls (bulk))
    add_loops_around (unquiet, gimple_bb (call));
  for (class loop *loop : loops_list (cfun, 0))
    if (unquiet.count (loop) && !found.common_loops.count (loop))
      add_gate (found, split_block_after_labels (loop->header)->src);
}

/* Both versions enter LOOP, and a version is chosen again behind it.  */

void
share_loop (crossings &found, class loop *loop)
{
  add_common_block (found, split_edge (loop_preheader_edge (loop)));
  for (basic_block block : ncx_loop_blocks (loop))
    add_common_block (found, block);
  for (edge exit : get_loop_exit_edges (loop))
    add_gate (found, split_edge (exit));
}

/* Hooked code may leave at the top of every loop but those inside a quiet
   one.  BRIEF loops are left only before their first iteration.  */

crossings
prepare_crossings (const std::set<class loop *> &brief,
                   const std::set<class loop *> &bulk)
{
  crossings found;

  prepare_gates (found, bulk);
  for (class loop *loop : loops_list (cfun, 0))
    if (bulk.count (loop))
      share_loop (found, loop);
  for (class loop *loop : loops_list (cfun, 0))
    if (!found.common_loops.count (loop_outer (loop))
        || found.common_loops.count (loop))
      continue;
    else if (brief.count (loop))
      add_start (found, loop_preheader_edge (loop));
    else
      {
        split_block_after_labels (loop->header);
        found.loops.push_back (loop);
      }
  for (gcall *call : spreading_calls (bulk))
    {
      /* The flag outlives a call of setjmp that GCC has found dead.  */
      if (!has_abnormal_or_eh_outgoing_edge_p (gimple_bb (call)))
        gimple_call_set_ctrl_altering (call, false);
      found.calls.push_back (split_block (gimple_bb (call), call)->src);
    }
  return found;
}

void
copy_loops (const crossings &at)
{
  for (class loop *loop : loops_list (cfun, LI_INCLUDE_ROOT))
    if (at.common_loops.count (loop))
      set_loop_copy (loop, loop);
    else
      duplicate_loop (loop, get_loop_copy (loop_outer (loop)));
}

void
copy_blocks (const crossings &at)
{
  std::vector<basic_block> blocks;
  basic_block block;

  FOR_EACH_BB_FN (block, cfun)
    if (!at.common_blocks.count (block))
      blocks.push_back (block);

  std::vector<basic_block> copies (blocks.size ());
  start_recording_case_labels ();
  copy_bbs (blocks.data (), blocks.size (), copies.data (), nullptr, 0,
            nullptr, current_loops->tree_root, at.gates[0], false);
  end_recording_case_labels ();
  add_phi_args_after_copy (copies.data (), copies.size (), nullptr);
  for (basic_block copy : copies)
    for (auto in = gsi_start_bb (copy); !gsi_end_p (in); gsi_next (&in))
      if (gcall *call = dyn_cast<gcall *> (gsi_stmt (in)))
        ncx_hook_call_plain_clone (call);
}

/* Let the hooked LOOP hand its remaining iterations to the plain one, which
   then starts with the present values of the variables.  */

void
cross_at_header (class loop *loop, edge plain_entry)
{
  basic_block plain_header = plain_entry->dest;
  basic_block landing = split_edge (plain_entry);
  edge usual = single_pred_edge (landing), onward = single_succ_edge (landing);
  edge crossing = branch_if_off (loop->header, landing);
  gphi_iterator plain = gsi_start_nonvirtual_phis (plain_header);

  for (auto hooked = gsi_start_nonvirtual_phis (loop->header);
       !gsi_end_p (hooked);
       gsi_next_nonvirtual_phi (&hooked), gsi_next_nonvirtual_phi (&plain))
    {
      tree present = gimple_phi_result (hooked.phi ());
      use_operand_p first = PHI_ARG_DEF_PTR_FROM_EDGE (plain.phi (), onward);
      gphi *joined = create_phi_node (copy_ssa_name (present), landing);
      add_phi_arg (joined, USE_FROM_PTR (first), usual, UNKNOWN_LOCATION);
      add_phi_arg (joined, present, crossing, UNKNOWN_LOCATION);
      SET_USE (first, gimple_phi_result (joined));
    }
}

/* The plain version's edge into the copy of LOOP.  */

edge
plain_entry (const class loop *loop)
{
  basic_block header = get_bb_copy (loop->header);

  return EDGE_PRED (header,
                    EDGE_PRED (header, 0)->src == get_bb_copy (loop->latch));
}

void
connect (const crossings &at)
{
  for (class loop *loop : at.loops)
    cross_at_header (loop, plain_entry (loop));
  for (basic_block block : at.starts)
    branch_if_off (block, single_succ (get_bb_copy (block)));
  for (basic_block block : at.calls)
    branch_if_on (get_bb_copy (block), hooks_on_after_call,
                  single_succ (block));
  for (basic_block gate : at.gates)
    {
      basic_block hooked = single_succ (gate);
      redirect_edge_succ (single_succ_edge (gate), get_bb_copy (hooked));
      branch_if_on (gate, hooks_on_at_gate, hooked);
    }
}

/* An asm may define a symbol.  Abnormal edges are those of setjmp, nonlocal
   gotos and exceptions.  */

bool
can_copy (basic_block block)
{
  gimple *last = last_nondebug_stmt (block);

  for (edge e : block->succs)
    if (e->flags & EDGE_COMPLEX && !(last && computed_goto_p (last)))
      return false;
  for (auto at = gsi_start_bb (block); !gsi_end_p (at); gsi_next (&at))
    if (gasm *assembly = dyn_cast<gasm *> (gsi_stmt (at)))
      if (gimple_asm_nlabels (assembly)
          || strchr (gimple_asm_string (assembly), ':'))
        return false;
  return can_duplicate_block_p (block);
}

/* Only hooked code calls such a function, and it soon returns there.  */

bool
is_brief_helper ()
{
  tree function = current_function_decl;
  std::vector<gcall *> calls = ncx_function_calls (cfun);

  return ncx_hook_has_plain_clone (function)
         && (!TREE_PUBLIC (function) || DECL_EXTERNAL (function))
         && !cgraph_node::get (function)->address_taken
         && !current_loops->tree_root->inner
         && std::none_of (calls.begin (), calls.end (),
                          ncx_hook_call_has_hooks);
}

/* Has the function many launches, and hooks only beside them, where they cost
   little?  BULK loops have none.  */

bool
only_launches (const std::set<class loop *> &bulk)
{
  std::set<class loop *> hooked, launching = { current_loops->tree_root };
  int launches = 0;

  for (gimple *statement : ncx_hook_statements (bulk))
    {
      gcall *call = dyn_cast<gcall *> (statement);
      if (call && ncx_is_launch (call))
        {
          launches++;
          add_loops_around (launching, gimple_bb (call));
        }
      else if (call ? ncx_hook_call_has_hooks (call)
                    : gimple_vuse (statement) && !gimple_clobber_p (statement))
        hooked.insert (gimple_bb (statement)->loop_father);
    }
  return launches >= many_launches
         && std::includes (launching.begin (), launching.end (),
                           hooked.begin (), hooked.end ());
}

/* With two versions GCC can no longer see that a variable is set on every
   path that reads it.  It also takes all that is not certain to run in main
   for cold, unless main is marked hot; and it drops that mark if it finds out
   by itself that main never returns.  */

void
prevent_misjudgements ()
{
  tree function = current_function_decl;

  ncx_hook_silence (cfun);
  if (EDGE_COUNT (EXIT_BLOCK_PTR_FOR_FN (cfun)->preds) == 0
      && MAIN_NAME_P (DECL_NAME (function)))
    TREE_THIS_VOLATILE (function) = true;
  if (MAIN_NAME_P (DECL_NAME (function)))
    DECL_ATTRIBUTES (function) = tree_cons (get_identifier ("hot"), NULL_TREE,
                                            DECL_ATTRIBUTES (function));
}

} // namespace

bool
ncx_hook_wants_plain_version (const std::set<class loop *> &bulk)
{
  std::vector<basic_block> blocks = ncx_ordered_blocks ();

  return !cfun->has_simduid_loops && !is_brief_helper ()
         && !only_launches (bulk)
         && std::all_of (blocks.begin (), blocks.end (), can_copy);
}

void
ncx_hook_add_plain_version (const std::set<class loop *> &brief,
                            const std::set<class loop *> &bulk)
{
  loop_optimizer_init (LOOPS_NORMAL);
  crossings at = prepare_crossings (brief, bulk);
  free_dominance_info (CDI_DOMINATORS);
  initialize_original_copy_tables ();
  copy_loops (at);
  copy_blocks (at);
  connect (at);
  free_original_copy_tables ();

  loops_state_clear (LOOPS_NORMAL);
  loops_state_set (LOOPS_MAY_HAVE_MULTIPLE_LATCHES);
  calculate_dominance_info (CDI_DOMINATORS);
  fix_loop_structure (nullptr);
  loop_optimizer_finalize ();
  ncx_hook_repair_ssa ();
  prevent_misjudgements ();
}
