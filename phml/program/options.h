/* The command line.  */

#include <getopt.h>

struct options
{
  double length, dt;
  long every;
  const char *file;
  char **records, **settings; /* Globs.  */
  double *values;             /* Of the settings.  */
  int record_count, setting_count;
};

static void
print_help (const char *program)
{
  printf (
      "Usage: %s [OPTION]...\n"
      "Simulate the model, and write CSV.  Times are in its unit, '%s'.\n\n"
      "  --length T        simulate up to time T (default %g)\n"
      "  --step DT         the time step (default %g)\n"
      "  --every N         write a row every N steps (default 1)\n"
      "  --record GLOB     write the quantities that match, not the states\n"
      "  --set NAME=VALUE  change a parameter, or a state's initial value\n"
      "  -o FILE           write to FILE; Flint's format if it ends in .isd\n"
      "\nA name is MODULE/.../QUANTITY.  --record and --set may be "
      "repeated.\n",
      program, model.time_unit, model.length, model.dt);
}

static double
parse_number (const char *option, const char *text)
{
  char *end;
  double number = strtod (text, &end);

  if (end == text || *end || is_nan (number) || isinf (number))
    fail ("%s needs a number, not '%s'", option, text);
  return number;
}

static void
parse_option (struct options *options, int letter, char *text)
{
  char *equals = strrchr (text, '=');

  if (letter == 'l' && (options->length = parse_number ("--length", text)) < 0)
    fail ("--length cannot be negative");
  if (letter == 'd' && (options->dt = parse_number ("--step", text)) <= 0)
    fail ("--step must be above 0");
  if (letter == 'e')
    {
      double every = parse_number ("--every", text);
      if (every < 1 || every > 1e15 || every != floor (every))
        fail ("--every needs a whole number from 1 up, not '%s'", text);
      options->every = (long)every;
    }
  if (letter == 'r')
    options->records[options->record_count++] = text;
  if (letter == 's')
    {
      if (!equals)
        fail ("--set needs NAME=VALUE, not '%s'", text);
      *equals = '\0';
      options->values[options->setting_count]
          = parse_number ("--set", equals + 1);
      options->settings[options->setting_count++] = text;
    }
  if (letter == 'o')
    options->file = text;
}

static void
parse_options (struct options *options, int argc, char **argv)
{
  static const struct option known[]
      = { { "length", 1, NULL, 'l' }, { "step", 1, NULL, 'd' },
          { "every", 1, NULL, 'e' },  { "record", 1, NULL, 'r' },
          { "set", 1, NULL, 's' },    { "help", 0, NULL, 'h' },
          { NULL, 0, NULL, 0 } };

  *options
      = (struct options){ .length = model.length,
                          .dt = model.dt,
                          .every = 1,
                          .records = reallocate (NULL, argc, sizeof (char *)),
                          .settings = reallocate (NULL, argc, sizeof (char *)),
                          .values = reallocate (NULL, argc, sizeof (double)) };
  for (int letter;
       (letter = getopt_long (argc, argv, "o:", known, NULL)) >= 0;)
    if (letter == '?')
      fail ("see '%s --help'", argv[0]);
    else if (letter == 'h')
      {
        print_help (argv[0]);
        exit (EXIT_SUCCESS);
      }
    else
      parse_option (options, letter, optarg);
  if (optind < argc)
    fail ("unexpected argument '%s'; see '%s --help'", argv[optind], argv[0]);
  if (options->length / options->dt > 1e15)
    fail ("--length and --step make over 10^15 steps");
}
