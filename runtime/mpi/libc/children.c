/* The ways to start another program that need more than a rule in relayed.c.
   A child is rank 0's alone.  The ranks stay alike, since all that comes back
   from it, through files, pipes or its status, passes through shared calls. */

#include "mpi/alone.h"
#include "mpi/libc/call.h"
#include "mpi/libc/mappings.h"
#include "mpi/libc/process.h"
#include "ncx-abi.h"

#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

/* The end of what standard output holds, while that is hidden; or NULL.  */
static _Thread_local char *hidden_end;

/* UCX, which MPI may use, flushes standard output before each fork, and would
   so put it ahead of the child's.  The stream therefore seems empty meanwhile,
   unless another thread may be using it.  */

static void
hide_output (void)
{
  if (ncx_process_has_threads ())
    return;
  hidden_end = stdout->_IO_write_ptr;
  stdout->_IO_write_ptr = stdout->_IO_write_base;
}

static void
reveal_output (void)
{
  if (hidden_end)
    stdout->_IO_write_ptr = hidden_end;
  hidden_end = NULL;
}

/* These handlers run between the program's and MPI's.  */

__attribute__ ((constructor (NCX_WORLD_PRIORITY + 1))) static void
shield_output (void)
{
  pthread_atfork (hide_output, reveal_output, reveal_output);
}

/* The child is a job of one rank that has all data.  */

NCX_WRAPPER (pid_t, fork, (void))
{
  ncx_touch_all (NULL, 0);
  ncx_copies_note_child ();
  if (!ncx_call_changes ("fork"))
    {
      errno = EAGAIN;
      return (pid_t)ncx_call_share ("fork", -1, NULL, 0);
    }

  pid_t child = fork ();
  if (child == 0)
    ncx_world.size = 1;
  return (pid_t)ncx_call_share ("fork", child, NULL, 0);
}

/* The child of a real vfork must not return from the function that called it,
   as it would from a wrapper.  */

NCX_VARIADIC (pid_t, vfork, (void))
{
  return ncx_interpose_applies () ? wrap_fork () : fork ();
}

static size_t
count_arguments (va_list arguments)
{
  size_t count = 1;
  va_list rest;

  va_copy (rest, arguments);
  while (va_arg (rest, char *))
    count++;
  va_end (rest);
  return count;
}

/* Call RUN for FILE, with FIRST and the REST of the arguments.  If
   HAS_ENVIRONMENT, one follows them.  */

static int
exec_list (int (*run) (const char *, char *const *, char *const *),
           const char *file, char *first, va_list rest, bool has_environment)
{
  size_t count = count_arguments (rest);
  char *arguments[count + 1];

  arguments[0] = first;
  for (size_t i = 1; i <= count; i++)
    arguments[i] = va_arg (rest, char *);
  if (ncx_interpose_applies ()
      && !ncx_call_needs_alone ("the program calls exec"))
    return -1;
  return run (file, arguments,
              has_environment ? va_arg (rest, char **) : environ);
}

#define EXEC_LIST(name, run, has_environment)                                 \
  NCX_VARIADIC (int, name, (const char *file, char *first, ...))              \
  {                                                                           \
    va_list rest;                                                             \
    va_start (rest, first);                                                   \
    int result = exec_list (run, file, first, rest, has_environment);         \
    va_end (rest);                                                            \
    return result;                                                            \
  }

EXEC_LIST (execl, execve, false)
EXEC_LIST (execle, execve, true)
EXEC_LIST (execlp, execvpe, false)
