/* Honour reduction(+: sum[:k][:d]) where `sum' is a table of pointers.

   A worker's partial sums are contiguous, wherever the rows lie.  So the
   kernel computes each row's address as if the array were flat:

       sum[c][j] += x;      =>      ((double *) sum)[c * d + j] += x;

   That array is made private like any other, and is never touched itself.  In
   the plan, its references then give way to one for all the true rows, which
   the runtime tests and finally adds to.

   A subscript outside the clause's sections would reach another row, or leave
   the private array.  So each is checked: by the launch if the loops' bounds
   decide it, and otherwise by the kernel, which can only end the program.

   Tests: testsuite/ncx.dg/parallel/wide-reductions.c and rows-overrun.c.  */

#include "analysis/memory/row-sums.h"

#include "analysis/carried/sums.h"
#include "analysis/forms.h"
#include "analysis/memory/private-arrays.h"
#include "analysis/references.h"
#include "analysis/simplify.h"

struct ncx_row_sum
{
  const struct ncx_summand *item;
  struct ncx_value *table;
  struct ncx_value *rows; /* Stands for the pointer to any row.  */
  struct ncx_op *load; /* A copy, in no block, of one that fetched a row.  */
};

/* Is POINTER, and what is computed from it, only loaded and stored through? */

static bool
is_only_followed (const struct ncx_body *body, const struct ncx_value *pointer)
{
  NCX_FOR_EACH_PHI (phi, body)
    NCX_FOR_EACH (operand, phi->operands)
      if (operand == pointer)
        return false;
  NCX_FOR_EACH_OP (op, body)
    NCX_FOR_EACH (operand, op->operands)
      if (operand == pointer
          && (operand_index > 0
              || !(op->code == NCX_OP_LOAD || op->code == NCX_OP_STORE
                   || ((op->code == NCX_OP_ADD || op->code == NCX_OP_CONVERT)
                       && op->result->type.kind == NCX_TYPE_POINTER
                       && is_only_followed (body, op->result)))))
        return false;
  return true;
}

/* The table of ITEM if OP loads a row's pointer from it, or else NULL.  */

static struct ncx_value *
table_read_by (const struct ncx_body *body, const struct ncx_summand *item,
               const struct ncx_op *op)
{
  if (op->code != NCX_OP_LOAD || op->result->type.kind != NCX_TYPE_POINTER)
    return NULL;
  struct ncx_value *table = ncx_address_anchor (op->operands.at[0]);
  return ncx_body_is_invariant (body, table)
                 && ncx_values_spelt_alike (table, item->address)
                 && is_only_followed (body, op->result)
             ? table
             : NULL;
}

static void
check_below (struct ncx_op *next, struct ncx_value *value,
             struct ncx_value *limit)
{
  ncx_op_insert_before (next, ncx_op_new (NCX_OP_CHECK, value, limit, NULL));
}

/* How far ADDRESS is from the pointer ROW, computed before the access NEXT. */

static struct ncx_value *
offset_in_row (struct ncx_op *next, const struct ncx_value *address,
               const struct ncx_value *row)
{
  if (address == row)
    return ncx_constant_new (ncx_type_long, next->effects.at[0]->offset);
  const struct ncx_op *step = address->definition;
  struct ncx_value *offset = offset_in_row (next, step->operands.at[0], row);
  if (step->code != NCX_OP_ADD)
    return offset;
  return ncx_value_insert (next, NCX_OP_ADD, ncx_type_long, offset,
                           ncx_value_insert (next, NCX_OP_CONVERT,
                                             ncx_type_long,
                                             step->operands.at[1], NULL));
}

/* Every update of an element of ROW begins with a load.  */

