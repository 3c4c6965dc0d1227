/* Write an integer value as a polynomial in loop counters and invariants, by
   recursion over the operations that define it.

   Sums, products and conversions stay polynomials.  A remainder, a quotient, a
   choice or a load becomes a further index, which the runtime can bound:

       a[i * n + (j + 1) % m]     a + 8 * n * i + 8 * x,  x = (j + 1) mod m

   Arithmetic that may wrap gives only a congruence.  The caller chooses
   between a run-time bound that rules wrapping out and an index that allows
   for it.  */

#include "analysis/forms.h"

#include "analysis/simplify.h"

#include <inttypes.h>

/* In a type this narrow, wrapping is usually meant.  */
enum
{
  NARROW_BITS = 16
};

const struct ncx_poly *
ncx_form_tolerant (struct ncx_plan *plan, struct ncx_value *value,
                   const struct ncx_loop *where)
{
  struct ncx_reading reading = ncx_form_congruent (plan, value, where);
  if (!reading.poly || !reading.may_wrap)
    return reading.poly;
  struct ncx_bound bound = ncx_bound_of_type (value, reading.poly);
  return ncx_plan_requires (plan, &bound)
             ? reading.poly
             : ncx_index_fit (plan, value->definition, reading.poly,
                              value->type);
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
    ncx_plan_require (plan, ncx_bound_of_type (value, reading.poly));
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
               ? ncx_index_for_any (plan, value)
               : NULL;
  if (value->type.bits == 64 && !value->type.is_signed
      && !ncx_poly_is_never_negative (poly))
    return ncx_index_fit (plan, op, poly, value->type);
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
  return ncx_index_derive (plan, NCX_AXIS_RANGE, op,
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
  return ncx_index_derive (
      plan, op->code == NCX_OP_DIVIDE ? NCX_AXIS_DIV : NCX_AXIS_MOD, op,
      dividend, divisor, NULL);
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
  return ncx_poly_shift (ncx_index_derive (plan, NCX_AXIS_DIV, op, value,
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
        return ncx_index_derive (
            plan, NCX_AXIS_MOD, op, ncx_poly_shift (poly, NCX_HUGE),
            ncx_poly_constant (low_bits->constant + 1), NULL);
    }
  NCX_FOR_EACH (mask, op->operands)
    if (mask->kind == NCX_VALUE_CONSTANT
            ? mask->constant >= 0
            : !mask->type.is_signed && mask->type.bits < 64
                  && ncx_body_is_invariant (plan->body, mask))
      return ncx_index_derive (plan, NCX_AXIS_RANGE, op, ncx_poly_constant (0),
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
  return a && b ? ncx_index_derive (plan, kind, op, a, b, NULL) : NULL;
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

/* OP is `c ? a : b', with those three in CHOICE.  The runtime knows an
   invariant C, as in `list ? list[i] : i'.  */

static const struct ncx_poly *
read_choice (struct ncx_plan *plan, struct ncx_op *op,
             struct ncx_value *const choice[3])
{
  if (ncx_body_is_invariant (plan->body, choice[0])
      && op->result->type.kind == NCX_TYPE_INTEGER)
    {
      const struct ncx_poly *a = ordered (plan, op, choice[1]);
      const struct ncx_poly *b = ordered (plan, op, choice[2]);
      return a && b ? ncx_index_derive (plan, NCX_AXIS_SELECT, op, a, b,
                                        ncx_poly_invariant (choice[0]))
                    : NULL;
    }
  return read_pair (plan, choice_kind (choice), op, choice[1], choice[2]);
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
    reading.poly = read_choice (plan, phi, choice);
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
  return ncx_index_derive (plan, kind, load, address, NULL,
                           ncx_poly_constant (type.size));
}

static const struct ncx_poly *
read_subscript (struct ncx_plan *plan, struct ncx_op *op)
{
  const struct ncx_poly *poly
      = ncx_form_exact (plan, op->operands.at[0], op->block->loop);
  if (poly)
    return poly;
  return ncx_index_derive (
      plan, NCX_AXIS_RANGE, op, ncx_poly_constant (0),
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
      poly = read_choice (plan, op, operand);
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
    return (struct ncx_reading){ .poly = ncx_index_for_any (plan, value) };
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
