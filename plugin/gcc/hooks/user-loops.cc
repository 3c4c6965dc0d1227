/* Let the runtime turn a launch off, time the loop behind it, and tell in
   which loop the program is.  Then give the loops a copy without any of it.

   Tests: testsuite/ncx.dg/governor.  */

#include "gcc/hooks/user-loops.h"

#include "ncx-abi-launch.h"
#include "gcc/effort.h"
#include "gcc/emitting/inserter.h"
#include "gcc/reading/reader.h"
#include "gcc/emitting/block-writer.h"
#include "gcc/hooks/unswitch.h"
#include "gcc/runtime-decls.h"

namespace
{

/* Writes in a new block on an edge.  */
class edge_writer : public ncx_inserter
{
public:
  edge_writer (edge where, location_t location)
      : ncx_inserter (split_edge (where), location, true)
  {
  }

  void skip_while_resting (const ncx_launch &launch, edge skipping);
  gcond *end_timing (const ncx_launch &launch);
  gimple *name_loop (tree name);
};

/* SKIPPING is another edge that goes round the launch.  */

void
edge_writer::skip_while_resting (const ncx_launch &launch, edge skipping)
{
  tree place
      = ncx_state_word (launch.state, offsetof (ncx_launch_state, rest));
  tree rest = compute (place);
  basic_block resting = split_edge (skipping);
  basic_block join = split_edge (single_succ_edge (resting));
  redirect_edge_and_branch (single_pred_edge (resting), join);
  require (LE_EXPR, rest, launch.work, resting);
  m_block = resting;
  store (unshare_expr (place), ncx_long_tree (MINUS_EXPR, rest, launch.work));
}

gcond *
edge_writer::end_timing (const ncx_launch &launch)
{
  basic_block join = split_edge (single_succ_edge (m_block));
  tree start = compute (
      ncx_state_word (launch.state, offsetof (ncx_launch_state, loop_start)));
  gcond *test = require (NE_EXPR, start, ncx_long_tree (0), join);
  add (gimple_build_predict (PRED_COLD_LABEL, NOT_TAKEN));
  add (gimple_build_call (ncx_runtime_decl (NCX_RT_NEST_END), 1,
                          compute (ncx_take_address (launch.state))));
  return test;
}

/* The store is volatile, since nothing in the program reads it.  */

gimple *
edge_writer::name_loop (tree name)
{
  tree place = build_simple_mem_ref (
      build_fold_addr_expr (ncx_runtime_decl (NCX_RT_CURRENT_LOOP)));
  TREE_THIS_VOLATILE (place) = TREE_SIDE_EFFECTS (place) = true;
  store (place, name);
  return last_nondebug_stmt (m_block);
}

edge
successor (gcond *test, bool outcome)
{
  edge yes, no;
  extract_true_false_edges_from_block (gimple_bb (test), &yes, &no);
  return outcome ? yes : no;
}

std::vector<edge>
exits_of (const class loop *loop)
{
  std::vector<edge> exits;
  for (edge e : get_loop_exit_edges (loop))
    if (!(e->flags & EDGE_COMPLEX))
      exits.push_back (e);
  return exits;
}

void
govern (const ncx_launch &launch, ncx_additions &added)
{
  location_t location = gimple_location (launch.call);
  edge_writer (successor (launch.floor_test, true), location)
      .skip_while_resting (launch, successor (launch.floor_test, false));
  for (edge exit : exits_of (launch.loop))
    added.tests.push_back (edge_writer (exit, location).end_timing (launch));
}

/* The address of a new struct ncx_loop_name.  */

tree
name_of (const ncx_place &place)
{
  ncx_loop_name head = { place.line };
  std::string bytes (reinterpret_cast<const char *> (&head), sizeof head);
  bytes += place.file ? place.file : "";
  return ncx_take_address (
      ncx_static_bytes ("ncx_nest", bytes.c_str (), bytes.size () + 1));
}

/* Names the loops whose time the profile shows.  A loop within another has a
   name of its own only if the outer one is there to drive launches, as a time
   loop is.  So none is stored in the depths of sequential code.  */
class namer
{
public:
  explicit namer (ncx_additions &added);
  void visit (const ncx_decision *decision);

private:
  bool wants_name (const ncx_decision *decision) const;

  ncx_additions &m_added;
  std::map<const class loop *, const ncx_launch *> m_launches;
  std::set<const class loop *> m_drivers; /* Not launched themselves.  */
  std::map<const class loop *, tree> m_names;
};

namer::namer (ncx_additions &added) : m_added (added)
{
  for (const ncx_launch &launch : added.launches)
    m_launches[launch.loop] = &launch;
  for (const ncx_launch &launch : added.launches)
    for (class loop *loop = launch.loop; (loop = loop_outer (loop));)
      if (!m_launches.count (loop))
        m_drivers.insert (loop);
}

/* --ncx-auto covers every loop of a program, most of them brief.  */

bool
namer::wants_name (const ncx_decision *decision) const
{
  const ncx_loop *loop = decision->loop;
  class loop *native = static_cast<class loop *> (loop->native);
  if (decision->is_short)
    return false;
  if (loop->parent->is_requested)
    return m_names.count (loop_outer (native))
           && m_drivers.count (loop_outer (native));
  return !loop->is_automatic || native->inner || m_launches.count (native);
}

/* Outer loops come first, so where one edge leaves two loops the outer one has
   the last word.  Calls too small to launch count for the loop around them. */

void
namer::visit (const ncx_decision *decision)
{
  if (!wants_name (decision))
    return;
  class loop *loop = static_cast<class loop *> (decision->loop->native);
  location_t location = decision->loop->place.native;
  tree name = m_names[loop] = name_of (decision->loop->place);
  auto outer = m_names.find (loop_outer (loop));
  auto launch = m_launches.find (loop);
  gcond *floor_test = outer != m_names.end () && launch != m_launches.end ()
                          ? launch->second->floor_test
                          : nullptr;

  edge_writer entry (floor_test ? successor (floor_test, true)
                                : loop_preheader_edge (loop),
                     location);
  tree before = outer != m_names.end ()
                    ? outer->second
                    : entry.compute (ncx_runtime_decl (NCX_RT_CURRENT_LOOP));
  m_added.stores.push_back (entry.name_loop (name));
  for (edge exit : exits_of (loop))
    m_added.stores.push_back (edge_writer (exit, location).name_loop (before));
}

} // namespace

void
ncx_user_loops_finish (const ncx_decisions &decisions)
{
  ncx_additions added = { ncx_launches_take (), {}, {} };
  free_dominance_info (CDI_DOMINATORS);
  calculate_dominance_info (CDI_DOMINATORS);
  for (const ncx_launch &launch : added.launches)
    if (launch.state && launch.floor_test)
      govern (launch, added);

  namer names (added);
  NCX_FOR_EACH (decision, decisions.all)
    names.visit (decision);
  free_dominance_info (CDI_DOMINATORS);
  ncx_unswitch_loops (added);
  ncx_effort_limit ();
}
