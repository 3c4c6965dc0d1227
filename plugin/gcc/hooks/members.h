/* The time loops of `graph' regions whose members share a layout.  */

#ifndef NCX_GCC_HOOKS_MEMBERS_H
#define NCX_GCC_HOOKS_MEMBERS_H

#include "gcc/hooks/needs.h"
#include "gcc/hooks/queue.h"

/* Its functions are called in this order.  */
class ncx_time_loops
{
public:
  /* Before any launch is inserted.  */
  explicit ncx_time_loops (const ncx_decisions &decisions);
  /* Offer DECISION's loop if it is a member, outer loops first.  Returns
     whether that ran it, or NULL_TREE.  */
  tree launch (const ncx_decision *decision);
  /* Those of LAUNCHES that are in none of the loops, and so may wait.  */
  ncx_launch_list outside (const ncx_launch_list &launches);
  void hook ();

private:
  /* What a launched loop with no member inside it does to shared memory.  */
  enum role
  {
    MEMBER,
    READER,
    WRITER
  };

  class loop *launched_around (basic_block block) const;
  const char *find_obstacle (class loop *time_loop) const;
  void find_roles (const ncx_decisions &decisions, const ncx_members &members);
  void touch_all_before (gimple *statement, bool write);
  void hook_block_move (gcall *call);
  void hook (gimple *statement);
  void add_points (class loop *time_loop);

  std::vector<class loop *> m_loops;
  std::map<const ncx_decision *, const ncx_member_plan *> m_members;
  std::map<const ncx_loop *, tree> m_states; /* By time loop.  */
  /* Whether the members just inside each are offered.  */
  std::map<const ncx_member_plan *, tree> m_offers
      = { { nullptr, boolean_true_node } };
  std::map<class loop *, role> m_roles;
  std::map<const gimple *, role> m_calls; /* Launches, and points like them. */
  std::set<const gimple *> m_exits;
  ncx_hooks m_hooks;
};

#endif
