/* Plan a dry run: the slice of a loop for the addresses that need a witness.
   It is taken from the loop as written, so it serves whatever a plan has made
   of that.  A store is computed if the slice loads from the same array.  Of
   one that merely may overlap a load, only the address is:

       x[i] += v[i];              computed, and kept aside
       y[i] = costly (x[i]);      a spoiler: the run ends if it loads y[i]
       z[i] = table[(int) x[i]];  sought

   Test: testsuite/ncx.dg/process/offset-pointers.c.  */

#include "describe/dry-run.h"

#include "analysis/confined-calls.h"
#include "analysis/hoist.h"
#include "analysis/references.h"
#include "libc/families.h"
#include "ncx-abi-ordered.h"

/* Can the runtime tell an address of REFERENCE from the description?  */

static bool
is_own_witness (const struct ncx_reference *reference,
                enum ncx_witness_need need)
{
  return !reference->is_conditional
         && (need == NCX_WITNESS_EARLY
                 ? ncx_poly_is_affine (reference->address)
                 : reference->address != NULL);
}

/* Ranks must know where every array is, and threads only those that are tested
   or copied, or that the queue has bounds for.  */

static bool
is_asked_about (const struct ncx_plan *plan,
                const struct ncx_reference *reference)
{
  NCX_FOR_EACH (test, plan->tests)
    if (test->first == reference || test->second == reference)
      return true;
  return plan->body->root->is_for_ranks || reference->private_array
         || ncx_poly_is_affine (reference->address);
}

static bool
needs_witness (const struct ncx_plan *plan,
               const struct ncx_reference *reference,
               enum ncx_witness_need need)
{
  if (!reference->home || reference->home_size > 0 || !reference->loop
      || ncx_pointer_is_in_object (plan->body, reference->anchor)
      || (need == NCX_WITNESS_TESTED && !is_asked_about (plan, reference)))
    return false;
  NCX_FOR_EACH (other, plan->references)
    if (is_own_witness (other, need)
        && ncx_references_share_home (reference, other))
      return false;
  return true;
}

bool
ncx_op_has_known_extents (const struct ncx_op *op)
{
  NCX_FOR_EACH (effect, op->effects)
    if (effect->is_partial || !(effect->size || effect->size_operand))
      return false;
  return op->code >= NCX_OP_LOAD && op->code <= NCX_OP_BULK;
}

/* Seek for SLOT what REFERENCE stands for in the user's loop.  One member of a
   hull that always runs speaks for the rest.  */

static void
seek (struct ncx_dry_run_plan *dry, const struct ncx_reference *reference,
      int slot)
{
  int known = dry->sought.count;
  NCX_FOR_EACH (member, reference->members)
    {
      seek (dry, member, slot);
      if (!member->is_conditional && dry->sought.count > known)
        break;
    }
  NCX_FOR_EACH_OP (op, dry->body)
    NCX_FOR_EACH (effect, op->effects)
      if (!reference->members.count
          && (effect->native || op->native == reference->op->native)
          && effect->native == reference->effect->native
          && effect->operand == reference->effect->operand && effect->size
          && ncx_op_has_known_extents (op))
        {
          struct ncx_sought_access *found = NCX_NEW (struct ncx_sought_access);
          *found = (struct ncx_sought_access){ op, effect, slot };
          NCX_PUSH (dry->sought, found);
          ncx_slice_add_block (dry->slice, op->block);
          ncx_slice_add_value (dry->slice, op->operands.at[effect->operand]);
        }
  dry->sees_all &= dry->sought.count > known;
}

static int
generator_of (const struct ncx_op *op)
{
  if (op->code != NCX_OP_CALL || !op->name || !op->summary->is_library)
    return 0;
  return ncx_libc_is_in (op->name, NCX_LIBC_RANDOM)   ? NCX_ORDERED_RANDOM
         : ncx_libc_is_in (op->name, NCX_LIBC_RAND48) ? NCX_ORDERED_RAND48
                                                      : 0;
}

static bool
is_shared (const struct ncx_body *body, const struct ncx_op *op,
           const struct ncx_effect *effect)
{
  return !ncx_address_is_local (body, op->operands.at[effect->operand]);
}

bool
ncx_dry_run_admits (const struct ncx_dry_run_plan *dry,
                    const struct ncx_op *op)
{
  NCX_FOR_EACH (effect, op->effects)
    if (effect->is_write && is_shared (dry->body, op, effect)
        && !op->is_foreign
        && (op->code != NCX_OP_STORE || effect->is_bit_field))
      return false;
  return !op->is_volatile
         && (ncx_op_is_pure (op) || ncx_op_has_known_extents (op)
             || generator_of (op));
}

enum overlap
{
  APART,
  MAY_OVERLAP,
  SAME_ARRAY
};

