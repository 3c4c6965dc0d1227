/* Holding the program's signals back while its arrays are out of date;
   handlers.h says why.  The installed handlers are found with sigaction, and
   their signals are blocked on the calling thread.  A handler is near an
   address if both are in the same executable or shared library, which makes it
   the program's own.  */

#include "threads/handlers.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>

#include "core/module.h"
#include "profile/profile.h"
#include "threads/jump-targets.h"

enum
{
  POLL_PERIOD = 1000000 /* Nanoseconds.  */
};

static _Thread_local struct
{
  int depth;
  bool is_any;
  sigset_t signals;
  int64_t next_poll;
} held;

/* The handler of the signal NUMBER, or NULL.  The C library refuses some.  */

static const void *
handler_of (int number)
{
  struct sigaction action = { .sa_handler = SIG_DFL };
  int error = errno;
  sigaction (number, NULL, &action);
  errno = error;
  return action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN
             ? action.sa_handler
             : NULL;
}

static bool
is_near (const void *handler, const void *address)
{
  return handler && address
         && ncx_module_of (handler) == ncx_module_of (address);
}

static bool
is_fault (int number)
{
  return number == SIGFPE || number == SIGSEGV || number == SIGBUS
         || number == SIGILL || number == SIGTRAP || number == SIGSYS
         || number == SIGABRT;
}

bool
ncx_fault_handlers_are_near (const void *address)
{
  for (int number = 1; number < NSIG; number++)
    if (is_fault (number) && is_near (handler_of (number), address))
      return true;
  return false;
}

bool ncx_handlers_are_deferred;
static atomic_bool may_have_handlers;

void
ncx_handlers_expect (void)
{
  may_have_handlers = true;
}

/* The runtime's own handlers of faults stay within it.  Its others stand in
   for the program's.  */

static enum ncx_jumping_handlers
kind_of (int number)
{
  const void *handler = ncx_handlers_are_deferred && !is_fault (number)
                            ? NULL
                            : handler_of (number);
  if (!handler || ncx_is_support_code (handler))
    return NCX_NO_HANDLER_JUMPS;
  return !is_fault (number)           ? NCX_SIGNAL_HANDLERS_JUMP
         : is_near (handler, kind_of) ? NCX_NO_HANDLER_JUMPS
                                      : NCX_FAULT_HANDLERS_JUMP;
}

enum ncx_jumping_handlers
ncx_handlers_that_jump (void)
{
  enum ncx_jumping_handlers found = NCX_NO_HANDLER_JUMPS;
  if (ncx_executable_sets_jumps ()
      || (may_have_handlers && ncx_caller_sets_jumps ()))
    for (int number = 1; number < NSIG; number++)
      {
        enum ncx_jumping_handlers kind = kind_of (number);
        found = kind > found ? kind : found;
      }
  return found;
}

/* SIGPROF is left to profilers, which look at no data.  */

bool
ncx_handlers_hold_back_unless_near (const void *address)
{
  sigset_t handled, blocked;
  sigemptyset (&handled);
  bool is_any = false;
  for (int number = 1; number < NSIG; number++)
    {
      const void *handler = handler_of (number);
      if (is_near (handler, address))
        return false;
      if (handler && !is_fault (number) && number != SIGPROF)
        is_any |= !sigaddset (&handled, number);
    }
  if (held.depth++ > 0)
    return true;

  held.is_any = is_any;
  held.signals = handled;
  if (held.is_any)
    pthread_sigmask (SIG_BLOCK, &handled, &blocked);
  for (int number = 1; held.is_any && number < NSIG; number++)
    if (sigismember (&blocked, number) == 1)
      sigdelset (&held.signals, number);
  return true;
}

void
ncx_handlers_hold_back (void)
{
  ncx_handlers_hold_back_unless_near (NULL);
}

void
ncx_handlers_admit (void)
{
  if (--held.depth == 0 && held.is_any)
    pthread_sigmask (SIG_UNBLOCK, &held.signals, NULL);
}

bool
ncx_handlers_are_due (void)
{
  if (!held.depth || !held.is_any || ncx_clock () < held.next_poll)
    return false;
  held.next_poll = ncx_clock () + POLL_PERIOD;
  sigset_t pending;
  sigpending (&pending);
  for (int number = 1; number < NSIG; number++)
    if (sigismember (&pending, number) == 1
        && sigismember (&held.signals, number) == 1)
      return true;
  return false;
}
