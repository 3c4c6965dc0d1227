/* What a schedule assumes, as tests on invariants.  Under MPI all ranks must
   get the same answers, so none depends on how objects lie in memory.  */

#include "lockstep/stages.h"

#include <string.h>

static void
require (struct ncx_lockstep_schedule *schedule, struct ncx_value *truth)
{
  NCX_FOR_EACH (old, schedule->guards)
    if (old == truth)
      return;
  NCX_PUSH (schedule->guards, truth);
}

static struct ncx_value *
is_not_negative (struct ncx_body *body, const struct ncx_poly *poly)
{
  return ncx_body_compute (body, NCX_OP_GREATER_EQUAL, ncx_type_truth,
                           ncx_poly_evaluate (body, poly),
                           ncx_constant_new (ncx_type_long, 0));
}

static bool
require_not_negative (struct ncx_body *body,
                      struct ncx_lockstep_schedule *schedule,
                      const struct ncx_poly *poly)
{
  int64_t constant;
  if (ncx_poly_is_constant (poly, &constant))
    return constant >= 0;
  if (!ncx_poly_is_invariant (poly))
    return false;
  require (schedule, is_not_negative (body, poly));
  return true;
}

static const struct ncx_poly *least (struct ncx_body *body,
                                     struct ncx_lockstep_schedule *schedule,
                                     const struct ncx_poly *poly);

static const struct ncx_poly *
last_trip (struct ncx_body *body, const struct ncx_index *counter)
{
  int64_t step;
  if (!ncx_poly_is_constant (counter->c, &step) || step < 1)
    return NULL;
  if (step == 1 || !ncx_poly_is_invariant (counter->b))
    return counter->b;
  return ncx_poly_invariant (ncx_body_compute (
      body, NCX_OP_DIVIDE, ncx_type_long, ncx_poly_evaluate (body, counter->b),
      ncx_constant_new (ncx_type_long, step)));
}

/* The high or the low end of INDEX, in terms of earlier indices.  */

static const struct ncx_poly *
end_of (struct ncx_body *body, struct ncx_lockstep_schedule *schedule,
        const struct ncx_index *index, bool is_high)
{
  switch (index->kind)
    {
    case NCX_AXIS_LOOP:
      return is_high ? last_trip (body, index) : index->a;
    case NCX_AXIS_RANGE:
      return is_high ? index->b : index->a;
    case NCX_AXIS_MOD:
      if (!require_not_negative (body, schedule,
                                 least (body, schedule, index->a))
          || !require_not_negative (body, schedule, index->b))
        return NULL;
      return is_high ? ncx_poly_shift (index->b, -1) : ncx_poly_constant (0);
    default:
      return NULL;
    }
}

static struct ncx_index *
latest_index (const struct ncx_poly *poly)
{
  struct ncx_index *latest = NULL;
  for (int i = 0; poly && i < poly->count; i++)
    {
      struct ncx_index *index = poly->term[i].index;
      if (index && (!latest || index->id > latest->id))
        latest = index;
    }
  return latest;
}

/* An invariant that POLY is never below, or NULL.  The sign of a stride is
   guessed, and tested with the rest.  */

static const struct ncx_poly *
least (struct ncx_body *body, struct ncx_lockstep_schedule *schedule,
       const struct ncx_poly *poly)
{
  for (struct ncx_index *index; (index = latest_index (poly));)
    {
      const struct ncx_poly *slope = ncx_poly_slope (poly, index);
      bool falls = slope->term[slope->count - 1].constant < 0;
      if (!require_not_negative (body, schedule,
                                 ncx_poly_scale (slope, falls ? -1 : 1)))
        return NULL;
      poly = ncx_poly_substitute (poly, index,
                                  end_of (body, schedule, index, falls));
    }
  return poly;
}

static const struct ncx_poly *
least_gap (struct ncx_body *body, struct ncx_lockstep_schedule *schedule,
           const struct ncx_poly *low, const struct ncx_poly *high)
{
  return least (body, schedule, ncx_poly_subtract (high, low));
}

/* A test that can never pass would leave only the fallback.  */

static bool
starts_too_low (const struct ncx_bound *bound)
{
  const struct ncx_poly *room = ncx_poly_subtract (bound->value, bound->low);
  int64_t first;
  for (struct ncx_index *index; (index = latest_index (room));)
    room = ncx_poly_substitute (
        room, index, index->kind == NCX_AXIS_LOOP ? index->a : NULL);
  return ncx_poly_is_constant (room, &first) && first < 0;
}

bool
ncx_lockstep_guard_bound (struct ncx_lockstep *lockstep,
                          struct ncx_lockstep_schedule *schedule,
                          const struct ncx_bound *bound)
{
  struct ncx_body *body = lockstep->body;
  return !starts_too_low (bound)
         && require_not_negative (
             body, schedule,
             least_gap (body, schedule, bound->low, bound->value))
         && require_not_negative (
             body, schedule,
             least_gap (body, schedule, bound->value, bound->high));
}

/* A lower bound on how far B's start is above A's end, if each is first
   measured from its own value of SHIFT.  */

static const struct ncx_poly *
least_distance (struct ncx_body *body, struct ncx_lockstep_schedule *schedule,
                const struct ncx_reference *a, const struct ncx_reference *b,
                const struct ncx_poly *shift)
{
  const struct ncx_poly *end = ncx_poly_add (a->address, a->size);
  const struct ncx_poly *lowest
      = least (body, schedule, ncx_poly_subtract (b->address, shift));
  return ncx_poly_add (lowest, least_gap (body, schedule, end, shift));
}

