/* Turn large inlined bodies in the user's loop back into calls.

   A kernel needs its callees inlined, and the user's loop does not.  GCC would
   compile a large body there once for each call, and again for each copy of
   the loop, so the call is put back when the kernels are written:

       y = f (x);   =>   a = x;          =>   a = x;
                         <start>              if (1) t = f (a);
                         <f's body, t>        else <f's body, t>
                         <end> y = t;         y = t;

   The copies hold the arguments while the inliner renames.  The dead arm stays
   until the flow graph is cleaned, so the loops of the model stay valid.

   Tests: testsuite/shell/compile-size.sh.  */

#include "gcc/inlining/kept-calls.h"

#include "options.h"
#include "gcc/hooks/hooks.h"
#include "gcc/reading/summaries.h"
#include "gcc/regions.h"
#include "gcc/runtime-decls.h"

namespace
{

/* In statements, with all that the callee calls.  */
const int64_t least_size = 150;

struct kept_call
{
  gcall *call;                      /* A copy, in no block.  */
  std::vector<gassign *> arguments; /* Null for one that is no SSA name.  */
  gassign *result;                  /* Likewise.  */
  gimple *start, *end;
};

std::map<tree, std::vector<kept_call>> kept_by_function;

bool
has_no_inner_names (tree operand)
{
  return !operand || TREE_CODE (operand) == SSA_NAME || DECL_P (operand)
         || is_gimple_min_invariant (operand);
}

/* Under --ncx-vector-math the user's loop must call libmvec as its kernel
   does.  Layouts and other directives rewrite the user's own statements.  */

bool
may_keep (gcall *call)
{
  if (ncx_options.vector_math || gimple_call_chain (call)
      || stmt_ends_bb_p (call) || cfun->calls_setjmp
      || ncx_expansion_of (gimple_call_fndecl (call)).size < least_size
      || !has_no_inner_names (gimple_call_lhs (call)))
    return false;
  for (unsigned k = 0; k < gimple_call_num_args (call); k++)
    if (!has_no_inner_names (gimple_call_arg (call, k)))
      return false;
  return true;
}

bool
is_rewritten_in_place (const ncx_decisions &decisions)
{
  NCX_FOR_EACH (decision, decisions.all)
    if (decision->is_graph_loop)
      return true;
  for (const ncx_region &region : ncx_regions_find ())
    if (region.directive && !region.is (NCX_DIRECTIVE_PARALLEL)
        && !region.is (NCX_DIRECTIVE_SERIAL)
        && !(region.is (NCX_DIRECTIVE_GRAPH) && !region.directive->unordered))
      return true;
  return false;
}

bool
is_ours (const gimple *statement)
{
  return is_gimple_call (statement)
         && (ncx_is_runtime_decl (gimple_call_fndecl (statement))
             || ncx_directive_begun_by (statement));
}

/* The blocks between two markers, which have been moved to their borders.  */
class inlined_body
{
public:
  inlined_body (basic_block first, basic_block after);
  /* Is it entered only at the top, free of NCX's calls, and used outside only
     by RESULT?  */
  bool is_replaceable (const gimple *result) const;

private:
  bool is_used_outside (tree name, const gimple *result) const;

