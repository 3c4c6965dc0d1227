/* Bound the accesses of a function by its inputs, by induction on its calls of
   itself.

   The candidates for the accesses through a pointer P are P itself or another
   pointer, and P plus one or two integer arguments; each a few elements more
   or less.  All are assumed of the recursive calls.  Then each is widened
   until it holds for every access and every such call, or else dropped; and
   again, until none changes.  In

       sort (a, lo, hi) { ... sort (a, lo, mid); sort (a, mid + 1, hi); ... }

   `a + 4 lo' remains as a low bound, and `a + 4 hi + 4' as a high one.

   Unsigned arithmetic such as `hi - lo' or `lo + hi' may wrap.  If that leaves
   a write unbounded, the proof is made again on the premises that unsigned
   arguments ascend and are small.  Those that the recursive calls do not keep
   are dropped, and the rest are tested when the program runs.  */

#include "speculate/ranges/walk.h"

#include <string.h>

enum
{
  MOST_SLACK = 3 /* Elements by which a candidate may be widened.  */
};

struct limit
{
  const struct ncx_poly *poly;
  int sign; /* 1 if it is a high one, which is past the last byte; else -1.  */
  int slack; /* How often it may yet be widened; negative once dropped.  */
};

struct hypothesis
{
  int input;
  bool is_write;
  int64_t element; /* Bytes.  */
  NCX_VECTOR (struct limit *) limits;
};

struct induction
{
  struct ncx_walker walker;
  const struct ncx_callee_model *callee;
  NCX_VECTOR (struct hypothesis *) hypotheses;
  bool has_changed;
  const struct ncx_poly *premises[NCX_MAX_CALL_BOUNDS]; /* Or NULL.  */
};

static bool
is_pointer (const struct induction *induction, int input)
{
  const struct ncx_callee_model *callee = induction->callee;
  return input >= callee->parameters.count
         || callee->parameters.at[input]->type.kind == NCX_TYPE_POINTER;
}

static bool
is_integer (const struct induction *induction, int input)
{
  return !is_pointer (induction, input)
         && induction->callee->parameters.at[input]->type.kind
                == NCX_TYPE_INTEGER;
}

/* The number of the input that SYMBOL stands for, or -1.  */

static int
input_of (const struct ncx_walker *walker, const struct ncx_index *symbol)
{
  for (int i = 0; i < walker->ranges->input_count; i++)
    if (walker->inputs[i] == symbol)
      return i;
  return -1;
}

/* What the subscripts of INPUT are multiplied by, or if it has none, those of
   all inputs.  */

static int64_t
element_size (const struct induction *induction, int input)
{
  int64_t own = 0, all = 0;
  NCX_FOR_EACH (visit, induction->walker.visits)
    for (int i = 0; visit->address.poly && i < visit->address.poly->count; i++)
      {
        struct ncx_product term = visit->address.poly->term[i];
        int number = input_of (&induction->walker, term.index);
        if (!term.index || (number >= 0 && is_pointer (induction, number)))
          continue;
        all = ncx_gcd (all, term.constant);
        own = visit->address.base == input ? ncx_gcd (own, term.constant)
                                           : own;
      }
  return own ? own : all ? all : 1;
}

/* Add POLY as a low and a high limit, each a little too tight.  */

static void
propose (struct hypothesis *hypothesis, const struct ncx_poly *poly)
{
  for (int sign = -1; sign <= 1; sign += 2)
    {
      struct limit *limit = NCX_NEW (struct limit);
      *limit
          = (struct limit){ ncx_poly_shift (poly, -sign * hypothesis->element),
                            sign, MOST_SLACK };
      NCX_PUSH (hypothesis->limits, limit);
    }
}

static void
propose_all (const struct induction *induction, struct hypothesis *hypothesis)
{
  const struct ncx_walker *walker = &induction->walker;
  const struct ncx_poly *start
      = ncx_symbolic_of_input (walker, hypothesis->input).poly;
  int count = induction->callee->parameters.count;
  propose (hypothesis, start);
  for (int i = 0; i < count; i++)
    {
      const struct ncx_poly *one = ncx_symbolic_of_input (walker, i).poly;
      if (is_pointer (induction, i) && i != hypothesis->input)
        propose (hypothesis, one);
      for (int j = -1; j < i && is_integer (induction, i); j++)
        if (j < 0 || is_integer (induction, j))
          {
            const struct ncx_poly *sum
                = j < 0 ? one
                        : ncx_poly_add (
                            one, ncx_symbolic_of_input (walker, j).poly);
            propose (hypothesis,
                     ncx_poly_add (start,
                                   ncx_poly_scale (sum, hypothesis->element)));
          }
    }
}

static struct hypothesis *
hypothesis_for (struct induction *induction, int input, bool is_write)
{
  NCX_FOR_EACH (old, induction->hypotheses)
    if (old->input == input && old->is_write == is_write)
      return old;
  struct hypothesis *added = NCX_NEW (struct hypothesis);
  *added = (struct hypothesis){ input, is_write,
                                .element = element_size (induction, input) };
  propose_all (induction, added);
  NCX_PUSH (induction->hypotheses, added);
  induction->has_changed = true;
  return added;
}

