/* Putting a call's arguments into the description of a nest.

   The compiler writes each address and loop bound as a form: a sum of products
   of arguments, each perhaps times one axis, such as a loop's counter.
   Binding multiplies the arguments out, which leaves a form that is affine in
   the axes.

     u[i * n + j]:  u + 8 * n * i + 8 * j   =>   4096 + 800 * i + 8 * j

   ncx_binding_init only finds the box of the nest's outer loops, which is all
   that a call with a cached verdict needs.  ncx_binding_forms binds the rest
   on first use, and records which axes depend on which.  */

#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "footprint/forms.h"
#include "core/integer.h"

void
ncx_nest_check_version (const struct ncx_nest *nest)
{
  if (nest->version != NCX_ABI_VERSION)
    ncx_fatal (NULL, 0,
               "this code was compiled for version %d of the runtime's "
               "interface, but the runtime has version %d; compile it again",
               nest->version, NCX_ABI_VERSION);
}

static const struct ncx_term *
terms_of (const struct ncx_binding *binding, struct ncx_form form)
{
  return NCX_TABLE (binding->nest, struct ncx_term, terms) + form.first;
}

/* Store the coefficient of TERM modulo 2^64.  Is that its true value?  */

static inline bool
multiply_out (const struct ncx_term *term, const int64_t *args,
              int64_t *product)
{
  bool overflow = false;
  int64_t value = term->constant;
  for (int k = 0; k < NCX_MAX_FACTORS; k++)
    if (term->factor[k] != NCX_NONE)
      overflow
          |= __builtin_mul_overflow (value, args[term->factor[k]], &value);
  *product = value;
  return !overflow;
}

int64_t
ncx_binding_slope (const struct ncx_binding *binding, struct ncx_form form,
                   int axis)
{
  const struct ncx_term *terms = terms_of (binding, form);
  uint64_t sum = 0;
  for (int k = 0; k < form.count; k++)
    if (terms[k].axis == axis)
      {
        int64_t product;
        multiply_out (&terms[k], binding->args, &product);
        sum += product;
      }
  return sum;
}

int64_t
ncx_binding_constant (const struct ncx_binding *binding, struct ncx_form form)
{
  return ncx_binding_slope (binding, form, NCX_NONE);
}

bool
ncx_binding_init (struct ncx_binding *binding, const struct ncx_nest *nest,
                  const int64_t *args)
{
  const struct ncx_axis *axes = NCX_TABLE (nest, struct ncx_axis, axes);
  *binding = (struct ncx_binding){ .nest = nest, .args = args, .points = 1 };
  for (int d = 0; d < NCX_MAX_BOX_RANK; d++)
    binding->box.end[d] = 1;

  for (int d = 0; d < nest->box_rank; d++)
    {
      int64_t limit = ncx_binding_constant (binding, axes[d].b);
      int64_t step = ncx_binding_constant (binding, axes[d].c);
      if (limit < 0 || limit == INT64_MAX || step <= 0)
        return false;
      binding->box.end[d] = (int64_t)ncx_quotient (limit, step) + 1;
      if (__builtin_mul_overflow (binding->points, binding->box.end[d],
                                  &binding->points))
        return false;
    }
  return true;
}

void
ncx_binding_release (struct ncx_binding *binding)
{
  free (binding->forms);
  binding->forms = NULL;
}

/* Add COEFFICIENT times AXIS to AFFINE, whose slopes are SLOPES.  */

static bool
add_slope (struct ncx_affine *affine, struct ncx_slope *slopes, int axis,
           int64_t coefficient)
{
  int k = 0;
  while (k < affine->count && slopes[k].axis != axis)
    k++;
  if (k == affine->count)
    slopes[affine->count++] = (struct ncx_slope){ 0, axis };
  bool overflow = __builtin_add_overflow (slopes[k].coefficient, coefficient,
                                          &slopes[k].coefficient);
  affine->axes |= ncx_axis_bit (axis);
  if (slopes[k].coefficient == 0)
    {
      slopes[k] = slopes[--affine->count];
      affine->axes &= ~ncx_axis_bit (axis);
    }
  return !overflow;
}

