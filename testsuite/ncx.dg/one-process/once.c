/* A `once' statement may use and close streams, nest, set errno and exit.  */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=1" ranks } */
/* { dg-status 4 } */

#include "support/agree.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

int
main (void)
{
  FILE *kept = fopen ("kept", "a"), *closed = fopen ("closed", "a");
  long made = 0, inner = 0;

  fputs ("before\n", closed);
#pragma ncx once out(made, inner)
  {
    FILE *own = fopen ("own", "a");
    fputs ("inside\n", own);
    fclose (own);
    fputs ("inside\n", kept);
    fclose (closed);
    made = 1 + syscall (SYS_mkdirat, AT_FDCWD, "folder", 0755);
#pragma ncx once out(inner)
    inner = 5 + rmdir ("folder");
    rmdir ("folder");
  }
  SHOW (errno);
  SHOW (made + inner);
  SHOW (ftell (kept));
  fputs ("after\n", kept);

#pragma ncx once
  exit (4);
  return 0;
}
