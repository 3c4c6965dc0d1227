/* Choose the loops that become nests, and the loops to blame.

   Loops are planned from the outside in, and the first that can run in
   parallel is taken.  Each is also offered to affine/ for tiles.  One that is
   not parallel may still be inspected under `graph', or, once the loops inside
   it are decided, become a wavefront or get ordered stages.  Work that stays
   in order is blamed on one loop, which gets the warning:

       for (t = 0; t < steps; t++)      a time loop: never blamed for the next
         for (i = 0; i < n; i++)        blamed
           for (d = 0; d < 3; d++)      short: neither launched nor an excuse

   Tests: testsuite/ncx.dg/parallel/advice.c.  */

#include "select/select.h"

#include "analysis/carried/sums.h"
#include "describe/update.h"
#include "select/advice.h"
#include "select/short-loops.h"
#include "speculate/library.h"

#include <inttypes.h>

/* A loop with nests inside is split into ordered stages only if at most this
   fraction of it is serial; and never for ranks, where the nests send less. */
enum
{
  SERIAL_SHARE = 16,
  FEW_TRIPS = 256 /* A nest known to have fewer does not count for that.  */
};

struct walk
{
  const struct ncx_function *function;
  int flags, vector_size;
  int tiled;   /* Loops around the present one that have a tiling.  */
  int ordered; /* Those that may be split into ordered stages.  */
  struct ncx_decisions decisions;
};

/* Such a loop may be vectorised, which an unknown step would prevent.  */

static bool
walks_along_memory (const struct ncx_plan *plan)
{
  int64_t slope;
  NCX_FOR_EACH (reference, plan->references)
    if (ncx_poly_is_constant (
            ncx_poly_slope (reference->address,
                            plan->body->root->trips->counter),
            &slope)
        && imaxabs (slope) == reference->effect->size)
      return true;
  return false;
}

static bool
is_plain_arithmetic (const struct ncx_body *body)
{
  NCX_FOR_EACH_OP (op, body)
    if (op->is_call || op->code == NCX_OP_DIVIDE
        || op->code == NCX_OP_REMAINDER
        || (op->code == NCX_OP_BRANCH && op->block != body->root->header))
      return false;
  return true;
}

static void
note_vectors (struct ncx_plan *plan)
{
  if (plan->body->root->children.count || !walks_along_memory (plan))
    return;
  plan->flags &= ~NCX_NEST_STRIDED;
  if (is_plain_arithmetic (plan->body))
    plan->flags |= NCX_NEST_LIGHT;
}

/* A doubtful nest needs its trips to be independent; an inspector-executor
 * loop does not.  */

static bool
wants_inspected (const struct ncx_decision *decision)
{
  const struct ncx_plan *plan = decision->plan;
  return decision->loop->is_in_graph && !ncx_plan_is_surely_parallel (plan);
}

/* Is the nest a step of an elimination, which a loop around it repeats?
   Panels across those calls (runtime/queue/panel.c) beat any tiling of one. */

static bool
is_elimination_step (const struct walk *walk,
                     const struct ncx_decision *decision)
{
  return decision->description && decision->loop->parent->header
         && !(walk->flags & NCX_NEST_NO_TILE)
         && ncx_plan_suits_panels (decision->plan);
}

static void
try_tiles (const struct walk *walk, struct ncx_decision *decision)
{
  struct ncx_tiling *tiling
      = ncx_tiling_make (walk->function, decision->loop,
                         (struct ncx_tiling_options){
                             walk->flags, walk->vector_size, decision->plan });
  decision->tiling = tiling->refusal ? NULL : tiling;
  decision->untiled = tiling->refusal;
  /* Short of its statements, nothing says that it is not a time loop.  */
  decision->misses_tiles
      = tiling->is_hindered
        && (decision->description || tiling->statements.count);
}