/* What is not negative if the byte at ADDRESS is within the limit POLY.  */

static const struct ncx_poly *
within (const struct ncx_poly *poly, int sign, const struct ncx_poly *address)
{
  const struct ncx_poly *above = ncx_poly_subtract (address, poly);
  return sign > 0 ? ncx_fact_negate (above) : above;
}

/* Widen the limits for the pointer BASE until they take in any BYTE that FACTS
   allow.  */

static void
take_in (struct induction *induction, int base, bool is_write,
         const struct ncx_fact *facts, const struct ncx_poly *byte)
{
  struct ncx_walker *walker = &induction->walker;
  walker->has_failed |= base == NCX_BASE_UNKNOWN;
  if (base < 0)
    return;
  struct hypothesis *hypothesis = hypothesis_for (induction, base, is_write);
  NCX_FOR_EACH (limit, hypothesis->limits)
    while (limit->slack >= 0
           && !ncx_walker_proves (walker, facts,
                                  within (limit->poly, limit->sign, byte)))
      {
        limit->poly
            = ncx_poly_shift (limit->poly, limit->sign * hypothesis->element);
        limit->slack--;
        induction->has_changed = true;
      }
}

static void
take_in_access (struct induction *induction, const struct ncx_visit *visit)
{
  const struct ncx_poly *offset = ncx_poly_index (ncx_symbol_new ());
  const struct ncx_fact *facts = ncx_facts_add (
      ncx_facts_add (visit->facts, offset), within (visit->size, 1, offset));
  take_in (induction, visit->address.base, visit->is_write, facts,
           ncx_poly_add (visit->address.poly, offset));
}

/* POLY, with the ARGUMENTS of a call for the parameters.  */

static const struct ncx_poly *
instantiate (const struct induction *induction, const struct ncx_poly *poly,
             const struct ncx_symbolic *arguments)
{
  const struct ncx_poly *sum = poly ? ncx_poly_constant (0) : NULL;
  for (int i = 0; poly && i < poly->count; i++)
    {
      int input = input_of (&induction->walker, poly->term[i].index);
      sum = ncx_poly_add (
          sum,
          input >= 0 && input < induction->callee->parameters.count
              ? ncx_poly_scale (arguments[input].poly, poly->term[i].constant)
              : ncx_poly_term (poly->term[i]));
    }
  return sum;
}

static void
take_in_call (struct induction *induction, const struct ncx_visit *call)
{
  NCX_FOR_EACH (hypothesis, induction->hypotheses)
    {
      const struct ncx_poly *byte = ncx_poly_index (ncx_symbol_new ());
      const struct ncx_fact *facts = call->facts;
      int input = hypothesis->input;
      NCX_FOR_EACH (limit, hypothesis->limits)
        if (limit->slack >= 0)
          facts = ncx_facts_add (
              facts,
              within (instantiate (induction, limit->poly, call->arguments),
                      limit->sign, byte));
      take_in (induction,
               input < induction->callee->parameters.count
                   ? call->arguments[input].base
                   : input,
               hypothesis->is_write, facts, byte);
    }
}

/* Accesses come first, since they leave few limits for the calls.  */

static void
prove (struct induction *induction)
{
  NCX_FOR_EACH (visit, induction->walker.visits)
    if (!visit->arguments)
      take_in_access (induction, visit);
  while (induction->has_changed && !induction->walker.has_failed)
    {
      induction->has_changed = false;
      NCX_FOR_EACH (visit, induction->walker.visits)
        if (visit->arguments)
          take_in_call (induction, visit);
    }
}

static struct ncx_call_bound
write_bound (const struct ncx_walker *walker, const struct ncx_poly *poly)
{
  struct ncx_call_bound bound = { 0 };
  for (int i = 0; i < poly->count; i++)
    *(poly->term[i].index
          ? &bound.factors[input_of (walker, poly->term[i].index)]
          : &bound.constant)
        = poly->term[i].constant;
  return bound;
}

static void
write_range (const struct ncx_walker *walker,
             const struct hypothesis *hypothesis, struct ncx_call_range *range)
{
  range->input = hypothesis->input;
  range->is_write = hypothesis->is_write;
  NCX_FOR_EACH (limit, hypothesis->limits)
    {
      int *count = limit->sign > 0 ? &range->high_count : &range->low_count;
      if (limit->slack >= 0 && *count < NCX_MAX_CALL_BOUNDS)
        (limit->sign > 0 ? range->highs : range->lows)[(*count)++]
            = write_bound (walker, limit->poly);
    }
  if (!range->low_count || !range->high_count)
    range->low_count = range->high_count = 0;
}

/* List the premises whose bits are in WANTED, and return them as facts.  */

