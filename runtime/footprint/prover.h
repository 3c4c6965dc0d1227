/* The state of one uncached safety test, shared by guard.c and pair.c.  Each
   guard or pair is tried by the cheapest means first, and what those learn
   about the tables is kept for the next.  */

#ifndef NCX_FOOTPRINT_PROVER_H
#define NCX_FOOTPRINT_PROVER_H

#include "footprint/conflict.h"
#include "footprint/reach.h"
#include "footprint/safety.h"

struct ncx_prover
{
  struct ncx_binding *binding;
  const struct ncx_forms *forms;
  struct ncx_verdict verdict;
  uint64_t empty_loops;
  struct ncx_interval survey[NCX_MAX_AXES];
  struct ncx_tables tables;
  struct ncx_inspector inspector;
};

/* Note that the verdict will rest on the loads among AXES.  */
void ncx_prover_rely_on (struct ncx_prover *prover, uint64_t axes);

/* Each returns why the nest must be declined, or NCX_FALLBACK_NONE.  */
enum ncx_fallback ncx_prover_guard (struct ncx_prover *prover, int guard);
enum ncx_fallback ncx_prover_pair (struct ncx_prover *prover,
                                   const struct ncx_pair *pair);

/* Try to put all conflicts between two accesses, in different trips of the
   outermost loop, down to the verdict's pivots.  */
bool ncx_prover_find_pivots (struct ncx_prover *prover, int first, int second);

#endif
