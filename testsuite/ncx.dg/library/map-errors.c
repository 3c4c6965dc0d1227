/* All ranks learn why ncx_map failed; and a file that is cut short ends the
   program with a message, not a signal.  */
/* { dg-runs "threads=1" "ranks=2 threads=1" } */
/* { dg-status nonzero } */
/* { dg-stderr "none/f: No such file.*huge: No space left" } */
/* { dg-stderr ".*mapped file 'short': it was cut short" } */

#include <unistd.h>

#include "support/mapped.h"

int
main (void)
{
  if (!ncx_map ("none/f", 100))
    perror ("none/f");
  if (!ncx_map ("huge", 1UL << 60))
    perror ("huge");

  volatile char *bytes = ncx_map ("short", 100);
  if (truncate ("short", 0) == 0)
    bytes[0] = 1;
  return 0;
}
