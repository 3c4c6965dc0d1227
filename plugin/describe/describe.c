/* Write a plan as a struct ncx_nest: constant tables that the runtime
   evaluates with the launch's arguments.

       for (i = 0; i < n; i++)      axis      x0 from 0, n trips
         p[i] = q[i + 1];           accesses  write p + 8 x0, read q + 8 x0 + 8
                                    pair      the two, to be tested for overlap

   Each invariant in a polynomial becomes a key, one of the first arguments.
   From these tables come the safety test, the tiles and MPI's messages.
   gcc/emitting/kernel.cc writes the code that goes with them.  */

#include "describe/describe.h"

#include "ncx-abi-witness.h"
#include "analysis/hoist.h"
#include "analysis/simplify.h"

#include <string.h>

/* How far back to look for a form's terms.  */
enum
{
  SHARED_TERMS = 2000
};

struct tables
{
  struct ncx_plan *plan;
  struct ncx_description *description;
  NCX_VECTOR (struct ncx_term) terms;
  NCX_VECTOR (struct ncx_axis) axes;
  NCX_VECTOR (struct ncx_access) accesses;
  NCX_VECTOR (struct ncx_guard) guards;
  NCX_VECTOR (struct ncx_pair) pairs;
  NCX_VECTOR (struct ncx_result_rule) results;
  NCX_VECTOR (struct ncx_group) groups;
  int unknown_axis;
  /* Pairs repeat the same few bounds, which are written once.  */
  NCX_VECTOR (const struct ncx_test *) guarded_tests;
  NCX_VECTOR (int) first_guards;
};

static int axis_number (struct tables *tables, struct ncx_index *index);

static int16_t
key_number (struct tables *tables, struct ncx_value *value)
{
  struct ncx_description *description = tables->description;
  NCX_FOR_EACH (key, description->keys)
    if (key == value)
      return (int16_t)key_index;
  NCX_PUSH (description->keys, value);
  return (int16_t)(description->keys.count - 1);
}

/* Counters start at 0, which makes `for (j = i; j < n; j++)' a skewed box that
   seems to run past its rows.  Counting from this origin makes it a triangle
   within them.  */

static const struct ncx_poly *
origin_of (const struct ncx_index *counter)
{
  const struct ncx_poly *none = ncx_poly_constant (0);
  int64_t step, slope;
  if (ncx_poly_is_invariant (counter->b)
      || !ncx_poly_is_constant (counter->c, &step) || step != 1)
    return none;

  NCX_FOR_EACH (induction, counter->loop->trips->inductions)
    {
      const struct ncx_poly *start = induction->start;
      if (start && ncx_poly_is_constant (induction->step, &slope)
          && (slope == 1 || slope == -1))
        return ncx_poly_scale (start, slope);
    }
  return none;
}

/* An origin mentions only outer counters, so inner ones go first.  */

const struct ncx_poly *
ncx_poly_from_origins (const struct ncx_plan *plan,
                       const struct ncx_poly *poly)
{
  for (int i = plan->body->loops.count - 1; poly && i > 0; i--)
    {
      struct ncx_index *counter = plan->body->loops.at[i]->trips->counter;
      if (counter && ncx_poly_slope (poly, counter)->count)
        poly = ncx_poly_substitute (
            poly, counter,
            ncx_poly_subtract (ncx_poly_index (counter), origin_of (counter)));
    }
  return poly;
}

const struct ncx_poly *
ncx_poly_to_origins (const struct ncx_plan *plan, const struct ncx_poly *poly)
{
  for (int i = 1; poly && i < plan->body->loops.count; i++)
    {
      struct ncx_index *counter = plan->body->loops.at[i]->trips->counter;
      if (counter && ncx_poly_slope (poly, counter)->count)
        poly = ncx_poly_substitute (
            poly, counter,
            ncx_poly_add (ncx_poly_index (counter), origin_of (counter)));
    }
  return poly;
}

static struct ncx_form
unknown_form (struct tables *tables)
{
  if (tables->unknown_axis == NCX_NONE)
    {
      tables->unknown_axis = tables->axes.count;
      NCX_PUSH (tables->axes, (struct ncx_axis){ .kind = NCX_AXIS_UNKNOWN,
                                                 .loop = 0,
                                                 .access = NCX_NONE });
    }
  NCX_PUSH (tables->terms,
            (struct ncx_term){ 1,
                               { NCX_NONE, NCX_NONE, NCX_NONE, NCX_NONE },
                               tables->unknown_axis });
  return (struct ncx_form){ tables->terms.count - 1, 1 };
}

