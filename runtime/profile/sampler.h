/* Where the main thread's time goes, found by looking at it now and then.  */

#ifndef NCX_PROFILE_SAMPLER_H
#define NCX_PROFILE_SAMPLER_H

#include <stdint.h>

enum ncx_activity
{
  NCX_AS_WRITTEN, /* The user's own code.  */
  NCX_IN_RUNTIME, /* Tests, plans, and kernels on one thread.  */
  NCX_IN_PARALLEL /* Work that is divided among threads or ranks.  */
};

extern _Thread_local volatile enum ncx_activity ncx_activity;

static inline enum ncx_activity
ncx_activity_raise (enum ncx_activity activity)
{
  enum ncx_activity before = ncx_activity;
  ncx_activity = activity > before ? activity : before;
  return before;
}

static inline void
ncx_activity_restore (const enum ncx_activity *before)
{
  ncx_activity = *before;
}

/* The rest of the enclosing block is at least of the kind ACTIVITY.  */
#define NCX_ACTIVITY(activity)                                                \
  __attribute__ ((cleanup (ncx_activity_restore), unused))                    \
  const enum ncx_activity activity_before                                     \
      = ncx_activity_raise (activity)

/* Watch the calling thread, until it or the process ends.  */
void ncx_sampler_start (void);

/* The nanoseconds that it has spent in NCX_IN_PARALLEL.  */
int64_t ncx_sampler_parallel_time (void);

#endif
