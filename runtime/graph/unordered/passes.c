/* Running a step as plain loops.  A pass goes through the user's loops once,
   and runs some of the equations in place, in the order of the source.

       for (i...) { v[i] += a[to[i]];  a[i] = f (v[i]); }      with state(v)

   takes two passes: one for a, and then one for v.  A step that is written in
   a valid order takes one.

   Each instance's tracer reports all that it may read.  The equations of a
   place must run before one that reads it, or after if it is `state', and in
   their own order.  Where the source has such a pair of instances the right
   way round, their equations may share a pass; otherwise one needs a later
   pass than the other.  If that goes round in a circle there are no passes,
   and the step is left to solve.c, which also reports all errors.

   Loops with a single equation are far quicker than a pass, which tests for
   each, unless that has to fetch the same data from memory again.  So where a
   pass can be separated, the first steps time both.  */

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include "core/environment.h"
#include "core/fatal.h"
#include "graph/unordered/step.h"
#include "profile/profile.h"

enum
{
  /* Finding passes costs about this many steps.  */
  TRACE_STEPS = 2,
  /* A search that fails will mostly fail again, so it rests like this many. */
  FAILED_TRACE_STEPS = 32,
  STEPS_TO_PAY = 16,
  TIMED_STEPS = 4
};

/* The instances that may assign a place.  */
struct assigners
{
  uint64_t equations;
  int64_t earliest, latest;
};

struct ncx_trace
{
  struct ncx_equations *all;
  struct assigners *assigners; /* By place.  */
  int64_t instance;            /* Whose tracer is running.  */
  /* By equation: those that cannot run after it, and of them those that need
     an earlier pass.  */
  uint64_t before[NCX_MAX_PASS_EQUATIONS], earlier[NCX_MAX_PASS_EQUATIONS];
  uint64_t of_state, of_others; /* The equations, by what they assign.  */
  jmp_buf escape;
};

static uint64_t
equation_of (const struct ncx_trace *trace, int64_t instance)
{
  return UINT64_C (1) << trace->all->instances.at[instance].equation;
}

/* The equations FIRST must run before those of THEN, which the source may
   have IN_ORDER.  */

static void
constrain (struct ncx_trace *trace, uint64_t first, uint64_t then,
           bool in_order)
{
  for (; then; then &= then - 1)
    {
      trace->before[__builtin_ctzll (then)] |= first;
      trace->earlier[__builtin_ctzll (then)] |= in_order ? 0 : first;
    }
}

/* Two `=' equations for one place may be an error, which a pass would miss. */

static void
add_place (struct ncx_trace *trace, int64_t number)
{
  const struct ncx_step_place *place = &trace->all->places.at[number];
  const struct ncx_instance *instances = trace->all->instances.at;
  struct assigners all = { 0, place->first, place->first };
  for (int64_t at = place->first, next; at != NCX_NONE; at = next)
    {
      all.equations |= equation_of (trace, at);
      all.earliest = at < all.earliest ? at : all.earliest;
      all.latest = at > all.latest ? at : all.latest;
      next = instances[at].next;
      if (next != NCX_NONE && !instances[next].is_term)
        longjmp (trace->escape, 1);
      if (next != NCX_NONE)
        constrain (trace, equation_of (trace, at), equation_of (trace, next),
                   at < next);
    }
  *(place->is_state ? &trace->of_state : &trace->of_others) |= all.equations;
  trace->assigners[number] = all;
}

void
ncx_step_trace (struct ncx_step *step, const void *address, size_t size)
{
  struct ncx_trace *trace = step->trace;
  const struct ncx_step_place *place
      = ncx_equations_overlap (step->all, address, size);
  if (!place)
    return;
  if (place->address != address || place->size != size)
    longjmp (trace->escape, 1);
  const struct assigners *its
      = &trace->assigners[place - step->all->places.at];
  uint64_t reader = equation_of (trace, trace->instance);
  if (place->is_state)
    constrain (trace, reader, its->equations,
               trace->instance <= its->earliest);
  else
    constrain (trace, its->equations, reader, its->latest < trace->instance);
}

/* What an equation reads must not depend on what the step assigns.  */

const void *
ncx_trace_wiring (struct ncx_trace *trace, const void *address, size_t size)
{
  struct ncx_equations *all = trace->all;
  if (ncx_equations_overlap (all, address, size))
    longjmp (trace->escape, 1);
  return ncx_wiring_note (&all->passes.wiring, &all->mapped, address, size);
}

/* The output comes between the other equations and those of `state'.  */

static bool
find_constraints (struct ncx_trace *trace, const struct ncx_step_call *call)
{
  struct ncx_equations *all = trace->all;
  struct ncx_step step = { .all = all, .trace = trace };
  if (setjmp (trace->escape))
    return false;
  for (int64_t i = 0; i < all->places.count; i++)
    add_place (trace, i);
  for (; trace->instance < all->instances.count; trace->instance++)
    {
      const struct ncx_instance *each = &all->instances.at[trace->instance];
      all->tracers[each->equation](call->trace_keys, &step,
                                   all->slots.at + each->given);
    }
  if (call->observe)
    constrain (trace, trace->of_others, trace->of_state, false);
  return true;
}

