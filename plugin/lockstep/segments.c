/* Cutting the steps into emulation loops.  Each cut comes as late as it can,
   which gives the fewest loops.  A cycle stays within one of them unless its
   own steps conflict; then it has a round of loops to itself.  */

#include "lockstep/stages.h"

/* The most rows that are worth keeping in place of a whole vector.  */
enum
{
  MAX_DELAY = 7
};

static bool
holds (const struct ncx_lockstep_cycle *cycle, int step)
{
  return cycle->first <= step && step < cycle->end;
}

static void
find_rounds (const struct ncx_lockstep *lockstep,
             struct ncx_lockstep_schedule *schedule)
{
  NCX_FOR_EACH (cycle, lockstep->cycles)
    {
      struct ncx_lockstep_round *round = NCX_NEW (struct ncx_lockstep_round);
      round->cycle = cycle;
      NCX_FOR_EACH (conflict, schedule->conflicts)
        if (!round->cause && holds (cycle, conflict->first)
            && holds (cycle, conflict->second))
          round->cause = conflict;
      if (round->cause)
        NCX_PUSH (schedule->rounds, round);
    }
}

static bool
starts_round (const struct ncx_lockstep_schedule *schedule, int step)
{
  NCX_FOR_EACH (round, schedule->rounds)
    if (round->cycle->first == step)
      return true;
  return false;
}

static const struct ncx_lockstep_round *
round_bounded_at (const struct ncx_lockstep_schedule *schedule, int step)
{
  NCX_FOR_EACH (round, schedule->rounds)
    if (round->cycle->first == step || round->cycle->end == step)
      return round;
  return NULL;
}

static bool
can_cut_before (const struct ncx_lockstep *lockstep,
                const struct ncx_lockstep_schedule *schedule, int step)
{
  NCX_FOR_EACH (cycle, lockstep->cycles)
    if (holds (cycle, step) && step != cycle->first
        && !starts_round (schedule, cycle->first))
      return false;
  return !lockstep->steps.at[step]->is_glued;
}

static bool
refuse (struct ncx_lockstep *lockstep,
        const struct ncx_lockstep_conflict *conflict)
{
  return ncx_plan_refuse (
      &lockstep->plan,
      ncx_arena_format ("processors must wait for each other over %s inside a "
                        "library call, an update or the scope of a "
                        "variable-length array",
                        ncx_lockstep_place_name (conflict->effect[1])),
      "use plain assignments, and private arrays of a constant size",
      lockstep->steps.at[conflict->second]->op, "they must wait here");
}

static struct ncx_lockstep_segment *
last_segment (const struct ncx_lockstep_schedule *schedule)
{
  return schedule->segments.at[schedule->segments.count - 1];
}

static void
begin_segment (const struct ncx_lockstep *lockstep,
               struct ncx_lockstep_schedule *schedule, int step,
               const struct ncx_lockstep_conflict *cause)
{
  struct ncx_lockstep_segment *segment = NCX_NEW (struct ncx_lockstep_segment);
  *segment = (struct ncx_lockstep_segment){ .first = step,
                                            .end = lockstep->steps.count,
                                            .cause = cause };
  if (schedule->segments.count)
    last_segment (schedule)->end = step;
  NCX_PUSH (schedule->segments, segment);
}

static bool
separate (struct ncx_lockstep *lockstep,
          struct ncx_lockstep_schedule *schedule,
          const struct ncx_lockstep_conflict *conflict)
{
  if (conflict->first < last_segment (schedule)->first
      || conflict->effect[0] == conflict->effect[1])
    return true;
  for (int step = conflict->second; step > conflict->first; step--)
    if (can_cut_before (lockstep, schedule, step))
      {
        begin_segment (lockstep, schedule, step, conflict);
        return true;
      }
  return refuse (lockstep, conflict);
}

/* The conflicts are sorted by their second steps.  */

static bool
find_segments (struct ncx_lockstep *lockstep,
               struct ncx_lockstep_schedule *schedule)
{
  int next = 0;
  begin_segment (lockstep, schedule, 0, NULL);
  for (int step = 1; step < lockstep->steps.count; step++)
    {
      const struct ncx_lockstep_round *round
          = round_bounded_at (schedule, step);
      if (round && lockstep->steps.at[step]->is_glued)
        return refuse (lockstep, round->cause);
      if (round)
        begin_segment (lockstep, schedule, step, NULL);
      for (; next < schedule->conflicts.count
             && schedule->conflicts.at[next]->second == step;
           next++)
        if (!separate (lockstep, schedule, schedule->conflicts.at[next]))
          return false;
    }
  return true;
}

