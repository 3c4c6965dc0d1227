/* A simulated program of two nests finds out whether its steps are faster with
   launches, also when that changes, and loses little by looking.  */
/* { dg-unit threads } */

#include <assert.h>

#include "targets/threads/steps.h"

static struct ncx_steps steps;
static struct ncx_site once, often;
static int64_t now = 1000000000;
static int64_t together; /* The time of a call when all are launched.  */

static int64_t
drain (void)
{
  return now;
}

/* The time of COUNT steps, whose calls take LAUNCHED or PLAIN.  */

static int64_t
simulate (int count, int64_t launched, int64_t plain)
{
  int64_t start = now;
  for (int step = 0; step < count; step++)
    for (int call = 0; call < 20; call++)
      {
        ncx_steps_note (&steps, call == 7 ? &once : &often, 1000, now, drain);
        now += steps.way == NCX_LAUNCH_NONE  ? plain
               : steps.way == NCX_LAUNCH_ALL ? together
                                             : launched;
      }
  return now - start;
}

int
main (void)
{
  const int64_t calls = 20 * 2000;
  assert (simulate (2000, 50000, 3000000) < calls * 50000 * 102 / 100);
  assert (steps.marker == &once && steps.way == NCX_LAUNCH_EACH);

  steps = (struct ncx_steps){ 0 };
  assert (simulate (2000, 70000, 50000) < calls * 50000 * 103 / 100);
  assert (steps.way == NCX_LAUNCH_NONE);
  simulate (8000, 25000, 50000);
  assert (steps.way == NCX_LAUNCH_EACH);

  simulate (40000, 70000, 50000);
  assert (steps.way == NCX_LAUNCH_NONE);
  struct ncx_site fresh = { 0 };
  ncx_steps_note (&steps, &fresh, 1000, now, drain);
  assert (steps.way == NCX_LAUNCH_EACH);

  /* Nests that have dropped out one by one gain together, until the machine
     gets busy.  */
  steps = (struct ncx_steps){ .has_dropout = true };
  together = 30000;
  assert (simulate (2000, 55000, 50000) < calls * together * 103 / 100);
  assert (steps.way == NCX_LAUNCH_ALL);
  together = 3000000;
  assert (simulate (2000, 50000, 50000) < calls * 50000 * 115 / 100);
  assert (steps.way != NCX_LAUNCH_ALL);
  return 0;
}
