/* Counting per source line, and the JSON form of the counts.  */

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/environment.h"
#include "core/fatal.h"
#include "profile/records.h"
#include "profile/sampler.h"

enum
{
  FORMAT_VERSION = 1,
  BUCKETS = 256
};

struct cause
{
  enum ncx_fallback why;
  int lines[2];
  int64_t count;
  struct cause *next;
};

struct ncx_line
{
  char *file, *name;
  int line;
  _Atomic int64_t counters[NCX_COUNTERS];
  struct cause *causes;
  json_t *details; /* Further keys, or NULL.  */
  struct ncx_line *next;
};

/* Every rank makes the same calls, so most counters are not added up.  */
static const struct
{
  const char *key;
  bool is_time, add_over_ranks;
} counters[NCX_COUNTERS] = {
  [NCX_COUNT_CALLS] = { "calls", false, false },
  [NCX_COUNT_PARALLEL] = { "parallel", false, false },
  [NCX_COUNT_IN_PLACE] = { "in_place", false, false },
  [NCX_COUNT_SPREAD] = { "spread", false, false },
  [NCX_COUNT_QUEUED] = { "queued", false, false },
  [NCX_COUNT_TILED] = { "tiled", false, false },
  [NCX_COUNT_CONTRACTED] = { "contracted", false, false },
  [NCX_COUNT_SLICES] = { "slices", false, false },
  [NCX_COUNT_PANELS] = { "panels", false, false },
  [NCX_COUNT_IN_REGISTERS] = { "register_tiled", false, false },
  [NCX_COUNT_AHEAD] = { "ahead", false, false },
  [NCX_COUNT_ROLLBACKS] = { "rollbacks", false, false },
  [NCX_COUNT_LOOKAHEAD] = { "lookahead", false, false },
  [NCX_COUNT_TIME] = { "seconds", true, false },
  [NCX_COUNT_SEQUENTIAL] = { "sequential_seconds", true, false },
  [NCX_COUNT_BUSY] = { "busy_seconds", true, true },
  [NCX_COUNT_IDLE] = { "idle_seconds", true, true },
  [NCX_COUNT_WAIT] = { "wait_seconds", true, false },
  [NCX_COUNT_MESSAGES] = { "messages", false, true },
  [NCX_COUNT_BYTES] = { "bytes", false, true },
  [NCX_COUNT_GATHERS] = { "gathers", false, false },
  [NCX_COUNT_PLANS] = { "plans", false, false },
  [NCX_COUNT_LAID_OUT] = { "laid_out", false, false },
  [NCX_COUNT_COPY_OUTS] = { "copy_outs", false, false },
  [NCX_COUNT_PASSES] = { "passes", false, false },
  [NCX_COUNT_KEPT] = { "guesses_kept", false, true },
  [NCX_COUNT_DROPPED] = { "guesses_dropped", false, true },
  [NCX_COUNT_SECOND] = { "second_guesses_kept", false, true },
  [NCX_COUNT_LOGGED] = { "logged_accesses", false, true },
  [NCX_COUNT_STOPPED] = { "tasks_stopped", false, true },
  [NCX_COUNT_TASKS] = { "tasks_in_place", false, true },
  [NCX_COUNT_STAGES] = { "stages", false, false },
  [NCX_COUNT_PIPELINED] = { "pipelined", false, false },
  [NCX_COUNT_PIECES] = { "pieces", false, false },
  [NCX_COUNT_FILE_READ] = { "file_bytes_read", false, true },
  [NCX_COUNT_FILE_WRITTEN] = { "file_bytes_written", false, true },
  [NCX_COUNT_UNSPREAD_SMALL] = { "unspread_small", false, false },
  [NCX_COUNT_UNSPREAD_ADDRESSES] = { "unspread_addresses", false, false },
  [NCX_COUNT_UNSPREAD_OPAQUE] = { "unspread_opaque", false, false },
  [NCX_COUNT_UNSPREAD_UNBOUNDED] = { "unspread_unbounded", false, false },
  [NCX_COUNT_UNSPREAD_THREADS] = { "unspread_threads", false, false },
  [NCX_COUNT_UNSPREAD_ORDERED] = { "unspread_ordered", false, false },
  [NCX_COUNT_UNSPREAD_UNPARTITIONED]
  = { "unspread_unpartitioned", false, false },
  [NCX_COUNT_UNSPREAD_LOSING] = { "unspread_losing", false, false },
  [NCX_COUNT_CUT] = { "cut", false, false },
  [NCX_COUNT_SCATTERED] = { "scattered", false, true },
  [NCX_COUNT_BUSIEST_OWNER] = { "busiest_owner", false, true },
};

