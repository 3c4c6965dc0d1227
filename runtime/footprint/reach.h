/* The internals of footprints, beyond footprint.h: the object that an access
   stays in, footprints under extra knowledge, and the bounds of index
   tables.  */

#ifndef NCX_FOOTPRINT_REACH_H
#define NCX_FOOTPRINT_REACH_H

#include "footprint/cases.h"
#include "footprint/footprint.h"

/* Holds every address, and is small enough to rule out wrapping.  */
#define NCX_ALL_MEMORY ((struct ncx_extent){ 0, (uintptr_t)1 << 61 })

static inline bool
ncx_extent_is_everything (struct ncx_extent extent)
{
  return extent.low == 0 && extent.high == NCX_ALL_MEMORY.high;
}

/* The first point of BOX, or the LAST.  */
static inline struct ncx_box
ncx_box_end (const struct ncx_box *box, bool last)
{
  struct ncx_box point;
  for (int d = 0; d < NCX_MAX_BOX_RANK; d++)
    {
      point.first[d] = last ? box->end[d] - 1 : box->first[d];
      point.end[d] = point.first[d] + 1;
    }
  return point;
}

/* The object of ACCESS, if the nest names it or, given REGISTRY, if it is a
   recorded block.  Otherwise NCX_ALL_MEMORY.  */
struct ncx_extent ncx_access_object (struct ncx_binding *binding, int access,
                                     bool registry);

/* What the addresses of ACCESS tell of its object, if the nest does not name
   that.  */
const struct ncx_home *ncx_access_home (struct ncx_binding *binding,
                                        int access);

/* What the compiler or a dry run has found for ACCESS, or 0; and is a dry run
   needed?  See ncx-abi-witness.h.  */
uintptr_t ncx_access_witness (struct ncx_binding *binding, int access);
bool ncx_access_lacks_witness (struct ncx_binding *binding, int access);

/* Can all of the object of ACCESS be read without asking the system?  */
bool ncx_access_is_readable (struct ncx_binding *binding, int access);

/* The part of OBJECT that holds the addresses in BYTES.  */
struct ncx_extent ncx_extent_clip (struct ncx_range bytes,
                                   struct ncx_extent object);

/* Is ACCESS always at a multiple of SIZE, provided that any pointers which it
   loads are?  */
bool ncx_access_is_aligned (struct ncx_binding *binding, int access, int size);

/* Repeat SPAN, which is one run at the lowest address, for all VALUES of some
   VARIABLES that move it by SLOPES.  False if gaps had to be filled in.  */
bool ncx_span_repeat (struct ncx_span *span, const int64_t *slopes,
                      const struct ncx_interval *values, int variables);

/* As ncx_footprint_find, within SCOPE and OBJECT.  */
void ncx_footprint_within (const struct ncx_scope *scope, int access,
                           struct ncx_extent object,
                           struct ncx_footprint *footprint);

/* The least and greatest entries of the tables that a nest loads from.  */
struct ncx_tables
{
  struct ncx_scope scope; /* The whole nest, and what is known so far.  */
  uint64_t tried, tried_distinct, ascending;
  int64_t budget; /* Entries that may still be read.  */
  struct ncx_interval loaded[NCX_MAX_AXES];
};

void ncx_tables_init (struct ncx_tables *tables, struct ncx_binding *binding,
                      int64_t budget);

/* Widen SEEN by those entries of the table of LOAD that lie in PART, a part of
   its object.  False if that is not safe, or not within the budget.  */
bool ncx_tables_sweep (struct ncx_tables *tables, int load,
                       struct ncx_extent part, struct ncx_interval *seen);

/* Likewise for COUNT entries from START, STRIDE bytes apart.  */
void ncx_load_sweep (const struct ncx_bound_axis *load, uintptr_t start,
                     int64_t count, int64_t stride, struct ncx_interval *seen);

/* If set, long sweeps call FN through this, which may use several threads.  */
extern void (*ncx_tables_for) (int64_t count,
                               void (*fn) (void *data, int64_t index),
                               void *data);

/* Bound the loads among AXES, where that is safe and within the budget.  Gaps
   between the entries may be read too, and loosen the bounds.  */
void ncx_tables_scan (struct ncx_tables *tables, uint64_t axes);

/* Find which of the loads among AXES, once scanned, give another value in each
   trip of the outermost loop.  False if no more of them are found.  */
bool ncx_tables_find_distinct (struct ncx_tables *tables, uint64_t axes);

/* Is the table of LOAD, a result of ncx_offsets_find, known never to fall?  It
   must have been scanned.  */
bool ncx_tables_ascend (struct ncx_tables *tables, int load);

#endif
