/* Decide whether an affine nest gets a new schedule, and which.

   The nest must be arithmetic on arrays, with affine bounds and subscripts.
   It is cut into statements, and up to three schedules are costed: the
   source's order with the root's trips interleaved, isl's without fusion, and
   isl's with it.  The cheapest is taken if it beats the source by LEAST_GAIN.
   A time loop around parallel nests is left to the runtime's queue.  steps.h
   lists the steps.  */

#include "affine/steps.h"

#include "analysis/hoist.h"
#include "analysis/references.h"
#include "analysis/simplify.h"
#include "analysis/trips.h"

enum
{
  MAX_OPERATIONS = 2000,
  SHORT_LOOP = 24
};

/* The model is rough, so a schedule must promise this much.  */
static const double least_gain = 1.4;

static const char spent[] = "isl's budget is spent";

bool
ncx_tiling_refuse (struct ncx_tiling *tiling, const char *reason)
{
  tiling->refusal = reason;
  return false;
}

bool
ncx_tiling_hinder (struct ncx_tiling *tiling, const char *reason)
{
  tiling->is_hindered = true;
  return ncx_tiling_refuse (tiling, reason);
}

static bool
admits_op (const struct ncx_op *op)
{
  if (op->code == NCX_OP_LOAD || op->code == NCX_OP_STORE)
    return !op->effects.at[0]->is_bit_field && !op->stores_address;
  return !op->effects.count
         && (ncx_op_is_pure (op) || op->code == NCX_OP_BRANCH
             || op->code == NCX_OP_END_OF_LIFE);
}

static bool
admits_body (struct ncx_tiling *tiling)
{
  const struct ncx_body *body = tiling->plan->body;
  int operations = 0;
  NCX_FOR_EACH (loop, body->loops)
    if (loop->is_serial || loop->is_in_graph || loop->summands.count)
      return ncx_tiling_refuse (tiling, "a directive settles its order");
  NCX_FOR_EACH (block, body->blocks)
    {
      operations += block->ops.count;
      if (block->has_abnormal_edge || !body->is_reducible)
        return ncx_tiling_refuse (tiling, "it has jumps");
    }
  NCX_FOR_EACH_OP (op, body)
    if (!admits_op (op))
      return ncx_tiling_refuse (tiling,
                                "it does more than arithmetic on arrays");
  return operations <= MAX_OPERATIONS
         || ncx_tiling_hinder (
             tiling, ncx_arena_format ("it has more than %d operations",
                                       MAX_OPERATIONS));
}

static bool
is_linear (const struct ncx_poly *poly)
{
  for (int i = 0; poly && i < poly->count; i++)
    if (poly->term[i].index && poly->term[i].degree)
      return false;
  return ncx_poly_is_affine (poly);
}

static bool
has_affine_bounds (const struct ncx_plan *plan, const struct ncx_loop *loop)
{
  const struct ncx_trips *trips = loop->trips;
  int64_t step;
  return trips->is_exact && trips->limits.at[0]->exit == loop->header
         && ncx_poly_is_constant (trips->counter->c, &step)
         && is_linear (ncx_poly_from_origins (plan, trips->counter->b))
         && is_linear (
             ncx_poly_from_origins (plan, ncx_poly_index (trips->counter)));
}

