/* A graph that is divided among ranks.

   Each cluster has a rank.  That runs the cluster's trips, and adds all terms
   of its sums, in order; a trip that adds on both sides of the cut runs on
   both.  A rank stores only what its trips touch, and always has that current,
   because whoever writes a shared variable sends it to the others.  */

#ifndef NCX_GRAPH_RANKS_RANKS_H
#define NCX_GRAPH_RANKS_RANKS_H

#include "graph/layout/target.h"
#include "mpi/world/message.h"

/* A level of a call leaves a shared variable with a new value.  */
struct ncx_border_write
{
  uint32_t scalar, level;
  int rank;
};

struct ncx_border
{
  /* By scalar: one more than a rank that stores it, or 0 if nobody writes
     it.  */
  uint16_t *homes;
  uint64_t *shared;  /* The scalars that other ranks touch too.  */
  uint32_t *before;  /* By word of SHARED: how many are in earlier words.  */
  uint64_t *sharers; /* For each of those scalars, a set of ranks.  */
  size_t set_words;
  /* In the order of the source, which unlike scalars is the same on all ranks.
     Those of call K end at ENDS[K].  */
  struct ncx_border_write *writes;
  uint32_t *ends;
};

/* The number of a shared SCALAR among those.  */
static inline size_t
ncx_border_index (const struct ncx_border *border, uint32_t scalar)
{
  return border->before[scalar / 64]
         + __builtin_popcountll (border->shared[scalar / 64]
                                 & ((UINT64_C (1) << scalar % 64) - 1));
}

static inline uint64_t *
ncx_border_sharers (const struct ncx_border *border, uint32_t scalar)
{
  return border->sharers
         + ncx_border_index (border, scalar) * border->set_words;
}

/* One message.  */
struct ncx_crossing
{
  int peer;
  bool is_sent;
  struct ncx_message message;
};

/* ranks/border.c: given the owners, find the border and each call's own trips
   and cut.  */
void ncx_graph_find_border (struct ncx_graph *graph);

#endif
