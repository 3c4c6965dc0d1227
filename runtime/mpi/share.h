/* Making bytes current on every rank, and letting them go again.  Collective.

   What is shared of a field is only lent.  Once a generation of loans weighs
   NCX_SPARE_WEIGHT a new one starts, and what was last lent in the generation
   before turns stale, so that its foreign pages can be given back.  */

#ifndef NCX_MPI_SHARE_H
#define NCX_MPI_SHARE_H

#include "mpi/array.h"

/* Make the OFFSETS of ARRAY current everywhere.  */
void ncx_share_set (struct ncx_array *array, const struct ncx_set *offsets);
void ncx_share_run (struct ncx_array *array, struct ncx_segment offsets);
void ncx_share_whole (struct ncx_array *array);

/* Likewise, for bytes that every rank is about to overwrite.  */
void ncx_share_overwritten (struct ncx_array *array,
                            struct ncx_segment offsets);

/* The loop that is about to run will fetch what it reads of ARRAY as it goes,
   so its promises for that array do not count.  */
void ncx_share_await (const struct ncx_array *array);

/* Every rank will overwrite the OFFSETS in the loop that it is about to run,
   so their old values need not travel when they are shared.  */
void ncx_share_promise (const struct ncx_array *array,
                        const struct ncx_set *offsets);

/* Make OFFSETS current on RANK only, until the next such call.  */
void ncx_share_with (int rank, struct ncx_array *array,
                     struct ncx_segment offsets);

/* Make whole every array that is not a field and, if FIELDS, the others.  */
void ncx_share_all (bool fields);

/* Make ARRAY whole, and stop tracking it.  */
void ncx_share_retire (struct ncx_array *array);

/* Make FIELD whole, and keep it so until ncx_share_unpin.  */
void ncx_share_pin (struct ncx_array *field);
void ncx_share_unpin (void);

/* Could this rank hold all fields whole without running short of memory?  Not
   collective, and ranks may differ.  */
bool ncx_share_has_room (void);

/* Could they all?  */
bool ncx_share_all_have_room (void);

/* Start a new generation if it is time.  What was shared since the last few
   calls stays current.  */
void ncx_share_age (void);

#endif
