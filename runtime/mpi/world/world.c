/* Joining and leaving the MPI job, and tracking who may communicate meanwhile.

   A constructor starts MPI before the program's own code, and divides each
   node's cores among its ranks' thread pools.  From then on the main thread is
   in step, and may make collective calls, except while it runs code that ranks
   run separately, such as a kernel.  */

#include "mpi/world/private.h"

#include "core/census.h"
#include "profile/profile.h"
#include "mpi/alone.h"
#include "mpi/window.h"
#include "mpi/pending.h"
#include "mpi/world/saving.h"
#include "storage/twins.h"
#include "threads/handlers.h"
#include "threads/pool.h"

#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

_Thread_local int ncx_own_depth __attribute__ ((tls_model ("initial-exec")));

struct ncx_world ncx_world = { .size = 1, .node_ranks = 1 };
bool ncx_world_crowded;

static _Thread_local bool on_main_thread
    __attribute__ ((tls_model ("initial-exec")));
static int parted = 1; /* Until MPI has started.  */
static atomic_int user_threads;
static int mpi_threads;
static cpu_set_t node_cores; /* Those that any rank of this node may use.  */

bool
ncx_world_on_main_thread (void)
{
  return on_main_thread;
}

bool
ncx_world_in_step (void)
{
  return on_main_thread && parted == 0;
}

void
ncx_world_separate (void)
{
  if (on_main_thread && parted++ == 0)
    ncx_window_update_switch ();
}

void
ncx_world_rejoin (void)
{
  if (on_main_thread && --parted == 0)
    ncx_window_update_switch ();
}

bool
ncx_world_has_user_threads (void)
{
  return user_threads > 0;
}

/* Which windows were opened meanwhile may differ between ranks.  */

void
ncx_world_count_user_threads (int change)
{
  user_threads += change;
  if (user_threads == 0 && ncx_world.size > 1)
    ncx_window_shut_all ();
}

/* Replace MASK by the cores that any rank of this node may use, and count
   those ranks.  */

static void
survey_node (cpu_set_t *mask)
{
  MPI_Comm node;
  MPI_Request request;

  ncx_world_check (MPI_Comm_split_type (ncx_world.comm, MPI_COMM_TYPE_SHARED,
                                        0, MPI_INFO_NULL, &node),
                   "finding the ranks of this node");
  ncx_world_check (MPI_Comm_size (node, &ncx_world.node_ranks),
                   "counting the ranks of this node");
  ncx_world_check (MPI_Iallreduce (MPI_IN_PLACE, mask, sizeof *mask, MPI_BYTE,
                                   MPI_BOR, node, &request),
                   "counting the cores of this node");
  ncx_world_wait (1, &request, sizeof *mask);
  ncx_world_check (MPI_Comm_free (&node), "freeing a communicator");
}

static void
use_cores (int count)
{
  if (getenv ("OMP_NUM_THREADS"))
    return;
  ncx_pool_set_default (count);
  omp_set_num_threads (count); /* For the program's own teams.  */
}

/* The launcher may have bound ranks to cores, so a rank's share is limited
   by its own mask too.  */

static void
share_cores (bool allows_threads)
{
  int own = omp_get_num_procs ();

  sched_getaffinity (0, sizeof node_cores, &node_cores);
  survey_node (&node_cores);

  int cores = CPU_COUNT (&node_cores) > own ? CPU_COUNT (&node_cores) : own;
  int share = cores / ncx_world.node_ranks;
  ncx_world_crowded = share == 0;
  use_cores (share == 0 || !allows_threads ? 1 : share < own ? share : own);
  if (!allows_threads && omp_get_max_threads () > 1)
    ncx_world_fail ("this MPI library allows no threads (it lacks "
                    "MPI_THREAD_FUNNELED); set OMP_NUM_THREADS to 1");
}

/* A forked child is not a rank.  */

static void
leave_in_child (void)
{
  on_main_thread = false;
}

/* After pthread_exit in main, the process ends with its last thread.  MPI's
   threads must not count, and no other may communicate.  */

static void
outlive_main_thread (void *unused)
{
  (void)unused;
  if (!ncx_world_in_step ())
    return;
  ncx_alone_begin ("the main thread has ended");
  ncx_world_dissolve ();
}

static void
watch_main_thread (void)
{
  static pthread_key_t key;

  if (pthread_key_create (&key, outlive_main_thread) == 0)
    pthread_setspecific (key, &key);
}

__attribute__ ((constructor (NCX_WORLD_PRIORITY))) static void
start (void)
{
  on_main_thread = true;

  int others = ncx_census_take () - ncx_own_threads;
  bool allows_threads = ncx_world_start_mpi ();
  mpi_threads = ncx_census_take () - ncx_own_threads - others;
  ncx_own_threads += mpi_threads;
  pthread_atfork (NULL, NULL, leave_in_child);
  watch_main_thread ();
  ncx_faults_start ();
  ncx_steps_start ();
  share_cores (allows_threads);
  ncx_handlers_are_deferred = ncx_world.size > 1;
  parted = 0;
}

/* Rank 0 may have gone on alone, and stopped MPI then.  */

static void
finalize (void)
{
  if (ncx_world.comm == MPI_COMM_NULL)
    return;
  ncx_profile_gather (ncx_world_gather_texts);
  ncx_own_threads -= mpi_threads;
  ncx_world_stop_mpi ();
  ncx_world.comm = MPI_COMM_NULL;
}

/* A rank that exits out of step leaves without a word to MPI, and the launcher
   ends the others.  In step, the job's status is left to rank 0: for a failing
   one of another rank, a launcher may kill rank 0 before it has flushed its
   files.  */

void
ncx_world_stop (void)
{
  if (!ncx_world_in_step ())
    return;

  ncx_pending_flush ();
  ncx_steps_finish ();
  ncx_saving_finish ();
  ncx_world_separate ();
  finalize ();
  ncx_own_depth++; /* Jansson opens the file.  */
  ncx_profile_finish ();
  if (ncx_world.rank != 0)
    _exit (0);
  ncx_own_depth--;
}

void
ncx_world_dissolve (void)
{
  ncx_steps_finish ();
  finalize ();
  ncx_world.size = ncx_world.node_ranks = 1;
  ncx_handlers_are_deferred = false;
  ncx_twins_note_mapping (true); /* Ranks together allow none.  */
  sched_setaffinity (0, sizeof node_cores, &node_cores);
  use_cores (CPU_COUNT (&node_cores));
}

/* It runs after the program's own destructors, and before MPI's.  GCC drops a
   priority that a function's first declaration lacks.  */

__attribute__ ((destructor (NCX_WORLD_PRIORITY))) static void
stop_at_exit (void)
{
  ncx_world_stop ();
}