/* The last terms of the table are FORM's.  Drop them if they are there
   already.  */

static struct ncx_form
share_terms (struct tables *tables, struct ncx_form form)
{
  const struct ncx_term *terms = tables->terms.at;
  size_t size = (size_t)form.count * sizeof *terms;
  int first = form.first < SHARED_TERMS ? 0 : form.first - SHARED_TERMS;
  for (; size && first + form.count <= form.first; first++)
    if (terms[first].constant == terms[form.first].constant
        && memcmp (&terms[first], &terms[form.first], size) == 0)
      {
        tables->terms.count = form.first;
        return (struct ncx_form){ first, form.count };
      }
  return form;
}

static struct ncx_form
form_of (struct tables *tables, const struct ncx_poly *poly)
{
  poly = ncx_poly_from_origins (tables->plan, poly);
  if (!poly)
    return unknown_form (tables);

  /* Axes add terms of their own, so they are numbered first.  */
  for (int i = 0; i < poly->count; i++)
    axis_number (tables, poly->term[i].index);
  struct ncx_form form = { tables->terms.count, poly->count };
  for (int i = 0; i < poly->count; i++)
    {
      const struct ncx_product *product = &poly->term[i];
      struct ncx_term term = { .constant = product->constant,
                               .axis = axis_number (tables, product->index) };
      for (int j = 0; j < NCX_MAX_FACTORS; j++)
        term.factor[j] = j < product->degree
                             ? key_number (tables, product->factor[j])
                             : NCX_NONE;
      NCX_PUSH (tables->terms, term);
    }
  return share_terms (tables, form);
}

static int
loop_axis (struct tables *tables, const struct ncx_loop *loop)
{
  while (loop && !loop->trips->counter)
    loop = loop->parent;
  return loop ? axis_number (tables, loop->trips->counter) : NCX_NONE;
}

int
ncx_plan_access_number (const struct ncx_plan *plan,
                        const struct ncx_reference *reference)
{
  NCX_FOR_EACH (other, plan->references)
    if (other == reference)
      return other_index;
  return NCX_NONE;
}

static void
describe_counter (struct tables *tables, const struct ncx_index *counter,
                  struct ncx_axis *axis)
{
  struct ncx_value *count = counter->loop->trips->count;
  const struct ncx_poly *origin = origin_of (counter);
  axis->loop = loop_axis (tables, counter->loop->parent);
  axis->a = form_of (tables, origin);
  axis->b = form_of (tables,
                     count ? ncx_poly_shift (ncx_poly_invariant (count), -1)
                           : ncx_poly_add (counter->b, origin));
  axis->c = form_of (tables, count ? ncx_poly_constant (1) : counter->c);
}

static int
axis_number (struct tables *tables, struct ncx_index *index)
{
  if (!index || index->number != NCX_NONE)
    return index ? index->number : NCX_NONE;

  struct ncx_axis axis = { .kind = (int32_t)index->kind, .access = NCX_NONE };
  if (index->kind == NCX_AXIS_LOOP)
    describe_counter (tables, index, &axis);
  else
    {
      axis.loop = loop_axis (tables, index->loop);
      axis.a = form_of (tables, index->a);
      if (index->b)
        axis.b = form_of (tables, index->b);
      if (index->c)
        axis.c = form_of (tables, index->c);
      if (index->kind >= NCX_AXIS_LOAD_SIGNED)
        axis.access = ncx_plan_access_number (
            tables->plan, index->definition->effects.at[0]->reference);
    }
  index->number = tables->axes.count;
  NCX_PUSH (tables->axes, axis);
  return index->number;
}

/* Does OP read bytes without looking at all of them?  */

static bool
only_copies (const struct ncx_body *body, const struct ncx_op *op)
{
  if (op->code != NCX_OP_LOAD)
    return op->code == NCX_OP_BULK && !op->result;
  if (op->result->type.size > 8) /* As a long double does.  */
    return true;
  NCX_FOR_EACH_OP (store, body)
    if (store->code == NCX_OP_STORE && store->operands.at[1] == op->result)
      return ncx_body_count_uses (body, op->result) == 1;
  return false;
}

