/* Follows prelude.h in a program whose regions are timed.  */

#include <time.h>

#ifndef STOPWATCH_ROUNDS
#define STOPWATCH_ROUNDS 200
#endif

static long stopwatch_start, stopwatch_sum;

static long
stopwatch_clock (clockid_t which)
{
  struct timespec now;
  clock_gettime (which, &now);
  return now.tv_sec * 1000000000 + now.tv_nsec;
}

OPAQUE void
stopwatch_begin (void)
{
  stopwatch_start = stopwatch_clock (CLOCK_MONOTONIC);
}

OPAQUE void
stopwatch_end (void)
{
  stopwatch_sum += stopwatch_clock (CLOCK_MONOTONIC) - stopwatch_start;
}

/* Print the nanoseconds that the region of RUN takes.  The thread's own clock
   is too slow to read for each region, so it only divides the calls into
   rounds.  The fastest is one in which the thread kept its core.  */

OPAQUE void
stopwatch_measure (int seed, void (*run) (void))
{
  long best = -1;
  for (int round = 0; round < STOPWATCH_ROUNDS; round++)
    {
      long calls = 0;
      long end = stopwatch_clock (CLOCK_THREAD_CPUTIME_ID) + 1000000;
      for (stopwatch_sum = 0; stopwatch_clock (CLOCK_THREAD_CPUTIME_ID) < end;
           calls++)
        run ();
      if (calls && (best < 0 || stopwatch_sum / calls < best))
        best = stopwatch_sum / calls;
    }
  fprintf (stderr, "%d %ld\n", seed, best);
}