static void
check_columns (const struct ncx_body *body, const struct ncx_row_sum *sum,
               const struct ncx_value *row)
{
  NCX_VECTOR (struct ncx_op *) loads = { 0 };
  NCX_FOR_EACH_OP (op, body)
    if (op->code == NCX_OP_LOAD
        && ncx_address_anchor (op->operands.at[0]) == row)
      NCX_PUSH (loads, op);
  NCX_FOR_EACH (load, loads)
    check_below (load, offset_in_row (load, load->operands.at[0], row),
                 sum->item->size);
}

static void
flatten (const struct ncx_row_sum *sum, struct ncx_op *load)
{
  struct ncx_value *row = ncx_value_insert (
      load, NCX_OP_SHIFT_RIGHT, ncx_type_long,
      ncx_value_insert (load, NCX_OP_SUBTRACT, ncx_type_long,
                        load->operands.at[0], sum->table),
      ncx_constant_new (ncx_type_long, __builtin_ctz (sizeof (void *))));
  check_below (load, row, sum->item->rows);
  struct ncx_value *offset = ncx_value_insert (
      load, NCX_OP_MULTIPLY, ncx_type_long, row, sum->item->size);
  ncx_op_replace (load, ncx_value_insert (load, NCX_OP_ADD, load->result->type,
                                          sum->table, offset));
}

/* NULL if the loop loads no row of ITEM.  */

static struct ncx_row_sum *
flatten_all (struct ncx_body *body, const struct ncx_summand *item)
{
  struct ncx_row_sum *sum = NCX_NEW (struct ncx_row_sum);
  NCX_VECTOR (struct ncx_op *) loads = { 0 };
  NCX_FOR_EACH_OP (op, body)
    {
      struct ncx_value *table = table_read_by (body, item, op);
      if (!table || (sum->table && table != sum->table))
        continue;
      *sum
          = (struct ncx_row_sum){ item, table,
                                  ncx_value_new (NCX_VALUE_INPUT, table->type),
                                  ncx_op_copy (op) };
      NCX_PUSH (loads, op);
    }
  NCX_FOR_EACH (load, loads)
    {
      check_columns (body, sum, load->result);
      flatten (sum, load);
    }
  ncx_body_simplify (body);
  return loads.count ? sum : NULL;
}

struct ncx_row_sums
ncx_row_sums_flatten (struct ncx_plan *plan)
{
  struct ncx_row_sums sums = { 0 };
  NCX_FOR_EACH (item, plan->body->root->reductions)
    {
      struct ncx_row_sum *sum
          = item->rows ? flatten_all (plan->body, item) : NULL;
      if (sum)
        NCX_PUSH (sums.all, sum);
    }
  if (sums.all.count)
    plan->generation = ncx_mark_new ();
  return sums;
}

/* A loop in the root that goes through the rows of ITEM, and is in no code. */

static struct ncx_loop *
loop_over_rows (struct ncx_plan *plan, const struct ncx_summand *item)
{
  struct ncx_loop *loop = NCX_NEW (struct ncx_loop);
  loop->parent = plan->body->root;
  loop->header = plan->body->root->header;
  loop->trips = NCX_NEW (struct ncx_trips);
  struct ncx_index *counter = ncx_index_new (plan, NCX_AXIS_LOOP, loop);
  counter->a = ncx_poly_constant (0);
  counter->b = ncx_poly_shift (ncx_poly_invariant (item->rows), -1);
  counter->c = ncx_poly_constant (1);
  loop->trips->counter = counter;
  return loop;
}

/* The read of each entry of SUM's table.  */

static struct ncx_reference *
read_table (struct ncx_plan *plan, const struct ncx_row_sum *sum)
{
  struct ncx_loop *loop = loop_over_rows (plan, sum->item);
  const struct ncx_poly *table = ncx_poly_invariant (sum->table);
  struct ncx_reference *read = NCX_NEW (struct ncx_reference);
  *read = (struct ncx_reference){
    .op = sum->load,
    .block = loop->header,
    .effect = sum->load->effects.at[0],
    .address = ncx_poly_add (
        table, ncx_poly_scale (ncx_poly_index (loop->trips->counter),
                               sizeof (void *))),
    .size = ncx_poly_constant (sizeof (void *)),
    .loop = loop,
    .anchor = sum->table,
    .home = table,
    .is_index = true
  };
  read->effect->reference = read;
  return read;
}

