#include "analysis/forms.h"

#include "analysis/simplify.h"

#include <inttypes.h>

/* In a type this narrow, wrapping is usually meant.  */
enum
{
  NARROW_BITS = 16
};

static const struct ncx_poly *
type_minimum (struct ncx_type type)
{
  if (!type.is_signed)
    return ncx_poly_constant (0);
  return ncx_poly_constant (
      type.bits == 64 ? -NCX_HUGE : -(INT64_C (1) << (type.bits - 1)));
}

static const struct ncx_poly *
type_maximum (struct ncx_type type)
{
  return ncx_poly_constant (
      type.bits > 61 ? NCX_HUGE
                     : (INT64_C (1) << (type.bits - type.is_signed)) - 1);
}

struct ncx_index *
ncx_index_new (struct ncx_plan *plan, enum ncx_axis_kind kind,
               struct ncx_loop *loop)
{
  struct ncx_index *index = NCX_NEW (struct ncx_index);
  index->id = plan->indices.count;
  index->kind = kind;
  index->loop = index->varies_in = loop;
  NCX_PUSH (plan->indices, index);
  return index;
}

struct ncx_loop *
ncx_op_loop (const struct ncx_op *op)
{
  struct ncx_loop *loop = op->block->loop;
  const struct ncx_trips *trips = loop ? loop->trips : NULL;
  if (trips && loop->parent && trips->limits.count
      && ncx_block_dominates (op->block, trips->limits.at[0]->exit))
    return loop->parent;
  return loop;
}

static bool
same_operand (const struct ncx_poly *a, const struct ncx_poly *b)
{
  return a == b || ncx_polys_equal (a, b);
}

static bool
is_function (enum ncx_axis_kind kind)
{
  return kind != NCX_AXIS_RANGE && kind != NCX_AXIS_CHOICE;
}

/* The index of the given KIND that OP computes from A, B and C.  */

static const struct ncx_poly *
derive (struct ncx_plan *plan, enum ncx_axis_kind kind, struct ncx_op *op,
        const struct ncx_poly *a, const struct ncx_poly *b,
        const struct ncx_poly *c)
{
  struct ncx_loop *first = ncx_poly_varies_in (a);
  struct ncx_loop *second = ncx_poly_varies_in (b);
  struct ncx_loop *varies_in = op->block->loop;
  if (is_function (kind))
    varies_in = !first || ncx_loop_contains (first, second) ? second : first;
  struct ncx_loop *loop
      = varies_in == op->block->loop ? varies_in : ncx_op_loop (op);
  NCX_FOR_EACH (old, plan->indices)
    if (old->kind == kind && old->loop == loop && same_operand (old->a, a)
        && same_operand (old->b, b) && same_operand (old->c, c)
        && (is_function (kind) || old->definition == op))
      return ncx_poly_index (old);

  struct ncx_index *index = ncx_index_new (plan, kind, loop);
  index->a = a;
  index->b = b;
  index->c = c;
  index->definition = op;
  index->varies_in = varies_in;
  return ncx_poly_index (index);
}

static const struct ncx_poly *
any_value (struct ncx_plan *plan, struct ncx_value *value)
{
  return derive (plan, NCX_AXIS_RANGE, value->definition,
                 type_minimum (value->type), type_maximum (value->type), NULL);
}

static bool
is_required (const struct ncx_plan *plan, const struct ncx_bound *bound)
{
  NCX_FOR_EACH (old, plan->bounds)
    if (old->loop == bound->loop && ncx_polys_equal (old->value, bound->value)
        && ncx_polys_equal (old->low, bound->low)
        && ncx_polys_equal (old->high, bound->high) && old->op->block
        && ncx_block_dominates (old->op->block, bound->op->block))
      return true;
  return false;
}

void
ncx_plan_require (struct ncx_plan *plan, struct ncx_bound bound)
{
  if (is_required (plan, &bound))
    return;
  NCX_PUSH (plan->bounds, NCX_NEW (struct ncx_bound));
  *plan->bounds.at[plan->bounds.count - 1] = bound;
}

