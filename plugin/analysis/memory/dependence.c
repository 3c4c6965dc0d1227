/* Can two references touch the same bytes in different trips of a loop?

   Each question is whether a set of pairs of points is empty.  Addresses are
   compared flat first.  If that proves nothing they are delinearised, and the
   proof then rests on bounds that the runtime checks: a[i * n + j] is apart
   for different i given 0 <= j < n.  Sets of typical points prove nothing, and
   only predict that a run-time test would always fail.  */

#include "analysis/memory/dependence.h"

#include "analysis/carried/sums.h"
#include "analysis/memory/domain.h"
#include "analysis/memory/subscripts.h"
#include "analysis/memory/tile-scratch.h"

#include <inttypes.h>

/* Trips from which on a loop is taken to be worth sharing.  */
enum
{
  MANY_TRIPS = 4096,
  FEW_TRIPS = 4,
  MOST_SKEW = 8,
  FAR_BYTES = 1024 /* Addresses so far apart may be in different arrays.  */
};

/* Two references, at addresses that may have been rewritten.  */
struct question
{
  struct ncx_plan *plan;
  const struct ncx_reference *reference[2];
  const struct ncx_poly *address[2];
  const struct ncx_subscripts *subscripts; /* NULL to compare flat.  */
  const struct ncx_loop *level;
};

static const struct ncx_set *
both_run (struct ncx_problem *problem, const struct question *question)
{
  const struct ncx_set *set = ncx_set_universe ();
  for (int side = 0; side < 2; side++)
    {
      const struct ncx_reference *reference = question->reference[side];
      set = ncx_set_intersect (
          set, ncx_problem_domain (problem, side, reference->block,
                                   reference->loop, question->address[side]));
    }
  return set;
}

static const struct ncx_set *
bytes_overlap (struct ncx_problem *problem, const struct question *question,
               const struct ncx_poly *first, const struct ncx_poly *second)
{
  const struct ncx_poly *start[] = { first, second };
  const struct ncx_set *set = ncx_set_universe ();
  for (int side = 0; side < 2; side++)
    {
      const struct ncx_poly *last = ncx_poly_shift (
          ncx_poly_add (start[side], question->reference[side]->size), -1);
      set = ncx_set_intersect (
          set, ncx_problem_at_most (problem, start[!side], !side, last, side));
    }
  return set;
}

static const struct ncx_set *
same_place (struct ncx_problem *problem, const struct question *question)
{
  const struct ncx_subscripts *subscripts = question->subscripts;
  if (!subscripts)
    return bytes_overlap (problem, question, question->address[0],
                          question->address[1]);

  const struct ncx_set *set = bytes_overlap (
      problem, question, subscripts->of[0].at[0], subscripts->of[1].at[0]);
  for (int d = 1; d < subscripts->of[0].count; d++)
    set = ncx_set_intersect (set, ncx_problem_equal (problem,
                                                     subscripts->of[0].at[d],
                                                     subscripts->of[1].at[d]));
  return set;
}

static bool
is_between_rows (const struct ncx_plan *plan, const struct ncx_loop *level)
{
  return plan->wavefront && level == plan->body->root;
}

/* An opener belongs to the first column.  */

static const struct ncx_poly *
column_of (const struct question *question, int side)
{
  const struct ncx_loop *columns = question->plan->wavefront->columns;
  return ncx_loop_contains (columns, question->reference[side]->loop)
             ? ncx_poly_index (columns->trips->counter)
             : ncx_poly_constant (0);
}

/* Where the point of SIDE is in an earlier trip than the other, and yet might
   run after it.  */

