/* A layout is made on threads only if it should repay its set-up, or that is a
   small share of the run.  The times are given, so no clock decides.  */
/* { dg-unit threads } */

#include "graph/layout/forecast.h"
#include "support/check.h"

enum
{
  MILLISECOND = 1000000,
  STEP_WORK = 1 << 20
};

/* After SEEN steps of MILLISECONDS each, with a set-up of 200 and moves of 2
   in each step.  */

static bool
favours (int64_t milliseconds, int64_t seen, int64_t ahead)
{
  struct ncx_forecast forecast = { .work = STEP_WORK,
                                   .set_up = (int64_t)200 * MILLISECOND,
                                   .moves = (int64_t)2 * MILLISECOND };
  struct ncx_call_history history = { .work = seen * STEP_WORK };
  struct ncx_call_record leader
      = { .count = seen + 1, .fastest = milliseconds * MILLISECOND };
  return ncx_forecast_favours (&forecast, &history, &leader, ahead);
}

int
main (void)
{
  /* Light steps gain nothing, so only a long run may try.  */
  CHECK (!favours (2, 20, 300) && favours (2, 20, 3000));
  CHECK (!favours (2, 300, 0) && favours (2, 3000, 0));

  /* Heavier ones repay it, if enough are left.  */
  CHECK (favours (12, 2, 100) && !favours (12, 2, 32));
  CHECK (!favours (12, 64, 0) && favours (12, 128, 0));

  /* A first step is cold, and a long run can afford to time more.  */
  CHECK (!favours (12, 1, 100) && favours (100, 1, 100));
  CHECK (!favours (100, 15, 100000) && favours (100, 16, 100000));
  return 0;
}
