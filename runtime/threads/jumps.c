/* Stopping the workers when a signal handler jumps out of a parallel loop; see
   jumps.h.  Each is sent a signal until it is caught outside the C library and
   the runtime, where it holds no lock of theirs.  Once all have stopped, they
   leave for a context that they saved beforehand.  */

#include "threads/jumps.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <time.h>

#include "core/module.h"

enum
{
  NUDGE = SIGSYS, /* Workers never block it.  */
  PAUSE = 100000, /* Nanoseconds between two.  */
  /* A thread that so many find in a library is waiting there.  */
  PATIENCE = 100
};

static struct sigaction users_action;
static atomic_bool is_installed, is_evicting, may_leave;

/* The jump that a worker wants made.  */
static struct __jmp_buf_tag *_Atomic wanted_target;
static atomic_int wanted_value;

/* Reaching them must not allocate, since a handler does.  */
static _Thread_local struct ncx_seat *own
    __attribute__ ((tls_model ("initial-exec")));
static _Thread_local int refusals __attribute__ ((tls_model ("initial-exec")));

/* The library whose malloc the runtime's passes calls on to.  */
static const void *allocator;

static __attribute__ ((constructor (101))) void
find_allocator (void)
{
  allocator = ncx_module_of (dlsym (RTLD_NEXT, "malloc"));
}

bool
ncx_may_hold_lock (const ucontext_t *interrupted)
{
#if defined __x86_64__
  uintptr_t place = interrupted->uc_mcontext.gregs[REG_RIP];
#elif defined __aarch64__
  uintptr_t place = interrupted->uc_mcontext.pc;
#else
  uintptr_t place = ((void)interrupted, (uintptr_t)ncx_may_hold_lock);
#endif
  const void *module = ncx_module_of ((const void *)place);
  return module == ncx_module_of (ncx_may_hold_lock)
         || module == ncx_module_of (_pthread_cleanup_push)
         || module == ncx_module_of (qsort) || module == allocator;
}

static void
pause_briefly (void)
{
  nanosleep (&(struct timespec){ .tv_nsec = PAUSE }, NULL);
}

/* Other workers may be using this one's frames, so all stop before any leaves.
   The frames' cleanups are dropped, where longjmp would run them: that of
   pthread_cond_wait needs a lock that an evicted thread may have.  */

static void
leave_work (void)
{
  own->has_stopped = true;
  while (!may_leave)
    pause_briefly ();
  _pthread_cleanup_pop (&own->first_cleanup, false);
  setcontext (&own->way_out);
}

static void
obey (int number, siginfo_t *info, void *interrupted)
{
  (void)number, (void)info;
  if (own ? !own->is_working || own->has_stopped
          : is_evicting || !wanted_target)
    return;
  if (ncx_may_hold_lock (interrupted) && ++refusals < PATIENCE)
    return;
  refusals = 0;
  if (own)
    leave_work ();
  pthread_sigmask (SIG_SETMASK, &((ucontext_t *)interrupted)->uc_sigmask,
                   NULL);
  siglongjmp (wanted_target, wanted_value);
}

static void
nudge (pthread_t thread)
{
  struct sigaction action
      = { .sa_sigaction = obey, .sa_flags = SA_SIGINFO | SA_RESTART };
  sigaction (NUDGE, &action,
             atomic_exchange (&is_installed, true) ? NULL : &users_action);
  pthread_kill (thread, NUDGE);
  pause_briefly ();
}

void
ncx_seat_take (struct ncx_seat *seat)
{
  seat->thread = pthread_self ();
  _pthread_cleanup_push (&seat->first_cleanup, NULL, NULL);
  _pthread_cleanup_pop (&seat->first_cleanup, false);
  own = seat;
}

bool
ncx_seat_stop (const struct ncx_seat *seat)
{
  is_evicting = true;
  if (seat->is_working && !seat->has_stopped)
    nudge (seat->thread);
  return seat->has_stopped;
}

void
ncx_seats_vacate (void)
{
  may_leave = true;
}

void
ncx_evictions_end (void)
{
  if (atomic_exchange (&is_installed, false))
    sigaction (NUDGE, &users_action, NULL);
  wanted_target = NULL;
  is_evicting = may_leave = false;
}

/* Was TARGET set by another thread than this worker?  A library may well keep
   one of the worker's own in the heap, but jumps there from no handler.  */

static bool
is_foreign (const void *target)
{
  sigset_t blocked;
  if ((uintptr_t)target > (uintptr_t)&blocked
      && (uintptr_t)target < (uintptr_t)own)
    return false;
  pthread_sigmask (SIG_SETMASK, NULL, &blocked);
  return sigismember (&blocked, SIGSEGV) || sigismember (&blocked, SIGBUS)
         || sigismember (&blocked, SIGFPE) || ncx_module_of (target);
}

/* The first worker to ask has its way.  */

void
ncx_jump_forward (sigjmp_buf target, int value)
{
  if (!own || !own->is_working || !is_foreign (target))
    return;
  struct __jmp_buf_tag *none = NULL;
  if (atomic_compare_exchange_strong (&wanted_target, &none, target))
    for (wanted_value = value; !is_evicting;)
      nudge (*own->caller);
  leave_work ();
}

void
ncx_fault_forward (int number)
{
  if (!own || !own->is_working)
    return;
  pthread_kill (*own->caller, number);
  for (;;)
    pause_briefly ();
}
