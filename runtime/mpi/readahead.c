/* Choosing what to fetch when sequential code reads a stale byte.

   Each fetch is a broadcast, so a loop that prints an array must not pay one
   for each element.  A few streams of recent misses are kept for each array.
   A miss that continues one, upwards, downwards or at a fixed stride, fetches
   twice as much as the last; after many misses without a pattern, each takes
   its page.

   A time loop often probes the same few elements in every step, as for the
   receivers of a wave.  So those that were used between two writes of the
   array are remembered, and the next miss on one of them fetches all.  */

#include "mpi/readahead.h"

#include <stdlib.h>

#include "core/environment.h"
#include "footprint/forms.h"
#include "mpi/pending.h"
#include "mpi/plan/reach.h"

enum
{
  NEAR_BYTES = 256,      /* A miss this close continues a sweep.  */
  MAX_STRIDED = 128,     /* Elements fetched at once along a stride.  */
  SCATTERED_MISSES = 64, /* After so many, a miss takes its surroundings.  */
  SURROUNDINGS = 4096,
  MESSAGE_BYTES = 16 << 10, /* So many take as long as starting a message.  */
  FREE_FETCHES = 16,
  MOST_PROBES = 1 << 16,
  /* Sending this much takes as long as an operation of a loop whose accesses
     all leave their windows.  */
  BYTES_PER_OPERATION = 64
};

static void
add_probe (struct ncx_history *history, struct ncx_segment offsets)
{
  if (ncx_segment_length (offsets) <= SURROUNDINGS
      && history->probes.count < MOST_PROBES)
    ncx_set_append (&history->probes, offsets);
}

/* For bsearch: does the run at KEY start before, in or after that at RUN?  */

static int
compare_start (const void *key, const void *run)
{
  const struct ncx_segment *a = key, *b = run;

  return (a->low >= b->high) - (a->low < b->low);
}

/* The window that opens will hide the uses of the rest of the run.  */

void
ncx_readahead_note (struct ncx_array *array, struct ncx_segment offsets)
{
  const struct ncx_set *expected = &array->expected;
  const struct ncx_segment *run
      = expected->count ? bsearch (&offsets, expected->runs, expected->count,
                                   sizeof *run, compare_start)
                        : NULL;

  if (run)
    add_probe (&array->history, *run);
}

void
ncx_readahead_restart (struct ncx_array *array)
{
  struct ncx_set probes = array->history.probes;

  ncx_set_sort (&probes);
  if (probes.count > 0)
    ncx_set_copy (&array->expected, &probes);
  probes.count = 0;
  array->history = (struct ncx_history){ .probes = probes };
}

/* If MISSED lies near STREAM's last fetch, add to WANTED twice as much in its
   direction, and return true.  */

static bool
continue_sweep (struct ncx_stream *stream, struct ncx_segment missed,
                struct ncx_set *wanted)
{
  struct ncx_segment last = stream->last;
  int64_t near = ncx_most (ncx_segment_length (last), NEAR_BYTES);
  int64_t ahead = ncx_least (2 * near, NCX_MAX_READAHEAD);

  if (stream->count == 0 || missed.low > last.high + near
      || missed.high < last.low - near)
    return false;
  if (missed.low >= last.low)
    missed.high = ncx_most (missed.high, missed.low + ahead);
  else
    missed.low = ncx_least (missed.low, missed.high - ahead);
  *stream = (struct ncx_stream){ .last = missed, .count = 1 };
  ncx_set_append (wanted, missed);
  return true;
}

/* Likewise if it lies one step on, for twice as many elements at that
   stride.  */

static bool
continue_stride (struct ncx_stream *stream, struct ncx_segment missed,
                 struct ncx_set *wanted)
{
  if (stream->step == 0 || missed.low != stream->last.low + stream->step
      || ncx_segment_length (missed) > SURROUNDINGS)
    return false;

  stream->count = ncx_least (2 * stream->count, MAX_STRIDED);
  for (int64_t i = 0; i < stream->count; i++)
    {
      stream->last = (struct ncx_segment){ missed.low + i * stream->step,
                                           missed.high + i * stream->step };
      ncx_set_append (wanted, stream->last);
    }
  return true;
}

