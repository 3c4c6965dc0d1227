/* The process's identity, its threads and its end.  */

#include "mpi/libc/process.h"

#include "mpi/libc/call.h"
#include "mpi/world/private.h"
#include "ncx-abi.h"

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <threads.h>
#include <unistd.h>

/* How long other ranks wait for the same thread of rank 0 to end the job.  */
enum
{
  THREAD_EXIT_SECONDS = 10
};

static pid_t own_pid, shared_pid;

/* Threads that the main one has started and not joined.  */
static atomic_int threads;

/* Another thread has started one, whose end nobody can tell.  */
static atomic_bool has_strays;

/* Set if exit was called out of step.  */
static atomic_bool exits_alone;
static atomic_int exit_status;

__attribute__ ((constructor (NCX_WORLD_PRIORITY + 1))) static void
share_pid (void)
{
  own_pid = getpid ();
  shared_pid = (pid_t)ncx_call_share ("getpid", own_pid, NULL, 0);
}

NCX_WRAPPER (pid_t, getpid, (void))
{
  pid_t pid = getpid ();

  return pid == own_pid ? shared_pid : pid;
}

/* On another node, rank 0's number would be a stranger's.  Any other process,
   such as a child, must get the signal once.  */

NCX_WRAPPER (int, kill, (pid_t pid, int number))
{
  if (pid == shared_pid)
    return kill (own_pid, number);
  return (int)ncx_call_share (
      "kill", ncx_call_changes ("kill") ? kill (pid, number) : 0, NULL, 0);
}

bool
ncx_process_has_threads (void)
{
  return threads > 0;
}

static void
count_thread (int change)
{
  if (!ncx_world_in_step ())
    {
      if (change > 0 && !ncx_once_is_running ())
        has_strays = true;
      return;
    }
  if (change < 0 && (threads == 0 || (threads == 1 && has_strays)))
    return;
  if (change > 0)
    ncx_touch_all (NULL, 0);
  threads += change;
  ncx_world_count_user_threads (change);
}

/* A thread that could not be started still counts, since it may have been on
   other ranks.  */

NCX_WRAPPER (int, pthread_create,
             (pthread_t * thread, const pthread_attr_t *attributes,
              void *(*run) (void *), void *argument))
{
  Dl_info object;

  /* OpenMP's threads are idle outside a team.  */
  if (!dladdr (run, &object) || !strstr (object.dli_fname, "/libgomp."))
    count_thread (1);
  return pthread_create (thread, attributes, run, argument);
}

NCX_WRAPPER (int, pthread_join, (pthread_t thread, void **result))
{
  int error = pthread_join (thread, result);

  if (error == 0)
    count_thread (-1);
  return error;
}

NCX_WRAPPER (int, thrd_create,
             (thrd_t * thread, thrd_start_t run, void *argument))
{
  count_thread (1);
  return thrd_create (thread, run, argument);
}

NCX_WRAPPER (int, thrd_join, (thrd_t thread, int *result))
{
  int outcome = thrd_join (thread, result);

  if (outcome == thrd_success)
    count_thread (-1);
  return outcome;
}

/* Get ready to exit with STATUS, and say whether the other ranks will too.  */

static bool
prepare_exit (int status)
{
  if (ncx_once_is_running () && ncx_world_on_main_thread ())
    ncx_once_exit (status);
  if (ncx_world_in_step () || getpid () != own_pid)
    return true;

  if (ncx_world.rank != 0 && ncx_process_has_threads ())
    sleep (THREAD_EXIT_SECONDS);
  ncx_faults_take_turn ();
  exit_status = status;
  exits_alone = true;
  return false;
}

NCX_WRAPPER (_Noreturn void, exit, (int status))
{
  prepare_exit (status);
  exit (status);
}

__attribute__ ((destructor (NCX_WORLD_PRIORITY + 1))) static void
finish_exit (void)
{
  if (!exits_alone)
    return;
  fflush (NULL);
  ncx_world_abort (exit_status);
}

NCX_WRAPPER (_Noreturn void, _exit, (int status))
{
  if (!prepare_exit (status))
    ncx_world_abort (status);
  ncx_world_stop ();
  _exit (status);
}

NCX_WRAPPER_ALIAS (_Exit, _exit);

/* Handlers run in reverse order, so this one is last.  */

__attribute__ ((constructor (NCX_WORLD_PRIORITY + 1))) static void
stop_at_quick_exit (void)
{
  at_quick_exit (ncx_world_stop);
}
