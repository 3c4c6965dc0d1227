/* The bytes that an access may touch over a box of its nest.  In every box,
   the dimensions beyond the nest's rank run from 0 to 1.  */

#ifndef NCX_FOOTPRINT_FOOTPRINT_H
#define NCX_FOOTPRINT_FOOTPRINT_H

#include "footprint/binding.h"
#include "storage/storage.h"

enum
{
  NCX_SPAN_RANK = 4,
  NCX_MAX_SPANS = 48
};

struct ncx_repeat
{
  int64_t stride, count;
};

/* Runs of SIZE bytes at START + the sum of k[d] * repeat[d].stride, for
   0 <= k[d] < repeat[d].count.  Strides exceed SIZE and increase with d, and
   counts exceed 1.  Runs may still interleave or overlap.  */
struct ncx_span
{
  uintptr_t start;
  int64_t size;
  int rank;
  struct ncx_repeat repeat[NCX_SPAN_RANK];
};

/* A union of spans, which may overlap; none if the access never happens.  */
struct ncx_footprint
{
  bool unbounded; /* It may be anywhere, and there are no spans.  */
  bool exact;     /* Every byte of the spans is certainly touched.  */
  /* It depends on loaded values, of which only the type was used:
     ncx_footprint_walk would be tighter.  */
  bool indirect;
  bool clipped; /* The spans lie in a known object.  */
  struct ncx_extent hull;
  int count;
  struct ncx_span spans[NCX_MAX_SPANS];
};

/* Find the footprint of ACCESS over BOX, clipped to its object or to the
   recorded block that it stays in.  Reads none of the user's memory, except
   for a few entries of tables that are known to be current.  */
void ncx_footprint_find (struct ncx_binding *binding, int access,
                         const struct ncx_box *box,
                         struct ncx_footprint *footprint);

typedef void ncx_extent_visitor (void *data, struct ncx_extent extent);

/* Scan the index tables and row pointers behind ACCESS, and VISIT the hull of
   what it touches for each entry, in loop order, with repeats.  False if some
   part is unbounded.  */
bool ncx_footprint_walk (struct ncx_binding *binding, int access,
                         const struct ncx_box *box, ncx_extent_visitor *visit,
                         void *data);

/* The hull of what ncx_footprint_walk would visit; LOW == HIGH if nothing.  */
bool ncx_footprint_scan (struct ncx_binding *binding, int access,
                         const struct ncx_box *box, struct ncx_extent *hull);

/* A looser hull than that, from only the least and greatest entries of each
   table, which is many times faster.  False if it would not be.  */
bool ncx_footprint_estimate (struct ncx_binding *binding, int access,
                             const struct ncx_box *box,
                             struct ncx_extent *hull);

struct ncx_extent ncx_span_hull (const struct ncx_span *span);

#endif
