/* The process's identity and its end.  */

#include "mpi/libc/process.h"

#include "mpi/libc/call.h"
#include "mpi/world/private.h"
#include "ncx-abi.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* How long other ranks wait for the same thread of rank 0 to end the job.  */
enum
{
  THREAD_EXIT_SECONDS = 10
};

static pid_t own_pid, shared_pid;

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