static const struct ncx_set *
may_be_overtaken (struct ncx_problem *problem, const struct question *question,
                  int side)
{
  const struct ncx_poly *trip
      = ncx_poly_index (question->level->trips->counter);
  const struct ncx_set *is_earlier = ncx_problem_at_most (
      problem, ncx_poly_shift (trip, 1), side, trip, !side);
  if (!is_between_rows (question->plan, question->level))
    return is_earlier;
  const struct ncx_poly *beyond = ncx_poly_shift (
      column_of (question, !side), question->plan->wavefront->skew + 1);
  return ncx_set_intersect (
      is_earlier, ncx_problem_at_most (problem, beyond, !side,
                                       column_of (question, side), side));
}

static const struct ncx_set *
conflicts (struct ncx_problem *problem, const struct question *question)
{
  const struct ncx_set *set = same_place (problem, question);
  set = ncx_set_intersect (set, both_run (problem, question));
  if (!question->level)
    return set;

  const struct ncx_set *before = may_be_overtaken (problem, question, 0);
  const struct ncx_set *after = may_be_overtaken (problem, question, 1);
  set = ncx_set_intersect (
      set, ncx_problem_same_trip (problem, question->level->parent));
  return ncx_set_intersect (set, ncx_set_union (before, after));
}

static bool
never_conflict (const struct question *question)
{
  struct ncx_problem problem = { .plan = question->plan };
  const void *mark = ncx_arena_mark ();
  const struct ncx_set *set = conflicts (&problem, question);
  ncx_arena_rewind (mark);
  return ncx_set_is_empty (set);
}

/* Flat addresses always conflict once a loop overruns its row, so there the
   loops are left short.  */

static const struct ncx_set *
worth_sharing (struct ncx_problem *problem, const struct question *question)
{
  const struct ncx_set *set = both_run (problem, question);
  for (int side = 0; side < 2; side++)
    for (const struct ncx_loop *loop = question->reference[side]->loop; loop;
         loop = loop->parent)
      {
        const struct ncx_index *counter = loop->trips->counter;
        if (!counter || !ncx_poly_is_invariant (counter->b)
            || (loop->parent && loop != question->level
                && !question->subscripts))
          continue;
        const struct ncx_set *is_long = ncx_set_intersect (
            set,
            ncx_problem_at_most (
                problem,
                ncx_poly_scale (counter->c,
                                question->subscripts ? MANY_TRIPS : FEW_TRIPS),
                0, counter->b, 0));
        if (!ncx_set_is_empty (is_long))
          set = is_long;
      }
  return set;
}

static bool
always_conflict (const struct question *question)
{
  struct ncx_problem problem = { .plan = question->plan, .is_typical = true };
  const void *mark = ncx_arena_mark ();
  const struct ncx_set *bad = conflicts (&problem, question);
  const struct ncx_set *all = worth_sharing (&problem, question);
  ncx_arena_rewind (mark);
  return !problem.is_vague && !ncx_set_is_empty (bad)
         && ncx_set_is_empty (ncx_set_subtract (
             ncx_problem_forget_both (all), ncx_problem_forget_both (bad)));
}

/* A loop whose length is read from memory could overrun any row.  */

static bool
has_affine_loops (const struct question *question)
{
  for (int side = 0; side < 2; side++)
    for (const struct ncx_loop *loop = question->reference[side]->loop; loop;
         loop = loop->parent)
      if (loop->trips->counter
          && !ncx_poly_is_affine (loop->trips->counter->b))
        return false;
  return true;
}

static bool
is_linear (const struct question *question)
{
  for (int side = 0; side < 2; side++)
    for (int i = 0; i < question->address[side]->count; i++)
      if (question->address[side]->term[i].index
          && question->address[side]->term[i].degree)
        return false;
  return true;
}

/* Does the loaded index in TERM choose a row, which a loop then walks, rather
   than an element?  */

static bool
chooses_row (const struct ncx_poly *address, const struct ncx_product *term,
             const struct ncx_loop *root)
{
  if (term->index->kind == NCX_AXIS_LOAD_POINTER
      || !ncx_poly_depends_on (term->index->a, root->trips->counter))
    return true;
  for (int i = 0; i < address->count; i++)
    {
      const struct ncx_product *walk = &address->term[i];
      if (walk->index && walk->index->kind == NCX_AXIS_LOOP
          && !ncx_loop_contains (walk->index->loop, term->index->varies_in)
          && (walk->degree < term->degree
              || (walk->degree == term->degree
                  && imaxabs (walk->constant) <= imaxabs (term->constant))))
        return true;
    }
  return false;
}

