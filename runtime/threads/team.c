/* The pool's worker threads: starting and stopping them, and how they wait for
   work.  An idle worker spins, then yields, and then sleeps on a futex.

   The workers are one long-lived libgomp team, so OMP_PLACES, OMP_PROC_BIND
   and OMP_STACKSIZE apply to them.  A thread of our own hosts that team.  The
   user's thread is not a member: it never meets libgomp's barriers, which wait
   for every thread however late, and its own OpenMP regions are
   unaffected.  */

#include "threads/team.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "profile/profile.h"
#include "core/census.h"
#include "core/fatal.h"
#include "core/allocator.h"
#include "threads/jumps.h"

/* In nanoseconds.  Sleeping and being woken costs about 50 us.  */
enum
{
  WORKER_SPIN = 10000,
  WORKER_YIELD = 300000,
  CALLER_SPIN = 100000
};

/* In bytes.  All stacks together take at most one STACK_SHAREth of what is
   left under `ulimit -v'.  */
enum
{
  LEAST_STACK = 8 << 20,
  USUAL_STACK = 16 << 20,
  LARGEST_STACK = 1 << 30,
  STACK_SHARE = 8
};

/* How far the present work is.  */
enum
{
  FINISHED,
  BEGUN,
  CALLER_ASLEEP
};

static struct
{
  _Alignas(64) _Atomic uint32_t epoch; /* Changes when there is news.  */
  _Atomic uint32_t dismissed;
  atomic_bool sleepers, is_abandoned;
  void (*body) (int worker);
  pthread_t caller;

  _Alignas(64) _Atomic uint32_t progress;

  _Alignas(64) bool started;
  int size;
  size_t stack_size;
  pthread_t host;
  _Atomic uint32_t is_up;
  struct ncx_seat *_Atomic *seats; /* By worker; NULL until it arrives.  */
} team;

atomic_int ncx_own_threads;

static void
sleep_while (_Atomic uint32_t *word, uint32_t value)
{
  syscall (SYS_futex, word, FUTEX_WAIT_PRIVATE, value, NULL, NULL, 0);
}

