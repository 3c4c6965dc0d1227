/* Running speculative code so that a fault or an endless loop in it does no
   harm.  Handlers for the signals of faults jump out of the attempt, and a
   timer stops one that takes too long.  Unlike a test on back edges, the timer
   costs loops nothing, and it reaches into called functions.  */

#include "speculate/shield.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "threads/wait.h"

enum
{
  BILLION = 1000000000,
  ESCAPED = 1,
  TIMED_OUT
};

static const int faults[] = { SIGSEGV, SIGBUS, SIGFPE };
#define FAULT_COUNT (sizeof faults / sizeof *faults)

static struct sigaction users_actions[FAULT_COUNT];
static void (*first_handlers[FAULT_COUNT]) (int);
static sigset_t users_blocked;
static atomic_bool is_raised;
static atomic_uint postponed; /* A bit for each signal that somebody sent.  */

/* Reaching it must not allocate, since a handler does.  */
static _Thread_local struct ncx_shelter *own
    __attribute__ ((tls_model ("initial-exec")));

/* The process in which the lock is taken, so that it is free after a fork.  */
static _Atomic pid_t locked_in;
static _Thread_local int lock_depth
    __attribute__ ((tls_model ("initial-exec")));

void
ncx_fault_handlers_lock (void)
{
  int spins = 0;
  if (lock_depth++ == 0)
    for (pid_t self = getpid (); atomic_exchange (&locked_in, self) == self;)
      ncx_wait_step (&spins, NCX_USUAL_SPINS);
}

void
ncx_fault_handlers_unlock (void)
{
  if (lock_depth == 1)
    locked_in = 0;
  lock_depth--;
}

/* Set ACTION for all signals of faults, and keep the user's.  The lock stays
   taken.  */

static void
take_faults (const struct sigaction *action)
{
  ncx_fault_handlers_lock ();
  for (size_t i = 0; i < FAULT_COUNT; i++)
    sigaction (faults[i], action, &users_actions[i]);
}

static void
give_faults_back (void)
{
  for (size_t i = 0; i < FAULT_COUNT; i++)
    sigaction (faults[i], &users_actions[i], NULL);
}

/* Jump out of this thread's attempt.  */

static _Noreturn void
leave (int why)
{
  sigjmp_buf *target = own->way_out;
  own->way_out = NULL;
  siglongjmp (*target, why);
}

void
ncx_shield_escape (void)
{
  leave (ESCAPED);
}

/* Does the shield hold back a signal that the user's thread would take?  */

static bool
is_signal_waiting (void)
{
  sigset_t waiting;
  sigpending (&waiting);
  for (int number = 1; number < NSIG; number++)
    if (sigismember (&waiting, number) == 1
        && sigismember (&users_blocked, number) == 0)
      return true;
  return postponed != 0;
}

/* A fault of one of the user's own threads waits, and happens again when the
   user's handlers are back.  */

static void
handle (int number, siginfo_t *info, void *context)
{
  (void)context;
  bool is_in_attempt = own && own->way_out;
  if (info->si_code == SI_TIMER && info->si_value.sival_ptr == &is_raised)
    {
      if (is_in_attempt && (!own->is_patient || is_signal_waiting ()))
        leave (TIMED_OUT);
    }
  else if (info->si_code == SI_QUEUE && own && info->si_value.sival_ptr == own)
    {
      own->was_stopped = true;
      if (is_in_attempt)
        leave (ESCAPED);
    }
  else if (info->si_code <= 0)
    postponed |= 1u << number;
  else if (is_in_attempt)
    leave (ESCAPED);
  else
    for (int spins = 0; is_raised;)
      ncx_wait_step (&spins, NCX_USUAL_SPINS);
}

void
ncx_shield_raise (sigset_t *users_mask)
{
  struct sigaction action
      = { .sa_sigaction = handle,
          .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART };
  sigset_t others;
  sigfillset (&others);
  for (size_t i = 0; i < FAULT_COUNT; i++)
    sigdelset (&others, faults[i]);

  is_raised = true;
  pthread_sigmask (SIG_SETMASK, &others, users_mask);
  users_blocked = *users_mask;
  take_faults (&action);
}

void
ncx_shield_lower (void)
{
  give_faults_back ();
  is_raised = false;
  ncx_fault_handlers_unlock ();
}

void
ncx_shield_admit_signals (const sigset_t *mask)
{
  unsigned sent = atomic_exchange (&postponed, 0);
  pthread_sigmask (SIG_SETMASK, mask, NULL);
  for (size_t i = 0; i < FAULT_COUNT; i++)
    if (sent & 1u << faults[i])
      kill (getpid (), faults[i]);
}

/* A worker may have inherited a mask that blocks them.  */

static void
admit_faults (void)
{
  sigset_t set;
  sigemptyset (&set);
  for (size_t i = 0; i < FAULT_COUNT; i++)
    sigaddset (&set, faults[i]);
  pthread_sigmask (SIG_UNBLOCK, &set, NULL);
}

/* The handler's stack is not part of the thread's own, which may be small.  */

