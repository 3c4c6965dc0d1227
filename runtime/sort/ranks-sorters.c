/* The steps of a sort on ranks.

   Ranks compare separately, so a comparator cannot fetch what it reads.  Its
   hooks still announce each read.  At the first one of a spread field the sort
   is abandoned, the field is gathered, and the sort starts again.  Fields that
   the comparator never reads thus stay spread.  */

#include "sort/ranks.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdlib.h>

#include "core/fatal.h"
#include "mpi/coherence.h"
#include "mpi/world/collective.h"
#include "mpi/share.h"
#include "mpi/window.h"
#include "mpi/world/world.h"
#include "sort/tasks.h"

static jmp_buf give_up;
static const struct ncx_array *unread_field;
static _Atomic int64_t wanted_serial; /* Of a field to gather, or zero.  */

/* Other threads may be looking at WINDOW, so it is opened only once.  */

static void
open_once (struct ncx_window *window, struct ncx_segment addresses,
           size_t size)
{
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

  if (!window || __atomic_load_n (&window->length, __ATOMIC_RELAXED))
    return;
  pthread_mutex_lock (&lock);
  if (window->length == 0)
    ncx_window_open (window, addresses, size);
  pthread_mutex_unlock (&lock);
}

static void
observe (struct ncx_window *window, const void *address, size_t size)
{
  struct ncx_segment read
      = ncx_addresses ((uintptr_t)address, (uintptr_t)address + size);
  const struct ncx_array *first = ncx_array_find (read);

  for (const struct ncx_array *array = first; array;
       array = ncx_array_find_next (array, read))
    if (array->stale.count > 0 && (address || array != unread_field))
      {
        wanted_serial = array->serial;
        ncx_tasks_abandon ();
        return;
      }
  open_once (window,
             first ? ncx_array_addresses (first) : ncx_array_gap (read), size);
}

/* Nothing is spread but the sequence, which a comparator reads only where its
   arguments point.  */

static void
allow_all (struct ncx_window *window, const void *address, size_t size)
{
  (void)address;
  open_once (window, (struct ncx_segment){ 0, NCX_FAR }, size);
}

static void
fold_greatest (const void *context, void *into, const void *later)
{
  (void)context;
  *(int64_t *)into = ncx_most (*(int64_t *)into, *(const int64_t *)later);
}

static void
compute (struct ncx_sorters *sorters, void (*fn) (void *data, int64_t part),
         void *data)
{
  ncx_window_shut_all ();
  ncx_world_separate ();
  ncx_coherence_observer = sorters->lodging ? allow_all : observe;
  ncx_window_update_switch ();
  ncx_tasks_run (&sorters->order, 1, fn, data);
  ncx_coherence_observer = NULL;
  ncx_world_rejoin ();
  ncx_window_shut_all ();

  int64_t serial = wanted_serial;
  ncx_world_step (sorters->total, NULL, 0);
  ncx_collective_reduce (&serial, sizeof serial, fold_greatest, NULL);
  wanted_serial = serial;
  if (serial)
    longjmp (give_up, 1);
}

void
ncx_ranks_gather (void *table, size_t row_size, const int64_t *starts)
{
  struct ncx_message *messages
      = ncx_allocate (ncx_world.size, sizeof *messages);
  struct iovec *rows = ncx_allocate (ncx_world.size, sizeof *rows);

  for (int rank = 0; rank < ncx_world.size; rank++)
    {
      int64_t first = starts ? starts[rank] : rank;
      int64_t bytes = (starts ? starts[rank + 1] - first : 1) * row_size;
      rows[rank] = (struct iovec){ (char *)table + first * row_size, bytes };
      messages[rank] = (struct ncx_message){ .iovecs = &rows[rank],
                                             .count = 1,
                                             .bytes = bytes };
    }
  ncx_world_step (row_size, NULL, 0);
  ncx_collective_gather (messages);
  free (rows);
  free (messages);
}

static void
gather (struct ncx_sorters *sorters, void *table, size_t row_size)
{
  (void)sorters;
  ncx_ranks_gather (table, row_size, NULL);
}

/* Send SIZE bytes at FROM to PEER, and receive ROOM bytes from it at TO.  */

static void
trade (int peer, void *from, int64_t size, void *to, int64_t room)
{
  if (peer == ncx_world.rank)
    {
      memcpy (to, from, size);
      return;
    }

  struct iovec part = { from, size };
  ncx_message_receive_bytes (to, room, peer);
  ncx_message_send (
      &(struct ncx_message){ .iovecs = &part, .count = 1, .bytes = size },
      peer);
}

/* Set PART's starts by what the other ranks are about to send.  */

static void
trade_counts (struct ncx_part *part)
{
  struct ncx_segment *coming = ncx_allocate (ncx_world.size, sizeof *coming);

  for (int peer = 0; peer < ncx_world.size; peer++)
    trade (peer, &part->slices[peer], sizeof *coming, &coming[peer],
           sizeof *coming);
  ncx_message_wait ();
  for (int peer = 0; peer < ncx_world.size; peer++)
    part->starts[peer + 1]
        = part->starts[peer] + coming[peer].high - coming[peer].low;
  free (coming);
}

static void
exchange (struct ncx_sorters *sorters)
{
  struct ncx_part *part = sorters->parts;
  size_t size = sorters->order.size;

  ncx_world_step (size, NULL, 0);
  trade_counts (part);

  char *room = ncx_part_make_room (sorters, part);
  for (int k = 1; k <= ncx_world.size; k++)
    {
      int peer = (ncx_world.rank + k) % ncx_world.size;
      struct ncx_segment slice = part->slices[peer];
      trade (peer, part->data + slice.low * size,
             (slice.high - slice.low) * size, room + part->starts[peer] * size,
             (part->starts[peer + 1] - part->starts[peer]) * size);
    }
  ncx_message_wait ();
  ncx_part_accept (sorters, part, room);
  if (sorters->lodging)
    {
      int64_t *starts = ncx_ranks_starts (sorters);
      part->spare = sorters->lodging + starts[ncx_world.rank] * size;
      free (starts);
    }
}

void
ncx_ranks_start (struct ncx_sorters *sorters)
{
  static const struct ncx_medium ranks = { compute, gather, exchange };

  sorters->medium = &ranks;
  sorters->count = ncx_world.size;
  sorters->order.guarded = true;
  ncx_sorters_start (sorters, ncx_world.rank, 1);
}

bool
ncx_ranks_try (struct ncx_sorters *sorters, ncx_sort_method *method,
               const struct ncx_array *unread)
{
  unread_field = unread;
  wanted_serial = 0;
  if (!setjmp (give_up))
    {
      method (sorters);
      return true;
    }

  ncx_tasks_resume ();
  for (struct ncx_array *array = ncx_arrays; array; array = array->next)
    if (array->serial == wanted_serial)
      ncx_share_whole (array);
  return false;
}

int64_t *
ncx_ranks_starts (struct ncx_sorters *sorters)
{
  int64_t *starts = ncx_allocate (ncx_world.size + 1, sizeof *starts);

  starts[ncx_world.rank + 1] = sorters->parts->count;
  ncx_ranks_gather (starts + 1, sizeof *starts, NULL);
  for (int rank = 0; rank < ncx_world.size; rank++)
    starts[rank + 1] += starts[rank];
  return starts;
}
