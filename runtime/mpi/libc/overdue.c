/* Three timers, of which the first two may start a rescue (mpi/rescue.c):

     overdue  While rank 0 has a deferred signal, that is sent again.  If the
              program takes no step for long, rank 0 goes on alone and runs the
              handler, or ends the job if there is none.
     busy     The other ranks tick as they use the processor.  One that
              takes no step joins a rescue, or starts one if its neighbour
              got through the same code far sooner.
     wall     They also tick while they are blocked, if signals may be
              deferred.  Rank 0 then ticks during its shared calls that block.

   A tick calls MPI only if it has interrupted the program's own work, at a
   place where that holds no lock which MPI may need.  */

#include "mpi/libc/overdue.h"

#include <errno.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "mpi/array.h"
#include "mpi/libc/call.h"
#include "mpi/libc/handlers.h"
#include "mpi/libc/process.h"
#include "mpi/pending.h"
#include "mpi/rescue.h"
#include "mpi/world/private.h"
#include "mpi/polls.h"
#include "profile/sampler.h"
#include "threads/jumps.h"

enum
{
  TICKS_PER_SECOND = 4,
  PERIOD = 1000000000 / TICKS_PER_SECOND, /* Nanoseconds.  */
  /* Well within the time that a batch system leaves after SIGTERM.  */
  OVERDUE_TICKS = 4 * TICKS_PER_SECOND,
  /* A thread that uses so little of a period is blocked in the kernel.  */
  IDLE_TIME = PERIOD / 200
};

struct ticker
{
  atomic_bool exists;
  int timer;
  uint64_t steps;   /* Their hash at the last tick.  */
  int64_t cpu_time; /* The thread's, likewise.  */
  int quiet_ticks;  /* Since the last step.  */
};

static struct ticker overdue, busy, wall;
static volatile bool has_ticked;

static void
set_period (const struct ticker *ticker, long period)
{
  struct itimerspec ticks = { { 0, period }, { 0, period } };

  if (ticker->exists)
    syscall (SYS_timer_settime, ticker->timer, 0, &ticks, NULL);
}

/* glibc's timer_create may not be called from a handler, and before 2.34 is in
   another library.  */

static void
start_ticker (struct ticker *ticker, clockid_t clock, int number, long period)
{
  struct sigevent event = { .sigev_notify = SIGEV_THREAD_ID,
                            .sigev_signo = number,
                            .sigev_value.sival_ptr = ticker };
  int error = errno;

  if (atomic_exchange (&ticker->exists, true))
    return;
  event._sigev_un._tid = getpid ();
  ticker->quiet_ticks = 0;
  ticker->exists
      = syscall (SYS_timer_create, clock, &event, &ticker->timer) == 0;
  set_period (ticker, period);
  errno = error;
}

void
ncx_overdue_watch (int number)
{
  if (ncx_world.rank == 0)
    start_ticker (&overdue, CLOCK_MONOTONIC, number, PERIOD);
}

void
ncx_overdue_forget (void)
{
  if (atomic_exchange (&overdue.exists, false))
    syscall (SYS_timer_delete, overdue.timer);
}

void
ncx_overdue_start (void)
{
  if (ncx_world.rank != 0)
    start_ticker (&busy, CLOCK_THREAD_CPUTIME_ID, NCX_TICK, PERIOD);
}

void
ncx_overdue_expect_signals (bool expects)
{
  start_ticker (&wall, CLOCK_MONOTONIC, NCX_TICK, 0);
  set_period (&wall, expects && ncx_world.rank != 0 ? PERIOD : 0);
}

void
ncx_overdue_begin_blocking (void)
{
  has_ticked = false;
  if (ncx_world.rank == 0)
    set_period (&wall, PERIOD);
}

bool
ncx_overdue_end_blocking (void)
{
  int error = errno;

  if (ncx_world.rank == 0)
    set_period (&wall, 0);
  errno = error;
  return has_ticked;
}

static bool
runs_users_code (void)
{
  return ncx_world.size > 1 && (ncx_world_in_step () || ncx_once_is_running ())
         && ncx_own_depth == 0 && ncx_activity == NCX_AS_WRITTEN
         && !ncx_rescue_point && !ncx_world_is_waiting
         && !ncx_rescue_has_begun ();
}

/* Count a tick of TICKER, and say whether MPI may be called from it after so
   many QUIET ticks without a step.  */

static bool
count_tick (struct ticker *ticker, int quiet, const void *context)
{
  struct timespec now;

  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &now);

  int64_t cpu_time = now.tv_sec * INT64_C (1000000000) + now.tv_nsec;
  bool is_blocked = cpu_time - ticker->cpu_time < IDLE_TIME;

  ticker->quiet_ticks
      = ticker->steps == ncx_steps_hash () ? ticker->quiet_ticks + 1 : 0;
  ticker->steps = ncx_steps_hash ();
  ticker->cpu_time = cpu_time;
  return ticker->quiet_ticks >= quiet && context && runs_users_code ()
         && (is_blocked || !ncx_may_hold_lock (context));
}

static bool
has_all_data (void)
{
  for (const struct ncx_array *array = ncx_arrays; array; array = array->next)
    if (array->stale.count > 0)
      return false;
  return !ncx_pending_has_nests () && !ncx_graph_is_divided ();
}

/* In a shared call, the other ranks are waiting for rank 0.  Elsewhere they
   may have gone ahead, and changed data that it would need.  */

static void
take_overdue_tick (int number, const void *context)
{
  if (count_tick (&overdue, OVERDUE_TICKS, context) && overdue.exists
      && !ncx_handlers_die_if_fatal (number)
      && ((ncx_world_in_step () && ncx_call_is_under_way ())
          || has_all_data ()))
    NCX_RESCUABLE (ncx_rescue_begin (
        "a signal's handler has waited too long for a call"));
  if (ncx_world.size == 1)
    ncx_signals_release ();
}

static void
take_other_tick (struct ticker *ticker, const void *context)
{
  has_ticked = true;
  if (ncx_world.rank != 0 && count_tick (ticker, TICKS_PER_SECOND, context))
    NCX_RESCUABLE (ncx_steps_answer (); if (ticker == &busy)
                       ncx_steps_compare_pace ((double)busy.quiet_ticks
                                               / TICKS_PER_SECOND));
}

bool
ncx_overdue_take_tick (const siginfo_t *info, const void *context)
{
  struct ticker *ticker
      = info->si_code == SI_TIMER ? info->si_value.sival_ptr : NULL;
  int error = errno;

  if (ticker == &overdue)
    take_overdue_tick (info->si_signo, context);
  else if (ticker == &busy || ticker == &wall)
    take_other_tick (ticker, context);
  else
    return false;
  errno = error;
  return true;
}
