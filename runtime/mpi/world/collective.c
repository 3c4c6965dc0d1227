/* Broadcasts, gathers and reductions, as binomial trees and rings of
   point-to-point messages; collective.h says why MPI's own are not used.  */

#include "mpi/world/collective.h"

#include <stdlib.h>
#include <string.h>

#include "core/environment.h"
#include "core/fatal.h"
#include "mpi/world/world.h"

enum method
{
  TREE,
  RING,
  EITHER
};

/* A ring has the owner send once, not log P times, and then lets it go on; but
   the last rank waits for P hops.  That pays for long messages on few ranks.
 */
enum
{
  RING_MIN_BYTES = 8 << 10,
  RING_MAX_RANKS = 8
};

static enum method wanted;

__attribute__ ((constructor)) static void
read_method (void)
{
  static const char *const names[] = { "tree", "ring", NULL };

  wanted = ncx_environment_choice ("NCX_BCAST", names, EITHER);
}

/* The rank that is STEPS after RANK, going round.  */

static int
after (int rank, int steps)
{
  return (rank + ncx_world.size + steps) % ncx_world.size;
}

static void
broadcast_by_tree (const struct ncx_message *message, int root)
{
  int self = after (ncx_world.rank, -root), bit = 1;

  while (bit < ncx_world.size && !(self & bit))
    bit *= 2;
  if (self != 0)
    ncx_message_receive (message, after (root, self - bit));
  ncx_message_wait ();
  for (bit /= 2; bit > 0; bit /= 2)
    if (self + bit < ncx_world.size)
      ncx_message_send (message, after (root, self + bit));
  ncx_message_wait ();
}

static void
broadcast_by_ring (const struct ncx_message *message, int root)
{
  if (ncx_world.rank != root)
    ncx_message_receive (message, after (ncx_world.rank, -1));
  ncx_message_wait ();
  if (after (ncx_world.rank, 1) != root)
    ncx_message_send (message, after (ncx_world.rank, 1));
  ncx_message_wait ();
}

/* For messages of BYTES from each sender.  */

static bool
uses_ring (int64_t bytes)
{
  return wanted == RING
         || (wanted == EITHER && bytes >= RING_MIN_BYTES
             && ncx_world.size <= RING_MAX_RANKS);
}

void
ncx_collective_broadcast (const struct ncx_message *message, int root)
{
  if (uses_ring (message->bytes))
    broadcast_by_ring (message, root);
  else
    broadcast_by_tree (message, root);
}

static struct ncx_message
message_of (struct iovec *part)
{
  return (struct ncx_message){ .iovecs = part,
                               .count = 1,
                               .bytes = part->iov_len };
}

void
ncx_collective_broadcast_bytes (void *data, size_t size, int root)
{
  struct iovec part = { data, size };
  struct ncx_message message = message_of (&part);

  ncx_collective_broadcast (&message, root);
}

static void
gather_by_ring (const struct ncx_message *messages)
{
  int self = ncx_world.rank;

  for (int hops = 0; hops < ncx_world.size - 1; hops++)
    {
      ncx_message_receive (&messages[after (self, -hops - 1)],
                           after (self, -1));
      ncx_message_send (&messages[after (self, -hops)], after (self, 1));
      ncx_message_wait ();
    }
}

/* Make JOINED of the MESSAGES of COUNT ranks from FIRST on.  */

static void
join (struct ncx_message *joined, const struct ncx_message *messages,
      int first, int count)
{
  ncx_message_clear (joined);
  for (int k = 0; k < count; k++)
    {
      const struct ncx_message *one = &messages[after (first, k)];
      for (int64_t i = 0; i < one->count; i++)
        ncx_message_add (joined, (uintptr_t)one->iovecs[i].iov_base,
                         one->iovecs[i].iov_len);
    }
}

/* Every rank's binomial tree at once, as in Bruck's all-gather: each round
   doubles the messages that a rank has.  */

static void
gather_by_trees (const struct ncx_message *messages)
{
  static struct ncx_message in, out;
  int self = ncx_world.rank;

  for (int held = 1; held < ncx_world.size; held *= 2)
    {
      int count = (int)ncx_least (held, ncx_world.size - held);
      join (&in, messages, after (self, held), count);
      join (&out, messages, self, count);
      ncx_message_receive (&in, after (self, held));
      ncx_message_send (&out, after (self, -held));
      ncx_message_wait ();
    }
}

void
ncx_collective_gather (const struct ncx_message *messages)
{
  int64_t bytes = 0;

  for (int rank = 0; rank < ncx_world.size; rank++)
    bytes += messages[rank].bytes;
  if (uses_ring (bytes / ncx_world.size))
    gather_by_ring (messages);
  else
    gather_by_trees (messages);
}

static void *
spare_part (size_t size)
{
  static void *spare;
  static size_t spare_size;

  if (size > spare_size)
    {
      spare = ncx_reallocate (spare, size, 1);
      spare_size = size;
    }
  return spare;
}

/* A binomial tree joins neighbouring ranges of ranks, which keeps their
   order.  */

void
ncx_collective_reduce (void *part, size_t size, ncx_folder *fold,
                       const void *context)
{
  struct iovec own = { part, size }, other = { spare_part (size), size };
  struct ncx_message mine = message_of (&own), theirs = message_of (&other);
  int self = ncx_world.rank, bit = 1;

  for (; !(self & bit) && self + bit < ncx_world.size; bit *= 2)
    {
      ncx_message_receive (&theirs, self + bit);
      ncx_message_wait ();
      fold (context, part, other.iov_base);
    }
  if (self != 0)
    ncx_message_send (&mine, self & (self - 1));
  ncx_message_wait ();
  broadcast_by_tree (&mine, 0);
}

/* Send OUT to the rank that is STEPS on, and receive IN from as far back.  */

static void
pass_on (struct iovec out, struct iovec in, int steps)
{
  struct ncx_message sent = message_of (&out), got = message_of (&in);

  ncx_message_receive (&got, after (ncx_world.rank, -steps));
  ncx_message_send (&sent, after (ncx_world.rank, steps));
  ncx_message_wait ();
}

/* No rank knows who has records for it.  So they travel as in Bruck's
   all-to-all: in round K each moves 2^K ranks on, if that bit is set in the
   distance that it has left.  A rank sends two messages in each round.  */

void *
ncx_collective_route (void *records, int64_t *count, size_t size)
{
  char *held = records;

  for (int steps = 1; steps < ncx_world.size; steps *= 2)
    {
      char *leaving = ncx_reallocate (NULL, *count + 1, size);
      int64_t kept = 0, out = 0, in = 0;
      for (int64_t i = 0; i < *count; i++)
        {
          const char *record = held + i * size;
          bool leaves
              = after (*(const int *)(const void *)record, -ncx_world.rank)
                & steps;
          memmove (leaves ? leaving + out++ * size : held + kept++ * size,
                   record, size);
        }
      pass_on ((struct iovec){ &out, sizeof out },
               (struct iovec){ &in, sizeof in }, steps);
      held = ncx_reallocate (held, kept + in + 1, size);
      pass_on ((struct iovec){ leaving, out * size },
               (struct iovec){ held + kept * size, in * size }, steps);
      *count = kept + in;
      free (leaving);
    }
  return held;
}

static void
fold_truths (const void *context, void *into, const void *later)
{
  (void)context;
  *(bool *)into &= *(const bool *)later;
}

bool
ncx_collective_all (bool truth)
{
  ncx_collective_reduce (&truth, sizeof truth, fold_truths, NULL);
  return truth;
}
