/* Keep in-order loops fast.  If each access of an innermost loop advances by
   a fixed step, and its window holds both its first and its last address,
   then every test in the loop would pass, and a copy without them runs.

       if (n >= 4 && <a[0] or a[n - 1] is outside the window>)
         ncx_touch_walk (...);
       if (n >= 4 && <a[0] is outside the window>)
         ncx_touch (...);
       if (n < 4 || <a[0] or a[n - 1] is outside the window>)
         <the loop with its tests>;
       else
         <the loop as written>;

   The first call fetches all that the access needs, and the second is the
   first iteration's, made early.  On threads, such a
   loop gets no tests at all: it tells the queue on entry what it will touch.
 */

#include "gcc/hooks/hooks.h"

/* Shorter loops do not repay the extra tests, nor longer ones the code.  */
static const int min_trips = 4;
static const unsigned max_statements = 400, max_announced_walks = 8;
static const unsigned max_unrolled_trips = 16, max_brief_trips = 1 << 22;

struct walk
{
  ncx_hooked_access access;
  affine_iv address;
};

struct candidate
{
  class loop *loop;
  tree_niter_desc trips;
  std::vector<walk> walks;
  tree needs_hooks; /* Computed before the loop.  */
};

bool
ncx_hook_may_shut_windows (gimple *statement)
{
  if (gimple_code (statement) == GIMPLE_ASM)
    return true;

  gcall *call = dyn_cast<gcall *> (statement);
  return call && ncx_hook_call_has_hooks (call);
}

static std::vector<gimple *>
list_body (class loop *loop)
{
  basic_block *blocks = get_loop_body_in_dom_order (loop);
  std::vector<gimple *> body;

  for (unsigned i = 0; i < loop->num_nodes; i++)
    for (auto at = gsi_start_bb (blocks[i]); !gsi_end_p (at); gsi_next (&at))
      if (!is_gimple_debug (gsi_stmt (at)))
        body.push_back (gsi_stmt (at));
  free (blocks);
  return body;
}

static bool
is_simple (const std::vector<gimple *> &body)
{
  return body.size () <= max_statements
         && std::none_of (body.begin (), body.end (),
                          ncx_hook_may_shut_windows);
}

static void
hoist_invariants ()
{
  for (class loop *loop : loops_list (cfun, LI_ONLY_INNERMOST))
    {
      std::vector<gimple *> body = list_body (loop);
      if (is_simple (body))
        ncx_hook_hoist_invariants (loop, body);
    }
  ncx_hook_repair_ssa ();
}

static bool
analyse (candidate &found)
{
  class loop *loop = found.loop;
  edge exit = single_exit (loop);

  if (!exit || !is_simple (list_body (loop)) || !can_duplicate_loop_p (loop)
      || !number_of_iterations_exit (loop, exit, &found.trips, false))
    return false;
  for (walk &each : found.walks)
    if (!simple_iv (loop, loop, each.access.address, &each.address, true))
      return false;
  return true;
}

/* EXPRESSION as an unsigned word, computed before AT.  */

static tree
word_value (gimple *at, tree expression)
{
  return ncx_hook_value (at, fold_convert (pointer_sized_int_node,
                                           rewrite_to_non_trapping_overflow (
                                               unshare_expr (expression))));
}

static tree
either (tree first, tree second)
{
  return build2 (BIT_IOR_EXPR, boolean_type_node, first, second);
}

static bool
follows_exit_test (class loop *loop, const walk &each)
{
  basic_block block = gimple_bb (each.access.statement);
  basic_block test = single_exit (loop)->src;

  return block != test && dominated_by_p (CDI_DOMINATORS, block, test);
}

/* The latch runs TRIPS times, and what precedes the exit test once more.  */

static tree
last_address (gimple *at, class loop *loop, const walk &each, tree trips)
{
  tree word = pointer_sized_int_node;

  if (follows_exit_test (loop, each))
    trips = fold_build2 (MINUS_EXPR, word, trips, build_one_cst (word));
  return fold_build2 (PLUS_EXPR, word, word_value (at, each.address.base),
                      fold_build2 (MULT_EXPR, word, trips,
                                   word_value (at, each.address.step)));
}

static bool
is_in_every_trip (const candidate &found, const walk &each)
{
  return dominated_by_p (CDI_DOMINATORS, found.loop->latch,
                         gimple_bb (each.access.statement));
}

/* A call, to be made before AT, that tells of EACH in TRIPS of the latch.  */

