/* Counting the threads of the process, to tell whether the program has any
   besides the caller.  Any thread may ask.  */

#ifndef NCX_CORE_CENSUS_H
#define NCX_CORE_CENSUS_H

#include <stdatomic.h>
#include <sys/stat.h>

/* Those of the runtime and of MPI.  They are added once they have started, and
   taken off before they end.  */
extern atomic_int ncx_own_threads;

/* All of them, or 0 if that is unknown.  */
static inline int
ncx_census_take (void)
{
  struct stat tasks;
  return stat ("/proc/self/task", &tasks) == 0 ? (int)tasks.st_nlink - 2 : 0;
}

#endif
