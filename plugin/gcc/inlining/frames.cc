/* Move the large arrays that inlining has brought into a function to the heap.
   Each is taken before its first use and given back where its life ends.  */

#include "gcc/inlining/frames.h"

#include "gcc/generic.h"
#include "gcc/runtime-decls.h"

/* Bytes that inlining may add to a frame, in variables that are not tiny.  */
static const HOST_WIDE_INT budget = 256 << 10, recursive_budget = 512;
static const HOST_WIDE_INT tiny = 128;
static const unsigned heap_alignment = 64;

static const char mark[] = "ncx excess";

/* AddressSanitizer has already marked the variables' lives by name.  */

void
ncx_frame_mark_excess (unsigned first, bool may_recur)
{
  if (flag_sanitize & SANITIZE_ADDRESS)
    return;
  HOST_WIDE_INT left = may_recur ? recursive_budget : budget;
  for (unsigned i = first; i < vec_safe_length (cfun->local_decls); i++)
    {
      tree variable = (*cfun->local_decls)[i];
      HOST_WIDE_INT size = int_size_in_bytes (TREE_TYPE (variable));
      if (!VAR_P (variable) || is_global_var (variable) || size <= tiny
          || is_gimple_reg (variable)
          || DECL_ALIGN_UNIT (variable) > heap_alignment)
        continue;
      if (size <= left)
        left -= size;
      else
        DECL_ATTRIBUTES (variable) = tree_cons (
            get_identifier (mark), NULL_TREE, DECL_ATTRIBUTES (variable));
    }
}

namespace
{

/* Moves one variable of the current function.  */
class mover
{
public:
  explicit mover (tree variable) : m_variable (variable) {}
  void run ();

private:
  bool mentions (tree &expression) const;
  void survey (gimple *stmt);
  void survey (gphi *phi);
  basic_block find_start () const;
  bool is_last_before (const gimple *end, basic_block start) const;
  gimple_seq give () const;
  void take (basic_block start);
  tree relocated (tree expression) const;
  void rewrite (gimple *stmt) const;

