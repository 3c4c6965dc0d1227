/* The open windows of in-order code.  For the main thread.

   Whether an access to a spread array misses its window decides what is
   fetched, so windows on those are opened and shut alike on all ranks.  */

#ifndef NCX_MPI_WINDOW_H
#define NCX_MPI_WINDOW_H

#include "mpi/plan/set.h"
#include "ncx-abi.h"

/* Let accesses of SIZE bytes through WINDOW go ahead within ADDRESSES.  */
void ncx_window_open (struct ncx_window *window, struct ncx_segment addresses,
                      int64_t size);

/* Let every access through WINDOW go ahead.  Any thread may call it while
   nothing is spread.  */
void ncx_window_open_wide (struct ncx_window *window);

void ncx_window_shut_all (void);

#endif
