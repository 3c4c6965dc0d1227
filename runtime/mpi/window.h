/* The windows of sequential code: for each access of the source, a range of
   addresses in which it may go ahead without calling the runtime (see
   ncx-abi.h).  For the main thread.

   Whether an access to a spread array misses its window decides what is
   fetched, so windows on those are opened and shut alike on all ranks.  */

#ifndef NCX_MPI_WINDOW_H
#define NCX_MPI_WINDOW_H

#include "core/set.h"
#include "ncx-abi.h"

/* Let accesses of SIZE bytes through WINDOW go ahead within ADDRESSES.  */
void ncx_window_open (struct ncx_window *window, struct ncx_segment addresses,
                      int64_t size);

/* Let every access through WINDOW go ahead.  Any thread may call it while
   nothing is spread.  */
void ncx_window_open_wide (struct ncx_window *window);

/* Also turn hooks on, until a review finds that they have nothing to do.  */
void ncx_window_shut_all (void);

/* What hooks have cost the main thread so far, in window tests.  */
int64_t ncx_window_cost (void);

/* That cost when windows were last shut, or some of a field was fetched.  */
extern int64_t ncx_window_cost_excused;

/* Have the next review after CREDIT more tests; at once if it is negative.  */
void ncx_window_grant (int64_t credit);

/* Let all accesses go ahead, and code run without hooks, until windows are
   shut.  Ranks need not do this alike.  */
void ncx_window_turn_hooks_off (void);
bool ncx_window_hooks_are_off (void);

/* Set ncx_hooks_are_on, after ranks have separated or rejoined, or the
   observer has changed.  Code that ranks run separately needs no hooks.  */
void ncx_window_update_switch (void);

#endif
