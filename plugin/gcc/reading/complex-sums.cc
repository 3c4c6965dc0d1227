/* Split complex sums into their real and imaginary parts, which analysis then
   takes for two real variables of the same name:

       s = phi (s0, t)              s.re = phi (s0.re, t.re), and s.im likewise
       t = s + z            =>      t.re = s.re + z.re

   GCC does that later anyway, and it changes no bit.  Its own pass would also
   expand products, before their constant operands are known.  The old
   statements stay, and are dead unless something needs the whole number.  */

#include "gcc/reading/complex-sums.h"

namespace
{

const tree_code part_codes[] = { REALPART_EXPR, IMAGPART_EXPR };

bool
is_complex (tree value)
{
  return COMPLEX_FLOAT_TYPE_P (TREE_TYPE (value));
}

class splitter
{
public:
  void split_phi (gphi *phi);
  void split_statement (gimple *stmt, bool in_memory);
  void finish ();

private:
  tree part (tree value, int k);
  tree new_name (tree whole, int k);
  tree phi_part (gphi *phi, int k);
  gassign *assignment (tree name, tree whole, int k);

  std::map<std::pair<tree, int>, tree> m_parts, m_variables;
  std::vector<gphi *> m_phis;
};

tree
extraction (tree whole, int k)
{
  return build1 (part_codes[k], TREE_TYPE (TREE_TYPE (whole)),
                 unshare_expr (whole));
}

/* A clause finds a variable by its origin.  */

tree
splitter::new_name (tree whole, int k)
{
  tree type = TYPE_MAIN_VARIANT (TREE_TYPE (TREE_TYPE (whole)));
  tree source = SSA_NAME_VAR (whole);
  if (!source || DECL_ARTIFICIAL (source))
    return m_parts[{ whole, k }] = make_ssa_name (type);
  tree &variable = m_variables[{ source, k }];
  if (!variable)
    {
      variable = create_tmp_reg (type);
      DECL_NAME (variable) = DECL_NAME (source);
      DECL_ARTIFICIAL (variable) = 0;
      DECL_ABSTRACT_ORIGIN (variable) = DECL_ORIGIN (source);
      suppress_warning (variable);
    }
  return m_parts[{ whole, k }] = make_ssa_name (variable);
}

tree
splitter::phi_part (gphi *phi, int k)
{
  gphi *half = create_phi_node (new_name (gimple_phi_result (phi), k),
                                gimple_bb (phi));
  tree name = gimple_phi_result (half);
  for (edge e : gimple_bb (phi)->preds)
    add_phi_arg (half, part (PHI_ARG_DEF_FROM_EDGE (phi, e), k), e,
                 gimple_phi_arg_location_from_edge (phi, e));
  return name;
}

/* The statement that sets NAME to part K of WHOLE, from the parts of what goes
   into that if it can.  */

gassign *
splitter::assignment (tree name, tree whole, int k)
{
  gassign *source = dyn_cast<gassign *> (SSA_NAME_DEF_STMT (whole));
  if (!source || gimple_has_volatile_ops (source))
    return gimple_build_assign (name, extraction (whole, k));
  tree_code code = gimple_assign_rhs_code (source);
  tree first = gimple_assign_rhs1 (source);
  if (code == PLUS_EXPR || code == MINUS_EXPR)
    return gimple_build_assign (name, code, part (first, k),
                                part (gimple_assign_rhs2 (source), k));
  if (code == COMPLEX_EXPR)
    return gimple_build_assign (name, gimple_op (source, 1 + k));
  if (code == SSA_NAME || code == COMPLEX_CST)
    return gimple_build_assign (name, part (first, k));
  bool loads = gimple_assign_load_p (source) && code != VIEW_CONVERT_EXPR
               && code != BIT_FIELD_REF;
  return gimple_build_assign (name, extraction (loads ? first : whole, k));
}

/* Part K of VALUE, which is computed where VALUE is.  */

tree
splitter::part (tree value, int k)
{
  if (TREE_CODE (value) != SSA_NAME)
    return fold_build1 (part_codes[k], TREE_TYPE (TREE_TYPE (value)), value);
  if (auto known = m_parts.find ({ value, k }); known != m_parts.end ())
    return known->second;
  gimple *source = SSA_NAME_DEF_STMT (value);
  if (gphi *phi = dyn_cast<gphi *> (source))
    return phi_part (phi, k);

  tree name = new_name (value, k);
  gassign *stmt = assignment (name, value, k);
  gimple_set_location (stmt, gimple_location (source));
  suppress_warning (stmt);
  gimple_stmt_iterator at
      = gimple_bb (source)
            ? gsi_for_stmt (source)
            : gsi_after_labels (single_succ (ENTRY_BLOCK_PTR_FOR_FN (cfun)));
  /* Loads go in front of the old one, which keeps their order that of stores.
   */
  if (gimple_bb (source) && !gimple_assign_load_p (stmt))
    gsi_insert_after (&at, stmt, GSI_SAME_STMT);
  else
    gsi_insert_before (&at, stmt, GSI_SAME_STMT);
  return name;
}

void
splitter::split_phi (gphi *phi)
{
  for (int k = 0; k < 2; k++)
    part (gimple_phi_result (phi), k);
  m_phis.push_back (phi);
}

void
splitter::split_statement (gimple *stmt, bool in_memory)
{
  if (!gimple_assign_single_p (stmt) || gimple_has_volatile_ops (stmt))
    return;
  tree source = gimple_assign_rhs1 (stmt), target = gimple_assign_lhs (stmt);
  gimple_stmt_iterator at = gsi_for_stmt (stmt);
  for (int k = 0; k < 2; k++)
    if (TREE_CODE (source) == part_codes[k]
        && TREE_CODE (TREE_OPERAND (source, 0)) == SSA_NAME
        && is_complex (TREE_OPERAND (source, 0)))
      {
        gimple_assign_set_rhs_from_tree (&at,
                                         part (TREE_OPERAND (source, 0), k));
        update_stmt (gsi_stmt (at));
      }
  if (!in_memory || !gimple_store_p (stmt) || !is_complex (target)
      || TREE_CODE (source) != SSA_NAME)
    return;
  gassign *real
      = gimple_build_assign (extraction (target, 0), part (source, 0));
  gimple_set_location (real, gimple_location (stmt));
  gsi_insert_before (&at, real, GSI_SAME_STMT);
  gimple_assign_set_lhs (stmt, extraction (target, 1));
  gimple_assign_set_rhs1 (stmt, part (source, 1));
  update_stmt (stmt);
}

/* Put each number together again from its new phis.  */

void
splitter::finish ()
{
  for (gphi *phi : m_phis)
    {
      tree whole = gimple_phi_result (phi);
      gimple_stmt_iterator start = gsi_after_labels (gimple_bb (phi));
      gphi_iterator at = gsi_for_phi (phi);
      remove_phi_node (&at, false);
      gsi_insert_before (&start,
                         gimple_build_assign (whole, COMPLEX_EXPR,
                                              part (whole, 0),
                                              part (whole, 1)),
                         GSI_SAME_STMT);
    }
  mark_virtual_operands_for_renaming (cfun);
  update_ssa (TODO_update_ssa_only_virtuals);
}

} // namespace

void
ncx_complex_sums_split (const std::set<basic_block> &blocks, bool in_memory)
{
  std::vector<gphi *> phis;
  std::vector<gimple *> statements;
  basic_block block;
  FOR_EACH_BB_FN (block, cfun)
    {
      /* Nothing can be put just after a call that ends its block.  */
      if (bb_has_abnormal_pred (block) || bb_has_eh_pred (block))
        return;
      if (!blocks.count (block))
        continue;
      for (auto at = gsi_start_phis (block); !gsi_end_p (at); gsi_next (&at))
        if (is_complex (gimple_phi_result (at.phi ())))
          phis.push_back (at.phi ());
      for (auto at = gsi_start_bb (block); !gsi_end_p (at); gsi_next (&at))
        statements.push_back (gsi_stmt (at));
    }
  if (phis.empty () && !in_memory)
    return;

  splitter parts;
  for (gphi *phi : phis)
    parts.split_phi (phi);
  for (gimple *stmt : statements)
    parts.split_statement (stmt, in_memory);
  parts.finish ();
}
