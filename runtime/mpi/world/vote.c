/* A vote that cannot leave a rank waiting for one that never takes part.

   A rank first enters a nonblocking barrier.  That obliges it to answer, in a
   nonblocking reduction: yes once it sees the barrier complete, or no if it
   withdraws before.  So a rank that says yes knows that every answer will
   come, and may wait for them.  Votes have a communicator of their own, since
   ranks may start the same vote at different steps; such a vote fails.  */

#include "mpi/world/vote.h"

#include <sched.h>

#include "mpi/world/private.h"
#include "profile/profile.h"

/* Nanoseconds to wait in a new barrier.  That costs a rank nothing if it is
   merely ahead, so it waits long, but half as long after each time in vain. */
static int64_t patience = 100000000;
static const int64_t least_patience = 100000;

static MPI_Comm comm;
static MPI_Request requests[2] = { MPI_REQUEST_NULL, MPI_REQUEST_NULL };
static int64_t votes;
static bool owes_answer;

/* Merged by bitwise or.  Yes is a digest and its complement, so the two stay
   complements only if all ranks said yes with one digest.  */
static uint64_t answer[2];

static bool
is_complete (void)
{
  int done;
  MPI_Status statuses[2];

  ncx_world_check (MPI_Testall (2, requests, &done, statuses), "voting");
  return done;
}

static void
enter_barrier (void)
{
  ncx_world_check (MPI_Ibarrier (comm, &requests[0]), "voting");
  owes_answer = true;
  votes++;
}

static void
send_answer (uint64_t first, uint64_t second)
{
  answer[0] = first;
  answer[1] = second;
  ncx_world_check (MPI_Iallreduce (MPI_IN_PLACE, answer, 2, MPI_UINT64_T,
                                   MPI_BOR, comm, &requests[1]),
                   "voting");
  owes_answer = false;
}

static void
wait_patiently (void)
{
  for (int64_t end = ncx_clock () + patience; ncx_clock () < end;
       sched_yield ())
    if (is_complete ())
      return;
  if (patience > least_patience)
    patience /= 2;
}

bool
ncx_vote (uint64_t digest)
{
  if (!owes_answer && is_complete ())
    {
      enter_barrier ();
      wait_patiently ();
    }
  if (!owes_answer || !is_complete ())
    return false;

  digest ^= ncx_steps_hash ();
  send_answer (digest, ~digest);
  ncx_world_wait (2, requests, 0);
  return answer[0] == ~answer[1];
}

void
ncx_vote_withdraw (void)
{
  if (owes_answer)
    send_answer (UINT64_MAX, UINT64_MAX);
}

void
ncx_vote_start (void)
{
  ncx_world_check (MPI_Comm_idup (ncx_world.comm, &comm, requests),
                   "starting");
  ncx_world_wait (1, requests, 0);
}

/* MPI must not be left with a vote that some ranks never joined.  */

void
ncx_vote_finish (void)
{
  int64_t most;
  MPI_Request request;

  ncx_world_check (MPI_Iallreduce (&votes, &most, 1, MPI_INT64_T, MPI_MAX,
                                   ncx_world.comm, &request),
                   "stopping");
  ncx_world_wait (1, &request, 0);
  ncx_world_wait (2, requests, 0);
  if (votes < most)
    {
      enter_barrier ();
      ncx_vote_withdraw ();
      ncx_world_wait (2, requests, 0);
    }
  ncx_world_check (MPI_Comm_free (&comm), "stopping");
}
