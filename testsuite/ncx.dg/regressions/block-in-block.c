/* The empty ends of a block within a block each started a second copy of the
   tasks after them, whose frame the first copy could jump past.  */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 threads=2" "threads=3" } */
/* { dg-additional-options "--ncx-report -ftrivial-auto-var-init=pattern" } */
/* { dg-prune-output "note: " } */

#include "../speculate/support/work.h"

static u64 a[4];

int
main (void)
{
  for (int i = 0; i < 3; i++)
    {
#pragma ncx tasks /* { dg-profile { here | .calls == 3 and .tasks_in_place == 12 } } */
      {
#pragma ncx tasks
        {
          a[0] = stretch (a[0] + 1, 9000);
          a[1] = stretch (a[1] + 2, 9000);
        }
        a[2] = stretch (a[2] + 3, 9000); /* { dg-bogus {task [5-9]} 0 } */
        a[3] = stretch (a[3] + 4, 9000);
      }
      show (a, 4);
    }
}
