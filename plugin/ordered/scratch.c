/* Scratch in a loop with ordered stages.  It is found as for a nest, and each
   chunk gets a copy.  The arrays must end with what the last trip left there.
   If the trips are counted, the user's loop runs that one; and otherwise the
   runtime copies them from each chunk that it commits.  */

#include "ordered/steps.h"

#include "analysis/memory/private-arrays.h"

/* Might all trips make the write REFERENCE to the same elements?  */

static bool
may_be_scratch (const struct ncx_plan *plan,
                const struct ncx_reference *reference)
{
  return reference->loop && reference->is_write && !reference->private_array
         && !(reference->address
              && ncx_poly_depends_on (reference->address,
                                      plan->body->root->trips->counter));
}

/* Make one more array private.  That may change the plan's references.  */

static bool
privatise_another (struct ncx_plan *plan)
{
  NCX_FOR_EACH (write, plan->references)
    if (may_be_scratch (plan, write) && ncx_privatise_scratch (plan, write))
      return true;
  return false;
}

bool
ncx_ordered_privatise (struct ncx_ordered_plan *ordered, bool is_counted)
{
  struct ncx_plan *plan = ordered->plan;
  if (!ncx_privatise_clauses (plan))
    return false;
  while (privatise_another (plan))
    continue;

  NCX_FOR_EACH_OP (op, plan->body)
    NCX_FOR_EACH (effect, op->effects)
      ordered->swaps_scratch |= effect->shift != NULL;
  if (plan->spares_last_trip && !is_counted)
    {
      plan->spares_last_trip = false;
      ordered->flags |= NCX_ORDERED_KEEPS_SCRATCH;
    }
  return true;
}
