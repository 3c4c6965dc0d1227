/* The governor's balance of time won and lost, with exponential back-off;
   governor.h describes it.  The arithmetic is all in integers, which leaves
   the user's exception flags alone.  */

#include "core/governor.h"

#include "core/environment.h"
#include "core/range.h"

/* Times are in nanoseconds.  */
enum
{
  /* What may be lost on trust: the first attempts pay for waking the workers
     and for moving data to their caches.  */
  CREDIT = 200000,
  /* Old gains excuse no more than this.  */
  SAVINGS = 20000000,
  /* A loss beyond this, and beyond the plain way's whole time, is put down to
     the process having been stopped.  */
  LARGEST_LOSS = 20000000,
  /* Each rest in a row is 2^GROWTH times as long, MOST_LOSSES times over.  */
  GROWTH = 2,
  MOST_LOSSES = 4
};

#define LOAD(member) atomic_load_explicit (&(member), memory_order_relaxed)
#define STORE(member, value)                                                  \
  atomic_store_explicit (&(member), value, memory_order_relaxed)

bool
ncx_governor_allows (struct ncx_governor *governor, int64_t work)
{
  int64_t rest = LOAD (governor->rest);
  if (rest == 0)
    return true;
  STORE (governor->rest, rest > work ? rest - work : 0);
  return work > rest;
}

void
ncx_governor_back_off (struct ncx_governor *governor, int64_t work)
{
  int losses = (int)ncx_min (LOAD (governor->losses) + 1, MOST_LOSSES);
  STORE (governor->losses, losses);
  STORE (governor->rest, ncx_saturate ((ncx_wide)work << GROWTH * losses));
  STORE (governor->balance, 0);
}

void
ncx_governor_forgive (struct ncx_governor *governor)
{
  STORE (governor->losses, 0);
}

void
ncx_governor_count (struct ncx_governor *governor, int64_t work, bool has_paid)
{
  if (has_paid)
    ncx_governor_forgive (governor);
  else
    ncx_governor_back_off (governor, work);
}

bool
ncx_governor_record (struct ncx_governor *governor, int64_t work,
                     int64_t spent, int64_t plain)
{
  return !ncx_settings.repeats
         && ncx_governor_record_modelled (governor, work, spent, plain);
}

bool
ncx_governor_record_modelled (struct ncx_governor *governor, int64_t work,
                              int64_t spent, int64_t plain)
{
  int64_t balance
      = ncx_min ((ncx_wide)LOAD (governor->balance) + plain - spent, SAVINGS);
  if (balance == SAVINGS)
    ncx_governor_forgive (governor);
  STORE (governor->balance, balance);
  if (balance > -CREDIT || ncx_settings.min_work == 0)
    return false;

  ncx_wide loss = ncx_min (-balance, ncx_max (LARGEST_LOSS, plain));
  ncx_governor_back_off (governor,
                         ncx_saturate (loss * work / ncx_max (plain, 1)));
  return true;
}

int64_t
ncx_governor_take_rest (struct ncx_governor *governor)
{
  int64_t rest = LOAD (governor->rest);
  if (rest)
    STORE (governor->rest, 0);
  return rest;
}
