#include "graph/layout/trial.h"

#include "graph/layout/target.h"

enum
{
  ROUND_STEPS = 8,
  ROUNDS_TO_PAY = 4,
  /* In a step this brief, moving values between cores may cost more than a
     second core gives.  So one round in many tries the other way.  */
  BRIEF_STEP = 2000000,
  ROUNDS_PER_PROBE = 64
};

struct ncx_trial
ncx_trial_start (const struct ncx_call_record *leader)
{
  return (struct ncx_trial){ .leader = leader,
                             .mean_before = (ncx_clock () - leader->first_time)
                                            / (leader->count - 1),
                             .fastest_before = leader->fastest,
                             .steps = -1 };
}

/* A loss does not count if it is mostly outside the plan's code, or if a few
   slow steps on a busy machine could explain it.  */

static bool
round_is_lost (const struct ncx_trial *trial, int64_t elapsed)
{
  return 2 * trial->spent > elapsed
         && (trial->fastest > trial->fastest_before
             || elapsed / ROUND_STEPS > 2 * trial->mean_before);
}

/* Choose the threads of the round after ROUND.  True if they are as before. */

static bool
choose_threads (struct ncx_trial *trial, int64_t round)
{
  bool was_solitary = trial->is_solitary;
  if (trial->rival)
    {
      trial->is_solitary ^= trial->rival < trial->fastest;
      trial->rival = 0;
    }
  else if (round % ROUNDS_PER_PROBE == 1
           && (was_solitary || trial->fastest < BRIEF_STEP))
    {
      trial->is_solitary = !was_solitary;
      trial->rival = trial->fastest;
    }
  return trial->is_solitary == was_solitary;
}

/* The first step, which brings everything in, is not counted.  */

enum ncx_verdict
ncx_trial_step (struct ncx_trial *trial)
{
  int64_t now = ncx_clock (), steps = trial->steps++;
  if (now - trial->step_start < trial->fastest)
    trial->fastest = now - trial->step_start;
  trial->step_start = now;
  if (steps < 0 || steps % ROUND_STEPS)
    return NCX_VERDICT_NONE;

  int64_t round = steps / ROUND_STEPS;
  bool is_lost = round && round_is_lost (trial, now - trial->start);
  is_lost &= choose_threads (trial, round);
  is_lost &= ncx_graph_agree (trial->leader->call.graph_loop, is_lost);
  trial->start = now;
  trial->spent = 0;
  trial->fastest = INT64_MAX;
  if (is_lost)
    return NCX_VERDICT_LOSING;
  return round == ROUNDS_TO_PAY ? NCX_VERDICT_PAID : NCX_VERDICT_NONE;
}
