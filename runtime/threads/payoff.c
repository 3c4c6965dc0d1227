/* A balance of time won and lost.  The arithmetic is all in integers, which
   leaves the user's exception flags alone.  */

#include "threads/payoff.h"

#include "core/environment.h"

enum
{
  /* Nanoseconds that may be lost on trust: the first calls pay for waking the
     workers and for moving data to their caches.  */
  CREDIT = 200000,
  /* Old gains excuse no more than this.  */
  SAVINGS = 20000000,
  /* After a loss, work alone for this many times as long, within a limit.  */
  REST_FACTOR = 20,
  LONGEST_REST = 200000000
};

bool
ncx_payoff_allows (struct ncx_payoff *payoff, int64_t work)
{
  int64_t rest
      = atomic_load_explicit (&payoff->rest_work, memory_order_relaxed);
  if (rest == 0 || ncx_settings.min_work == 0)
    return true;
  atomic_store_explicit (&payoff->rest_work, rest > work ? rest - work : 0,
                         memory_order_relaxed);
  return work > rest;
}

void
ncx_payoff_record (struct ncx_payoff *payoff, int64_t work, int64_t elapsed,
                   int64_t alone)
{
  payoff->balance += alone - elapsed;
  if (payoff->balance > SAVINGS)
    payoff->balance = SAVINGS;
  if (payoff->balance > -CREDIT)
    return;

  int64_t rest = -payoff->balance < LONGEST_REST / REST_FACTOR
                     ? -payoff->balance * REST_FACTOR
                     : LONGEST_REST;
  __int128 rest_work = (__int128)rest * work / (alone + 1);
  payoff->rest_work = rest_work < INT64_MAX ? rest_work : INT64_MAX;
  payoff->balance = 0;
}
