/* The pairs of steps at which two processors may touch the same place.  */

#include "lockstep/stages.h"

#include "analysis/memory/dependence.h"
#include "analysis/references.h"
#include "analysis/memory/subscripts.h"

#include <inttypes.h>

/* Where two accesses can meet.  */
struct meeting
{
  const struct ncx_reference *a, *b;
  bool in_row;      /* Processors that differ in the innermost level only.  */
  bool across_rows; /* Any others.  */
  int rows;         /* As in struct ncx_lockstep_conflict.  */
};

struct search
{
  struct ncx_lockstep *lockstep;
  struct ncx_lockstep_schedule *schedule;
  bool hopeful;
  bool trusts_forms;  /* Subscripts do not wrap.  */
  bool trusts_tables; /* What is read for them does not change.  */
  NCX_VECTOR (struct meeting *) known;
};

static bool
guard_bounds (struct search *search, struct ncx_bound *const *bounds,
              int count)
{
  int old_guards = search->schedule->guards.count;
  for (int i = 0; i < count; i++)
    if (!search->hopeful
        || !ncx_lockstep_guard_bound (search->lockstep, search->schedule,
                                      bounds[i]))
      {
        search->schedule->guards.count = old_guards;
        return false;
      }
  return true;
}

static bool
are_apart (struct search *search, const struct ncx_reference *a,
           const struct ncx_reference *b)
{
  if (!ncx_references_may_alias (&search->lockstep->plan, a, b))
    return true;
  return search->hopeful && search->trusts_forms
         && !ncx_references_related (a, b)
         && ncx_lockstep_guard_apart (search->lockstep, search->schedule, a,
                                      b);
}

static bool
are_comparable (const struct search *search, const struct ncx_reference *a,
                const struct ncx_reference *b)
{
  return search->trusts_forms && a->address && b->address
         && ncx_references_related (a, b)
         && (search->trusts_tables
             || (ncx_poly_is_affine (a->address)
                 && ncx_poly_is_affine (b->address)));
}

static bool
meet_at_level (struct search *search, struct ncx_test test,
               const struct ncx_loop *level)
{
  enum ncx_dependence dependence
      = ncx_dependence_find (&search->lockstep->plan, &test, level);
  return dependence != NCX_INDEPENDENT
         && (dependence != NCX_INDEPENDENT_IN_BOUNDS
             || !guard_bounds (search, test.bounds.at, test.bounds.count));
}

/* If the first subscripts of TEST's references both follow the outermost level
   alone, how many trips apart they are.  */

static int
row_distance (struct search *search, struct ncx_test test)
{
  struct ncx_index *counter = search->lockstep->body->root->trips->counter;
  const struct ncx_poly *addresses[]
      = { test.first->address, test.second->address };
  struct ncx_subscripts subscripts = ncx_delinearise (addresses);
  const struct ncx_poly *a = subscripts.of[0].at[subscripts.strides.count];
  const struct ncx_poly *b = subscripts.of[1].at[subscripts.strides.count];
  int64_t slope, distance;
  if (!a || !b || subscripts.strides.count == 0
      || !ncx_poly_is_constant (ncx_poly_slope (a, counter), &slope) || !slope
      || !ncx_poly_is_invariant (
          ncx_poly_substitute (a, counter, ncx_poly_constant (0)))
      || !ncx_poly_is_constant (ncx_poly_subtract (a, b), &distance)
      || imaxabs (distance) >= NCX_LOCKSTEP_FAR
      || !ncx_subscripts_require (&subscripts, &test)
      || !guard_bounds (search, test.bounds.at, test.bounds.count))
    return NCX_LOCKSTEP_FAR;
  return (int)imaxabs (distance / slope);
}

/* How far apart two rows that meet in TEST can be.  Subscripts that walk a row
   differently, as in a[i][m - 1 - j], may still stay within it.  */

