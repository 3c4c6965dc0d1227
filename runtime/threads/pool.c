/* The thread pool: who may use it, and how its threads divide a count of items
   by work stealing.  team.c has the threads themselves.

   One caller at a time holds the pool, and works as thread 0.  Each thread is
   dealt a contiguous share of the items and takes them from the front.  When
   those are gone it takes from the back of the others' shares, so a thread
   that is late or never comes delays nobody.  */

#include "threads/pool.h"

#include <errno.h>
#include <fenv.h>
#include <omp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "core/environment.h"
#include "core/fatal.h"
#include "core/float-modes.h"
#include "footprint/reach.h"
#include "profile/sampler.h"
#include "threads/team.h"
#include "threads/jumps.h"

/* The unclaimed items of one thread: the first in the low half, the end in the
   high.  The owner takes from the front, and helpers from the back, so that
   each thread tends to meet the same data in every call.  */
struct share
{
  _Atomic uint64_t items;
  char own_cache_line[56];
};

/* The present call of ncx_pool_share.  */
static struct
{
  _Alignas(64) ncx_pool_task *task;
  void *data;
  struct share *shares;
  int size;
  bool singly;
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

static void
make_shares (void)
{
  current.size = ncx_pool_size ();
  current.shares = ncx_allocate (current.size, sizeof *current.shares);
}

void
ncx_pool_set_default (int count)
{
  const char *chosen = getenv ("OMP_NUM_THREADS");
  if ((chosen && *chosen) || atomic_exchange (&held, true))
    return;
  pool_size = count > 1 ? count : 1;
  if (current.shares)
    {
      ncx_team_stop ();
      free (current.shares);
      make_shares ();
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
  users = pthread_getspecific (user_key) != NULL;
  soloists = solo_depth > 0;
  held = false;
}

static void
prepare (void)
{
  make_shares ();
  if (pthread_key_create (&user_key, user_exits) != 0)
    ncx_fatal (NULL, 0, "no thread-specific key is left for the thread pool");
  pthread_atfork (NULL, NULL, after_fork);
}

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
  ncx_team_start (current.size);
  return true;
}

void
ncx_pool_release (void)
{
  atomic_store_explicit (&held, false, memory_order_release);
}

static uint64_t
pack (uint64_t first, uint64_t end)
{
  return first | end << 32;
}

/* Do some of OWNER's items, if any are left.  Taking a fraction of the rest
   needs few claims, and still ends with small ones.  */

static bool
work_on (int owner, int worker)
{
  _Atomic uint64_t *share = &current.shares[owner].items;
  uint64_t items = *share, rest;
  uint32_t first, end;
  do
    {
      first = items;
      end = items >> 32;
      if (first == end)
        return false;
      uint32_t count = current.singly ? 1 : (end - first + 2) / 3;
      rest = owner == worker ? pack (first + count, end)
                             : pack (first, end - count);
      first = owner == worker ? first : end - count;
      end = first + count;
    }
  while (!atomic_compare_exchange_weak (share, &items, rest));

  current.task (current.data, worker, first, end);
  return true;
}

/* Do WORKER's own items, and then steal from each other thread in turn.  */

static void
work (int worker)
{
  for (int k = 0; k < current.size; k++)
    while (work_on ((worker + k) % current.size, worker))
      continue;
}

/* A worker's side of ncx_pool_share: work in the caller's floating-point
   modes, and report the exception flags that were raised.  Clearing and
   setting flags is slow, and those that the caller already has need
   neither.  */

static void
help (int worker)
{
  int unknown = FE_ALL_EXCEPT & ~current.callers_exceptions;
  if (fetestexcept (unknown))
    feclearexcept (unknown);
  ncx_float_modes_set (current.modes);
  work (worker);

  int raised = fetestexcept (unknown);
  if (raised)
    current.new_exceptions |= raised;
}

/* Give each thread an equal share of COUNT items.  A caller that finishes a
   small loop before anyone joins it would run it almost in order, and hide a
   wrong decision from tests.  So under NCX_MIN_WORK=0 it begins with the last
   share.  */

static void
deal (int64_t count)
{
  for (int k = 0; k < current.size; k++)
    {
      int owner = ncx_settings.min_work ? k : current.size - 1 - k;
      atomic_store_explicit (
          &current.shares[owner].items,
          pack ((count * k + current.size - 1) / current.size,
                (count * (k + 1) + current.size - 1) / current.size),
          memory_order_relaxed);
    }
}

/* A signal handler is jumping out of ncx_pool_share.  */

static void
abandon (void *unused)
{
  (void)unused;
  ncx_team_abandon ();
  ncx_pool_release ();
}

void
ncx_pool_share (int64_t count, bool singly, ncx_pool_task *task, void *data)
{
  NCX_ACTIVITY (NCX_IN_PARALLEL);
  current.task = task;
  current.data = data;
  current.singly = singly;
  current.modes = ncx_float_modes_get ();
  current.callers_exceptions = fetestexcept (FE_ALL_EXCEPT);
  atomic_store_explicit (&current.new_exceptions, 0, memory_order_relaxed);
  deal (count);

  int saved_errno = errno;
  struct _pthread_cleanup_buffer on_jump;
  _pthread_cleanup_push (&on_jump, abandon, NULL);
  ncx_team_open (help);
  work (0);
  ncx_team_close ();
  _pthread_cleanup_pop (&on_jump, false);
  errno = saved_errno;
  if (current.new_exceptions)
    fesetexcept (current.new_exceptions);
}

struct loop
{
  void (*fn) (void *data, int64_t index);
  void *data;
  int64_t count, per_item;
};

static void
run_indices (void *data, int worker, int64_t first, int64_t end)
{
  (void)worker;
  const struct loop *loop = data;
  for (int64_t index = first * loop->per_item;
       index < end * loop->per_item && index < loop->count; index++)
    loop->fn (loop->data, index);
}

void
ncx_pool_for (int64_t count, void (*fn) (void *data, int64_t index),
              void *data)
{
  struct loop loop = { fn, data, count, (count >> 30) + 1 };
  int64_t items = count > 0 ? (count - 1) / loop.per_item + 1 : 0;
  if (items > 1 && ncx_pool_acquire ())
    {
      ncx_pool_share (items, false, run_indices, &loop);
      ncx_pool_release ();
    }
  else
    run_indices (&loop, 0, 0, items);
}

__attribute__ ((constructor)) static void
share_long_sweeps (void)
{
  ncx_tables_for = ncx_pool_for;
}