/* The most of the equations LEFT that can make the next pass.  */

static uint64_t
next_pass (const struct ncx_trace *trace, uint64_t left)
{
  uint64_t pass = left;
  for (uint64_t old = 0; old != pass;)
    for (uint64_t rest = old = pass; rest; rest &= rest - 1)
      {
        int equation = __builtin_ctzll (rest);
        if (trace->earlier[equation] & left
            || trace->before[equation] & left & ~pass)
          pass &= ~(UINT64_C (1) << equation);
      }
  return pass;
}

/* Put the equations of PASS in ORDER, each after the others that must not
   follow it.  False if they need each other.  */

static bool
separate (const struct ncx_trace *trace, uint64_t pass, uint8_t *order)
{
  for (uint64_t rest = pass; rest;)
    {
      int equation = __builtin_ctzll (rest);
      uint64_t others = pass & ~(UINT64_C (1) << equation);
      if (trace->before[equation] & others)
        rest &= rest - 1;
      else
        {
          *order++ = (uint8_t)equation;
          rest = pass = others;
        }
    }
  return !pass;
}

static bool
sort_equations (const struct ncx_trace *trace, struct ncx_passes *passes)
{
  uint8_t *order = passes->order;
  passes->count = passes->before_output = 0;
  passes->separable = passes->times[0] = passes->times[1] = 0;
  for (uint64_t left = trace->of_state | trace->of_others; left;)
    {
      uint64_t pass = next_pass (trace, left);
      if (!pass)
        return false;
      passes->separable |= (uint64_t)separate (trace, pass, order)
                           << passes->count;
      order += __builtin_popcountll (pass);
      passes->equations[passes->count++] = pass;
      if (pass & trace->of_others)
        passes->before_output = passes->count;
      left &= ~pass;
    }
  return true;
}

/* Each pass reads the lister's wiring afresh, and without a check.  */

static bool
find_passes (struct ncx_equations *all, const struct ncx_step_call *call)
{
  if (all->wiring.has_unmapped || all->assigns_wiring)
    return false;
  memset (&all->mapped, 0, sizeof all->mapped);
  struct ncx_trace trace
      = { .all = all,
          .assigners = ncx_allocate ((size_t)all->places.count,
                                     sizeof *trace.assigners) };
  bool is_found = find_constraints (&trace, call)
                  && sort_equations (&trace, &all->passes);
  free (trace.assigners);
  if (is_found)
    ncx_wiring_seal (&all->passes.wiring, call->trace_keys,
                     call->trace_key_count);
  return is_found;
}

static void
drop_passes (struct ncx_passes *passes, int wasted_steps)
{
  if (passes->steps >= STEPS_TO_PAY)
    ncx_governor_forgive (&passes->tracing);
  passes->steps = 0;
  ncx_wiring_release (&passes->wiring);
  ncx_governor_back_off (&passes->tracing, wasted_steps);
}

bool
ncx_passes_prepare (struct ncx_equations *all,
                    const struct ncx_step_call *call)
{
  struct ncx_passes *passes = &all->passes;
  if (passes->steps
      && !(ncx_step_may_be_rewired (call)
               ? ncx_wiring_holds (&passes->wiring, &all->mapped,
                                   call->trace_keys, call->trace_key_count)
               : ncx_wiring_has_keys (&passes->wiring, call->trace_keys,
                                      call->trace_key_count)))
    drop_passes (passes, TRACE_STEPS);
  if (!passes->steps
      && (!call->run_pass || !ncx_governor_allows (&passes->tracing, 1)))
    return false;
  if (passes->steps || find_passes (all, call))
    passes->steps++;
  else
    drop_passes (passes, FAILED_TRACE_STEPS);
  return passes->steps;
}

static void
run_passes (const struct ncx_passes *passes, const struct ncx_step_call *call,
            int first, int end, bool separates)
{
  const uint8_t *order = passes->order;
  for (int i = 0; i < end; i++)
    {
      int count = __builtin_popcountll (passes->equations[i]);
      if (i >= first && separates && passes->separable >> i & 1)
        for (int k = 0; k < count; k++)
          call->single_passes[order[k]](call->args, NULL);
      else if (i >= first)
        call->run_pass (call->args, &passes->equations[i]);
      order += count;
    }
}

/* Under -ffast-math the two may round differently, so no clock chooses.  */

void
ncx_passes_run (struct ncx_passes *passes, const struct ncx_step_call *call,
                int first, int end)
{
  if (!call->single_passes || ncx_settings.repeats)
    return run_passes (passes, call, first, end, call->single_passes);
  if (passes->steps > TIMED_STEPS)
    return run_passes (passes, call, first, end,
                       passes->times[true] <= passes->times[false]);
  bool separates = passes->steps % 2;
  int64_t start = ncx_clock ();
  run_passes (passes, call, first, end, separates);
  passes->times[separates] += ncx_clock () - start;
}
