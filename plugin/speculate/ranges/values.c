/* The linear forms of values on a path, and the facts that tests give.

   Signed arithmetic does not overflow, and pointers stay in their objects, so
   their forms are exact.  The form of an unsigned value is right only modulo
   its type, until it is shown to lie within that.  Whatever is not linear gets
   a new symbol.  */

#include "speculate/ranges/walk.h"

struct ncx_known_value
{
  const struct ncx_value *value;
  struct ncx_symbolic form;
  const struct ncx_known_value *older;
};

/* The limits of an integer TYPE.  Those of `long' are taken a little closer.
 */

static const struct ncx_poly *
greatest (const struct ncx_walker *walker, struct ncx_type type)
{
  int bits = type.bits - type.is_signed;
  return bits == 64 ? ncx_poly_index (walker->most)
                    : ncx_poly_constant (
                        (INT64_C (1) << (bits < 62 ? bits : 62)) - 1);
}

static const struct ncx_poly *
least (const struct ncx_walker *walker, struct ncx_type type)
{
  return type.is_signed ? ncx_fact_negate (greatest (walker, type))
                        : ncx_poly_constant (0);
}

static bool
is_unsigned (struct ncx_type type)
{
  return type.kind == NCX_TYPE_INTEGER && !type.is_signed;
}

struct ncx_symbolic
ncx_symbolic_unknown (struct ncx_walker *walker, struct ncx_type type)
{
  struct ncx_index *symbol = ncx_symbol_new ();
  if (is_unsigned (type))
    {
      symbol->a = least (walker, type);
      symbol->b = greatest (walker, type);
    }
  return (struct ncx_symbolic){ ncx_poly_index (symbol),
                                .base = NCX_BASE_UNKNOWN };
}

const struct ncx_fact *
ncx_facts_add_limits (const struct ncx_walker *walker,
                      const struct ncx_fact *facts,
                      const struct ncx_poly *poly, struct ncx_type type)
{
  if (!is_unsigned (type))
    return facts;
  return ncx_facts_add (ncx_facts_add (facts, poly),
                        ncx_poly_subtract (greatest (walker, type), poly));
}

struct ncx_symbolic
ncx_symbolic_of_input (const struct ncx_walker *walker, int number)
{
  return (struct ncx_symbolic){ ncx_poly_index (walker->inputs[number]),
                                .base = number };
}

struct ncx_symbolic
ncx_symbolic_of_variable (struct ncx_walker *walker,
                          const struct ncx_object *object, bool is_content)
{
  struct ncx_call_ranges *ranges = walker->ranges;
  for (int i = 0; i < ranges->input_count; i++)
    if (ranges->inputs[i].variable == object->native
        && ranges->inputs[i].is_content == is_content)
      return ncx_symbolic_of_input (walker, i);
  if (ranges->input_count == NCX_MAX_CALL_INPUTS || object->is_thread_local)
    {
      walker->has_failed = true;
      return ncx_symbolic_unknown (walker, ncx_type_long);
    }
  ranges->inputs[ranges->input_count]
      = (struct ncx_call_input){ object->native, is_content, object->size };
  walker->inputs[ranges->input_count] = ncx_symbol_new ();
  return ncx_symbolic_of_input (walker, ranges->input_count++);
}

static const struct ncx_symbolic *
look_up (const struct ncx_known_value *known, const struct ncx_value *value)
{
  while (known && known->value != value)
    known = known->older;
  return known ? &known->form : NULL;
}

/* A large unsigned constant is taken as negative, as in `i + -1u'.  */

static struct ncx_symbolic
form_of_constant (const struct ncx_value *value)
{
  int spare = 64 - value->type.bits;
  int64_t constant
      = value->type.bits < 32
            ? value->constant
            : (int64_t)((uint64_t)value->constant << spare) >> spare;
  return (struct ncx_symbolic){ ncx_poly_constant (constant),
                                .base
                                = constant ? NCX_BASE_UNKNOWN : NCX_BASE_OWN,
                                .may_be_low
                                = constant < 0 && !value->type.is_signed };
}

struct ncx_symbolic
ncx_symbolic_of (struct ncx_walker *walker, const struct ncx_path *path,
                 const struct ncx_value *value)
{
  const struct ncx_object *object = value->object;
  if (value->kind == NCX_VALUE_CONSTANT && value->constant != INT64_MIN)
    return form_of_constant (value);
  if (object && !object->is_automatic && !object->is_read_only)
    return ncx_symbolic_of_variable (walker, object, false);
  const struct ncx_symbolic *known = look_up (path->values, value);
  if (known && known->poly)
    return *known;
  struct ncx_symbolic form = ncx_symbolic_unknown (walker, value->type);
  form.base = known ? known->base : object ? NCX_BASE_OWN : NCX_BASE_UNKNOWN;
  return form;
}

