/* Agreeing on the place at which ranks take a signal.

   The compiler puts polls into the program (hooks/polls.cc), and every rank
   passes the same polls in the same order.  A rank that has deferred a signal
   opens a round at its next poll.  It tells its neighbours in a binary tree,
   who join the round at their next poll, or in a wait, and tell theirs.  Each
   contributes the number of the first poll that it has not passed, and stays
   there until it knows the highest.  At that poll, all send themselves the
   signal, so the kernel applies masks as it would for one process.

       rank 0   poll 7 .......... 8  9  SIGTERM
       rank 1            poll 9 ....... SIGTERM
       rank 2   SIGTERM, poll 8 .... 9  SIGTERM

   Without a signal there is no message.  */

#include "mpi/polls.h"

#include "mpi/libc/call.h"
#include "mpi/libc/overdue.h"
#include "mpi/libc/process.h"
#include "mpi/rescue.h"
#include "mpi/world/collective.h"
#include "mpi/world/private.h"
#include "ncx-abi-signals.h"
#include "profile/profile.h"

#include <errno.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum
{
  NEIGHBOURS = 3,
  POLLS_PER_PROBE = 4096,
  /* In si_errno, which Linux passes on and does not use.  */
  AGREED = 0x4e4358,
  /* Nanoseconds within which copies of a signal that is sent to every rank are
     taken to arrive.  */
  SKEW = 500000000
};

/* Merged by taking the maximum of each word, as a signed number.  */
struct ballot
{
  uint64_t poll;
  uint64_t senders[NSIG]; /* See sender_word; 0 for no signal.  */
  uint64_t values[NSIG];
};

bool ncx_signals_are_handled;

static _Atomic uint64_t senders[NSIG], values[NSIG];
static atomic_bool has_deferred;
static _Atomic int64_t late_until[NSIG];

/* Of its own, since ranks join a round at different steps.  */
static MPI_Comm comm;
static bool has_comm;

static uint64_t polls;
static bool in_round, is_decided;
static struct ballot own, merged;
static MPI_Request requests[2 * NEIGHBOURS + 1];
static int request_count;
static int64_t joined_at, quiet_until;

/* The kernel names the process itself as the sender of the two signals that
   come from a write, which only rank 0 makes.  */

bool
ncx_signal_is_common (const siginfo_t *info)
{
  int code = info->si_code;

  return info->si_errno == AGREED
         || ((code == SI_USER || code == SI_TKILL || code == SI_QUEUE)
             && info->si_pid == getpid ()
             && (code == SI_TKILL
                 || (info->si_signo != SIGPIPE && info->si_signo != SIGXFSZ)));
}

bool
ncx_signal_take_if_late (int number)
{
  return atomic_exchange (&late_until[number], 0) > ncx_coarse_clock ();
}

static uint64_t
sender_word (const siginfo_t *info)
{
  return UINT64_C (1) << 48 | (uint64_t)(uint16_t)info->si_code << 32
         | (uint32_t)info->si_pid;
}

static bool
is_from_timer (const siginfo_t *info)
{
  return info->si_code == SI_TIMER
         || (info->si_code == SI_KERNEL
             && (info->si_signo == SIGALRM || info->si_signo == SIGVTALRM
                 || info->si_signo == SIGPROF));
}

/* Every rank sets the program's timers, and rank 0's count.  */

void
ncx_signal_defer (const siginfo_t *info)
{
  if ((ncx_world.rank != 0 && is_from_timer (info))
      || ncx_signal_take_if_late (info->si_signo))
    return;
  values[info->si_signo] = (uintptr_t)info->si_value.sival_ptr;
  senders[info->si_signo] = sender_word (info);
  has_deferred = true;
}

static void
take_deferred (struct ballot *ballot)
{
  has_deferred = false;
  for (int number = 1; number < NSIG; number++)
    {
      ballot->senders[number] = atomic_exchange (&senders[number], 0);
      ballot->values[number]
          = ballot->senders[number] ? values[number] : (uint64_t)INT64_MIN;
    }
}

/* Each rank sends one notice to each neighbour in a round, and so also gets
   one from each.  */

static void
join (uint64_t next_poll)
{
  static const char doing[] = "agreeing on a signal";
  int rank = ncx_world.rank;
  int neighbours[NEIGHBOURS] = { (rank - 1) / 2, 2 * rank + 1, 2 * rank + 2 };

  joined_at = ncx_clock ();
  in_round = true;
  is_decided = false;
  own.poll = next_poll;
  take_deferred (&own);
  request_count = 0;
  for (int i = rank == 0; i < NEIGHBOURS && neighbours[i] < ncx_world.size;
       i++)
    {
      ncx_world_check (MPI_Isend (NULL, 0, MPI_BYTE, neighbours[i], 0, comm,
                                  &requests[request_count++]),
                       doing);
      ncx_world_check (MPI_Irecv (NULL, 0, MPI_BYTE, neighbours[i], 0, comm,
                                  &requests[request_count++]),
                       doing);
    }
  ncx_world_check (MPI_Iallreduce (&own, &merged, sizeof own / sizeof own.poll,
                                   MPI_INT64_T, MPI_MAX, comm,
                                   &requests[request_count++]),
                   doing);
}

/* A first probe may only fetch the message that a second then finds.  */

