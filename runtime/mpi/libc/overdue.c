/* While rank 0 has a deferred signal, a timer sends it that signal again at
   intervals.  If the program has taken no step between two ticks, rank 0 goes
   on alone and runs the handler.

   In a shared call it is then blocked in the kernel, and the other ranks are
   waiting for it, so it can use MPI for a rescue.  Elsewhere they are probably
   stuck as it is, and it leaves without a word, provided it has all data.  */

#include "mpi/libc/overdue.h"

#include <errno.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "core/unhooked.h"
#include "mpi/alone.h"
#include "mpi/array.h"
#include "mpi/libc/call.h"
#include "mpi/libc/process.h"
#include "mpi/pending.h"
#include "mpi/rescue.h"
#include "mpi/world/private.h"
#include "mpi/polls.h"
#include "profile/sampler.h"

/* Well within the time that a batch system leaves after SIGTERM.  */
enum
{
  TICK_SECONDS = 4
};

static atomic_bool is_watching;
static int timer;
static uint64_t last_steps;

/* glibc's timer_create may not be called from a handler, and before 2.34 is in
   another library.  */

void
ncx_overdue_watch (int number)
{
  struct sigevent event = { .sigev_notify = SIGEV_THREAD_ID,
                            .sigev_signo = number,
                            .sigev_value.sival_ptr = &timer };
  struct itimerspec ticks = { { TICK_SECONDS, 0 }, { TICK_SECONDS, 0 } };
  int error = errno;

  if (ncx_world.rank != 0 || atomic_exchange (&is_watching, true))
    return;
  event._sigev_un._tid = getpid ();
  last_steps = ncx_steps_hash ();
  is_watching
      = syscall (SYS_timer_create, CLOCK_MONOTONIC, &event, &timer) == 0
        && syscall (SYS_timer_settime, timer, 0, &ticks, NULL) == 0;
  errno = error;
}

void
ncx_overdue_forget (void)
{
  if (atomic_exchange (&is_watching, false))
    syscall (SYS_timer_delete, timer);
}

static bool
runs_users_code (void)
{
  return (ncx_world_in_step () || ncx_once_is_running ()) && ncx_own_depth == 0
         && ncx_activity == NCX_AS_WRITTEN && !ncx_rescue_point
         && !ncx_world_is_waiting;
}

static bool
has_all_data (void)
{
  for (const struct ncx_array *array = ncx_arrays; array; array = array->next)
    if (array->stale.count > 0)
      return false;
  return !ncx_pending_has_nests () && !ncx_graph_loop_has_layout ()
         && !ncx_world_at_end;
}

static void
leave_job (void)
{
  static const char why[]
      = "a signal's handler has waited too long for a call";

  if (ncx_world_in_step () && ncx_call_is_under_way () && !ncx_world_at_end
      && !ncx_graph_loop_has_layout ())
    NCX_RESCUABLE (ncx_rescue_begin (why));
  else if (has_all_data ())
    ncx_alone_desert (why);
}

bool
ncx_overdue_take_tick (const siginfo_t *info)
{
  if (info->si_code != SI_TIMER || info->si_value.sival_ptr != &timer)
    return false;
  if (is_watching && ncx_world.size > 1 && last_steps == ncx_steps_hash ()
      && runs_users_code ())
    leave_job ();
  if (ncx_world.size == 1)
    {
      ncx_overdue_forget ();
      ncx_signals_release ();
    }
  last_steps = ncx_steps_hash ();
  return true;
}
