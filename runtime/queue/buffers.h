/* Temporaries that live in a few rows of each thread's own.

   A temporary is an array that a batch writes before it reads it, and that
   nothing reads afterwards.  A zone keeps just the part of it that its front
   is passing, and stores to the array only what the seams will need.  */

#ifndef NCX_QUEUE_BUFFERS_H
#define NCX_QUEUE_BUFFERS_H

#include "queue/cut.h"

/* Find those within DEAD, which may be NULL.  */
void ncx_temporaries_find (struct ncx_areas *temporaries,
                           struct ncx_task *const *tasks, int count,
                           const struct ncx_areas *dead);

/* Count in the profile the tasks that wrote them.  */
void ncx_temporaries_count (const struct ncx_areas *temporaries,
                            struct ncx_task *const *tasks, int count);

struct ncx_buffers;

/* For one front through ZONE.  NULL if there are no temporaries.  */
struct ncx_buffers *ncx_buffers_begin (const struct ncx_areas *temporaries,
                                       const struct ncx_track *rows,
                                       const struct ncx_zone *zone);

/* Make room for the trips that FRONT has just taken.  */
void ncx_buffers_follow (struct ncx_buffers *buffers,
                         const struct ncx_front *front);

/* The shifts of the accesses of task NUMBER, until the next call.  */
const int64_t *ncx_buffers_shifts (struct ncx_buffers *buffers, int number);

void ncx_buffers_end (struct ncx_buffers *buffers);

#endif
