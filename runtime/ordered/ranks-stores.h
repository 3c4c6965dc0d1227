/* Sending home what a tail has stored on the rank that ran it.  */

#ifndef NCX_ORDERED_RANKS_STORES_H
#define NCX_ORDERED_RANKS_STORES_H

#include "ordered/chunk.h"
#include "ordered/ranks-targets.h"

struct ncx_stores;

/* Give homes to all that the tail of CALL may store to; or return NULL if it
   must be repeated.  The caller shuts all windows.  Alike on all ranks.  */
struct ncx_stores *ncx_stores_new (struct ncx_ordered_call *call);

/* Run the tail of RECORD, and note where it stores.  */
void ncx_stores_run_tail (struct ncx_stores *stores,
                          struct ncx_chunk_record *record);

/* Send home what ROOT has noted, before any later tail runs.  Collective.  */
void ncx_stores_deliver (struct ncx_stores *stores, int root);

/* Record that those bytes are current only at their homes, and free STORES. */
void ncx_stores_end (struct ncx_stores *stores);

#endif
