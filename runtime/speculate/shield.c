/* A timer stops endless guesses.  Unlike a test on back edges it costs loops
   nothing, and it reaches into called functions.  */

#include "speculate/shield.h"

#include <errno.h>
#include <fenv.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

enum
{
  BILLION = 1000000000,
  ESCAPED = 1,
  TIMED_OUT
};

static const int faults[] = { SIGSEGV, SIGBUS, SIGFPE };
#define FAULT_COUNT (sizeof faults / sizeof *faults)

static struct sigaction users_actions[FAULT_COUNT];
static atomic_bool is_raised;
static atomic_uint postponed; /* A bit for each signal that somebody sent.  */

/* Reaching it must not allocate, since a handler does.  */
static _Thread_local sigjmp_buf *volatile way_out
    __attribute__ ((tls_model ("initial-exec")));

static _Noreturn void
leave (int why)
{
  sigjmp_buf *target = way_out;
  way_out = NULL;
  siglongjmp (*target, why);
}

void
ncx_shield_escape (void)
{
  leave (ESCAPED);
}

/* A fault of one of the user's own threads waits, and happens again when the
   user's handlers are back.  */

static void
handle (int number, siginfo_t *info, void *context)
{
  (void)context;
  if (info->si_code == SI_TIMER && info->si_value.sival_ptr == &is_raised)
    {
      if (way_out)
        leave (TIMED_OUT);
    }
  else if (info->si_code <= 0)
    postponed |= 1u << number;
  else if (way_out)
    leave (ESCAPED);
  else
    while (is_raised)
      nanosleep (&(struct timespec){ .tv_nsec = 10000 }, NULL);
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
  for (size_t i = 0; i < FAULT_COUNT; i++)
    sigaction (faults[i], &action, &users_actions[i]);
}

void
ncx_shield_lower (void)
{
  for (size_t i = 0; i < FAULT_COUNT; i++)
    sigaction (faults[i], &users_actions[i], NULL);
  is_raised = false;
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

static bool
start_timer (timer_t *timer, int64_t timeout)
{
  struct sigevent event = { .sigev_notify = SIGEV_THREAD_ID,
                            .sigev_signo = SIGBUS,
                            .sigev_value.sival_ptr = &is_raised };
  struct timespec period = { timeout / BILLION, timeout % BILLION };
  event._sigev_un._tid = gettid ();
  if (timer_create (CLOCK_THREAD_CPUTIME_ID, &event, timer) != 0)
    return false;
  timer_settime (*timer, 0, &(struct itimerspec){ period, period }, NULL);
  return true;
}

static bool
attempt (void (*code) (void *), void *data)
{
  sigjmp_buf here;
  switch (sigsetjmp (here, false))
    {
    case 0:
      way_out = &here;
      code (data);
      way_out = NULL;
      return true;
    case ESCAPED:
      return true;
    default:
      return false;
    }
}

/* The handler's stack is not part of the thread's own, which may be small.  */

bool
ncx_shield_run (void (*code) (void *), void *data, int64_t timeout,
                char stack[NCX_SHIELD_STACK_BYTES])
{
  int error = errno;
  fenv_t environment;
  stack_t users_stack;
  timer_t timer;
  bool is_in_time = true;

  fegetenv (&environment);
  admit_faults ();
  if (sigaltstack (
          &(stack_t){ .ss_sp = stack, .ss_size = NCX_SHIELD_STACK_BYTES },
          &users_stack)
      == 0)
    {
      if (start_timer (&timer, timeout))
        {
          is_in_time = attempt (code, data);
          timer_delete (timer);
        }
      sigaltstack (&users_stack, NULL);
    }
  fesetenv (&environment);
  errno = error;
  return is_in_time;
}
