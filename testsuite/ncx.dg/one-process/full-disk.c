/* A full disk fails the same call as in the sequential program, on all
   ranks.  */
/* { dg-same-as gcc } */
/* { dg-runs ranks } */

#include "support/agree.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static char block[100000];

int
main (void)
{
  FILE *file = fopen ("/dev/full", "w");
  int lines = 0;

  while (fprintf (file, "line %d\n", lines) > 0)
    lines++;
  SHOW (errno == ENOSPC);
  SHOW (lines);
  SHOW (ferror (file));
  SHOW (fwrite (block, 1, sizeof block, file));
  SHOW (fputs ("buffered", file));
  SHOW (fclose (file) == EOF ? errno : 0);

  int fd = open ("/dev/full", O_WRONLY);
  SHOW (write (fd, block, 10) < 0 ? errno : 0);
  return close (fd);
}
