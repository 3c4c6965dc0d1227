/* Array contraction at run time: finding the temporary arrays of a batch, and
   replacing each by a buffer that slides along with the wavefront.

     t[i] = f (a[i]);  b[i] = g (t[i - 1], t[i + 1]);  free (t);

   Here only the few rows of t between the two tasks' fronts are live.  Kernels
   add a shift to each address, which redirects t into the buffer.  */

#include "queue/buffers.h"

#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "footprint/reach.h"
#include "core/allocator.h"

enum
{
  /* A buffer keeps its array's alignment up to this.  */
  ALIGNMENT = 64,
  /* It is this many times what one tile needs, so that it seldom slides.  */
  SLACK = 3,
  /* How many writes are searched for one that covers a read.  */
  MOST_WRITES = 16
};

static struct ncx_span
inner_part (struct ncx_span span)
{
  span.rank--;
  return span;
}

/* Is every byte of PART in WHOLE?  Doubt means no.  */

static bool
covers (struct ncx_span whole, struct ncx_span part)
{
  struct ncx_extent outer = ncx_span_hull (&whole);
  struct ncx_extent inner = ncx_span_hull (&part);
  if (inner.low < outer.low || inner.high > outer.high)
    return false;
  if (whole.rank == 0)
    return true;

  int64_t stride = whole.repeat[whole.rank - 1].stride;
  int64_t first = (int64_t)(part.start - whole.start) / stride, count = 1;
  if (part.rank > 0 && part.repeat[part.rank - 1].stride == stride)
    count = part.repeat[--part.rank].count;
  whole.start += first * stride;
  return first + count <= whole.repeat[whole.rank - 1].count
         && covers (inner_part (whole), part);
}

/* The latest spans of an array that are certain to have been written.  */
struct written
{
  struct ncx_span spans[MOST_WRITES];
  int count;
};

/* Has every byte of READ been WRITTEN?  */

static bool
is_written (const struct written *written, const struct ncx_footprint *read)
{
  for (int s = 0; s < read->count; s++)
    {
      bool found = false;
      for (int w = 0; w < written->count && w < MOST_WRITES && !found; w++)
        found = covers (written->spans[w], read->spans[s]);
      if (!found)
        return false;
    }
  return !read->unbounded;
}

/* Does TASK, after WRITTEN, let ARRAY be a temporary?  Add its own writes.  */

static bool
admits (struct ncx_task *task, struct ncx_extent array,
        struct written *written)
{
  struct written before = *written;
  for (int k = 0; k < task->patch_count; k++)
    {
      const struct ncx_patch *patch = &task->patches[k];
      if (!ncx_patch_is_in (task, patch, array))
        continue;
      struct ncx_footprint footprint;
      ncx_footprint_find (&task->binding, patch->access, &task->box,
                          &footprint);
      if (!ncx_patch_can_move (task, patch, array)
          || (!patch->write && !is_written (&before, &footprint)))
        return false;
      for (int s = 0; patch->write && footprint.exact && s < footprint.count;
           s++)
        written->spans[written->count++ % MOST_WRITES] = footprint.spans[s];
    }
  return true;
}

/* Is ARRAY written before it is read by the COUNT TASKS, and DEAD after
   them?  */

static bool
is_temporary (struct ncx_task *const *tasks, int count,
              struct ncx_extent array, const struct ncx_areas *dead)
{
  int block = ncx_areas_find (dead, array);
  if (block == NCX_NONE || array.low < dead->at[block].touched.low
      || array.high > dead->at[block].touched.high)
    return false;

  struct written written = { .count = 0 };
  for (int k = 0; k < count; k++)
    if (!admits (tasks[k], array, &written))
      return false;
  return true;
}

void
ncx_temporaries_find (struct ncx_areas *temporaries,
                      struct ncx_task *const *tasks, int count,
                      const struct ncx_areas *dead)
{
  struct ncx_areas all = { 0 };
  *temporaries = (struct ncx_areas){ 0 };
  for (int k = 0; k < count && dead && dead->count; k++)
    ncx_areas_add_all (&all, &tasks[k]->areas);
  for (int a = 0; a < all.count; a++)
    if (is_temporary (tasks, count, all.at[a].touched, dead))
      ncx_areas_add (temporaries, all.at[a]);
  ncx_areas_release (&all);
}

