/* A dry run is one trip's slice for the addresses that need a witness,
   together with the stores that the slice's loads may read.  Each access of
   shared memory asks the runtime for its place, and private arrays are not
   shifted.

   Test: testsuite/ncx.dg/process/offset-pointers.c.  */

#include "gcc/launch/dry-run.h"

#include "analysis/references.h"
#include "gcc/emitting/block-writer.h"
#include "gcc/emitting/slice-writer.h"
#include "gcc/emitting/translate.h"
#include "gcc/runtime-decls.h"

namespace
{

typedef std::map<const ncx_op *, const ncx_reference *> sought_accesses;

/* Is REFERENCE's subscript bounded neither by the loops' counters nor by a
   declaration, with no certain access of the same array beside it?  */

bool
needs_witness (const ncx_plan *plan, const ncx_reference *reference)
{
  if (!reference->home || reference->home_size > 0 || !reference->loop
      || !reference->op->block || reference->effect->is_partial
      || !reference->effect->size || reference->op->code > NCX_OP_STORE
      || (reference->address && ncx_poly_is_affine (reference->address)))
    return false;
  NCX_FOR_EACH (other, plan->references)
    if (other->address && !other->is_conditional
        && ncx_references_share_home (reference, other))
      return false;
  return true;
}

/* Ranks must know where every array is, and threads only those that are tested
   or copied.  */

bool
is_asked_about (const ncx_plan *plan, const ncx_reference *reference)
{
  NCX_FOR_EACH (test, plan->tests)
    if (test->first == reference || test->second == reference)
      return true;
  return plan->body->root->is_for_ranks || reference->private_array;
}

bool
may_feed (const ncx_plan *plan, const ncx_effect *write,
          const std::vector<const ncx_op *> &loads)
{
  for (const ncx_op *load : loads)
    {
      const ncx_reference *read = load->effects.at[0]->reference;
      if (!read || !write->reference
          || ncx_references_may_alias (plan, write->reference, read))
        return true;
    }
  return false;
}

/* Close SLICE, with the stores that it may read.  False if it then does
   anything that cannot be kept aside.  */

bool
close_over_stores (const ncx_plan *plan, ncx_slice *slice)
{
  for (bool has_grown = true; has_grown;)
    {
      ncx_slice_close (slice);
      std::vector<const ncx_op *> loads;
      NCX_FOR_EACH_OP (op, plan->body)
        if (!ncx_slice_has (slice, op) || ncx_op_is_pure (op)
            || op->code >= NCX_OP_BRANCH)
          continue;
        else if (op->code != NCX_OP_LOAD && op->code != NCX_OP_STORE)
          return false;
        else if (!ncx_op_is_shared (plan->body, op))
          continue;
        else if (op->effects.at[0]->is_bit_field || !op->effects.at[0]->size)
          return false;
        else if (op->code == NCX_OP_LOAD)
          loads.push_back (op);

      has_grown = false;
      NCX_FOR_EACH_OP (op, plan->body)
        NCX_FOR_EACH (effect, op->effects)
          if (effect->is_write && !ncx_slice_has (slice, op)
              && ncx_op_is_shared (plan->body, op)
              && may_feed (plan, effect, loads))
            {
              ncx_slice_add_op (slice, op);
              has_grown = true;
            }
    }
  return true;
}

/* The slice for the addresses of ACCESSES, or null if it cannot be run.  */

ncx_slice *
find_slice (const ncx_plan *plan, const sought_accesses &accesses)
{
  ncx_slice *slice = ncx_slice_new (plan->body, plan->body->root, false);
  NCX_FOR_EACH_OP (op, plan->body)
    if (accesses.count (op))
      {
        ncx_slice_add_block (slice, op->block);
        ncx_slice_add_value (slice, op->operands.at[0]);
      }
  return close_over_stores (plan, slice) ? slice : nullptr;
}

class dry_trip_writer : ncx_slice_writer
{
public:
  dry_trip_writer (const ncx_plan *plan, const ncx_slice *slice,
                   const sought_accesses &accesses, ncx_arguments &arguments)
      : ncx_slice_writer (slice, arguments,
                          { "ncx_args", "ncx_run", "ncx_number" }),
        m_plan (plan), m_accesses (accesses)
  {
  }

