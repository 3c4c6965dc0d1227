/* ncx-phml: translate a PHML model into a C program that simulates it.  */

#include "phml/model.h"

#include <error.h>
#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

const char *phml_file;

void
phml_fail (struct phml_location where, const char *format, ...)
{
  fputs (phml_file, stderr);
  if (where.line > 0)
    fprintf (stderr, ":%ld", where.line);
  fputs (": error: ", stderr);
  if (where.module)
    fprintf (stderr, "in module '%s': ", where.module);

  va_list arguments;
  va_start (arguments, format);
  vfprintf (stderr, format, arguments);
  va_end (arguments);
  fputc ('\n', stderr);
  exit (EXIT_FAILURE);
}

static void
translate (const char *file)
{
  static struct phml_model model;

  phml_file = file;
  phml_read (&model);
  phml_find_kinds (&model);
  phml_connect_inputs (&model);
  phml_schedule (&model);
  phml_write_program (&model);
}

int
main (int argc, char **argv)
{
  static const struct option options[]
      = { { "help", no_argument, NULL, 'h' },
          { "version", no_argument, NULL, 'v' },
          { 0 } };
  int option = getopt_long (argc, argv, "", options, NULL);

  if (option == 'h')
    puts ("Usage: ncx-phml MODEL.phml > MODEL.c\n"
          "Write a C program that simulates a PHML model.  Compile it with "
          "ncxcc or gcc.");
  else if (option == 'v')
    puts ("ncx-phml (NCX) " PACKAGE_VERSION);
  else if (option == -1 && optind + 1 == argc)
    translate (argv[optind]);
  else
    error (EXIT_FAILURE, 0, "give one PHML file; see 'ncx-phml --help'");

  if (fflush (stdout) != 0 || ferror (stdout))
    error (EXIT_FAILURE, 0, "cannot write the output: %m");
  return EXIT_SUCCESS;
}