void
ncx_temporaries_count (const struct ncx_areas *temporaries,
                       struct ncx_task *const *tasks, int count)
{
  for (int k = 0; k < count; k++)
    {
      bool writes = false;
      for (int a = 0; a < temporaries->count; a++)
        writes |= ncx_areas_conflict (&tasks[k]->areas,
                                      temporaries->at[a].touched, false);
      ncx_profile_count (tasks[k]->site->line, NCX_COUNT_CONTRACTED, writes);
    }
}

/* MEMORY stands for the addresses from ORIGIN on.  */
struct line_buffer
{
  bool is_used;
  char *memory;
  int64_t origin, capacity;
  struct ncx_segment held;
};

struct ncx_buffers
{
  const struct ncx_track *rows;
  const struct ncx_zone *zone;
  int accesses;               /* The most that a task has.  */
  struct line_buffer **homes; /* Of each access of each task, or NULL.  */
  int64_t *shifts;
  struct line_buffer of[]; /* Each array.  */
};

static void
find_homes (struct ncx_buffers *buffers, int number)
{
  const struct ncx_task *task = buffers->rows->tasks[number];
  const struct ncx_binding *binding = &task->binding;
  struct line_buffer **homes = &buffers->homes[number * buffers->accesses];
  for (int p = 0; p < task->patch_count; p++)
    {
      const struct ncx_patch *patch = &task->patches[p];
      int a = ncx_areas_find (&buffers->rows->areas,
                              ncx_patch_hull (patch, &task->box));
      if (a == NCX_NONE || !buffers->of[a].is_used || homes[patch->access])
        continue;

      /* The kernel may look the shift up under any access with this anchor. */
      int64_t anchor = ncx_binding_constant (
          binding, ncx_binding_access (binding, patch->access)->anchor);
      for (int k = 0; k < binding->nest->accesses.count; k++)
        if (ncx_binding_constant (binding,
                                  ncx_binding_access (binding, k)->anchor)
            == anchor)
          homes[k] = &buffers->of[a];
    }
}

struct ncx_buffers *
ncx_buffers_begin (const struct ncx_areas *temporaries,
                   const struct ncx_track *rows, const struct ncx_zone *zone)
{
  if (temporaries->count == 0)
    return NULL;

  struct ncx_buffers *buffers = ncx_allocate (
      1, sizeof *buffers + rows->areas.count * sizeof *buffers->of);
  int accesses = 1;
  for (int k = 0; k < rows->count; k++)
    accesses
        = ncx_max (accesses, rows->tasks[k]->binding.nest->accesses.count);
  buffers->rows = rows;
  buffers->zone = zone;
  buffers->accesses = accesses;
  buffers->homes = ncx_allocate ((size_t)rows->count * accesses,
                                 sizeof (struct line_buffer *));
  buffers->shifts = ncx_allocate (accesses, sizeof *buffers->shifts);
  for (int a = 0; a < rows->areas.count; a++)
    buffers->of[a].is_used
        = ncx_areas_find (temporaries, rows->areas.at[a].touched) != NCX_NONE;
  for (int k = 0; k < rows->count; k++)
    find_homes (buffers, k);
  return buffers;
}

static char *
place_of (const struct line_buffer *buffer, int64_t address)
{
  return buffer->memory + (address - buffer->origin);
}

static void
store (const struct line_buffer *buffer, struct ncx_segment bytes)
{
  if (ncx_segment_length (bytes))
    memcpy ((void *)bytes.low, place_of (buffer, bytes.low),
            ncx_segment_length (bytes));
}

/* Let go of what the buffer of ARRAY holds below END.  The bytes that no trip
   wrote are stored too, but nothing reads them.  */