static const struct ncx_fact *
assume (struct induction *induction, const struct ncx_symbolic *arguments,
        unsigned wanted)
{
  const struct ncx_fact *facts = NULL;
  const struct ncx_poly *before = NULL;
  int count = 0;
  NCX_FOR_EACH (parameter, induction->callee->parameters)
    {
      struct ncx_type type = parameter->type;
      const struct ncx_poly *own = arguments[parameter_index].poly;
      if (type.kind != NCX_TYPE_INTEGER || type.is_signed || type.bits < 32
          || count == NCX_MAX_CALL_BOUNDS)
        continue;
      int64_t small = type.bits == 32 ? INT32_MAX : INT64_C (1) << 60;
      induction->premises[count++]
          = ncx_poly_subtract (ncx_poly_constant (small), own);
      induction->premises[count++] = ncx_poly_subtract (own, before);
      before = own;
    }
  for (int i = 0; i < count; i++)
    if (wanted >> i & 1)
      facts = ncx_facts_add (facts, induction->premises[i]);
    else
      induction->premises[i] = NULL;
  return facts;
}

/* The premises that hold of every recursive call too, as bits.  */

static unsigned
kept_premises (struct induction *induction)
{
  unsigned kept = 0;
  for (int i = 0; i < NCX_MAX_CALL_BOUNDS; i++)
    {
      bool is_kept = induction->premises[i];
      NCX_FOR_EACH (visit, induction->walker.visits)
        is_kept = is_kept
                  && (!visit->arguments
                      || ncx_walker_proves (
                          &induction->walker, visit->facts,
                          instantiate (induction, induction->premises[i],
                                       visit->arguments)));
      kept |= (unsigned)is_kept << i;
    }
  return kept;
}

/* Walk the callee, with a symbol for each parameter, on some PREMISES.  */

static void
walk (struct induction *induction, unsigned premises)
{
  struct ncx_walker *walker = &induction->walker;
  struct ncx_symbolic arguments[NCX_MAX_CALL_INPUTS];
  walker->most = ncx_symbol_new ();
  walker->most->a = ncx_poly_constant (INT64_C (1) << 62);
  walker->ranges->input_count = induction->callee->parameters.count;
  NCX_FOR_EACH (parameter, induction->callee->parameters)
    {
      struct ncx_symbolic *form = &arguments[parameter_index];
      *form = ncx_symbolic_unknown (walker, parameter->type);
      walker->inputs[parameter_index] = form->poly->term[0].index;
      if (is_pointer (induction, parameter_index))
        form->base = parameter_index;
    }
  ncx_walk_call (
      walker,
      (struct ncx_path){ .facts = assume (induction, arguments, premises) },
      induction->callee, arguments);
}

/* As ncx_call_ranges_find, on those of the PREMISES that are inductive.  */

static bool
find_on (const struct ncx_callee_model *callee, ncx_callee_finder *find_callee,
         unsigned premises, struct ncx_call_ranges *ranges)
{
  struct induction induction
      = { { .find_callee = find_callee, .ranges = ranges }, .callee = callee };
  memset (ranges, 0, sizeof *ranges);
  walk (&induction, premises);
  unsigned kept = kept_premises (&induction);
  for (int i = 0; i < NCX_MAX_CALL_BOUNDS; i++)
    if (induction.premises[i] && !(kept >> i & 1))
      return kept && find_on (callee, find_callee, kept, ranges);
    else if (induction.premises[i])
      ranges->premises[ranges->premise_count++]
          = write_bound (&induction.walker, induction.premises[i]);
  prove (&induction);
  NCX_FOR_EACH (hypothesis, induction.hypotheses)
    write_range (&induction.walker, hypothesis,
                 &ranges->ranges[ranges->range_count++]);
  return !induction.walker.has_failed;
}

static int
count_unbounded (const struct ncx_call_ranges *ranges)
{
  int count = 0;
  for (int i = 0; i < ranges->range_count; i++)
    count += ranges->ranges[i].is_write && !ranges->ranges[i].low_count;
  return count;
}

static bool
has_unsigned_parameter (const struct ncx_callee_model *callee)
{
  NCX_FOR_EACH (parameter, callee->parameters)
    if (parameter->type.kind == NCX_TYPE_INTEGER && !parameter->type.is_signed)
      return true;
  return false;
}

bool
ncx_call_ranges_find (const struct ncx_callee_model *callee,
                      ncx_callee_finder *find_callee,
                      struct ncx_call_ranges *ranges)
{
  if (callee->parameters.count > NCX_MAX_CALL_INPUTS
      || !find_on (callee, find_callee, 0, ranges))
    return false;
  struct ncx_call_ranges *better = NCX_NEW (struct ncx_call_ranges);
  if (count_unbounded (ranges) && has_unsigned_parameter (callee)
      && find_on (callee, find_callee, ~0u, better)
      && count_unbounded (better) < count_unbounded (ranges))
    *ranges = *better;
  return true;
}
