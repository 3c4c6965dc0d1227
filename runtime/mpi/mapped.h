/* Private mappings, for several ranks.

   What a rank receives or computes never reaches the file by itself.  A byte
   is written by its home if it is in a spread array, and otherwise by rank 0.
   So no rank needs to see what another has written, and one that is dying can
   write its part without a message; see world/saving.c.  For the main
   thread.  */

#ifndef NCX_MPI_MAPPED_H
#define NCX_MPI_MAPPED_H

#include "map/mapping.h"
#include "core/set.h"

extern const struct ncx_keeper ncx_map_keeper;

/* Get ready to use the keeper.  Return 0 or an errno value.  */
int ncx_map_keeper_start (void);

/* Write what has changed of this rank's part.  Return 0 or an errno value.  */
int ncx_map_write_own (const struct ncx_mapping *mapping);

/* Likewise, but leave to rank 0 all that it has a copy of: the other ranks may
   have diverged, and changed theirs.  */
int ncx_map_write_rank_0s_view (const struct ncx_mapping *mapping);

/* End the job, since writing has failed with ERROR and nobody can be told.  */
_Noreturn void ncx_map_fail (const struct ncx_mapping *mapping, int error);

/* The field at ADDRESSES has entered the table.  Long runs of pages that are
   wholly this rank's are mapped shared, which saves copying them in and out.
   Collective.  */
void ncx_map_field_starts (struct ncx_segment addresses);

/* Undo that within ADDRESSES, which this rank is no longer to write.  */
void ncx_map_make_private (struct ncx_segment addresses);

/* Write all files, take their arrays out of the table, and give rank 0 the
   shared mappings of a single process.  Collective.  */
void ncx_map_hand_over (void);

/* Nothing is using a field's ADDRESSES for now.  If they are mapped and memory
   is short, evict them.  */
void ncx_map_spill (struct ncx_segment addresses);

#endif
