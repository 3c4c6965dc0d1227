/* Which loops of a function become nests.  */

#ifndef NCX_SELECT_SELECT_H
#define NCX_SELECT_SELECT_H

#include "affine/tiling.h"
#include "describe/describe.h"
#include "graph/inspected.h"
#include "ordered/ordered.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What became of one loop that a directive covers.  */
struct ncx_decision
{
  struct ncx_loop *loop;
  struct ncx_plan *plan;                /* NULL if it is marked serial.  */
  struct ncx_description *description;  /* NULL if it stays in order.  */
  struct ncx_inspected_plan *inspected; /* Or else, if it runs in phases.  */
  struct ncx_ordered_plan *ordered;     /* Offered after them, or NULL.  */
  struct ncx_tiling *tiling;            /* Offered before them, or NULL.  */
  const char *untiled;                  /* Why not, if it was tried.  */
  bool
      is_alternative; /* Reached only if the test of a nest around it fails. */
  /* Work that the user meant to be parallel stays in order because of it.  */
  bool stays_sequential;
  /* Then the outermost loop around it that goes through data and is refused
     too, or NULL.  */
  const struct ncx_decision *outer_obstacle;
  bool is_advised, lacks_only_reduction; /* See advice.h.  */
  bool is_short;      /* Too short to pay, and so never blamed.  */
  bool misses_tiles;  /* UNTILED is worth a note.  */
  bool waits;         /* It may wait in the queue.  */
  bool is_graph_loop; /* It may share the layout of its graph.  */
  int guessed_slices; /* Parts of its body that are computed ahead.  */
};

struct ncx_decisions
{
  NCX_VECTOR (struct ncx_decision *) all; /* Outer loops first.  */
};

/* Take the outermost loops that can run in parallel.  FLAGS, a set of enum
   ncx_nest_flag, goes into every nest.  VECTOR_SIZE is in bytes.  */
struct ncx_decisions ncx_function_decide (const struct ncx_function *function,
                                          int flags, int vector_size);

#ifdef __cplusplus
}
#endif

#endif
