/* The timeline, in the Trace Event Format that Perfetto reads.  */

#include <stdatomic.h>
#include <time.h>

#include "core/fatal.h"
#include "profile/records.h"

/* Per process.  More would make a file that is slow to write and to open.  */
enum
{
  CAPACITY = 200000
};

struct event
{
  _Atomic (const char *) what; /* Set last.  */
  const struct ncx_line *line;
  int64_t start, end;
  int thread;
};

static struct event *events;
static _Atomic int64_t event_count;
static atomic_int thread_count;

/* When tracing began, by ncx_clock and by the calendar, which nodes share.  */
static int64_t origin, calendar_origin;

void
ncx_trace_start (void)
{
  struct timespec now;
  clock_gettime (CLOCK_REALTIME, &now);
  calendar_origin = now.tv_sec * INT64_C (1000000000) + now.tv_nsec;
  origin = ncx_clock ();
  events = ncx_allocate (CAPACITY, sizeof *events);
}

void
ncx_trace_event (struct ncx_line *line, const char *what, int64_t start)
{
  static _Thread_local int thread;
  if (!line || !events)
    return;
  int64_t index = event_count++;
  if (index >= CAPACITY)
    return;
  if (!thread)
    thread = ++thread_count;

  struct event *event = &events[index];
  event->line = line;
  event->start = start;
  event->end = ncx_clock ();
  event->thread = thread;
  event->what = what;
}

json_t *
ncx_trace_export (void)
{
  int64_t count = event_count, kept = count < CAPACITY ? count : CAPACITY;
  json_t *list = json_array ();
  for (const struct event *event = events; event < events + kept; event++)
    if (event->what)
      json_array_append_new (
          list,
          json_pack ("[s,s,i,I,I]", ncx_line_name (event->line), event->what,
                     event->thread, (json_int_t)(event->start - origin),
                     (json_int_t)(event->end - event->start)));
  return json_pack ("{s:I,s:I,s:o}", "origin", (json_int_t)calendar_origin,
                    "dropped", (json_int_t)(count - kept), "events", list);
}

static json_int_t
number (const json_t *object, const char *key)
{
  return json_integer_value (json_object_get (object, key));
}

/* Append the events of RANK, whose clock started DELAY nanoseconds late.  */

static void
append_rank (json_t *all, int rank, json_t *list, json_int_t delay)
{
  json_array_append_new (all, json_pack ("{s:s,s:s,s:i,s:{s:o}}", "name",
                                         "process_name", "ph", "M", "pid",
                                         rank + 1, "args", "name",
                                         json_sprintf ("rank %d", rank)));
  size_t index;
  json_t *event;
  json_array_foreach (list, index, event)
    {
      const char *place, *what;
      int thread;
      json_int_t start, length;
      if (json_unpack (event, "[s,s,i,I,I]", &place, &what, &thread, &start,
                       &length)
          == 0)
        json_array_append_new (
            all, json_pack ("{s:o,s:s,s:s,s:i,s:i,s:f,s:f}", "name",
                            json_sprintf ("%s %s", what, place), "cat", what,
                            "ph", "X", "pid", rank + 1, "tid", thread, "ts",
                            (double)(start + delay) / 1e3, "dur",
                            (double)length / 1e3));
    }
}

json_t *
ncx_trace_combine (json_t *ranks)
{
  json_int_t earliest = INT64_MAX, dropped = 0;
  json_t *all = json_array (), *rank;
  size_t index;
  json_array_foreach (ranks, index, rank)
    {
      json_int_t began = number (rank, "origin");
      earliest = began < earliest ? began : earliest;
      dropped += number (rank, "dropped");
    }
  json_array_foreach (ranks, index, rank)
    append_rank (all, (int)index, json_object_get (rank, "events"),
                 number (rank, "origin") - earliest);
  return json_pack ("{s:s,s:{s:I},s:o}", "displayTimeUnit", "ns", "otherData",
                    "dropped_events", dropped, "traceEvents", all);
}