struct ncx_symbolic
ncx_symbolic_make_exact (struct ncx_walker *walker,
                         const struct ncx_path *path,
                         const struct ncx_value *value)
{
  struct ncx_symbolic form = ncx_symbolic_of (walker, path, value);
  if ((form.may_be_low
       && !ncx_walker_proves (
           walker, path->facts,
           ncx_poly_subtract (form.poly, least (walker, value->type))))
      || (form.may_be_high
          && !ncx_walker_proves (
              walker, path->facts,
              ncx_poly_subtract (greatest (walker, value->type), form.poly))))
    return ncx_symbolic_unknown (walker, value->type);
  form.may_be_low = form.may_be_high = false;
  return form;
}

void
ncx_path_define (struct ncx_path *path, const struct ncx_value *value,
                 struct ncx_symbolic form)
{
  struct ncx_known_value *known = NCX_NEW (struct ncx_known_value);
  *known = (struct ncx_known_value){ value, form, path->values };
  path->values = known;
}

static bool
forms_agree (const struct ncx_symbolic *a, const struct ncx_symbolic *b)
{
  return (a->poly == b->poly || ncx_polys_equal (a->poly, b->poly))
         && a->base == b->base && a->stops == b->stops
         && a->may_be_low == b->may_be_low && a->may_be_high == b->may_be_high;
}

/* A value that only one of them has is not used after they have met.  */

bool
ncx_paths_agree (const struct ncx_path *a, const struct ncx_path *b)
{
  if (a->facts != b->facts || a->lacks_memory != b->lacks_memory)
    return false;
  for (int i = 0; i < NCX_MAX_SCANS; i++)
    if (!forms_agree (&a->sentinels[i], &b->sentinels[i]))
      return false;
  for (const struct ncx_known_value *at = a->values; at; at = at->older)
    {
      const struct ncx_symbolic *other = look_up (b->values, at->value);
      if (other == &at->form)
        break;
      if (other && !forms_agree (other, &at->form))
        return false;
    }
  return true;
}

/* Narrowing keeps a form congruent.  Widening needs an exact one.  */

static struct ncx_symbolic
convert (struct ncx_walker *walker, const struct ncx_path *path,
         const struct ncx_value *value, struct ncx_type to)
{
  struct ncx_type from = value->type;
  if (from.kind != to.kind || to.bits == 1)
    return ncx_symbolic_unknown (walker, to);
  struct ncx_symbolic form
      = to.bits > from.bits ? ncx_symbolic_make_exact (walker, path, value)
                            : ncx_symbolic_of (walker, path, value);
  form.stops = 0;
  form.source = NULL;
  if (to.kind == NCX_TYPE_POINTER || ncx_type_includes (to, from))
    return form;
  bool was_exact = !form.may_be_low && !form.may_be_high;
  form.may_be_low = !was_exact || from.is_signed;
  form.may_be_high = !was_exact || to.is_signed || to.bits < from.bits;
  return form;
}

/* The result of adding, subtracting or multiplying.  A signed operand that was
   converted to its type may not be exact, and nor then is the result.  */

static struct ncx_symbolic
combine (struct ncx_walker *walker, const struct ncx_path *path,
         const struct ncx_op *op)
{
  struct ncx_type type = op->result->type;
  struct ncx_symbolic a = ncx_symbolic_of (walker, path, op->operands.at[0]);
  struct ncx_symbolic b = ncx_symbolic_of (
      walker, path, op->operands.at[op->operands.count - 1]);
  bool is_pointer = type.kind == NCX_TYPE_POINTER;
  bool may_wrap = !is_pointer
                  && (type.wraps || a.may_be_low || a.may_be_high
                      || b.may_be_low || b.may_be_high);
  return (struct ncx_symbolic){
    op->code == NCX_OP_ADD        ? ncx_poly_add (a.poly, b.poly)
    : op->code == NCX_OP_SUBTRACT ? ncx_poly_subtract (a.poly, b.poly)
    : op->code == NCX_OP_NEGATE   ? ncx_poly_scale (a.poly, -1)
                                  : ncx_poly_multiply (a.poly, b.poly),
    is_pointer ? a.base : NCX_BASE_UNKNOWN,
    may_wrap,
    may_wrap,
    0,
    NULL
  };
}