static struct ncx_bound
fits_type (struct ncx_value *value, const struct ncx_poly *poly)
{
  return (struct ncx_bound){ poly, type_minimum (value->type),
                             type_maximum (value->type),
                             value->definition->block->loop,
                             value->definition };
}

static const struct ncx_poly *
fit (struct ncx_plan *plan, struct ncx_op *op, const struct ncx_poly *poly,
     struct ncx_type type)
{
  return derive (plan, NCX_AXIS_FIT, op, poly, type_minimum (type),
                 type_maximum (type));
}

const struct ncx_poly *
ncx_form_tolerant (struct ncx_plan *plan, struct ncx_value *value,
                   const struct ncx_loop *where)
{
  struct ncx_reading reading = ncx_form_congruent (plan, value, where);
  if (!reading.poly || !reading.may_wrap)
    return reading.poly;
  struct ncx_bound bound = fits_type (value, reading.poly);
  return is_required (plan, &bound)
             ? reading.poly
             : fit (plan, value->definition, reading.poly, value->type);
}

/* A hash is meant to wrap, and gives itself away by its multiplier.  */

static bool
looks_like_subscript (const struct ncx_poly *poly)
{
  for (int i = 0; poly && i < poly->count; i++)
    if (poly->term[i].index && imaxabs (poly->term[i].constant) > 1 << 16)
      return false;
  return ncx_poly_is_affine (poly);
}

const struct ncx_poly *
ncx_form_exact (struct ncx_plan *plan, struct ncx_value *value,
                const struct ncx_loop *where)
{
  struct ncx_reading reading = ncx_form_congruent (plan, value, where);
  if (reading.may_wrap && looks_like_subscript (reading.poly)
      && (value->type.bits > NARROW_BITS
          || ncx_value_defined_by (value, NCX_OP_PHI)))
    ncx_plan_require (plan, fits_type (value, reading.poly));
  return ncx_form_tolerant (plan, value, where);
}

/* VALUE as the operand of OP, to which its order matters.  Polynomials are
   signed, so a 64-bit unsigned value may pass for a negative one.  */

static const struct ncx_poly *
ordered (struct ncx_plan *plan, struct ncx_op *op, struct ncx_value *value)
{
  const struct ncx_poly *poly
      = ncx_form_tolerant (plan, value, op->block->loop);
  if (!poly)
    return value->definition
                   && value->definition->block->loop == op->block->loop
               ? any_value (plan, value)
               : NULL;
  if (value->type.bits == 64 && !value->type.is_signed
      && !ncx_poly_is_never_negative (poly))
    return fit (plan, op, poly, value->type);
  return poly;
}

/* Polynomials stop at NCX_HUGE.  That does not show in an address, but would
   in a 64-bit hash that is divided down to a subscript.  */

static bool
may_be_huge (struct ncx_plan *plan, const struct ncx_op *op)
{
  struct ncx_value *value = op->operands.at[0];
  return value->type.bits == 64
         && !looks_like_subscript (
             ncx_form_congruent (plan, value, op->block->loop).poly);
}

static const struct ncx_poly *
any_quotient (struct ncx_plan *plan, struct ncx_op *op, int64_t divisor)
{
  if (divisor < 16)
    return NULL;
  bool is_signed = op->result->type.is_signed;
  int64_t most = (int64_t)((UINT64_MAX >> is_signed) / (uint64_t)divisor);
  return derive (plan, NCX_AXIS_RANGE, op,
                 ncx_poly_constant (is_signed ? -most - 1 : 0),
                 ncx_poly_constant (most), NULL);
}

static const struct ncx_poly *
read_division (struct ncx_plan *plan, struct ncx_op *op)
{
  if (op->code == NCX_OP_DIVIDE && may_be_huge (plan, op))
    return any_quotient (plan, op, op->operands.at[1]->constant);
  const struct ncx_poly *dividend = ordered (plan, op, op->operands.at[0]);
  const struct ncx_poly *divisor
      = ncx_form_tolerant (plan, op->operands.at[1], op->block->loop);
  if (!dividend || !ncx_poly_is_invariant (divisor))
    return NULL;
  return derive (plan, op->code == NCX_OP_DIVIDE ? NCX_AXIS_DIV : NCX_AXIS_MOD,
                 op, dividend, divisor, NULL);
}

