/* Messages of scattered bytes.  One run travels from and to its own address.
   Several go through a buffer: within a node MPICH moves that with one copy,
   but a datatype in small fragments, at about half the speed.  Only a huge
   message of long runs is described by a datatype, to spare the memory.  */

#include "mpi/gains.h"
#include "mpi/world/message.h"

#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "mpi/world/world.h"

enum
{
  KEPT_BUFFER = 4 << 20, /* A larger one would be faulted in each time.  */
  SHORT_RUN = 256,
  LATENCY = 50000, /* Nanoseconds.  */
  BYTES_PER_NANOSECOND = 2,
  LONGEST_RUN = 1 << 30 /* MPI 3 counts in an int.  */
};

struct transfer
{
  void *data;
  int count;
  MPI_Datatype type;
  int64_t bytes;
  const struct ncx_message *to_unpack;
  char *buffer;
  int64_t buffer_size;
};

struct ncx_blame ncx_message_blamed;
bool (*ncx_message_meanwhile) (void);

static struct transfer *transfers;
static MPI_Request *requests;
static MPI_Status *statuses;
static int pending, capacity;

static struct post
{
  MPI_Request request;
  struct transfer transfer;
} * posts;
static int post_count;

void
ncx_message_blame_line (struct ncx_line *line)
{
  ncx_message_blamed = (struct ncx_blame){ .line = line };
}

void
ncx_message_blame (const char *file, int line)
{
  ncx_message_blamed
      = (struct ncx_blame){ NULL, file ? file : "(in-order code)", line };
}

static struct ncx_line *
blamed_line (void)
{
  const struct ncx_blame *blamed = &ncx_message_blamed;

  if (blamed->file)
    ncx_message_blame_line (ncx_profile_line (blamed->file, blamed->number));
  return blamed->line;
}

void
ncx_message_charge (enum ncx_counter counter, int64_t amount)
{
  ncx_profile_count (blamed_line (), counter, amount);
}

void
ncx_message_clear (struct ncx_message *message)
{
  message->count = message->bytes = 0;
  message->changes = false;
}

void
ncx_message_add (struct ncx_message *message, uintptr_t address, int64_t size)
{
  if (message->count == message->capacity)
    {
      message->capacity = 2 * message->capacity + 4;
      message->iovecs = ncx_reallocate (message->iovecs, message->capacity,
                                        sizeof *message->iovecs);
    }
  message->iovecs[message->count++] = (struct iovec){ (void *)address, size };
  message->bytes += size;
}

void
ncx_message_add_set (struct ncx_message *message, uintptr_t base,
                     const struct ncx_set *offsets)
{
  for (int64_t i = 0; i < offsets->count; i++)
    ncx_message_add (message, base + offsets->runs[i].low,
                     offsets->runs[i].high - offsets->runs[i].low);
}

void
ncx_message_pack (const struct ncx_message *message, char *buffer)
{
  for (int64_t i = 0; i < message->count; i++)
    buffer = mempcpy (buffer, message->iovecs[i].iov_base,
                      message->iovecs[i].iov_len);
}

void
ncx_message_unpack (const struct ncx_message *message, const char *buffer)
{
  for (int64_t i = 0; i < message->count; i++)
    {
      memcpy (message->iovecs[i].iov_base, buffer, message->iovecs[i].iov_len);
      buffer += message->iovecs[i].iov_len;
    }
}

/* A datatype for the COUNT runs in IOVECS, which have BYTES in all.  */

static MPI_Datatype
describe (const struct iovec *iovecs, int64_t count, int64_t bytes)
{
  int64_t room = count + bytes / LONGEST_RUN;
  int *lengths = ncx_allocate (room, sizeof *lengths), runs = 0;
  MPI_Aint *places = ncx_allocate (room, sizeof *places);
  MPI_Datatype type;

  for (int64_t i = 0; i < count; i++)
    for (size_t done = 0; done < iovecs[i].iov_len; done += lengths[runs++])
      {
        lengths[runs] = (int)ncx_least (iovecs[i].iov_len - done, LONGEST_RUN);
        places[runs]
            = (char *)iovecs[i].iov_base + done - (char *)iovecs[0].iov_base;
      }
  ncx_world_check (
      MPI_Type_create_hindexed (runs, lengths, places, MPI_BYTE, &type),
      "describing a message");
  ncx_world_check (MPI_Type_commit (&type), "describing a message");
  free (lengths);
  free (places);
  return type;
}

MPI_Datatype
ncx_message_describe (const struct ncx_message *message)
{
  return describe (message->iovecs, message->count, message->bytes);
}

/* Make TRANSFER move the runs in IOVECS.  */

static void
aim (struct transfer *transfer, const struct iovec *iovecs, int64_t count,
     int64_t bytes)
{
  bool plain = count == 1 && bytes <= LONGEST_RUN;

  transfer->data = iovecs[0].iov_base;
  transfer->count = plain ? (int)bytes : 1;
  transfer->type = plain ? MPI_BYTE : describe (iovecs, count, bytes);
  transfer->bytes = bytes;
}

static void
aim_at_buffer (struct transfer *transfer, int64_t bytes)
{
  if (transfer->buffer_size < bytes)
    {
      transfer->buffer_size = bytes;
      transfer->buffer = ncx_reallocate (transfer->buffer, bytes, 1);
    }
  aim (transfer, &(struct iovec){ transfer->buffer, bytes }, 1, bytes);
}

static struct transfer *
next_transfer (void)
{
  if (pending == capacity)
    {
      capacity = 2 * capacity + 8;
      transfers = ncx_reallocate (transfers, capacity, sizeof *transfers);
      requests = ncx_reallocate (requests, capacity, sizeof *requests);
      statuses = ncx_reallocate (statuses, capacity, sizeof *statuses);
      memset (transfers + pending, 0,
              (capacity - pending) * sizeof *transfers);
    }
  return &transfers[pending];
}

