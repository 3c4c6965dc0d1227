/* Which granules of the mappings are in memory.  The caller holds the lock. */

#ifndef NCX_MAP_RESIDENT_H
#define NCX_MAP_RESIDENT_H

#include "map/mapping.h"

/* A granule, named by its address since its mapping may end at any time.  */
struct ncx_spot
{
  uintptr_t address;
  bool written;
};

/* It starts zeroed, and keeps its memory.  */
struct ncx_spots
{
  struct ncx_spot *items;
  size_t count, capacity;
};

void ncx_spots_add (struct ncx_spots *spots, struct ncx_spot spot);

/* NULL if the mapping has ended.  */
struct ncx_granule *ncx_spot_granule (struct ncx_spot spot);

/* Start reading those of SPOTS that are not held.  */
void ncx_resident_read_ahead (const struct ncx_spots *spots);

/* Hold SPOTS.  If that breaks the budget, evict all other granules.  */
void ncx_resident_admit (const struct ncx_spots *spots);

#endif
