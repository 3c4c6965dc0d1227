/* What select/select.c has decided about each loop, for those who act on it.
 */

#ifndef NCX_DESCRIBE_DECISION_H
#define NCX_DESCRIBE_DECISION_H

#include "describe/describe.h"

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

#endif