/* A shift rounds down and a division towards zero, so a signed operand is
   first made positive.  */

static const struct ncx_poly *
read_right_shift (struct ncx_plan *plan, struct ncx_op *op)
{
  const struct ncx_value *amount = op->operands.at[1];
  const struct ncx_poly *value = ordered (plan, op, op->operands.at[0]);
  if (!value || amount->kind != NCX_VALUE_CONSTANT || amount->constant < 0
      || amount->constant > 60)
    return NULL;

  int64_t divisor = INT64_C (1) << amount->constant;
  if (may_be_huge (plan, op))
    return any_quotient (plan, op, divisor);
  int64_t bias = op->result->type.is_signed ? NCX_HUGE : 0;
  value = ncx_poly_shift (value, bias);
  if (!value)
    return NULL;
  return ncx_poly_shift (derive (plan, NCX_AXIS_DIV, op, value,
                                 ncx_poly_constant (divisor), NULL),
                         -bias / divisor);
}

/* Keeping the low bits is a remainder, and wrapping does not change it.  */

static const struct ncx_poly *
read_mask (struct ncx_plan *plan, struct ncx_op *op)
{
  const struct ncx_value *low_bits = op->operands.at[1];
  if (low_bits->kind == NCX_VALUE_CONSTANT && low_bits->constant > 0
      && low_bits->constant < NCX_HUGE
      && !(low_bits->constant & (low_bits->constant + 1)))
    {
      const struct ncx_poly *poly
          = ncx_form_congruent (plan, op->operands.at[0], op->block->loop)
                .poly;
      if (looks_like_subscript (poly))
        return derive (plan, NCX_AXIS_MOD, op, ncx_poly_shift (poly, NCX_HUGE),
                       ncx_poly_constant (low_bits->constant + 1), NULL);
    }
  NCX_FOR_EACH (mask, op->operands)
    if (mask->kind == NCX_VALUE_CONSTANT
            ? mask->constant >= 0
            : !mask->type.is_signed && mask->type.bits < 64
                  && ncx_body_is_invariant (plan->body, mask))
      return derive (plan, NCX_AXIS_RANGE, op, ncx_poly_constant (0),
                     ncx_poly_invariant (mask), NULL);
  return NULL;
}

static const struct ncx_poly *
read_pair (struct ncx_plan *plan, enum ncx_axis_kind kind, struct ncx_op *op,
           struct ncx_value *first, struct ncx_value *second)
{
  if (op->result->type.kind == NCX_TYPE_POINTER
      && ncx_address_anchor (first) != ncx_address_anchor (second))
    return NULL;
  const struct ncx_poly *a = ordered (plan, op, first);
  const struct ncx_poly *b = ordered (plan, op, second);
  return a && b ? derive (plan, kind, op, a, b, NULL) : NULL;
}

/* Whether `c ? a : b' is a minimum, a maximum or neither.  */

static enum ncx_axis_kind
choice_kind (struct ncx_value *const choice[3])
{
  const struct ncx_op *test = choice[0]->definition;
  if (!test || test->code < NCX_OP_LESS || test->code > NCX_OP_GREATER_EQUAL)
    return NCX_AXIS_CHOICE;
  for (int left = 1; left <= 2; left++)
    if (ncx_values_same (test->operands.at[0], choice[left], NULL, NULL)
        && ncx_values_same (test->operands.at[1], choice[3 - left], NULL,
                            NULL))
      return (test->code <= NCX_OP_LESS_EQUAL) == (left == 1) ? NCX_AXIS_MIN
                                                              : NCX_AXIS_MAX;
  return NCX_AXIS_CHOICE;
}

static struct ncx_reading
read_phi (struct ncx_plan *plan, struct ncx_op *phi)
{
  struct ncx_reading reading = { 0 };
  struct ncx_value *choice[3];
  struct ncx_loop *loop = phi->block->loop;
  struct ncx_induction *induction = ncx_induction_of (phi);
  if (induction && loop->trips->counter)
    {
      reading = ncx_form_congruent (plan, phi->operands.at[0], loop->parent);
      induction->start = reading.poly;
      reading.poly = ncx_poly_add (
          reading.poly,
          ncx_poly_multiply (induction->step,
                             ncx_poly_index (loop->trips->counter)));
      reading.may_wrap |= induction->may_wrap;
    }
  else if (ncx_phi_is_choice (phi, choice))
    reading.poly
        = read_pair (plan, choice_kind (choice), phi, choice[1], choice[2]);
  return reading;
}

