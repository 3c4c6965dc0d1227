/* Ending the job when one rank cannot go on.  The launcher ends the other
   ranks; what is needed here is to say why, and to say it once.  */

#include "mpi/world/private.h"
#include "mpi/rescue.h"
#include "mpi/world/saving.h"

#include "core/fatal.h"
#include "profile/sampler.h"
#include "threads/jumps.h"

#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum
{
  HELD_BYTES = 2048,
  MESSAGE_BYTES = 2048,
  SIGNAL_STACK_BYTES = 1 << 20, /* A rescue calls MPI on it.  */
  TURN_NANOSECONDS = 700000000,
  DRAIN_NANOSECONDS = 50000000
};

_Thread_local volatile int ncx_faults_in_handler
    __attribute__ ((tls_model ("initial-exec")));

static char held[HELD_BYTES];
static _Atomic size_t held_size;

/* Callers hold the lock of stderr.  */

void
ncx_faults_hold (const char *text, size_t size)
{
  size_t kept = held_size;

  if (size > HELD_BYTES)
    {
      text += size - HELD_BYTES;
      size = HELD_BYTES;
    }
  if (kept + size > HELD_BYTES)
    kept = 0;
  memcpy (held + kept, text, size);
  held_size = kept + size;
}

void
ncx_faults_forget (void)
{
  if (held_size != 0)
    held_size = 0;
}

static void
say (const char *text, size_t size)
{
  if (write (STDERR_FILENO, text, size) < 0)
    return; /* There is nowhere else to complain.  */
}

static void
pause_for (long nanoseconds)
{
  nanosleep (&(struct timespec){ .tv_nsec = nanoseconds }, NULL);
}

void
ncx_faults_take_turn (void)
{
  ncx_saving_have_all_write ();
  if (ncx_world.rank == 0)
    return;

  pause_for (TURN_NANOSECONDS);
  say (held, held_size);
}

/* Ask the launcher to end the job, and wait for it.  Other launchers take the
   status of the first rank to end, but MPICH's mixes in that of the ranks that
   it then kills.  */

static void
tell_launcher (int status)
{
  char command[64];

  snprintf (command, sizeof command, "cmd=abort exitcode=%d\n", status);
  if (ncx_world_tell_launcher (command))
    pause_for (TURN_NANOSECONDS);
}

/* MPI_Abort's own message would add nothing.  */

void
ncx_world_abort (int status)
{
  if (ncx_world.size > 1)
    {
      pause_for (DRAIN_NANOSECONDS);
      close (STDERR_FILENO);
      ncx_own_depth++;
      tell_launcher (status);
      if (ncx_world_on_main_thread () && !ncx_faults_in_handler)
        MPI_Abort (ncx_world.comm, status);
    }
  _exit (status);
}

/* What the program has written so far is kept, as exit would keep it.  */

static _Noreturn void
end_with (const char *line)
{
  ncx_world_separate ();
  fflush (NULL);
  ncx_faults_forget ();
  ncx_faults_take_turn ();
  dprintf (STDERR_FILENO, "%s\n", line);
  ncx_world_abort (EXIT_FAILURE);
}

void
ncx_world_fail (const char *format, ...)
{
  char line[MESSAGE_BYTES] = "ncx: error: ";
  size_t start = strlen (line);
  va_list args;

  va_start (args, format);
  vsnprintf (line + start, sizeof line - start, format, args);
  va_end (args);
  end_with (line);
}

void
ncx_world_check_result (int error, const char *doing)
{
  ncx_world_leave_mpi ();
  if (error == MPI_SUCCESS)
    return;

  char text[MPI_MAX_ERROR_STRING], place[NCX_PLACE_SIZE];
  int length;

  MPI_Error_string (error, text, &length);
  ncx_steps_describe (place);
  for (char *at = text; (at = strchr (at, '\n'));)
    *at = ' ';
  ncx_world_fail ("rank %d failed while %s, %s: %s", ncx_world.rank, doing,
                  place, text);
}

/* A fault of sequential code that rank 0 does not have comes from a value that
   differs between ranks.  It is raised by the code that it interrupts, so MPI
   may be called unless that was at work.  */

static void
leave_job_to_rank_0 (const char *cause)
{
  if (ncx_world.rank == 0 || ncx_own_depth > 0)
    return;
  if (!ncx_world_on_main_thread ())
    ncx_process_stand_down ();
  else if (ncx_world_in_step () && ncx_activity == NCX_AS_WRITTEN
           && !ncx_rescue_has_begun ())
    ncx_rescue_crashed (cause);
}

/* Only the main thread can have the other ranks save their mapped files.  */

static void
report_signal (int number)
{
  char place[NCX_PLACE_SIZE], message[MESSAGE_BYTES];

  if (ncx_saving_is_on ())
    ncx_fault_forward (number);
  ncx_steps_describe (place);
  snprintf (message, sizeof message, "ncx: rank %d of %d died %s: %s",
            ncx_world.rank, ncx_world.size, place, strsignal (number));
  leave_job_to_rank_0 (message + strlen ("ncx: "));
  ncx_faults_take_turn ();

  size_t length = strlen (message);
  message[length] = '\n';
  if (ncx_world.size > 1)
    say (message, length + 1);
  pause_for (DRAIN_NANOSECONDS);
  sigaction (number, &(struct sigaction){ .sa_handler = SIG_DFL }, NULL);
  raise (number);
}

bool
ncx_faults_are_reported_by (void (*handler) (int))
{
  return handler == report_signal;
}

/* A lone rank dies as the sequential program would.  */

void
ncx_faults_start (void)
{
  static const int fatal[] = { SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT };
  static char stack[SIGNAL_STACK_BYTES];
  struct sigaction action
      = { .sa_handler = ncx_world.size > 1 ? report_signal : SIG_DFL,
          .sa_flags = SA_ONSTACK };

  ncx_fatal_hook = end_with;
  sigaltstack (&(stack_t){ .ss_sp = stack, .ss_size = sizeof stack }, NULL);
  for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++)
    sigaction (fatal[i], &action, NULL);
}
