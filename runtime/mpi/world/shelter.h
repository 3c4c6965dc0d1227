/* Sheltering the program's state from a library that the runtime calls.  MPI
   and METIS install signal handlers, start threads that would take the
   program's signals, and draw from rand.  For the main thread.  */

#ifndef NCX_MPI_WORLD_SHELTER_H
#define NCX_MPI_WORLD_SHELTER_H

#include <signal.h>
#include <stdbool.h>

struct ncx_shelter
{
  sigset_t mask;
  struct sigaction actions[NSIG];
  char *users_random;
  _Alignas(int) char own_random[128];
};

/* In between, signals that are sent to the process wait, and threads that are
   started never take them.  */
void ncx_shelter_begin (struct ncx_shelter *shelter);
void ncx_shelter_end (struct ncx_shelter *shelter);

/* Does the signal NUMBER usually come from the instruction that is running, so
   that it cannot wait?  */
bool ncx_signal_is_fault (int number);

#endif
