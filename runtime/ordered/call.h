/* One call of a loop with ordered stages, on either target.  */

#ifndef NCX_ORDERED_CALL_H
#define NCX_ORDERED_CALL_H

#include "footprint/safety.h"
#include "ncx-abi-ordered.h"

struct ncx_ordered_totals
{
  int64_t trips;            /* The first so many were done.  */
  int64_t parallel, serial; /* Their nanoseconds in work, and otherwise.  */
  int64_t logged;           /* The bytes in their logs.  */
  int error, exceptions;    /* What they leave in errno, or 0; their flags.  */
};

struct ncx_ordered_call
{
  /* As for ncx_ordered_run.  */
  ncx_chunk_function *const *stages;
  struct ncx_result *results;
  int64_t work;
  int flags, lead_results;

  struct ncx_site *site;
  struct ncx_binding binding;
  int old_error, old_exceptions;
  /* If chunks can be undone, the most bytes in a log, and in an undo log.  */
  size_t most_logged, most_undone;
  struct ncx_ordered_totals totals;
};

/* Fill in the rest of CALL, which has its first members.  False if it has no
   trips; otherwise end it.  */
bool ncx_ordered_begin (struct ncx_ordered_call *call, void **state,
                        const struct ncx_nest *nest, const int64_t *args);

/* Hand the totals' errno and flags to the program, and return their trips.  */
int64_t ncx_ordered_end (struct ncx_ordered_call *call);

/* Has CALL enough to share among so many WORKERS?  */
bool ncx_ordered_is_large (const struct ncx_ordered_call *call, int workers);

/* The trips for a first chunk, which should not take over TIME nanoseconds. */
int64_t ncx_ordered_first_trips (const struct ncx_ordered_call *call,
                                 int64_t time);

/* Set the limits of the logs for so many WORKERS.  */
void ncx_ordered_limit_logs (struct ncx_ordered_call *call, int workers);

/* May CALL run?  If not, its fallback has been counted.  */
bool ncx_ordered_is_safe (struct ncx_ordered_call *call);

/* Test CALL, and run it on this process's pool if that is free.  Return about
   what the user's loop would take for the same trips, or 0 if it is unsafe. */
int64_t ncx_ordered_run_locally (struct ncx_ordered_call *call);

#endif