static bool
is_stored_to (const struct ncx_body *body, const struct ncx_op *load)
{
  const struct ncx_effect *read = load->effects.at[0];
  const struct ncx_value *anchor = ncx_address_anchor (load->operands.at[0]);
  NCX_FOR_EACH_OP (op, body)
    NCX_FOR_EACH (effect, op->effects)
      if (effect->is_write
          && ncx_address_anchor (op->operands.at[effect->operand]) == anchor
          && (effect->member == read->member || !effect->member
              || !read->member)
          && body->function->alias_sets_conflict (effect->alias_set,
                                                  read->alias_set))
        return true;
  return false;
}

/* The runtime can look at a table that the nest does not change.  */

static const struct ncx_poly *
read_load (struct ncx_plan *plan, struct ncx_op *load)
{
  struct ncx_type type = load->result->type;
  const struct ncx_poly *address
      = ncx_form_exact (plan, load->operands.at[0], load->block->loop);
  if (!address || load->effects.at[0]->is_bit_field
      || is_stored_to (plan->body, load))
    return NULL;
  enum ncx_axis_kind kind = type.kind == NCX_TYPE_POINTER
                                ? NCX_AXIS_LOAD_POINTER
                            : type.is_signed ? NCX_AXIS_LOAD_SIGNED
                                             : NCX_AXIS_LOAD_UNSIGNED;
  return derive (plan, kind, load, address, NULL,
                 ncx_poly_constant (type.size));
}

static const struct ncx_poly *
read_subscript (struct ncx_plan *plan, struct ncx_op *op)
{
  const struct ncx_poly *poly
      = ncx_form_exact (plan, op->operands.at[0], op->block->loop);
  if (poly)
    return poly;
  return derive (plan, NCX_AXIS_RANGE, op, ncx_poly_constant (0),
                 ncx_poly_constant (op->operands.at[1]->constant - 1), NULL);
}

/* An operand of an addition or a product.  There 2^32 - 1 means -1.  */

static struct ncx_reading
ring_operand (struct ncx_plan *plan, const struct ncx_op *op, int number)
{
  struct ncx_value *value = op->operands.at[number];
  if (value->kind != NCX_VALUE_CONSTANT)
    return ncx_form_congruent (plan, value, op->block->loop);
  struct ncx_type type = value->type;
  type.is_signed = true;
  return (struct ncx_reading){ .poly = ncx_poly_invariant (
                                   ncx_constant_new (type, value->constant)) };
}

static const struct ncx_poly *
combine (const struct ncx_op *op, const struct ncx_poly *a,
         const struct ncx_poly *b)
{
  int64_t amount;
  switch (op->code)
    {
    case NCX_OP_ADD:
      return ncx_poly_add (a, b);
    case NCX_OP_SUBTRACT:
      return ncx_poly_subtract (a, b);
    case NCX_OP_MULTIPLY:
      return ncx_poly_multiply (a, b);
    case NCX_OP_NEGATE:
      return ncx_poly_scale (a, -1);
    case NCX_OP_NOT:
      return ncx_poly_shift (ncx_poly_scale (a, -1), -1);
    default:
      return ncx_poly_is_constant (b, &amount) && amount >= 0 && amount < 62
                 ? ncx_poly_scale (a, INT64_C (1) << amount)
                 : NULL;
    }
}

static struct ncx_reading
read_ring (struct ncx_plan *plan, const struct ncx_op *op)
{
  struct ncx_reading a = ring_operand (plan, op, 0);
  struct ncx_reading b = ring_operand (plan, op, op->operands.count - 1);
  return (struct ncx_reading){ .poly = combine (op, a.poly, b.poly),
                               .may_wrap = a.may_wrap || b.may_wrap
                                           || op->result->type.wraps };
}

