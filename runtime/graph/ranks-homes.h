/* An array whose elements have their homes by a table.  It is in the table of
   arrays only while sweeps are what last wrote it.  */

#ifndef NCX_GRAPH_RANKS_HOMES_H
#define NCX_GRAPH_RANKS_HOMES_H

#include "core/storage.h"

struct ncx_homes
{
  struct ncx_extent extent;
  int64_t unit, count; /* Bytes of an element, and elements.  */
  int shift;           /* UNIT's logarithm, or NCX_NONE.  */
  /* What no sweep writes never travels: it may be a pointer.  */
  bool *is_written; /* By byte of an element.  */
  int32_t *owners;  /* By element; NCX_NONE if it is not written.  */
  int64_t first;    /* The number of element 0 among those of all arrays.  */
  struct ncx_homes *next;
};

static inline int64_t
ncx_homes_element (const struct ncx_homes *homes, uintptr_t address)
{
  uintptr_t offset = address - homes->extent.low;
  return (int64_t)(homes->shift >= 0 ? offset >> homes->shift
                                     : offset / (uintptr_t)homes->unit);
}

/* The home of the byte at OFFSET and of all up to *END, or NCX_NONE if they
   are the same on all ranks or must stay as they are.  */
int ncx_homes_find (const struct ncx_homes *homes, int64_t offset,
                    int64_t *end);

/* The one of the list HOMES that has ADDRESS, or NULL.  */
struct ncx_homes *ncx_homes_around (struct ncx_homes *homes,
                                    uintptr_t address);

/* Make the array's bytes current at their homes, and have it in the table of
   arrays.  Returns whether it had left the table.  Collective.  */
bool ncx_homes_claim (struct ncx_homes *homes);

/* A sweep has written the array, which is claimed.  */
void ncx_homes_invalidate (const struct ncx_homes *homes);

/* Make whole and free a list of them.  Collective.  */
void ncx_homes_release (struct ncx_homes *homes);

struct ncx_binding;

/* Nests are planned on grids.  Make whole, and take out of the table of
   arrays, those with homes that BINDING may touch; or if SPARE do nothing, and
   say whether there are any.  Collective.  */
bool ncx_homes_retire (struct ncx_binding *binding, bool spare);

/* The bytes of EXTENT are about to be freed.  */
void ncx_spread_forget (struct ncx_extent extent);

#endif