static bool
needs_buffer (const struct ncx_message *message)
{
  return message->changes
         || (message->count > 1
             && (message->bytes <= KEPT_BUFFER
                 || message->bytes / message->count < SHORT_RUN));
}

static struct transfer *
prepare (const struct ncx_message *message)
{
  struct transfer *transfer = next_transfer ();

  transfer->to_unpack = NULL;
  if (needs_buffer (message))
    aim_at_buffer (transfer, message->bytes);
  else
    aim (transfer, message->iovecs, message->count, message->bytes);
  return transfer;
}

static void
start_sending (const struct transfer *transfer, int to, MPI_Request *request)
{
  ncx_world_check (MPI_Isend (transfer->data, transfer->count, transfer->type,
                              to, ncx_world_tag (), ncx_world.comm, request),
                   "sending data");
  ncx_message_charge (NCX_COUNT_MESSAGES, 1);
  ncx_message_charge (NCX_COUNT_BYTES, transfer->bytes);
  ncx_gains_count_bytes (transfer->bytes);
}

void
ncx_message_send (const struct ncx_message *message, int to)
{
  if (message->bytes == 0)
    return;

  struct transfer *transfer = prepare (message);
  if (needs_buffer (message))
    ncx_message_pack (message, transfer->buffer);
  start_sending (transfer, to, &requests[pending++]);
}

void
ncx_message_receive (const struct ncx_message *message, int from)
{
  if (message->bytes == 0)
    return;

  struct transfer *transfer = prepare (message);
  if (needs_buffer (message))
    transfer->to_unpack = message;
  ncx_world_check (MPI_Irecv (transfer->data, transfer->count, transfer->type,
                              from, ncx_world_tag (), ncx_world.comm,
                              &requests[pending++]),
                   "receiving data");
}

/* One run needs no buffer, so nothing looks at its message again.  */

void
ncx_message_receive_bytes (void *data, int64_t size, int from)
{
  struct iovec iovec = { data, size };

  ncx_message_receive (
      &(struct ncx_message){ .iovecs = &iovec, .count = 1, .bytes = size },
      from);
}

bool
ncx_message_poll (void)
{
  int done = true;

  if (pending > 0)
    ncx_world_check (MPI_Testall (pending, requests, &done, statuses),
                     "waiting for data");
  return done;
}

static void
finish (struct transfer *transfer)
{
  if (transfer->to_unpack)
    ncx_message_unpack (transfer->to_unpack, transfer->buffer);
  if (transfer->type != MPI_BYTE)
    ncx_world_check (MPI_Type_free (&transfer->type), "ending a message");
  if (transfer->buffer_size > KEPT_BUFFER)
    {
      free (transfer->buffer);
      transfer->buffer = NULL;
      transfer->buffer_size = 0;
    }
}

static void
wait_for (int count, MPI_Request *awaited, int64_t bytes)
{
  struct ncx_line *line = blamed_line ();
  int64_t start = line ? ncx_clock () : 0;

  ncx_world_wait (count, awaited, bytes);
  if (line)
    {
      ncx_message_charge (NCX_COUNT_WAIT, ncx_clock () - start);
      ncx_trace_event (line, "wait", start);
    }
}

/* A long message moves only while both ends call MPI.  So other work must wait
   until the transfers have had the time that their BYTES should take.  */

static bool
is_late (int64_t bytes)
{
  int64_t start = ncx_clock (), waited = 0;
  bool has_arrived;

  while (!(has_arrived = ncx_message_poll ())
         && waited < LATENCY + bytes / BYTES_PER_NANOSECOND)
    waited = ncx_clock () - start;
  ncx_message_charge (NCX_COUNT_WAIT, waited);
  return !has_arrived;
}

void
ncx_message_wait (void)
{
  if (pending == 0)
    return;

  int64_t bytes = 0;
  for (int i = 0; i < pending; i++)
    bytes += transfers[i].bytes;
  for (int i = 0; i < post_count; i++)
    bytes += posts[i].transfer.bytes;
  while (ncx_message_meanwhile && is_late (bytes) && ncx_message_meanwhile ())
    continue;
  wait_for (pending, requests, bytes);
  for (int i = 0; i < pending; i++)
    finish (&transfers[i]);
  pending = 0;
}

void
ncx_message_abandon (void)
{
  transfers = NULL; /* MPI may yet use their buffers.  */
  pending = capacity = post_count = 0;
  ncx_message_meanwhile = NULL;
}

void
ncx_message_post (const struct ncx_message *message, int to)
{
  if (message->bytes == 0)
    return;

  posts = ncx_reallocate (posts, post_count + 1, sizeof *posts);

  struct post *post = &posts[post_count++];
  post->transfer = (struct transfer){ 0 };
  aim_at_buffer (&post->transfer, message->bytes);
  ncx_message_pack (message, post->transfer.buffer);
  start_sending (&post->transfer, to, &post->request);
}

static void
end_post (int index)
{
  finish (&posts[index].transfer);
  free (posts[index].transfer.buffer);
  posts[index] = posts[--post_count];
}

void
ncx_message_push (void)
{
  for (int i = post_count - 1; i >= 0; i--)
    {
      int done;
      ncx_world_check (MPI_Test (&posts[i].request, &done, MPI_STATUS_IGNORE),
                       "sending data");
      if (done)
        end_post (i);
    }
}

void
ncx_message_drain (void)
{
  for (int i = post_count - 1; i >= 0; i--)
    {
      wait_for (1, &posts[i].request, INT64_MAX);
      end_post (i);
    }
}
