/* Compare all pairs of a nest's references that include a write and may alias.

   A pair is proved apart, or left to a run-time test, or conflicts:

       a[2 * i] = a[2 * i + 1];     proved apart
       p[i] = q[i];                 tested when the nest starts
       a[i] = a[i - 1];             a conflict

   On a conflict the array is made private if it can be, and the comparison
   starts again; otherwise the loop is refused.  dependence.c judges one pair.
   Hulls and equivalent references let one comparison stand for many in a
   large body.  */

#include "analysis/memory/conflicts.h"

#include "analysis/calls.h"
#include "analysis/carried/sums.h"
#include "analysis/memory/dependence.h"
#include "analysis/memory/equivalents.h"
#include "analysis/memory/hulls.h"
#include "analysis/memory/private-arrays.h"
#include "analysis/references.h"
#include "analysis/simplify.h"
#include "analysis/memory/subscripts.h"

/* Pairs grow with the square of the references, so these keep a loop to a few
   seconds.  */
enum
{
  MAX_PROOFS = 4000, /* Further pairs are left to the runtime.  */
  MAX_TESTS = 200000
};

/* The comparison of all pairs of references for one loop.  */
struct survey
{
  struct ncx_plan *plan;
  struct ncx_equivalents equivalents;
  int proofs;
  /* For the first reference of each class, and that of each later one: does
     their answer speak for both classes?  NULL until one does.  */
  bool **speaks_for_all;
};

static struct survey
begin_survey (struct ncx_plan *plan)
{
  size_t count = (size_t)plan->references.count;
  return (struct survey){ plan, ncx_equivalents_find (plan), 0,
                          ncx_arena_allocate (count * sizeof (bool *)) };
}

static bool
is_spoken_for (const struct survey *survey, int a, int b)
{
  int first = survey->equivalents.first[a],
      second = survey->equivalents.first[b];
  const bool *row = survey->speaks_for_all[first < second ? first : second];
  return row && row[first < second ? second : first];
}

static bool
is_promotable (const struct ncx_reference *reference)
{
  return !reference->loop && reference->is_write;
}

static bool
is_merged (const struct ncx_reference *reference)
{
  return reference->private_array
         && reference->private_array->merge != NCX_MERGE_SCRATCH;
}

bool
ncx_references_can_conflict (const struct ncx_plan *plan,
                             const struct ncx_reference *a,
                             const struct ncx_reference *b)
{
  if ((!a->is_write && !b->is_write) || (a == b && is_promotable (a))
      || (a->private_array && a->private_array == b->private_array))
    return false;
  /* A reduction's subscript is often unknown, but its member never is.  */
  if ((is_merged (a) || is_merged (b)) && a->anchor == b->anchor
      && !a->members.count && !b->members.count

      && ncx_references_differ_in_member (a, b))
    return false;
  /* Members of one bit-field group that are both kept in registers.  */
  if (!a->loop && !b->loop && a->effect->is_bit_field
      && b->effect->is_bit_field && ncx_polys_equal (a->address, b->address)
      && a->effect->bit_position != b->effect->bit_position)
    return false;
  return ncx_references_may_alias (plan, a, b);
}

/* What is moved out of the loop, read ahead by the runtime, read again or
   redirected must not meet a write even within one trip.  */

bool
ncx_reference_stands_apart (const struct ncx_reference *reference)
{
  return !reference->loop || reference->is_index || reference->is_repeated
         || reference->private_array;
}

static bool
is_bounded (const struct ncx_reference *reference)
{
  return reference->address || reference->home;
}

enum ncx_dependence
ncx_test_judge (struct ncx_plan *plan, struct ncx_test *test,
                const struct ncx_loop *level, int *proofs)
{
  const struct ncx_reference *a = test->first, *b = test->second;
  if (!is_bounded (a) || !is_bounded (b))
    return NCX_DEPENDENT;
  if (!ncx_references_related (a, b))
    return NCX_MAYBE_DEPENDENT;
  if (a->address && b->address)
    return ncx_references_interleave (a, b) ? NCX_INDEPENDENT
           : (*proofs)++ < MAX_PROOFS ? ncx_dependence_find (plan, test, level)
                                      : NCX_MAYBE_DEPENDENT;
  return (a->home_size || b->home_size) && !ncx_references_share_home (a, b)
             ? NCX_MAYBE_DEPENDENT
             : NCX_DEPENDENT;
}

