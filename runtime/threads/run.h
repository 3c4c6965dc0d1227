/* Running the kernel of a safe nest on this process's threads.

       run = ncx_run_begin (...);
       ncx_run_boxes (run, interior, n);
       ncx_run_boxes (run, boundary, m);
       partial result = ncx_run_collect (run, &size);
       <gather the ranks' partial results, and fold them with ncx_run_merge>
       ncx_run_finish (run, partial result, results);

   None of it communicates.  */

#ifndef NCX_THREADS_RUN_H
#define NCX_THREADS_RUN_H

#include "footprint/binding.h"
#include "footprint/site.h"
#include "reduce/partial.h"

struct ncx_run;

/* Prepare to run KERNEL.  WORK is that of
   the whole nest.  NULL means that a group is unbounded or too large: decline
   the nest, whose fallback has been counted.  */
struct ncx_run *ncx_run_begin (struct ncx_site *site,
                               struct ncx_binding *binding, ncx_kernel *kernel,
                               int64_t work);

/* Run COUNT disjoint boxes, and wait for them.  In an NCX_NEST_ORDERED nest or
   a wavefront each is contiguous, and they come in order, also from call to
   call.  */
void ncx_run_boxes (struct ncx_run *run, const struct ncx_box *boxes,
                    int64_t count);

/* Run the box of PIECE, whose step is 1, on the caller, which is worker THREAD
   of the pool or else 0.  The nest has no groups, and the order of its pieces
   is not kept.  Its shifts, unless NULL, are those of an NCX_NEST_MOVABLE
   nest.  */
void ncx_run_tile (struct ncx_run *run, int thread,
                   const struct ncx_piece *piece);

/* Give the pieces that have none SHIFTS, which must outlast RUN.  Nothing of
   it has run.  */
void ncx_run_shift (struct ncx_run *run, const int64_t *shifts);

/* About how much longer the boxes so far would have taken on one thread.  */
int64_t ncx_run_time_saved (const struct ncx_run *run);

/* Count the call as parallel: its tiles were offered to several threads.  */
void ncx_run_note_shared (struct ncx_run *run);

/* Run the points of a wavefront's BOX that have one of PHASES, as in
   wavefront.h.  All that they depend on outside these must have run.  */
void ncx_run_phases (struct ncx_run *run, const struct ncx_box *box,
                     struct ncx_segment phases);

/* Run every STEPth plane of BOX.  The nest must be NCX_NEST_STRIDED.  */
void ncx_run_strided (struct ncx_run *run, struct ncx_box box, int64_t step);

/* It tells the bytes within which ncx_run_finish updates the groups.  */
const struct ncx_layout *ncx_run_layout (const struct ncx_run *run);

/* After the last box: all that this process adds to the results, the groups,
   errno and the exception flags, as SIZE bytes that hold no addresses.  The
   caller may change them.  SIZE is the same on all ranks.  */
void *ncx_run_collect (struct ncx_run *run, size_t *size);

/* Fold the partial result LATER into INTO; both are aligned as by malloc.  The
   order matters only in an NCX_NEST_ORDERED nest.  */
void ncx_run_merge (const struct ncx_run *run, void *into, const void *later);

/* Apply PARTIAL, or this process's own if it is NULL, to the initial RESULTS,
   to the groups' arrays and to errno, which is otherwise as at ncx_run_begin.
   Count the call as parallel or in place, and free RUN.  */
void ncx_run_finish (struct ncx_run *run, const void *partial,
                     struct ncx_result *results);

/* Free a RUN that has run nothing.  */
void ncx_run_cancel (struct ncx_run *run);

/* All of ncx_nest_run within this process: the test, the run and the profile.
   Any thread may call it.  Return about how many nanoseconds the kernel takes
   on one thread, or 0 if it did not run.  */
int64_t ncx_run_timed (struct ncx_site *site, const struct ncx_nest *nest,
                       ncx_kernel *kernel, const int64_t *args,
                       struct ncx_result *results, int64_t work);

/* May NEST be launched, although a signal handler may jump out of it?  Signals
   then wait for the end of a slab of its iterations, for which this prepares
   SITE.  Faults cannot wait, and nor can signals if iterations may be long.
   If such a nest needs its kernel for its bits, one thread runs that,
   unless it has private arrays.  */
bool ncx_run_suits_handlers (struct ncx_site *site,
                             const struct ncx_nest *nest, const int64_t *args,
                             int64_t work);

/* Is the user's loop faster than a launch?  As a rule, generated code has made
   this test already.  */
bool ncx_run_is_too_small (const struct ncx_nest *nest, int64_t work);

#endif
