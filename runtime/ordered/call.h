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
  int64_t error_trip;
  int64_t elapsed; /* On ranks: the least that one of them has spent.  */
};

struct ncx_ordered_call
{
  /* As for ncx_ordered_run.  */
  void **state;
  ncx_chunk_function *const *stages;
  struct ncx_result *results;
  int64_t work;
  int flags, lead_results;

  struct ncx_site *site;
  struct ncx_binding binding;
  int old_error, old_exceptions;
  /* Once it is known to be safe.  */
  struct ncx_valid_addresses *valid;   /* By access.  */
  struct ncx_ordered_scratch *scratch; /* NULL if it has none.  */
  size_t most_logged; /* If chunks can be undone, the most bytes in a log.  */
  struct ncx_ordered_totals totals;
};

/* Run some first trips of CALL if that pays, and fill in its totals.  Each
   target has its own.  */
void ncx_ordered_offer (struct ncx_ordered_call *call);

/* Has CALL enough to share among so many WORKERS?  */
bool ncx_ordered_is_large (const struct ncx_ordered_call *call, int workers);

/* The work that may be counted on to pay for CALL's safety test.  */
int64_t ncx_ordered_assured_work (const struct ncx_ordered_call *call);

/* May CALL run, given the VERDICT of that test?  If not, its fallback has been
   counted.  */
bool ncx_ordered_is_safe (struct ncx_ordered_call *call,
                          struct ncx_verdict verdict);

/* Clear and return the floating-point flags that this thread has raised for
   CALL.  */
int ncx_ordered_take_exceptions (const struct ncx_ordered_call *call);

/* Test CALL, and run it on this process's pool if that is free.  Return about
   what the user's loop would take for the same trips, or 0 if it is unsafe. */
int64_t ncx_ordered_run_locally (struct ncx_ordered_call *call);

/* Likewise, but on the calling thread alone, which only work in strips gains
   from.  That thread must be in step with other ranks, and no chunk of CALL
   may be void.  False if it is unsafe.  */
bool ncx_ordered_run_solo (struct ncx_ordered_call *call);

#endif