/* A new symbol for the quotient that OP computes, and its facts.  A shift
   rounds down, and a division towards zero.  */

static struct ncx_symbolic
divide (struct ncx_walker *walker, struct ncx_path *path,
        const struct ncx_op *op)
{
  struct ncx_symbolic quotient
      = ncx_symbolic_unknown (walker, op->result->type);
  const struct ncx_value *by = op->operands.at[1];
  bool is_shift = op->code == NCX_OP_SHIFT_RIGHT;
  if (by->kind != NCX_VALUE_CONSTANT || by->constant < 1
      || by->constant > (is_shift ? 30 : INT32_MAX))
    return quotient;
  int64_t divisor = is_shift ? INT64_C (1) << by->constant : by->constant;
  const struct ncx_poly *dividend
      = ncx_symbolic_make_exact (walker, path, op->operands.at[0]).poly;
  const struct ncx_poly *rest
      = ncx_poly_subtract (dividend, ncx_poly_scale (quotient.poly, divisor));
  bool rounds_down
      = is_shift || ncx_walker_proves (walker, path->facts, dividend);
  path->facts = ncx_facts_add (
      path->facts, ncx_poly_shift (rest, rounds_down ? 0 : divisor - 1));
  path->facts = ncx_facts_add (
      path->facts, ncx_poly_shift (ncx_poly_scale (rest, -1), divisor - 1));
  return quotient;
}

/* A minimum or a maximum is one of its operands, on a path for each.  */

static void
choose (struct ncx_walker *walker, struct ncx_path path,
        const struct ncx_op *op, struct ncx_paths *out)
{
  struct ncx_symbolic a
      = ncx_symbolic_make_exact (walker, &path, op->operands.at[0]);
  struct ncx_symbolic b
      = ncx_symbolic_make_exact (walker, &path, op->operands.at[1]);
  const struct ncx_poly *takes_first = ncx_poly_scale (
      ncx_poly_subtract (a.poly, b.poly), op->code == NCX_OP_MAX ? 1 : -1);
  struct ncx_path other = path;
  ncx_path_define (&path, op->result, a);
  ncx_path_assume (walker, path, takes_first, out);
  ncx_path_define (&other, op->result, b);
  ncx_path_assume (walker, other, ncx_fact_negate (takes_first), out);
}

static struct ncx_symbolic
result_of (struct ncx_walker *walker, struct ncx_path *path,
           const struct ncx_op *op)
{
  if (op->code == NCX_OP_COPY || op->code == NCX_OP_SUBSCRIPT)
    return ncx_symbolic_of (walker, path, op->operands.at[0]);
  if (!ncx_type_is_discrete (op->result->type))
    return ncx_symbolic_unknown (walker, op->result->type);
  switch (op->code)
    {
    case NCX_OP_CONVERT:
      return convert (walker, path, op->operands.at[0], op->result->type);
    case NCX_OP_ADD:
    case NCX_OP_SUBTRACT:
    case NCX_OP_MULTIPLY:
    case NCX_OP_NEGATE:
      return combine (walker, path, op);
    case NCX_OP_DIVIDE:
    case NCX_OP_SHIFT_RIGHT:
      return divide (walker, path, op);
    default:
      return ncx_symbolic_unknown (walker, op->result->type);
    }
}

void
ncx_path_compute (struct ncx_walker *walker, struct ncx_path path,
                  const struct ncx_op *op, struct ncx_paths *out)
{
  if ((op->code == NCX_OP_MIN || op->code == NCX_OP_MAX)
      && ncx_type_is_discrete (op->result->type))
    {
      choose (walker, path, op, out);
      return;
    }
  if (op->result)
    {
      struct ncx_symbolic form = result_of (walker, &path, op);
      ncx_path_define (&path, op->result, form);
    }
  NCX_PUSH (out->all, path);
}

void
ncx_path_assume (struct ncx_walker *walker, struct ncx_path path,
                 const struct ncx_poly *poly, struct ncx_paths *out)
{
  if (ncx_facts_state (path.facts, ncx_fact_negate (poly)))
    return;
  if (poly)
    NCX_PUSH (walker->tests, poly);
  path.facts = ncx_facts_add (path.facts, poly);
  NCX_PUSH (out->all, path);
}

/* Mostly only one side is possible, which is worth a question.  */

