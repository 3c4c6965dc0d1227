/* Finding where each chunk of a list of boxes begins.  The points are divided
   evenly, and each boundary is then moved back to the start of a plane, a row
   or a vector, if that is small beside a chunk.  So 10 rows of 100 points make
   2 chunks of 5 rows, but 40 chunks cut through the rows.  */

#include "threads/chunks.h"

#include <stdlib.h>

#include "footprint/binding.h"
#include "core/fatal.h"

/* Long rows are cut at multiples of this, to keep vectors whole.  */
enum
{
  VECTOR = 64
};

void
ncx_chunks_init (struct ncx_chunks *chunks, const struct ncx_box *boxes,
                 int64_t box_count)
{
  *chunks = (struct ncx_chunks){ .boxes = boxes,
                                 .box_count = box_count,
                                 .starts = &chunks->only_start,
                                 .strip = 1,
                                 .count = 1 };
  if (box_count > 1)
    chunks->starts = ncx_allocate (box_count, sizeof *chunks->starts);
  for (int64_t k = 0; k < box_count; k++)
    {
      chunks->starts[k] = chunks->points;
      chunks->points += ncx_box_points (&boxes[k]);
    }
}

void
ncx_chunks_release (struct ncx_chunks *chunks)
{
  if (chunks->box_count > 1)
    free (chunks->starts);
}

int64_t
ncx_chunks_box (const struct ncx_chunks *chunks, int64_t point)
{
  int64_t low = 0, high = chunks->box_count;
  while (high - low > 1)
    {
      int64_t middle = low + (high - low) / 2;
      if (chunks->starts[middle] <= point)
        low = middle;
      else
        high = middle;
    }
  return low;
}

/* The points in a plane or a row of BOX, if a chunk of SIZE holds several.
   Inner dimensions are thus cut only when the outer ones are short.  */

static int64_t
granule (const struct ncx_box *box, int64_t size, int64_t strip)
{
  int64_t points = 1;
  for (int d = NCX_MAX_BOX_RANK - 1; d > 0; d--)
    {
      int64_t more = points * (box->end[d] - box->first[d]);
      if (more > size / 4)
        break;
      points = more;
    }
  return points > 1 ? points : size >= 8 * VECTOR ? VECTOR : strip;
}

int64_t
ncx_chunks_boundary (const struct ncx_chunks *chunks, int64_t chunk)
{
  if (chunk == 0 || chunk == chunks->count)
    return chunk ? chunks->points : 0;

  int64_t size = chunks->points / chunks->count;
  int64_t point
      = size * chunk + chunks->points % chunks->count * chunk / chunks->count;
  int64_t box = ncx_chunks_box (chunks, point);
  return point
         - (point - chunks->starts[box])
               % granule (&chunks->boxes[box], size, chunks->strip);
}
