/* The thread pool: who may use it, and how a call runs on it.  team.c has the
   threads themselves, and shares.c divides the items among them.

   One caller at a time holds the pool, and works as thread 0.  It announces a
   deal in one word, and waits until the items are done, not for the threads.
   So a thread that is late or never comes delays nobody.  */

#include "threads/pool.h"

#include <errno.h>
#include <fenv.h>
#include <omp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "core/environment.h"
#include "core/fatal.h"
#include "core/float-modes.h"
#include "footprint/reach.h"
#include "profile/sampler.h"
#include "threads/shares.h"
#include "threads/team.h"
#include "threads/jumps.h"

/* Deals are numbered anew once they pass this.  */
enum
{
  LAST_DEAL = INT32_MAX
};

/* The present call of ncx_pool_share.  A worker may read more than the deal
   only while it has items.  */
static struct
{
  _Alignas(64) _Atomic uint64_t deal; /* Its number, and then its count.  */
  struct ncx_share_node *tree;
  ncx_pool_task *task;
  void *data;
  int64_t count, unit; /* The deal counts in units of several items.  */
  int size;
  atomic_bool singly;
  ncx_float_modes modes;
  int callers_exceptions;
  atomic_int new_exceptions;
} current;

static _Alignas(64) atomic_bool held;
static atomic_int pool_size;

/* The live threads that have used the pool.  */
static atomic_int users;
static pthread_key_t user_key;

/* The threads that are running nests by themselves, and whether this is one.
 */
static _Alignas(64) atomic_int soloists;
static _Thread_local int solo_depth;

bool
ncx_pool_is_held (void)
{
  return held;
}

void
ncx_pool_begin_solo (void)
{
  if (solo_depth++ == 0 && ncx_pool_size () > 1)
    soloists++;
}

void
ncx_pool_end_solo (void)
{
  if (--solo_depth == 0 && ncx_pool_size () > 1)
    soloists--;
}

/* Do the user's other threads keep half of the cores busy already?  */

static bool
is_crowded (void)
{
  return 2 * (soloists - (solo_depth > 0)) >= ncx_pool_size ();
}

/* Start afresh, with no workers about.  */

static void
clear_tree (void)
{
  current.deal = 0;
  memset (current.tree, 0, sizeof *current.tree * 2 * current.size);
}

static void
make_tree (void)
{
  free (current.tree);
  current.size = ncx_pool_size ();
  current.tree = aligned_alloc (sizeof *current.tree,
                                sizeof *current.tree * 2 * current.size);
  if (!current.tree)
    ncx_fatal (NULL, 0, "out of memory for the thread pool");
  clear_tree ();
}

void
ncx_pool_set_default (int count)
{
  const char *chosen = getenv ("OMP_NUM_THREADS");
  if ((chosen && *chosen) || atomic_exchange (&held, true))
    return;
  pool_size = count > 1 ? count : 1;
  if (current.tree)
    {
      ncx_team_stop ();
      make_tree ();
    }
  ncx_pool_release ();
}

int
ncx_pool_size (void)
{
  if (!pool_size)
    {
      int wanted = omp_get_max_threads (), limit = omp_get_thread_limit ();
      pool_size = wanted < limit ? wanted : limit;
    }
  return pool_size;
}

/* Idle workers would keep the process alive after its last pthread_exit.  */

static void
user_exits (void *unused)
{
  (void)unused;
  if (--users == 0 && !atomic_exchange (&held, true))
    {
      ncx_team_stop ();
      ncx_pool_release ();
    }
}

/* The child of a fork has no workers, and only the forking thread.  */

static void
after_fork (void)
{
  ncx_team_forget ();
  clear_tree ();
  users = pthread_getspecific (user_key) != NULL;
  soloists = solo_depth > 0;
  held = false;
}

static void
prepare (void)
{
  make_tree ();
  if (pthread_key_create (&user_key, user_exits) != 0)
    ncx_fatal (NULL, 0, "no thread-specific key is left for the thread pool");
  pthread_atfork (NULL, NULL, after_fork);
}

static void work (int worker);

bool
ncx_pool_acquire (void)
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  if (ncx_pool_size () == 1 || held || is_crowded () || omp_in_parallel ())
    return false;
  pthread_once (&once, prepare);
  if (atomic_exchange (&held, true))
    return false;

  if (!pthread_getspecific (user_key))
    {
      pthread_setspecific (user_key, &users);
      users++;
    }
  if (current.deal >> 32 >= LAST_DEAL)
    {
      ncx_team_stop ();
      clear_tree ();
    }
  ncx_team_start (current.size, work);
  return true;
}

