/* Arrays with irregular homes, as the coherence of runtime/mpi sees them.  */

#include "graph/ranks-homes.h"

#include <stdlib.h>

#include "mpi/pending.h"
#include "mpi/reach.h"
#include "mpi/share.h"

int
ncx_homes_find (const struct ncx_homes *homes, int64_t offset, int64_t *end)
{
  int64_t element
      = ncx_homes_element (homes, homes->extent.low + (uintptr_t)offset);
  int64_t start = element * homes->unit, byte = offset - start;
  bool is_written = homes->is_written[byte];
  while (byte < homes->unit && homes->is_written[byte] == is_written)
    byte++;
  *end = start + byte;
  return is_written ? homes->owners[element] : NCX_NONE;
}

struct ncx_homes *
ncx_homes_around (struct ncx_homes *homes, uintptr_t address)
{
  while (homes
         && (address < homes->extent.low || address >= homes->extent.high))
    homes = homes->next;
  return homes;
}

static struct ncx_segment
addresses_of (const struct ncx_homes *homes)
{
  return ncx_addresses (homes->extent.low, homes->extent.high);
}

static struct ncx_array *
array_of (const struct ncx_homes *homes)
{
  struct ncx_array *array = ncx_array_find (addresses_of (homes));
  return array && array->homes == homes ? array : NULL;
}

bool
ncx_homes_claim (struct ncx_homes *homes)
{
  if (array_of (homes))
    return false;
  struct ncx_array *array;
  while ((array = ncx_array_find (addresses_of (homes))))
    ncx_share_retire (array);
  array = ncx_array_new (addresses_of (homes), &(struct ncx_grid){ 0 });
  array->homes = homes;
  ncx_array_enter (array);
  return true;
}

void
ncx_homes_invalidate (const struct ncx_homes *homes)
{
  struct ncx_array *array = array_of (homes);
  struct ncx_segment all = { 0, array->size };
  struct ncx_set written = ncx_set_view (&all);
  ncx_array_invalidate (array, &written);
}

void
ncx_homes_release (struct ncx_homes *homes)
{
  while (homes)
    {
      struct ncx_homes *next = homes->next;
      if (array_of (homes))
        ncx_share_retire (array_of (homes));
      free (homes->is_written);
      free (homes->owners);
      free (homes);
      homes = next;
    }
}

static bool
may_touch (struct ncx_binding *binding, const struct ncx_array *array)
{
  for (int access = 0; access < binding->nest->accesses.count; access++)
    {
      if (!ncx_reach_matters (binding->nest, access))
        continue;
      struct ncx_reach reach = ncx_reach_find (binding, access);
      if (reach.anywhere)
        return true;
      for (const struct ncx_array *met = NULL;
           (met = ncx_reach_next (&reach, met));)
        if (met == array)
          return true;
    }
  return false;
}

bool
ncx_homes_retire (struct ncx_binding *binding, bool spare)
{
  for (struct ncx_array *array = ncx_arrays, *next; array; array = next)
    {
      next = array->next;
      if (!array->homes || !may_touch (binding, array))
        continue;
      if (spare)
        return true;
      ncx_pending_flush ();
      ncx_share_retire (array);
    }
  return false;
}