static struct ncx_decision *
decide (struct walk *walk, struct ncx_loop *loop, bool is_alternative)
{
  struct ncx_decision *decision = NCX_NEW (struct ncx_decision);
  decision->loop = loop;
  decision->is_alternative = is_alternative;
  NCX_PUSH (walk->decisions.all, decision);
  if (loop->is_serial)
    return decision;

  /* The user's word holds for the outermost loop that a directive marks.  */
  if (loop->parent->is_requested || loop->is_automatic)
    decision->plan = ncx_short_loop_refuse (walk->function, loop);
  decision->is_short = decision->plan != NULL;
  if (decision->is_short)
    return decision;

  decision->plan = ncx_plan_make (walk->function, loop);
  decision->plan->flags |= walk->flags;
  note_vectors (decision->plan);
  /* Whether the nest around it runs may depend on the target; bits must not.
   */
  if (is_alternative && decision->plan->flags & NCX_NEST_REORDERS)
    ncx_plan_refuse (decision->plan,
                     "its sum is ordered by the loop around it", NULL, NULL,
                     NULL);
  if (wants_inspected (decision))
    decision->inspected = ncx_inspected_plan_make (walk->function, loop);
  if (!decision->inspected && !decision->plan->refusal.reason)
    decision->description = ncx_plan_describe (decision->plan);
  if (loop->children.count && !walk->tiled && !decision->inspected
      && !is_elimination_step (walk, decision))
    try_tiles (walk, decision);
  return decision;
}

/* Logging, or a search such as that of a queue of stimuli.  */

static bool
is_meant_in_order (const struct ncx_plan *plan)
{
  bool is_search
      = plan->body->root->trips && !plan->body->root->trips->is_exact;
  NCX_FOR_EACH_OP (op, plan->body)
    if (ncx_op_is_stream_call (op))
      return true;
    else if (op->is_call || ncx_op_writes (op))
      is_search = false;
  return is_search;
}

/* The time loop of a graph is expected to have such parts.  */

static void
excuse_in_order_parts (const struct walk *walk, int first)
{
  NCX_FOR_EACH (decision, walk->decisions.all)
    if (decision_index >= first && decision->stays_sequential
        && is_meant_in_order (decision->plan))
      decision->stays_sequential = false;
}

static bool
is_launched (const struct ncx_decision *decision)
{
  return decision->description || decision->inspected || decision->ordered
         || (decision->tiling && ncx_tiling_is_parallel (decision->tiling));
}

/* Does a loop that is launched, from decision FIRST on, hold BLOCK?  */

static bool
runs_in_parallel (const struct walk *walk, int first,
                  const struct ncx_block *block)
{
  for (int i = first; i < walk->decisions.all.count; i++)
    if (is_launched (walk->decisions.all.at[i])
        && ncx_loop_contains (walk->decisions.all.at[i]->loop, block->loop))
      return true;
  return false;
}

/* Does the loop of decision FIRST update a variable of a reduction clause, and
   only ever in order?  */

static bool
ignores_reduction (const struct walk *walk, int first)
{
  const struct ncx_loop *loop = walk->decisions.all.at[first]->loop;
  NCX_FOR_EACH (reduction, loop->reductions)
    {
      bool in_order = false, in_parallel = false;
      NCX_FOR_EACH (block, walk->function->blocks)
        NCX_FOR_EACH (op, block->ops)
          if (ncx_loop_contains (loop, block->loop) && op->code != NCX_OP_LOAD
              && ncx_summand_names (reduction, op))
            {
              in_parallel |= runs_in_parallel (walk, first, block);
              in_order |= op->code != NCX_OP_COPY;
            }
      if (in_order && !in_parallel)
        return true;
    }
  return false;
}

static bool
blames_any (const struct walk *walk, int first)
{
  for (int i = first; i < walk->decisions.all.count; i++)
    if (walk->decisions.all.at[i]->stays_sequential)
      return true;
  return false;
}

/* Is the loop of decision FIRST, which stays in order, to be blamed in place
   of the loops inside?  IS_SERVED says that some of those run in parallel.  */

static bool
takes_blame (const struct walk *walk, int first, bool is_served)
{
  struct ncx_decision *decision = walk->decisions.all.at[first];
  if (!blames_any (walk, first + 1))
    return !is_served || ignores_reduction (walk, first);
  if (!is_served && !ncx_loop_revisits_data (walk->function, decision->loop))
    return true;
  return !decision->loop->is_automatic
         && ncx_decision_advise (walk->function, decision);
}

