/* Saving the program's signal handlers, signal mask and state of rand around a
   call of MPI or METIS, and restoring them afterwards.  */

#include "mpi/world/isolation.h"

#include <stdlib.h>

#include "mpi/world/world.h"

bool
ncx_signal_is_fault (int number)
{
  return number == SIGSEGV || number == SIGBUS || number == SIGFPE
         || number == SIGILL || number == SIGABRT || number == SIGTRAP
         || number == SIGSYS;
}

void
ncx_isolation_begin (struct ncx_isolation *isolation)
{
  sigset_t sent;

  ncx_world_separate ();
  feholdexcept (&isolation->arithmetic);
  sigemptyset (&sent);
  for (int number = 1; number < NSIG; number++)
    if (!ncx_signal_is_fault (number))
      sigaddset (&sent, number);
  pthread_sigmask (SIG_BLOCK, &sent, &isolation->mask);
  for (int number = 1; number < NSIG; number++)
    sigaction (number, NULL, &isolation->actions[number]);
  isolation->users_random
      = initstate (1, isolation->own_random, sizeof isolation->own_random);
}

/* Setting an action that ignores a signal would discard a pending one, so only
   what has changed is set.  */

void
ncx_isolation_end (struct ncx_isolation *isolation)
{
  fesetenv (&isolation->arithmetic);
  setstate (isolation->users_random);
  for (int number = 1; number < NSIG; number++)
    {
      const struct sigaction *saved = &isolation->actions[number];
      struct sigaction present;
      if (sigaction (number, NULL, &present) == 0
          && (present.sa_handler != saved->sa_handler
              || (saved->sa_handler != SIG_DFL
                  && saved->sa_handler != SIG_IGN)))
        sigaction (number, saved, NULL);
    }
  ncx_world_rejoin ();
  pthread_sigmask (SIG_SETMASK, &isolation->mask, NULL);
}

/* MPI is polled often, so this does far less than feholdexcept.  */

static int mpi_depth, users_flags, users_traps;

void
ncx_world_enter_mpi (void)
{
  ncx_own_depth++;
  if (mpi_depth++ > 0)
    return;
  users_flags = fetestexcept (FE_ALL_EXCEPT);
  users_traps = fegetexcept ();
  if (users_traps > 0)
    fedisableexcept (users_traps);
}

void
ncx_world_leave_mpi (void)
{
  int raised = fetestexcept (FE_ALL_EXCEPT) & ~users_flags;

  if (--mpi_depth == 0 && raised)
    feclearexcept (raised);
  if (mpi_depth == 0 && users_traps > 0)
    feenableexcept (users_traps);
  ncx_own_depth--;
}
