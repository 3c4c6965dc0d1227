/* Word each loop's class and strategy, count the classes, and add them to the
   report.  */

#include "speculate/survey.h"

#include "describe/report-json.h"

static int counts[3][3];

static const char *
class_name (int control, int body)
{
  return ncx_arena_format ("(L%d,B%d)", control, body);
}

/* The paper's A, B and C, or NULL.  */

static const char *
guessed (const struct ncx_class *class, bool as_letter)
{
  static const char *const letters[] = { NULL, "A", "B", "C" };
  static const char *const words[]
      = { NULL, "control (A)", "data (B)", "control and data (C)" };
  int which = (class->control > 1) + 2 * (class->body == 3);
  return as_letter ? letters[which] : words[which];
}

static const char *
strategy (const struct ncx_finding *finding)
{
  if (!finding->guesses)
    return finding->is_parallel ? "DOALL" : "sequential";
  return !guessed (finding->loop_class, true) && finding->loop_class->body == 2
             ? "DOACROSS"
             : "speculative";
}

static double
speed_up (const struct ncx_class *class)
{
  return class->delay < class->cost
             ? (double)class->cost / (double)class->delay
             : 1;
}

const char *
ncx_finding_summary (const struct ncx_finding *finding)
{
  const struct ncx_class *class = finding->loop_class;
  const char *text
      = ncx_arena_format ("loop is %s: d0 is %lld of %lld operations",
                          class_name (class->control, class->body),
                          (long long)class->delay, (long long)class->cost);
  if (class->delay)
    text = ncx_arena_format (
        "%s, a speed-up of at most %.1f%s", text, speed_up (class),
        class->body == 3 ? " if neighbours conflict" : "");
  if (guessed (class, false))
    text = ncx_arena_format ("%s; %s %s", text,
                             finding->guesses ? "guesses"
                                              : "would have to guess",
                             guessed (class, false));
  return ncx_arena_format ("%s; strategy: %s", text, strategy (finding));
}

const char *
ncx_class_exit_text (const struct ncx_class *class)
{
  return class->control == 3   ? "outside input ends it here"
         : class->control == 2 ? "its body decides here whether it ends"
                               : NULL;
}

const char *
ncx_carry_text (const struct ncx_carry *carry)
{
  return ncx_arena_format ("%s is carried from here to line %d, at %s",
                           carry->name, carry->sink.line,
                           carry->distance ? ncx_arena_format (
                               "distance %lld", (long long)carry->distance)
                                           : "an unknown distance");
}

const char *
ncx_slice_text (const struct ncx_guessed_slice *slice)
{
  if (slice->why_left)
    return ncx_arena_format (
        "from here about %lld operations run in turn, since %s",
        (long long)slice->cost, slice->why_left);
  const char *text
      = ncx_arena_format ("from here about %lld operations are computed ahead",
                          (long long)slice->cost);
  if (slice->calls_clones)
    return ncx_arena_format ("%s, with clones of the functions called", text);
  if (!slice->logging)
    return ncx_arena_format ("%s, with no log", text);
  text = ncx_arena_format ("%s, logging %lld accesses", text,
                           (long long)slice->logging);
  const char *name
      = slice->most_logged ? slice->most_logged->effects.at[0]->text : NULL;
  if (!name || !ncx_slice_logs_too_much (slice))
    return text;
  return ncx_arena_format ("%s, too many to gain; if '%s' is scratch, declare "
                           "it inside the loop",
                           text, name);
}

static json_t *
carries_json (const struct ncx_class *class)
{
  json_t *carries = json_array ();
  NCX_FOR_EACH (carry, class->carries)
    json_array_append_new (
        carries, json_pack ("{s:o, s:o, s:o, s:o, s:I}", "name",
                            ncx_text_json (carry->name), "source",
                            ncx_place_json (&carry->source), "sink",
                            ncx_place_json (&carry->sink), "distance",
                            carry->distance ? json_integer (carry->distance)
                                            : json_null (),
                            "delay", (json_int_t)carry->delay));
  return carries;
}

static json_t *
finding_json (const char *function, const struct ncx_finding *finding)
{
  const struct ncx_class *class = finding->loop_class;
  json_t *loop = ncx_place_json (&finding->loop->place);
  json_object_update_new (
      loop,
      json_pack (
          "{s:o, s:s, s:o?, s:o, s:I, s:I, s:o?, s:s?, s:s, s:i}", "function",
          ncx_text_json (function), "class",
          class_name (class->control, class->body), "exit",
          class->control > 1 ? ncx_place_json (&class->exit) : NULL,
          "dependences", carries_json (class), "operations",
          (json_int_t) class->cost, "d0", (json_int_t) class->delay,
          "speed_up", class->delay ? json_real (speed_up (class)) : NULL,
          "guessed", guessed (class, true), "strategy", strategy (finding),
          "slices", finding->guesses ? finding->guesses->slices.count : 0));
  return loop;
}

void
ncx_survey_add (const char *function, const struct ncx_finding *finding)
{
  counts[finding->loop_class->control - 1][finding->loop_class->body - 1]++;
  json_array_append_new (ncx_report_section ("classes", json_array),
                         finding_json (function, finding));
  for (int i = 0; i < 9; i++)
    json_object_set_new (ncx_report_section ("class_counts", json_object),
                         class_name (i / 3 + 1, i % 3 + 1),
                         json_integer (counts[i / 3][i % 3]));
}

const char *
ncx_survey_summary (void)
{
  const char *text = "this file's loops by class";
  for (int i = 0; i < 9; i++)
    text = ncx_arena_format ("%s%c %s %d", text, i ? ',' : ':',
                             class_name (i / 3 + 1, i % 3 + 1),
                             counts[i / 3][i % 3]);
  return text;
}
