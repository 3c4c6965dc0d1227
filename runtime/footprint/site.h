/* A site: what the runtime remembers about one nest of the source from call to
   call.  That is its cached verdicts and plans, its governors, and its line in
   the profile.  */

#ifndef NCX_FOOTPRINT_SITE_H
#define NCX_FOOTPRINT_SITE_H

#include <stdatomic.h>

#include "core/ways.h"
#include "profile/profile.h"
#include "ncx-abi.h"

struct ncx_verdict_cache;

struct ncx_site
{
  struct ncx_line *line; /* NULL unless profiling or tracing.  */
  atomic_flag cache_busy;
  struct ncx_verdict_cache *cache;
  struct ncx_governor sharing;    /* The pool, against one thread.  */
  struct ncx_governor queueing;   /* Starting a queue, against running now.  */
  struct ncx_governor launching;  /* The runtime, against the user's loop.  */
  struct ncx_governor populating; /* Seeking pages that are fresh.  */
  _Atomic enum ncx_fallback last_fallback; /* Of the last launch.  */
  atomic_int last_lines[2];

  /* The user's loop takes PLAIN_TIME for PLAIN_WORK, which is 0 until it has
     been timed.  See targets/threads/launch.c.  */
  _Atomic int64_t plain_work, plain_time;
  struct ncx_governor timing;
  atomic_int calls_to_time;
  _Atomic int64_t timed_work; /* Of the call that is being timed.  */
  struct ncx_rhythm rhythm;
  /* The time of a safety test that later launches need not repeat.  */
  _Atomic int64_t invested;

  /* With ordered stages: a thread's share of the trips goes as one chunk if it
     has no more than these.  See ordered/pipeline.c.  */
  _Atomic int64_t brief_trips;
  int64_t light_calls;     /* See targets/ranks/ordered.c.  */
  struct ncx_early *early; /* See ordered/early.h.  */

  atomic_bool holds_signals, keeps_order; /* See ncx_run_suits_handlers.  */

  int64_t offers; /* To mpi/gains.c.  */
  /* On ranks, for deciding when to compare its arguments.  */
  uint64_t calls;
  bool was_large, has_unlike_arguments;
  void *target; /* For the MPI target's plans; NULL at first.  */
  struct ncx_flat_nest *flat_nests;  /* See mpi/plan/rows.c.  */
  struct ncx_replanning *replanning; /* See targets/ranks/replanning.c.  */
};

/* The site behind the STATE of ncx_nest_run.  Any thread may call it.  */
struct ncx_site *ncx_site_get (void **state, const struct ncx_nest *nest);

/* The call is left to the user's loop, for a reason WHY on these LINES.  */
void ncx_site_fall_back (struct ncx_site *site, enum ncx_fallback why,
                         const int lines[2]);

/* A call that is not even tested counts as what the last one tested was.  */
void ncx_site_count_untried (struct ncx_site *site);

/* The user's loop took TIME for WORK.  */
void ncx_site_learn (struct ncx_site *site, int64_t work, int64_t time);

/* What it would take for WORK; 0 unless it was timed at about that size.  */
int64_t ncx_site_plain_time (const struct ncx_site *site, int64_t work);

#endif
