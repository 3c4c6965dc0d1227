/* One thread's state while it runs inspectors, for record.c and shapes.c.  */

#ifndef NCX_GRAPH_LAYOUT_RECORDER_H
#define NCX_GRAPH_LAYOUT_RECORDER_H

#include <stdatomic.h>

#include "graph/layout/graph.h"

enum
{
  NCX_SHAPE_BUCKETS = 1 << 13,
  NCX_MAX_SHAPES = NCX_SHAPE_BUCKETS / 2,
  NCX_SEEN_BITS = 12
};

/* The shapes of one call, which any thread may add to.  */
struct ncx_shape_table
{
  struct ncx_shape *_Atomic buckets[NCX_SHAPE_BUCKETS];
  atomic_int count;
  uint16_t used[NCX_SHAPE_BUCKETS];    /* The buckets that have one.  */
  uint16_t numbers[NCX_SHAPE_BUCKETS]; /* By bucket, in the end.  */
};

/* The trip that an inspector is reporting.  */
struct ncx_open_trip
{
  struct ncx_arena *arena;
  struct ncx_graph_loop_call *call;
  struct ncx_shape_table *shapes;
  size_t width;
  uint32_t *scalars;
  uint32_t columns[NCX_MAX_WIDTH];
  uint16_t operands[NCX_MAX_WIDTH];
  uint16_t uses[NCX_MAX_WIDTH], same[NCX_MAX_WIDTH]; /* As in a reference.  */
  bool has_repeats;
  /* A hash table of the trip's scalars: STAMP plus the first reference.  */
  uint32_t stamp, seen[1 << NCX_SEEN_BITS];
  int bucket; /* Of the trip before, or any other.  */
};

/* The bucket of the shape of TRIP, whose formula has CODE.  */
int ncx_open_trip_find_shape (struct ncx_open_trip *trip, int64_t code);

/* Move the shapes in TABLE to CALL, whose trips have their buckets.  */
void ncx_shape_table_close (struct ncx_arena *arena,
                            struct ncx_shape_table *table,
                            struct ncx_graph_loop_call *call);

#endif
