/* Finding what must run of the waiting tasks before some accesses can be
   made.  */

#ifndef NCX_QUEUE_SLICES_H
#define NCX_QUEUE_SLICES_H

#include "queue/entry.h"

enum
{
  NCX_MOST_NEEDS = 64
};

/* Rectangles that are about to be read or written.  COUNT starts at 0.  */
struct ncx_needs
{
  struct ncx_view view;
  int count; /* Over NCX_MOST_NEEDS if they were too many to keep.  */
  struct ncx_need
  {
    struct ncx_rectangle rectangle;
    bool write;
  } at[NCX_MOST_NEEDS];
};

void ncx_needs_add (struct ncx_needs *needs, struct ncx_rectangle rectangle,
                    bool write);

/* Add what SLICE touches.  */
void ncx_needs_add_slice (struct ncx_needs *needs,
                          const struct ncx_slice *slice);

/* Slices in the order in which they can run.  It starts as zeros.  */
struct ncx_slices
{
  struct ncx_slice *at;
  int count, capacity;
  ncx_wide work;
  int64_t comparisons; /* Of a trail with a need, to find them.  */
};

/* Find the SLICES of COUNT ENTRIES that NEEDS depend on, and spoil NEEDS.
   False if they would have more than MOST_WORK.  */
bool ncx_slices_find (struct ncx_slices *slices,
                      struct ncx_backlog_entry *entries, int count,
                      struct ncx_needs *needs, ncx_wide most_work);

/* Take all that is left of them.  */
void ncx_slices_take_all (struct ncx_slices *slices,
                          struct ncx_backlog_entry *entries, int count);

/* SLICES have run, so remove them from their entries.  */
void ncx_slices_retire (const struct ncx_slices *slices);

void ncx_slices_release (struct ncx_slices *slices);

#endif