void
ncx_pool_release (void)
{
  atomic_store_explicit (&held, false, memory_order_release);
}

static void
run_claim (const struct ncx_claimant *claimant, int worker)
{
  int64_t end = claimant->end * current.unit;
  current.task (current.data, worker, claimant->first * current.unit,
                end < current.count ? end : current.count);
}

/* The same on another thread: work in the caller's floating-point modes, and
   report the exception flags that were raised.  Clearing and setting flags is
   slow, and those that the caller already has need neither.  */

static void
help (const struct ncx_claimant *claimant, int worker, bool is_first)
{
  int unknown = FE_ALL_EXCEPT & ~current.callers_exceptions;
  if (is_first)
    {
      if (fetestexcept (unknown))
        feclearexcept (unknown);
      ncx_float_modes_set (current.modes);
    }
  run_claim (claimant, worker);

  int raised = fetestexcept (unknown);
  if (raised && raised & ~current.new_exceptions)
    current.new_exceptions |= raised;
}

/* Do what WORKER can get of the latest deal.  A caller that finishes a small
   loop before anyone joins it would run it almost in order, and hide a wrong
   decision from tests.  So under NCX_MIN_WORK=0 it owns the last share.  */

static void
work (int worker)
{
  uint64_t word = current.deal;
  struct ncx_deal deal = { current.tree, word >> 32, word, word };
  if (deal.shares > (uint32_t)current.size)
    deal.shares = current.size;
  if ((uint32_t)worker >= deal.shares)
    return;

  bool is_first = true, singly = current.singly;
  struct ncx_claimant claimant = ncx_claimant_new (
      &deal,
      ncx_settings.min_work ? (uint32_t)worker : deal.shares - 1 - worker);
  while (claimant.node)
    if (ncx_claimant_step (&claimant, &deal, singly))
      {
        if (worker)
          help (&claimant, worker, is_first);
        else
          run_claim (&claimant, 0);
        is_first = false;
        if (ncx_claimant_finish (&claimant, &deal))
          {
            ncx_team_finish ();
            return;
          }
      }
}

/* A signal handler is jumping out of ncx_pool_share.  */

static void
abandon (void *unused)
{
  (void)unused;
  ncx_team_abandon ();
  clear_tree ();
  ncx_pool_release ();
}

void
ncx_pool_share (int64_t count, bool singly, ncx_pool_task *task, void *data)
{
  if (count <= 0)
    return;
  NCX_ACTIVITY (NCX_IN_PARALLEL);
  current.task = task;
  current.data = data;
  current.count = count;
  current.unit = (count - 1) / current.size / NCX_MOST_IN_SHARE + 1;
  atomic_store_explicit (&current.singly, singly, memory_order_relaxed);
  current.modes = ncx_float_modes_get ();
  current.callers_exceptions = fetestexcept (FE_ALL_EXCEPT);
  atomic_store_explicit (&current.new_exceptions, 0, memory_order_relaxed);

  int saved_errno = errno;
  struct _pthread_cleanup_buffer on_jump;
  _pthread_cleanup_push (&on_jump, abandon, NULL);
  ncx_team_begin ();
  atomic_store_explicit (&current.deal,
                         ((current.deal >> 32) + 1) << 32
                             | ((count - 1) / current.unit + 1),
                         memory_order_release);
  ncx_team_announce ();
  work (0);
  ncx_team_await ();
  _pthread_cleanup_pop (&on_jump, false);
  errno = saved_errno;
  if (current.new_exceptions)
    fesetexcept (current.new_exceptions);
}

struct loop
{
  void (*fn) (void *data, int64_t index);
  void *data;
};

static void
run_indices (void *data, int worker, int64_t first, int64_t end)
{
  (void)worker;
  const struct loop *loop = data;
  for (int64_t index = first; index < end; index++)
    loop->fn (loop->data, index);
}

void
ncx_pool_for (int64_t count, void (*fn) (void *data, int64_t index),
              void *data)
{
  struct loop loop = { fn, data };
  if (count > 1 && ncx_pool_acquire ())
    {
      ncx_pool_share (count, false, run_indices, &loop);
      ncx_pool_release ();
    }
  else
    run_indices (&loop, 0, 0, count);
}

__attribute__ ((constructor)) static void
share_long_sweeps (void)
{
  ncx_tables_for = ncx_pool_for;
}
