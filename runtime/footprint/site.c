/* Making the record of a nest when it is first called, and adding to it.  */

#include "footprint/site.h"

#include <stdlib.h>

#include "footprint/binding.h"
#include "core/fatal.h"
#include "core/range.h"

struct ncx_site *
ncx_site_get (void **state, const struct ncx_nest *nest)
{
  void *known = __atomic_load_n (state, __ATOMIC_ACQUIRE);
  if (known)
    return known;

  ncx_nest_check_version (nest);
  struct ncx_site *site = ncx_allocate (1, sizeof *site);
  site->line = ncx_profile_line (ncx_nest_file (nest), nest->line);
  if (__atomic_compare_exchange_n (state, &known, site, false,
                                   __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
    return site;
  free (site);
  return known;
}

void
ncx_site_fall_back (struct ncx_site *site, enum ncx_fallback why,
                    const int lines[2])
{
  if (!site->line)
    return;
  site->last_lines[0] = lines[0];
  site->last_lines[1] = lines[1];
  site->last_fallback = why;
  ncx_profile_fallback (site->line, why, lines);
}

/* The time of an operation changes with the size, as data outgrow a cache.  */

int64_t
ncx_site_plain_time (const struct ncx_site *site, int64_t work)
{
  int64_t timed = site->plain_work;
  if (timed <= 0 || work / 2 > timed || timed / 2 > work)
    return 0;
  return ncx_saturate ((ncx_wide)site->plain_time * work / timed);
}

/* A running mean.  A page fault or a lost core only ever adds time, so a fall
   is believed sooner than a rise.  */

void
ncx_site_learn (struct ncx_site *site, int64_t work, int64_t time)
{
  ncx_wide known = ncx_site_plain_time (site, work);
  if (known)
    time = (int64_t)(time < known ? time + ncx_min (known - time, time) / 4
                                  : known + ncx_min (time - known, known) / 2);
  site->plain_time = time;
  site->plain_work = work;
}

void
ncx_site_count_untried (struct ncx_site *site)
{
  if (!site->line)
    return;
  enum ncx_fallback why = site->last_fallback;
  ncx_profile_count (site->line, NCX_COUNT_CALLS, 1);
  if (why)
    ncx_profile_fallback (site->line, why,
                          (int[]){ site->last_lines[0], site->last_lines[1] });
  else
    ncx_profile_count (site->line, NCX_COUNT_IN_PLACE, 1);
}
