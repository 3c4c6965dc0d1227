/* Warning of loops that are data races under OpenMP.

   Only a proof counts, given that the loops have a few iterations.  So this
   looks at the accesses that every iteration makes, up to the first thing that
   could make a thread wait or leave.  It wants a store, and an access to the
   same shared place in another iteration:

       #pragma omp parallel for
       for (i = 0; i < n; i++)
         {
           t = a[i];         // if t is shared: in all iterations
           a[i + 1] = t;     // and a[i] of the next iteration
         }

   A `for' that is not inside its `parallel' in the source is left alone, since
   what is private there is not known.  */

#include "gcc/directives/openmp/openmp.h"

#include "gcc/directives/statement-shape.h"
#include "gcc/directives/openmp/subscripts.h"

namespace
{

std::map<tree, ncx_openmp_construct> constructs;
std::vector<tree> teams;
std::set<int> threadprivates; /* By DECL_UID.  */

/* A loop of unknown length is taken to have so many iterations.  */
const int assumed_iterations = 8;
/* Each store is compared with each access.  */
const size_t most_accesses = 500;

struct access
{
  tree place;
  bool is_store;
  location_t where;
};

/* The values of a counter are STEP apart, and fill at least LENGTH.  */
struct range
{
  HOST_WIDE_INT step, length;
};

bool
is_step (tree_code code)
{
  return code == PREINCREMENT_EXPR || code == POSTINCREMENT_EXPR
         || code == PREDECREMENT_EXPR || code == POSTDECREMENT_EXPR;
}

/* Call VISIT on each node of ROOT.  It says whether to go into that node.  */

void
walk (tree root, std::function<bool (tree)> visit)
{
  walk_tree_without_duplicates (
      &root,
      [] (tree *node, int *descends, void *data) {
        *descends = (*static_cast<decltype (visit) *> (data)) (*node);
        return NULL_TREE;
      },
      &visit);
}

/* The variable that LOOP steps by a constant, or NULL_TREE; and *STEP.  */

tree
counter_of (tree loop, HOST_WIDE_INT *step)
{
  tree change = FOR_EXPR (loop) ? expr_last (FOR_EXPR (loop)) : NULL_TREE;
  if (!change
      || (!is_step (TREE_CODE (change)) && TREE_CODE (change) != MODIFY_EXPR))
    return NULL_TREE;
  tree counter = TREE_OPERAND (change, 0), amount = TREE_OPERAND (change, 1);
  if (TREE_CODE (change) == MODIFY_EXPR)
    {
      if ((TREE_CODE (amount) != PLUS_EXPR && TREE_CODE (amount) != MINUS_EXPR)
          || TREE_OPERAND (amount, 0) != counter)
        return NULL_TREE;
      amount = TREE_OPERAND (amount, 1);
    }
  if (!DECL_P (counter) || !cst_and_fits_in_hwi (amount)
      || integer_zerop (amount))
    return NULL_TREE;
  *step = int_cst_value (amount);
  return counter;
}

/* The search for a race in one shared loop.  */

class race_finder
{
public:
  explicit race_finder (std::set<tree> privates)
      : m_privates (std::move (privates))
  {
    m_scope.is_fixed = [this] (tree variable) { return is_fixed (variable); };
  }

  void check (tree statement, tree loop, int depth);

private:
  bool is_shared (tree variable) const;
  bool is_fixed (tree variable) const;
  bool is_invariant (tree expression) const;
  void find_assigned (tree loop);
  void note_start (tree node);
  bool collect (tree node, location_t where, bool is_store = false);
  bool add_counter (tree loop, tree counter, HOST_WIDE_INT step);
  bool collect_loop (tree loop);
  bool skip (tree node);
  bool conflict (const access &store, const access &other) const;