static enum overlap
overlap_of (struct ncx_body *body, const struct ncx_op *writer,
            struct ncx_effect *write, const struct ncx_op *reader,
            struct ncx_effect *read)
{
  struct ncx_reference a
      = { .effect = write,
          .anchor = ncx_address_anchor (writer->operands.at[write->operand]) },
      b
      = { .effect = read,
          .anchor = ncx_address_anchor (reader->operands.at[read->operand]) };
  if (!write->is_write || read->is_write || !is_shared (body, writer, write)
      || !is_shared (body, reader, read)
      || !ncx_references_may_alias (&(struct ncx_plan){ .body = body }, &a,
                                    &b))
    return APART;
  return ncx_values_match (body, a.anchor, b.anchor)
                 && !ncx_references_differ_in_member (&a, &b)
             ? SAME_ARRAY
             : MAY_OVERLAP;
}

/* May CALL change memory that its effects do not tell of?  */

static bool
may_write_unseen (const struct ncx_op *call)
{
  const struct ncx_summary *summary = call->summary;
  return (call->code == NCX_OP_CALL || call->is_foreign)
         && (!summary || summary->writes
             || summary->traits
                    & (NCX_MAY_WRITE_ANYWHERE | NCX_MAY_DO_ANYTHING)
             || ncx_summary_reaches_further (summary, true));
}

/* How the stores of WRITER lie to the loads of DRY's slice.  */

static enum overlap
overlap_with_slice (const struct ncx_dry_run_plan *dry,
                    const struct ncx_op *writer)
{
  enum overlap most = may_write_unseen (writer) ? MAY_OVERLAP : APART;
  if (!ncx_op_writes (writer))
    return most;
  NCX_FOR_EACH_OP (op, dry->body)
    if (op->effects.count && ncx_slice_has (dry->slice, op))
      NCX_FOR_EACH (read, op->effects)
        NCX_FOR_EACH (write, writer->effects)
          {
            enum overlap it = overlap_of (dry->body, writer, write, op, read);
            most = it > most ? it : most;
          }
  return most;
}

static void
add_spoiler (struct ncx_dry_run_plan *dry, const struct ncx_op *op)
{
  NCX_PUSH (dry->spoilers, op);
  ncx_slice_add_block (dry->slice, op->block);
  NCX_FOR_EACH (effect, op->effects)
    if (effect->is_write && ncx_op_has_known_extents (op))
      {
        ncx_slice_add_value (dry->slice, op->operands.at[effect->operand]);
        if (effect->size_operand)
          ncx_slice_add_value (dry->slice,
                               op->operands.at[effect->size_operand]);
      }
}

static bool
comes_too_late (const struct ncx_dry_run_plan *dry, const struct ncx_op *op)
{
  const struct ncx_op *last = dry->sought.at[dry->sought.count - 1]->op;
  return dry->is_brief
         && (op->block == last->block
                 ? ncx_op_position (op) > ncx_op_position (last)
                 : op->block->order > last->block->order);
}

/* Add OP, which is not in the slice, if it bears on what that computes: by a
   store, or by moving a generator on.  */

static void
add_if_feeding (struct ncx_dry_run_plan *dry, const struct ncx_op *op)
{
  enum overlap overlap = overlap_with_slice (dry, op);
  bool may_draw = (op->code == NCX_OP_CALL || op->is_foreign) && op->summary
                  && !op->summary->is_library
                  && op->summary->traits & NCX_MAY_USE_STATE;
  if (op->code == NCX_OP_UNSUPPORTED || generator_of (op) & dry->generators
      || (may_draw && dry->generators)
      || (overlap == SAME_ARRAY && ncx_dry_run_admits (dry, op)
          && !comes_too_late (dry, op)))
    ncx_slice_add_op (dry->slice, op);
  else if (overlap != APART)
    add_spoiler (dry, op);
}

static int
slice_size (const struct ncx_dry_run_plan *dry)
{
  int size = dry->slice->given.count + dry->slice->ops.count;
  NCX_FOR_EACH_OP (op, dry->body)
    size += op->result && ncx_slice_has (dry->slice, op);
  return size;
}

/* The slice goes from trip to trip, and ends where the loop does.  */

static void
close_slice (struct ncx_dry_run_plan *dry)
{
  struct ncx_slice *slice = dry->slice;
  ncx_slice_add_block (slice, ncx_loop_latch (dry->body->root));
  NCX_FOR_EACH (block, dry->body->blocks)
    NCX_FOR_EACH (to, block->successors)
      if (to == dry->body->exit && block->successors.count > 1)
        ncx_slice_add_op (slice, block->ops.at[block->ops.count - 1]);

  for (int known = -1; known != slice_size (dry);)
    {
      known = slice_size (dry);
      dry->spoilers.count = 0;
      NCX_FOR_EACH (given, slice->given)
        ncx_slice_add_value (slice, given->definition->operands.at[1]);
      NCX_FOR_EACH_OP (op, dry->body)
        if (op->code >= NCX_OP_STORE && op->code < NCX_OP_BRANCH)
          {
            if (ncx_slice_has (slice, op))
              dry->generators |= generator_of (op);
            else
              add_if_feeding (dry, op);
          }
      ncx_slice_close (slice);
    }
}