static enum ncx_dependence
judge (struct survey *survey, struct ncx_test *test,
       const struct ncx_loop *level)
{
  return ncx_test_judge (survey->plan, test, level, &survey->proofs);
}

static bool
is_certain (const struct ncx_test *test)
{
  return ncx_poly_is_affine (test->first->address)
         && ncx_poly_is_affine (test->second->address);
}

static const char *
role (const struct ncx_reference *reference, const char *when)
{
  return ncx_arena_format ("%s is %s here%s",
                           ncx_reference_describe (reference),
                           reference->is_write ? "written" : "read", when);
}

static bool
is_same_in_every_trip (const struct ncx_plan *plan,
                       const struct ncx_reference *reference)
{
  return reference->loop
         && !ncx_poly_depends_on (reference->address,
                                  plan->body->root->trips->counter);
}

static bool
refuse (struct ncx_plan *plan, const struct ncx_test *test)
{
  const struct ncx_reference *write = test->first, *other = test->second;
  if (!write->is_write)
    {
      write = test->second;
      other = test->first;
    }

  const char *reason = "iterations may conflict through %s";
  const char *advice = "move the accesses that may conflict into a loop of "
                       "their own";
  if (is_certain (test) && is_same_in_every_trip (plan, write))
    {
      reason = "one iteration depends on another through %s, which all write";
      advice = "if it is scratch space, declare it inside the loop, or name "
               "it in a 'private' clause";
    }
  else if (is_certain (test))
    {
      reason = "one iteration depends on another through %s";
      advice = "if the order is meant, mark the loop '#pragma ncx serial'";
    }
  if (ncx_loop_reduces (plan->body->root, write->op))
    advice = NCX_REDUCTION_LIMITS;
  ncx_plan_refuse (plan,
                   ncx_arena_format (reason, ncx_reference_describe (write)),
                   advice, write->op, role (write, ""));
  if (!is_certain (test))
    plan->refusal.other_directive = NCX_TRY_GRAPH;
  plan->refusal.second = other->op->place;
  plan->refusal.second_role = role (other, ", by another iteration");
  plan->refusal.blames_hoisting = !other->loop;
  NCX_FOR_EACH (hoisted, plan->references)
    plan->refusal.blames_hoisting
        |= !hoisted->loop && hoisted->anchor == write->anchor;
  return false;
}

/* TEST is one of the plan's if it has levels, and is otherwise copied.  */

void
ncx_test_record (struct ncx_plan *plan, struct ncx_test *test,
                 struct ncx_loop *level, enum ncx_dependence dependence)
{
  if (dependence == NCX_INDEPENDENT)
    return;
  if (test->levels.count == 0)
    {
      NCX_PUSH (plan->tests, NCX_NEW (struct ncx_test));
      *plan->tests.at[plan->tests.count - 1] = *test;
      test = plan->tests.at[plan->tests.count - 1];
    }
  if (level)
    NCX_PUSH (test->levels, level);
  if (level && dependence == NCX_INDEPENDENT_IN_BOUNDS)
    NCX_PUSH (test->proved, level);
}

bool
ncx_test_is_in_doubt (const struct ncx_test *test,
                      enum ncx_dependence dependence)
{
  return dependence == NCX_DEPENDENT
         || (dependence == NCX_MAYBE_DEPENDENT
             && ncx_references_related (test->first, test->second));
}

/* Judge TEST, of references number A and B.  If they are the first of their
   classes, try to do without their branches.  */

static enum ncx_dependence
judge_pair (struct survey *survey, struct ncx_test *test, int a, int b,
            const struct ncx_loop *level)
{
  const struct ncx_equivalents *equivalents = &survey->equivalents;
  if (equivalents->first[a] != a || equivalents->first[b] != b
      || !(equivalents->has_others[a] || equivalents->has_others[b]))
    return judge (survey, test, level);

  struct ncx_test wide = *test;
  wide.first = ncx_reference_widen (test->first);
  wide.second = a == b ? wide.first : ncx_reference_widen (test->second);
  enum ncx_dependence dependence = judge (survey, &wide, level);
  if (ncx_test_is_in_doubt (test, dependence))
    return judge (survey, test, level);

  test->bounds = wide.bounds;
  if (!survey->speaks_for_all[a])
    survey->speaks_for_all[a]
        = ncx_arena_allocate ((size_t)survey->plan->references.count);
  survey->speaks_for_all[a][b] = true;
  return dependence;
}

