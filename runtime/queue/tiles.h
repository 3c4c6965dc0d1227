/* Running tasks as if one after another, on this process's threads.  */

#ifndef NCX_QUEUE_TILES_H
#define NCX_QUEUE_TILES_H

#include "queue/task.h"

/* Run the boxes of COUNT safe TASKS, in tiles where that pays.  What they
   leave in DEAD, which may be NULL, will never be read.  Return the
   nanoseconds spent on planning.  Changes errno.  */
int64_t ncx_tiles_run (struct ncx_task *const *tasks, int count,
                       const struct ncx_areas *dead);

#endif