/* Put the true rows of SUM in the place of the references like SAMPLE.  */

static void
describe_rows (struct ncx_plan *plan, const struct ncx_row_sum *sum,
               const struct ncx_reference *sample)
{
  struct ncx_reference *read = read_table (plan, sum);
  struct ncx_index *pointer
      = ncx_index_new (plan, NCX_AXIS_LOAD_POINTER, read->loop);
  pointer->a = read->address;
  pointer->c = read->size;
  pointer->definition = sum->load;

  struct ncx_reference *rows = NCX_NEW (struct ncx_reference);
  *rows = (struct ncx_reference){ .op = sample->op,
                                  .block = read->block,
                                  .effect = sample->effect,
                                  .address = ncx_poly_index (pointer),
                                  .size = ncx_poly_invariant (sum->item->size),
                                  .loop = read->loop,
                                  .anchor = sum->rows,
                                  .is_write = true,
                                  .is_conditional = true,
                                  .private_array = sample->private_array };
  rows->private_array->has_rows = true;

  __typeof__ (plan->references) old = plan->references;
  plan->references = (__typeof__ (old)){ 0 };
  NCX_FOR_EACH (reference, old)
    if (reference->private_array != rows->private_array)
      NCX_PUSH (plan->references, reference);
  NCX_PUSH (plan->references, read);
  NCX_PUSH (plan->references, rows);
}

/* The first access to SUM's flat array that is not private yet, or NULL.  */

static struct ncx_reference *
next_flat (const struct ncx_plan *plan, const struct ncx_row_sum *sum)
{
  NCX_FOR_EACH (reference, plan->references)
    if (reference->loop && !reference->private_array
        && reference->op != sum->load && reference->anchor == sum->table)
      return reference;
  return NULL;
}

/* Does OP run at every point of a rectangular nest?  */

static bool
is_certain (const struct ncx_op *op)
{
  for (const struct ncx_loop *loop = op->block->loop; loop;
       loop = loop->parent)
    if (!loop->trips->is_exact
        || !ncx_poly_is_invariant (loop->trips->counter->b))
      return false;
  return ncx_block_is_unconditional (op->block);
}

/* Leave to the launch the checks that it can make exactly.  */

static void
lift_checks (struct ncx_plan *plan)
{
  NCX_VECTOR (struct ncx_op *) checks = { 0 };
  NCX_FOR_EACH_OP (op, plan->body)
    if (op->code == NCX_OP_CHECK && is_certain (op))
      NCX_PUSH (checks, op);
  NCX_FOR_EACH (check, checks)
    {
      struct ncx_loop *loop = ncx_op_loop (check);
      const struct ncx_poly *value
          = ncx_form_tolerant (plan, check->operands.at[0], loop);
      if (!value || !ncx_poly_is_affine (value))
        continue;
      ncx_plan_require (
          plan,
          (struct ncx_bound){
              value, ncx_poly_constant (0),
              ncx_poly_shift (ncx_poly_invariant (check->operands.at[1]), -1),
              loop, check });
      ncx_op_replace (check, NULL);
    }
}

bool
ncx_row_sums_privatise (struct ncx_plan *plan, struct ncx_row_sums sums)
{
  NCX_FOR_EACH (sum, sums.all)
    for (struct ncx_reference *flat; (flat = next_flat (plan, sum));)
      {
        if (!ncx_privatise_updates (plan, flat))
          return ncx_plan_refuse (
              plan,
              ncx_arena_format ("iterations may conflict through %s",
                                ncx_reference_describe (flat)),
              NCX_REDUCTION_LIMITS, flat->op, "it is used here");
        describe_rows (plan, sum, flat);
      }
  lift_checks (plan);
  return true;
}
