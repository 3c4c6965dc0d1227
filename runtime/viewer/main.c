/* ncx-profile: print the file that NCX_PROFILE wrote.  */

#include <errno.h>
#include <error.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum
{
  FORMAT_VERSION = 1,
  USAGE_STATUS = 2
};

static const char usage[] = "Usage: ncx-profile FILE\n"
                            "Show by source line the time, communication and "
                            "fallbacks of a program\n"
                            "that was run with NCX_PROFILE=FILE.\n";

static const struct
{
  const char *reason, *meaning, *advice;
} explanations[] = {
  { "overlap", "different iterations may touch the same memory",
    "pass arrays that don't overlap" },
  { "guard",
    "an index may wrap around or leave its range, or scratch or a callee "
    "failed its check",
    "use a wider index type, or see what ncxcc --ncx-report says is checked" },
  { "unbounded", "an access could not be bounded",
    "compute its subscript from the counters, or read it from a table" },
  { "costly", "checking or copying would cost more than it gains",
    "do more work in one loop, or sum into a smaller array" },
  { "memory", "no room for each thread's copy of an array",
    "use a smaller array" },
  { "handler", "a signal handler may leave the loop by longjmp",
    "install the handler only around the code that needs it" },
};

static double
number (const json_t *object, const char *key)
{
  return json_number_value (json_object_get (object, key));
}

static const char *
text (const json_t *object, const char *key)
{
  const char *value = json_string_value (json_object_get (object, key));
  return value ? value : "";
}

static json_t *
load (const char *path)
{
  FILE *file = fopen (path, "r");
  if (!file)
    error (EXIT_FAILURE, errno, "cannot read '%s'", path);
  json_error_t problem;
  json_t *profile = json_loadf (file, 0, &problem);
  fclose (file);

  if (!profile)
    error (EXIT_FAILURE, 0, "%s:%d: not a profile: %s", path, problem.line,
           problem.text);
  if (strcmp (text (profile, "format"), "ncx-profile") != 0
      || !json_is_array (json_object_get (profile, "lines")))
    error (EXIT_FAILURE, 0, "%s: not a file that NCX_PROFILE wrote", path);
  if (number (profile, "version") != FORMAT_VERSION)
    error (EXIT_FAILURE, 0, "%s: has version %g, but only %d can be read",
           path, number (profile, "version"), FORMAT_VERSION);
  return profile;
}

/* Control characters in a name must not reach the terminal.  */

static void
print_place (const json_t *line)
{
  for (const char *c = text (line, "file"); *c; c++)
    putchar ((unsigned char)*c < ' ' || *c == '\x7f' ? '?' : *c);
  printf (":%.0f", number (line, "line"));
}

/* In the runtime and in the loop as it was written.  */

static double
seconds_of (const json_t *line)
{
  return number (line, "seconds") + number (line, "sequential_seconds");
}

static double
percent (double part, double whole)
{
  return whole <= 0 ? 0 : part < whole ? 100 * part / whole : 100;
}

static int
hottest_first (const void *left, const void *right)
{
  const json_t *a = *(json_t *const *)left, *b = *(json_t *const *)right;
  double lead = seconds_of (b) - seconds_of (a);
  if (lead == 0)
    lead = number (a, "line") - number (b, "line");
  return (lead > 0) - (lead < 0);
}

static bool
was_sequential (const json_t *line)
{
  return number (line, "sequential_seconds") > 0;
}

static bool
has_run (const json_t *line)
{
  return number (line, "calls") > 0 || was_sequential (line);
}

static void
print_time (const json_t *line, double total)
{
  printf ("%9.3f %5.1f%% %9.0f %9.0f %9.0f %9.0f %8.0f%%  ", seconds_of (line),
          percent (seconds_of (line), total), number (line, "calls"),
          number (line, "parallel"), number (line, "in_place"),
          number (line, "fallbacks"), 100 * number (line, "imbalance"));
  print_place (line);
  putchar ('\n');
}

static void
print_sequential (const json_t *line, double total)
{
  double seconds = number (line, "sequential_seconds");
  printf ("%9.3f %5.1f%%  %-20s  ", seconds, percent (seconds, total),
          number (line, "fallbacks") > 0 ? "fell back"
          : number (line, "calls") > 0   ? "did not pay"
                                         : "refused or too small");
  print_place (line);
  putchar ('\n');
}

static bool
has_waited (const json_t *line)
{
  return number (line, "queued") > 0 || number (line, "tiled") > 0;
}

static void
print_waits (const json_t *line, double total)
{
  (void)total;
  printf ("%9.0f %9.0f %9.0f %11.0f  ", number (line, "calls"),
          number (line, "queued"), number (line, "tiled"),
          number (line, "contracted"));
  print_place (line);
  putchar ('\n');
}

static bool
has_traffic (const json_t *line)
{
  return number (line, "messages") > 0 || number (line, "gathers") > 0
         || number (line, "spread") > 0;
}

static void
print_traffic (const json_t *line, double total)
{
  (void)total;
  printf ("%9.3f %9.0f %9.0f %14.0f %9.0f  ", number (line, "wait_seconds"),
          number (line, "spread"), number (line, "messages"),
          number (line, "bytes"), number (line, "gathers"));
  print_place (line);
  putchar ('\n');
}

static bool
has_fallbacks (const json_t *line)
{
  return json_array_size (json_object_get (line, "causes")) > 0;
}

