/* The time loops of `graph' regions whose graph loops share a layout.  */

#ifndef NCX_GCC_HOOKS_GRAPH_LOOPS_H
#define NCX_GCC_HOOKS_GRAPH_LOOPS_H

#include "gcc/hooks/needs.h"
#include "gcc/hooks/queue.h"
#include "select/layouts.h"

/* Its functions are called in this order.  */
class ncx_time_loops
{
public:
  /* Before any launch is inserted.  */
  explicit ncx_time_loops (const ncx_decisions &decisions);
  /* Offer DECISION's loop if it is a graph loop, outer loops first.  Returns
     whether that ran it, or NULL_TREE.  */
  tree launch (const ncx_decision *decision);
  /* Those of LAUNCHES that are in none of the loops, and so may wait.  */
  ncx_launch_list outside (const ncx_launch_list &launches);
  void hook ();

private:
  /* What a launched loop with no graph loop inside it does to shared memory.
   */
  enum role
  {
    GRAPH_LOOP,
    READER,
    WRITER
  };

  class loop *launched_around (basic_block block) const;
  const char *find_obstacle (class loop *time_loop) const;
  void find_roles (const ncx_decisions &decisions,
                   const ncx_graph_loops &graph_loops);
  void touch_all_before (gimple *statement, bool write);
  void hook_block_move (gcall *call);
  void hook (gimple *statement);
  void add_points (class loop *time_loop);

  std::vector<class loop *> m_loops;
  std::map<const ncx_decision *, const ncx_graph_loop_plan *> m_graph_loops;
  std::map<const ncx_loop *, tree> m_states; /* By time loop.  */
  /* Whether the graph loops just inside each are offered.  */
  std::map<const ncx_graph_loop_plan *, tree> m_offers
      = { { nullptr, boolean_true_node } };
  std::map<class loop *, role> m_roles;
  std::map<const gimple *, role> m_calls; /* Launches, and points like them. */
  std::set<const gimple *> m_exits;
  ncx_hooks m_hooks;
};

#endif
