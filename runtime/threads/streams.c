/* getc and putc at the speed that they have in a program without threads.

   Once a process has had a second thread, glibc locks a stream for every
   character, which takes several times as long as the rest of the call.  The
   runtime's own threads touch the program's streams only while the pool is
   held.  So these functions stand in front of glibc's, and leave the lock out
   while the caller is the program's only thread.  */

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdio.h>

#include "core/census.h"
#include "threads/pool.h"

/* glibc's functions, under their other names.  */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*) */
int _IO_getc (FILE *stream);
int _IO_putc (int byte, FILE *stream);
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*) */

/* The count that glibc keeps for debuggers, from version 2.34; or NULL.  */
static const _Atomic unsigned *live_threads;

/* A child has none of the threads that were counted as the runtime's.  */

static void
forget_count (void)
{
  live_threads = NULL;
}

static __attribute__ ((constructor)) void
find_count (void)
{
  int error = errno;
  live_threads = dlvsym (RTLD_DEFAULT, "__nptl_nthreads", "GLIBC_PRIVATE");
  if (live_threads)
    pthread_atfork (NULL, NULL, forget_count);
  else
    dlerror ();
  errno = error;
}

/* Only the caller could start another thread, so the answer stands.  */

static bool
is_alone (void)
{
  return live_threads && *live_threads == 1U + ncx_own_threads
         && !ncx_pool_is_held ();
}

int
getc (FILE *stream)
{
  return is_alone () ? getc_unlocked (stream) : _IO_getc (stream);
}

int
putc (int byte, FILE *stream)
{
  return is_alone () ? putc_unlocked (byte, stream) : _IO_putc (byte, stream);
}

int fgetc (FILE *stream) __attribute__ ((alias ("getc")));
int fputc (int byte, FILE *stream) __attribute__ ((alias ("putc")));
