/* Sending scattered bytes as one message, and counting what is sent.  For the
   main thread.  Both ends list the same bytes in the same order.  */

#ifndef NCX_MPI_WORLD_MESSAGE_H
#define NCX_MPI_WORLD_MESSAGE_H

#include <mpi.h>
#include <sys/uio.h>

#include "profile/profile.h"
#include "core/set.h"

/* The bytes of one message.  It starts zeroed, and keeps its memory.  */
struct ncx_message
{
  struct iovec *iovecs;
  int64_t count, capacity;
  int64_t bytes;
  bool changes; /* The bytes may be written before the message has left.  */
};

void ncx_message_clear (struct ncx_message *message);
void ncx_message_add (struct ncx_message *message, uintptr_t address,
                      int64_t size);
void ncx_message_add_set (struct ncx_message *message, uintptr_t base,
                          const struct ncx_set *offsets);

/* Copy MESSAGE's bytes to BUFFER, one after another; or back.  */
void ncx_message_pack (const struct ncx_message *message, char *buffer);
void ncx_message_unpack (const struct ncx_message *message,
                         const char *buffer);

/* A new datatype for the bytes of MESSAGE, which has some, from its first.  */
MPI_Datatype ncx_message_describe (const struct ncx_message *message);

/* Put the messages and waiting from now on down to LINE, which may be NULL; or
   to a place, which gets a record only if it is charged.  A null FILE stands
   for all in-order code whose place is not known.  */
void ncx_message_blame_line (struct ncx_line *line);
void ncx_message_blame (const char *file, int line);

/* Whom that is, for putting it back later.  If FILE is set, LINE has yet to be
   looked up.  */
struct ncx_blame
{
  struct ncx_line *line;
  const char *file;
  int number;
};

extern struct ncx_blame ncx_message_blamed;

/* Add to a counter of that line.  */
void ncx_message_charge (enum ncx_counter counter, int64_t amount);

/* Start a transfer, unless MESSAGE is empty.  A message that is being received
   must stay as it is until the wait.  */
void ncx_message_send (const struct ncx_message *message, int to);
void ncx_message_receive (const struct ncx_message *message, int from);
void ncx_message_receive_bytes (void *data, int64_t size, int from);

/* Let the transfers advance, and say whether they have all arrived.  */
bool ncx_message_poll (void);

/* Finish all transfers.  */
void ncx_message_wait (void);

/* Unless it is NULL, that calls this while the transfers are late, until it
   has no more work and returns false.  It must not communicate.  */
extern bool (*ncx_message_meanwhile) (void);

/* Forget all messages that are under way.  */
void ncx_message_abandon (void);

/* Send a copy of MESSAGE, which the waits above ignore.  Push lets such copies
   advance, and drain waits until all have gone.  */
void ncx_message_post (const struct ncx_message *message, int to);
void ncx_message_push (void);
void ncx_message_drain (void);

#endif
