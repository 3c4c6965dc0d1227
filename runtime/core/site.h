/* What the runtime remembers about one nest from call to call.  */

#ifndef NCX_CORE_SITE_H
#define NCX_CORE_SITE_H

#include <stdatomic.h>

#include "profile/profile.h"
#include "ncx-abi.h"

struct ncx_verdict_cache;

/* Whether sharing the nest among threads has been paying.  Only the thread
   that holds the pool changes the balance.  */
struct ncx_payoff
{
  int64_t balance;           /* Nanoseconds won lately.  */
  _Atomic int64_t rest_work; /* Work to do in place before trying again.  */
};

struct ncx_site
{
  struct ncx_line *line; /* NULL unless profiling or tracing.  */
  atomic_flag cache_busy;
  struct ncx_verdict_cache *cache;
  struct ncx_payoff payoff;
  atomic_uint misses; /* Calls in a row that the queue did nothing for.  */
  void *target;       /* For the MPI target's plans; NULL at first.  */
};

/* The site behind the STATE of ncx_nest_run.  Any thread may call it.  */
struct ncx_site *ncx_site_get (void **state, const struct ncx_nest *nest);

#endif
