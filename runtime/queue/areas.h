/* Memory that some nests touch, as disjoint hulls: in practice, arrays.  */

#ifndef NCX_QUEUE_AREAS_H
#define NCX_QUEUE_AREAS_H

#include "storage/storage.h"

struct ncx_area
{
  struct ncx_extent touched;
  struct ncx_extent written; /* A part of that, perhaps empty.  */
};

/* It starts as zeros.  */
struct ncx_areas
{
  struct ncx_area *at;
  int count, capacity;
};

/* Add AREA, joining it with those that it overlaps.  */
void ncx_areas_add (struct ncx_areas *areas, struct ncx_area area);
void ncx_areas_add_all (struct ncx_areas *areas, const struct ncx_areas *more);

/* The position of an area that overlaps BYTES, or NCX_NONE.  */
int ncx_areas_find (const struct ncx_areas *areas, struct ncx_extent bytes);

/* Does the order matter between AREAS and a read, or WRITE, of BYTES?  */
bool ncx_areas_conflict (const struct ncx_areas *areas,
                         struct ncx_extent bytes, bool write);

int64_t ncx_areas_bytes (const struct ncx_areas *areas);

void ncx_areas_release (struct ncx_areas *areas);

#endif
