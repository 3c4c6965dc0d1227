/* Choose the loops of each time loop that share a layout.  A time loop has one
   only if some of them has wiring, since nests serve the others as well; or,
   on ranks, if it steps wide cells, whose structures nests would cut up.
   On threads, nests also serve a model with shared scratch better.

   Tests: testsuite/ncx.dg/graph/layout-*.c.  */

#include "select/layouts.h"

#include "ordered/ordered.h"
#include "select/short-loops.h"

enum
{
  /* With no more trips, a graph loop leaves its work to those inside it.  */
  FEW_TRIPS = 64,
  WIDE_CELL = 16 /* Stores in a trip.  */
};

/* Is the loop of DECISION one of the steps of TIME_LOOP, and not the work on a
   row or a cell?  */

static bool
is_whole_step (const struct ncx_decision *decision,
               const struct ncx_loop *time_loop)
{
  for (const struct ncx_loop *outer = decision->loop->parent;
       outer != time_loop; outer = outer->parent)
    if (!ncx_loop_revisits_data (decision->plan->body->function, outer))
      return false;
  return true;
}

/* A layout may be the only way for a loop to run in parallel, as for one with
   an ordered sum.  It adds in order what a nest inside would not.  */

static bool
is_candidate (const struct ncx_decisions *decisions,
              const struct ncx_decision *decision,
              const struct ncx_loop *time_loop)
{
  if (!decision->plan || decision->is_short || decision->tiling)
    return false;
  NCX_FOR_EACH (inner, decisions->all)
    if (inner != decision && inner->description
        && inner->plan->flags & NCX_NEST_REORDERS
        && ncx_loop_contains (decision->loop, inner->loop))
      return false;
  return decision->description || decision->inspected
         || is_whole_step (decision, time_loop);
}

static bool
needs_layout (const struct ncx_graph_loop_plan *graph_loop)
{
  int stores = 0;
  NCX_FOR_EACH (operand, graph_loop->operands)
    stores += !!(operand->uses & NCX_OPERAND_WRITE);
  return graph_loop->is_wired
         || (graph_loop->time_loop->is_for_ranks && stores >= WIDE_CELL
             && !graph_loop->has_inner);
}

/* Does PLAN call libm, and have scratch that all trips fill?  A nest keeps
   that in registers and makes the calls together.  A layout has a column for
   each element, and every store to one ends a bundle.  */

static bool
has_scratch_among_calls (const struct ncx_plan *plan)
{
  int elements = 0;
  NCX_FOR_EACH_OP (op, plan->body)
    NCX_FOR_EACH (effect, op->effects)
      elements
          += effect->is_write && effect->reference
             && effect->reference->private_array
             && effect->reference->private_array->merge == NCX_MERGE_SCRATCH;
  return elements >= WIDE_CELL && plan->flags & NCX_NEST_SETS_ERRNO;
}

static bool
gets_layout (const struct ncx_graph_loops *graph_loops,
             const struct ncx_loop *time_loop)
{
  bool is_needed = false, are_nests = true, has_model = false;
  NCX_FOR_EACH (graph_loop, graph_loops->all)
    if (graph_loop->time_loop == time_loop)
      {
        const struct ncx_decision *decision = graph_loop->decision;
        is_needed |= needs_layout (graph_loop);
        are_nests &= decision->description != NULL;
        has_model |= decision->description
                     && has_scratch_among_calls (decision->plan);
      }
  return is_needed && (time_loop->is_for_ranks || !are_nests || !has_model);
}

/* Outer loops come first, so the last that fits is the nearest.  */

static void
add_graph_loop (struct ncx_graph_loops *graph_loops,
                struct ncx_graph_loop_plan *graph_loop)
{
  NCX_FOR_EACH (other, graph_loops->all)
    if (ncx_loop_contains (other->inspected->plan->body->source,
                           graph_loop->inspected->plan->body->source))
      graph_loop->outer = other;
  if (graph_loop->outer)
    graph_loop->outer->has_inner = true;
  NCX_PUSH (graph_loops->all, graph_loop);
}

/* The outermost loop of the graph around LOOP, unless that is LOOP or is
   itself one inspector-executor loop.  */

static const struct ncx_loop *
time_loop_of (const struct ncx_decisions *decisions,
              const struct ncx_loop *loop)
{
  const struct ncx_loop *outer = NULL;
  for (; loop->parent->is_in_graph; loop = outer)
    outer = loop->parent;
  NCX_FOR_EACH (decision, decisions->all)
    if (decision->loop == outer && decision->inspected)
      return NULL;
  return outer;
}

struct ncx_graph_loops
ncx_graph_loops_find (const struct ncx_decisions *decisions)
{
  struct ncx_graph_loops possible = { 0 }, graph_loops = { 0 };
  NCX_FOR_EACH (decision, decisions->all)
    {
      const struct ncx_loop *time_loop
          = time_loop_of (decisions, decision->loop);
      struct ncx_graph_loop_plan *graph_loop
          = time_loop && is_candidate (decisions, decision, time_loop)
                ? ncx_graph_loop_plan_make (decision, time_loop)
                : NULL;
      if (graph_loop)
        add_graph_loop (&possible, graph_loop);
    }
  NCX_FOR_EACH (graph_loop, possible.all)
    if (gets_layout (&possible, graph_loop->time_loop))
      NCX_PUSH (graph_loops.all, graph_loop);
  return graph_loops;
}

void
ncx_graph_loop_adopt (struct ncx_graph_loop_plan *graph_loop)
{
  struct ncx_decision *decision = graph_loop->decision;
  struct ncx_plan *other
      = decision->inspected ? decision->inspected->plan : decision->plan;
  decision->is_graph_loop = true;
  decision->stays_sequential = false;
  if (!graph_loop->has_inner)
    return;
  graph_loop->inspected->plan->few_trips = other->few_trips = FEW_TRIPS;
  if (decision->ordered)
    decision->ordered->plan->few_trips = FEW_TRIPS;
}