static struct ncx_test *
new_test (struct ncx_reference *a, struct ncx_reference *b)
{
  struct ncx_test *test = NCX_NEW (struct ncx_test);
  *test = (struct ncx_test){ .first = a, .second = b };
  return test;
}

/* Does the user's word cover the pair of TEST, which may conflict?  The clause
   is advised only for an array that the loop never reads: one that it updates
   is more likely a histogram than a permutation.  */

static bool
is_vouched_for (struct ncx_plan *plan, const struct ncx_test *test)
{
  if (plan->body->root->is_independent)
    return true;
  NCX_FOR_EACH (read, plan->references)
    if (!read->is_write && ncx_references_related (read, test->first))
      return false;
  return test->second->is_write
         && ncx_plan_suppose (
             plan, NULL,
             ncx_arena_format ("no two iterations store to one element of %s",
                               ncx_reference_describe (test->first)));
}

/* `independent' would waive the conflicts of a histogram, so make private
   first what would have been without the clause.  */

static void
privatise_before_trusting (struct ncx_plan *plan)
{
  struct survey survey = begin_survey (plan);
  NCX_FOR_EACH (write, plan->references)
    if (write->loop && write->is_write && !write->private_array
        && !ncx_poly_is_affine (write->address)
        && judge (&survey, new_test (write, write), plan->body->root)
               == NCX_DEPENDENT)
      ncx_privatise (plan, write);
}

/* Returns the first pair that conflicts, or NULL.  */

static struct ncx_test *
find_conflict (struct ncx_plan *plan)
{
  struct ncx_loop *root = plan->body->root;
  struct survey survey = begin_survey (plan);
  plan->tests.count = 0;
  plan->is_doubtful = false;
  NCX_FOR_EACH (a, plan->references)
    NCX_FOR_EACH (b, plan->references)
      {
        if (plan->tests.count > MAX_TESTS)
          return NULL;
        if (b_index < a_index || is_spoken_for (&survey, a_index, b_index)
            || !ncx_references_can_conflict (plan, a, b))
          continue;
        struct ncx_test test = { .first = a, .second = b };
        struct ncx_loop *level
            = ncx_reference_stands_apart (a) || ncx_reference_stands_apart (b)
                  ? NULL
                  : root;
        enum ncx_dependence dependence
            = judge_pair (&survey, &test, a_index, b_index, level);
        if ((a->members.count || b->members.count)
            && ncx_test_is_in_doubt (&test, dependence))
          return new_test (a, b);
        if (dependence == NCX_DEPENDENT
            && (is_certain (&test) || !is_vouched_for (plan, &test)))
          return new_test (a, b);
        if (root->is_independent || dependence == NCX_DEPENDENT)
          continue;
        if (!plan->is_doubtful && ncx_test_is_in_doubt (&test, dependence))
          {
            plan->is_doubtful = true;
            plan->doubted = a->is_write ? a : b;
          }
        ncx_test_record (plan, &test, level, dependence);
      }
  return NULL;
}

/* What every trip stores to the same places conflicts, although bounds that
 * are not affine may hide that.  Make one such array private, if there is one.
 */

static bool
privatise_doubted (struct ncx_plan *plan)
{
  NCX_FOR_EACH (write, plan->references)
    if (plan->is_doubtful && write->is_write && !write->private_array
        && write->loop && ncx_poly_is_affine (write->address)
        && !ncx_poly_slope (write->address, plan->body->root->trips->counter)
                ->count
        && ncx_privatise_scratch (plan, write))
      return true;
  return false;
}

/* A callee may have no summary, and a trace may fail or not be worth its cost.
 */

static void
doubt_checks (struct ncx_plan *plan)
{
  NCX_FOR_EACH (span, plan->references)
    if (!plan->is_doubtful && span->private_array
        && span->private_array->is_traced)
      {
        plan->is_doubtful = true;
        plan->doubted = span;
      }
  plan->is_doubtful |= plan->checked_call != NULL;
}

