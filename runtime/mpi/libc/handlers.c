/* The program's signal handlers.  A handler must run on every rank at the same
   place, so that they stay alike and it can use fields and files.  The kernel
   is therefore given a catcher in its stead, which defers a signal from
   outside and calls the handler when the signal comes again, agreed on by all;
   see mpi/polls.c.  Faults come from the program itself, and are not
   caught. */

#include "mpi/libc/handlers.h"

#include "mpi/alone.h"
#include "mpi/libc/call.h"
#include "mpi/libc/process.h"
#include "mpi/libc/overdue.h"
#include "mpi/world/private.h"
#include "mpi/world/saving.h"
#include "mpi/world/isolation.h"
#include "mpi/polls.h"
#include "mpi/rescue.h"
#include "ncx-abi-signals.h"
#include "threads/handlers.h"

#include <errno.h>
#include <unistd.h>

/* What the program has asked for, wherever the kernel has the catcher.  */
static struct sigaction actions[NSIG];
static pid_t own_pid; /* A child of a fork is no rank.  */
static bool has_had_handler, defers_deaths;
static volatile unsigned run_count;
/* Has one of those runs been of a handler without SA_RESTART?  */
static volatile bool has_interrupted;
/* Has a handler without SA_RESTART been deferred during this blocking call? */
static volatile bool is_interrupted;

bool
ncx_handlers_run_together (void)
{
  return ncx_call_is_together () && !ncx_process_has_threads ();
}

unsigned
ncx_handlers_count (void)
{
  return run_count;
}

static bool
has_handler (const struct sigaction *action)
{
  return action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN;
}

static bool
ends_by_default (int number)
{
  return number != SIGCHLD && number != SIGCONT && number != SIGURG
         && number != SIGWINCH && number != SIGTSTP && number != SIGTTIN
         && number != SIGTTOU;
}

/* The signal is blocked until the catcher returns.  */

static void
die_of (int number)
{
  sigaction (number, &(struct sigaction){ .sa_handler = SIG_DFL }, NULL);
  raise (number);
}

static void
defer (const siginfo_t *info)
{
  ncx_signal_defer (info);
  if (ncx_signals_are_deferred ())
    ncx_overdue_watch (info->si_signo);
}

/* Should a signal from outside wait, so that it ends all ranks at one place?
   The two that come from a write end the program at that write.  */

static bool
may_defer_death (int number)
{
  return defers_deaths && ncx_saving_is_on () && !ncx_process_has_threads ()
         && number != SIGPIPE && number != SIGXFSZ;
}

/* End the job with a signal that all ranks have here.  */

static void
die_together (int number)
{
  if (!ncx_saving_is_on () || !ncx_handlers_run_together ())
    ncx_saving_have_all_write ();
  else if (ncx_rescue_meet (number, NULL, 0))
    ncx_saving_write_together ();
  die_of (number);
}

static void
take_default_action (int number, const siginfo_t *info, bool is_rank)
{
  if (!ends_by_default (number))
    return;
  if (!is_rank || ncx_signal_is_common (info))
    die_together (number);
  else if (may_defer_death (number))
    defer (info);
  else if (!ncx_signal_take_if_late (number))
    {
      ncx_saving_write_own ();
      die_of (number);
    }
}

bool
ncx_handlers_die_if_fatal (int number)
{
  if (has_handler (&actions[number]))
    return false;
  ncx_saving_have_all_write ();
  die_of (number);
  return true;
}

static void
run_handler (int number, siginfo_t *info, void *context)
{
  struct sigaction action = actions[number];

  if (action.sa_flags & SA_RESETHAND)
    actions[number].sa_handler = SIG_DFL;
  info->si_errno = 0;
  if (action.sa_flags & SA_SIGINFO)
    action.sa_sigaction (number, info, context);
  else
    action.sa_handler (number);
}

/* While the program has threads, nothing is spread and ranks cannot agree on a
   place.  The handler then runs as if it were one more thread, and rank 0's
   outcome is to count.  */

static void
run_handler_apart (int number, siginfo_t *info, void *context)
{
  ncx_alone_request ("a signal came while the program had threads");
  ncx_world_separate ();
  ncx_faults_in_handler++;
  run_handler (number, info, context);
  ncx_faults_in_handler--;
  ncx_world_rejoin ();
}

static void
catch_signal (int number, siginfo_t *info, void *context)
{
  bool is_rank = ncx_world.size > 1 && getpid () == own_pid;

  if (ncx_overdue_take_tick (info, context) || ncx_saving_take_request (info))
    return;
  if (!has_handler (&actions[number]))
    take_default_action (number, info, is_rank);
  else if (is_rank && ncx_process_has_threads ())
    run_handler_apart (number, info, context);
  else if (is_rank && !ncx_signal_is_common (info))
    {
      is_interrupted |= !(actions[number].sa_flags & SA_RESTART);
      defer (info);
    }
  else
    {
      ncx_overdue_forget ();
      run_count += ncx_world_in_step ();
      has_interrupted |= !(actions[number].sa_flags & SA_RESTART);
      run_handler (number, info, context);
    }
}

/* The handler may use MPI, for which the program's signal stack is too small.
 */

static int
install_catcher (int number, const struct sigaction *action)
{
  struct sigaction catcher = *action;

  catcher.sa_sigaction = catch_signal;
  catcher.sa_flags
      = (action->sa_flags & ~(SA_RESETHAND | SA_ONSTACK)) | SA_SIGINFO;
  if (!has_handler (action))
    catcher.sa_flags |= SA_RESTART;
  own_pid = getpid ();
  actions[number] = *action;
  return sigaction (number, &catcher, NULL);
}

