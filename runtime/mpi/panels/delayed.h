/* This rank's own rows of the steps of an elimination (panels.c), which wait
   to run as a panel.

   They write only bytes that are stale, of which this rank is the home.  So no
   other rank can tell when they run, and none of this communicates.  */

#ifndef NCX_MPI_PANELS_DELAYED_H
#define NCX_MPI_PANELS_DELAYED_H

#include "queue/entry.h"

/* The steps since the last flush.  All ranks have the same number, whatever
   they have run of them.  */
int ncx_delayed_steps (void);

/* Let ENTRY, a step on the rows of PITCH bytes at ADDRESSES, wait.  Its task
   is finished once it has run.  */
void ncx_delayed_add (struct ncx_backlog_entry entry,
                      struct ncx_segment addresses, int64_t pitch);

/* End the panel.  Run its update on this rank's first ROWS, and let the rest
   wait while the next panel's steps are added.  All ranks must do so.  The
   open steps are those since.  */
void ncx_delayed_close (int64_t rows);
int ncx_delayed_open_steps (void);

/* Run some more of that update, and say whether there was any.  */
bool ncx_delayed_run_meanwhile (void);

/* Run all that waits.  All ranks must do so, though not at the same time.  */
void ncx_delayed_flush (void);

/* Run what must come before ENTRY.  */
void ncx_delayed_clear_for (struct ncx_backlog_entry *entry);

/* Likewise before reading or writing ADDRESSES.  */
void ncx_delayed_clear (struct ncx_segment addresses, bool write);

/* After that, the segment around them that needs no more of it, unless it is
   stale.  It is the same on all ranks.  */
struct ncx_segment ncx_delayed_gap (struct ncx_segment addresses, bool write);

/* Run what must come before the OFFSETS from BASE are sent, received or
   dropped.  */
void ncx_delayed_clear_set (uintptr_t base, const struct ncx_set *offsets);

#endif