static void
assign_blame (const struct walk *walk, int first, bool is_served)
{
  const struct ncx_decisions *decisions = &walk->decisions;
  const struct ncx_decision *outer = decisions->all.at[first];
  if (takes_blame (walk, first, is_served))
    for (int i = first; i < decisions->all.count; i++)
      decisions->all.at[i]->stays_sequential = i == first;
  else if (blames_any (walk, first)
           && !ncx_loop_revisits_data (walk->function, outer->loop))
    for (int i = first + 1; i < decisions->all.count; i++)
      decisions->all.at[i]->outer_obstacle = outer;
}

static bool
may_be_split (const struct ncx_loop *loop)
{
  NCX_FOR_EACH (child, loop->children)
    if (!may_be_split (child))
      return false;
  return !loop->keeps_body_whole;
}

/* Ordered stages for the loop of DECISION, which is not surely parallel; or
   NULL.  In a graph they take a scatter from the inspector, which is left the
   loops whose trips need each other's results.  */

static struct ncx_ordered_plan *
try_stages (const struct walk *walk, const struct ncx_decision *decision)
{
  if (!decision || !decision->plan || decision->tiling || walk->ordered
      || !may_be_split (decision->loop)
      || decision->plan->flags & NCX_NEST_REORDERS)
    return NULL;
  struct ncx_ordered_plan *ordered
      = ncx_ordered_plan_make (walk->function, decision->loop);
  if (!ordered
      || (decision->inspected && !ncx_ordered_only_scatters (ordered)))
    return NULL;
  /* With nothing but work, they would fail just where the nest does.  */
  return decision->description && !ordered->has_stage[NCX_LEAD_IN]
                 && !ordered->has_stage[NCX_TAIL] && !ordered->term_logs.count
             ? NULL
             : ordered;
}

/* Might INNER, which is launched, keep many workers busy by itself?  Its own
   ordered stages would do no better than those around it.  */

static bool
is_rival (const struct ncx_decision *inner)
{
  if (!inner->description)
    return !inner->ordered;
  const struct ncx_loop *root = inner->plan->body->root;
  int64_t last;
  return !inner->plan->is_doubtful
         && (root->children.count
             || !ncx_poly_is_constant (root->trips->counter->b, &last)
             || last >= FEW_TRIPS);
}

/* Give the loop of decision FIRST its ORDERED stages, unless the nests inside
   serve better.  One that reorders a sum has to run, or bits would vary.  So
   do those of a graph's time loop, which may share a layout.  */

static bool
adopt_stages (const struct walk *walk, int first,
              struct ncx_ordered_plan *ordered)
{
  const struct ncx_decisions *decisions = &walk->decisions;
  struct ncx_decision *outer = decisions->all.at[first];
  bool is_time_loop = outer->loop->is_in_graph
                      && ncx_loop_revisits_data (walk->function, outer->loop);
  for (int i = first + 1; i < decisions->all.count; i++)
    {
      const struct ncx_decision *inner = decisions->all.at[i];
      if (!is_launched (inner))
        continue;
      if (inner->plan->flags & NCX_NEST_REORDERS || is_time_loop)
        return false;
      if (is_rival (inner))
        ordered->flags |= NCX_ORDERED_HAS_NESTS;
    }
  if (ordered->flags & NCX_ORDERED_HAS_NESTS
      && (outer->loop->is_for_ranks
          || ordered->serial_cost * SERIAL_SHARE > ordered->parallel_cost))
    return false;

  outer->ordered = ordered;
  outer->inspected = NULL;
  ordered->description->nest->flags |= walk->flags;
  for (int i = first; i < decisions->all.count; i++)
    decisions->all.at[i]->stays_sequential = false;
  return true;
}

/* Is a wavefront the best hope for the loop of decision FIRST?  IS_SERVED says
   that some loops inside run in parallel, and those of a time loop are left to
   it.  Tiles of an affine nest interleave their points, which ranks may have
   to forgo to keep a light nest's data at home.  */