/* The order of struct ncx_access: that of the outermost loop around REFERENCE
   that is not in PLAN's box.  */

static int64_t
order_of (const struct ncx_plan *plan, const struct ncx_reference *reference)
{
  const struct ncx_loop *innermost = plan->box.at[plan->box.count - 1];

  for (const struct ncx_loop *loop = reference->loop; loop;
       loop = loop->parent)
    if (loop->parent == innermost)
      return loop->header->order + 1;
  return 0;
}

static void
describe_reference (struct tables *tables,
                    const struct ncx_reference *reference)
{
  struct ncx_access access = { .object_size = reference->home_size,
                               .line = reference->op->place.line };
  access.loop = loop_axis (tables, reference->loop);
  access.order
      = tables->plan->box.count ? order_of (tables->plan, reference) : 0;
  access.address = form_of (tables, reference->address);
  access.size = form_of (tables, reference->address ? reference->size
                                                    : ncx_poly_constant (1));
  if (reference->home)
    access.anchor = form_of (tables, reference->home);
  access.group
      = reference->private_array ? reference->private_array->number : NCX_NONE;
  access.flags = (reference->is_write ? NCX_ACCESS_WRITE : 0)
                 | (reference->is_conditional ? NCX_ACCESS_CONDITIONAL : 0)
                 | (reference->home ? NCX_ACCESS_ANCHORED : 0)
                 | (reference->loop ? 0 : NCX_ACCESS_HOISTED);
  if (reference->home
      && ncx_pointer_is_in_object (tables->plan->body, reference->anchor)
      && ncx_polys_equal (reference->home,
                          ncx_poly_invariant (reference->anchor)))
    access.flags |= NCX_ACCESS_UNMOVED;
  if (reference->private_array && reference->private_array->has_rows)
    access.flags |= NCX_ACCESS_ROWS;
  if (!reference->is_write && only_copies (tables->plan->body, reference->op))
    access.flags |= NCX_ACCESS_COPIED;
  if (reference->op->code == NCX_OP_STORE && reference->is_write
      && !reference->is_conditional && !reference->effect->is_bit_field
      && !(tables->plan->flags & NCX_NEST_UNCOUNTED))
    access.flags |= NCX_ACCESS_OVERWRITES;
  NCX_PUSH (tables->accesses, access);
}

static void
describe_bound (struct tables *tables, const struct ncx_bound *bound)
{
  struct ncx_guard guard = { .line = bound->op->place.line };
  guard.loop = loop_axis (tables, bound->loop);
  guard.value = form_of (tables, bound->value);
  guard.low = form_of (tables, bound->low);
  guard.high = form_of (tables, bound->high);
  NCX_PUSH (tables->guards, guard);
}

static uint64_t
level_bit (struct tables *tables, const struct ncx_loop *loop)
{
  return UINT64_C (1) << (loop_axis (tables, loop) % NCX_MAX_AXES);
}

static bool
have_same_bounds (const struct ncx_test *a, const struct ncx_test *b)
{
  if (a->bounds.count != b->bounds.count)
    return false;
  NCX_FOR_EACH (bound, a->bounds)
    {
      const struct ncx_bound *other = b->bounds.at[bound_index];
      if (bound->loop != other->loop
          || !ncx_polys_equal (bound->value, other->value)
          || !ncx_polys_equal (bound->low, other->low)
          || !ncx_polys_equal (bound->high, other->high))
        return false;
    }
  return true;
}

/* The first of the guards for TEST's bounds.  */

static int
describe_bounds (struct tables *tables, const struct ncx_test *test)
{
  NCX_FOR_EACH (old, tables->guarded_tests)
    if (have_same_bounds (old, test))
      return tables->first_guards.at[old_index];
  int first = tables->guards.count;
  NCX_PUSH (tables->guarded_tests, test);
  NCX_PUSH (tables->first_guards, first);
  NCX_FOR_EACH (bound, test->bounds)
    describe_bound (tables, bound);
  return first;
}

