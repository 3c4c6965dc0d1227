/* The messages around a spread nest: halos before it, and writes to other
   ranks' bytes after it.

   The plan's links say which bytes each pair of ranks wants of each other.  Of
   the reads, only stale bytes that the receiver does not hold already are
   sent, in one message for all arrays.  Both ends keep the same record of that
   (array.h), so no request is needed.

   A rank that may write foreign bytes fetches them first, and returns them
   afterwards.  Their home keeps a twin of what it sent, and takes only the
   bytes that differ from it.  So footprints may be too large, and may even
   overlap between ranks, as long as the real writes do not.  */

#include "mpi/exchange.h"

#include <stdlib.h>

#include "core/fatal.h"
#include "mpi/world/message.h"
#include "mpi/pages.h"
#include "mpi/replicas/twin.h"
#include "mpi/share.h"
#include "mpi/plan/watch.h"

/* The traffic of the links from FIRST up to END: one round with one peer.  */
struct peer_channel
{
  const struct ncx_link *first, *end;
  struct ncx_message in, out;
  char *twin; /* Followed by room for what comes back.  */
};

static struct peer_channel *channels;
static int channel_count, channel_capacity;

static struct peer_channel *
new_channel (const struct ncx_link *first)
{
  if (channel_count == channel_capacity)
    {
      channels
          = ncx_reallocate (channels, ++channel_capacity, sizeof *channels);
      channels[channel_count] = (struct peer_channel){ 0 };
    }

  struct peer_channel *channel = &channels[channel_count++];
  channel->first = first;
  return channel;
}

static void
open_channels (const struct ncx_plan *plan)
{
  struct peer_channel *channel = NULL;

  channel_count = 0;
  for (int i = 0; i < plan->link_count; i++)
    {
      const struct ncx_link *link = &plan->links[i];
      if (!channel || channel->first->peer != link->peer
          || channel->first->round != link->round)
        channel = new_channel (link);
      channel->end = link + 1;
    }
}

/* Return the bytes of DEMAND that must travel, given the copies that the
   receiver has HELD.  Both ends of a link work this out from equal sets. Bytes
   to be written travel even if they are not stale, for uninitialised ones
   differ.  */

static const struct ncx_set *
choose (const struct ncx_array *array, const struct ncx_demand *demand,
        struct ncx_set *held)
{
  static struct ncx_set due;

  ncx_set_copy (&due, &demand->read);
  ncx_set_intersect (&due, &array->stale);
  ncx_set_unite (&due, &demand->written);
  if (array->is_field && due.count > 0
      && ncx_set_weight (held) > 2 * ncx_set_weight (&due) + NCX_SPARE_WEIGHT)
    ncx_set_intersect (held, &due);
  ncx_set_subtract (&due, held);
  return &due;
}

static void
load_link (struct peer_channel *channel, const struct ncx_link *link,
           const struct ncx_role *role)
{
  struct ncx_array *array = role->array;
  bool are_copies = !role->is_moving;
  struct ncx_peer *peer = ncx_array_peer (array, link->peer);
  const struct ncx_set *due = choose (array, &link->theirs, &peer->sent);

  ncx_message_add_set (&channel->out, array->base, due);
  if (are_copies)
    ncx_set_unite (&peer->sent, due);
  due = choose (array, &link->ours, &peer->got);
  if (are_copies)
    ncx_set_unite (&peer->got, due);
  ncx_message_add_set (&channel->in, array->base, due);
  if (are_copies && array->is_field)
    ncx_set_unite (&array->litter, due);
}

static void
start_channel (const struct ncx_plan *plan, struct peer_channel *channel)
{
  ncx_message_clear (&channel->in);
  ncx_message_clear (&channel->out);
  for (const struct ncx_link *link = channel->first; link < channel->end;
       link++)
    {
      const struct ncx_role *role = &plan->roles[link->role];
      load_link (channel, link, role);
      channel->out.changes |= plan->has_interior && role->written.count > 0;
    }
  ncx_message_receive (&channel->in, channel->first->peer);
  ncx_message_send (&channel->out, channel->first->peer);
}

void
ncx_exchange_begin (const struct ncx_plan *plan)
{
  for (int i = 0; i < plan->role_count; i++)
    if (plan->roles[i].common.count > 0)
      ncx_share_set (plan->roles[i].array, &plan->roles[i].common);

  open_channels (plan);
  for (int i = 0; i < channel_count; i++)
    {
      if (i > 0 && channels[i].first->round != channels[i - 1].first->round)
        ncx_message_wait ();
      start_channel (plan, &channels[i]);
    }
}

/* Prepare CHANNEL for the return of writes, and take its twin.  From here on,
   IN is what the peer may write here, and OUT the reverse.  */

static void
turn_channel (const struct ncx_plan *plan, struct peer_channel *channel)
{
  ncx_message_clear (&channel->in);
  ncx_message_clear (&channel->out);
  for (const struct ncx_link *link = channel->first; link < channel->end;
       link++)
    {
      uintptr_t base = plan->roles[link->role].array->base;
      ncx_message_add_set (&channel->in, base, &link->theirs.written);
      ncx_message_add_set (&channel->out, base, &link->ours.written);
    }
  if (channel->in.bytes > 0)
    {
      channel->twin = ncx_reallocate (NULL, channel->in.bytes, 2);
      ncx_message_pack (&channel->in, channel->twin);
    }
}

void
ncx_exchange_wait (const struct ncx_plan *plan)
{
  ncx_message_wait ();
  for (int i = 0; i < channel_count; i++)
    turn_channel (plan, &channels[i]);
  ncx_twin_take (plan);
}

static void
merge_channel (struct peer_channel *channel)
{
  const char *twin = channel->twin;

  for (int64_t i = 0; i < channel->in.count; i++)
    {
      const struct iovec *iovec = &channel->in.iovecs[i];
      ncx_twin_merge (iovec->iov_base, twin, twin + channel->in.bytes,
                      iovec->iov_len);
      twin += iovec->iov_len;
    }
  free (channel->twin);
  channel->twin = NULL;
}

static void
send_writes_home (void)
{
  for (int i = 0; i < channel_count; i++)
    {
      const struct peer_channel *channel = &channels[i];
      if (channel->twin)
        ncx_message_receive_bytes (channel->twin + channel->in.bytes,
                                   channel->in.bytes, channel->first->peer);
      ncx_message_send (&channel->out, channel->first->peer);
    }
  ncx_message_wait ();
  for (int i = 0; i < channel_count; i++)
    merge_channel (&channels[i]);
}

/* Record that what the nest wrote of ROLE's array is now current only at its
   homes.  */

static void
settle (struct ncx_role *role)
{
  struct ncx_array *array = role->array;

  if (array->is_field)
    ncx_pages_reclaim (array);
  if (role->written.count == 0)
    return;

  ncx_watch_spread_write (array->base, &role->written);
  ncx_array_invalidate_for (array, &role->writer, &role->written);
  if (role->transient)
    {
      ncx_share_whole (array);
      for (int i = 0; i < array->peer_count; i++)
        array->peers[i].sent.count = array->peers[i].got.count = 0;
    }
}

void
ncx_exchange_settle (const struct ncx_plan *plan)
{
  for (int i = 0; i < plan->role_count; i++)
    settle (&plan->roles[i]);
}

void
ncx_exchange_end (const struct ncx_plan *plan)
{
  ncx_twin_exchange ();
  send_writes_home ();
  ncx_exchange_settle (plan);
}