bool
ncx_lockstep_goes_on (const struct ncx_lockstep_schedule *schedule,
                      const struct ncx_lockstep_segment *segment, int from,
                      int to)
{
  return segment->first <= to && to < segment->end
         && (to > from || !starts_round (schedule, to));
}

static void
add_entry (struct ncx_lockstep_segment *segment, int step)
{
  for (int i = 0; i < segment->entries.count; i++)
    if (segment->entries.at[i] == step)
      return;
  NCX_PUSH (segment->entries, step);
}

static void
note_jump (struct ncx_lockstep_segment *segment, int from, int to)
{
  if (from < segment->first && segment->first <= to && to < segment->end)
    add_entry (segment, to);
  segment->is_masked |= from < segment->first && to > segment->first;
}

static void
find_entries (const struct ncx_lockstep *lockstep,
              const struct ncx_lockstep_schedule *schedule,
              struct ncx_lockstep_segment *segment)
{
  if (segment->first == 0 || lockstep->steps.at[segment->first]->op)
    add_entry (segment, segment->first);
  NCX_FOR_EACH (step, lockstep->steps)
    if (!step->op)
      NCX_FOR_EACH (to, step->block->successors)
        note_jump (segment, lockstep->arrivals.at[step->block->order + 1] - 1,
                   ncx_lockstep_arrival (lockstep, to));
  NCX_FOR_EACH (round, schedule->rounds)
    segment->is_masked |= holds (round->cycle, segment->first);
}

static void
find_masks (const struct ncx_lockstep *lockstep,
            struct ncx_lockstep_schedule *schedule)
{
  NCX_FOR_EACH (segment, schedule->segments)
    {
      find_entries (lockstep, schedule, segment);
      schedule->has_mask |= segment->is_masked;
      if (segment_index)
        schedule->segments.at[segment_index - 1]->sets_mask
            |= segment->is_masked;
      NCX_FOR_EACH (round, schedule->rounds)
        segment->sets_mask |= holds (round->cycle, segment->first);
    }
}

static struct ncx_lockstep_segment *
segment_at (const struct ncx_lockstep_schedule *schedule, int step)
{
  NCX_FOR_EACH (segment, schedule->segments)
    if (step < segment->end)
      return segment;
  return last_segment (schedule);
}

/* The conflicts are sorted by their second steps.  */

static void
find_delays (struct ncx_lockstep_schedule *schedule)
{
  int next = 0;
  NCX_FOR_EACH (segment, schedule->segments)
    {
      for (; next < schedule->conflicts.count
             && schedule->conflicts.at[next]->second < segment->end;
           next++)
        {
          const struct ncx_lockstep_conflict *conflict
              = schedule->conflicts.at[next];
          int delay
              = segment_at (schedule, conflict->first)->delay + conflict->rows;
          if (delay > schedule->delay && schedule->delay < NCX_LOCKSTEP_FAR)
            schedule->delay = delay;
        }
      segment->delay = schedule->delay;
    }
}

/* Rolling runs the rows out of order, and the first segment of some rows after
   the last of others.  */

static bool
can_roll (const struct ncx_lockstep *lockstep,
          const struct ncx_lockstep_schedule *schedule)
{
  NCX_FOR_EACH (level, lockstep->levels)
    if (level->is_ragged)
      return false;
  NCX_FOR_EACH (reduction, lockstep->reductions)
    if (reduction->is_ordered)
      return false;
  return !schedule->rounds.count && !schedule->order_matters
         && schedule->delay <= MAX_DELAY;
}

static void
choose_shape (const struct ncx_lockstep *lockstep,
              struct ncx_lockstep_schedule *schedule)
{
  find_delays (schedule);
  if (lockstep->is_naive || lockstep->levels.count == 1
      || schedule->segments.count == 1)
    return;
  if (schedule->delay == 0)
    schedule->shape = NCX_LOCKSTEP_BY_ROW;
  else if (can_roll (lockstep, schedule))
    schedule->shape = NCX_LOCKSTEP_ROLLING;
}

bool
ncx_lockstep_cut (struct ncx_lockstep *lockstep,
                  struct ncx_lockstep_schedule *schedule)
{
  find_rounds (lockstep, schedule);
  if (!find_segments (lockstep, schedule))
    return false;
  find_masks (lockstep, schedule);
  choose_shape (lockstep, schedule);
  return true;
}
