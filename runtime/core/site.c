/* Making the record of a nest when it is first called.  */

#include "core/site.h"

#include <stdlib.h>

#include "footprint/binding.h"
#include "core/fatal.h"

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
