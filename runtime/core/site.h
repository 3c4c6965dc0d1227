/* What the runtime remembers about one nest from call to call.  */

#ifndef NCX_CORE_SITE_H
#define NCX_CORE_SITE_H

#include <stdatomic.h>

#include "core/governor.h"
#include "profile/profile.h"
#include "ncx-abi.h"

struct ncx_verdict_cache;

struct ncx_site
{
  struct ncx_line *line; /* NULL unless profiling or tracing.  */
  atomic_flag cache_busy;
  struct ncx_verdict_cache *cache;
  struct ncx_governor sharing; /* The pool, against one thread.  */
  atomic_uint misses; /* Calls in a row that the queue did nothing for.  */
  void *target;       /* For the MPI target's plans; NULL at first.  */
};

/* The site behind the STATE of ncx_nest_run.  Any thread may call it.  */
struct ncx_site *ncx_site_get (void **state, const struct ncx_nest *nest);

#endif
