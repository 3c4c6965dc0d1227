/* The disjoint ranges of memory that some nests touch and write.  They are
   kept in an unsorted list, since a batch of nests touches few arrays.  */

#include "queue/areas.h"

#include <stdlib.h>

#include "core/fatal.h"

int
ncx_areas_find (const struct ncx_areas *areas, struct ncx_extent bytes)
{
  for (int k = 0; k < areas->count; k++)
    if (ncx_extent_overlaps (areas->at[k].touched, bytes))
      return k;
  return NCX_NONE;
}

void
ncx_areas_add (struct ncx_areas *areas, struct ncx_area area)
{
  if (area.touched.low == area.touched.high)
    return;
  for (int k; (k = ncx_areas_find (areas, area.touched)) != NCX_NONE;)
    {
      area.touched = ncx_extent_join (area.touched, areas->at[k].touched);
      area.written = ncx_extent_join (area.written, areas->at[k].written);
      areas->at[k] = areas->at[--areas->count];
    }
  if (areas->count == areas->capacity)
    {
      areas->capacity = 2 * areas->capacity + 4;
      areas->at = ncx_reallocate (areas->at, areas->capacity, sizeof area);
    }
  areas->at[areas->count++] = area;
}

void
ncx_areas_add_all (struct ncx_areas *areas, const struct ncx_areas *more)
{
  for (int k = 0; k < more->count; k++)
    ncx_areas_add (areas, more->at[k]);
}

bool
ncx_areas_conflict (const struct ncx_areas *areas, struct ncx_extent bytes,
                    bool write)
{
  for (int k = 0; k < areas->count; k++)
    if (ncx_extent_overlaps (
            write ? areas->at[k].touched : areas->at[k].written, bytes))
      return true;
  return false;
}

int64_t
ncx_areas_bytes (const struct ncx_areas *areas)
{
  int64_t bytes = 0;
  for (int k = 0; k < areas->count; k++)
    bytes += (int64_t)(areas->at[k].touched.high - areas->at[k].touched.low);
  return bytes;
}

void
ncx_areas_release (struct ncx_areas *areas)
{
  free (areas->at);
  *areas = (struct ncx_areas){ 0 };
}
