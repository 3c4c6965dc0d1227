/* The process's identity and its end.  */

#include "mpi/libc/process.h"

#include "mpi/alone.h"
#include "mpi/libc/call.h"
#include "mpi/rescue.h"
#include "mpi/world/private.h"
#include "ncx-abi.h"
#include "threads/assertions.h"

#include <assert.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

enum
{
  /* How long other ranks wait for rank 0 to end the job too.  */
  THREAD_EXIT_SECONDS = 10,
  /* How long they run on after a made-up result.  */
  MISLED_SECONDS = 2
};

static pid_t own_pid, shared_pid;
static pthread_t main_thread;

/* Set if exit was called out of step.  */
static atomic_bool exits_alone;
static atomic_int exit_status;

__attribute__ ((constructor (NCX_WORLD_PRIORITY + 1))) static void
start_process (void)
{
  main_thread = pthread_self ();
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

/* Ranks that may have parted meet before one ends, since it may be ending for
   want of a result that only rank 0 has.  */

__attribute__ ((destructor (NCX_WORLD_PRIORITY + 2))) static void
vote_before_end (void)
{
  if (ncx_call_is_together ()
      && (ncx_process_has_threads () || ncx_call_was_unshared ()))
    ncx_alone_vote (NULL);
}

/* The main thread may wait for ever for what a made-up result has kept from
   it.  A fault makes it leave the job to rank 0.  */

static void *
watch_main_thread (void *unused)
{
  do
    sleep (MISLED_SECONDS);
  while (!ncx_process_has_threads () || ncx_world_is_waiting
         || ncx_rescue_has_begun ());
  pthread_kill (main_thread, SIGABRT);
  return unused;
}

void
ncx_process_note_misled (void)
{
  static atomic_bool is_watched;
  pthread_t watcher;

  if (ncx_world.rank != 0 && !ncx_world_on_main_thread ()
      && !ncx_faults_in_handler && !atomic_exchange (&is_watched, true))
    pthread_create (&watcher, NULL, watch_main_thread, NULL);
}

/* Only the main thread can leave the job.  Another just vanishes, and lets
   that one go on to a vote.  */

void
ncx_process_stand_down (void)
{
  if (ncx_world.rank != 0 && ncx_process_has_threads ()
      && !ncx_world_on_main_thread () && !ncx_faults_in_handler
      && getpid () == own_pid)
    ncx_call_needs_alone ("a thread ends the program on another rank");
  if (ncx_world.rank == 0 || !ncx_call_was_unshared ())
    return;
  if (ncx_world_on_main_thread ())
    vote_before_end ();
  else
    syscall (SYS_exit, 0);
}

NCX_WRAPPER (_Noreturn void, abort, (void))
{
  ncx_process_stand_down ();
  abort ();
}

NCX_WRAPPER (_Noreturn void, __assert_fail,
             (const char *text, const char *file, unsigned line,
              const char *function))
{
  ncx_failure_forward (text, file, line, function);
  ncx_process_stand_down ();
  __assert_fail (text, file, line, function);
}

/* Get ready to exit with STATUS, and say whether the other ranks will too.  */

static bool
prepare_exit (int status)
{
  ncx_process_stand_down ();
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
  vote_before_end ();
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