static void
wake_all (_Atomic uint32_t *word)
{
  syscall (SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
}

/* Watch WORD for a moment.  Does it still hold VALUE?  */

static bool
stays (_Atomic uint32_t *word, uint32_t value)
{
  for (int k = 0; k < 16; k++)
    {
      if (atomic_load_explicit (word, memory_order_acquire) != value)
        return false;
#ifdef __x86_64__
      __builtin_ia32_pause ();
#endif
    }
  return true;
}

/* Wait until the epoch is no longer SEEN.  Yielding leaves the core to whoever
   else wants it, the caller perhaps.  */

static void
await_news (uint32_t seen)
{
  int64_t start = ncx_clock ();
  while (stays (&team.epoch, seen))
    {
      int64_t waited = ncx_clock () - start;
      if (waited > WORKER_YIELD)
        {
          team.sleepers = true;
          sleep_while (&team.epoch, seen);
        }
      else if (waited > WORKER_SPIN)
        sched_yield ();
    }
}

/* Tell the workers that there is news, and wake any that sleep.  */

void
ncx_team_announce (void)
{
  team.epoch++;
  if (team.sleepers && atomic_exchange (&team.sleepers, false))
    wake_all (&team.epoch);
}

/* Run the body as WORKER.  Either it sees that the work is abandoned, or
   ncx_team_abandon sees it at work.  */

static void
join_in (int worker, struct ncx_seat *seat)
{
  seat->is_working = true;
  atomic_thread_fence (memory_order_seq_cst);
  if (!team.is_abandoned)
    team.body (worker);
  seat->is_working = false;
}

/* A worker's life, until the team is dismissed.  One that is evicted (jumps.h)
   comes back to the saved context.  */

static void
serve (int worker)
{
  struct ncx_seat seat = { .caller = &team.caller };
  ncx_seat_take (&seat);
  team.seats[worker] = &seat;
  getcontext (&seat.way_out);
  seat.is_working = false;
  for (;;)
    {
      uint32_t seen = team.epoch;
      if (team.dismissed)
        return;
      join_in (worker, &seat);
      await_news (seen);
    }
}

/* Would the team's stacks leave the program most of the address space that it
   may still take?  */

static bool
stacks_fit (void)
{
  size_t size = (team.size + 1) * team.stack_size * STACK_SHARE;
  void *room = mmap (NULL, size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return room != MAP_FAILED && munmap (room, size) == 0;
}

/* A kernel may use as much stack on a worker as on the main thread.  Under a
   limit on address space the stacks shrink, and then the team does.  */

static void
choose_sizes (int threads)
{
  struct rlimit limit = { 0 };
  getrlimit (RLIMIT_STACK, &limit);
  team.stack_size = limit.rlim_cur < USUAL_STACK     ? USUAL_STACK
                    : limit.rlim_cur > LARGEST_STACK ? LARGEST_STACK
                                                     : limit.rlim_cur;
  team.size = threads;
  while (team.size > 1 && !stacks_fit ())
    if (team.stack_size / 2 >= LEAST_STACK)
      team.stack_size = team.stack_size / 2;
    else
      team.size--;
}

/* Without OMP_STACKSIZE libgomp takes the process's default stack size.
   Return the old one.  */

static size_t
exchange_default_stack (size_t size)
{
  pthread_attr_t attributes;
  size_t old = size;
  if (pthread_getattr_default_np (&attributes) != 0)
    return old;
  pthread_attr_getstacksize (&attributes, &old);
  pthread_attr_setstacksize (&attributes, size);
  pthread_setattr_default_np (&attributes);
  pthread_attr_destroy (&attributes);
  return old;
}

/* While it waits for its team to start, the host spins for milliseconds, on
   the one core that the last worker could have.  libgomp does not spin once it
   has more threads than cores, so ask for one to spare.  Bound workers have
   their places.  */

static int
members_to_start (void)
{
  return team.size
         + (team.size == omp_get_num_procs ()
            && omp_get_proc_bind () == omp_proc_bind_false);
}

/* The host stands in for the user's thread as member 0, and only sleeps.  */

static void *
host (void *unused)
{
  size_t users_stack = exchange_default_stack (team.stack_size);
  omp_set_dynamic (false);
#pragma omp parallel num_threads(members_to_start())
  if (omp_get_thread_num () > 0 && omp_get_thread_num () < team.size)
    serve (omp_get_thread_num ());
  else
    {
      if (omp_get_thread_num () == 0)
        {
          exchange_default_stack (users_stack);
          ncx_own_threads += omp_get_num_threads ();
          team.is_up = true;
          wake_all (&team.is_up);
        }
      while (!team.dismissed)
        sleep_while (&team.dismissed, 0);
      if (omp_get_thread_num () == 0)
        ncx_own_threads -= omp_get_num_threads ();
    }
  return unused;
}

/* Signals sent to the process are for the user's threads.  */

static void
block_signals (sigset_t *old)
{
  static const int faults[]
      = { SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGPROF };
  sigset_t blocked;
  sigfillset (&blocked);
  for (size_t k = 0; k < sizeof faults / sizeof *faults; k++)
    sigdelset (&blocked, faults[k]);
  pthread_sigmask (SIG_BLOCK, &blocked, old);
}

static bool
start_host (void)
{
  pthread_attr_t attributes;
  sigset_t users_mask;
  pthread_attr_init (&attributes);
  pthread_attr_setstacksize (&attributes, team.stack_size);
  block_signals (&users_mask);
  bool is_started = pthread_create (&team.host, &attributes, host, NULL) == 0;
  pthread_sigmask (SIG_SETMASK, &users_mask, NULL);
  pthread_attr_destroy (&attributes);
  return is_started;
}

static void
await_start (void)
{
  while (team.started && !team.is_up)
    sleep_while (&team.is_up, false);
}

bool
ncx_team_has_company (void)
{
  await_start ();
  return ncx_census_take () != 1 + ncx_own_threads;
}

/* Starting threads calls malloc, so the program must not if it has its own. */

void
ncx_team_start (int size, void (*body) (int worker))
{
  if (team.started || team.size == 1)
    return;
  int error = errno;
  if (!team.seats)
    team.seats = ncx_allocate (size, sizeof *team.seats);
  for (int k = 0; k < size; k++)
    team.seats[k] = NULL;
  choose_sizes (size);
  team.body = body;
  team.dismissed = team.is_up = false;
  team.is_abandoned = false;
  team.started = team.size > 1 && start_host ();
  if (ncx_allocator_is_programs ())
    await_start ();
  errno = error;
}

void
ncx_team_stop (void)
{
  if (!team.started)
    return;
  team.dismissed = true;
  wake_all (&team.dismissed);
  ncx_team_announce ();
  pthread_join (team.host, NULL);
  team.started = false;
}

void
ncx_team_forget (void)
{
  team.started = false;
  ncx_own_threads = 0;
}

void
ncx_team_begin (void)
{
  team.caller = pthread_self ();
  atomic_store_explicit (&team.progress, BEGUN, memory_order_relaxed);
}

void
ncx_team_finish (void)
{
  if (atomic_exchange (&team.progress, FINISHED) == CALLER_ASLEEP)
    wake_all (&team.progress);
}

void
ncx_team_await (void)
{
  int64_t start = team.progress == FINISHED ? 0 : ncx_clock ();
  for (uint32_t seen; (seen = team.progress) != FINISHED;)
    if (stays (&team.progress, seen) && ncx_clock () - start > CALLER_SPIN
        && atomic_compare_exchange_strong (&team.progress, &seen,
                                           CALLER_ASLEEP))
      sleep_while (&team.progress, CALLER_ASLEEP);
}

/* Have all that are at work stopped?  */

static bool
stop_workers (void)
{
  bool all = true;
  for (int k = 1; k < team.size; k++)
    if (team.seats[k] && !ncx_seat_stop (team.seats[k]))
      all &= !team.seats[k]->is_working;
  return all;
}

/* New workers will have none of the state that these were left in.  */

void
ncx_team_abandon (void)
{
  team.is_abandoned = true;
  while (!stop_workers ())
    continue;
  ncx_seats_vacate ();
  ncx_team_stop ();
  ncx_evictions_end ();
}