static bool
has_notice (void)
{
  int found = false;

  for (int tries = 0; tries < 2 && !found; tries++)
    ncx_world_check (
        MPI_Iprobe (MPI_ANY_SOURCE, 0, comm, &found, MPI_STATUS_IGNORE),
        "looking for signals");
  return found;
}

void
ncx_signals_answer (void)
{
  if (has_comm && !in_round && has_notice ())
    join (polls + 1);
}

static void
wait_for_decision (void)
{
  if (!is_decided)
    ncx_world_wait (request_count, requests, sizeof own);
  is_decided = true;
}

/* Take a pending signal NUMBER, and say whether there was one.  */

static bool
discard (int number)
{
  sigset_t only;

  sigemptyset (&only);
  sigaddset (&only, number);
  return sigtimedwait (&only, NULL, &(struct timespec){ 0 }) > 0;
}

/* Handlers run once all signals are pending, since one may not return.  A tick
   that is pending with the same number would swallow the signal.  */

static void
send_to_self (const struct ballot *ballot)
{
  sigset_t all, users_mask;

  sigfillset (&all);
  pthread_sigmask (SIG_BLOCK, &all, &users_mask);
  ncx_overdue_forget ();
  for (int number = 1; number < NSIG; number++)
    if (ballot->senders[number])
      {
        siginfo_t info
            = { .si_signo = number,
                .si_errno = AGREED,
                .si_code = (int16_t)(ballot->senders[number] >> 32) };
        info.si_pid = (pid_t)ballot->senders[number];
        info.si_uid = getuid ();
        info.si_value.sival_ptr = (void *)ballot->values[number];
        if (number < SIGRTMIN)
          discard (number);
        syscall (SYS_rt_tgsigqueueinfo, getpid (), syscall (SYS_gettid),
                 number, &info);
      }
  pthread_sigmask (SIG_SETMASK, &users_mask, NULL);
}

/* Drop this rank's copy of a signal that others have contributed.  It may have
   been deferred since, be blocked, or be yet to come.  */

static void
drop_copy (int number)
{
  late_until[number] = ncx_coarse_clock () + SKEW;
  if (atomic_exchange (&senders[number], 0) || discard (number))
    late_until[number] = 0;
}

/* The program gets as much time as the round took before this rank opens the
   next, so that a fast timer cannot stop it.  */

static void
end_round (void)
{
  in_round = false;
  quiet_until = 2 * ncx_clock () - joined_at;
  for (int number = 1; number < NSIG; number++)
    if (merged.senders[number] && !own.senders[number])
      drop_copy (number);
  send_to_self (&merged);
}

/* Polls may be nanoseconds apart, so few of them ask MPI.  */

static bool
is_time_to_probe (void)
{
  static int64_t last_tick;
  int64_t tick = ncx_coarse_clock ();
  bool has_ticked = tick != last_tick;

  last_tick = tick;
  return has_ticked || polls % POLLS_PER_PROBE == 0;
}

static void
pass_poll (bool must_join)
{
  polls++;
  if (!in_round
      && (must_join || (has_deferred && ncx_clock () >= quiet_until)
          || (is_time_to_probe () && has_notice ())))
    join (polls);
  if (!in_round)
    return;
  wait_for_decision ();
  if (polls >= merged.poll)
    end_round ();
}

bool
ncx_signals_are_deferred (void)
{
  return has_deferred;
}

void
ncx_signals_release (void)
{
  take_deferred (&own);
  send_to_self (&own);
}

/* Rank 0 may have gone on alone with signals still deferred.  With threads
   about, ranks need not pass the same polls, and nothing is deferred.  */

void
ncx_signals_poll (void)
{
  int error = errno;

  if (ncx_call_is_together () && !ncx_process_has_threads ())
    pass_poll (false);
  else if (has_deferred && ncx_world.size == 1 && ncx_world_in_step ())
    ncx_signals_release ();
  errno = error;
}

static bool
any_rank_needs_round (void)
{
  bool is_quiet = true;

  ncx_message_blame_line (NULL);
  NCX_RESCUABLE (ncx_world_step (AGREED, NULL, 0);
                 is_quiet = ncx_collective_all (!in_round && !has_deferred));
  return !is_quiet;
}

static void
make_comm (void)
{
  MPI_Request request;

  ncx_world_check (MPI_Comm_idup (ncx_world.comm, &comm, &request),
                   "preparing for signals");
  ncx_world_wait (1, &request, 0);
  has_comm = true;
}

/* A round that is open already may lack the latest signals.  */

void
ncx_signals_settle (void)
{
  int error = errno;

  if (!has_comm)
    make_comm ();
  for (int round = 0;
       round < 2 && ncx_world.size > 1 && any_rank_needs_round (); round++)
    pass_poll (true);
  errno = error;
}

/* The signals stay deferred, for rank 0 if it goes on alone.  */

void
ncx_signals_finish (void)
{
  if (!has_comm || !any_rank_needs_round ())
    return;
  if (!in_round)
    join (polls);
  wait_for_decision ();
  for (int number = 1; number < NSIG; number++)
    if (merged.senders[number])
      {
        values[number] = merged.values[number];
        senders[number] = merged.senders[number];
        has_deferred = true;
      }
}
