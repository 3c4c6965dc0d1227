/* Cutting a box of an NCX_NEST_WAVEFRONT into tiles.

   A point's phase is its column plus the nest's skew times its row.  It
   depends only on points that are no later in row or in phase.  */

#ifndef NCX_THREADS_WAVEFRONT_H
#define NCX_THREADS_WAVEFRONT_H

#include "core/range.h"
#include "ncx-abi.h"

/* The points of BOX that have one of PHASES.  */
struct ncx_wavefront
{
  const struct ncx_nest *nest;
  struct ncx_box box;
  struct ncx_segment phases;
  bool falls; /* Its later rows lie lower in memory.  */
  /* Run BOX in row-major order, on THREAD of the pool or else 0.  */
  void (*run) (void *data, int thread, const struct ncx_box *box);
  void *data;
};

/* The phases that the points of BOX have.  */
struct ncx_segment ncx_wavefront_phases (const struct ncx_nest *nest,
                                         const struct ncx_box *box);

/* The least box around the points of BOX that have one of PHASES.  False if
   there are none.  */
bool ncx_wavefront_narrow (const struct ncx_nest *nest, struct ncx_box *box,
                           struct ncx_segment phases);

/* Run WAVEFRONT on the calling thread.  */
void ncx_wavefront_run (const struct ncx_wavefront *wavefront);

/* Run it, which takes WORK, on THREADS of the pool, which the caller holds.
   Return the nanoseconds that they were busy.  */
int64_t ncx_wavefront_share (const struct ncx_wavefront *wavefront,
                             int64_t work, int threads);

#endif