/* Let MISSED begin a stream, in place of the oldest.  Its distance from the
   last such miss is the guess at its step.  */

static void
start_stream (struct ncx_history *history, struct ncx_segment missed,
              struct ncx_set *wanted)
{
  int64_t step = history->misses > 0 ? missed.low - history->last_miss : 0;

  history->streams[history->misses++ % NCX_STREAMS]
      = (struct ncx_stream){ missed, step, 1 };
  history->last_miss = missed.low;
  if (history->misses > SCATTERED_MISSES)
    {
      missed.low -= missed.low % SURROUNDINGS;
      missed.high += ncx_floor_modulo (-missed.high, SURROUNDINGS);
    }
  ncx_set_append (wanted, missed);
}

void
ncx_readahead_choose (struct ncx_array *array, struct ncx_segment missed,
                      struct ncx_set *wanted)
{
  struct ncx_stream *streams = array->history.streams;
  struct ncx_segment all = { 0, array->size };
  struct ncx_set whole = ncx_set_view (&all);
  bool known = false;

  if (ncx_set_covers (&array->expected, missed))
    return ncx_set_copy (wanted, &array->expected);
  wanted->count = 0;
  for (int i = 0; i < NCX_STREAMS && !known; i++)
    known = continue_sweep (&streams[i], missed, wanted)
            || continue_stride (&streams[i], missed, wanted);
  if (!known)
    start_stream (&array->history, missed, wanted);
  ncx_set_sort (wanted);
  ncx_set_intersect (wanted, &whole);
  if (!known || ncx_set_size (wanted) <= 2 * NEAR_BYTES)
    add_probe (&array->history, missed);
}

bool
ncx_readahead_is_losing (struct ncx_array *array)
{
  return array->history.fetches++
         == FREE_FETCHES + array->size / MESSAGE_BYTES;
}

bool
ncx_readahead_exceeds (const struct ncx_reach *reach, int64_t limit)
{
  struct ncx_segment addresses
      = reach->anywhere ? ncx_addresses (0, NCX_FAR) : reach->addresses;
  int64_t bytes = 0;

  if (ncx_segment_length (addresses) <= limit)
    return false;
  ncx_pending_flush_for (addresses, false);
  for (const struct ncx_array *array = ncx_array_find (addresses); array;
       array = ncx_array_find_next (array, addresses))
    if (reach->anywhere || ncx_reach_may_be_in (reach, array))
      bytes += ncx_least (
          ncx_set_size (&array->stale),
          ncx_segment_length (ncx_array_offsets (array, addresses)));
  return bytes > limit;
}

/* Most nests have none, and need not be bound to see that.  */

static bool
has_guesses (const struct ncx_nest *nest)
{
  const struct ncx_axis *axes = NCX_TABLE (nest, struct ncx_axis, axes);

  for (int axis = 0; axis < nest->axes.count; axis++)
    if (axes[axis].kind == NCX_AXIS_UNKNOWN
        || axes[axis].kind == NCX_AXIS_RANGE)
      return true;
  return false;
}

/* A subscript such as (int) x[p] may be anything in its array, and no table
   tells more.  Only the kernel gives the bits of a reordered sum, and the work
   of an uneven nest is a mere guess.  */

bool
ncx_readahead_suits (struct ncx_binding *binding, int64_t work)
{
  const struct ncx_nest *nest = binding->nest;
  int64_t limit = ncx_saturate ((ncx_wide)work * BYTES_PER_OPERATION);

  if (!ncx_arrays || ncx_settings.min_work == 0 || ncx_settings.strict
      || nest->flags & (NCX_NEST_REORDERS | NCX_NEST_UNEVEN)
      || !has_guesses (nest))
    return false;

  const struct ncx_forms *forms = ncx_binding_forms (binding);
  for (int access = 0; access < nest->accesses.count; access++)
    if (ncx_reach_matters (nest, access)
        && forms->accesses[access].needs & forms->guesses)
      {
        struct ncx_reach reach = ncx_reach_find (binding, access);
        if (ncx_readahead_exceeds (&reach, limit))
          return true;
      }
  return false;
}
