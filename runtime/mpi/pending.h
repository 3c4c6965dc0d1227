/* Nests whose launch has returned, but which have yet to run.

   They run when something needs what they write, changes what they touch, or
   could tell in another way that they have not.  Until then the table of
   arrays describes memory as it was before the first of them.  Whether to wait
   and when to run depend only on offsets within objects, so all ranks agree.

   These functions also see to the steps in panels/delayed.h, and to those
   that have run ahead (ahead.h).  */

#ifndef NCX_MPI_PENDING_H
#define NCX_MPI_PENDING_H

#include "mpi/batches/batch.h"

/* Not collective.  */
bool ncx_pending_has_nests (void);
bool ncx_pending_is_idle (void); /* A flush would change nothing.  */
bool ncx_pending_has_nest (const struct ncx_nest *nest);

/* Run all that is pending.  Collective.  It does nothing for a caller that is
   not in step.  */
void ncx_pending_flush (void);

/* Do so if that must come before reading ADDRESSES, or before writing them. */
void ncx_pending_flush_for (struct ncx_segment addresses, bool write);

/* After that, the widest segment around them for which it would not.  */
struct ncx_segment ncx_pending_gap (struct ncx_segment addresses, bool write);

/* The addresses that pending nests may write.  */
const struct ncx_set *ncx_pending_written (void);

/* Flush if code without hooks could notice, which reaches no field.  */
void ncx_pending_flush_unless_fields (void);

/* Do so before NEST is planned, unless it may come to wait too.  Its tables do
   not count, since it may be described again without them.  */
void ncx_pending_make_room (const struct ncx_nest *nest);

/* If CALL has run ahead, or can now, give it its results and return true.
   Collective.  */
bool ncx_pending_take (const struct ncx_call *call);

/* Let the safe CALL wait, with the plan in ENTRY, if it can.  If it has
   results it runs at once with those that wait, and its run gets this rank's
   part.  The caller has shut all windows.  */
bool ncx_pending_add (const struct ncx_call *call,
                      struct ncx_cached_plan *entry);

#endif