  /* Of a variable that is no induction, only the first value is known.  */
  ncx_dry_run_code
  build ()
  {
    tree number = fetch (m_out.parameter (2), 0, long_integer_type_node);
    NCX_FOR_EACH (given, m_slice->given)
      {
        const ncx_induction *induction = ncx_induction_of (given->definition);
        tree first = value (given->definition->operands.at[0]);
        m_code.has_only_first_trip |= !induction;
        m_out.assign (value (given),
                      induction ? ncx_advance_tree (first, number,
                                                    value (induction->stride))
                                : first);
      }
    add_trip ();
    m_code.trip = m_out.finish ();
    return m_code;
  }

private:
  tree
  declare (ncx_value *value) override
  {
    NCX_FOR_EACH (array, m_plan->private_arrays)
      if (array->shift == value)
        return build_zero_cst (ncx_type_tree (value->type));
    return ncx_slice_writer::declare (value);
  }

  long
  number_of (const ncx_poly *home)
  {
    for (size_t k = 0; k < m_code.homes.size (); k++)
      if (ncx_polys_equal (m_code.homes[k], home))
        return k;
    m_code.homes.push_back (home);
    return m_code.homes.size () - 1;
  }

  tree
  first_byte (const ncx_op *op)
  {
    return fold_build_pointer_plus_hwi (
        fold_convert (ptr_type_node, value (op->operands.at[0])),
        op->effects.at[0]->offset);
  }

  /* What takes the place of the address of the load or store OP.  */
  tree
  redirect (const ncx_op *op)
  {
    const ncx_effect *effect = op->effects.at[0];
    tree place = keep (build_call_expr (
        ncx_runtime_decl (NCX_RT_DRY_RUN_PLACE), 4, m_out.parameter (1),
        first_byte (op), size_int (effect->size),
        constant_boolean_node (effect->is_write, boolean_type_node)));
    return keep (
        fold_convert (ncx_type_tree (op->operands.at[0]->type),
                      fold_build_pointer_plus_hwi (place, -effect->offset)));
  }

  void
  visit (const ncx_op *op) override
  {
    if (m_accesses.count (op))
      m_out.add (build_call_expr (
          ncx_runtime_decl (NCX_RT_DRY_RUN_WITNESS), 3, m_out.parameter (1),
          ncx_long_tree (number_of (m_accesses.at (op)->home)),
          first_byte (op)));
    if (ncx_slice_has (m_slice, op))
      add_op (op, ncx_op_is_shared (m_body, op) ? redirect (op) : NULL_TREE);
  }

  const ncx_plan *m_plan;
  const sought_accesses &m_accesses;
  ncx_dry_run_code m_code = {};
};

/* An unseen call may write what the slice reads.  */

bool
can_be_sliced (const ncx_plan *plan)
{
  return !(plan->flags & NCX_NEST_OPAQUE)
         && !ncx_body_find_escape (plan->body);
}

} // namespace

/* One access of each array is enough if every trip makes it.  */

ncx_dry_run_code
ncx_dry_run_build (const ncx_plan *plan, ncx_arguments &arguments)
{
  sought_accesses accesses;
  std::vector<const ncx_reference *> certain;
  NCX_FOR_EACH (reference, plan->references)
    if (needs_witness (plan, reference) && is_asked_about (plan, reference)
        && std::none_of (certain.begin (), certain.end (),
                         [&] (const ncx_reference *old) {
                           return ncx_references_share_home (old, reference);
                         }))
      {
        accesses[reference->op] = reference;
        if (ncx_block_is_unconditional (reference->op->block))
          certain.push_back (reference);
      }

  const ncx_slice *slice = !accesses.empty () && can_be_sliced (plan)
                               ? find_slice (plan, accesses)
                               : nullptr;
  return slice ? dry_trip_writer (plan, slice, accesses, arguments).build ()
               : ncx_dry_run_code ();
}
