/* Getting rank 0 its data from ranks that are no longer in step with it.

   Ranks that have diverged stall, since their messages have different tags.
   One of them then alerts the rest.  All drop the messages that they were
   waiting for, and count steps afresh, after which they can work together
   again.  Rank 0 lists the bytes that it lacks.  Their homes still have them
   if no nest has run there that rank 0 has not run, and sequential code has
   neither freed nor overwritten them.

       rank 0   nest 1, nest 2, fopen ...... takes its data, and goes on
       rank 1   nest 1, nest 2, time ....... sends them, and exits

   Rank 0 then jumps out of the NCX_RESCUABLE statement in which it waited.  */

#include "mpi/rescue.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "core/fatal.h"
#include "map/mapping.h"
#include "mpi/alone.h"
#include "mpi/array.h"
#include "mpi/pending.h"
#include "mpi/world/collective.h"
#include "mpi/world/private.h"
#include "mpi/world/saving.h"

enum
{
  CAUSE_BYTES = 3 * NCX_PLACE_SIZE
};

/* Of several causes, the one of the highest kind is reported.  */
struct rescue_cause
{
  enum
  {
    UNKNOWN,
    DIVERGED,
    CRASHED,
    FATAL /* The job ends, and only mapped files are to be saved.  */
  } kind;
  char text[CAUSE_BYTES];
};

struct ncx_rescue_point *ncx_rescue_point;

static uint64_t last_change; /* The hash of the steps up to it.  */
static bool has_begun, forgoes_data;

void
ncx_rescue_note_change (void)
{
  last_change = ncx_steps_hash () + 1;
  ncx_rescue_point = NULL;
}

bool
ncx_rescue_meet (uint64_t digest, const char *file, int line)
{
  NCX_RESCUABLE (ncx_world_step (digest, file, line);
                 ncx_collective_all (true));
  return ncx_world.size > 1;
}

void
ncx_rescue_forgo_data (void)
{
  forgoes_data = true;
}

bool
ncx_rescue_has_begun (void)
{
  return has_begun;
}

static void
alert_others (void)
{
  for (int rank = 0; rank < ncx_world.size; rank++)
    if (rank != ncx_world.rank)
      {
        MPI_Request request;
        ncx_world_check (MPI_Isend (NULL, 0, MPI_BYTE, rank, NCX_TAG_RESCUE,
                                    ncx_world.comm, &request),
                         "alerting the other ranks");
        ncx_world_check (MPI_Request_free (&request),
                         "alerting the other ranks");
      }
}

static void
fold_causes (const void *context, void *into, const void *later)
{
  (void)context;
  if (((const struct rescue_cause *)later)->kind
      > ((struct rescue_cause *)into)->kind)
    *(struct rescue_cause *)into = *(const struct rescue_cause *)later;
}

/* What rank 0 lacks of one array.  A SERIAL of 0 ends the list.  */
struct request
{
  int64_t serial, size, run_count;
  uint64_t last_change;
};

/* Does this rank's ARRAY have the values that rank 0 lacks as STALE?
   Sequential code writes no byte while it is stale.  */

static bool
can_serve (const struct ncx_array *array, const struct request *request,
           const struct ncx_set *stale)
{
  if (!array || array->size != request->size
      || last_change != request->last_change)
    return false;
  for (int64_t i = 0; array->is_written && i < stale->count; i++)
    if (!ncx_set_covers (&array->stale, stale->runs[i]))
      return false;
  return true;
}

/* The first array from ARRAY on that rank 0 needs, if this is rank 0.  */

static struct ncx_array *
skip_whole (struct ncx_array *array)
{
  while (array && ncx_world.rank == 0
         && ((forgoes_data && !ncx_mappings) || array->stale.count == 0))
    array = array->next;
  return array;
}

/* Empty the stale sets of the arrays from ARRAY up to the one with SERIAL, and
   return that one or NULL.  */

static struct ncx_array *
forget_until (struct ncx_array *array, int64_t serial)
{
  for (; array && array->serial != serial; array = array->next)
    array->stale.count = 0;
  return array;
}

/* Give all ranks rank 0's stale sets, and say whether this rank can send its
   share of those bytes.  It cannot unless it IS_AT_REST.  */

