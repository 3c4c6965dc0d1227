/* Running slices of the steps of an elimination, so that each row gets many
   steps while it is in the cache.  */

#ifndef NCX_QUEUE_PANEL_H
#define NCX_QUEUE_PANEL_H

#include "queue/entry.h"

/* Is TASK like such a step?  */
bool ncx_panel_admits (const struct ncx_task *task);

/* If the step TASK has its common vector in a separate array, which the next
   step would overwrite, give it a copy; unless WAITING tasks write there.  */
void ncx_panel_copy_vector (struct ncx_task *task,
                            const struct ncx_areas *waiting);

/* How many steps like TASK should a panel have at most?  */
int ncx_panel_depth (const struct ncx_task *task);

/* Would their data, step by step, not stay in the threads' own caches?  */
bool ncx_panel_is_promising (const struct ncx_task *task);

/* What to add to the trips of ENTRY, which has trails in VIEW, to number its
   rows.  Any value is valid.  */
int64_t ncx_panel_row_shift (struct ncx_view view,
                             const struct ncx_backlog_entry *entry);

/* Run COUNT SLICES as if one after another.  Their entries have trails in
   VIEW.  Changes errno.  */
void ncx_panel_run (struct ncx_view view, const struct ncx_slice *slices,
                    int count);

/* Of SLICES that have all their trips, run the first ROWS or, if that is more,
   the first FRACTIONth, in whole blocks.  Cut them down to what has run.
   False, with nothing run, if rows depend on each other or none would be left.
 */
bool ncx_panel_run_first_rows (struct ncx_view view, struct ncx_slice *slices,
                               int count, int64_t rows, int fraction);

#endif
