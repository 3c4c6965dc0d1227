/* Moving the members of several structures to and from vectors that have one
   member of each.  */

#ifndef NCX_GCC_EMITTING_TRANSPOSES_H
#define NCX_GCC_EMITTING_TRANSPOSES_H

#include "describe/trip.h"
#include "gcc/emitting/outline.h"

class ncx_transposer
{
public:
  /* Gives the address of a member's structure in each lane.  */
  typedef std::function<std::vector<tree> (const ncx_trip_op *)> locator;

  /* For vectors of WIDTH lanes.  Each member among NODES is then to be loaded
     or stored, in that order.  No load may follow a store of its place.  */
  ncx_transposer (ncx_outline &out, int width,
                  const std::vector<const ncx_trip_op *> &nodes,
                  const locator &locate);

  /* A variable with what NODE loads.  */
  tree load (const ncx_trip_op *node);
  void store (const ncx_trip_op *node, tree vector);

private:
  /* Adjacent members that move together.  */
  struct run
  {
    const ncx_trip_op *first;
    /* The node that gives each; null for a member that is loaded in vain.  */
    std::vector<const ncx_trip_op *> nodes;
  };
  /* The accesses to one structure's members of one size, by position.  */
  typedef std::map<int64_t, const ncx_trip_op *> members;

  void plan_loads (const members &loads);
  void plan_stores (const members &stores, const members &loads);
  tree keep (tree expression);
  tree place (const run &moved, int lane);
  tree gather (const run &moved, int first_lane, int count);
  void scatter (const run &moved, int first_lane, int count, tree vector);
  void transpose (std::vector<tree> &vectors);
  void finish (const ncx_trip_op *node);

  ncx_outline &m_out;
  const int m_width;
  const locator m_locate;
  std::map<const ncx_trip_op *, run> m_loaded_with, m_stored_with;
  std::map<const ncx_value *, std::vector<tree>> m_structures;
  std::map<const ncx_trip_op *, tree> m_vectors;
  std::set<const ncx_trip_op *> m_finished;
};

#endif
