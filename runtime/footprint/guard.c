/* Checking a guard: a condition LOW <= VALUE <= HIGH that the compiler has
   assumed at every point of a loop, such as that a 32-bit index does not wrap.

   The cheapest method that succeeds decides: interval arithmetic over the
   whole nest; case by case (cases.h); again with the least and greatest
   entries of the index tables; and at last point by point.  */

#include "footprint/prover.h"
#include "footprint/walk.h"

struct guard
{
  struct ncx_affine value, low, high;
  bool broken; /* It certainly fails somewhere.  */
};

/* Does the guard hold for all VALUES of the axes, by interval arithmetic?  */

static bool
holds_for (void *data, const struct ncx_interval *values)
{
  const struct guard *guard = data;
  struct ncx_range value = ncx_affine_range (&guard->value, values);
  return !ncx_range_is_huge (value)
         && ncx_affine_range (&guard->low, values).high <= value.low
         && value.high <= ncx_affine_range (&guard->high, values).low;
}

static bool
is_at_most (const struct ncx_case *one, const struct ncx_affine *a,
            const struct ncx_affine *b)
{
  struct ncx_linear slack = { 0 };
  ncx_case_add (one, &slack, 1, b);
  ncx_case_add (one, &slack, -1, a);
  return ncx_case_range (one, &slack).low >= 0;
}

static bool
holds_in_case (void *data, const struct ncx_case *one)
{
  struct guard *guard = data;
  if (is_at_most (one, &guard->low, &guard->value)
      && is_at_most (one, &guard->value, &guard->high))
    return true;
  guard->broken = one->exact;
  return false;
}

/* The last resort: try every point of the loops in NEEDS.  */

static enum ncx_fallback
try_points (struct ncx_prover *prover, struct guard *guard, uint64_t needs,
            uint64_t domain)
{
  struct ncx_walk walk = { .binding = prover->binding,
                           .box = &prover->binding->box,
                           .axes = domain,
                           .reads = needs,
                           .pins = ncx_forms_countable (prover->forms, needs),
                           .budget = prover->inspector.budget,
                           .visit = holds_for,
                           .data = guard };
  enum ncx_walk_end end = ncx_walk_run (&walk);
  prover->inspector.budget = walk.budget;
  return end == NCX_WALK_DONE ? NCX_FALLBACK_NONE : NCX_FALLBACK_GUARD;
}

/* Check GUARD, inside LOOPS, by the methods that cost more than one
   evaluation.  */

static enum ncx_fallback
try_hard (struct ncx_prover *prover, struct guard *guard, uint64_t loops)
{
  const struct ncx_scope *scope = &prover->tables.scope;
  uint64_t needs = ncx_forms_closure (
      prover->forms, guard->value.axes | guard->low.axes | guard->high.axes);
  uint64_t domain = needs | ncx_forms_closure (prover->forms, loops);
  if ((domain & prover->forms->loops) != loops)
    return NCX_FALLBACK_GUARD;
  if (ncx_cases_visit (scope, domain, holds_in_case, guard))
    return NCX_FALLBACK_NONE;
  if (guard->broken)
    return NCX_FALLBACK_GUARD;

  if (needs & prover->forms->loads)
    {
      ncx_prover_rely_on (prover, needs);
      ncx_tables_scan (&prover->tables, needs);
      if (ncx_cases_visit (scope, domain, holds_in_case, guard))
        return NCX_FALLBACK_NONE;
    }
  return try_points (prover, guard, needs, domain);
}

enum ncx_fallback
ncx_prover_guard (struct ncx_prover *prover, int index)
{
  const struct ncx_binding *binding = prover->binding;
  const struct ncx_guard *source
      = &NCX_TABLE (binding->nest, struct ncx_guard, guards)[index];
  uint64_t loops = ncx_forms_nesting (prover->forms, source->loop);
  if (loops & prover->empty_loops)
    return NCX_FALLBACK_NONE;

  struct ncx_slope slopes[3][NCX_MAX_AXES];
  struct guard guard = { .broken = false };
  if (!ncx_affine_bind (binding, source->value, slopes[0], &guard.value)
      || !ncx_affine_bind (binding, source->low, slopes[1], &guard.low)
      || !ncx_affine_bind (binding, source->high, slopes[2], &guard.high))
    return NCX_FALLBACK_GUARD;
  if (holds_for (&guard, prover->survey))
    return NCX_FALLBACK_NONE;
  return try_hard (prover, &guard, loops);
}
