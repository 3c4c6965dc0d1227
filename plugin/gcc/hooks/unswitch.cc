/* A call in a loop, however rarely it is made, keeps GCC from moving loads and
   stores out of that loop, and from unrolling, jamming or vectorising it.  So
   where it can be told beforehand that no launch in a loop will have work
   enough, and that no hook has anything to do, the loop runs as written:

       for (i...)                        if (m < floor && !ncx_queues_in_use)
         {                                 for (i...)
           if (m >= floor)                   for (j = 0; j < m; j++)
             <launch>;           =>            ...
           for (j...; j < m; j++)        else
             ...                           <the loop on the left>
         }

   The plain copy is right whatever the work turns out to be, since a launch
   may always be left out.  No loop is copied twice.

   Tests: testsuite/ncx.dg/governor/unswitch.c.  */

#include "gcc/hooks/unswitch.h"

#include "options.h"
#include "gcc/emitting/inserter.h"
#include "gcc/hooks/hooks.h"
#include "gcc/runtime-decls.h"
#include "gcc/traversal.h"

namespace
{

bool
is_inside (const gimple *statement, const class loop *loop)
{
  return gimple_bb (statement)
         && flow_bb_inside_loop_p (loop, gimple_bb (statement));
}

/* Is STATEMENT the load with which a hook begins?  */

bool
is_hook (gimple *statement)
{
  return gimple_assign_load_p (statement)
         && gimple_assign_rhs1 (statement)
                == ncx_runtime_decl (NCX_RT_QUEUES_IN_USE);
}

bool
has_hooks (const class loop *loop)
{
  std::vector<gimple *> statements = ncx_loop_statements (loop);
  return std::any_of (statements.begin (), statements.end (), is_hook);
}

/* Finds what the tests in a loop will say, in front of it.  */
class hoister
{
public:
  explicit hoister (class loop *loop) : m_loop (loop) {}

  /* Can TEST be made before the loop?  If so, remember it.  */
  bool add (gcond *test);
  /* Write the tests in the preheader.  Is any true, or is a hook needed?  */
  tree emit ();

private:
  bool may_change (tree place) const;
  bool add_operands (gimple *statement);
  bool add_definition (tree name);
  tree renamed (tree operand) const;

  class loop *m_loop;
  std::vector<gcond *> m_tests;
  std::vector<gimple *> m_definitions; /* Each after those that it uses.  */
  std::map<tree, tree> m_copies;
};

/* The runtime changes nothing that the user's loops do not.  */

bool
hoister::may_change (tree place) const
{
  tree base = get_base_address (place);
  if (DECL_P (base) && DECL_ARTIFICIAL (base) && is_global_var (base))
    return false;
  for (gimple *statement : ncx_loop_statements (m_loop))
    if (gimple_vdef (statement)
        && !(is_gimple_call (statement)
             && ncx_is_runtime_decl (gimple_call_fndecl (statement)))
        && stmt_may_clobber_ref_p (statement, place))
      return true;
  return false;
}

bool
hoister::add_operands (gimple *statement)
{
  tree name;
  ssa_op_iter each;
  FOR_EACH_SSA_TREE_OPERAND (name, statement, each, SSA_OP_USE)
    if (!add_definition (name))
      return false;
  return true;
}

bool
hoister::add_definition (tree name)
{
  gimple *statement = SSA_NAME_DEF_STMT (name);
  if (!is_inside (statement, m_loop) || m_copies.count (name))
    return !SSA_NAME_OCCURS_IN_ABNORMAL_PHI (name);
  if (!is_gimple_assign (statement) || gimple_has_volatile_ops (statement)
      || gimple_could_trap_p (statement)
      || (gimple_assign_load_p (statement)
          && may_change (gimple_assign_rhs1 (statement)))
      || !add_operands (statement))
    return false;
  m_copies[name] = NULL_TREE;
  m_definitions.push_back (statement);
  return true;
}

bool
hoister::add (gcond *test)
{
  m_tests.push_back (test);
  return add_operands (test);
}

tree
hoister::renamed (tree operand) const
{
  auto found = m_copies.find (operand);
  return found == m_copies.end () ? operand : found->second;
}

/* The loop might never have reached this arithmetic, so it must not count on
   being free of overflow.  */

tree
hoister::emit ()
{
  gimple *point = ncx_hook_point_before (m_loop, UNKNOWN_LOCATION);
  gimple_stmt_iterator at = gsi_for_stmt (point);
  for (gimple *original : m_definitions)
    {
      gimple *copy = gimple_copy (original);
      tree name = gimple_assign_lhs (original);
      gimple_assign_set_lhs (copy, m_copies[name]
                                   = make_ssa_name (TREE_TYPE (name)));
      gimple_set_vuse (copy, NULL_TREE);
      suppress_warning (copy);
      gsi_insert_before (&at, copy, GSI_SAME_STMT);

      use_operand_p use;
      ssa_op_iter each;
      FOR_EACH_SSA_USE_OPERAND (use, copy, each, SSA_OP_USE)
        SET_USE (use, renamed (USE_FROM_PTR (use)));
      if (INTEGRAL_TYPE_P (TREE_TYPE (name))
          && TYPE_OVERFLOW_UNDEFINED (TREE_TYPE (name))
          && arith_code_with_undefined_signed_overflow (
              gimple_assign_rhs_code (copy)))
        {
          gimple_stmt_iterator old = gsi_for_stmt (copy);
          gsi_remove (&old, false);
          gsi_insert_seq_before (&at, rewrite_to_defined_overflow (copy),
                                 GSI_SAME_STMT);
        }
    }

  tree any = has_hooks (m_loop) ? ncx_hook_is_waiting () : boolean_false_node;
  for (gcond *test : m_tests)
    any = build2 (BIT_IOR_EXPR, boolean_type_node, any,
                  build2 (gimple_cond_code (test), boolean_type_node,
                          renamed (gimple_cond_lhs (test)),
                          renamed (gimple_cond_rhs (test))));
  return ncx_hook_value (point, any);
}

class unswitcher
{
public:
  explicit unswitcher (const ncx_additions &added) : m_added (added) {}
  void run ();

private:
  std::vector<const ncx_launch *> launches_in (const class loop *loop) const;
  bool has_hooked_part (const class loop *loop) const;
  bool gains (class loop *loop) const;
  void choose (class loop *outer);
  void make_plain (const class loop *loop) const;