static const char *const reasons[NCX_FALLBACKS] = {
  [NCX_FALLBACK_OVERLAP] = "overlap",     [NCX_FALLBACK_GUARD] = "guard",
  [NCX_FALLBACK_UNBOUNDED] = "unbounded", [NCX_FALLBACK_COSTLY] = "costly",
  [NCX_FALLBACK_MEMORY] = "memory",       [NCX_FALLBACK_HANDLER] = "handler",
};

static struct ncx_line *table[BUCKETS];
static pthread_mutex_t table_lock = PTHREAD_MUTEX_INITIALIZER;

static void
lock (void)
{
  pthread_mutex_lock (&table_lock);
}

static void
unlock (void)
{
  pthread_mutex_unlock (&table_lock);
}

static __attribute__ ((constructor (101))) void
survive_fork (void)
{
  pthread_atfork (lock, unlock, unlock);
}

/* JSON holds only UTF-8, and a file name may be any bytes.  */

static void
make_valid_text (char *text)
{
  json_t *string = json_string (text);
  if (!string)
    for (; *text; text++)
      *text = *text & 0x80 ? '?' : *text;
  json_decref (string);
}

static struct ncx_line *
new_line (const char *file, int number)
{
  struct ncx_line *line = ncx_allocate (1, sizeof *line);
  size_t size = strlen (file) + 1, name_size = size + sizeof ":-2147483648";
  line->file = memcpy (ncx_allocate (size, 1), file, size);
  line->line = number;
  line->name = ncx_allocate (name_size, 1);
  snprintf (line->name, name_size, "%s:%d", file, number);
  make_valid_text (line->name);
  return line;
}

struct ncx_line *
ncx_profile_line (const char *file, int number)
{
  if (!ncx_settings.profile && !ncx_settings.trace && !ncx_settings.strict)
    return NULL;
  file = file ? file : "";

  lock ();
  struct ncx_line **link = &table[(unsigned)number % BUCKETS];
  while (*link
         && ((*link)->line != number || strcmp ((*link)->file, file) != 0))
    link = &(*link)->next;
  if (!*link)
    *link = new_line (file, number);
  struct ncx_line *line = *link;
  unlock ();
  return line;
}

const char *
ncx_line_name (const struct ncx_line *line)
{
  return line->name;
}

void
ncx_profile_count (struct ncx_line *line, enum ncx_counter counter,
                   int64_t amount)
{
  if (line)
    line->counters[counter] += amount;
}

void
ncx_profile_cause (struct ncx_line *line, enum ncx_fallback why,
                   const int lines[2])
{
  if (!line)
    return;
  lock ();
  struct cause **link = &line->causes;
  while (*link
         && ((*link)->why != why || (*link)->lines[0] != lines[0]
             || (*link)->lines[1] != lines[1]))
    link = &(*link)->next;
  if (!*link)
    {
      *link = ncx_allocate (1, sizeof **link);
      **link = (struct cause){ .why = why, .lines = { lines[0], lines[1] } };
    }
  (*link)->count++;
  unlock ();
}

static _Noreturn void
stop_at_fallback (const struct ncx_line *line, enum ncx_fallback why,
                  const int lines[2])
{
  static const char prefix[] = "this loop cannot run in parallel (NCX_STRICT)";
  if (why == NCX_FALLBACK_MEMORY)
    ncx_fatal (line->file, line->line,
               "%s: there is no room for each thread's own data", prefix);
  if (why == NCX_FALLBACK_HANDLER)
    ncx_fatal (line->file, line->line,
               "%s: a signal handler may jump out of it", prefix);
  if (why == NCX_FALLBACK_GUARD)
    ncx_fatal (line->file, line->line,
               "%s: an index on line %d may wrap around or leave its range",
               prefix, lines[0]);
  ncx_fatal (line->file, line->line, "%s: the accesses on lines %d and %d %s",
             prefix, lines[0], lines[1],
             why == NCX_FALLBACK_OVERLAP  ? "may touch the same memory"
             : why == NCX_FALLBACK_COSTLY ? "cost too much to keep apart"
                                          : "cannot be shown to stay apart");
}

void
ncx_profile_fallback (struct ncx_line *line, enum ncx_fallback why,
                      const int lines[2])
{
  ncx_profile_cause (line, why, lines);
  if (line && ncx_settings.strict)
    stop_at_fallback (line, why, lines);
}

void
ncx_profile_describe (struct ncx_line *line, const char *key, json_t *value)
{
  lock ();
  if (!line->details)
    line->details = json_object ();
  json_object_set_new (line->details, key, value);
  unlock ();
}