  std::set<tree> m_privates, m_assigned;
  std::map<tree, tree> m_starts;  /* The last value assigned to a variable.  */
  std::map<tree, range> m_ranges; /* By counter.  */
  ncx_access_scope m_scope;
  tree m_counter = NULL_TREE;
  std::vector<access> m_accesses;
};

bool
race_finder::is_shared (tree variable) const
{
  return (TREE_CODE (variable) == PARM_DECL
          || (VAR_P (variable) && !DECL_THREAD_LOCAL_P (variable)
              && !DECL_ARTIFICIAL (variable)))
         && !m_privates.count (variable)
         && !threadprivates.count (DECL_UID (variable));
}

/* An array stands for its address, and any other variable for its value.  */

bool
race_finder::is_fixed (tree variable) const
{
  return is_shared (variable) && !m_assigned.count (variable);
}

bool
race_finder::is_invariant (tree expression) const
{
  ncx_shifts shifts;
  return expression
         && ncx_accesses_coincide (m_scope, expression, expression, &shifts)
         && shifts.empty ();
}

void
race_finder::find_assigned (tree loop)
{
  walk (loop, [this] (tree node) {
    if (TREE_CODE (node) == MODIFY_EXPR || is_step (TREE_CODE (node)))
      m_assigned.insert (TREE_OPERAND (node, 0));
    return true;
  });
}

void
race_finder::note_start (tree node)
{
  if (TREE_CODE (node) == MODIFY_EXPR)
    m_starts[TREE_OPERAND (node, 0)] = TREE_OPERAND (node, 1);
  else if (TREE_CODE (node) == DECL_EXPR && VAR_P (DECL_EXPR_DECL (node)))
    m_starts[DECL_EXPR_DECL (node)] = DECL_INITIAL (DECL_EXPR_DECL (node));
}

/* Pass over NODE, which may not run.  False if it may keep what follows from
   running at once with other iterations.  */

bool
race_finder::skip (tree node)
{
  bool goes_on = true;
  walk (node, [&] (tree inner) {
    tree_code code = TREE_CODE (inner);
    tree callee = code == CALL_EXPR ? get_callee_fndecl (inner) : NULL_TREE;
    goes_on &= code != GOTO_EXPR && code != CONTINUE_STMT && code != BREAK_STMT
               && code != RETURN_EXPR && code != WHILE_STMT && code != DO_STMT
               && code != ASM_EXPR
               && (code != CALL_EXPR
                   || (callee && fndecl_built_in_p (callee, BUILT_IN_NORMAL)
                       && !startswith (IDENTIFIER_POINTER (DECL_NAME (callee)),
                                       "__")));
    return goes_on;
  });
  return goes_on;
}

/* Let LOOP's COUNTER stand in subscripts.  False if the loop is too short for
   anything to be proved.  */

bool
race_finder::add_counter (tree loop, tree counter, HOST_WIDE_INT step)
{
  tree start = m_starts[counter], test = FOR_COND (loop);
  tree end = test && COMPARISON_CLASS_P (test) ? TREE_OPERAND (test, 1) : NULL;
  HOST_WIDE_INT length = assumed_iterations * abs_hwi (step);
  if (start && end && cst_and_fits_in_hwi (start) && cst_and_fits_in_hwi (end))
    length = abs_hwi (int_cst_value (end) - int_cst_value (start));
  m_scope.counters.insert (counter);
  m_ranges[counter] = { step, length };
  return length > abs_hwi (step);
}

/* An inner loop's counter may stand in a subscript if it has the same range in
   every iteration of the shared loop.  With any other range it may be empty.
 */

bool
race_finder::collect_loop (tree loop)
{
  HOST_WIDE_INT step;
  tree counter = counter_of (loop, &step), test = FOR_COND (loop);
  if (!counter || !test || !COMPARISON_CLASS_P (test)
      || !is_invariant (m_starts[counter])
      || !(is_invariant (TREE_OPERAND (test, 0))
           || is_invariant (TREE_OPERAND (test, 1)))
      || !add_counter (loop, counter, step))
    return skip (loop);
  return collect (FOR_BODY (loop), EXPR_LOCATION (loop));
}

/* List the accesses that NODE surely makes.  False if the list must end.  */

bool
race_finder::collect (tree node, location_t where, bool is_store)
{
  if (!node)
    return true;
  if (constructs.count (node))
    return skip (node) && !constructs[node].starts_team;
  tree_code code = TREE_CODE (node);
  where = EXPR_LOC_OR_LOC (node, where);
  if ((DECL_P (node) || REFERENCE_CLASS_P (node))
      && !TYPE_ATOMIC (TREE_TYPE (node))
      && TREE_CODE (TREE_TYPE (node)) != ARRAY_TYPE
      && (is_store || !AGGREGATE_TYPE_P (TREE_TYPE (node))))
    m_accesses.push_back ({ node, is_store, where });

  note_start (node);
  switch (code)
    {
    case STATEMENT_LIST:
      for (tree statement : tsi_range (node))
        if (!collect (statement, where) || m_accesses.size () > most_accesses)
          return false;
      return true;
    case BIND_EXPR:
      return collect (BIND_EXPR_BODY (node), where);
    case DECL_EXPR:
      node = DECL_EXPR_DECL (node);
      return !VAR_P (node) || TREE_STATIC (node)
             || collect (DECL_INITIAL (node), where);
    case FOR_STMT:
      return collect_loop (node);
    case COND_EXPR:
    case TRUTH_ANDIF_EXPR:
    case TRUTH_ORIF_EXPR:
    case SWITCH_STMT:
      return collect (TREE_OPERAND (node, 0), where) && skip (node);
    case MODIFY_EXPR:
      return collect (TREE_OPERAND (node, 1), where)
             && collect (TREE_OPERAND (node, 0), where, true);
    case ADDR_EXPR:
      return skip (node);
    default:
      if (is_step (code))
        return collect (TREE_OPERAND (node, 0), where, true);
      if (!EXPR_P (node) || !skip (node))
        return !EXPR_P (node);
      for (int i = 0; i < TREE_OPERAND_LENGTH (node); i++)
        collect (TREE_OPERAND (node, i), where);
      return true;
    }
}

bool
race_finder::conflict (const access &store, const access &other) const
{
  if (DECL_P (store.place))
    return store.place == other.place && is_shared (store.place);
  ncx_shifts shifts;
  if (!ncx_accesses_coincide (m_scope, store.place, other.place, &shifts))
    return false;
  for (auto [counter, shift] : shifts)
    if (const range &range = m_ranges.at (counter);
        shift % range.step || abs_hwi (shift) >= range.length)
      return false;
  return !shifts.count (m_counter) || shifts[m_counter];
}

/* STATEMENT is LOOP with its first clause.  LOOP and the DEPTH - 1 loops
 * inside it have private counters.  */

void
race_finder::check (tree statement, tree loop, int depth)
{
  HOST_WIDE_INT step;
  walk (statement, [&] (tree node) {
    note_start (node);
    return node != loop;
  });
  if (!(m_counter = counter_of (loop, &step))
      || !add_counter (loop, m_counter, step))
    return;
  walk (loop, [&] (tree node) {
    if (TREE_CODE (node) == FOR_STMT && depth-- > 0)
      m_privates.insert (counter_of (node, &step));
    return true;
  });
  find_assigned (loop);
  collect (FOR_BODY (loop), EXPR_LOCATION (loop));

  for (const access &store : m_accesses)
    for (const access &other : m_accesses)
      if (store.is_store && conflict (store, other))
        {
          auto_diagnostic_group group;
          if (warning_at (EXPR_LOCATION (loop), 0,
                          "this loop is a data race under OpenMP"))
            {
              inform (store.where, "one iteration writes %qE", store.place);
              inform (other.where,
                      other.is_store ? "and another writes it as %qE"
                                     : "and another reads it as %qE",
                      other.place);
            }
          return;
        }
}

/* Check the shared loops of the team that runs STATEMENT.  */

void
check_team (tree statement)
{
  const ncx_openmp_construct &team = constructs[statement];
  std::set<tree> privates = team.privates;
  walk (statement, [&] (tree node) {
    if (TREE_CODE (node) == BIND_EXPR)
      for (tree local = BIND_EXPR_VARS (node); local;
           local = DECL_CHAIN (local))
        if (!is_global_var (local))
          privates.insert (local);
    return true;
  });

  walk (statement, [&] (tree node) {
    if (!constructs.count (node))
      return true;
    const ncx_openmp_construct &inner = constructs[node];
    if (inner.is_undecidable || inner.is_protected
        || (inner.starts_team && node != statement))
      return false;
    tree loop = ncx_statement_core (node);
    if (!inner.shares_loop || TREE_CODE (loop) != FOR_STMT)
      return true;
    std::set<tree> all = privates;
    all.insert (inner.privates.begin (), inner.privates.end ());
    race_finder (all).check (node, loop, inner.loop_depth);
    return false;
  });
}

} // namespace

void
ncx_openmp_note_construct (const ncx_openmp_construct &construct,
                           tree statement)
{
  constructs[statement] = construct;
  if (construct.starts_team)
    teams.push_back (statement);
}

void
ncx_openmp_note_threadprivate (tree variable)
{
  threadprivates.insert (DECL_UID (variable));
}

void
ncx_openmp_report_races ()
{
  std::for_each (teams.rbegin (), teams.rend (), check_team);
  teams.clear ();
  constructs.clear ();
}
