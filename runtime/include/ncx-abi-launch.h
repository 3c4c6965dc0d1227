/* The part of the contract in ncx-abi.h that concerns the user's own loop:
   leaving a nest to it, timing it, and naming it in the profile.

   A nest that does not reorder is launched like this, by ncx_nest_run,
   ncx_nest_queue or ncx_bands_run:

       if (count > 0 && work >= ncx_launch_floor)
         {
           if (state.rest > work)
             state.rest -= work;
           else if (ncx_nest_run (&state.site, ...))
             <advance the loop's variables>;
         }
       <the user's loop>
       if (state.loop_start)
         ncx_nest_end (&state.site);  */

#ifndef NCX_ABI_LAUNCH_H
#define NCX_ABI_LAUNCH_H

#include "ncx-abi.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What the STATE of those functions points to.  It starts as zeros.  Threads
   may race for the numbers, which only steer where a nest runs.  With several
   ranks they stay zero, since all must make the same calls.  */
struct ncx_launch_state
{
  void *site;
  int64_t rest;       /* Work that is not worth offering.  */
  int64_t loop_start; /* By the runtime's clock, while it times the loop.  */
  int64_t test_time;  /* Of the failed test before that loop, or 0.  */
};

/* The loop that is being timed has ended.  No nest is left waiting.  */
void ncx_nest_end (void **state);

/* On ranks, while hooks are on: the user's loop of NEST has trips left, and is
   about to run them without hooks.  ARGS and WORK are those of the
   ncx_nest_run that declined it, or zero if there was none.  Collective.  */
void ncx_touch_nest (void **state, const struct ncx_nest *nest,
                     const int64_t *args, int64_t work);

/* What ncx_touch has made current stays so through one more than this many
   further calls of it, though the window may be shut.  That is more than the
   accesses of one statement.  */
enum
{
  NCX_LASTING_TOUCHES = 4
};

struct ncx_loop_name
{
  int32_t line;
  /* The file's name follows, with its final NUL.  */
};

/* The loop that this thread is running as written, or NULL.  Generated code
   sets and restores it, on both targets, and the profile samples it.  */
extern __thread const struct ncx_loop_name *volatile ncx_current_loop;

#ifdef __cplusplus
}
#endif

#endif
