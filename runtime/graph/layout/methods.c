/* The layouts of Kakuda et al., "Improving Memory Efficiency of OpenMP Program
   specified in Equation Dependency Graph".  The baseline places variables in
   the order in which they are first read.

   P1 counts writes as well as reads.
   P2 puts first, within each phase, what the phase refers to most often.
   P3 orders the trips of earlier phases by where a focus phase first refers
      to their variables.  */

#include <string.h>

#include "graph/layout/plan.h"

enum
{
  CANDIDATES = 16 /* For the focus: the last so many phases.  */
};

struct layout_method
{
  struct ncx_graph_plan *plan;
  int uses;            /* That count as a reference.  */
  uint8_t *references; /* For P2, by scalar: in the present phase.  */
  uint32_t *newcomers; /* And the scalars that it is the first to refer to.  */
  size_t newcomer_count;
};

/* By scalar, the candidates that refer to it.  */

static uint16_t *
mark_candidates (const struct ncx_graph *graph, int lowest)
{
  uint16_t *phases;
  NCX_TAKE (graph->arena, phases, graph->scalar_count);
  for (const struct ncx_graph_loop_call *call = graph->calls;
       call != graph->calls + graph->call_count; call++)
    for (uint32_t trip = 0; call->phase >= lowest && trip < call->count;
         trip++)
      NCX_FOR_EACH_VARIABLE (ref, scalar, call, trip)
        phases[*scalar] |= 1U << (call->phase - lowest);
  return phases;
}

/* The focus is the phase that gives an order to the most trips.  */

static int
choose_focus (const struct ncx_graph *graph)
{
  int lowest
      = graph->phase_count > CANDIDATES ? graph->phase_count - CANDIDATES : 0;
  uint16_t *phases = mark_candidates (graph, lowest);
  int64_t ordered[CANDIDATES] = { 0 };
  for (const struct ncx_graph_loop_call *call = graph->calls;
       call != graph->calls + graph->call_count; call++)
    for (uint32_t trip = 0; call->kind != NCX_CALL_SUMS && trip < call->count;
         trip++)
      {
        unsigned shared = 0;
        NCX_FOR_EACH_VARIABLE (ref, scalar, call, trip)
          shared |= phases[*scalar];
        for (; shared; shared &= shared - 1)
          ordered[__builtin_ctz (shared)]
              += lowest + __builtin_ctz (shared) > call->phase;
      }
  ncx_arena_give (graph->arena, phases);
  int best = 0;
  for (int i = 0; lowest + i < graph->phase_count; i++)
    best = ordered[i] >= ordered[best] ? i : best;
  return lowest + best;
}

/* By scalar, from 1: where the focus, which is ordered, first refers to
   it.  */

static uint32_t *
number_focus (struct ncx_graph_plan *plan)
{
  uint32_t *firsts, count = 0;
  NCX_TAKE (&plan->arena, firsts, plan->graph.scalar_count);
  for (const struct ncx_layout_schedule *schedule = plan->schedules;
       schedule != plan->schedules + plan->graph.call_count; schedule++)
    for (uint32_t i = 0;
         schedule->call->phase == plan->focus && i < schedule->trip_count; i++)
      NCX_FOR_EACH_VARIABLE (ref, scalar, schedule->call, schedule->trips[i])
        if (!firsts[*scalar])
          firsts[*scalar] = ++count;
  return firsts;
}

static void
follow_focus (struct ncx_graph_plan *plan,
              struct ncx_layout_schedule *schedule, const uint32_t *firsts)
{
  const struct ncx_graph_loop_call *call = schedule->call;
  uint32_t *keys;
  NCX_TAKE (&plan->arena, keys, call->count);
  for (uint32_t trip = 0; trip < call->count; trip++)
    {
      keys[trip] = plan->graph.scalar_count + 1;
      NCX_FOR_EACH_VARIABLE (ref, scalar, call, trip)
        if (firsts[*scalar] && firsts[*scalar] < keys[trip])
          keys[trip] = firsts[*scalar];
    }
  ncx_layout_schedule_order (plan, schedule, keys);
  ncx_arena_give (&plan->arena, keys);
}

