/* Predicting what a layout would cost and gain on threads, before it is paid
   for.  */

#ifndef NCX_GRAPH_LAYOUT_FORECAST_H
#define NCX_GRAPH_LAYOUT_FORECAST_H

#include "graph/layout/call-history.h"

/* Starts as zeros.  Times are in nanoseconds.  */
struct ncx_forecast
{
  int64_t work;   /* Operations in one of each call; 0 until it is made.  */
  int64_t set_up; /* Making the plan.  */
  int64_t moves;  /* Gathering and scattering for that work.  */
};

/* Is a layout for the steps of LEADER worth its set-up, with AHEAD steps known
   to come?  The first question makes FORECAST.  Not for several ranks, which
   cannot go by their own clocks.  */
bool ncx_forecast_favours (struct ncx_forecast *forecast,
                           struct ncx_call_history *history,
                           const struct ncx_call_record *leader,
                           int64_t ahead);

#endif
