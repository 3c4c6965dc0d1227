/* Prepare an unordered step: turn each jump out of the step into a marker and
   a jump that is taken after it is solved.  */

#include "gcc/graph/step-shape.h"

#include "ncx-abi-graph.h"
#include "gcc/reading/reader.h"
#include "gcc/emitting/translate.h"

static const char exit_marker[] = "ncx_marker_exit";

bool
ncx_step_is_exit (const ncx_op *op)
{
  tree callee = op->is_call && op->native
                    ? gimple_call_fndecl (static_cast<gimple *> (op->native))
                    : NULL_TREE;
  return callee && DECL_ARTIFICIAL (callee)
         && id_equal (DECL_NAME (callee), exit_marker);
}

/* The phis at the end of EXIT that are not for memory.  */

static std::vector<gphi *>
phis_after (edge exit)
{
  std::vector<gphi *> phis;
  for (gphi_iterator at = gsi_start_nonvirtual_phis (exit->dest);
       !gsi_end_p (at); gsi_next_nonvirtual_phi (&at))
    phis.push_back (at.phi ());
  return phis;
}

static gcall *
build_marker (edge exit, int number)
{
  auto_vec<tree> arguments;
  arguments.safe_push (build_int_cst (long_integer_type_node, number));
  for (gphi *phi : phis_after (exit))
    arguments.safe_push (unshare_expr (PHI_ARG_DEF_FROM_EDGE (phi, exit)));
  tree marker = build_fn_decl (
      exit_marker, build_varargs_function_type_list (
                       void_type_node, long_integer_type_node, NULL_TREE));
  set_call_expr_flags (marker, ECF_NOTHROW | ECF_LEAF | ECF_NOVOPS);
  return gimple_build_call_vec (marker, arguments);
}

/* In loop-closed form, all that leaves the step passes through a phi.  */

ncx_step_exits::ncx_step_exits (class loop *step) : m_step (step)
{
  rewrite_into_loop_closed_ssa (nullptr, TODO_update_ssa);
  std::set<basic_block> sources;
  unsigned slots = 1;
  for (edge exit : get_loop_exit_edges (step))
    {
      if (exit->src == step->header)
        continue;
      gimple_stmt_iterator at = gsi_last_bb (exit->src);
      if (exit->flags & EDGE_COMPLEX || !sources.insert (exit->src).second)
        unfit = gsi_stmt (at);
      m_exits.push_back (exit);
      gcall *marker = build_marker (exit, m_exits.size ());
      gimple_set_location (marker, gimple_location (gsi_stmt (at)));
      gsi_insert_before (&at, marker, GSI_SAME_STMT);
      slots = MAX (slots, gimple_call_num_args (marker));
    }
  outcome = create_tmp_var (build_array_type_nelts (long_integer_type_node,
                                                    slots * NCX_STEP_SLOT / 8),
                            "ncx_outcome");
  TREE_ADDRESSABLE (outcome) = 1;
}

void
ncx_step_exits::add_jump (edge exit, int number) const
{
  basic_block test = split_edge (loop_preheader_edge (m_step));
  split_edge (single_succ_edge (test));
  gimple_stmt_iterator end = gsi_last_bb (test);
  auto load = [&] (int slot, tree type) {
    tree value = make_ssa_name (type);
    gsi_insert_after (&end,
                      gimple_build_assign (
                          value, ncx_slot_tree (ncx_take_address (outcome),
                                                slot * NCX_STEP_SLOT, type)),
                      GSI_NEW_STMT);
    return value;
  };
  edge onward = single_succ_edge (test);
  edge jump = make_edge (test, exit->dest, EDGE_TRUE_VALUE);
  onward->flags = EDGE_FALSE_VALUE;
  onward->probability = jump->probability = profile_probability::even ();
  int slot = 0;
  for (gphi *phi : phis_after (exit))
    add_phi_arg (phi, load (++slot, TREE_TYPE (gimple_phi_result (phi))), jump,
                 UNKNOWN_LOCATION);
  if (gphi *memory = get_virtual_phi (exit->dest))
    add_phi_arg (memory, gimple_vop (cfun), jump, UNKNOWN_LOCATION);
  tree taken = load (0, long_integer_type_node);
  gsi_insert_after (
      &end,
      gimple_build_cond (EQ_EXPR, taken,
                         build_int_cst (TREE_TYPE (taken), number), NULL_TREE,
                         NULL_TREE),
      GSI_NEW_STMT);
}

void
ncx_step_exits::dispatch () const
{
  free_dominance_info (CDI_DOMINATORS);
  for (size_t i = 0; i < m_exits.size (); i++)
    add_jump (m_exits[i], i + 1);
  loops_state_set (LOOPS_NEED_FIXUP);
  /* What follows a jump must stop using the step's stores before they go.  */
  mark_virtual_operands_for_renaming (cfun);
  update_ssa (TODO_update_ssa_only_virtuals);
}