/* Rows from different entries of a table are presumably different: put the
   entry's address, times WIDE, in place of what it holds.  */

static const struct ncx_poly *
with_distinct_rows (const struct ncx_poly *address,
                    const struct ncx_poly *wide, const struct ncx_loop *root)
{
  const struct ncx_poly *result = address;
  for (int i = 0; address && i < address->count; i++)
    {
      struct ncx_index *index = address->term[i].index;
      if (index && index->kind >= NCX_AXIS_LOAD_SIGNED
          && chooses_row (address, &address->term[i], root))
        result = ncx_poly_substitute (
            result, index,
            ncx_poly_multiply (with_distinct_rows (index->a, wide, root),
                               wide));
    }
  return result;
}

static bool
is_table (const struct ncx_index *index)
{
  return index
         && (index->kind == NCX_AXIS_LOAD_SIGNED
             || index->kind == NCX_AXIS_LOAD_UNSIGNED);
}

/* The part of ADDRESS that the loop does not change.  *TABLE receives its
   loaded subscript, if it has one.  */

static const struct ncx_poly *
base_of (const struct ncx_poly *address, const struct ncx_index **table)
{
  const struct ncx_poly *base = ncx_poly_constant (0);
  for (int i = 0; i < address->count; i++)
    if (!address->term[i].index)
      base = ncx_poly_add (base, ncx_poly_term (address->term[i]));
    else if (is_table (address->term[i].index))
      *table = address->term[i].index;
  return base;
}

/* Does VALUE merge something into what it loads from ADDRESS?  */

static bool
accumulates (struct ncx_value *value, const struct ncx_poly *address,
             int steps)
{
  const struct ncx_op *op = value->definition;
  if (op && op->code == NCX_OP_LOAD)
    return op->effects.at[0]->reference
           && ncx_polys_equal (op->effects.at[0]->reference->address, address);
  if (!op || !steps || (op->code != NCX_OP_CONVERT && ncx_merge_of (op) < 0))
    return false;
  NCX_FOR_EACH (operand, op->operands)
    if (accumulates (operand, address, steps - 1))
      return true;
  return false;
}

/* Does the loop store through TABLE as through a permutation?  An element that
   is added to, or only sometimes replaced, is more likely a bin.  */

static bool
seems_permutation (const struct ncx_plan *plan, const struct ncx_index *table)
{
  const struct ncx_loop *root = plan->body->root;
  if (table->loop != root || !ncx_poly_is_affine (table->a)
      || table->definition->result->type.bits < 32)
    return false;
  NCX_FOR_EACH (write, plan->references)
    if (write->is_write && write->address
        && ncx_poly_depends_on (write->address, table)
        && (write->is_conditional
            || (write->op->code == NCX_OP_STORE
                && accumulates (write->op->operands.at[1], write->address,
                                FEW_TRIPS))))
      return false;
  return true;
}

/* Is there a loaded subscript that a look at its table may well clear?  That
   is so for a permutation, and for two arrays in one block.  */

static bool
may_be_cleared (const struct question *question)
{
  const struct ncx_index *tables[2] = { NULL, NULL };
  const struct ncx_poly *distance
      = ncx_poly_subtract (base_of (question->address[0], &tables[0]),
                           base_of (question->address[1], &tables[1]));
  int64_t bytes;
  if (!tables[0] && !tables[1])
    return false;
  return !ncx_poly_is_constant (distance, &bytes)
         || imaxabs (bytes) >= FAR_BYTES
         || (tables[0] == tables[1] && question->level
             && seems_permutation (question->plan, tables[0]));
}

