/* Clocks, random numbers and names, which would differ between ranks.  */

#include "mpi/libc/call.h"
#include "mpi/pending.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/times.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

/* A function that returns an integer, and fills SIZE bytes at DATA.  A clock
   must not be read before the work that it is meant to time.  */
#define QUESTION(type, name, parameters, arguments, data, size)               \
  NCX_WRAPPER (type, name, parameters)                                        \
  {                                                                           \
    ncx_pending_flush ();                                                     \
    type result = ncx_call_asks () ? name arguments : 0;                      \
    return (type)ncx_call_share (#name, result, data, size);                  \
  }

/* clang-format off */
QUESTION (clock_t, clock, (void), (), NULL, 0)
QUESTION (time_t, time, (time_t *out), (out), out, sizeof *out)
QUESTION (clock_t, times, (struct tms *out), (out), out, sizeof *out)
QUESTION (int, clock_gettime, (clockid_t id, struct timespec *out), (id, out),
          out, sizeof *out)
QUESTION (int, timespec_get, (struct timespec *out, int base), (out, base),
          out, sizeof *out)
QUESTION (int, gettimeofday, (struct timeval *out, void *zone), (out, zone),
          out, sizeof *out)
QUESTION (int, getrusage, (int who, struct rusage *out), (who, out),
          out, sizeof *out)
QUESTION (int, uname, (struct utsname *out), (out), out, sizeof *out)
QUESTION (int, gethostname, (char *out, size_t size), (out, size), out, size)
QUESTION (int, getentropy, (void *out, size_t size), (out, size), out, size)
QUESTION (ssize_t, getrandom, (void *out, size_t size, unsigned flags),
          (out, size, flags), out, size)
QUESTION (uint32_t, arc4random, (void), (), NULL, 0)
QUESTION (uint32_t, arc4random_uniform, (uint32_t end), (end), NULL, 0)
/* clang-format on */

NCX_WRAPPER (void, arc4random_buf, (void *out, size_t size))
{
  if (ncx_call_asks ())
    arc4random_buf (out, size);
  ncx_call_share ("arc4random_buf", 0, out, size);
}

NCX_WRAPPER (double, omp_get_wtime, (void))
{
  ncx_pending_flush ();

  double now = omp_get_wtime ();
  ncx_call_share ("omp_get_wtime", 0, &now, sizeof now);
  return now;
}

NCX_WRAPPER (int, __gethostname_chk, (char *out, size_t size, size_t room))
{
  if (size > room)
    __chk_fail ();
  return __wrap_gethostname (out, size);
}