static bool
wants_wavefront (const struct walk *walk, int first, bool is_served)
{
  const struct ncx_decisions *decisions = &walk->decisions;
  const struct ncx_decision *rows = decisions->all.at[first];
  const struct ncx_loop *loop = rows->loop;
  bool is_tiled = rows->tiling && ncx_tiling_is_parallel (rows->tiling);
  if (!rows->plan || rows->description || rows->inspected || walk->tiled
      || loop->children.count != 1 || loop->is_independent || loop->is_in_graph
      || !may_be_split (loop) || (is_tiled && !loop->is_for_ranks)
      || ((is_served || is_tiled)
          && ncx_loop_revisits_data (walk->function, loop)))
    return false;
  for (int i = first + 1; i < decisions->all.count; i++)
    if (is_launched (decisions->all.at[i])
        && decisions->all.at[i]->plan->flags & NCX_NEST_REORDERS)
      return false;
  const struct ncx_decision *columns = decisions->all.at[first + 1];
  return !columns->is_short
         && !(columns->description && !columns->plan->wavefront
              && !columns->plan->is_doubtful);
}

/* Make a wavefront of the loop of decision FIRST and the one inside, if that
   can be done.  Nests further in stay as its alternatives.  */

static bool
adopt_wavefront (const struct walk *walk, int first)
{
  const struct ncx_decisions *decisions = &walk->decisions;
  struct ncx_decision *rows = decisions->all.at[first];
  struct ncx_plan *plan = ncx_plan_make_wavefront (walk->function, rows->loop);
  plan->flags |= walk->flags & ~NCX_NEST_STRIDED;
  if (plan->refusal.reason
      || (rows->is_alternative && plan->flags & NCX_NEST_REORDERS)
      || !(rows->description = ncx_plan_describe (plan)))
    return false;

  rows->plan = plan;
  if (rows->tiling && !ncx_tiling_is_parallel (rows->tiling))
    rows->tiling = NULL;
  rows->misses_tiles = false;
  for (int i = first + 1; i < decisions->all.count; i++)
    {
      struct ncx_decision *inner = decisions->all.at[i];
      inner->is_alternative = true;
      inner->stays_sequential = false;
      inner->ordered = NULL;
    }
  return true;
}

/* Returns whether the user got what they asked for somewhere in LOOP.  */

static bool
visit (struct walk *walk, struct ncx_loop *loop, bool is_alternative)
{
  int first = walk->decisions.all.count;
  struct ncx_decision *decision
      = loop->is_requested ? decide (walk, loop, is_alternative) : NULL;
  if (decision && decision->is_short)
    return false;
  bool is_parallel = decision && decision->description;
  struct ncx_tiling *tiling = decision ? decision->tiling : NULL;
  if (tiling && is_parallel)
    tiling->tables->flags |= NCX_BANDS_HAS_ALTERNATIVE;
  if (is_parallel && !decision->plan->is_doubtful)
    return true;

  is_parallel |= decision && decision->inspected;
  bool is_served = is_parallel || loop->is_serial;
  struct ncx_ordered_plan *ordered = try_stages (walk, decision);
  /* A time loop may have to log whole arrays, so it keeps an alternative.  */
  bool is_sole = ordered && !ncx_loop_revisits_data (walk->function, loop);
  walk->ordered += is_sole;
  walk->tiled += tiling != NULL;
  NCX_FOR_EACH (child, loop->children)
    is_served |= visit (walk, child, is_alternative || is_parallel);
  walk->ordered -= is_sole;
  walk->tiled -= tiling != NULL;
  is_served |= (decision && wants_wavefront (walk, first, is_served)
                && adopt_wavefront (walk, first))
               || (ordered && adopt_stages (walk, first, ordered));
  if (is_served && loop->is_in_graph)
    excuse_in_order_parts (walk, first);
  if (tiling && is_served)
    tiling->tables->flags |= NCX_BANDS_HAS_ALTERNATIVE;
  if (tiling && ncx_tiling_is_parallel (tiling))
    {
      is_served = true;
      for (int i = first; i < walk->decisions.all.count; i++)
        walk->decisions.all.at[i]->stays_sequential = false;
    }
  if (decision && decision->plan && !is_alternative && !is_launched (decision))
    assign_blame (walk, first, is_served);
  return is_served;
}

struct ncx_decisions
ncx_function_decide (const struct ncx_function *function, int flags,
                     int vector_size)
{
  struct walk walk
      = { .function = function, .flags = flags, .vector_size = vector_size };
  visit (&walk, function->body, false);
  NCX_FOR_EACH (decision, walk.decisions.all)
    if ((decision->stays_sequential || decision->ordered)
        && !decision->loop->is_automatic)
      ncx_decision_advise (function, decision);
  return walk.decisions;
}
