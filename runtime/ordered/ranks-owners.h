/* Adding a scatter's terms at the homes of their places.  */

#ifndef NCX_ORDERED_RANKS_OWNERS_H
#define NCX_ORDERED_RANKS_OWNERS_H

#include "ordered/chunk.h"
#include "ordered/ranks-targets.h"

struct ncx_owners;

/* Give every element of TARGETS one home; or return NULL if that cannot be
   done. The caller shuts all windows.  Alike on all ranks.  */
struct ncx_owners *ncx_owners_new (struct ncx_binding *binding,
                                   const struct ncx_targets *targets);

/* Are all ADDRESSES at home on this rank?  For ncx_early_restrict.  */
bool ncx_owners_are_here (const void *owners, struct ncx_segment addresses);

/* Take the terms for other ranks out of RECORD's logs, and keep them with it.
   Any thread may call it.  */
void ncx_owners_sift (const struct ncx_owners *owners,
                      struct ncx_chunk_record *record);

/* Add the terms of a round.  This rank has COUNT sifted RECORDS in it, whose
   trips follow each other and begin at FIRST.  Collective.  */
void ncx_owners_add (const struct ncx_owners *owners,
                     const struct ncx_chunk_record *records, int count,
                     int64_t first);

/* Record that the targets are current only at their homes, and free OWNERS. */
void ncx_owners_end (struct ncx_owners *owners);

#endif
