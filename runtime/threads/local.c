/* Running one call of a nest within this process, at once: bind its arguments
   (footprint/binding.c), test that it is safe (footprint/safety.c), run its
   box (run.c), and enter it in the profile.  Both targets come here for a nest
   that is neither queued nor spread.  */

#include "core/environment.h"
#include "footprint/safety.h"
#include "threads/handlers.h"
#include "threads/run.h"

enum
{
  /* A signal may wait for an iteration of so many operations.  */
  LONGEST_TRIP = 1 << 28
};

bool
ncx_run_is_too_small (const struct ncx_nest *nest, int64_t work)
{
  if (nest->flags & NCX_NEST_LIGHT)
    work /= NCX_LIGHT_FACTOR;
  return work < ncx_settings.min_work && !(nest->flags & NCX_NEST_REORDERS);
}

/* May the nest run, if its PIVOTS take turns?  */

static bool
is_safe (struct ncx_site *site, struct ncx_binding *binding, int64_t work,
         struct ncx_pivots *pivots)
{
  struct ncx_verdict verdict = ncx_safety_test (site, binding, work);
  *pivots = verdict.pivots;
  if (!verdict.fallback || pivots->end)
    return true;
  ncx_site_fall_back (site, verdict.fallback, verdict.lines);
  return false;
}

/* Run the trips of BOX's outermost loop from FIRST up to END, if any.  */

static void
run_trips (struct ncx_run *run, struct ncx_box box, int64_t first, int64_t end)
{
  box.first[0] = first;
  box.end[0] = end;
  if (first < end)
    ncx_run_boxes (run, &box, 1);
}

static void
run_around (struct ncx_run *run, struct ncx_box box, struct ncx_pivots pivots)
{
  run_trips (run, box, 0, pivots.first);
  for (int64_t trip = pivots.first; trip < pivots.end; trip++)
    run_trips (run, box, trip, trip + 1);
  run_trips (run, box, pivots.end, box.end[0]);
}

static int64_t
test_and_run (struct ncx_site *site, struct ncx_binding *binding,
              ncx_kernel *kernel, struct ncx_result *results, int64_t work)
{
  bool small = ncx_run_is_too_small (binding->nest, work);
  struct ncx_pivots pivots = { 0 };
  if ((!small || ncx_settings.strict)
      && !is_safe (site, binding, work, &pivots))
    return 0;
  if (small)
    {
      ncx_profile_count (site->line, NCX_COUNT_IN_PLACE, 1);
      return 0;
    }

  struct ncx_run *run = ncx_run_begin (site, binding, kernel, work);
  if (!run)
    return 0;
  int64_t start = ncx_clock ();
  run_around (run, binding->box, pivots);
  int64_t alone = ncx_clock () - start + ncx_run_time_saved (run);
  ncx_run_finish (run, NULL, results);
  return alone > 0 ? alone : 1;
}

int64_t
ncx_run_timed (struct ncx_site *site, const struct ncx_nest *nest,
               ncx_kernel *kernel, const int64_t *args,
               struct ncx_result *results, int64_t work)
{
  struct ncx_binding binding;
  if (!ncx_binding_init (&binding, nest, args))
    return 0;

  int64_t start = site->line ? ncx_clock () : 0;
  int64_t alone = test_and_run (site, &binding, kernel, results, work);
  ncx_binding_release (&binding);
  if (site->line)
    {
      ncx_profile_count (site->line, NCX_COUNT_CALLS, 1);
      ncx_profile_count (site->line, NCX_COUNT_TIME, ncx_clock () - start);
      ncx_trace_event (site->line, alone ? "nest" : "declined", start);
    }
  return alone;
}

static bool
has_scratch (const struct ncx_nest *nest)
{
  for (int g = 0; g < nest->groups.count; g++)
    if (NCX_TABLE (nest, struct ncx_group, groups)[g].merge
        == NCX_MERGE_SCRATCH)
      return true;
  return false;
}

/* Scratch reaches its array only when the whole nest has run.  */

static bool
can_run_in_slabs (const struct ncx_nest *nest, const int64_t *args,
                  int64_t work)
{
  struct ncx_binding binding;
  if (has_scratch (nest) || nest->flags & NCX_NEST_UNEVEN
      || !ncx_binding_init (&binding, nest, args))
    return false;
  int64_t trips = binding.box.end[0];
  ncx_binding_release (&binding);
  return work / trips <= LONGEST_TRIP;
}

bool
ncx_run_suits_handlers (struct ncx_site *site, const struct ncx_nest *nest,
                        const int64_t *args, int64_t work)
{
  enum ncx_jumping_handlers handlers = ncx_handlers_that_jump ();
  bool holds = handlers == NCX_SIGNAL_HANDLERS_JUMP
               && can_run_in_slabs (nest, args, work);
  if (site->holds_signals != holds)
    site->holds_signals = holds;
  bool keeps_order = handlers && !holds;
  if (site->keeps_order != keeps_order)
    site->keeps_order = keeps_order;
  if (!keeps_order || (nest->flags & NCX_NEST_REORDERS && !nest->groups.count))
    return true;
  ncx_profile_count (site->line, NCX_COUNT_CALLS, 1);
  ncx_site_fall_back (site, NCX_FALLBACK_HANDLER,
                      (int[]){ nest->line, nest->line });
  return false;
}
