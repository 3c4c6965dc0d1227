/* Timing a loop without guesses, in samples of a few trips: often at first,
   and then once in many windows.  Trips may differ greatly, as when a search
   rules out most candidates at once.  So a sample that is over too soon goes
   on, in pieces that grow slowly, and only the last piece counts.  */

#include "speculate/plain.h"

enum
{
  SAMPLE = 20000,        /* Enough of the plain loop to time it by.  */
  LONG_SAMPLE = 4000000, /* Too long to be noise, or to be taken often.  */
  MOST_WINDOWS_PER_SAMPLE = 16
};

/* A page fault or a lost core only ever adds time, so a rise in the time of a
   trip is believed slowly.  */

void
ncx_plain_learn (struct ncx_plain_loop *plain, int64_t elapsed)
{
  int64_t trip_time = elapsed / plain->trips + 1;
  bool is_first = !plain->samples;
  plain->hasty = elapsed < SAMPLE / 4 ? plain->hasty + plain->trips : 0;
  if (elapsed >= LONG_SAMPLE)
    plain->samples = plain->windows_to_sample = MOST_WINDOWS_PER_SAMPLE;
  else if (!is_first && trip_time > 2 * plain->trip_time)
    trip_time = 2 * plain->trip_time;
  if (is_first || !plain->hasty)
    plain->trip_time = trip_time;
}

int64_t
ncx_plain_sample_length (struct ncx_plain_loop *plain)
{
  if (plain->hasty)
    return plain->hasty / 2 + 1;
  if (plain->windows_to_sample-- > 0)
    return 0;
  plain->samples += plain->samples < MOST_WINDOWS_PER_SAMPLE;
  plain->windows_to_sample = plain->samples - 1;
  return SAMPLE / plain->trip_time + 1;
}
