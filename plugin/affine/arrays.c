/* Subscripts for the arrays that a nest writes.  */

#include "affine/steps.h"

#include "analysis/forms.h"
#include "analysis/references.h"
#include "analysis/memory/subscripts.h"

struct use
{
  struct ncx_statement *statement;
  struct ncx_element *element;
};

struct uses
{
  NCX_VECTOR (struct use *) all;
};

static struct uses
uses_of (const struct ncx_tiling *tiling, const struct ncx_array *array)
{
  struct uses uses = { 0 };
  NCX_FOR_EACH (statement, tiling->statements)
    NCX_FOR_EACH (element, statement->elements)
      if (element->array == array)
        {
          struct use *use = NCX_NEW (struct use);
          *use = (struct use){ statement, element };
          NCX_PUSH (uses.all, use);
        }
  return uses;
}

/* Scratch is laid out like the loops around it.  */

void
ncx_array_lay_out (struct ncx_tiling *tiling, struct ncx_array *array,
                   const struct ncx_poly *size)
{
  struct ncx_body *body = tiling->plan->body;
  struct uses uses = uses_of (tiling, array);
  const struct ncx_statement *sample = uses.all.at[0]->statement;
  struct ncx_value *one = ncx_constant_new (ncx_type_long, 1);
  array->size = ncx_poly_evaluate (body, size);
  for (int level = array->depth - 1; level >= 0; level--)
    {
      const struct ncx_poly *trip
          = ncx_poly_index (ncx_counter_at (sample, level));
      const struct ncx_poly *offset = ncx_poly_multiply (
          ncx_poly_subtract (
              trip, ncx_statement_bound (tiling, sample, trip, false)),
          ncx_poly_invariant (array->size));
      NCX_FOR_EACH (use, uses.all)
        {
          use->element->address = ncx_poly_add (use->element->address, offset);
          NCX_PUSH (use->element->subscripts, trip);
        }
      struct ncx_value *span = ncx_poly_evaluate (
          body, ncx_statement_span (tiling, sample, trip));
      array->size = ncx_body_compute (
          body, NCX_OP_MULTIPLY, ncx_type_long, array->size,
          ncx_body_compute (body, NCX_OP_MAX, ncx_type_long, span, one));
    }
}

static int
varying_loops (const struct use *use)
{
  int count = 0;
  for (int level = 0; level < use->statement->depth; level++)
    count += ncx_poly_slope (use->element->address,
                             ncx_counter_at (use->statement, level))
                 ->count
             > 0;
  return count;
}

bool
ncx_tiling_can_afford (const struct ncx_tiling *tiling, int dimensions)
{
  NCX_FOR_EACH (statement, tiling->statements)
    NCX_FOR_EACH (element, statement->elements)
      if (element->array->scratch == NCX_NONE
          && varying_loops (&(struct use){ statement, element }) >= dimensions)
        return true;
  return false;
}

static bool
expand_scalar (struct ncx_tiling *tiling, struct ncx_array *array)
{
  struct uses uses = uses_of (tiling, array);
  NCX_FOR_EACH (use, uses.all)
    use->element->address = ncx_poly_constant (0);
  ncx_array_lay_out (tiling, array,
                     ncx_poly_constant (array->anchor->type.size));
  bool fits = ncx_tiling_can_afford (tiling, array->depth);
  NCX_FOR_EACH (use, uses.all)
    fits &= use->element->address != NULL;
  return fits
         || ncx_tiling_hinder (
             tiling, ncx_arena_format ("%s would need too much memory",
                                       ncx_value_describe (array->anchor)));
}

/* Require that VALUE is from 0 to HIGH wherever USE happens.  */

static bool
require_within (struct ncx_plan *plan, const struct use *use,
                const struct ncx_poly *value, const struct ncx_poly *high)
{
  struct ncx_op *op = use->element->op;
  value = ncx_poly_to_origins (plan, value);
  if (!value || !high)
    return false;
  ncx_plan_require (
      plan, (struct ncx_bound){ value, ncx_poly_constant (0), high,
                                op->effects.at[0]->reference->loop, op });
  return true;
}

/* a[i][n - 1 - j] was split as a[i + 1][-1 - j], which is plainly outside its
   row.  */

static void
borrow_rows (const struct ncx_tiling *tiling, const struct use *use,
             struct ncx_subscripts *split)
{
  for (int d = 1; d < split->strides.count; d++)
    {
      const struct ncx_poly **subscript = &split->of[1].at[d];
      int64_t last;
      if (ncx_statement_admits (use->statement, *subscript, true)
          && ncx_poly_is_constant (
              ncx_statement_bound (tiling, use->statement, *subscript, true),
              &last)
          && last < 0)
        ncx_subscripts_borrow (split, 1, d);
    }
}

/* The first subscript counts bytes within the finest stride, and must be a
   constant: a member of a structure, say.  */

static bool
take_subscripts (struct ncx_plan *plan, const struct use *use,
                 const struct ncx_subscripts *split)
{
  const struct ncx_poly *within = ncx_poly_constant (0);
  for (int d = 0; d < split->of[1].count; d++)
    {
      const struct ncx_poly *subscript = split->of[1].at[d];
      if (!ncx_statement_admits (use->statement, subscript, true))
        return false;
      NCX_PUSH (use->element->subscripts, subscript);
      within = ncx_poly_add (
          within, d ? ncx_poly_multiply (subscript, split->strides.at[d - 1])
                    : subscript);
      if (d < split->strides.count
          && !require_within (
              plan, use, within,
              ncx_poly_shift (split->strides.at[d], -use->element->size)))
        return false;
    }
  int64_t offset;
  return ncx_poly_is_constant (split->of[1].at[0], &offset)
         && offset % use->element->size == 0;
}

static bool
split_array (struct ncx_tiling *tiling, const struct ncx_array *array)
{
  struct uses uses = uses_of (tiling, array);
  NCX_VECTOR (const struct ncx_poly *) addresses = { 0 };
  NCX_FOR_EACH (use, uses.all)
    NCX_PUSH (addresses, use->element->address);
  NCX_FOR_EACH (use, uses.all)
    {
      int size = uses.all.at[0]->element->size;
      struct ncx_subscripts split = ncx_delinearise_among (
          addresses.at, addresses.count, use_index, size);
      borrow_rows (tiling, use, &split);
      if (use->element->size != size
          || !take_subscripts (tiling->plan, use, &split))
        return ncx_tiling_refuse (
            tiling, ncx_arena_format (
                        "the shape of %s is unclear",
                        ncx_reference_describe (
                            use->element->op->effects.at[0]->reference)));
    }
  return true;
}

/* Subscripts say nothing of other pointers, nor of what was hoisted.  */

static void
add_tests (struct ncx_plan *plan)
{
  NCX_FOR_EACH (a, plan->references)
    NCX_FOR_EACH (b, plan->references)
      if (a_index < b_index && (a->is_write || b->is_write)
          && (a->anchor != b->anchor || !a->loop || !b->loop)
          && ncx_references_may_alias (plan, a, b))
        {
          struct ncx_test *test = NCX_NEW (struct ncx_test);
          *test = (struct ncx_test){ .first = a, .second = b };
          NCX_PUSH (plan->tests, test);
        }
}

bool
ncx_tiling_find_subscripts (struct ncx_tiling *tiling)
{
  NCX_FOR_EACH (array, tiling->arrays)
    if (array->is_written
        && !(array->scratch == NCX_NONE ? split_array (tiling, array)
                                        : expand_scalar (tiling, array)))
      return false;
  add_tests (tiling->plan);
  return true;
}