static bool
typically_conflict (struct question question)
{
  if (may_be_cleared (&question))
    return false;
  const struct ncx_poly *wide
      = ncx_poly_invariant (ncx_value_new (NCX_VALUE_INPUT, ncx_type_long));
  for (int side = 0; side < 2; side++)
    question.address[side] = with_distinct_rows (question.address[side], wide,
                                                 question.plan->body->root);
  if (!question.address[0] || !question.address[1])
    return false;

  question.subscripts = NULL;
  if (is_linear (&question) && has_affine_loops (&question)
      && always_conflict (&question))
    return true;
  struct ncx_subscripts subscripts = ncx_delinearise_declared (
      question.address, question.reference[0]->effect);
  question.subscripts = &subscripts;
  return always_conflict (&question);
}

/* Do the accesses always conflict within one trip of the loops around an inner
   level?  The terms of those loops are then the same on both sides, and may be
   all that is not linear.  So a[i * (m + 1) + j] meets a[i * (m + 1) + m - j],
   although delinearising, by the stride m, would put them in different rows.
 */

static bool
conflict_within_row (struct question question)
{
  const struct ncx_poly *first = question.address[0];
  for (int i = 0; i < first->count; i++)
    {
      const struct ncx_index *index = first->term[i].index;
      if (index && index->kind == NCX_AXIS_LOOP
          && ncx_loop_contains (index->loop, question.level->parent))
        for (int side = 0; side < 2; side++)
          question.address[side] = ncx_poly_subtract (
              question.address[side], ncx_poly_term (first->term[i]));
    }
  return ncx_poly_is_affine (question.address[0])
         && ncx_poly_is_affine (question.address[1]) && is_linear (&question)
         && !ncx_polys_equal (question.address[0], question.address[1])
         && has_affine_loops (&question) && always_conflict (&question);
}

static enum ncx_dependence
find (struct ncx_plan *plan, struct ncx_test *test,
      const struct ncx_loop *level)
{
  struct question question
      = { .plan = plan,
          .reference = { test->first, test->second },
          .address = { test->first->address, test->second->address },
          .level = level };
  bool at_root = !level || !level->parent;
  if (is_linear (&question))
    {
      if (never_conflict (&question))
        return NCX_INDEPENDENT;
      if (at_root && ncx_poly_is_affine (question.address[0])
          && ncx_poly_is_affine (question.address[1])
          && has_affine_loops (&question) && always_conflict (&question))
        return NCX_DEPENDENT;
    }
  else if (!at_root && conflict_within_row (question))
    return NCX_MAYBE_DEPENDENT;

  struct ncx_subscripts subscripts = ncx_delinearise_declared (
      question.address, question.reference[0]->effect);
  question.subscripts = &subscripts;
  if (never_conflict (&question)
      && (test->bounds.count || ncx_subscripts_require (&subscripts, test)))
    return test->bounds.count ? NCX_INDEPENDENT_IN_BOUNDS : NCX_INDEPENDENT;
  if (test->proved.count == 0)
    test->bounds.count = 0;
  return at_root && typically_conflict (question) ? NCX_DEPENDENT
                                                  : NCX_MAYBE_DEPENDENT;
}

/* Raise the skew as little as gives the best answer.  What held for other
   pairs at a smaller one still does.  Rows behind pointers can have no proof,
   so it is enough for them not to conflict as a rule.  */

static enum ncx_dependence
find_with_skew (struct ncx_plan *plan, struct ncx_test *test,
                const struct ncx_loop *level)
{
  int *skew = &plan->wavefront->skew, least = *skew;
  enum ncx_dependence dependence = find (plan, test, level);
  if (dependence < (test->first->home ? NCX_MAYBE_DEPENDENT : NCX_DEPENDENT))
    return dependence;
  *skew = MOST_SKEW;
  struct ncx_test copy = { .first = test->first, .second = test->second };
  enum ncx_dependence best = find (plan, &copy, level);
  if (!test->first->home && best < NCX_MAYBE_DEPENDENT)
    best = NCX_MAYBE_DEPENDENT;
  for (*skew = least; dependence > best && *skew < MOST_SKEW;)
    {
      ++*skew;
      dependence = find (plan, test, level);
    }
  return dependence;
}

