/* Input reads the same everywhere, output appears once, and the status is the
   program's.  */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=1" ranks "ranks=4 -D_FORTIFY_SOURCE=2" } */
/* { dg-stdin support/input.txt } */
/* { dg-status 7 } */

#include "support/agree.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void
say_goodbye (void)
{
  FILE *file = fopen ("goodbye", "a");

  fputs ("left open at exit\n", file);
  puts ("goodbye");
}

int
main (void)
{
  int number;
  double real;
  char word[20], *line = NULL;
  size_t room = 0;

  SHOW (errno);
  atexit (say_goodbye);
  SHOW (scanf ("%d %lf %19s ", &number, &real, word));
  SHOW (number + 2 * real + strlen (word));
  SHOW (getline (&line, &room, stdin));
  SHOW (digest (line, strlen (line)));
#pragma ncx once out(word)
  if (fgets (word, sizeof word, stdin))
    fputs (word, stdout);
  SHOW (digest (word, strlen (word)));
  SHOW (getchar ());
  SHOW (fread (word, 1, sizeof word, stdin));
  SHOW (getchar ());
  SHOW (feof (stdin));
  SHOW (fileno (stdin) + fileno (stdout) + fileno (stderr));

  SHOW (fprintf (stderr, "to standard error\n"));
  errno = ENOENT;
  perror ("perror");
  SHOW (write (STDERR_FILENO, "written\n", 8));
  SHOW (dprintf (STDERR_FILENO, "%d\n", number));
  fflush (stdout);
  SHOW (write (STDOUT_FILENO, "written\n", 8));

  SHOW (freopen ("goodbye", "r", stdin) == NULL);
  SHOW (freopen ("errors", "a", stderr) == stderr);
  fputs ("to a file\n", stderr);
  SHOW (freopen ("output", "a", stdout) == stdout);
  SHOW (ftell (stdout));
  free (line);
  return 7;
}