  basic_block m_first;
  std::set<basic_block> m_blocks;
};

inlined_body::inlined_body (basic_block first, basic_block after)
    : m_first (first), m_blocks{ first }
{
  std::vector<basic_block> open = { first };
  while (!open.empty ())
    {
      basic_block block = open.back ();
      open.pop_back ();
      for (edge e : block->succs)
        if (e->dest != after && m_blocks.insert (e->dest).second)
          open.push_back (e->dest);
    }
}

bool
inlined_body::is_used_outside (tree name, const gimple *result) const
{
  use_operand_p use;
  imm_use_iterator each;
  FOR_EACH_IMM_USE_FAST (use, each, name)
    if (USE_STMT (use) != result && !is_gimple_debug (USE_STMT (use))
        && !m_blocks.count (gimple_bb (USE_STMT (use))))
      return true;
  return false;
}

bool
inlined_body::is_replaceable (const gimple *result) const
{
  if (m_blocks.count (EXIT_BLOCK_PTR_FOR_FN (cfun)))
    return false;
  for (basic_block block : m_blocks)
    {
      for (edge e : block->preds)
        if (block != m_first && !m_blocks.count (e->src))
          return false;
      for (auto at = gsi_start_nonvirtual_phis (block); !gsi_end_p (at);
           gsi_next_nonvirtual_phi (&at))
        if (is_used_outside (gimple_phi_result (at.phi ()), result))
          return false;
      for (auto at = gsi_start_bb (block); !gsi_end_p (at); gsi_next (&at))
        {
          tree name;
          ssa_op_iter each;
          if (is_ours (gsi_stmt (at)))
            return false;
          FOR_EACH_SSA_TREE_OPERAND (name, gsi_stmt (at), each, SSA_OP_DEF)
            if (is_used_outside (name, result))
              return false;
        }
    }
  return true;
}

/* Run KEPT's call in place of the blocks from ENTRY to EXIT.  */

void
bypass (const kept_call &kept, edge entry, edge exit)
{
  basic_block test = split_edge (entry), join = split_edge (exit);
  edge inlined = single_pred_edge (join);
  basic_block arm = create_empty_bb (test);
  add_bb_to_loop (arm, test->loop_father);
  single_succ_edge (test)->flags = EDGE_FALSE_VALUE;
  make_edge (test, arm, EDGE_TRUE_VALUE);
  edge called = make_single_succ_edge (arm, join, EDGE_FALLTHRU);
  gimple_stmt_iterator at = gsi_last_bb (test);
  gsi_insert_after (&at,
                    gimple_build_cond (NE_EXPR, boolean_true_node,
                                       boolean_false_node, nullptr, nullptr),
                    GSI_NEW_STMT);

  for (size_t k = 0; k < kept.arguments.size (); k++)
    if (kept.arguments[k])
      gimple_call_set_arg (kept.call, k,
                           gimple_assign_lhs (kept.arguments[k]));
  if (kept.result)
    {
      tree type = TREE_TYPE (gimple_assign_lhs (kept.result));
      gimple_call_set_lhs (kept.call, make_ssa_name (type));
      gphi *either = create_phi_node (make_ssa_name (type), join);
      add_phi_arg (either, gimple_call_lhs (kept.call), called,
                   UNKNOWN_LOCATION);
      add_phi_arg (either, gimple_assign_rhs1 (kept.result), inlined,
                   UNKNOWN_LOCATION);
      gimple_assign_set_rhs1 (kept.result, gimple_phi_result (either));
      update_stmt (kept.result);
    }
  at = gsi_last_bb (arm);
  gsi_insert_after (&at, kept.call, GSI_NEW_STMT);
}

void
restore (const kept_call &kept)
{
  if (!gimple_bb (kept.start) || !gimple_bb (kept.end))
    return;
  edge entry = split_block (gimple_bb (kept.start), kept.start);
  basic_block first = entry->dest;
  edge exit = split_block (gimple_bb (kept.end), kept.end);
  if (inlined_body (first, exit->dest).is_replaceable (kept.result))
    bypass (kept, entry, exit);
}

} // namespace

bool
ncx_call_keep (gcall *call)
{
  if (!may_keep (call))
    return false;
  kept_call kept = { as_a<gcall *> (gimple_copy (call)),
                     {},
                     nullptr,
                     gimple_build_nop (),
                     gimple_build_nop () };
  gimple_set_vdef (kept.call, NULL_TREE);
  gimple_set_vuse (kept.call, NULL_TREE);

  gimple_stmt_iterator at = gsi_for_stmt (call);
  for (unsigned k = 0; k < gimple_call_num_args (call); k++)
    {
      tree argument = gimple_call_arg (call, k);
      kept.arguments.push_back (
          TREE_CODE (argument) == SSA_NAME ? gimple_build_assign (
              make_ssa_name (TREE_TYPE (argument)), argument)
                                           : nullptr);
      if (kept.arguments[k])
        gsi_insert_before (&at, kept.arguments[k], GSI_SAME_STMT);
    }
  gsi_insert_before (&at, kept.start, GSI_SAME_STMT);
  tree result = gimple_call_lhs (call);
  if (result && TREE_CODE (result) == SSA_NAME)
    {
      gimple_call_set_lhs (call, make_ssa_name (TREE_TYPE (result)));
      update_stmt (call);
      kept.result = gimple_build_assign (result, gimple_call_lhs (call));
      gsi_insert_after (&at, kept.result, GSI_SAME_STMT);
    }
  gsi_insert_after (&at, kept.end, GSI_SAME_STMT);
  kept_by_function[current_function_decl].push_back (kept);
  return true;
}

/* Memory's SSA form must know of the calls before the dead arms go.  */

void
ncx_calls_restore (const ncx_decisions &decisions)
{
  auto found = kept_by_function.extract (current_function_decl);
  if (!found || is_rewritten_in_place (decisions))
    return;
  free_dominance_info (CDI_DOMINATORS);
  for (const kept_call &kept : found.mapped ())
    restore (kept);
  ncx_hook_repair_ssa ();
}
