/* Cutting a list of boxes into chunks of nearly equal numbers of points.  The
   points are numbered box after box, each in row-major order.  */

#ifndef NCX_THREADS_CHUNKS_H
#define NCX_THREADS_CHUNKS_H

#include "ncx-abi.h"

struct ncx_chunks
{
  const struct ncx_box *boxes;
  int64_t box_count;
  int64_t *starts; /* The number of each box's first point.  */
  int64_t only_start;
  int64_t points;
  int64_t strip; /* A row is cut only at multiples of this.  It starts as 1. */
  int64_t count; /* Of chunks; the caller sets it, from 1 to POINTS.  */
};

void ncx_chunks_init (struct ncx_chunks *chunks, const struct ncx_box *boxes,
                      int64_t box_count);
void ncx_chunks_release (struct ncx_chunks *chunks);

/* The first point of CHUNK, or POINTS for the one past the last.  A chunk may
   be empty.  */
int64_t ncx_chunks_boundary (const struct ncx_chunks *chunks, int64_t chunk);

/* The box that holds POINT.  */
int64_t ncx_chunks_box (const struct ncx_chunks *chunks, int64_t point);

#endif
