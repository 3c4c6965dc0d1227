/* One uncached safety test.  Each question is tried by the cheapest means
   first, and what they learn is kept for the next question.  */

#ifndef NCX_FOOTPRINT_TRIAL_H
#define NCX_FOOTPRINT_TRIAL_H

#include "footprint/conflict.h"
#include "footprint/reach.h"
#include "footprint/safety.h"

struct ncx_trial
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
void ncx_trial_rely_on (struct ncx_trial *trial, uint64_t axes);

/* Each returns why the nest must be declined, or NCX_FALLBACK_NONE.  */
enum ncx_fallback ncx_trial_guard (struct ncx_trial *trial, int guard);
enum ncx_fallback ncx_trial_pair (struct ncx_trial *trial,
                                  const struct ncx_pair *pair);

/* Try to put all conflicts between two accesses, in different trips of the
   outermost loop, down to the verdict's pivots.  */
bool ncx_trial_find_pivots (struct ncx_trial *trial, int first, int second);

#endif
