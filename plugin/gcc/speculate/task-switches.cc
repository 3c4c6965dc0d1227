/* Rewrite a small `switch' in a `tasks' block as a chain of two-way tests.  */

#include "gcc/speculate/task-switches.h"

#include "gcc/emitting/inserter.h"

namespace
{

const unsigned max_labels = 12;

tree
matches (tree index, tree label)
{
  tree low = fold_convert (TREE_TYPE (index), CASE_LOW (label));
  if (!CASE_HIGH (label))
    return build2 (EQ_EXPR, boolean_type_node, index, low);
  tree high = fold_convert (TREE_TYPE (index), CASE_HIGH (label));
  return build2 (BIT_AND_EXPR, boolean_type_node,
                 build2 (GE_EXPR, boolean_type_node, index, low),
                 build2 (LE_EXPR, boolean_type_node, index, high));
}

class chain : ncx_inserter
{
public:
  explicit chain (gswitch *stmt);
  void write ();

private:
  struct arm
  {
    edge way;
    tree condition;
    location_t location;
  };

  void add_test (const arm &taken);

  std::vector<arm> m_arms; /* But for the default.  */
};

chain::chain (gswitch *stmt)
    : ncx_inserter (gimple_bb (stmt), gimple_location (stmt), true)
{
  for (unsigned i = 1; i < gimple_switch_num_labels (stmt); i++)
    {
      tree label = gimple_switch_label (stmt, i);
      tree condition = matches (gimple_switch_index (stmt), label);
      edge way = gimple_switch_edge (cfun, stmt, i);
      auto old = std::find_if (m_arms.begin (), m_arms.end (),
                               [way] (const arm &a) { return a.way == way; });
      if (old != m_arms.end ())
        old->condition = build2 (BIT_IOR_EXPR, boolean_type_node,
                                 old->condition, condition);
      else if (way != gimple_switch_default_edge (cfun, stmt))
        m_arms.push_back (
            { way, condition, EXPR_LOC_OR_LOC (label, m_location) });
    }
}

/* Edges keep their targets, and so their phis.  */

void
chain::add_test (const arm &taken)
{
  m_location = taken.location;
  add (gimple_build_cond (NE_EXPR, compute (taken.condition),
                          boolean_false_node, NULL_TREE, NULL_TREE));
  basic_block rest = create_empty_bb (m_block);
  add_bb_to_loop (rest, m_block->loop_father);
  while (!single_succ_p (m_block))
    redirect_edge_pred (
        EDGE_SUCC (m_block, EDGE_SUCC (m_block, 0) == taken.way), rest);
  taken.way->flags = EDGE_TRUE_VALUE;
  taken.way->probability
      = make_edge (m_block, rest, EDGE_FALSE_VALUE)->probability
      = profile_probability::even ();
  m_block = rest;
}

void
chain::write ()
{
  gimple_stmt_iterator end = gsi_last_bb (m_block);
  gsi_remove (&end, true);
  for (const arm &each : m_arms)
    add_test (each);
  single_succ_edge (m_block)->flags = EDGE_FALLTHRU;
  single_succ_edge (m_block)->probability = profile_probability::always ();
}

} // namespace

void
ncx_tasks_lower_switches (const ncx_region &region)
{
  basic_block first = gimple_bb (region.begin), block;
  FOR_EACH_BB_FN (block, cfun)
    {
      gswitch *stmt = safe_dyn_cast<gswitch *> (last_nondebug_stmt (block));
      bool is_inside
          = (block == first || region.blocks.count (block))
            && std::none_of (region.ends.begin (), region.ends.end (),
                             [block] (const gcall *end) {
                               return gimple_bb (end) == block;
                             });
      if (!stmt || !is_inside || block->loop_father != first->loop_father
          || gimple_switch_num_labels (stmt) > max_labels)
        continue;
      free_dominance_info (CDI_DOMINATORS);
      loops_state_set (LOOPS_NEED_FIXUP);
      chain (stmt).write ();
    }
}
