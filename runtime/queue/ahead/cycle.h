/* Foreseeing the calls of a time loop that tests for convergence, so that
   steps can run before the program asks for them.  It reads no clock and does
   not communicate, so all ranks decide alike.  */

#ifndef NCX_QUEUE_AHEAD_CYCLE_H
#define NCX_QUEUE_AHEAD_CYCLE_H

#include "core/governor.h"
#include "footprint/site.h"

enum
{
  NCX_LONGEST_CYCLE = 64, /* In calls, like the next.  */
  NCX_MOST_AHEAD = 1024,
  NCX_KEPT_LOOPS = 8
};

struct ncx_cycle_call
{
  struct ncx_site *site;
  const struct ncx_nest *nest;
  ncx_kernel *kernel;
  const int64_t *args;
  int64_t work;
  void *plan; /* The target's own, or NULL.  */
};

/* What is known of the series that begin with a call of OPENER.  */
struct ncx_loop_record
{
  const struct ncx_site *opener;
  int64_t lengths[2];           /* The steps of the last two.  */
  struct ncx_governor governor; /* Its work is in steps.  */
};

/* A series of calls between which nothing else has used their data.  A step
   is the calls up to one with results.  It starts as zeros.  */
struct ncx_cycle
{
  void (*let_go) (void *plan); /* Or NULL.  */

  struct ncx_cycle_call calls[NCX_LONGEST_CYCLE]; /* The latest, in a ring. */
  int64_t count, steps;
  /* So many of the latest calls were the same as the Kth before them.  */
  int64_t matches[NCX_LONGEST_CYCLE + 1];
  int period;  /* The K that explains most calls, or 0.  */
  int planned; /* The calls of a block that are yet to be added.  */
  int64_t steps_ahead;

  struct ncx_loop_record records[NCX_KEPT_LOOPS], *record;
  int oldest_record;
};

/* Can NEST run in tiles on any data, and be undone by restoring memory?  */
bool ncx_cycle_admits (const struct ncx_nest *nest);

/* Add CALL to the series, with a copy of its arguments.  Say whether the
   series has had it before.  */
bool ncx_cycle_add (struct ncx_cycle *cycle,
                    const struct ncx_cycle_call *call);

/* Is CALL the one that CYCLE foresees?  */
bool ncx_cycle_expects (const struct ncx_cycle *cycle,
                        const struct ncx_cycle_call *call);

/* The Kth call from the expected one on; K may be negative.  */
const struct ncx_cycle_call *ncx_cycle_at (const struct ncx_cycle *cycle,
                                           int k);

/* How many calls, from the expected one on, should run now?  It is 0 or at
   least a period.  */
int ncx_cycle_plan (struct ncx_cycle *cycle);

/* They could not, or gained nothing: rest from planning.  */
void ncx_cycle_back_off (struct ncx_cycle *cycle);

/* End the series, whose last UNDONE calls ran ahead in vain.  */
void ncx_cycle_end (struct ncx_cycle *cycle, int undone);

/* Did a piece of NEST, whose partial result is PARTIAL, meet a NaN that makes
   the order of its pieces matter?  */
bool ncx_cycle_needs_order (const struct ncx_nest *nest, const void *partial);

#endif