  const ncx_additions &m_added;
  std::vector<std::pair<class loop *, tree>> m_chosen; /* With their tests. */
};

std::vector<const ncx_launch *>
unswitcher::launches_in (const class loop *loop) const
{
  std::vector<const ncx_launch *> found;
  for (const ncx_launch &launch : m_added.launches)
    if (flow_loop_nested_p (loop, launch.loop))
      found.push_back (&launch);
  return found;
}

/* Is there an inner loop with hooks, which needs a copy of its own for when
   the launches beside it are made?  */

bool
unswitcher::has_hooked_part (const class loop *loop) const
{
  for (class loop *inner = loop->inner; inner; inner = inner->next)
    if (launches_in (inner).empty () ? has_hooks (inner)
                                     : has_hooked_part (inner))
      return true;
  return false;
}

/* A copy is worth its code if the launches are of innermost loops, beside
   which their tests count, and are in one place, so that they are likely to be
   small together.  */

bool
unswitcher::gains (class loop *loop) const
{
  std::vector<const ncx_launch *> launches = launches_in (loop);
  if (launches.empty ())
    return has_hooks (loop);
  /* Ranks must all make the same calls, and only they can tell that they do.
   */
  if (ncx_options.target.is_distributed)
    return false;
  for (const ncx_launch *launch : launches)
    if (!launch->floor_test || launch->loop->inner
        || loop_outer (launch->loop) != loop_outer (launches[0]->loop))
      return false;
  return !has_hooked_part (loop);
}

bool
can_copy (const class loop *loop)
{
  for (basic_block block : ncx_loop_blocks (loop))
    if (bb_has_abnormal_pred (block)
        || has_abnormal_or_eh_outgoing_edge_p (block))
      return false;
  return can_duplicate_loop_p (loop);
}

/* Choose the outermost loops within OUTER that can have a plain copy.  */

void
unswitcher::choose (class loop *outer)
{
  for (class loop *loop = outer->inner; loop; loop = loop->next)
    {
      hoister tests (loop);
      bool is_chosen = gains (loop) && can_copy (loop);
      for (const ncx_launch *launch : launches_in (loop))
        is_chosen = is_chosen && tests.add (launch->floor_test);
      if (is_chosen)
        m_chosen.emplace_back (loop, tests.emit ());
      else
        choose (loop);
    }
}

/* Fold what was added to LOOP.  GCC then removes the code behind it.  */

void
unswitcher::make_plain (const class loop *loop) const
{
  std::vector<gcond *> tests = m_added.tests;
  for (const ncx_launch *launch : launches_in (loop))
    tests.push_back (launch->floor_test);
  for (gcond *test : tests)
    if (is_inside (test, loop))
      {
        gimple_cond_make_false (test);
        update_stmt (test);
      }
  for (gimple *statement : ncx_loop_statements (loop))
    if (is_hook (statement))
      {
        gimple_assign_set_rhs1 (statement, integer_zero_node);
        update_stmt (statement);
      }
  for (gimple *store : m_added.stores)
    if (is_inside (store, loop))
      {
        gimple_stmt_iterator at = gsi_for_stmt (store);
        unlink_stmt_vdef (store);
        gsi_remove (&at, true);
        release_defs (store);
      }
}

/* A short loop that straddles two cache lines can take twice as long, and the
   added code moves every loop from where gcc would have put it.  */

void
align_loop_heads ()
{
  if (optimize < 2 || global_options_set.x_flag_align_loops
      || global_options_set.x_str_align_loops)
    return;
  gcc_options options = global_options;
  options.x_str_align_loops = "32";
  DECL_FUNCTION_SPECIFIC_OPTIMIZATION (current_function_decl)
      = build_optimization_node (&options, &global_options_set);
}

/* loop_version leaves the original statements in the loop that runs if its
   condition holds.  */

void
unswitcher::run ()
{
  ncx_hook_repair_ssa ();
  calculate_dominance_info (CDI_DOMINATORS);
  choose (current_loops->tree_root);
  if (m_chosen.empty ())
    return;

  align_loop_heads ();
  profile_probability even = profile_probability::even ();
  std::vector<class loop *> copied;
  for (const auto &[loop, is_needed] : m_chosen)
    {
      ncx_hook_repair_ssa ();
      initialize_original_copy_tables ();
      if (loop_version (loop,
                        build2 (EQ_EXPR, boolean_type_node, is_needed,
                                boolean_false_node),
                        nullptr, even, even, even, even, true))
        copied.push_back (loop);
      free_original_copy_tables ();
    }
  ncx_hook_repair_ssa ();
  for (class loop *loop : copied)
    make_plain (loop);
}

} // namespace

void
ncx_unswitch_loops (const ncx_additions &added)
{
  if (optimize && !optimize_size && !optimize_debug
      && !added.launches.empty ())
    unswitcher (added).run ();
}