static void
drop (struct ncx_buffers *buffers, int array, int64_t end)
{
  struct line_buffer *buffer = &buffers->of[array];
  struct ncx_segment own = buffers->zone->bounds[array].untouched;
  struct ncx_segment gone = { buffer->held.low, end };
  gone = ncx_segment_meet (gone, buffer->held);
  store (buffer, ncx_segment_meet (gone, (struct ncx_segment){ 0, own.low }));
  store (buffer,
         ncx_segment_meet (gone, (struct ncx_segment){ own.high, INT64_MAX }));
  buffer->held.low = ncx_max (buffer->held.low, end);
}

/* Make BUFFER stand for WANTED, which includes what it holds.  */

static void
slide (struct line_buffer *buffer, struct ncx_segment wanted)
{
  struct line_buffer old = *buffer;
  buffer->origin = wanted.low & -ALIGNMENT;
  if ((wanted.high - buffer->origin) * 3 > old.capacity * 2)
    {
      buffer->capacity
          = ((wanted.high - buffer->origin) * SLACK + ALIGNMENT) & -ALIGNMENT;
      buffer->memory = aligned_alloc (ALIGNMENT, buffer->capacity);
      if (!buffer->memory)
        ncx_fatal (NULL, 0, "out of memory for the rows of a temporary");
    }
  if (ncx_segment_length (old.held))
    memmove (place_of (buffer, old.held.low), place_of (&old, old.held.low),
             ncx_segment_length (old.held));
  if (buffer->memory != old.memory)
    ncx_allocator_free_aligned (old.memory);
}

/* The bytes of ARRAY that its buffer must hold: from the least address that
   the zone has yet to touch, to the greatest that FRONT's trips touch.  */

static struct ncx_segment
needed (const struct ncx_front *front, int array)
{
  const struct ncx_track *rows = front->track;
  struct ncx_segment bytes = { INT64_MAX, 0 };
  for (int k = 0; k < rows->count; k++)
    for (int s = rows->projections[k].first_strip;
         s < rows->projections[k].end_strip; s++)
      {
        const struct ncx_strip *strip = &rows->strips[s];
        struct ncx_segment now
            = ncx_segment_meet (strip->trips, front->trips[k]);
        struct ncx_segment rest = ncx_segment_meet (
            strip->trips,
            (struct ncx_segment){ front->trips[k].low, front->goal[k].high });
        if (strip->array == array && ncx_segment_length (rest))
          bytes.low = ncx_min (bytes.low, ncx_strip_reach (strip, rest).low);
        if (strip->array == array && ncx_segment_length (now))
          bytes.high = ncx_max (bytes.high, ncx_strip_reach (strip, now).high);
      }
  return ncx_segment_meet (bytes, rows->arrays[array]);
}

void
ncx_buffers_follow (struct ncx_buffers *buffers, const struct ncx_front *front)
{
  for (int a = 0; a < buffers->rows->areas.count; a++)
    {
      struct line_buffer *buffer = &buffers->of[a];
      if (!buffer->is_used)
        continue;
      struct ncx_segment wanted = needed (front, a);
      if (!ncx_segment_length (wanted))
        continue;
      drop (buffers, a, wanted.low);
      wanted.high = ncx_max (wanted.high, buffer->held.high);
      if (wanted.high > buffer->origin + buffer->capacity)
        slide (buffer, wanted);
      buffer->held = wanted;
    }
}

const int64_t *
ncx_buffers_shifts (struct ncx_buffers *buffers, int number)
{
  for (int k = 0; k < buffers->accesses; k++)
    {
      const struct line_buffer *buffer
          = buffers->homes[number * buffers->accesses + k];
      buffers->shifts[k]
          = buffer ? (int64_t)buffer->memory - buffer->origin : 0;
    }
  return buffers->shifts;
}

void
ncx_buffers_end (struct ncx_buffers *buffers)
{
  for (int a = 0; a < buffers->rows->areas.count; a++)
    if (buffers->of[a].is_used)
      {
        drop (buffers, a, INT64_MAX);
        ncx_allocator_free_aligned (buffers->of[a].memory);
      }
  free (buffers->homes);
  free (buffers->shifts);
  free (buffers);
}
