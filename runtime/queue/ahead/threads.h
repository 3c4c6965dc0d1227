/* Running the steps of a loop with a convergence test ahead (cycle.c), on the
   threads target.  A thread that has a series of calls counts in
   ncx_queues_in_use.  */

#ifndef NCX_QUEUE_AHEAD_THREADS_H
#define NCX_QUEUE_AHEAD_THREADS_H

#include "queue/ahead/cycle.h"
#include "core/range.h"

/* If CALL has run ahead, or can now with those after it, give it its RESULTS
   and return true.  Otherwise memory is where the program is.  The code behind
   CALL has hooks.  */
bool ncx_ahead_take (const struct ncx_cycle_call *call,
                     struct ncx_result *results);

/* CALL was not taken, and has been run or queued.  */
void ncx_ahead_note (const struct ncx_cycle_call *call);

bool ncx_ahead_has_series (void);

/* Sequential code is about to read or WRITE BYTES.  */
void ncx_ahead_touch (struct ncx_extent bytes, bool write);

/* End the series, and bring memory back to where the program is.  */
void ncx_ahead_stop (void);

#endif