static struct ncx_reading
read_conversion (struct ncx_plan *plan, const struct ncx_op *op)
{
  struct ncx_value *source = op->operands.at[0];
  struct ncx_type type = op->result->type;
  struct ncx_reading reading = { 0 };
  if (type.bits > source->type.bits)
    reading.poly = ncx_form_exact (plan, source, op->block->loop);
  else
    reading = ncx_form_congruent (plan, source, op->block->loop);
  reading.may_wrap |= !ncx_type_includes (type, source->type);
  return reading;
}

/* The operations that polynomials are closed under.  */

static struct ncx_reading
read_arithmetic (struct ncx_plan *plan, const struct ncx_op *op)
{
  switch (op->code)
    {
    case NCX_OP_COPY:
    case NCX_OP_CONVERT:
    case NCX_OP_SUBSCRIPT:
      return read_conversion (plan, op);
    case NCX_OP_ADD:
    case NCX_OP_SUBTRACT:
    case NCX_OP_MULTIPLY:
    case NCX_OP_NEGATE:
    case NCX_OP_NOT:
    case NCX_OP_SHIFT_LEFT:
      return read_ring (plan, op);
    default:
      return (struct ncx_reading){ 0 };
    }
}

static struct ncx_reading
read_varying (struct ncx_plan *plan, struct ncx_op *op)
{
  struct ncx_value *const *operand = op->operands.at;
  const struct ncx_poly *poly;
  switch (op->code)
    {
    case NCX_OP_PHI:
      return read_phi (plan, op);
    case NCX_OP_DIVIDE:
    case NCX_OP_REMAINDER:
      poly = read_division (plan, op);
      break;
    case NCX_OP_SHIFT_RIGHT:
      poly = read_right_shift (plan, op);
      break;
    case NCX_OP_AND:
      poly = read_mask (plan, op);
      break;
    case NCX_OP_MIN:
    case NCX_OP_MAX:
      poly = read_pair (plan,
                        op->code == NCX_OP_MIN ? NCX_AXIS_MIN : NCX_AXIS_MAX,
                        op, operand[0], operand[1]);
      break;
    case NCX_OP_SELECT:
      poly = read_pair (plan, choice_kind (operand), op, operand[1],
                        operand[2]);
      break;
    case NCX_OP_LOAD:
      poly = read_load (plan, op);
      break;
    case NCX_OP_SUBSCRIPT:
      poly = read_subscript (plan, op);
      break;
    default:
      return read_arithmetic (plan, op);
    }
  return (struct ncx_reading){ .poly = poly };
}

/* An invariant that may have wrapped stands for itself.  */

static struct ncx_reading
read_value (struct ncx_plan *plan, struct ncx_value *value)
{
  struct ncx_reading reading = { 0 };
  bool is_invariant = ncx_body_is_invariant (plan->body, value);
  if (value->definition)
    reading = is_invariant ? read_arithmetic (plan, value->definition)
                           : read_varying (plan, value->definition);
  reading.may_wrap &= value->type.bits < 64;

  if (is_invariant && (!reading.poly || reading.may_wrap))
    return (struct ncx_reading){ .poly = ncx_poly_invariant (value) };
  if (!reading.poly && value->type.bits <= NARROW_BITS)
    return (struct ncx_reading){ .poly = any_value (plan, value) };
  return reading;
}

struct ncx_reading
ncx_form_congruent (struct ncx_plan *plan, struct ncx_value *value,
                    const struct ncx_loop *where)
{
  if (!ncx_type_is_discrete (value->type))
    return (struct ncx_reading){ 0 };
  if (!value->reading || value->reading->generation != plan->generation)
    {
      struct ncx_reading reading = read_value (plan, value);
      reading.generation = plan->generation;
      value->reading = NCX_NEW (struct ncx_reading);
      *value->reading = reading;
    }

  /* After a loop, its indices are out of their ranges.  */
  const struct ncx_poly *poly = value->reading->poly;
  for (int i = 0; poly && i < poly->count; i++)
    if (poly->term[i].index
        && !ncx_loop_contains (poly->term[i].index->loop, where))
      return (struct ncx_reading){ 0 };
  return *value->reading;
}
