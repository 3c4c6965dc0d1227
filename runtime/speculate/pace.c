#include "speculate/pace.h"

#include "core/environment.h"

enum
{
  LEAST_TRIP = 100,   /* Shorter iterations cannot pay for their records.  */
  SAMPLE = 20000,     /* Enough of the plain loop to time it by.  */
  NAP = 1000000,      /* Between looks at the clock while resting.  */
  ALLOWANCE = 300000, /* For waking the threads.  */
  MOST_SAVED = 30000000, /* So that an old gain does not excuse new losses.  */
  MOST_LOSSES = 3,
  MOST_WINDOWS_PER_SAMPLE = 16,
  BLOCK_NAP = 16
};

/* Rest as long as the loss, and four times as long for each one in a row.  The
   first is often only the start of the threads, or a core that was away.  */

void
ncx_pace_settle (struct ncx_pace *pace, int64_t gain, int64_t now)
{
  pace->balance += gain;
  if (pace->balance > MOST_SAVED)
    {
      pace->balance = MOST_SAVED;
      pace->losses = 0;
    }
  if (pace->balance >= -ALLOWANCE || ncx_settings.min_work == 0)
    return;
  pace->resume_time = now - pace->balance * (1 << 2 * pace->losses);
  pace->losses += pace->losses < MOST_LOSSES;
  pace->balance = 0;
}

void
ncx_pace_postpone (struct ncx_pace *pace, int64_t now)
{
  pace->resume_time = now + NAP;
}

static int64_t
run_plainly (struct ncx_pace *pace, int64_t trips, int64_t now)
{
  pace->plain_start = now;
  return pace->plain_trips = trips;
}

/* A page fault or a lost core only ever adds time, so a rise is believed
   slowly.  */

static void
learn (struct ncx_pace *pace, int64_t trip_time)
{
  int64_t most = pace->trip_time ? 2 * pace->trip_time : INT64_MAX;
  pace->trip_time = trip_time < most ? trip_time : most;
}

/* Often at first, and then once in many windows.  */

static bool
is_sample_due (struct ncx_pace *pace)
{
  if (pace->windows_to_sample-- > 0)
    return false;
  pace->samples += pace->samples < MOST_WINDOWS_PER_SAMPLE;
  pace->windows_to_sample = pace->samples - 1;
  return true;
}

/* A stretch in which the loop was entered anew includes other code, so it
   tells nothing.  */

int64_t
ncx_pace_rest (struct ncx_pace *pace, bool was_entered, int64_t now)
{
  int64_t trips = pace->plain_trips, elapsed = now - pace->plain_start;
  bool is_eager = ncx_settings.min_work == 0;
  pace->plain_trips = 0;
  if (trips && !was_entered)
    learn (pace, elapsed / trips + 1);
  if (!pace->trip_time)
    return run_plainly (pace, 1, now);
  if (!is_eager && is_sample_due (pace))
    return run_plainly (pace, SAMPLE / pace->trip_time + 1, now);
  if (pace->trip_time < LEAST_TRIP && !is_eager)
    return run_plainly (pace, NAP / pace->trip_time, now);
  if (now < pace->resume_time)
    return run_plainly (pace, NAP / pace->trip_time + 1, now);
  return 0;
}

int64_t
ncx_pace_rest_block (const struct ncx_pace *pace, int64_t now)
{
  return now < pace->resume_time ? BLOCK_NAP : 0;
}
