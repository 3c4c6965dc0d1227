/* Getting the ranks' private pages of mapped files (mpi/mapped.h) into those
   files when the job ends early.  A launcher kills the other ranks whenever it
   likes once one has died, so nothing here rests on having time.

   Ranks meet before and after each nest.  Wherever one of them dies, all have
   therefore run the earlier nests, and none has gone past the present one.

     a signal         It is deferred, and all ranks take it at one place
                      (mpi/polls.c).  They write, and meet, before any dies.
     a fault, or an   The rank calls the others to a rescue (mpi/rescue.c),
     exit of one      in which they do the same.
     SIGKILL          Each rank has a guard: a process that shares its memory,
                      sleeps until the rank has gone, and writes its part.  */

#include "mpi/world/saving.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "mpi/mapped.h"
#include "mpi/pending.h"
#include "mpi/rescue.h"
#include "mpi/world/collective.h"
#include "mpi/world/private.h"
#include "profile/sampler.h"

enum
{
  GUARD_STACK_BYTES = 256 << 10,
  /* After this, a dying rank takes it that the others will never hear of it,
     and leaves the files to the guards.  */
  ANSWER_SECONDS = 60,
  REQUESTS_PER_SECOND = 100
};

static pid_t rank_pid; /* A child of a fork is no rank.  */
static pid_t guard;    /* Or 0.  */
static pthread_t main_thread;
static atomic_bool is_written;

bool
ncx_saving_is_on (void)
{
  return guard && getpid () == rank_pid;
}

static void
write_each (int (*write) (const struct ncx_mapping *))
{
  for (const struct ncx_mapping *it = ncx_mappings; it; it = it->next)
    if (it->keeper)
      write (it);
}

/* The guard's life.  It has the main thread's thread-local storage, so makes
   only plain system calls while that lives.  The kernel sends the signal
   whenever the parent thread changes, and the parent process changes last.  */

static int
stand_guard (void *unused)
{
  uint64_t wanted = UINT64_C (1) << (SIGUSR1 - 1);

  (void)unused;
  prctl (PR_SET_NAME, "ncx-guard");
  prctl (PR_SET_PDEATHSIG, SIGUSR1);
  while (getppid () == rank_pid)
    syscall (SYS_rt_sigtimedwait, &wanted, NULL, NULL, sizeof wanted);
  write_each (ncx_map_write_own);
  return 0;
}

/* The guard blocks all signals, and is not in the process group that a
   launcher kills.  It shares the rank's descriptors, so the launcher sees the
   rank's output end only when the guard has finished.  The program's calls of
   wait pass over a child that ends without a signal.  */

int
ncx_saving_start (void)
{
  static _Alignas(16) char stack[GUARD_STACK_BYTES];
  sigset_t all, users_mask;

  if (guard)
    return 0;
  rank_pid = getpid ();
  main_thread = pthread_self ();
  sigfillset (&all);
  pthread_sigmask (SIG_SETMASK, &all, &users_mask);
  pid_t child = clone (stand_guard, stack + sizeof stack,
                       CLONE_VM | CLONE_FS | CLONE_FILES, NULL);
  int error = errno;
  pthread_sigmask (SIG_SETMASK, &users_mask, NULL);
  if (child < 0)
    return error;
  guard = child;
  setpgid (guard, guard);
  return 0;
}

void
ncx_saving_stop (void)
{
  if (!ncx_saving_is_on ())
    return;
  kill (guard, SIGKILL);
  TEMP_FAILURE_RETRY (waitpid (guard, NULL, __WALL));
  guard = 0;
}

void
ncx_saving_keep_pace (void)
{
  if (!guard || ncx_world.size == 1)
    return;
  ncx_world_step (0, NULL, 0);
  ncx_collective_all (true);
}

void
ncx_saving_catch_up (void)
{
  if (guard)
    ncx_pending_flush ();
}

void
ncx_saving_write_own (void)
{
  if (ncx_saving_is_on ())
    write_each (ncx_map_write_own);
}

/* A home may lag behind rank 0 in sequential code, so rank 0 has the last word
   on the bytes that it holds.  Within a nest, its copies are the older.  */

void
ncx_saving_write_together (void)
{
  if (!ncx_saving_is_on ())
    return;
  alarm (0);
  ncx_pending_flush ();
  write_each (ncx_map_write_own);
  ncx_saving_stop ();
  ncx_collective_all (true);
  if (ncx_world.rank == 0 && ncx_activity == NCX_AS_WRITTEN)
    write_each (ncx_map_write_rank_0s_view);
  ncx_collective_all (true);
  is_written = true;
}

/* A fault may have left a lock held that MPI needs; an alarm then ends the
   wait.  */

static void
call_to_rescue (void)
{
  sigset_t alarms;

  if (ncx_own_depth > 0 || ncx_rescue_has_begun ())
    return;
  sigemptyset (&alarms);
  sigaddset (&alarms, SIGALRM);
  sigaction (SIGALRM, &(struct sigaction){ .sa_handler = SIG_DFL }, NULL);
  pthread_sigmask (SIG_UNBLOCK, &alarms, NULL);
  alarm (ANSWER_SECONDS);
  ncx_rescue_files ();
}

/* Only the main thread may call MPI, and not if it is interrupted there.  */

static void
ask_main_thread (void)
{
  struct timespec pause = { .tv_nsec = 1000000000 / REQUESTS_PER_SECOND };

  for (int i = 0; i < ANSWER_SECONDS * REQUESTS_PER_SECOND && !is_written; i++)
    {
      pthread_sigqueue (main_thread, NCX_TICK,
                        (union sigval){ .sival_ptr = &main_thread });
      nanosleep (&pause, NULL);
    }
}

bool
ncx_saving_take_request (const siginfo_t *info)
{
  if (info->si_code != SI_QUEUE || info->si_value.sival_ptr != &main_thread)
    return false;
  call_to_rescue ();
  return true;
}

/* While the program has threads, rank 0's part is everything.  */

void
ncx_saving_have_all_write (void)
{
  if (!ncx_saving_is_on ())
    return;
  if (ncx_world.rank != 0 || !ncx_world_has_user_threads ())
    (ncx_world_on_main_thread () ? call_to_rescue : ask_main_thread) ();
  ncx_saving_write_own ();
}

static int
write_or_fail (const struct ncx_mapping *mapping)
{
  int error = ncx_map_write_own (mapping);

  if (error)
    ncx_map_fail (mapping, error);
  return 0;
}

void
ncx_saving_finish (void)
{
  if (ncx_saving_is_on ())
    write_each (write_or_fail);
  ncx_saving_stop ();
}