static bool
admits_loops (struct ncx_tiling *tiling)
{
  struct ncx_plan *plan = tiling->plan;
  bool is_affine = ncx_plan_count_trips (plan);
  if (is_affine)
    ncx_plan_find_references (plan);
  NCX_FOR_EACH (loop, plan->body->loops)
    is_affine = is_affine && has_affine_bounds (plan, loop);
  if (!is_affine)
    return ncx_tiling_refuse (tiling, "a loop's bounds are not affine");

  NCX_FOR_EACH (phi, plan->body->root->header->phis)
    if (!ncx_induction_of (phi))
      return ncx_tiling_refuse (
          tiling,
          ncx_arena_format ("each iteration needs %s from the one before",
                            ncx_value_describe (phi->result)));
  NCX_FOR_EACH_OP (op, plan->body)
    {
      plan->flags |= op->sets_errno ? NCX_NEST_SETS_ERRNO : 0;
      if (op->effects.count
          && (!op->effects.at[0]->reference
              || !ncx_body_is_invariant (
                  plan->body, op->effects.at[0]->reference->anchor)))
        return ncx_tiling_refuse (tiling, "a pointer to an array changes");
      if (op->block == op->block->loop->header && ncx_op_has_side_effect (op))
        return ncx_tiling_refuse (tiling, "a loop's test has effects");
    }
  return true;
}

static int
deepest (const struct ncx_tiling *tiling)
{
  int depth = 0;
  NCX_FOR_EACH (statement, tiling->statements)
    depth = statement->depth > depth ? statement->depth : depth;
  return depth;
}

/* GCC unrolls a short loop, after which the nest is not what it seemed.  And a
   wavefront over just two loops needs both to be long.  */

static bool
has_long_loops (struct ncx_tiling *tiling)
{
  NCX_FOR_EACH (statement, tiling->statements)
    {
      bool is_long = statement->depth == deepest (tiling);
      bool needs_root
          = statement->depth == 2 && tiling->options.plain->refusal.reason;
      for (int level = !needs_root; level < statement->depth; level++)
        {
          int64_t trips;
          is_long
              &= !ncx_poly_is_constant (
                     ncx_statement_span (
                         tiling, statement,
                         ncx_poly_index (ncx_counter_at (statement, level))),
                     &trips)
                 || trips >= SHORT_LOOP;
        }
      if (is_long && statement->depth > 1)
        return true;
    }
  return ncx_tiling_refuse (tiling, "its loops are short");
}

/* Such a loop repeats parallel nests on the same data.  They are scheduled one
   by one, and the runtime tiles across them.  */

static bool
is_time_loop (struct ncx_polyhedra *polyhedra)
{
  const struct ncx_tiling *tiling = polyhedra->tiling;
  NCX_FOR_EACH (statement, tiling->statements)
    {
      if (statement->depth < deepest (tiling))
        continue;
      NCX_FOR_EACH (element, statement->elements)
        if (element->array->scratch == NCX_NONE
            && ncx_poly_slope (element->address, ncx_counter_at (statement, 0))
                       ->count
                   > 0
            && !ncx_poly_is_invariant (ncx_poly_substitute (
                element->address, ncx_counter_at (statement, 0),
                ncx_poly_constant (0))))
          return false;
      if (!ncx_source_is_parallel (polyhedra, statement, 1))
        return false;
    }
  return !tiling->root_is_parallel;
}

/* Keep SCHEDULE if it is clearly the best so far, and nowhere slower than the
   SOURCE.  Returns whether its search came to an end.  */

static bool
consider (struct ncx_polyhedra *polyhedra, struct ncx_cycles source,
          struct ncx_schedule schedule)
{
  struct ncx_schedule *best = &polyhedra->tiling->schedule;
  bool is_whole = !ncx_budget_is_spent ();
  if (is_whole && schedule.stages.count
      && !ncx_cycles_ever_exceed (schedule.cost, source)
      && (best->stages.count
              ? ncx_cycles_beat (schedule.cost, best->cost, 1.02)
              : ncx_cycles_beat (schedule.cost, source, least_gain)))
    *best = schedule;
  ncx_polyhedra_renew_budget (polyhedra, 1);
  return is_whole;
}

