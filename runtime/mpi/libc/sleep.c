/* Timers, and waiting for time to pass or for a signal.  Ranks that sleep wake
   every few milliseconds to settle signals, so that a handler ends the sleep
   on all of them or on none.  Rank 0's clock counts.  */

#include "core/range.h"
#include "mpi/libc/call.h"
#include "mpi/libc/handlers.h"
#include "mpi/libc/overdue.h"
#include "mpi/world/collective.h"
#include "mpi/world/saving.h"
#include "mpi/polls.h"
#include "ncx-abi-signals.h"
#include "profile/profile.h"

#include <errno.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

/* In nanoseconds.  */
static const int64_t second = 1000000000, longest_nap = 10000000,
                     forever = INT64_MAX / 2;

static bool
may_be_interrupted (void)
{
  return ncx_signals_are_handled && ncx_handlers_run_together ();
}

static bool
is_valid (const struct timespec *time)
{
  return time->tv_sec >= 0 && time->tv_nsec >= 0 && time->tv_nsec < second;
}

static int64_t
nanoseconds (const struct timespec *time)
{
  return time->tv_sec < forever / second
             ? time->tv_sec * second + time->tv_nsec
             : forever;
}

static struct timespec
timespec_of (int64_t length)
{
  return (struct timespec){ length / second, length % second };
}

/* Nap, but not past DEADLINE, and settle signals.  Return the time left.  */

static int64_t
nap (int64_t deadline)
{
  struct timespec length = timespec_of (
      ncx_max (0, ncx_min (deadline - ncx_clock (), longest_nap)));

  ncx_saving_catch_up ();
  nanosleep (&length, NULL);
  ncx_signals_settle ();
  return ncx_call_share ("sleep", ncx_max (0, deadline - ncx_clock ()), NULL,
                         0);
}

/* Sleep for LENGTH, or until ranks have run more than HANDLED handlers. Return
   the time left, with errno set if there is some.  */

static int64_t
sleep_together (int64_t length, unsigned handled)
{
  int64_t deadline = ncx_clock () + length;
  int error = errno;

  while (handled == ncx_handlers_count () && (length = nap (deadline)) > 0)
    ;
  errno = length > 0 ? EINTR : error;
  return length;
}

NCX_WRAPPER (int, nanosleep,
             (const struct timespec *length, struct timespec *rest))
{
  if (!may_be_interrupted () || !is_valid (length))
    return nanosleep (length, rest);

  int64_t left = sleep_together (nanoseconds (length), ncx_handlers_count ());
  if (left > 0 && rest)
    *rest = timespec_of (left);
  return left > 0 ? -1 : 0;
}

NCX_WRAPPER (int, clock_nanosleep,
             (clockid_t clock, int flags, const struct timespec *time,
              struct timespec *rest))
{
  struct timespec now;

  if (!may_be_interrupted () || !is_valid (time)
      || clock_gettime (clock, &now) != 0)
    return clock_nanosleep (clock, flags, time, rest);
  if (!(flags & TIMER_ABSTIME))
    return wrap_nanosleep (time, rest) ? EINTR : 0;
  return sleep_together (nanoseconds (time) - nanoseconds (&now),
                         ncx_handlers_count ())
             ? EINTR
             : 0;
}

NCX_WRAPPER (int, usleep, (useconds_t microseconds))
{
  struct timespec length = timespec_of (microseconds * INT64_C (1000));

  return wrap_nanosleep (&length, NULL);
}

NCX_WRAPPER (unsigned, sleep, (unsigned seconds))
{
  struct timespec length = { .tv_sec = seconds };

  return wrap_nanosleep (&length, &length) ? (unsigned)length.tv_sec : 0;
}

NCX_WRAPPER (int, pause, (void))
{
  if (!may_be_interrupted ())
    return pause ();
  sleep_together (forever, ncx_handlers_count ());
  return -1;
}

NCX_WRAPPER (int, sigsuspend, (const sigset_t *mask))
{
  unsigned handled = ncx_handlers_count ();
  sigset_t users_mask;

  if (!may_be_interrupted ())
    return sigsuspend (mask);
  pthread_sigmask (SIG_SETMASK, mask, &users_mask);
  sleep_together (forever, handled);
  pthread_sigmask (SIG_SETMASK, &users_mask, NULL);
  return -1;
}

/* Take a pending signal of SET that all ranks have, or return 0.  Any other is
   deferred, and so comes back to all.  */

static int
take_common (const sigset_t *set, siginfo_t *info)
{
  while (sigtimedwait (set, info, &(struct timespec){ 0 }) > 0)
    if (ncx_signal_is_common (info))
      return info->si_signo;
    else if (!ncx_overdue_take_tick (info, NULL))
      ncx_signal_defer (info);
  return 0;
}

NCX_WRAPPER (int, sigtimedwait,
             (const sigset_t *set, siginfo_t *info,
              const struct timespec *limit))
{
  if (!ncx_handlers_run_together () || (limit && !is_valid (limit)))
    return sigtimedwait (set, info, limit);

  int64_t deadline = ncx_clock () + (limit ? nanoseconds (limit) : forever);
  unsigned handled = ncx_handlers_count ();
  int error = errno;
  siginfo_t taken;

  for (bool is_over = false; !take_common (set, &taken);
       is_over = nap (deadline) == 0)
    if (is_over || handled != ncx_handlers_count ())
      {
        errno = is_over ? EAGAIN : EINTR;
        return -1;
      }
  taken.si_errno = 0;
  if (info)
    *info = taken;
  errno = error;
  return taken.si_signo;
}

NCX_WRAPPER (int, sigwaitinfo, (const sigset_t *set, siginfo_t *info))
{
  return wrap_sigtimedwait (set, info, NULL);
}

NCX_WRAPPER (int, sigwait, (const sigset_t *set, int *number))
{
  int taken = (int)TEMP_FAILURE_RETRY (wrap_sigwaitinfo (set, NULL));

  if (taken < 0)
    return errno;
  *number = taken;
  return 0;
}

static void
fold_sets (const void *context, void *into, const void *later)
{
  (void)context;
  sigorset (into, into, later);
}

NCX_WRAPPER (int, sigpending, (sigset_t * set))
{
  int outcome = sigpending (set);

  if (outcome == 0 && ncx_handlers_run_together ())
    {
      ncx_call_step ("sigpending", 0);
      ncx_message_blame_line (NULL);
      ncx_collective_reduce (set, sizeof *set, fold_sets, NULL);
    }
  return outcome;
}

/* Finish NAME, a call that sets a timer.  The handler of a signal that the old
   setting has sent must not run after it.  */

static int64_t
share_timer (const char *name, int64_t result, struct itimerval *old)
{
  if (may_be_interrupted ())
    ncx_signals_settle ();
  return ncx_call_share (name, result, old, sizeof *old);
}

NCX_WRAPPER (unsigned, alarm, (unsigned seconds))
{
  return (unsigned)share_timer ("alarm", alarm (seconds), NULL);
}

NCX_WRAPPER (useconds_t, ualarm, (useconds_t first, useconds_t interval))
{
  return (useconds_t)share_timer ("ualarm", ualarm (first, interval), NULL);
}

NCX_WRAPPER (int, setitimer,
             (int which, const struct itimerval *setting,
              struct itimerval *old))
{
  return (int)share_timer ("setitimer", setitimer (which, setting, old), old);
}

NCX_WRAPPER (int, getitimer, (int which, struct itimerval *setting))
{
  return (int)ncx_call_share ("getitimer", getitimer (which, setting), setting,
                              sizeof *setting);
}
