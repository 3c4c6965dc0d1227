/* Isolating the program's state from a library that the runtime calls.  MPI
   and METIS install signal handlers, start threads that would take the
   program's signals, draw from rand, and raise floating-point flags.  For the
   main thread.  */

#ifndef NCX_MPI_WORLD_ISOLATION_H
#define NCX_MPI_WORLD_ISOLATION_H

#include <fenv.h>
#include <signal.h>
#include <stdbool.h>

struct ncx_isolation
{
  fenv_t arithmetic;
  sigset_t mask;
  struct sigaction actions[NSIG];
  char *users_random;
  _Alignas(int) char own_random[128];
};

/* In between, signals that are sent to the process wait, and threads that are
   started never take them.  */
void ncx_isolation_begin (struct ncx_isolation *isolation);
void ncx_isolation_end (struct ncx_isolation *isolation);

/* Does the signal NUMBER usually come from the instruction that is running, so
   that it cannot wait?  */
bool ncx_signal_is_fault (int number);

#endif