  tree m_variable;
  tree m_slot = NULL_TREE;    /* Holds the block that is to be freed.  */
  tree m_storage = NULL_TREE; /* Stands for the variable.  */
  std::vector<gimple *> m_uses, m_ends;
  std::set<basic_block> m_blocks; /* Of the uses.  */
};

bool
mover::mentions (tree &expression) const
{
  auto is_it = [] (tree *node, int *, void *variable) {
    return *node == variable ? *node : NULL_TREE;
  };
  return walk_tree (&expression, is_it, m_variable, nullptr);
}

void
mover::survey (gimple *stmt)
{
  bool is_mentioned = false;
  for (unsigned k = 0; k < gimple_num_ops (stmt); k++)
    is_mentioned |= mentions (*gimple_op_ptr (stmt, k));
  if (!is_mentioned)
    return;
  if (gimple_debug_bind_p (stmt))
    {
      gimple_debug_bind_reset_value (stmt);
      update_stmt (stmt);
    }
  else if (gimple_clobber_p (stmt) && gimple_assign_lhs (stmt) == m_variable)
    m_ends.push_back (stmt);
  else if (!is_gimple_debug (stmt))
    {
      m_uses.push_back (stmt);
      m_blocks.insert (gimple_bb (stmt));
    }
}

/* Only a statement can compute an address that is no longer a constant.  */

void
mover::survey (gphi *phi)
{
  for (unsigned k = 0; k < gimple_phi_num_args (phi); k++)
    if (mentions (*gimple_phi_arg_def_ptr (phi, k)))
      {
        tree address = gimple_phi_arg_def (phi, k);
        tree name = make_ssa_name (TREE_TYPE (address));
        SET_PHI_ARG_DEF (phi, k, name);
        gsi_insert_on_edge (gimple_phi_arg_edge (phi, k),
                            gimple_build_assign (name, address));
      }
}

/* A block before all uses that runs at most once in the variable's life.  */

basic_block
mover::find_start () const
{
  basic_block start = *m_blocks.begin ();
  for (basic_block block : m_blocks)
    start = nearest_common_dominator (CDI_DOMINATORS, start, block);
  class loop *around = m_ends.empty () ? current_loops->tree_root : nullptr;
  for (gimple *end : m_ends)
    around = find_common_loop (around, gimple_bb (end)->loop_father);
  while (find_common_loop (start->loop_father, around) != start->loop_father
         || start->flags & BB_IRREDUCIBLE_LOOP)
    start = get_immediate_dominator (CDI_DOMINATORS, start);
  return start;
}

/* Does every path from END to a use go through START?  It may not if the code
   has been copied.  */

bool
mover::is_last_before (const gimple *end, basic_block start) const
{
  std::set<basic_block> seen = { start };
  std::vector<basic_block> pending = { gimple_bb (end) };
  while (!pending.empty ())
    {
      basic_block block = pending.back ();
      pending.pop_back ();
      edge way;
      edge_iterator at;
      FOR_EACH_EDGE (way, at, block->succs)
        if (seen.insert (way->dest).second)
          {
            if (m_blocks.count (way->dest))
              return false;
            pending.push_back (way->dest);
          }
    }
  return true;
}

/* Code that frees the block, if there is one.  */

gimple_seq
mover::give () const
{
  gimple_seq code = nullptr;
  tree block = make_ssa_name (ptr_type_node);
  gimple_seq_add_stmt (&code, gimple_build_assign (block, m_slot));
  gimple_seq_add_stmt (
      &code, gimple_build_call (ncx_runtime_decl (NCX_RT_VECTOR_GIVE), 2,
                                block, null_pointer_node));
  gimple_seq_add_stmt (&code, gimple_build_assign (m_slot, null_pointer_node));
  return code;
}

void
mover::take (basic_block start)
{
  location_t place = DECL_SOURCE_LOCATION (m_variable);
  tree block = make_ssa_name (build_pointer_type (TREE_TYPE (m_variable)));
  gcall *call = gimple_build_call (
      ncx_runtime_decl (NCX_RT_VECTOR_TAKE), 5, null_pointer_node,
      build_one_cst (long_integer_type_node),
      fold_convert (long_integer_type_node, DECL_SIZE_UNIT (m_variable)),
      ncx_generic_file (place), ncx_generic_line (place));
  gimple_call_set_lhs (call, block);
  gimple_seq code = give ();
  gimple_seq_add_stmt (&code, call);
  gimple_seq_add_stmt (&code, gimple_build_assign (m_slot, block));
  gimple_stmt_iterator at = gsi_after_labels (start);
  gsi_insert_seq_before (&at, code, GSI_SAME_STMT);
  at = gsi_for_stmt (call);
  gimple_regimplify_operands (call, &at);
  m_storage = build_simple_mem_ref (block);
  TREE_THIS_VOLATILE (m_storage) = TREE_THIS_VOLATILE (m_variable);
}

/* A copy of EXPRESSION with the heap block in place of the variable.  */

tree
mover::relocated (tree expression) const
{
  if (expression == m_variable)
    return unshare_expr (m_storage);
  if (!expression || !mentions (expression))
    return expression;
  tree copy = copy_node (expression);
  if (TREE_CODE (copy) == TREE_LIST)
    TREE_VALUE (copy) = relocated (TREE_VALUE (copy));
  else
    TREE_OPERAND (copy, 0) = relocated (TREE_OPERAND (copy, 0));
  if (TREE_CODE (copy) == ADDR_EXPR)
    recompute_tree_invariant_for_addr_expr (copy);
  return copy;
}

void
mover::rewrite (gimple *stmt) const
{
  for (unsigned k = 0; k < gimple_num_ops (stmt); k++)
    gimple_set_op (stmt, k, relocated (gimple_op (stmt, k)));
  gimple_stmt_iterator at = gsi_for_stmt (stmt);
  gimple_regimplify_operands (stmt, &at);
  update_stmt (stmt);
}

void
mover::run ()
{
  basic_block block;
  FOR_EACH_BB_FN (block, cfun)
    for (gphi_iterator at = gsi_start_phis (block); !gsi_end_p (at);
         gsi_next (&at))
      survey (at.phi ());
  gsi_commit_edge_inserts ();
  FOR_EACH_BB_FN (block, cfun)
    for (gimple_stmt_iterator at = gsi_start_bb (block); !gsi_end_p (at);
         gsi_next (&at))
      survey (gsi_stmt (at));
  if (m_uses.empty ())
    return;

  m_slot = create_tmp_var (ptr_type_node, "ncx_block");
  TREE_ADDRESSABLE (m_slot) = true;
  basic_block first
      = split_edge (single_succ_edge (ENTRY_BLOCK_PTR_FOR_FN (cfun)));
  basic_block start = find_start ();
  take (start);
  gimple_stmt_iterator top = gsi_after_labels (first);
  gsi_insert_before (&top, gimple_build_assign (m_slot, null_pointer_node),
                     GSI_SAME_STMT);
  for (gimple *use : m_uses)
    rewrite (use);
  for (gimple *end : m_ends)
    {
      gimple_stmt_iterator at = gsi_for_stmt (end);
      if (is_last_before (end, start))
        gsi_insert_seq_before (&at, give (), GSI_SAME_STMT);
      unlink_stmt_vdef (end);
      gsi_remove (&at, true);
      release_defs (end);
    }
  edge way;
  edge_iterator each;
  FOR_EACH_EDGE (way, each, EXIT_BLOCK_PTR_FOR_FN (cfun)->preds)
    {
      gimple_stmt_iterator at = gsi_last_bb (way->src);
      gsi_insert_seq_before (&at, give (), GSI_SAME_STMT);
    }
}

} // namespace

/* Without optimisation, even a variable that nothing uses gets its room.  */

static void
forget (tree variable, tree scope)
{
  for (tree *link = &BLOCK_VARS (scope); *link; link = &DECL_CHAIN (*link))
    if (*link == variable)
      {
        *link = DECL_CHAIN (variable);
        return;
      }
  for (tree inner = BLOCK_SUBBLOCKS (scope); inner;
       inner = BLOCK_CHAIN (inner))
    forget (variable, inner);
}

static std::vector<tree>
extract_marked (function *body)
{
  std::vector<tree> marked;
  for (unsigned i = vec_safe_length (body->local_decls); i-- > 0;)
    if (lookup_attribute (mark, DECL_ATTRIBUTES ((*body->local_decls)[i])))
      {
        marked.push_back ((*body->local_decls)[i]);
        body->local_decls->ordered_remove (i);
      }
  return marked;
}

static void
shrink (const std::vector<tree> &marked)
{
  loop_optimizer_init (AVOID_CFG_MODIFICATIONS);
  calculate_dominance_info (CDI_DOMINATORS);
  mark_irreducible_loops ();
  for (tree variable : marked)
    {
      mover (variable).run ();
      forget (variable, DECL_INITIAL (current_function_decl));
    }
  loop_optimizer_finalize ();
  mark_virtual_operands_for_renaming (cfun);
  update_ssa (TODO_update_ssa);
  free_dominance_info (CDI_DOMINATORS);
  cgraph_edge::rebuild_edges ();
}

void
ncx_frames_shrink ()
{
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    {
      std::vector<tree> marked = extract_marked (node->get_fun ());
      if (marked.empty ())
        continue;
      push_cfun (node->get_fun ());
      shrink (marked);
      pop_cfun ();
    }
}
