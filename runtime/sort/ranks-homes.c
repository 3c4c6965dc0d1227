/* Moving elements between a field's homes and the ranks' parts.  A part is
   contiguous in the field, however that is distributed, and its elements need
   not coincide with the field's.  It moves in strips, which bounds the lists
   of runs.  */

#include "sort/ranks.h"

#include <stdlib.h>

#include "core/fatal.h"
#include "mpi/coherence.h"
#include "mpi/world/message.h"
#include "mpi/pages.h"
#include "mpi/plan/watch.h"
#include "mpi/world/world.h"

struct move
{
  const struct ncx_array *field;
  bool homewards;
  int64_t *starts; /* Of the parts, as offsets in the field.  */
  char *part;
  struct ncx_message *in_part, *at_home; /* By peer.  */
};

static struct ncx_segment
strip_of (const struct move *move, int rank, int64_t done)
{
  int64_t low = move->starts[rank] + done;

  return (struct ncx_segment){ low, ncx_least (low + NCX_STRIP_BYTES,
                                               move->starts[rank + 1]) };
}

/* List a STRIP of this rank's part by its homes, or copy it if this is one. */

static void
list_part (const struct move *move, struct ncx_segment strip)
{
  for (int64_t at = strip.low, end; at < strip.high; at = end)
    {
      int home = ncx_grid_owner (&move->field->grid, at, &end);
      char *in_part = move->part + (at - move->starts[ncx_world.rank]);
      char *at_home = (char *)move->field->base + at;

      end = ncx_least (end, strip.high);
      if (home != ncx_world.rank)
        ncx_message_add (&move->in_part[home], (uintptr_t)in_part, end - at);
      else if (in_part != at_home)
        memcpy (move->homewards ? at_home : in_part,
                move->homewards ? in_part : at_home, end - at);
    }
}

/* Add to MESSAGE what this rank is the home of in another's STRIP.  */

static void
list_home (const struct ncx_array *field, struct ncx_segment strip,
           struct ncx_message *message)
{
  int self[NCX_MAX_FIELD_RANK];

  ncx_grid_locate (&field->grid, ncx_world.rank, self);
  for (;;)
    {
      struct ncx_segment run = ncx_grid_next (&field->grid, self, strip);
      if (ncx_segment_is_empty (run))
        return;
      ncx_message_add (message, field->base + run.low, run.high - run.low);
      strip.low = run.high;
    }
}

static void
move_strips (const struct move *move, int64_t done)
{
  const struct ncx_message *out
      = move->homewards ? move->in_part : move->at_home;
  const struct ncx_message *in
      = move->homewards ? move->at_home : move->in_part;

  ncx_world_step (done, NULL, 0);
  list_part (move, strip_of (move, ncx_world.rank, done));
  for (int peer = 0; peer < ncx_world.size; peer++)
    if (peer != ncx_world.rank)
      {
        list_home (move->field, strip_of (move, peer, done),
                   &move->at_home[peer]);
        ncx_message_receive (&in[peer], peer);
        ncx_message_send (&out[peer], peer);
      }
  ncx_message_wait ();
  for (int peer = 0; peer < ncx_world.size; peer++)
    {
      ncx_message_clear (&move->in_part[peer]);
      ncx_message_clear (&move->at_home[peer]);
    }
}

static void
move_all (struct ncx_sorters *sorters, const struct ncx_array *field,
          int64_t offset, bool homewards)
{
  int ranks = ncx_world.size;
  struct ncx_message *messages
      = ncx_allocate (2 * (size_t)ranks, sizeof *messages);
  struct move move = { field,
                       homewards,
                       ncx_ranks_starts (sorters),
                       sorters->parts->data,
                       messages,
                       messages + ranks };
  int64_t longest = 0;

  for (int rank = 0; rank <= ranks; rank++)
    move.starts[rank] = offset + move.starts[rank] * sorters->order.size;
  for (int rank = 0; rank < ranks; rank++)
    longest = ncx_most (longest, move.starts[rank + 1] - move.starts[rank]);
  for (int64_t done = 0; done < longest; done += NCX_STRIP_BYTES)
    move_strips (&move, done);
  for (int k = 0; k < 2 * ranks; k++)
    free (messages[k].iovecs);
  free (messages);
  free (move.starts);
}

void
ncx_ranks_load (struct ncx_sorters *sorters, const struct ncx_array *field,
                int64_t offset)
{
  move_all (sorters, field, offset, false);
}

void
ncx_ranks_store (struct ncx_sorters *sorters, struct ncx_array *field,
                 int64_t offset)
{
  struct ncx_segment run
      = { offset, offset + sorters->total * (int64_t)sorters->order.size };
  struct ncx_set written = ncx_set_view (&run);

  move_all (sorters, field, offset, true);
  ncx_array_invalidate (field, &written);
  ncx_watch_write (ncx_array_addresses (field));
  ncx_pages_give_back (field, &written);
}
