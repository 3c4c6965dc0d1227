/* Entering and leaving a marked region on the mpi target.  Within one, any
   array that nests write may stay spread over the ranks.  After the outermost
   only fields are meant to, so the others are made whole: current on every
   rank.  */

#include "mpi/region.h"

#include <errno.h>
#include <omp.h>
#include <pthread.h>

#include "mpi/pending.h"
#include "mpi/share.h"
#include "mpi/window.h"
#include "mpi/world/world.h"

/* MPI may free a recorded block while its caller has the lock.  */
static pthread_mutex_t table_lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static int depth;

/* In an OpenMP team, the main thread's share of the work may differ between
   ranks.  */

bool
ncx_region_is_spreading (void)
{
  return ncx_world.size > 1 && ncx_world_in_step ()
         && !ncx_world_has_user_threads () && omp_get_level () == 0;
}

void
ncx_region_lock (void)
{
  pthread_mutex_lock (&table_lock);
}

void
ncx_region_unlock (void)
{
  pthread_mutex_unlock (&table_lock);
}

void
ncx_region_enter (void)
{
  if (ncx_world_in_step ())
    depth++;
}

/* Make whole the arrays that are not fields.  That is put off for a heap block
   until sequential code reads it: it may well be dead, and be freed or
   overwritten first.  */

static void
end_outermost (void)
{
  ncx_pending_flush_unless_fields ();
  for (struct ncx_array *array = ncx_arrays; array; array = array->next)
    if (!array->is_field && array->in_block)
      array->overdue = true;
    else if (!array->is_field && array->stale.count > 0)
      ncx_share_whole (array);
}

/* A region may lie deep in sequential loops, so it must end quickly while
   nothing is spread.  */

void
ncx_region_leave (void)
{
  if (!ncx_world_in_step () || --depth > 0 || ncx_window_hooks_are_off ()
      || !ncx_region_is_spreading ())
    return;

  int error = errno;
  end_outermost ();
  errno = error;
}