bool
ncx_shelter_enter (struct ncx_shelter *shelter)
{
  struct sigevent event = { .sigev_notify = SIGEV_THREAD_ID,
                            .sigev_signo = SIGBUS,
                            .sigev_value.sival_ptr = &is_raised };
  stack_t stack
      = { .ss_sp = shelter->stack, .ss_size = sizeof shelter->stack };
  event._sigev_un._tid = (pid_t)syscall (SYS_gettid);
  shelter->error = errno;
  if (sigaltstack (&stack, &shelter->users_stack) != 0)
    return false;
  if (timer_create (CLOCK_THREAD_CPUTIME_ID, &event, &shelter->timer) != 0)
    {
      sigaltstack (&shelter->users_stack, NULL);
      return false;
    }
  fegetenv (&shelter->environment);
  admit_faults ();
  shelter->thread = pthread_self ();
  shelter->is_patient = false;
  own = shelter;
  return true;
}

void
ncx_shelter_leave (struct ncx_shelter *shelter)
{
  timer_delete (shelter->timer);
  own = NULL;
  sigaltstack (&shelter->users_stack, NULL);
  fesetenv (&shelter->environment);
  errno = shelter->error;
}

void
ncx_shelter_allow (struct ncx_shelter *shelter, int64_t timeout)
{
  struct timespec period = { timeout / BILLION, timeout % BILLION };
  timer_settime (shelter->timer, 0, &(struct itimerspec){ period, period },
                 NULL);
}

/* A handler starts with the default floating-point modes, and a jump out of
   it keeps them.  */

bool
ncx_shelter_attempt (struct ncx_shelter *shelter, void (*code) (void *),
                     void *data)
{
  sigjmp_buf here;
  switch (sigsetjmp (here, false))
    {
    case 0:
      shelter->way_out = &here;
      if (!shelter->was_stopped)
        code (data);
      shelter->way_out = NULL;
      return true;
    case ESCAPED:
      fesetenv (&shelter->environment);
      return true;
    default:
      fesetenv (&shelter->environment);
      return false;
    }
}

sigjmp_buf *
ncx_shelter_pause (struct ncx_shelter *shelter)
{
  sigjmp_buf *way_out = shelter->way_out;
  shelter->way_out = NULL;
  return way_out;
}

void
ncx_shelter_resume (struct ncx_shelter *shelter, sigjmp_buf *way_out)
{
  shelter->way_out = way_out;
  if (shelter->was_stopped)
    leave (ESCAPED);
}

/* Not the timer's signal, since two of a kind would be delivered as one.  */

void
ncx_shelter_stop (struct ncx_shelter *shelter)
{
  pthread_sigqueue (shelter->thread, SIGFPE,
                    (union sigval){ .sival_ptr = shelter });
}

void
ncx_shelter_await_stop (struct ncx_shelter *shelter)
{
  for (int spins = 0; !shelter->was_stopped;)
    ncx_wait_step (&spins, NCX_USUAL_SPINS);
  shelter->was_stopped = false;
}

static void (*handler_of (int number)) (int)
{
  struct sigaction action;
  sigaction (number, NULL, &action);
  return action.sa_handler;
}

__attribute__ ((constructor)) static void
note_first_handlers (void)
{
  for (size_t i = 0; i < FAULT_COUNT; i++)
    first_handlers[i] = handler_of (faults[i]);
}

bool
ncx_faults_are_handled (void)
{
  for (size_t i = 0; i < FAULT_COUNT; i++)
    {
      void (*handler) (int) = handler_of (faults[i]);
      if (handler != first_handlers[i] && handler != SIG_DFL)
        return true;
    }
  return false;
}

static _Thread_local sigjmp_buf *volatile net
    __attribute__ ((tls_model ("initial-exec")));

void
ncx_net_fold (void)
{
  give_faults_back ();
  ncx_fault_handlers_unlock ();
}

/* Any other fault happens again, and ends the program.  */

static void
catch_fault (int number, siginfo_t *info, void *context)
{
  (void)context;
  if (net && info->si_code > 0)
    siglongjmp (*net, number);
  lock_depth++; /* The net's owner may be waiting for this thread.  */
  give_faults_back ();
  lock_depth--;
  if (info->si_code <= 0)
    raise (number);
}

void
ncx_net_spread (void)
{
  struct sigaction action
      = { .sa_sigaction = catch_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK };
  take_faults (&action);
}

/* Call CODE.  Returns 0, or the signal of a fault that ended it.  */

static int
attempt_over_net (void (*code) (void *), void *data)
{
  sigjmp_buf here;
  int number = sigsetjmp (here, false);
  if (number == 0)
    {
      net = &here;
      code (data);
    }
  net = NULL;
  return number;
}

int
ncx_net_run (void (*code) (void *), void *data)
{
  sigset_t mask;
  pthread_sigmask (SIG_SETMASK, NULL, &mask);
  admit_faults ();
  int number = attempt_over_net (code, data);
  pthread_sigmask (SIG_SETMASK, &mask, NULL);
  return number;
}

void
ncx_fault_deliver (int number)
{
  admit_faults ();
  raise (number);
  signal (number, SIG_DFL);
  raise (number);
  abort ();
}