bool
ncx_affine_bind (const struct ncx_binding *binding, struct ncx_form form,
                 struct ncx_slope *slopes, struct ncx_affine *affine)
{
  const struct ncx_term *terms = terms_of (binding, form);
  bool valid = true;
  *affine = (struct ncx_affine){ .slopes = slopes };
  for (int k = 0; k < form.count; k++)
    {
      int64_t product;
      bool fits = multiply_out (&terms[k], binding->args, &product);
      if (terms[k].axis == NCX_NONE)
        affine->constant = (uint64_t)affine->constant + product;
      else
        valid &= add_slope (affine, slopes, terms[k].axis, product) && fits;
    }
  return valid;
}

uint64_t
ncx_forms_closure (const struct ncx_forms *forms, uint64_t axes)
{
  uint64_t closure = 0;
  for (; axes; axes &= axes - 1)
    closure |= forms->axes[ncx_axis_first (axes)].needs;
  return closure;
}

uint64_t
ncx_forms_countable (const struct ncx_forms *forms, uint64_t axes)
{
  uint64_t loops = axes & forms->loops;
  for (uint64_t rest = loops; rest; rest &= rest - 1)
    if (forms->axes[ncx_axis_first (rest)].endless)
      loops &= ~ncx_axis_bit (ncx_axis_first (rest));
  return loops;
}

static struct ncx_interval
type_range (const struct ncx_bound_axis *axis)
{
  if (axis->size == 0 || axis->size == sizeof (int64_t))
    return (struct ncx_interval){ INT64_MIN, INT64_MAX };
  int64_t count = INT64_C (1) << 8 * axis->size;
  if (axis->kind == NCX_AXIS_LOAD_SIGNED)
    return (struct ncx_interval){ -count / 2, count / 2 - 1 };
  return (struct ncx_interval){ 0, count - 1 };
}

/* The forms under construction, and the room that is left for slopes.  */
struct binder
{
  const struct ncx_binding *binding;
  struct ncx_forms *forms;
  struct ncx_slope *room;
};

static void
bind (struct binder *binder, struct ncx_form form, struct ncx_affine *affine)
{
  binder->forms->valid
      &= ncx_affine_bind (binder->binding, form, binder->room, affine);
  binder->room += affine->count;
}

static bool
is_load (enum ncx_axis_kind kind)
{
  return kind == NCX_AXIS_LOAD_SIGNED || kind == NCX_AXIS_LOAD_UNSIGNED
         || kind == NCX_AXIS_LOAD_POINTER;
}

/* Make the axis INDEX the value that ACCESS reads, or an unknown one if that
   is no plain integer.  */

static void
bind_load (struct binder *binder, int index, int access)
{
  struct ncx_forms *forms = binder->forms;
  struct ncx_bound_axis *axis = &forms->axes[index];
  const struct ncx_bound_access *read = &forms->accesses[access];
  if (read->size.count || !ncx_integer_has_size (read->size.constant))
    {
      axis->kind = NCX_AXIS_UNKNOWN;
      return;
    }
  axis->a = read->address;
  axis->access = access;
  axis->size = (int)read->size.constant;
  forms->loads |= ncx_axis_bit (index);
  if (axis->kind == NCX_AXIS_LOAD_POINTER)
    forms->pointers |= ncx_axis_bit (index);
}

/* Record which axes the axis INDEX, inside LOOP, depends on, and whether its
   value is settled by the loop counters.  */

static void
trace_dependences (struct ncx_forms *forms, int index, int loop)
{
  struct ncx_bound_axis *axis = &forms->axes[index];
  uint64_t self = ncx_axis_bit (index);
  uint64_t inputs = axis->a.axes | axis->b.axes | axis->c.axes;
  forms->valid &= inputs < self;
  inputs &= self - 1;
  axis->needs = self | ncx_forms_closure (forms, inputs);
  if (axis->kind == NCX_AXIS_LOOP)
    {
      forms->loops |= self;
      forms->valid &= axis->c.constant > 0;
      axis->varies = self;
      axis->endless = axis->needs & forms->guesses;
      axis->nesting = self | ncx_forms_nesting (forms, loop);
      return;
    }

  axis->vague = axis->kind == NCX_AXIS_RANGE || axis->kind == NCX_AXIS_CHOICE
                || axis->kind == NCX_AXIS_FIT
                || axis->kind == NCX_AXIS_UNKNOWN;
  for (; inputs; inputs &= inputs - 1)
    {
      axis->varies |= forms->axes[ncx_axis_first (inputs)].varies;
      axis->vague |= forms->axes[ncx_axis_first (inputs)].vague;
    }
  if (axis->kind == NCX_AXIS_UNKNOWN || axis->kind == NCX_AXIS_RANGE)
    forms->guesses |= self;
}