bool
ncx_plan_test_root (struct ncx_plan *plan)
{
  if (!ncx_plan_require_callees (plan) || !ncx_privatise_summands (plan)
      || !ncx_privatise_clauses (plan))
    return false;
  if (plan->body->root->is_independent)
    privatise_before_trusting (plan);
  ncx_plan_make_hulls (plan);
  for (bool has_merged = false;;)
    {
      const struct ncx_test *conflict = find_conflict (plan);
      if (!conflict && privatise_doubted (plan))
        continue;
      if (!conflict && !has_merged
          && (has_merged = ncx_plan_merge_scratch (plan)))
        continue;
      if (!conflict)
        break;
      if (ncx_plan_open_hulls (plan, conflict))
        continue;
      if (!ncx_privatise_for (plan, conflict))
        return refuse (plan, conflict);
    }
  doubt_checks (plan);
  if (plan->tests.count > MAX_TESTS)
    return ncx_plan_refuse (
        plan,
        ncx_arena_format (
            "more than %d pairs of its accesses would have to be "
            "tested at run time",
            MAX_TESTS),
        "make its pointers 'restrict', or split it into several loops", NULL,
        NULL);
  /* The lanes of a vector would share one copy of a private array.  */
  plan->body->root->trips->is_independent
      = plan->private_arrays.count == 0 && !plan->wavefront;
  return true;
}

static bool
is_inside (const struct ncx_reference *reference, const struct ncx_loop *loop)
{
  return ncx_loop_contains (loop, reference->block->loop);
}

/* Is all that LOOP writes described by references that tests can cover?  */

static bool
writes_only_shared (const struct ncx_plan *plan, const struct ncx_loop *loop)
{
  NCX_FOR_EACH_OP (op, plan->body)
    {
      if (!ncx_loop_contains (loop, op->block->loop))
        continue;
      if (op->code == NCX_OP_CALL)
        return false;
      NCX_FOR_EACH (effect, op->effects)
        if (effect->reference
                ? (effect->is_write && effect->reference->private_array)
                      || !(
                          effect->reference->is_index
                          || ncx_loop_contains (loop, effect->reference->loop))
                : effect->is_write)
          return false;
    }
  return true;
}

/* If an inner loop's test fails, the whole nest runs in order.  Where the
   root's shape is in doubt, a guess at the rows is too.  */

static bool
is_good_risk (const struct ncx_plan *plan, const struct ncx_test *test,
              enum ncx_dependence dependence)
{
  if (plan->body->root->is_independent)
    return dependence == NCX_INDEPENDENT;
  return !ncx_test_is_in_doubt (test, dependence)
         && !(plan->is_doubtful && dependence == NCX_INDEPENDENT_IN_BOUNDS);
}

struct tests
{
  NCX_VECTOR (struct ncx_test *) all;
};

static struct ncx_test *
test_for (const struct tests *known, struct ncx_reference *a,
          struct ncx_reference *b)
{
  NCX_FOR_EACH (test, known->all)
    if (test->second == b)
      return test;
  return new_test (a, b);
}

/* Every piece of a split loop repeats the loads in front of it, perhaps after
   another piece has run.  So those must not meet its writes at all.  */

static bool
takes_part (const struct ncx_reference *reference, const struct ncx_loop *loop,
            bool is_split)
{
  return !ncx_reference_stands_apart (reference)
         && is_inside (reference, is_split ? loop->parent : loop);
}

bool
ncx_plan_test_inner (struct ncx_plan *plan, struct ncx_loop *loop,
                     bool is_split)
{
  struct answer
  {
    struct ncx_test *test;
    struct ncx_loop *level;
    enum ncx_dependence dependence;
  };
  NCX_VECTOR (struct answer) answers = { 0 };
  if (!writes_only_shared (plan, loop))
    return false;

  struct survey survey = begin_survey (plan);
  NCX_FOR_EACH (a, plan->references)
    {
      if (!takes_part (a, loop, is_split))
        continue;
      struct tests known = { 0 };
      NCX_FOR_EACH (test, plan->tests)
        if (test->first == a)
          NCX_PUSH (known.all, test);
      NCX_FOR_EACH (b, plan->references)
        {
          if (b_index < a_index || !takes_part (b, loop, is_split)
              || is_spoken_for (&survey, a_index, b_index)
              || !ncx_references_can_conflict (plan, a, b))
            continue;
          struct ncx_loop *level
              = is_inside (a, loop) && is_inside (b, loop) ? loop : NULL;
          struct ncx_test *test
              = level ? test_for (&known, a, b) : new_test (a, b);
          enum ncx_dependence dependence
              = judge_pair (&survey, test, a_index, b_index, level);
          if (!is_good_risk (plan, test, dependence))
            return false;
          NCX_PUSH (answers, (struct answer){ test, level, dependence });
        }
    }

  for (int i = 0; i < answers.count; i++)
    ncx_test_record (plan, answers.at[i].test, answers.at[i].level,
                     answers.at[i].dependence);
  loop->trips->is_independent = true;
  return true;
}