static bool
choose_schedule (struct ncx_polyhedra *polyhedra)
{
  struct ncx_tiling *tiling = polyhedra->tiling;
  ncx_tiling_expand_privates (polyhedra);
  ncx_polyhedra_find_dependences (polyhedra);
  tiling->root_is_parallel
      = ncx_source_is_parallel (polyhedra, tiling->statements.at[0], 0);
  bool repeats = is_time_loop (polyhedra);
  bool may_gain = !repeats && ncx_cost_may_fall (polyhedra);
  struct ncx_cycles source = { 0, 0 };
  if (may_gain)
    source = ncx_cost_of_source (polyhedra);
  if (ncx_budget_is_spent ())
    return ncx_tiling_hinder (tiling, spent);
  if (repeats)
    return ncx_tiling_refuse (tiling, "it repeats parallel nests");

  bool is_whole = true, is_affordable = ncx_schedule_is_affordable (polyhedra);
  if (may_gain)
    {
      is_whole = consider (polyhedra, source, ncx_schedule_jam (polyhedra))
                 && is_affordable
                 && consider (polyhedra, source,
                              ncx_schedule_find (polyhedra, false));
      if (is_whole && tiling->statements.count > 1
          && !(tiling->options.flags & NCX_NEST_NO_FUSE))
        is_whole = consider (polyhedra, source,
                             ncx_schedule_find (polyhedra, true));
    }
  if (tiling->schedule.stages.count)
    return true;
  if (may_gain && !is_affordable)
    return ncx_tiling_hinder (tiling, "too many of its dependences are steep");
  return is_whole ? ncx_tiling_refuse (
             tiling, "no other order promises to be much faster")
                  : ncx_tiling_hinder (tiling, spent);
}

static bool
schedule (struct ncx_tiling *tiling)
{
  struct ncx_polyhedra polyhedra;
  ncx_polyhedra_begin (&polyhedra, tiling);
  bool is_done = choose_schedule (&polyhedra);
  NCX_FOR_EACH (stage, tiling->schedule.stages)
    if (is_done && !(stage->code = ncx_band_generate (&polyhedra, stage)))
      is_done = ncx_tiling_hinder (tiling, spent);
  ncx_polyhedra_end (&polyhedra);
  return is_done;
}

static void
make_variables (struct ncx_tiling *tiling)
{
  for (int d = 0; d < NCX_MAX_BAND; d++)
    {
      tiling->tile_first[d] = ncx_value_new (NCX_VALUE_INPUT, ncx_type_long);
      tiling->tile_end[d] = ncx_value_new (NCX_VALUE_INPUT, ncx_type_long);
      tiling->coordinates[d] = NCX_NEW (struct ncx_index);
      tiling->coordinates[d]->id = INT16_MAX + d;
    }
}

struct ncx_tiling *
ncx_tiling_make (const struct ncx_function *function, struct ncx_loop *loop,
                 struct ncx_tiling_options options)
{
  struct ncx_tiling *tiling = NCX_NEW (struct ncx_tiling);
  tiling->options = options;
  if (options.flags & NCX_NEST_NO_TILE)
    {
      ncx_tiling_refuse (tiling, "tiles are disabled");
      return tiling;
    }
  tiling->plan = NCX_NEW (struct ncx_plan);
  tiling->plan->body = ncx_body_copy (function, loop);
  tiling->plan->flags = options.flags & ~NCX_NEST_STRIDED;
  make_variables (tiling);
  if (!admits_body (tiling) || !ncx_tiling_keeps_errno (tiling))
    return tiling;
  ncx_plan_hoist (tiling->plan, true);
  if (admits_loops (tiling) && ncx_tiling_find_statements (tiling)
      && has_long_loops (tiling) && ncx_tiling_find_subscripts (tiling)
      && schedule (tiling))
    ncx_tiling_describe (tiling);
  return tiling;
}

bool
ncx_tiling_is_parallel (const struct ncx_tiling *tiling)
{
  NCX_FOR_EACH (stage, tiling->schedule.stages)
    NCX_FOR_EACH (member, stage->members)
      if (member->statement->depth == deepest (tiling)
          && ncx_band_is_shared (stage))
        return true;
  return false;
}