static int
rows_apart (struct search *search, struct ncx_test test)
{
  int rows = row_distance (search, test);
  int old_guards = search->schedule->guards.count;
  if (rows != NCX_LOCKSTEP_FAR || !search->hopeful
      || ncx_poly_is_invariant (
          ncx_poly_subtract (test.first->address, test.second->address)))
    return rows;
  if (ncx_lockstep_guard_own_rows (search->lockstep, search->schedule,
                                   test.first, test.second))
    return 0;
  search->schedule->guards.count = old_guards;
  return rows;
}

static void
compare (struct search *search, struct ncx_test test, struct meeting *meeting)
{
  const struct ncx_lockstep *lockstep = search->lockstep;
  bool is_known = are_comparable (search, test.first, test.second);
  NCX_FOR_EACH (level, lockstep->levels)
    {
      if (is_known && !meet_at_level (search, test, level->loop))
        continue;
      if (level_index == lockstep->levels.count - 1)
        meeting->in_row = true;
      else
        meeting->across_rows = true;
      if (level_index == 0)
        meeting->rows = is_known && lockstep->levels.count > 1
                            ? rows_apart (search, test)
                            : NCX_LOCKSTEP_FAR;
    }
}

static bool
is_empty (struct meeting meeting)
{
  return !meeting.in_row && !meeting.across_rows;
}

/* Two arrays that are walked alike, or two rows of one, are as a rule either
   apart or the same; and then each element is still one processor's.  */

static bool
stay_in_step (struct search *search, struct ncx_reference *a,
              struct ncx_reference *b)
{
  const struct ncx_poly *gap = ncx_poly_subtract (a->address, b->address);
  struct meeting with_itself = { 0 };
  int64_t constant;
  if (!search->hopeful || !search->trusts_forms || !ncx_poly_is_invariant (gap)
      || ncx_poly_is_constant (gap, &constant)
      || !ncx_polys_equal (a->size, b->size) || a->is_conditional
      || b->is_conditional
      || (ncx_references_related (a, b) && search->lockstep->levels.count > 1))
    return false;
  compare (search, (struct ncx_test){ .first = a, .second = a }, &with_itself);
  return is_empty (with_itself)
         && ncx_lockstep_guard_in_step (search->lockstep, search->schedule, a,
                                        b);
}

static struct meeting
find_meeting (struct search *search, struct ncx_reference *a,
              struct ncx_reference *b)
{
  NCX_FOR_EACH (old, search->known)
    if ((old->a == a && old->b == b) || (old->a == b && old->b == a))
      return *old;
  struct meeting *meeting = NCX_NEW (struct meeting);
  *meeting = (struct meeting){ .a = a, .b = b };
  compare (search, (struct ncx_test){ .first = a, .second = b }, meeting);
  if (!is_empty (*meeting)
      && (stay_in_step (search, a, b) || are_apart (search, a, b)))
    *meeting = (struct meeting){ .a = a, .b = b };
  NCX_PUSH (search->known, meeting);
  return *meeting;
}

/* May the updates of two steps be interleaved?  */

static bool
commute (const struct ncx_lockstep_step *a, const struct ncx_lockstep_step *b)
{
  if (!a->reduction || !b->reduction)
    return false;
  const struct ncx_op *first = a->reduction->store;
  const struct ncx_op *second = b->reduction->store;
  return first == second
         || (a->reduction->merge >= 0
             && a->reduction->merge == b->reduction->merge
             && a->reduction->merge != NCX_MERGE_BEST_REAL
             && ncx_types_equal (first->operands.at[1]->type,
                                 second->operands.at[1]->type));
}

static bool
is_in_cycle (const struct ncx_lockstep *lockstep, int step)
{
  NCX_FOR_EACH (cycle, lockstep->cycles)
    if (cycle->first <= step && step < cycle->end)
      return true;
  return false;
}

