/* ncx_bands_run for ranks.  */

#include "affine/call.h"
#include "core/environment.h"
#include "core/fatal.h"
#include "mpi/collective.h"
#include "mpi/pending.h"
#include "mpi/reach.h"
#include "mpi/region.h"
#include "mpi/share.h"
#include "mpi/world.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* The call that the main thread is spreading.  */
static struct ncx_bands_call *spreading;

static void
run_trips (const int64_t *args, const struct ncx_piece *piece)
{
  (void)args;
  int error = spreading->error;
  spreading->error = 0;
  ncx_bands_run_trips (spreading, piece->box.first[0], piece->box.end[0]);
  errno = spreading->error;
  spreading->error = error;
}

/* The nest as ncx_nest_run should see it: its pieces go to the pool whole, and
   at once.  Its last table, the groups, is empty.  */

static const struct ncx_nest *
as_whole_pieces (const struct ncx_nest *nest)
{
  size_t size = nest->groups.offset;
  struct ncx_nest *copy = memcpy (ncx_allocate (1, size), nest, size);
  copy->flags |= NCX_NEST_SERIAL | NCX_NEST_NO_FUSE | NCX_NEST_NO_OVERLAP;
  return copy;
}

/* To the ranks, a nest with a parallel outermost loop is like any other.  */

static bool
spread (struct ncx_bands_call *call)
{
  struct ncx_site *site = call->site;
  struct plain
  {
    void *state;
    const struct ncx_nest *nest;
  } *plain = site->target;
  if (!plain)
    {
      site->target = plain = ncx_allocate (1, sizeof *plain);
      plain->nest = as_whole_pieces (call->nest);
    }
  spreading = call;
  errno = call->error;
  bool ran = ncx_nest_run (&plain->state, plain->nest, run_trips, call->args,
                           NULL, call->work);
  call->error = errno;
  call->was_counted = true;
  return ran;
}

static bool
touches_field (struct ncx_bands_call *call)
{
  for (int access = 0; access < call->nest->accesses.count; access++)
    {
      struct ncx_reach reach = ncx_reach_find (&call->binding, access);
      if (reach.anywhere)
        return true;
      for (const struct ncx_array *array = NULL;
           (array = ncx_reach_next (&reach, array));)
        if (array->is_field)
          return true;
    }
  return false;
}

/* Every rank runs all of it, on data that has been brought to all.  */

static bool
repeat (struct ncx_bands_call *call)
{
  ncx_share_unpin ();
  for (int access = 0; access < call->nest->accesses.count; access++)
    if (ncx_reach_matters (call->nest, access))
      ncx_reach_share (&call->binding, access);
  ncx_world_part ();
  ncx_bands_run_trips (call, 0, call->binding.box.end[0]);
  ncx_world_rejoin ();
  return true;
}

static bool
run_in_step (struct ncx_bands_call *call)
{
  const struct ncx_nest *nest = call->nest;
  bool splits = call->bands->flags & NCX_BANDS_SPLITS_ROOT;
  if (!splits && touches_field (call))
    return false;

  ncx_pending_flush ();
  ncx_message_blame_line (call->site->line);
  ncx_world_step (call->binding.points * 65599U + nest->line,
                  ncx_nest_file (nest), nest->line);
  if (!ncx_collective_all (ncx_bands_begin (call)))
    return false;
  return splits ? spread (call) : repeat (call);
}

bool
ncx_bands_run (void **state, const struct ncx_nest *nest,
               const struct ncx_bands *bands, void (*const *kernels) (void),
               const int64_t *args, const int64_t *values, int64_t work)
{
  struct ncx_bands_call call = { .nest = nest,
                                 .bands = bands,
                                 .kernels = kernels,
                                 .args = args,
                                 .values = values,
                                 .work = work };
  if (ncx_region_is_spreading ())
    return ncx_bands_end (&call, ncx_bands_admit (&call, state)
                                     && run_in_step (&call));
  ncx_world_part ();
  bool ran = ncx_bands_run_locally (&call, state);
  ncx_world_rejoin ();
  return ran;
}
