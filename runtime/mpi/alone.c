/* Ending parallel execution when the ranks cannot be kept alike; see alone.h.
   The ranks agree on a reason, finish all pending work, send every spread
   array to rank 0 and stop MPI.  Only rank 0 returns.  */

#include "mpi/alone.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include "mpi/batches/ahead.h"
#include "mpi/mapped.h"
#include "mpi/pending.h"
#include "mpi/region.h"
#include "mpi/rescue.h"
#include "mpi/share.h"
#include "mpi/window.h"
#include "mpi/world/collective.h"
#include "mpi/world/private.h"
#include "ncx-abi-layout.h"

enum
{
  REASON_BYTES = 128
};

static const char *_Atomic request;

void
ncx_alone_request (const char *why)
{
  if (!request)
    request = why;
}

const char *
ncx_alone_requested (void)
{
  return request;
}

/* Fields may be larger than a node, and running out of memory would end the
   job without a word.  */

static void
check_room (const char *why)
{
  struct sysinfo node;
  uint64_t bytes = 0;

  for (const struct ncx_array *array = ncx_arrays; array; array = array->next)
    bytes += array->size;
  if (sysinfo (&node) == 0
      && bytes / node.mem_unit > node.totalram + node.totalswap)
    ncx_world_fail ("the fields do not fit one node, so rank 0 cannot go on "
                    "alone: %s",
                    why);
}

static void
gather_arrays (const char *why)
{
  ncx_ahead_rewind ();
  ncx_region_lock ();
  ncx_map_hand_over ();
  if (ncx_world.rank == 0)
    check_room (why);
  while (ncx_arrays)
    {
      ncx_share_with (0, ncx_arrays,
                      (struct ncx_segment){ 0, ncx_arrays->size });
      ncx_array_remove (ncx_arrays);
    }
  ncx_region_unlock ();
  ncx_window_shut_all ();
}

static void
announce (const char *place, const char *why)
{
  char note[5 * NCX_PLACE_SIZE];

  snprintf (note, sizeof note, "ncx: note: rank 0 goes on alone %s: %s\n",
            place, why);
  if (write (STDERR_FILENO, note, strlen (note)) < 0)
    return; /* The program may have closed it.  */
}

void
ncx_alone_take_over (const char *why)
{
  char place[NCX_PLACE_SIZE];

  ncx_steps_describe (place);
  ncx_message_blame (NULL, 0);
  gather_arrays (why);
  ncx_world_dissolve ();
  if (ncx_world.rank != 0)
    _exit (0);
  announce (place, why);
}

/* The first rank's reason wins.  */

static void
fold_reasons (const void *context, void *into, const void *later)
{
  (void)context;
  if (!*(const char *)into)
    memcpy (into, later, REASON_BYTES);
}

void
ncx_alone_vote (const char *why)
{
  char reason[REASON_BYTES];
  int error = errno;

  if (ncx_world.size == 1)
    return;
  snprintf (reason, sizeof reason, "%s", why ? why : request ? request : "");
  NCX_RESCUABLE (ncx_world_step (0, NULL, 0); ncx_collective_reduce (
                     reason, sizeof reason, fold_reasons, NULL));
  if (*reason && ncx_world.size > 1)
    {
      ncx_graph_loop_touch (NULL, SIZE_MAX, true);
      ncx_pending_flush ();
      ncx_alone_take_over (reason);
    }
  errno = error;
}

void
ncx_alone_begin (const char *why)
{
  ncx_alone_vote (request ? request : why);
}