static void
bind_axis (struct binder *binder, int index)
{
  const struct ncx_axis *source
      = &NCX_TABLE (binder->binding->nest, struct ncx_axis, axes)[index];
  struct ncx_bound_axis *axis = &binder->forms->axes[index];
  *axis = (struct ncx_bound_axis){ .kind = source->kind };
  if (is_load (axis->kind))
    bind_load (binder, index, source->access);
  else
    {
      bind (binder, source->a, &axis->a);
      bind (binder, source->b, &axis->b);
      bind (binder, source->c, &axis->c);
    }
  axis->values = type_range (axis);
  /* The choice is known now, and a form is its own minimum.  */
  if (axis->kind == NCX_AXIS_SELECT)
    {
      axis->a = axis->b = axis->c.constant ? axis->a : axis->b;
      axis->kind = NCX_AXIS_MIN;
    }
  trace_dependences (binder->forms, index, source->loop);
}

/* Find the axes that must have values before ACCESS, inside LOOP, can be
   evaluated.  An empty loop is taken to cancel every access that needs its
   counter.  That is true only of those that it encloses, so any other makes
   the forms invalid.  */

static void
find_domain (struct ncx_forms *forms, struct ncx_bound_access *access,
             int loop)
{
  uint64_t loops = ncx_forms_nesting (forms, loop);
  access->needs
      = ncx_forms_closure (forms, access->address.axes | access->size.axes);
  access->domain = access->needs | ncx_forms_closure (forms, loops);
  forms->valid &= (access->domain & forms->loops) == loops;
}

static size_t
count_slopes (const struct ncx_nest *nest)
{
  const struct ncx_axis *axes = NCX_TABLE (nest, struct ncx_axis, axes);
  const struct ncx_access *accesses
      = NCX_TABLE (nest, struct ncx_access, accesses);
  size_t count = 0;
  for (int k = 0; k < nest->axes.count; k++)
    count += axes[k].a.count + axes[k].b.count + axes[k].c.count;
  for (int k = 0; k < nest->accesses.count; k++)
    count += accesses[k].address.count + accesses[k].size.count;
  return count;
}

/* Allocate the forms and all their tables as one block.  */

static struct binder
allocate_forms (const struct ncx_binding *binding)
{
  const struct ncx_nest *nest = binding->nest;
  size_t homes_size = nest->accesses.count * sizeof (struct ncx_home);
  struct ncx_forms *forms = ncx_reallocate (
      NULL, 1,
      sizeof *forms + nest->axes.count * sizeof *forms->axes
          + nest->accesses.count * sizeof *forms->accesses + homes_size
          + count_slopes (nest) * sizeof (struct ncx_slope));
  *forms = (struct ncx_forms){ .valid = true, .axes = (void *)(forms + 1) };
  forms->accesses = (void *)(forms->axes + nest->axes.count);
  forms->homes
      = memset (forms->accesses + nest->accesses.count, 0, homes_size);
  return (struct binder){ binding, forms,
                          (void *)(forms->homes + nest->accesses.count) };
}

const struct ncx_forms *
ncx_binding_forms (struct ncx_binding *binding)
{
  if (binding->forms)
    return binding->forms;

  const struct ncx_nest *nest = binding->nest;
  struct binder binder = allocate_forms (binding);
  struct ncx_bound_access *accesses = binder.forms->accesses;
  for (int k = 0; k < nest->accesses.count; k++)
    {
      bind (&binder, ncx_binding_access (binding, k)->address,
            &accesses[k].address);
      bind (&binder, ncx_binding_access (binding, k)->size, &accesses[k].size);
    }
  for (int k = 0; k < nest->axes.count; k++)
    bind_axis (&binder, k);
  for (int k = 0; k < nest->accesses.count; k++)
    find_domain (binder.forms, &accesses[k],
                 ncx_binding_access (binding, k)->loop);
  return binding->forms = binder.forms;
}
