/* A copy of the tables that a nest loads pointers and subscripts from.  While
   they hold the same bytes, a verdict that rests on them stands, and comparing
   them is far cheaper than inspecting the rows of a `double ***' again.  */

#ifndef NCX_FOOTPRINT_SNAPSHOT_H
#define NCX_FOOTPRINT_SNAPSHOT_H

#include "footprint/binding.h"

struct ncx_snapshot;

/* NULL if the nest may skip some of its loads, or memory is short.  */
struct ncx_snapshot *ncx_snapshot_take (struct ncx_binding *binding);

/* Are the tables unchanged?  The nest's key arguments must be.  */
bool ncx_snapshot_is_current (const struct ncx_snapshot *snapshot);

/* SNAPSHOT may be NULL.  */
void ncx_snapshot_free (struct ncx_snapshot *snapshot);

#endif
