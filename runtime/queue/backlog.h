/* Tasks that wait, of which slices run when something needs them.  None of it
   communicates.

       ncx_backlog_add (&backlog, entry);
       ...
       if (!ncx_backlog_clear (&backlog, what is about to be touched))
         ncx_backlog_run (&backlog, NULL);  */

#ifndef NCX_QUEUE_BACKLOG_H
#define NCX_QUEUE_BACKLOG_H

#include "queue/slices.h"

/* It starts as zeros.  */
struct ncx_backlog
{
  /* Its tasks are steps of an elimination (panel.h).  Otherwise they run in
     tiles (tiles.h).  Set it before the first is added.  */
  bool is_panel;
  struct ncx_backlog_entry *entries;
  int count, capacity;
  struct ncx_view view;
  ncx_wide work, sliced_work;
  struct ncx_slices slices;
  /* Unless it is NULL, a panel in the same view that comes first.  All of it
     runs once anything needs some, or before any of these tasks.  */
  struct ncx_backlog *earlier;
};

/* Let ENTRY wait behind the others.  Some slices may run.  */
void ncx_backlog_add (struct ncx_backlog *backlog,
                      struct ncx_backlog_entry entry);

/* Run the slices that NEEDS, which are in its view, depend on.  False, with
   nothing run, if running all would be better.  Changes errno.  */
bool ncx_backlog_clear (struct ncx_backlog *backlog, struct ncx_needs *needs);

/* Likewise for what ENTRY, which is not in it, touches.  */
bool ncx_backlog_clear_for (struct ncx_backlog *backlog,
                            struct ncx_backlog_entry *entry);

/* Likewise for one RECTANGLE.  */
bool ncx_backlog_clear_rectangle (struct ncx_backlog *backlog,
                                  struct ncx_rectangle rectangle, bool write);

/* Of a panel with no earlier one, run some rows as ncx_panel_run_first_rows
   does.  */
bool ncx_backlog_run_first_rows (struct ncx_backlog *backlog, int64_t rows,
                                 int fraction);

/* Run all that is left.  What that leaves in DEAD, which may be NULL, will
   never be read.  Return the nanoseconds spent on planning.  */
int64_t ncx_backlog_run (struct ncx_backlog *backlog,
                         const struct ncx_areas *dead);

/* Free all that it has but its tasks, and zero it.  */
void ncx_backlog_release (struct ncx_backlog *backlog);

#endif
