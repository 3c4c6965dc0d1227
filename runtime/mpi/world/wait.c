/* Waiting for messages.  MPICH's own waits spin, which takes milliseconds a
   message once ranks outnumber cores, so the runtime polls and yields.  */

#include "mpi/world/private.h"

#include "mpi/polls.h"

#include <sched.h>
#include <time.h>

#include "core/range.h"
#include "profile/profile.h"

enum
{
  SPINS = 32,           /* Polls before the first yield.  */
  POLLS_PER_CLOCK = 64, /* Polls between looks at the time.  */
  NAP_NANOSECONDS = 200000,
  SLOW_LATENCY = 10000,  /* Nanoseconds, and one more for each byte.  */
  NAPS_AFTER = 20000000, /* Nanoseconds of a wait.  */
  QUESTIONS_AFTER = 1000000000,
  SMALL_BYTES = 4096,
  CHUNK_BYTES = 1 << 30,
  MAX_CHILDREN = 32
};

int64_t ncx_world_overtime;
volatile bool ncx_world_is_waiting;

static bool
complete (int count, MPI_Request *requests)
{
  int done;
  MPI_Status *ignore = MPI_STATUSES_IGNORE;

  /* Hides from GCC that MPICH's constant points at nothing.  */
  __asm__("" : "+r"(ignore));
  ncx_world_check (MPI_Testall (count, requests, &done, ignore),
                   "waiting for a message");
  return done;
}

/* Poll for a while, and say whether that was enough.  */

static bool
poll_round (int count, MPI_Request *requests, bool nap)
{
  for (int i = 0; i < POLLS_PER_CLOCK; i++)
    {
      if (complete (count, requests))
        return true;
      if (nap)
        nanosleep (&(struct timespec){ .tv_nsec = NAP_NANOSECONDS }, NULL);
      else
        sched_yield ();
    }
  return false;
}

/* A long wait is either honest or the sign of ranks that have diverged; only
   comparing their steps can tell.  */

static void
wait_long (int count, MPI_Request *requests, bool idly)
{
  int64_t start = ncx_clock (), waited = 0;

  while (!poll_round (count, requests, idly && waited > NAPS_AFTER))
    {
      waited = ncx_clock () - start;
      ncx_signals_answer ();
      if (waited > QUESTIONS_AFTER)
        {
          ncx_steps_ask ();
          ncx_steps_answer ();
        }
    }
}

/* Large messages advance only while they are polled, so no naps for them.  */

void
ncx_world_wait (int count, MPI_Request *requests, int64_t bytes)
{
  if (count == 0) /* MPI may have been stopped.  */
    return;
  for (int spins = ncx_world_crowded ? 1 : SPINS; spins > 0; spins--)
    if (complete (count, requests))
      return;

  int64_t due = ncx_clock () + SLOW_LATENCY + bytes;
  ncx_world_is_waiting = true;
  wait_long (count, requests, bytes <= SMALL_BYTES);
  ncx_world_is_waiting = false;
  ncx_world_overtime += ncx_max (ncx_clock () - due, 0);
}

void
ncx_world_meet (void)
{
  int rank = ncx_world.rank, tag = ncx_world_tag ();
  int bit = 1, count = 0;
  MPI_Request requests[MAX_CHILDREN];

  for (; bit < ncx_world.size && !(rank & bit); bit *= 2)
    if (rank + bit < ncx_world.size)
      ncx_world_check (MPI_Irecv (NULL, 0, MPI_BYTE, rank + bit, tag,
                                  ncx_world.comm, &requests[count++]),
                       "waiting for the other ranks");
  ncx_world_wait (count, requests, 0);
  if (rank == 0)
    return;

  ncx_world_check (
      MPI_Isend (NULL, 0, MPI_BYTE, rank - bit, tag, ncx_world.comm, requests),
      "waiting for the other ranks");
  ncx_world_wait (1, requests, 0);
}

/* A binomial tree of tagged messages.  MPI's own broadcast has no tag, and so
   would pass data between ranks that have diverged.  */

static void
broadcast_chunk (void *data, int size, int root)
{
  int ranks = ncx_world.size, tag = ncx_world_tag ();
  int self = (ncx_world.rank - root + ranks) % ranks;
  int bit = 1, count = 0;
  MPI_Request requests[MAX_CHILDREN];

  while (bit < ranks && !(self & bit))
    bit *= 2;
  if (self != 0)
    {
      ncx_world_check (MPI_Irecv (data, size, MPI_BYTE,
                                  (self - bit + root) % ranks, tag,
                                  ncx_world.comm, requests),
                       "receiving a broadcast");
      ncx_world_wait (1, requests, size);
    }
  for (bit /= 2; bit > 0; bit /= 2)
    if (self + bit < ranks)
      ncx_world_check (MPI_Isend (data, size, MPI_BYTE,
                                  (self + bit + root) % ranks, tag,
                                  ncx_world.comm, &requests[count++]),
                       "sending a broadcast");
  ncx_world_wait (count, requests, size);
}

void
ncx_world_broadcast (void *data, size_t size, int root)
{
  if (ncx_world.size == 1)
    return;

  for (size_t done = 0; done < size; done += CHUNK_BYTES)
    broadcast_chunk (
        (char *)data + done,
        size - done < CHUNK_BYTES ? (int)(size - done) : CHUNK_BYTES, root);
}
