/* The governor keeps what pays, wastes little on what does not, and notices
   when that changes.  */

#include "support/check.h"
#include "core/environment.h"
#include "core/governor.h"

enum
{
  WORK = 1000,
  PLAIN = 100000, /* Nanoseconds.  */
  CALLS = 100000
};

/* How many of COUNT calls make an attempt, if each attempt takes SPENT.  */

static int
attempts (struct ncx_governor *governor, int count, int64_t spent)
{
  int made = 0;
  for (int call = 0; call < count; call++)
    if (ncx_governor_allows (governor, WORK))
      {
        made++;
        ncx_governor_record (governor, WORK, spent, PLAIN);
      }
  return made;
}

static void
test_times (void)
{
  struct ncx_governor governor = { 0 };
  CHECK (attempts (&governor, CALLS, PLAIN - 1) == CALLS);

  /* Each attempt now loses the time of two calls.  */
  CHECK (2 * attempts (&governor, CALLS, (int64_t)3 * PLAIN) < CALLS / 200);
  CHECK (attempts (&governor, CALLS, PLAIN / 2) > CALLS - CALLS / 100);

  /* A process that was stopped for an hour does not rest for four.  */
  CHECK (ncx_governor_record (&governor, WORK, 3600000000000, PLAIN));
  CHECK (attempts (&governor, CALLS, PLAIN) > CALLS - CALLS / 100);
}

static void
test_counts (void)
{
  struct ncx_governor governor = { 0 };
  ncx_governor_back_off (&governor, 1);
  CHECK (ncx_governor_take_rest (&governor) == 4);
  CHECK (ncx_governor_allows (&governor, 1));

  ncx_governor_back_off (&governor, 1);
  CHECK (!ncx_governor_allows (&governor, 10));
  CHECK (ncx_governor_allows (&governor, 10));

  ncx_governor_forgive (&governor);
  ncx_governor_back_off (&governor, 1);
  CHECK (ncx_governor_take_rest (&governor) == 4);
  ncx_governor_back_off (&governor, INT64_MAX);
  CHECK (!ncx_governor_allows (&governor, WORK));
}

int
main (void)
{
  ncx_settings.min_work = 1;
  test_times ();
  test_counts ();

  ncx_settings.min_work = 0;
  CHECK (attempts (&(struct ncx_governor){ 0 }, CALLS, (int64_t)3 * PLAIN)
         == CALLS);
  return 0;
}