static gcall *
walk_call (gimple *at, tree callee, class loop *loop, const walk &each,
           tree trips, bool write)
{
  tree word = pointer_sized_int_node;
  tree count
      = fold_build2 (PLUS_EXPR, word, trips,
                     build_int_cst (word, !follows_exit_test (loop, each)));
  auto as = [at] (tree type, tree value) {
    return ncx_hook_value (at, fold_convert (type, word_value (at, value)));
  };

  return gimple_build_call (callee, 5, as (ptr_type_node, each.address.base),
                            each.access.size,
                            as (long_integer_type_node, each.address.step),
                            as (size_type_node, count),
                            constant_boolean_node (write, boolean_type_node));
}

/* Does ACCESS set every bit of its bytes?  */

static bool
is_whole_store (const ncx_hooked_access &access)
{
  if (!access.write || !gimple_assign_single_p (access.statement))
    return false;

  tree place = gimple_assign_lhs (access.statement);
  return is_gimple_reg_type (TREE_TYPE (place))
         && !contains_bitfld_component_ref_p (place)
         && TREE_CODE (place) != BIT_FIELD_REF
         && tree_to_uhwi (access.size) <= UNITS_PER_WORD;
}

/* Tell ranks, before AT, of the walks that may leave their windows.  Stores
   come last, and count as such only if all reads have been told of.  */

static void
announce_to_ranks (ncx_hooks &hooks, const candidate &found, gimple *at,
                   tree trips, tree guard)
{
  bool knows_reads = std::all_of (
      found.walks.begin (), found.walks.end (), [&] (const walk &each) {
        return each.access.write || is_in_every_trip (found, each);
      });

  for (bool stores : { false, true })
    for (const walk &each : found.walks)
      if (is_in_every_trip (found, each)
          && stores == (knows_reads && is_whole_store (each.access)))
        {
          tree window = each.access.window;
          tree misses = either (
              ncx_hook_misses (window, word_value (at, each.address.base)),
              ncx_hook_misses (
                  window, ncx_hook_value (at, last_address (at, found.loop,
                                                            each, trips))));
          tree test = ncx_hook_value (
              at, build2 (BIT_AND_EXPR, boolean_type_node, misses, guard));
          hooks.calls.push_back (
              { at, test,
                walk_call (at, ncx_hook_unescaping (NCX_RT_TOUCH_WALK, ". X "),
                           found.loop, each, trips, stores) });
        }
}

/* Open, before AT, the windows of the accesses that every iteration makes.  */

static void
prime (ncx_hooks &hooks, const candidate &found, gimple *at, tree guard)
{
  for (const walk &each : found.walks)
    if (is_in_every_trip (found, each))
      {
        ncx_hooked_access first = each.access;
        first.statement = at;
        first.guard = guard;
        first.address = ncx_hook_value (
            at,
            fold_convert (ptr_type_node, word_value (at, each.address.base)));
        hooks.accesses.push_back (first);
      }
}

static void
compute_test (ncx_hooks &hooks, candidate &found)
{
  location_t location = gimple_location (found.walks[0].access.statement);
  gimple *announcing = ncx_hook_point_before (found.loop, location);
  gimple *priming = ncx_hook_point_before (found.loop, location);
  gimple *testing = ncx_hook_point_before (found.loop, location);
  tree trips = word_value (announcing, found.trips.niter);
  tree test = ncx_hook_value (
      announcing,
      either (fold_convert (boolean_type_node, found.trips.may_be_zero),
              build2 (LT_EXPR, boolean_type_node, trips,
                      build_int_cst (pointer_sized_int_node, min_trips))));
  tree is_long = ncx_hook_value (announcing, invert_truthvalue (test));

  if (found.walks.size () <= max_announced_walks)
    announce_to_ranks (hooks, found, announcing, trips, is_long);
  prime (hooks, found, priming, is_long);
  for (const walk &each : found.walks)
    for (tree address : { word_value (testing, each.address.base),
                          last_address (testing, found.loop, each, trips) })
      test = ncx_hook_value (
          testing,
          either (test, ncx_hook_misses (each.access.window, address)));
  found.needs_hooks = test;
}

/* The hooks name the original's statements, so the copy gets none.  */

static void
version (const candidate &found)
{
  profile_probability rarely = profile_probability::unlikely ();
  tree test = build2 (NE_EXPR, boolean_type_node, found.needs_hooks,
                      boolean_false_node);

  initialize_original_copy_tables ();
  loop_version (found.loop, test, NULL, rarely, rarely.invert (), rarely,
                rarely.invert (), true);
  free_original_copy_tables ();
}