/* Give the accesses that share the home of SAMPLE a key for their witness.  */

static void
add_witness (struct ncx_dry_run_plan *dry, const struct ncx_plan *plan,
             struct ncx_description *description,
             const struct ncx_reference *sample)
{
  struct ncx_nest *nest = description->nest;
  struct ncx_access *accesses
      = (struct ncx_access *)((char *)nest + nest->accesses.offset);
  int slot = description->keys.count, known = dry->sought.count;
  if (accesses[ncx_plan_access_number (plan, sample)].witness)
    return;
  NCX_FOR_EACH (reference, plan->references)
    if (ncx_references_share_home (reference, sample))
      seek (dry, reference, slot);
  if (dry->sought.count == known)
    return;

  NCX_PUSH (description->keys, ncx_constant_new (sample->anchor->type, 0));
  nest->key_count = description->keys.count;
  NCX_FOR_EACH (reference, plan->references)
    if (ncx_references_share_home (reference, sample))
      accesses[reference_index].witness = nest->key_count;
}

/* Let the run call functions of other files.  An assertion that fails in one
   would fail in the real loop too, but after what other calls print.  */

static void
admit_foreign_calls (struct ncx_body *body)
{
  NCX_VECTOR (struct ncx_op *) calls = { 0 };
  bool may_print = false;
  NCX_FOR_EACH_OP (op, body)
    if (op->code == NCX_OP_CALL && op->is_foreign)
      NCX_PUSH (calls, op);
    else if (op->code == NCX_OP_CALL)
      may_print
          |= !op->summary
             || op->summary->traits & (NCX_MAY_PRINT | NCX_MAY_DO_ANYTHING);
  NCX_FOR_EACH (call, calls)
    ncx_call_give_exact_effects (call, !may_print);
}

/* NULL if the stores to a trip's own variables cannot be told.  */

static struct ncx_dry_run_plan *
begin (const struct ncx_plan *plan)
{
  struct ncx_body *body
      = ncx_body_copy (plan->body->function, plan->body->source);
  admit_foreign_calls (body);
  if (!body->is_reducible || ncx_loop_latch (body->root)->successors.count != 1
      || ncx_body_find_escape (body))
    return NULL;
  struct ncx_dry_run_plan *dry = NCX_NEW (struct ncx_dry_run_plan);
  dry->body = body;
  dry->slice = ncx_slice_new (body, body->root, false);
  dry->sees_all = true;
  return dry;
}

const struct ncx_dry_run_plan *
ncx_dry_run_prepare (const struct ncx_plan *plan,
                     struct ncx_description *description,
                     enum ncx_witness_need need)
{
  struct ncx_dry_run_plan *dry = NULL;
  if (description->dry_run)
    return description->dry_run;
  NCX_FOR_EACH (reference, plan->references)
    if (needs_witness (plan, reference, need))
      {
        if (!dry && !(dry = begin (plan)))
          return NULL;
        add_witness (dry, plan, description, reference);
      }
  if (!dry || !dry->sought.count)
    return NULL;
  close_slice (dry);
  return description->dry_run = dry;
}

const struct ncx_dry_run_plan *
ncx_dry_run_for_load (const struct ncx_plan *plan, const struct ncx_op *load)
{
  struct ncx_dry_run_plan *dry = begin (plan);
  if (dry)
    seek (dry,
          &(struct ncx_reference){ .op = (struct ncx_op *)load,
                                   .effect = load->effects.at[0] },
          0);
  if (!dry || !dry->sought.count)
    return NULL;
  dry->is_brief = true;
  close_slice (dry);
  return dry;
}

static void
add_inputs (const struct ncx_dry_run_plan *dry, const struct ncx_op *op,
            bool only_places, struct ncx_origins *inputs)
{
  NCX_FOR_EACH (operand, op->operands)
    if (ncx_body_is_invariant (dry->body, operand)
        && !(only_places && op->code == NCX_OP_STORE && operand_index))
      NCX_PUSH (inputs->all, operand);
}

struct ncx_origins
ncx_dry_run_inputs (const struct ncx_dry_run_plan *dry)
{
  struct ncx_origins inputs = { 0 };
  NCX_FOR_EACH (block, dry->body->blocks)
    for (int i = -block->phis.count; i < block->ops.count; i++)
      {
        const struct ncx_op *op
            = i < 0 ? block->phis.at[-1 - i] : block->ops.at[i];
        if (ncx_slice_has (dry->slice, op))
          add_inputs (dry, op, false, &inputs);
      }
  NCX_FOR_EACH (access, dry->sought)
    add_inputs (dry, access->op, true, &inputs);
  NCX_FOR_EACH (spoiler, dry->spoilers)
    add_inputs (dry, spoiler, true, &inputs);
  return inputs;
}
