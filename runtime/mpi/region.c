/* Whether data may be spread over the ranks just now, and the lock on the
   table of arrays for callers that find they may not.  */

#include "mpi/region.h"

#include <omp.h>
#include <pthread.h>

#include "mpi/world/world.h"

/* MPI may free a recorded block while its caller has the lock.  */
static pthread_mutex_t table_lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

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
