/* Saving and restoring what a library may disturb.  */

#include "mpi/world/shelter.h"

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
ncx_shelter_begin (struct ncx_shelter *shelter)
{
  sigset_t sent;

  ncx_world_part ();
  sigemptyset (&sent);
  for (int number = 1; number < NSIG; number++)
    if (!ncx_signal_is_fault (number))
      sigaddset (&sent, number);
  pthread_sigmask (SIG_BLOCK, &sent, &shelter->mask);
  for (int number = 1; number < NSIG; number++)
    sigaction (number, NULL, &shelter->actions[number]);
  shelter->users_random
      = initstate (1, shelter->own_random, sizeof shelter->own_random);
}

/* Setting an action that ignores a signal would discard a pending one, so only
   what has changed is set.  */

void
ncx_shelter_end (struct ncx_shelter *shelter)
{
  setstate (shelter->users_random);
  for (int number = 1; number < NSIG; number++)
    {
      const struct sigaction *saved = &shelter->actions[number];
      struct sigaction present;
      if (sigaction (number, NULL, &present) == 0
          && (present.sa_handler != saved->sa_handler
              || (saved->sa_handler != SIG_DFL
                  && saved->sa_handler != SIG_IGN)))
        sigaction (number, saved, NULL);
    }
  ncx_world_rejoin ();
  pthread_sigmask (SIG_SETMASK, &shelter->mask, NULL);
}
