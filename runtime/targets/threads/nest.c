/* Where a loop nest enters the runtime on the threads target.  libncx-mpi has
   its own entry points, in targets/ranks/nest.c.

   Generated code calls ncx_nest_run or ncx_nest_queue with a kernel, a
   description of what it touches, and this call's arguments (ncx-abi.h).  The
   call then goes through these steps, any of which may decline it.  A declined
   call is run by the user's own loop.

     queue/ahead          Has it run already, ahead of a convergence test?
     launch.c             Have launches of this nest been saving time?
     queue/queue.c        May it wait, to be tiled with the nests after it?
     threads/local.c      Otherwise run it now:
     footprint/safety.c     may its points run in any order?
     threads/run.c          cut it into chunks for the thread pool.  */

#include "storage/storage.h"
#include "queue/ahead/threads.h"
#include "queue/queue.h"
#include "core/unhooked.h"
#include "profile/sampler.h"
#include "targets/threads/launch.h"
#include "threads/fresh-pages.h"
#include "threads/run.h"
#include "threads/stack.h"
#include "storage/twins.h"

/* Take a call that has not run ahead through the other steps.  */

static bool
offer (void **state, const struct ncx_nest *nest, ncx_kernel *kernel,
       const int64_t *args, struct ncx_result *results, int64_t work,
       bool may_wait)
{
  struct ncx_site *site = ncx_site_get (state, nest);
  if (!ncx_launch_admit (state, nest, work))
    {
      ncx_touch_all (NULL, 0);
      ncx_site_count_untried (site);
      return false;
    }
  if (!ncx_run_suits_handlers (site, nest, args, work))
    {
      ncx_touch_all (NULL, 0);
      return false;
    }
  ncx_fresh_pages_prepare (site, nest, args, work);
  if (ncx_queue_offer (site, nest, kernel, args, results, work, may_wait))
    return true;

  int64_t start = ncx_clock ();
  int64_t alone = ncx_run_timed (site, nest, kernel, args, results, work);
  ncx_launch_judge (state, nest, work, start, alone);
  return alone;
}

/* True if the call has run or, when it MAY_WAIT, has been queued.  */

static bool
launch (void **state, const struct ncx_nest *nest, ncx_kernel *kernel,
        const int64_t *args, struct ncx_result *results, int64_t work,
        bool may_wait)
{
  if (ncx_stack_is_tight ())
    return NCX_STACK_CALL (launch, state, nest, kernel, args, results, work,
                           may_wait);
  NCX_ACTIVITY (NCX_IN_RUNTIME);
  struct ncx_cycle_call call
      = { ncx_site_get (state, nest), nest, kernel, args, work, NULL };
  if (!may_wait)
    ncx_ahead_stop ();
  if (ncx_ahead_take (&call, results))
    return true;

  bool has_run = offer (state, nest, kernel, args, results, work, may_wait);
  if (has_run && may_wait)
    ncx_ahead_note (&call);
  else
    ncx_ahead_stop ();
  return has_run;
}

bool
ncx_nest_run (void **state, const struct ncx_nest *nest, ncx_kernel *kernel,
              const int64_t *args, struct ncx_result *results, int64_t work)
{
  return launch (state, nest, kernel, args, results, work, false);
}

bool
ncx_nest_queue (void **state, const struct ncx_nest *nest, ncx_kernel *kernel,
                const int64_t *args, struct ncx_result *results, int64_t work)
{
  return launch (state, nest, kernel, args, results, work, true);
}

/* Threads share all storage, so a field has only to make sense.  */

void
ncx_field_declare (void *base, size_t element_size, bool holds_addresses,
                   int rank, const struct ncx_dimension *dimensions,
                   const char *file, int line)
{
  struct ncx_field field;
  ncx_field_check (&field, base, element_size, holds_addresses, rank,
                   dimensions, file, line);
}

bool
ncx_memory_is_at_hand (void)
{
  return !ncx_twins_exist ();
}

void
ncx_memory_note_write (struct ncx_extent bytes)
{
  (void)bytes;
}
