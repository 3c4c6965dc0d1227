/* The command.  It advances the model in batches of steps, and writes the rows
   and looks for NaN between them, so that the time loop calls nothing.  */

#include "model.h"

#include "names.h"
#include "options.h"
#include "output.h"

#include <time.h>
#include <unistd.h>

static struct options options;
static struct output output;
static struct run run;

/* Columns.  */

static void
add_heading (const char *name, const char *unit)
{
  /* The room doubles whenever the count reaches a power of two.  */
  if (!(output.count & (output.count - 1)))
    {
      double room = 2 * (double)output.count;
      output.headings
          = reallocate (output.headings, room, sizeof (struct heading));
      run.columns = reallocate (run.columns, room, sizeof (double *));
    }
  output.headings[output.count++] = (struct heading){ name, unit };
}

/* Record PLACE if it is wanted.  USED has a flag for each glob.  */

static void
offer_column (struct place place, void *used)
{
  bool is_wanted = !options.record_count && place.quantity->role == STATE;

  for (int i = 0; i < options.record_count; i++)
    if (matches (place.name, options.records[i]))
      is_wanted = ((bool *)used)[i] = true;
  if (!is_wanted)
    return;
  add_heading (copy_of (place.name), place.quantity->unit);
  run.columns[run.column_count++] = place.value;
}

static void
choose_columns (void)
{
  bool *used = reallocate (NULL, options.record_count, sizeof (bool));

  memset (used, 0, options.record_count * sizeof (bool));
  add_heading ("time", model.time_unit);
  if (options.record_count)
    visit_places (options.records, options.record_count, offer_column, used);
  else
    visit_all_places (offer_column, used);
  for (int i = 0; i < options.record_count; i++)
    if (!used[i])
      fail ("--record '%s' matches no quantity", options.records[i]);
  free (used);
}

/* The start.  */

struct setting
{
  const char *glob;
  double value;
  bool is_used;
};

static void
apply_setting (struct place place, void *data)
{
  struct setting *setting = data;
  enum role role = place.quantity->role;

  if ((role == PARAMETER || role == STATE)
      && matches (place.name, setting->glob))
    {
      *place.value = setting->value;
      setting->is_used = true;
    }
}

/* Go to time 0.  NaN marks the values that nobody has set.  */

static void
restart (void)
{
  for (int k = 0; k < model.kind_count; k++)
    memset (model.kinds[k].instances, 0xff,
            model.kinds[k].count * model.kinds[k].size);
  model.override ();
  for (int i = 0; i < options.setting_count; i++)
    {
      struct setting setting
          = { options.settings[i], options.values[i], false };
      visit_places (&options.settings[i], 1, apply_setting, &setting);
      if (!setting.is_used)
        fail ("--set '%s' matches no parameter or state", setting.glob);
    }
  model.start (run.dt);
  run.step = 0;
  run.time = 0;
}

/* NaN.  */

static bool
has_nan (const double *values, size_t count)
{
  int found = 0;

  for (size_t i = 0; i < count; i++)
    found |= is_nan (values[i]);
  return found;
}

static bool
model_has_nan (void)
{
  for (const struct kind *kind = model.kinds;
       kind < model.kinds + model.kind_count; kind++)
    if (has_nan ((const double *)kind->instances,
                 kind->count * (kind->size / sizeof (double))))
      return true;
  return false;
}

/* Keep in *FIRST the NaN that was computed first, and so caused the others. */

static void
offer_nan (struct place place, void *data)
{
  struct place *first = data;

  if (place.quantity->role != COPY && is_nan (*place.value)
      && (!first->quantity || place.quantity->order < first->quantity->order))
    {
      free ((char *)first->name);
      *first = place;
      first->name = copy_of (place.name);
    }
}

static void
fail_on_nan (void)
{
  struct place first = { NULL, NULL, NULL };

  if (model_has_nan ())
    visit_all_places (offer_nan, &first);
  if (first.quantity)
    fail ("'%s' is NaN at time %.15g%s", first.name, (double)run.step * run.dt,
          model.has_delays ? " (a delay over its <max-delay> also gives NaN)"
                           : "");
}

/* Steps.  */

/* Take STEPS steps, and say whether there is a NaN in the rows or at the end.
 */

static bool
advance (long steps)
{
  run.row_count = 0;
  model.advance (&run, steps);
  return has_nan (run.rows, run.row_count * run.column_count)
         || model_has_nan ();
}

static void
write_rows (void)
{
  long row = run.step / run.every + 1 - (long)run.row_count;

  for (size_t i = 0; i < run.row_count; i++, row++)
    write_row (&output, (double)(row * run.every) * run.dt,
               run.rows + i * run.column_count);
}

/* The last batch, which began at step FIRST, had a NaN.  Run up to there
   again, and then step by step.  That spares sound runs all copies and tests.
 */

static void
find_first_nan (long first, long batch)
{
  long end = run.step;

  restart ();
  while (run.step < first)
    advance (batch);
  while (run.step < end)
    {
      advance (1);
      fail_on_nan ();
      write_rows ();
    }
}

/* Steps in a batch: enough that leaving the time loop costs little, but with
   rows that fit in a few MiB.  Counts decide, so that every run is alike.  */

static long
batch_size (void)
{
  double bytes = 0;
  for (int k = 0; k < model.kind_count; k++)
    bytes += (double)(model.kinds[k].count * model.kinds[k].size);

  double rows = ceil (1e6 / (double)output.count);
  return (long)smaller (larger (4e9 / bytes, 256), rows * (double)run.every);
}

static void
show_progress (long steps, time_t began)
{
  if (isatty (STDERR_FILENO) && !isatty (fileno (output.file))
      && time (NULL) > began + 1)
    fprintf (stderr, "\r%3.0f%%, at time %-12g%s",
             100 * (double)run.step / (double)steps, (double)run.step * run.dt,
             run.step == steps ? "\n" : "");
}

static void
simulate (long steps)
{
  long batch = batch_size ();
  time_t began = time (NULL);
  size_t most_rows = (size_t)(batch / run.every + 1);

  run.rows = reallocate (NULL, (double)(most_rows * run.column_count),
                         sizeof (double));
  for (size_t c = 0; c < run.column_count; c++)
    run.rows[c] = *run.columns[c];
  write_row (&output, 0, run.rows);
  while (run.step < steps)
    {
      long first = run.step;
      if (advance (steps - first < batch ? steps - first : batch))
        find_first_nan (first, batch);
      else
        write_rows ();
      show_progress (steps, began);
    }
}

int
main (int argc, char **argv)
{
  parse_options (&options, argc, argv);
  run.dt = options.dt;
  run.every = options.every;
  model.create (run.dt);
  choose_columns ();
  restart ();
  fail_on_nan ();

  open_output (&output, options.file);
  /* The margin keeps a rounding error from adding a step.  */
  simulate ((long)ceil (options.length / run.dt * (1 - 1e-12)));
  check_output (&output, fclose (output.file) != 0);
  return EXIT_SUCCESS;
}