static void
order_all (struct ncx_graph_plan *plan)
{
  for (int i = 0; i < plan->graph.call_count; i++)
    if (plan->graph.calls[i].phase >= plan->focus)
      ncx_layout_schedule_order (plan, &plan->schedules[i], NULL);
  if (plan->focus <= 0)
    return;
  uint32_t *firsts = number_focus (plan);
  for (int i = 0; plan->graph.calls[i].phase < plan->focus; i++)
    follow_focus (plan, &plan->schedules[i], firsts);
  ncx_arena_give (&plan->arena, firsts);
}

static void
refer (struct layout_method *in, uint32_t scalar, int scale)
{
  if (!in->references)
    ncx_graph_plan_place (in->plan, scalar, scale);
  else if (!in->plan->slots[scalar] && in->references[scalar] < UINT8_MAX
           && !in->references[scalar]++)
    in->newcomers[in->newcomer_count++] = scalar;
}

static void
place_newcomers (struct layout_method *in)
{
  struct ncx_graph_plan *plan = in->plan;
  uint32_t *keys;
  NCX_TAKE (&plan->arena, keys, in->newcomer_count);
  for (size_t i = 0; i < in->newcomer_count; i++)
    keys[i] = UINT8_MAX - in->references[in->newcomers[i]];
  ncx_items_sort (&plan->arena, in->newcomers, keys, in->newcomer_count);
  for (size_t i = 0; i < in->newcomer_count; i++)
    ncx_graph_plan_place (
        plan, in->newcomers[i],
        ncx_scalar_sheet (&plan->graph, in->newcomers[i])->scale);
  in->newcomer_count = 0;
  ncx_arena_give (&plan->arena, keys);
}

static void
place_by_reference (struct ncx_graph_plan *plan, bool p1, bool p2)
{
  struct layout_method in
      = { .plan = plan,
          .uses = NCX_OPERAND_READ | (p1 ? NCX_OPERAND_WRITE : 0) };
  const struct ncx_layout_schedule *end
      = plan->schedules + plan->graph.call_count;
  if (p2)
    {
      NCX_TAKE (&plan->arena, in.references, plan->graph.scalar_count);
      NCX_TAKE (&plan->arena, in.newcomers, plan->graph.scalar_count);
    }
  for (const struct ncx_layout_schedule *schedule = plan->schedules;
       schedule != end; schedule++)
    {
      for (uint32_t i = 0; i < schedule->trip_count; i++)
        NCX_FOR_EACH_VARIABLE (ref, scalar, schedule->call, schedule->trips[i])
          if (ref->uses & in.uses)
            refer (&in, *scalar, ref->scale);
      if (p2
          && (schedule + 1 == end
              || schedule[1].call->phase != schedule->call->phase))
        place_newcomers (&in);
    }
  ncx_arena_give (&plan->arena, in.references);
  ncx_arena_give (&plan->arena, in.newcomers);
}

static void
place_by_address (struct ncx_graph_plan *plan)
{
  const struct ncx_graph *graph = &plan->graph;
  uint64_t *variables;
  NCX_TAKE (&plan->arena, variables, graph->scalar_count / 64);
  for (const struct ncx_graph_loop_call *call = graph->calls;
       call != graph->calls + graph->call_count; call++)
    for (uint32_t trip = 0; trip < call->count; trip++)
      NCX_FOR_EACH_VARIABLE (ref, scalar, call, trip)
        ncx_bits_add (variables, *scalar);
  for (int i = 0; i < graph->sheet_count; i++)
    {
      const struct ncx_sheet *sheet = graph->sheets[i];
      for (uint32_t k = 0;
           ncx_sheet_has_variables (graph, sheet) && k < NCX_SHEET_SCALARS;
           k++)
        if (ncx_bits_have (variables, sheet->first + k))
          ncx_graph_plan_place (plan, sheet->first + k, sheet->scale);
    }
  ncx_arena_give (&plan->arena, variables);
}

void
ncx_graph_plan_follow_method (struct ncx_graph_plan *plan, const char *name)
{
  if (strstr (name, "p3"))
    plan->focus = choose_focus (&plan->graph);
  order_all (plan);
  if (!strcmp (name, "source"))
    place_by_address (plan);
  else
    place_by_reference (plan, strstr (name, "p1"), strstr (name, "p2"));
}
