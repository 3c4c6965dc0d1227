/* Noticing when cached plans, and the checks of checked.h, stop being true.

   Ranks need not agree on when a plan is void, so this file alone may work in
   addresses.  */

#ifndef NCX_MPI_PLAN_WATCH_H
#define NCX_MPI_PLAN_WATCH_H

#include "core/set.h"

/* A plan holds while this stays the same.  Never zero.  */
extern int64_t ncx_watch_epoch;

void ncx_watch_void_plans (void);

/* Raise the epoch because of a change at ADDRESSES only.  */
void ncx_watch_change (struct ncx_segment addresses);

/* Is it known that all changes since EPOCH were away from ADDRESSES?  */
bool ncx_watch_has_spared (const struct ncx_set *addresses, int64_t epoch);

/* A plan rests on ADDRESSES staying allocated.  */
void ncx_watch_storage (struct ncx_segment addresses);

/* A plan rests on the index table at ADDRESSES.  The caller shuts windows.  */
void ncx_watch_table (struct ncx_segment addresses);

/* ADDRESSES are about to be freed, or written.  */
void ncx_watch_free (struct ncx_segment addresses);
void ncx_watch_write (struct ncx_segment addresses);

/* A nest has written the OFFSETS from BASE.  They are stale or are alike
   everywhere, so what was checked stays so.  */
void ncx_watch_spread_write (uintptr_t base, const struct ncx_set *offsets);

/* Some object outside the recorded heap blocks may be about to be written.  */
void ncx_watch_write_unknown (void);

/* The widest segment around ADDRESSES that has no table, and nothing that
   ranks have checked; empty if they have either.  */
struct ncx_segment ncx_watch_gap (struct ncx_segment addresses);

/* Likewise for tables alone.  */
struct ncx_segment ncx_watch_table_gap (struct ncx_segment addresses);

/* The size of all tables that plans rest on.  */
int64_t ncx_watch_table_bytes (void);

#endif