void
ncx_path_assume_apart (struct ncx_walker *walker, struct ncx_path path,
                       const struct ncx_poly *poly, int64_t distance,
                       struct ncx_paths *out)
{
  for (int sign = -1; sign <= 1; sign += 2)
    {
      const struct ncx_poly *side
          = ncx_poly_shift (ncx_poly_scale (poly, sign), -distance);
      if (!ncx_walker_proves (walker, path.facts, ncx_fact_negate (side)))
        ncx_path_assume (walker, path, side, out);
    }
}

static const struct ncx_op *
load_behind (struct ncx_value *value)
{
  return ncx_value_defined_by (ncx_value_strip (value), NCX_OP_LOAD);
}

/* The facts of comparing two elements would bound no address, and keep paths
   from joining.  */

static bool
compares_data (const struct ncx_op *test)
{
  return !ncx_type_is_discrete (test->operands.at[0]->type)
         || (load_behind (test->operands.at[0])
             && load_behind (test->operands.at[1]));
}

/* Add to OUT how PATH goes on if GAP is zero.  */

static void
assume_zero (struct ncx_walker *walker, struct ncx_path path,
             const struct ncx_poly *gap, struct ncx_paths *out)
{
  struct ncx_paths half = { 0 };
  ncx_path_assume (walker, path, gap, &half);
  if (half.all.count)
    ncx_path_assume (walker, half.all.at[0], ncx_poly_scale (gap, -1), out);
}

/* A pointer to the call's own memory is null only if allocating that failed.
 */

static void
take_comparison (struct ncx_walker *walker, struct ncx_path path,
                 const struct ncx_op *test, bool is_true,
                 struct ncx_paths *out)
{
  struct ncx_symbolic a
      = ncx_symbolic_make_exact (walker, &path, test->operands.at[0]);
  struct ncx_symbolic b
      = ncx_symbolic_make_exact (walker, &path, test->operands.at[1]);
  const struct ncx_poly *gap = ncx_poly_subtract (a.poly, b.poly);
  bool is_equal = is_true == (test->code == NCX_OP_EQUAL);
  if (test->code < NCX_OP_EQUAL)
    {
      bool is_strict
          = test->code == NCX_OP_LESS || test->code == NCX_OP_GREATER;
      const struct ncx_poly *holds = ncx_poly_shift (
          ncx_poly_scale (gap, test->code >= NCX_OP_GREATER ? 1 : -1),
          -is_strict);
      ncx_path_assume (walker, path, is_true ? holds : ncx_fact_negate (holds),
                       out);
    }
  else if (test->operands.at[0]->type.kind == NCX_TYPE_POINTER
           && ncx_value_is_constant (test->operands.at[1], 0))
    {
      path.lacks_memory |= is_equal && a.base == NCX_BASE_OWN;
      NCX_PUSH (out->all, path);
    }
  else if (is_equal)
    assume_zero (walker, path, gap, out);
  else
    ncx_path_assume_apart (walker, path, gap, 1, out);
}

/* GCC turns `a && b' into an AND if both are simple.  Either the first operand
   decides, or it does not and the second does.  */

static void
take_both (struct ncx_walker *walker, struct ncx_path path,
           const struct ncx_op *test, bool is_true, struct ncx_paths *out)
{
  bool decisive = test->code == NCX_OP_OR;
  struct ncx_paths open = { 0 };
  if (is_true == decisive)
    ncx_path_take_test (walker, path, test->operands.at[0], decisive, out);
  ncx_path_take_test (walker, path, test->operands.at[0], !decisive, &open);
  for (int i = 0; i < open.all.count; i++)
    ncx_path_take_test (walker, open.all.at[i], test->operands.at[1], is_true,
                        out);
}

void
ncx_path_take_test (struct ncx_walker *walker, struct ncx_path path,
                    const struct ncx_value *test, bool is_true,
                    struct ncx_paths *out)
{
  const struct ncx_op *op = test->definition;
  if (op && ncx_scans_take_test (walker, path, op, is_true, out))
    return;
  if (op && ncx_op_is_comparison (op) && !compares_data (op))
    take_comparison (walker, path, op, is_true, out);
  else if (op && (op->code == NCX_OP_AND || op->code == NCX_OP_OR))
    take_both (walker, path, op, is_true, out);
  else if (op && (op->code == NCX_OP_COPY || op->code == NCX_OP_NOT))
    ncx_path_take_test (walker, path, op->operands.at[0],
                        is_true == (op->code == NCX_OP_COPY), out);
  else
    NCX_PUSH (out->all, path);
}
