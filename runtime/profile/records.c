/* The clock, and writing the profile and the trace at exit.  */

#include "profile/records.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "core/environment.h"
#include "profile/sampler.h"

static int64_t started;

/* Who is to write the files; a forked child is not.  Zero once written.  */
static pid_t writer;

/* Arrays of what the other ranks have handed over, or NULL.  */
static json_t *other_profiles, *other_traces;

int64_t
ncx_clock (void)
{
  struct timespec now;
  clock_gettime (CLOCK_MONOTONIC, &now);
  return now.tv_sec * INT64_C (1000000000) + now.tv_nsec;
}

static __attribute__ ((constructor (101))) void
start_recording (void)
{
  int error = errno;
  ncx_settings_read ();
  started = ncx_clock ();
  writer = getpid ();
  if (ncx_settings.profile)
    ncx_sampler_start ();
  if (ncx_settings.trace)
    ncx_trace_start ();
  errno = error;
}

int64_t
ncx_profile_elapsed (void)
{
  return ncx_clock () - started;
}

/* An array of the other ranks' OWN, which is taken, or NULL if this rank is
   not the one that writes.  */

static json_t *
collect (json_t *own, ncx_text_gatherer *gather)
{
  int count = 0;
  char *text = json_dumps (own, JSON_COMPACT);
  json_decref (own);
  char **texts = gather (text ? text : strdup ("{}"), &count);
  if (!texts)
    return NULL;

  json_t *ranks = json_array ();
  for (int k = 0; k < count; k++)
    {
      if (k > 0)
        json_array_append_new (ranks, json_loads (texts[k], 0, NULL));
      free (texts[k]);
    }
  free (texts);
  return ranks;
}

void
ncx_profile_gather (ncx_text_gatherer *gather)
{
  if (ncx_settings.profile)
    other_profiles = collect (ncx_profile_export (), gather);
  if (ncx_settings.trace)
    other_traces = collect (ncx_trace_export (), gather);
  if (!other_profiles && !other_traces)
    writer = 0;
}

/* It takes OWN, and OTHERS, which may be NULL.  */

static void
write_file (const char *path, json_t *own, json_t *others,
            json_t *(*combine) (json_t *), size_t style)
{
  json_t *ranks = others ? others : json_array ();
  json_array_insert_new (ranks, 0, own);
  json_t *contents = combine (ranks);
  if (json_dump_file (contents, path, style) != 0)
    fprintf (stderr, "ncx: error: cannot write '%s': %s\n", path,
             strerror (errno));
  json_decref (contents);
  json_decref (ranks);
}

void
ncx_profile_finish (void)
{
  if (writer != getpid ())
    return;
  writer = 0;
  if (ncx_settings.profile)
    write_file (ncx_settings.profile, ncx_profile_export (), other_profiles,
                ncx_profile_combine,
                JSON_INDENT (2) | JSON_REAL_PRECISION (9));
  if (ncx_settings.trace)
    write_file (ncx_settings.trace, ncx_trace_export (), other_traces,
                ncx_trace_combine, JSON_COMPACT | JSON_REAL_PRECISION (15));
}

static __attribute__ ((destructor (101))) void
finish_alone (void)
{
  ncx_profile_finish ();
}
