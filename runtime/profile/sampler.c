/* A thread that wakes every few milliseconds, and charges the time since to
   what the main thread is doing.  The user's loops may be far too brief to
   read a clock in, so they only store their name in ncx_current_loop.  Unlike
   a timer's signal, a thread interrupts none of the program's system calls. */

#include "profile/sampler.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>

#include "ncx-abi-launch.h"
#include "core/census.h"
#include "profile/profile.h"

/* Waking takes a core from the program for a moment, so the period grows with
   the run.  In nanoseconds.  */
enum
{
  LEAST_PERIOD = 1000000,
  LONGEST_PERIOD = 10000000,
  PERIOD_GROWTH = 50000
};

__thread const struct ncx_loop_name *volatile ncx_current_loop;
_Thread_local volatile enum ncx_activity ncx_activity;

/* The watched thread's copies of those two.  */
static const struct ncx_loop_name *volatile *watched_loop;
static volatile enum ncx_activity *watched_activity;

static pthread_t sampler;
static atomic_bool is_running;
static _Atomic int64_t parallel_time;

static void
charge (int64_t elapsed)
{
  const struct ncx_loop_name *loop = *watched_loop;
  enum ncx_activity activity = *watched_activity;
  if (activity == NCX_IN_PARALLEL)
    parallel_time += elapsed;
  else if (activity == NCX_AS_WRITTEN && loop)
    ncx_profile_count (ncx_profile_line ((const char *)(loop + 1), loop->line),
                       NCX_COUNT_SEQUENTIAL, elapsed);
}

static void *
sample (void *unused)
{
  long period = LEAST_PERIOD;
  for (int64_t last = ncx_clock (), now; is_running; last = now)
    {
      nanosleep (&(struct timespec){ .tv_nsec = period }, NULL);
      period += period < LONGEST_PERIOD ? PERIOD_GROWTH : 0;
      now = ncx_clock ();
      charge (now - last);
    }
  return unused;
}

static void
stop (void *unused)
{
  (void)unused;
  if (atomic_exchange (&is_running, false))
    {
      ncx_own_threads--;
      pthread_join (sampler, NULL);
    }
}

static void
forget_after_fork (void)
{
  is_running = false;
}

/* The sampler must not outlive this library, nor the watched thread: it would
   keep the process alive after the last pthread_exit.  */

static pthread_key_t watched_key;

static __attribute__ ((destructor (102))) void
stop_at_unloading (void)
{
  if (is_running)
    pthread_key_delete (watched_key);
  stop (NULL);
}

void
ncx_sampler_start (void)
{
  if (pthread_key_create (&watched_key, stop) != 0)
    return;
  pthread_setspecific (watched_key, &sampler);
  pthread_atfork (NULL, NULL, forget_after_fork);
  watched_loop = &ncx_current_loop;
  watched_activity = &ncx_activity;

  sigset_t all, users_mask;
  sigfillset (&all);
  pthread_sigmask (SIG_SETMASK, &all, &users_mask);
  is_running = true;
  if (pthread_create (&sampler, NULL, sample, NULL) != 0)
    is_running = false;
  ncx_own_threads += is_running;
  pthread_sigmask (SIG_SETMASK, &users_mask, NULL);
}

int64_t
ncx_sampler_parallel_time (void)
{
  return parallel_time;
}