/* Give the catcher RESTART wherever the program asked for SA_RESTART, and
   for ticks.  */

static void
set_restart (int restart)
{
  struct sigaction catcher;

  for (int number = 1; number < NSIG; number++)
    if ((has_handler (&actions[number]) ? actions[number].sa_flags & SA_RESTART
                                        : number == NCX_TICK)
        && sigaction (number, NULL, &catcher) == 0
        && catcher.sa_sigaction == catch_signal)
      {
        catcher.sa_flags = (catcher.sa_flags & ~SA_RESTART) | restart;
        sigaction (number, &catcher, NULL);
      }
}

static bool
defers_handlers (void)
{
  return ncx_signals_are_handled && ncx_handlers_run_together ();
}

/* A signal that came before the call is taken first, but not twice in a row: a
   fast timer would keep the call from ever being made.  */

bool
ncx_handlers_begin_blocking (void)
{
  static bool was_put_off;

  if (!defers_handlers ())
    return true;
  is_interrupted = false;
  set_restart (0);
  ncx_overdue_begin_blocking ();
  was_put_off = !was_put_off && ncx_signals_are_deferred ();
  if (was_put_off)
    errno = EINTR;
  return !was_put_off;
}

int64_t
ncx_handlers_end_blocking (int64_t result)
{
  if (!defers_handlers ())
    return result;
  bool has_ticked = ncx_overdue_end_blocking ();
  set_restart (SA_RESTART);
  if (ncx_call_has_failed (result, EINTR) && !is_interrupted)
    errno = has_ticked ? NCX_ETICK : ERESTART;
  return result;
}

void
ncx_handlers_run_after_failure (void)
{
  has_interrupted = false;
  ncx_signals_settle ();
  if (errno == NCX_ETICK)
    errno = has_interrupted ? EINTR : ERESTART;
}

__attribute__ ((constructor (NCX_WORLD_PRIORITY + 1))) static void
catch_ticks (void)
{
  struct sigaction action;

  if (ncx_world.size > 1 && sigaction (NCX_TICK, NULL, &action) == 0
      && install_catcher (NCX_TICK, &action) == 0)
    ncx_overdue_start ();
}

void
ncx_handlers_catch_deaths (void)
{
  for (int number = 1; number < NSIG; number++)
    {
      struct sigaction action;
      if (!ncx_signal_is_fault (number) && ends_by_default (number)
          && sigaction (number, NULL, &action) == 0
          && action.sa_handler == SIG_DFL)
        install_catcher (number, &action);
    }
  ncx_signals_settle ();
}

static void
switch_polls (void)
{
  ncx_signals_are_handled = has_had_handler || defers_deaths;
  ncx_overdue_expect_signals (ncx_signals_are_handled);
}

void
ncx_handlers_defer_deaths (bool defers)
{
  if (defers == defers_deaths)
    return;
  defers_deaths = defers;
  if (!defers)
    ncx_signals_settle ();
  switch_polls ();
}

/* The catcher stays for the default action too: a late copy of a signal must
   not end a rank while the others write their checkpoint.  Nothing can come
   between settling and changing the action, and no rank goes on to announce
   that it is ready before all are.  */

static int
change_together (int number, const struct sigaction *action)
{
  bool is_caught
      = has_handler (action) || number == NCX_TICK
        || (action->sa_handler == SIG_DFL && ends_by_default (number));

  if (ncx_signals_are_handled)
    ncx_signals_settle ();
  ncx_overdue_forget ();

  int outcome = is_caught ? install_catcher (number, action)
                          : sigaction (number, action, NULL);
  if (outcome == 0 && has_handler (action))
    {
      has_had_handler = true;
      switch_polls ();
    }
  ncx_signals_settle ();
  return outcome;
}

NCX_WRAPPER (int, sigaction,
             (int number, const struct sigaction *action,
              struct sigaction *old))
{
  struct sigaction present;

  if (sigaction (number, NULL, &present) != 0)
    return -1;
  if (present.sa_sigaction == catch_signal)
    present = actions[number];
  else if (ncx_faults_are_reported_by (present.sa_handler))
    present = (struct sigaction){ .sa_handler = SIG_DFL };

  if (action)
    ncx_handlers_expect ();

  int outcome = !action ? 0
                : ncx_handlers_run_together () && !ncx_signal_is_fault (number)
                    ? change_together (number, action)
                    : sigaction (number, action, NULL);
  if (outcome == 0 && old)
    *old = present;
  return outcome;
}

static sighandler_t
set_handler (int number, sighandler_t handler, int flags)
{
  struct sigaction action = { .sa_handler = handler, .sa_flags = flags }, old;

  return wrap_sigaction (number, &action, &old) == 0 ? old.sa_handler
                                                     : SIG_ERR;
}

NCX_WRAPPER (sighandler_t, signal, (int number, sighandler_t handler))
{
  return set_handler (number, handler, SA_RESTART);
}

/* What signal is under -std=c11.  */

NCX_WRAPPER (sighandler_t, __sysv_signal, (int number, sighandler_t handler))
{
  return set_handler (number, handler, (int)(SA_RESETHAND | SA_NODEFER));
}

NCX_WRAPPER_ALIAS (bsd_signal, signal);
NCX_WRAPPER_ALIAS (sysv_signal, __sysv_signal);