enum ncx_dependence
ncx_dependence_find (struct ncx_plan *plan, struct ncx_test *test,
                     const struct ncx_loop *level)
{
  const void *mark = ncx_arena_mark ();
  struct ncx_bound **old_bounds = test->bounds.at;
  int old_count = test->bounds.count;
  enum ncx_dependence dependence = is_between_rows (plan, level)
                                       ? find_with_skew (plan, test, level)
                                       : find (plan, test, level);
  if (test->bounds.at == old_bounds && test->bounds.count <= old_count)
    ncx_arena_rewind (mark);
  return dependence;
}

/* Where OP, or the loop around it that lies directly in LOOP, comes in a trip
   of LOOP.  */

static int64_t
rank_within (const struct ncx_op *op, const struct ncx_loop *loop)
{
  const struct ncx_loop *inner = op->block->loop;
  if (inner == loop)
    return ((int64_t)op->block->order << 32) + ncx_op_position (op);
  while (inner->parent != loop)
    inner = inner->parent;
  return (int64_t)inner->header->order << 32;
}

bool
ncx_op_comes_first (const struct ncx_op *first, const struct ncx_op *second)
{
  const struct ncx_loop *shared
      = ncx_loop_common (first->block->loop, second->block->loop);
  return rank_within (first, shared) <= rank_within (second, shared);
}

/* Where WRITE, on side 1, runs before OP on side 0 in one trip of WITHIN.  */

static const struct ncx_set *
runs_earlier (struct ncx_problem *problem, const struct ncx_op *write,
              const struct ncx_op *op, const struct ncx_loop *within)
{
  const struct ncx_loop *shared
      = ncx_loop_common (write->block->loop, op->block->loop);
  const struct ncx_set *set = ncx_op_comes_first (write, op)
                                  ? ncx_problem_same_trip (problem, shared)
                                  : ncx_set_empty ();
  for (; shared != within; shared = shared->parent)
    {
      const struct ncx_poly *trip = ncx_poly_index (shared->trips->counter);
      const struct ncx_set *before = ncx_problem_at_most (
          problem, ncx_poly_shift (trip, 1), 1, trip, 0);
      set = ncx_set_union (
          set, ncx_set_intersect (
                   before, ncx_problem_same_trip (problem, shared->parent)));
    }
  return set;
}

/* The covering side must be described exactly, or it would seem to write more
   than it does.  */

static bool
is_described_exactly (struct ncx_problem *problem,
                      const struct ncx_reference *write)
{
  for (const struct ncx_loop *loop = write->loop; loop; loop = loop->parent)
    {
      struct ncx_index *counter = loop->trips->counter;
      if (!counter
          || !ncx_problem_admits (
              problem,
              ncx_poly_multiply (ncx_poly_index (counter), counter->c))
          || (loop->parent
              && (!ncx_poly_is_affine (counter->b)
                  || !ncx_problem_admits (problem, counter->b))))
        return false;
    }
  return ncx_poly_is_affine (write->address)
         && ncx_poly_is_affine (write->size)
         && ncx_problem_admits (problem, write->address)
         && ncx_problem_admits (problem, write->size);
}

/* The outermost loop in whose trip WRITE runs at all of its points, if
   REFERENCE runs in that trip at all; or NULL.  The trips of a wavefront's
   columns may run apart, so none further out will do.  */