static void
print_cause (const json_t *line, const json_t *cause)
{
  const json_t *lines = json_object_get (cause, "lines");
  double first = json_number_value (json_array_get (lines, 0));
  double second = json_number_value (json_array_get (lines, 1));
  print_place (line);
  printf (": %.0f of %.0f calls", number (cause, "count"),
          number (line, "calls"));
  if (first != second)
    printf (", because of lines %.0f and %.0f", first, second);
  else if (first)
    printf (", because of line %.0f", first);
  putchar ('\n');

  for (size_t k = 0; k < sizeof explanations / sizeof *explanations; k++)
    if (strcmp (text (cause, "reason"), explanations[k].reason) == 0)
      printf ("  %s; %s\n", explanations[k].meaning, explanations[k].advice);
}

static void
print_fallbacks (const json_t *line, double total)
{
  (void)total;
  size_t index;
  const json_t *cause;
  json_array_foreach (json_object_get (line, "causes"), index, cause)
    print_cause (line, cause);
}

static const struct
{
  const char *key, *meaning;
} repeats[] = {
  { "unspread_small", "too little work to pay for messages" },
  { "unspread_addresses", "it stores or yields addresses" },
  { "unspread_opaque", "it calls code that may touch anything" },
  { "unspread_unbounded", "what it writes is not known; try a field" },
  { "unspread_threads", "the program had threads of its own" },
  { "unspread_ordered", "its tiles would mostly wait for each other" },
  { "unspread_unpartitioned", "its graph had no partition that gains" },
  { "unspread_losing", "spreading had been losing time" },
};

static bool
has_repeats (const json_t *line)
{
  for (size_t k = 0; k < sizeof repeats / sizeof *repeats; k++)
    if (number (line, repeats[k].key) > 0)
      return true;
  return false;
}

static void
print_repeats (const json_t *line, double total)
{
  (void)total;
  for (size_t k = 0; k < sizeof repeats / sizeof *repeats; k++)
    if (number (line, repeats[k].key) > 0)
      {
        print_place (line);
        printf (": %.0f of %.0f calls: %s\n", number (line, repeats[k].key),
                number (line, "calls"), repeats[k].meaning);
      }
}

static const struct section
{
  const char *heading;
  bool (*wants) (const json_t *line);
  void (*print) (const json_t *line, double total_seconds);
} sections[] = {
  { "Loops\n"
    "  seconds  share     calls  parallel  in place fallbacks imbalance  line",
    has_run, print_time },
  { "Of that, in sequential code\n"
    "  seconds  share  why                   line",
    was_sequential, print_sequential },
  { "Run together with other nests\n"
    "    calls    queued     tiled  contracted  line",
    has_waited, print_waits },
  { "Communication\n"
    "  waiting    spread  messages          bytes   gathers  line",
    has_traffic, print_traffic },
  { "Run in full by every rank", has_repeats, print_repeats },
  { "Fallbacks to sequential code", has_fallbacks, print_fallbacks },
};

static void
print_section (const struct section *section, json_t *const *lines,
               size_t count, double total_seconds)
{
  bool begun = false;
  for (size_t k = 0; k < count; k++)
    if (section->wants (lines[k]))
      {
        if (!begun)
          printf ("\n%s\n", section->heading);
        begun = true;
        section->print (lines[k], total_seconds);
      }
}

/* A file from version 0.1 does not say what ran in parallel.  */

static void
print_summary (const json_t *profile, json_t *const *lines, size_t count)
{
  double seconds = number (profile, "seconds"),
         ranks = number (profile, "ranks"), sequential = 0, calls = 0;
  for (size_t k = 0; k < count; k++)
    {
      sequential += number (lines[k], "sequential_seconds");
      calls += number (lines[k], "calls");
    }
  printf ("%.3f seconds on %.0f rank%s", seconds, ranks,
          ranks == 1 ? "" : "s");
  if (json_object_get (profile, "parallel_seconds"))
    printf (": %.0f%% in parallel, %.0f%% in loops that ran sequentially",
            percent (number (profile, "parallel_seconds"), seconds),
            percent (sequential, seconds));
  putchar ('\n');
  if (calls == 0)
    puts ("No parallel loop was reached with enough work; ncxcc --ncx-report "
          "says which\nloops are parallel.");
}

static void
print_profile (const json_t *profile)
{
  const json_t *array = json_object_get (profile, "lines");
  size_t count = json_array_size (array);
  json_t **lines = calloc (count + 1, sizeof *lines);
  if (!lines)
    error (EXIT_FAILURE, errno, "cannot sort the profile");
  for (size_t k = 0; k < count; k++)
    lines[k] = json_array_get (array, k);
  qsort (lines, count, sizeof *lines, hottest_first);

  double seconds = number (profile, "seconds");
  print_summary (profile, lines, count);
  for (size_t k = 0; k < sizeof sections / sizeof *sections; k++)
    print_section (&sections[k], lines, count, seconds);
  free (lines);
}

int
main (int argc, char **argv)
{
  const char *argument = argc == 2 ? argv[1] : "-";
  if (strcmp (argument, "--help") == 0)
    fputs (usage, stdout);
  else if (strcmp (argument, "--version") == 0)
    puts ("ncx-profile (NCX) " PACKAGE_VERSION);
  else if (*argument == '-')
    {
      fputs (usage, stderr);
      return USAGE_STATUS;
    }
  else
    {
      json_t *profile = load (argument);
      print_profile (profile);
      json_decref (profile);
    }

  if (fflush (stdout) != 0 || ferror (stdout))
    error (EXIT_FAILURE, errno, "cannot write the output");
  return EXIT_SUCCESS;
}