static std::vector<candidate>
find_candidates (const ncx_hooks &hooks)
{
  std::map<int, candidate> by_loop;
  std::vector<candidate> found;

  for (const ncx_hooked_access &access : hooks.accesses)
    {
      class loop *loop = gimple_bb (access.statement)->loop_father;
      if (loop_outer (loop) && !loop->inner && access.is_tested)
        {
          by_loop[loop->num].loop = loop;
          by_loop[loop->num].walks.push_back ({ access, {} });
        }
    }
  for (auto &entry : by_loop)
    if (analyse (entry.second))
      found.push_back (entry.second);
  return found;
}

static bool
may_version (const ncx_hooks &hooks)
{
  return !hooks.accesses.empty () && optimize && !optimize_size
         && !optimize_debug && !cfun->calls_setjmp
         && !cfun->has_nonlocal_label;
}

/* GCC needs to see a constant number of trips to unroll a loop or, at -O2, to
   vectorise it.  */

static bool
has_brief_constant_trips (class loop *loop)
{
  tree trips = number_of_latch_executions (loop);

  return tree_fits_uhwi_p (trips)
         && tree_to_uhwi (trips)
                <= (loop->inner ? max_unrolled_trips : max_brief_trips);
}

std::set<class loop *>
ncx_hook_find_brief_loops (const ncx_hooks &hooks)
{
  std::set<class loop *> brief;

  loop_optimizer_init (LOOPS_NORMAL | LOOPS_HAVE_RECORDED_EXITS);
  if (may_version (hooks))
    hoist_invariants ();
  scev_initialize ();
  for (const candidate &found : find_candidates (hooks))
    brief.insert (found.loop);
  for (class loop *loop : loops_list (cfun, 0))
    if (has_brief_constant_trips (loop))
      brief.insert (loop);
  scev_finalize ();
  free_numbers_of_iterations_estimates (cfun);
  loop_optimizer_finalize ();
  return brief;
}

void
ncx_hook_version_loops (ncx_hooks &hooks)
{
  if (!may_version (hooks))
    return;

  loop_optimizer_init (LOOPS_NORMAL | LOOPS_HAVE_RECORDED_EXITS);
  rewrite_into_loop_closed_ssa (NULL, TODO_update_ssa);
  scev_initialize ();
  std::vector<candidate> candidates = find_candidates (hooks);
  for (candidate &found : candidates)
    compute_test (hooks, found);
  scev_finalize ();
  ncx_hook_repair_ssa ();

  for (const candidate &found : candidates)
    {
      version (found);
      update_ssa (TODO_update_ssa);
    }
  free_numbers_of_iterations_estimates (cfun);
  loop_optimizer_finalize ();
}

/* The calls for FOUND.  What precedes the exit test runs once more than the
   latch.  */

static std::vector<ncx_guarded_call>
announce (const candidate &found)
{
  tree word = pointer_sized_int_node;
  gimple *at = ncx_hook_point_before (
      found.loop, gimple_location (found.walks[0].access.statement));
  tree is_entered
      = ncx_hook_value (at, invert_truthvalue (fold_convert (
                                boolean_type_node, found.trips.may_be_zero)));
  tree trips = ncx_hook_value (
      at, fold_build2 (MULT_EXPR, word, word_value (at, found.trips.niter),
                       fold_convert (word, is_entered)));
  tree is_waiting = ncx_hook_value (at, ncx_hook_is_waiting ());
  std::vector<ncx_guarded_call> calls;
  for (const walk &each : found.walks)
    calls.push_back (
        { at, is_waiting,
          walk_call (at, ncx_runtime_decl (NCX_RT_TOUCH_WALK), found.loop,
                     each, trips, each.access.write) });
  return calls;
}

std::map<class loop *, ncx_announcement>
ncx_hook_announce_loops (const std::vector<class loop *> &loops)
{
  std::map<class loop *, ncx_announcement> announced;
  if (loops.empty ())
    return announced;

  ncx_hooks unused;
  for (class loop *loop : loops)
    for (gimple *statement : list_body (loop))
      ncx_hook_operands (unused, statement);
  calculate_dominance_info (CDI_DOMINATORS);
  record_loop_exits ();
  scev_initialize ();
  for (const candidate &found : find_candidates (unused))
    announced[found.loop] = { single_exit (found.loop), announce (found) };
  scev_finalize ();
  free_numbers_of_iterations_estimates (cfun);
  release_recorded_exits (cfun);
  return announced;
}