static bool
agree_on_stale (bool is_at_rest)
{
  bool can = true;

  for (struct ncx_array *array = ncx_arrays;;
       array = array ? array->next : NULL)
    {
      struct request request = { 0 };
      const struct ncx_array *needed = skip_whole (array);
      if (needed)
        request = (struct request){ needed->serial, needed->size,
                                    needed->stale.count, last_change };
      ncx_world_broadcast (&request, sizeof request, 0);
      array = forget_until (array, request.serial);
      if (request.serial == 0)
        return can;

      struct ncx_set stale = { .count = request.run_count };
      stale.runs = ncx_world.rank == 0
                       ? array->stale.runs
                       : ncx_allocate (stale.count, sizeof *stale.runs);
      ncx_world_broadcast (stale.runs, stale.count * sizeof *stale.runs, 0);
      can = can && is_at_rest && can_serve (array, &request, &stale);
      if (can && ncx_world.rank != 0)
        ncx_set_copy (&array->stale, &stale);
    }
}

/* Does rank 0 lack values of a divided graph?  If so, clear *CAN unless this
   rank has its share of them, and IS_AT_REST.  */

static bool
agree_on_graph (bool is_at_rest, bool *can)
{
  uint64_t change = !forgoes_data && ncx_graph_is_divided () ? last_change : 0;

  ncx_world_broadcast (&change, sizeof change, 0);
  if (change)
    *can &= is_at_rest && change == last_change && ncx_graph_has_store ();
  return change;
}

/* Can rank 0 get all that it lacks, and then go on from POINT?  If so, this
   brings a graph's values.  */

static bool
prepare_take_over (const struct ncx_rescue_point *point, bool is_at_rest)
{
  bool can = agree_on_stale (is_at_rest) && (ncx_world.rank != 0 || point);
  bool needs_graph = agree_on_graph (is_at_rest, &can);

  if (!ncx_collective_all (can))
    return false;
  if (needs_graph)
    ncx_graph_hand_over ();
  return true;
}

/* When MPI stops, UCX would list the dropped messages on standard output.  */

static void
silence_transport (void)
{
  int (*set_option) (const char *, const char *)
      = dlsym (RTLD_DEFAULT, "ucs_global_opts_set_value");

  if (set_option)
    set_option ("LOG_LEVEL", "error");
}

/* Take part in a rescue for the CAUSE that this rank knows.  If it fails,
   return once all ranks have saved their mapped files.  */

static void
take_part (struct rescue_cause *cause)
{
  struct ncx_rescue_point *point = ncx_rescue_point;
  bool is_at_rest = point || cause->kind == CRASHED;
  int error = errno;

  has_begun = true;
  ncx_message_abandon ();
  ncx_steps_restart ();
  ncx_collective_reduce (cause, sizeof *cause, fold_causes, NULL);
  if (cause->kind == FATAL || !prepare_take_over (point, is_at_rest))
    {
      ncx_saving_write_together ();
      return;
    }
  silence_transport ();
  ncx_alone_take_over (cause->text);
  ncx_world_is_waiting = false;
  ncx_pending_flush ();
  errno = error;
  __builtin_longjmp (point->registers, 1);
}

static _Noreturn void
take_part_or_fail (struct rescue_cause *cause)
{
  take_part (cause);
  while (cause->kind >= CRASHED)
    pause ();
  ncx_world_fail ("%s, and data that rank 0 needs are lost; does the program "
                  "depend on an address or on uninitialised memory?",
                  cause->text);
}

void
ncx_rescue_begin (const char *text)
{
  struct rescue_cause cause = { .kind = DIVERGED };

  snprintf (cause.text, sizeof cause.text, "%s", text);
  alert_others ();
  take_part_or_fail (&cause);
}

void
ncx_rescue_crashed (const char *text)
{
  struct rescue_cause cause = { .kind = CRASHED };

  snprintf (cause.text, sizeof cause.text, "%s", text);
  alert_others ();
  take_part (&cause);
}

void
ncx_rescue_files (void)
{
  alert_others ();
  take_part (&(struct rescue_cause){ .kind = FATAL });
}

void
ncx_rescue_answer (void)
{
  if (ncx_steps_receive (NULL, 0, MPI_ANY_SOURCE, NCX_TAG_RESCUE)
      && !has_begun)
    take_part_or_fail (&(struct rescue_cause){ .kind = UNKNOWN });
}