static void
load_for_row (struct ncx_lockstep_schedule *schedule, struct ncx_op *load)
{
  NCX_FOR_EACH (old, schedule->row_loads)
    if (old == load)
      return;
  NCX_PUSH (schedule->row_loads, load);
}

/* An emulation loop keeps the order of the processors, so writers at one step
   need no cut unless they come back to it.  */

static void
consider (struct search *search, struct ncx_lockstep_conflict pair)
{
  struct ncx_lockstep_schedule *schedule = search->schedule;
  const struct ncx_lockstep_step *step
      = search->lockstep->steps.at[pair.first];
  struct meeting meeting = find_meeting (search, pair.effect[0]->reference,
                                         pair.effect[1]->reference);
  pair.rows = meeting.rows;
  if (is_empty (meeting))
    return;
  if (pair.effect[0] == pair.effect[1]
      && !is_in_cycle (search->lockstep, pair.first))
    schedule->order_matters |= pair.rows > 0;
  else if (step->serves_row && !meeting.across_rows)
    load_for_row (schedule, step->op);
  else
    {
      NCX_PUSH (schedule->conflicts, NCX_NEW (struct ncx_lockstep_conflict));
      *schedule->conflicts.at[schedule->conflicts.count - 1] = pair;
    }
}

static void
consider_steps (struct search *search, int first, int second)
{
  const struct ncx_lockstep *lockstep = search->lockstep;
  const struct ncx_lockstep_step *a = lockstep->steps.at[first];
  const struct ncx_lockstep_step *b = lockstep->steps.at[second];
  if (!a->op || !b->op || commute (a, b))
    return;
  NCX_FOR_EACH (of_a, a->op->effects)
    NCX_FOR_EACH (of_b, b->op->effects)
      if ((of_a->is_write || of_b->is_write)
          && ncx_lockstep_may_alias (lockstep, a->op, of_a, b->op, of_b))
        consider (search, (struct ncx_lockstep_conflict){
                              first, second, { of_a, of_b }, 0 });
}

static bool
levels_are_counted (const struct ncx_lockstep *lockstep)
{
  NCX_FOR_EACH (level, lockstep->levels)
    if (!level->loop->trips->counter)
      return false;
  return true;
}

static bool
tables_are_constant (struct search *search)
{
  const struct ncx_plan *plan = &search->lockstep->plan;
  NCX_FOR_EACH (table, plan->references)
    NCX_FOR_EACH (write, plan->references)
      if (table->is_index && write->is_write
          && !are_apart (search, table, write))
        return false;
  return true;
}

void
ncx_lockstep_find_conflicts (struct ncx_lockstep *lockstep,
                             struct ncx_lockstep_schedule *schedule,
                             bool hopeful)
{
  const struct ncx_plan *plan = &lockstep->plan;
  struct search search
      = { .lockstep = lockstep, .schedule = schedule, .hopeful = hopeful };
  search.trusts_forms
      = levels_are_counted (lockstep)
        && guard_bounds (&search, plan->bounds.at, plan->bounds.count);
  search.trusts_tables = tables_are_constant (&search);
  for (int second = 0; second < lockstep->steps.count; second++)
    for (int first = 0; first <= second; first++)
      consider_steps (&search, first, second);
}

bool
ncx_lockstep_store_collides (struct ncx_lockstep *lockstep,
                             const struct ncx_op *store)
{
  struct ncx_reference *reference = store->effects.at[0]->reference;
  struct ncx_test test = { .first = reference, .second = reference };
  if (!levels_are_counted (lockstep))
    return false;
  if (!reference->address)
    return ncx_body_is_invariant (lockstep->body, reference->anchor);
  NCX_FOR_EACH (level, lockstep->levels)
    if (level_index
        && !ncx_poly_depends_on (reference->address,
                                 level->loop->trips->counter)
        && !reference->is_conditional)
      return true;
  return ncx_dependence_find (&lockstep->plan, &test, lockstep->body->root)
         == NCX_DEPENDENT;
}