static json_t *
export_line (const struct ncx_line *line)
{
  json_t *entry = json_pack ("{s:s%,s:i}", "file", line->name,
                             strlen (line->file), "line", line->line);
  for (int k = 0; k < NCX_COUNTERS; k++)
    json_object_set_new (entry, counters[k].key,
                         json_integer (line->counters[k]));

  json_t *causes = json_array ();
  json_int_t total = 0;
  for (const struct cause *cause = line->causes; cause; cause = cause->next)
    {
      total += cause->count;
      json_array_append_new (causes,
                             json_pack ("{s:s,s:[i,i],s:I}", "reason",
                                        reasons[cause->why], "lines",
                                        cause->lines[0], cause->lines[1],
                                        "count", (json_int_t)cause->count));
    }
  json_object_set_new (entry, "fallbacks", json_integer (total));
  json_object_set_new (entry, "causes", causes);
  if (line->details)
    json_object_update (entry, line->details);
  return entry;
}

/* Times are still in nanoseconds, and lines are keyed by name.  */

json_t *
ncx_profile_export (void)
{
  json_t *lines = json_object ();
  lock ();
  for (int k = 0; k < BUCKETS; k++)
    for (const struct ncx_line *line = table[k]; line; line = line->next)
      json_object_set_new (lines, line->name, export_line (line));
  unlock ();
  return json_pack ("{s:I,s:I,s:o}", "parallel",
                    (json_int_t)ncx_sampler_parallel_time (), "elapsed",
                    (json_int_t)ncx_profile_elapsed (), "lines", lines);
}

static json_int_t
number (const json_t *object, const char *key)
{
  return json_integer_value (json_object_get (object, key));
}

static void
fold_line (json_t *into, json_t *other)
{
  for (int k = 0; k < NCX_COUNTERS; k++)
    {
      const char *key = counters[k].key;
      json_int_t a = number (into, key), b = number (other, key);
      json_integer_set (json_object_get (into, key), counters[k].add_over_ranks
                                                         ? a + b
                                                     : a > b ? a
                                                             : b);
    }
  if (number (other, "fallbacks") > number (into, "fallbacks"))
    {
      json_object_set (into, "fallbacks",
                       json_object_get (other, "fallbacks"));
      json_object_set (into, "causes", json_object_get (other, "causes"));
    }
}

static json_t *
seconds (json_int_t nanoseconds)
{
  return json_real ((double)nanoseconds / 1e9);
}

static void
finish_line (json_t *entry)
{
  json_int_t idle = number (entry, "idle_seconds");
  json_int_t all = idle + number (entry, "busy_seconds");
  json_object_set_new (entry, "imbalance",
                       json_real (all ? (double)idle / (double)all : 0));
  for (int k = 0; k < NCX_COUNTERS; k++)
    if (counters[k].is_time)
      json_object_set_new (entry, counters[k].key,
                           seconds (number (entry, counters[k].key)));
}

static int
compare_places (const void *left, const void *right)
{
  const json_t *a = *(json_t *const *)left, *b = *(json_t *const *)right;
  int order = strcmp (json_string_value (json_object_get (a, "file")),
                      json_string_value (json_object_get (b, "file")));
  return order ? order : (int)(number (a, "line") - number (b, "line"));
}

static json_t *
sorted_lines (json_t *by_name)
{
  json_t **entries
      = ncx_allocate (json_object_size (by_name), sizeof *entries);
  json_t *entry, *lines = json_array ();
  const char *name;
  size_t count = 0;
  json_object_foreach (by_name, name, entry)
    entries[count++] = entry;
  qsort (entries, count, sizeof *entries, compare_places);
  for (size_t k = 0; k < count; k++)
    {
      finish_line (entries[k]);
      json_array_append (lines, entries[k]);
    }
  free (entries);
  return lines;
}

json_t *
ncx_profile_combine (json_t *ranks)
{
  json_t *by_name = json_object (), *rank, *entry;
  const char *name;
  size_t index;
  json_array_foreach (ranks, index, rank)
    json_object_foreach (json_object_get (rank, "lines"), name, entry)
      {
        json_t *known = json_object_get (by_name, name);
        if (known)
          fold_line (known, entry);
        else
          json_object_set (by_name, name, entry);
      }

  json_t *profile = json_pack (
      "{s:s,s:i,s:i,s:o,s:o,s:o}", "format", "ncx-profile", "version",
      FORMAT_VERSION, "ranks", (int)json_array_size (ranks), "seconds",
      seconds (number (json_array_get (ranks, 0), "elapsed")),
      "parallel_seconds",
      seconds (number (json_array_get (ranks, 0), "parallel")), "lines",
      sorted_lines (by_name));
  json_decref (by_name);
  return profile;
}
