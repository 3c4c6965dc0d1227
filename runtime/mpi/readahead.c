/* Choosing what to fetch when sequential code reads a stale byte.

   Each fetch is a broadcast, so a loop that prints an array must not pay one
   for each element.  A few streams of recent misses are kept for each array.
   A miss that continues one, upwards, downwards or at a fixed stride, fetches
   twice as much as the last; after many misses without a pattern, each takes
   its page.  */

#include "mpi/readahead.h"

enum
{
  NEAR_BYTES = 256,      /* A miss this close continues a sweep.  */
  MAX_STRIDED = 128,     /* Elements fetched at once along a stride.  */
  SCATTERED_MISSES = 64, /* After so many, a miss takes its surroundings.  */
  SURROUNDINGS = 4096,
  MESSAGE_BYTES = 16 << 10, /* So many take as long as starting a message.  */
  FREE_FETCHES = 16
};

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

  wanted->count = 0;
  for (int i = 0; i < NCX_STREAMS && !known; i++)
    known = continue_sweep (&streams[i], missed, wanted)
            || continue_stride (&streams[i], missed, wanted);
  if (!known)
    start_stream (&array->history, missed, wanted);
  ncx_set_sort (wanted);
  ncx_set_intersect (wanted, &whole);
}

bool
ncx_readahead_is_losing (struct ncx_array *array)
{
  return array->history.fetches++
         == FREE_FETCHES + array->size / MESSAGE_BYTES;
}
