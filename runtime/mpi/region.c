/* Regions, at whose end only fields stay spread.  */

#include "mpi/region.h"

#include <errno.h>
#include <pthread.h>

#include "mpi/share.h"
#include "mpi/world.h"

static pthread_mutex_t table_lock = PTHREAD_MUTEX_INITIALIZER;
static int depth;

bool
ncx_region_is_spreading (void)
{
  return ncx_world.size > 1 && ncx_world_in_step ()
         && !ncx_world_has_user_threads ();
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

void
ncx_region_leave (void)
{
  int error = errno;

  if (ncx_world_in_step () && --depth == 0 && ncx_region_is_spreading ())
    ncx_share_all (false);
  errno = error;
}