static void
describe_test (struct tables *tables, const struct ncx_test *test)
{
  struct ncx_pair pair
      = { .first = ncx_plan_access_number (tables->plan, test->first),
          .second = ncx_plan_access_number (tables->plan, test->second),
          .first_guard = tables->guards.count };
  NCX_FOR_EACH (loop, test->levels)
    pair.levels |= level_bit (tables, loop);
  NCX_FOR_EACH (loop, test->proved)
    pair.proved |= level_bit (tables, loop);
  if (pair.proved)
    {
      pair.first_guard = describe_bounds (tables, test);
      pair.guard_count = test->bounds.count;
    }
  NCX_PUSH (tables->pairs, pair);
}

static void
fill_tables (struct tables *tables)
{
  const struct ncx_plan *plan = tables->plan;
  NCX_FOR_EACH (index, plan->indices)
    index->number = NCX_NONE;
  NCX_FOR_EACH (loop, plan->box)
    loop_axis (tables, loop);
  NCX_FOR_EACH (reference, plan->references)
    describe_reference (tables, reference);
  NCX_FOR_EACH (bound, plan->bounds)
    describe_bound (tables, bound);
  NCX_FOR_EACH (test, plan->tests)
    describe_test (tables, test);
  NCX_FOR_EACH (carried, plan->carried)
    NCX_PUSH (tables->results,
              (struct ncx_result_rule){
                  (int32_t)carried->merge, carried->take,
                  carried->leader ? carried->leader->number : NCX_NONE,
                  carried->buffer });
  NCX_FOR_EACH (array, plan->private_arrays)
    NCX_PUSH (tables->groups,
              (struct ncx_group){ (int32_t)array->merge, array->element_size,
                                  array->buffer });
}

/* Append COUNT entries of SIZE bytes to the description, which may move.  */

static struct ncx_table
append (struct ncx_description *description, const void *entries, int count,
        size_t size)
{
  size_t offset = description->size, bytes = (size_t)count * size;
  description->size += (bytes + 7) & ~(size_t)7;
  char *larger = ncx_arena_allocate (description->size);
  if (offset)
    memcpy (larger, description->nest, offset);
  if (bytes)
    memcpy (larger + offset, entries, bytes);
  description->nest = (struct ncx_nest *)larger;
  return (struct ncx_table){ (int32_t)offset, count };
}

#define APPEND(table)                                                         \
  nest.table = append (description, tables->table.at, tables->table.count,    \
                       sizeof *tables->table.at)

static void
pack (const struct tables *tables)
{
  const struct ncx_plan *plan = tables->plan;
  struct ncx_description *description = tables->description;
  const struct ncx_place *place = &plan->body->root->place;
  struct ncx_nest nest = { .version = NCX_ABI_VERSION,
                           .flags = plan->flags,
                           .line = place->line,
                           .box_rank = plan->box.count,
                           .key_count = description->keys.count,
                           .arg_count = description->keys.count,
                           .nest_guard_count = plan->bounds.count,
                           .term_buffer_count = plan->buffer_count,
                           .terms_per_point = plan->terms_per_point };
  if (plan->wavefront)
    {
      nest.skew = (int16_t)plan->wavefront->skew;
      nest.row_state_size
          = (int16_t)(NCX_ROW_STATE_SIZE * plan->wavefront->row_states.count);
    }
  append (description, &nest, 1, sizeof nest);
  nest.file
      = append (description, place->file, (int)strlen (place->file) + 1, 1);
  APPEND (terms);
  APPEND (axes);
  APPEND (accesses);
  APPEND (guards);
  APPEND (pairs);
  APPEND (results);
  APPEND (groups);
  *description->nest = nest;
}

struct ncx_description *
ncx_plan_describe (struct ncx_plan *plan)
{
  struct tables tables = { .plan = plan,
                           .description = NCX_NEW (struct ncx_description),
                           .unknown_axis = NCX_NONE };
  fill_tables (&tables);
  if (tables.axes.count > NCX_MAX_AXES)
    {
      ncx_plan_refuse (plan,
                       ncx_arena_format ("it has more than %d loops and "
                                         "indirect subscripts",
                                         NCX_MAX_AXES),
                       "split it into several loops", NULL, NULL);
      return NULL;
    }
  pack (&tables);
  return tables.description;
}