static const struct ncx_loop *
loop_filled_by (const struct ncx_plan *plan, const struct ncx_reference *write,
                const struct ncx_reference *reference)
{
  const struct ncx_block *gate = write->block;
  const struct ncx_loop *loop = gate->loop;
  while (ncx_block_dominates (gate, ncx_loop_latch (loop)))
    {
      if (!loop->parent)
        return loop;
      if (!loop->trips->is_exact
          || (plan->wavefront && loop == plan->wavefront->columns))
        break;
      gate = loop->header;
      loop = loop->parent;
    }
  return ncx_loop_contains (loop, reference->block->loop)
                 && ncx_block_dominates (gate, reference->block)
             ? loop
             : NULL;
}

static const struct ncx_set *
covered_by (struct ncx_problem *problem, const struct ncx_reference *reference,
            const struct ncx_reference *write)
{
  const struct ncx_loop *within
      = loop_filled_by (problem->plan, write, reference);
  if (!within)
    return ncx_set_empty ();
  const struct ncx_set *set = ncx_problem_domain (problem, 1, write->block,
                                                  write->loop, write->address);
  set = ncx_set_intersect (
      set,
      ncx_problem_at_most (problem, write->address, 1, reference->address, 0));
  set = ncx_set_intersect (
      set, ncx_problem_at_most (
               problem, ncx_poly_add (reference->address, reference->size), 0,
               ncx_poly_add (write->address, write->size), 1));
  set = ncx_set_intersect (
      set, runs_earlier (problem, write->op, reference->op, within));
  return ncx_problem_forget_second (set);
}

static bool
is_plainly_covered_by (const struct ncx_plan *plan,
                       const struct ncx_reference *reference,
                       const struct ncx_reference *write)
{
  const struct ncx_loop *within = loop_filled_by (plan, write, reference);
  return within && write->loop == write->block->loop
         && reference->loop == reference->block->loop
         && ncx_loop_contains (within,
                               ncx_loop_common (write->loop, reference->loop))
         && (write->op != reference->op || write == reference)
         && ncx_references_sweep_alike (plan, write, reference)
         && ncx_op_comes_first (write->op, reference->op);
}

bool
ncx_dependence_is_covered (struct ncx_plan *plan,
                           const struct ncx_reference *reference,
                           struct ncx_reference *const *writes, int count)
{
  for (int i = 0; i < count; i++)
    if (is_plainly_covered_by (plan, reference, writes[i]))
      return true;
  struct ncx_problem problem = { .plan = plan };
  bool is_known = ncx_problem_admits (&problem, reference->address)
                  && ncx_problem_admits (&problem, reference->size);
  const struct ncx_set *exposed = ncx_problem_domain (
      &problem, 0, reference->block, reference->loop, reference->address);
  for (int i = 0; is_known && i < count; i++)
    if (is_described_exactly (&problem, writes[i]))
      exposed = ncx_set_subtract (exposed,
                                  covered_by (&problem, reference, writes[i]));
  return ncx_set_is_empty (exposed);
}

static bool
is_at_least (struct ncx_plan *plan, const struct ncx_bound *bound,
             const struct ncx_poly *value, const struct ncx_poly *low)
{
  struct ncx_problem problem = { .plan = plan };
  const struct ncx_set *too_low
      = ncx_problem_at_most (&problem, ncx_poly_shift (value, 1), 0, low, 0);
  return ncx_set_is_empty (ncx_set_intersect (
      too_low,
      ncx_problem_domain (&problem, 0, bound->op->block, bound->loop, value)));
}

/* (i - 1) * n + j is not negative if none of its parts is.  */

bool
ncx_bound_low_is_implied (struct ncx_plan *plan, const struct ncx_bound *bound)
{
  if (is_at_least (plan, bound, bound->value, bound->low))
    return true;

  const struct ncx_poly *const values[] = { bound->value, bound->value };
  struct ncx_subscripts parts = ncx_delinearise (values);
  NCX_FOR_EACH (stride, parts.strides)
    if (!ncx_poly_is_never_negative (stride))
      return false;
  for (int d = 0; d < parts.of[0].count; d++)
    if (!is_at_least (plan, bound, parts.of[0].at[d], ncx_poly_constant (0)))
      return false;
  return true;
}
