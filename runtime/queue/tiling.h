/* The shape of the tiles for a batch of tasks, and whether they pay.  tiles.c
   has a picture of zones and seams.  */

#ifndef NCX_QUEUE_TILING_H
#define NCX_QUEUE_TILING_H

#include "queue/cut.h"

/* Each zone goes to one thread, which takes its blocks of columns in turn,
   and sends a front down the rows of each.  What the zones leave, the seams,
   runs afterwards.  */
struct ncx_tiling
{
  struct ncx_track rows, columns;
  struct ncx_zone *zones;
  int zone_count;
  int block_count; /* If it is 1, COLUMNS means nothing.  */
  int64_t stride;  /* The places that a front advances at a time.  */
};

enum ncx_tiling_outcome
{
  NCX_TILING_PAYS,
  NCX_TILING_TOO_DEEP, /* Fewer tasks at a time may do.  */
  NCX_TILING_NEEDLESS  /* The data stay in the caches anyway.  */
};

/* Plan for THREADS threads, with no blocks of columns if HAS_BUFFERS.  Release
   TILING whatever the outcome.  */
enum ncx_tiling_outcome ncx_tiling_plan (struct ncx_tiling *tiling,
                                         struct ncx_task *const *tasks,
                                         int count, int threads,
                                         bool has_buffers);
void ncx_tiling_release (struct ncx_tiling *tiling);

/* Is TASK limited by arithmetic or uneven, so that tiles would only cost it
   its balance among the threads?  */
bool ncx_tiling_is_futile (const struct ncx_task *task);

/* Might tiles pay for TASK and others like it, by the size of its data?  */
bool ncx_tiling_is_promising (const struct ncx_task *task);

#endif