bool
ncx_lockstep_guard_own_rows (struct ncx_lockstep *lockstep,
                             struct ncx_lockstep_schedule *schedule,
                             const struct ncx_reference *a,
                             const struct ncx_reference *b)
{
  struct ncx_body *body = lockstep->body;
  struct ncx_index *counter = body->root->trips->counter;
  const struct ncx_poly *pitch = ncx_poly_slope (a->address, counter);
  const struct ncx_poly *row
      = ncx_poly_multiply (pitch, ncx_poly_index (counter));
  if (!row || !pitch->count
      || !ncx_polys_equal (pitch, ncx_poly_slope (b->address, counter)))
    return false;
  pitch = ncx_poly_scale (pitch, pitch->term[0].constant < 0 ? -1 : 1);
  return require_not_negative (
             body, schedule,
             ncx_poly_add (pitch, least_distance (body, schedule, a, b, row)))
         && require_not_negative (
             body, schedule,
             ncx_poly_add (pitch, least_distance (body, schedule, b, a, row)));
}

/* Whether all that A touches lies below all that B does, or NULL.  */

static struct ncx_value *
lies_below (struct ncx_body *body, struct ncx_lockstep_schedule *schedule,
            const struct ncx_reference *a, const struct ncx_reference *b)
{
  if (a->is_conditional || !ncx_poly_is_affine (a->address))
    return NULL;
  const struct ncx_poly *gap
      = least_distance (body, schedule, a, b, ncx_poly_constant (0));
  return gap ? is_not_negative (body, gap) : NULL;
}

/* An address that REFERENCE is sure to touch, or NULL.  */

static const struct ncx_poly *
sure_address (struct ncx_body *body, struct ncx_lockstep_schedule *schedule,
              const struct ncx_reference *reference)
{
  if (!reference->loop || reference->is_conditional
      || !ncx_poly_is_affine (reference->address))
    return NULL;
  for (const struct ncx_loop *loop = reference->loop; loop;
       loop = loop->parent)
    if (!require_not_negative (body, schedule, loop->trips->counter->b))
      return NULL;
  return least (body, schedule, reference->address);
}

/* Put in BYTES the first and the last of some bytes that either lie in the
   object of REFERENCE or include all that it touches.  Its pointer will not
   do, since that may be an offset one.  */

static bool
locate (struct ncx_lockstep *lockstep, struct ncx_lockstep_schedule *schedule,
        const struct ncx_reference *reference, struct ncx_value *bytes[2])
{
  struct ncx_body *body = lockstep->body;
  struct ncx_value *anchor = reference->anchor;
  if (anchor->object || !ncx_body_is_invariant (body, anchor))
    return false;
  const struct ncx_poly *first
      = anchor->is_unmoved ? ncx_poly_invariant (anchor) : NULL;
  NCX_FOR_EACH (other, lockstep->plan.references)
    if (!first && other->anchor == anchor)
      first = sure_address (body, schedule, other);
  const struct ncx_poly *last = first;
  if (!first)
    {
      const struct ncx_poly *end
          = ncx_poly_add (reference->address, reference->size);
      first = least (body, schedule, reference->address);
      last = ncx_poly_scale (
          least_gap (body, schedule, end, ncx_poly_constant (1)), -1);
    }
  if (!first || !last)
    return false;
  bytes[0] = ncx_poly_evaluate (body, first);
  bytes[1] = ncx_poly_evaluate (body, last);
  return true;
}

static bool
require_different_blocks (struct ncx_lockstep *lockstep,
                          struct ncx_lockstep_schedule *schedule,
                          const struct ncx_reference *a,
                          const struct ncx_reference *b)
{
  struct ncx_value *bytes[4];
  int old_guards = schedule->guards.count;
  if (!locate (lockstep, schedule, a, bytes)
      || !locate (lockstep, schedule, b, bytes + 2))
    {
      schedule->guards.count = old_guards;
      return false;
    }
  for (int i = 0; i < schedule->anchors.count; i += 4)
    if (!memcmp ((void *)&schedule->anchors.at[i], (void *)bytes,
                 sizeof bytes))
      return true;
  for (int k = 0; k < 4; k++)
    NCX_PUSH (schedule->anchors, bytes[k]);
  return true;
}

static struct ncx_value *
either (struct ncx_body *body, struct ncx_value *a, struct ncx_value *b)
{
  return a && b ? ncx_body_compute (body, NCX_OP_OR, ncx_type_truth, a, b)
                : NULL;
}

static struct ncx_value *
lie_apart (struct ncx_body *body, struct ncx_lockstep_schedule *schedule,
           const struct ncx_reference *a, const struct ncx_reference *b)
{
  struct ncx_value *below = lies_below (body, schedule, a, b);
  return either (body, below, lies_below (body, schedule, b, a));
}

bool
ncx_lockstep_guard_apart (struct ncx_lockstep *lockstep,
                          struct ncx_lockstep_schedule *schedule,
                          const struct ncx_reference *a,
                          const struct ncx_reference *b)
{
  struct ncx_body *body = lockstep->body;
  struct ncx_value *apart = lie_apart (body, schedule, a, b);
  if (!apart)
    return require_different_blocks (lockstep, schedule, a, b);
  require (schedule, apart);
  return true;
}

bool
ncx_lockstep_guard_in_step (struct ncx_lockstep *lockstep,
                            struct ncx_lockstep_schedule *schedule,
                            const struct ncx_reference *a,
                            const struct ncx_reference *b)
{
  struct ncx_body *body = lockstep->body;
  struct ncx_value *apart = lie_apart (body, schedule, a, b);
  if (!apart)
    return false;
  struct ncx_value *same = ncx_body_compute (
      body, NCX_OP_EQUAL, ncx_type_truth,
      ncx_poly_evaluate (body, ncx_poly_subtract (a->address, b->address)),
      ncx_constant_new (ncx_type_long, 0));
  require (schedule, either (body, apart, same));
  return true;
}
