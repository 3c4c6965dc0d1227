/* No integer set says which elements an FFT's butterflies touch:

       for (run = 1; run < n; run *= 2)
         { ... to[2 * g + e] = from[g + e] ...;  swap (from, to); }

   But those addresses, and the branches that lead to them, depend on neither
   the data nor the trip of the root.  So all trips touch the same bytes in the
   same order, and the launch finds out about all by tracing one: it runs just
   the slice that computes the addresses.  The arrays are scratch if no byte is
   read and only later written.  See runtime/reduce/trace.c.  */

#include "analysis/memory/trace.h"

#include "analysis/indices.h"
#include "analysis/memory/dependence.h"
#include "analysis/memory/redirect.h"

#include <limits.h>

static void
add_access (struct ncx_slice *slice, const struct ncx_op *op,
            const struct ncx_effect *effect)
{
  ncx_slice_add_block (slice, op->block);
  ncx_slice_add_value (slice, op->operands.at[effect->operand]);
  if (effect->size_operand)
    ncx_slice_add_value (slice, op->operands.at[effect->size_operand]);
}

static struct ncx_slice *
begin_slice (const struct ncx_plan *plan)
{
  struct ncx_slice *slice
      = ncx_slice_new (plan->body, plan->body->root, false);
  slice->ignores_failures = true;
  return slice;
}

bool
ncx_trace_notes (const struct ncx_op *op, const struct ncx_effect *effect)
{
  const struct ncx_reference *reference = effect->reference;
  return reference && reference->op == op && reference->private_array
         && reference->private_array->is_traced;
}

struct ncx_slice *
ncx_trace_slice (const struct ncx_plan *plan)
{
  struct ncx_slice *slice = begin_slice (plan);
  NCX_FOR_EACH_OP (op, plan->body)
    NCX_FOR_EACH (effect, op->effects)
      if (ncx_trace_notes (op, effect))
        add_access (slice, op, effect);
  ncx_slice_close (slice);
  return slice;
}

/* Are the accesses of SCRATCH the same in every trip, whatever the data?  */

static bool
is_oblivious (const struct ncx_plan *plan, const struct ncx_scratch *scratch)
{
  struct ncx_slice *slice = begin_slice (plan);
  NCX_FOR_EACH (member, scratch->members)
    {
      if (!member->effect->size && !member->effect->size_operand)
        return false;
      add_access (slice, member->op, member->effect);
    }
  ncx_slice_close (slice);
  NCX_FOR_EACH_OP (op, plan->body)
    if (op->block && op->result && ncx_slice_has (slice, op)
        && (!ncx_op_is_pure (op) || op->is_call))
      return false;
  return slice->given.count == 0;
}

/* How many loops seem to move REFERENCE.  */

static int
rank_of (const struct ncx_reference *reference)
{
  return reference->address && reference->op->code != NCX_OP_BULK
             ? ncx_poly_count_varying (reference->address)
             : INT_MAX;
}

/* Does READ follow a write that could cover it?  The state of a time loop is
   read first, or after no more than its boundary has been set.  */

static bool
may_be_covered (const struct ncx_scratch *scratch,
                const struct ncx_reference *read)
{
  int rank
      = ncx_poly_is_affine (read->address) && read->op->code != NCX_OP_BULK
            ? rank_of (read)
            : 0;
  NCX_FOR_EACH (write, scratch->members)
    if (write->is_write && write->op != read->op && rank_of (write) >= rank
        && ncx_op_comes_first (write->op, read->op))
      return true;
  return false;
}

static bool
looks_like_scratch (const struct ncx_scratch *scratch)
{
  bool is_read = false;
  NCX_FOR_EACH (member, scratch->members)
    {
      if (member->effect->is_partial || member->effect->is_bit_field
          || !(member->is_write || may_be_covered (scratch, member)))
        return false;
      is_read |= !member->is_write;
    }
  return is_read;
}

bool
ncx_privatise_by_trace (struct ncx_plan *plan,
                        const struct ncx_reference *sample)
{
  struct ncx_scratch scratch;
  if (!ncx_scratch_find (plan, sample, &scratch)
      || !looks_like_scratch (&scratch) || !is_oblivious (plan, &scratch))
    return false;

  NCX_VECTOR (struct ncx_value *) lows = { 0 }, sizes = { 0 };
  NCX_FOR_EACH (array, scratch.arrays)
    {
      NCX_PUSH (lows, ncx_value_new (NCX_VALUE_INPUT, array->anchor->type));
      NCX_PUSH (sizes, ncx_value_new (NCX_VALUE_INPUT, ncx_type_long));
      /* A trace that fails leaves the sizes negative.  */
      ncx_plan_require (
          plan,
          (struct ncx_bound){ ncx_poly_invariant (sizes.at[array_index]),
                              ncx_poly_constant (0),
                              ncx_poly_constant (NCX_HUGE), NULL, array->op });
    }
  int first = plan->private_arrays.count;
  ncx_scratch_redirect (plan, &scratch, lows.at, sizes.at);
  for (int i = first; i < plan->private_arrays.count; i++)
    plan->private_arrays.at[i]->is_traced = true;
  return true;
}
