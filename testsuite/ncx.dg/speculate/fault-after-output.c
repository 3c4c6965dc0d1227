/* A task's fault comes after the output of the tasks before it.  */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 threads=3" "threads=2" } */
/* { dg-additional-options "--ncx-report" } */

#include "support/work.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum
{
  N = 100000
};
static u64 a[N], b[N];

static __attribute__ ((noipa)) void
counted (u64 *out, int zero)
{
#pragma ncx tasks
  {
    u64 v = stretch (zero, 3000000); /* { dg-note "task 1:.* runs in place" } */
    fprintf (stderr, "%d\n", (int)(v % 1000));
    for (int i = 1; i < N; i++) /* { dg-note "task 2: start: true;.* runs in place" } */
      out[i] = out[i - 1] * 31 + 1000 / (zero - i);
  }
}

/* Nothing could stop the second loop, so it waits.  */

static __attribute__ ((noipa)) void
endless (u64 step)
{
#pragma ncx tasks /* { dg-warning "one after another" } */
  {
    for (int i = 1; i < N; i++) /* { dg-warning "stays sequential" } */
      a[i] = a[i - 1] * 31 + i;
    fprintf (stderr, "%d\n", (int)(a[N - 1] % 1000));
    for (u64 at = 0; at != 1; at = (at + step) % N) /* { dg-warning "stays sequential" } */
      b[at] += b[at / 2] + 1;
  }
}

/* The alarm stands for a user who loses patience.  */

int
main (void)
{
  for (int way = 0; way < 4; way++)
    {
      int status;
      if (fork () == 0)
        {
          alarm (way == 3 ? 1 : 0);
          if (way == 3)
            endless (2);
          counted (way == 1 ? NULL : b, way == 0 ? 5000 : -1);
          _exit (0);
        }
      wait (&status);
      fprintf (stderr, "signal %d\n", WIFSIGNALED (status) ? WTERMSIG (status) : 0);
    }
}
