/* Letting the work add most of a scatter's terms at once, with no log.  */

#ifndef NCX_ORDERED_EARLY_H
#define NCX_ORDERED_EARLY_H

#include "core/set.h"
#include "ordered/chunk.h"

/* What a site remembers of where its runs of trips add.  Runs count from 1. */
struct ncx_early
{
  /* Of this call.  */
  struct ncx_set spans; /* The addresses of the targets.  */
  uintptr_t *tables;    /* By access, for struct ncx_early_terms.  */

  int runs, shift; /* A granule has 2^SHIFT bytes.  */
  int64_t trips, bytes, count;
  /* By granule: the first run that has been seen to add there; that as the
     work is told it; and that with what it has found since.  */
  uint16_t *first, *told;
  _Atomic uint16_t *next;
  int64_t margin; /* The granules that a run is given beside its own.  */
  int64_t calls;  /* With about so many trips and bytes.  */
  bool is_known;  /* FIRST has been filled in.  */

  /* On threads: whether this beats a pipeline, and the time of that.  */
  struct ncx_governor governor;
  int64_t pipeline_time;
};

/* The record for CALL, which is safe and has so many RUNS at a time.  NULL if
   its work cannot be done again, or if it may well be the only such call.  */
struct ncx_early *ncx_early_find (struct ncx_ordered_call *call, int runs);

/* Have RUN log its terms also in those of its granules for whose ADDRESSES
   MAY_ADD fails.  This replaces earlier restrictions.  */
void ncx_early_restrict (struct ncx_early *early, int run,
                         bool (*may_add) (const void *data,
                                          struct ncx_segment addresses),
                         const void *data);

/* Copy to SAVED what RUN may add to, before any run has begun; or put it back.
 */
void ncx_early_save (const struct ncx_early *early, int run,
                     struct ncx_log *saved);
void ncx_early_restore (const struct ncx_early *early, int run,
                        const struct ncx_log *saved);

/* Let CHUNK, which has begun and is of RUN, add early.  */
void ncx_early_allow (const struct ncx_early *early, int run,
                      struct ncx_chunk *chunk);

/* Note where the terms go that RECORD, of RUN, has logged.  Return how many
   are for the granules of earlier runs.  Any thread may call it.  */
int64_t ncx_early_note (struct ncx_early *early, int run,
                        const struct ncx_chunk_record *record);

/* Has a run been noted in a granule that is not known for it or an earlier
   one?  */
bool ncx_early_has_news (const struct ncx_early *early);

/* False if one has been noted in a later run's.  The targets must then be
   restored, and the work be done again.  */
bool ncx_early_was_sound (const struct ncx_early *early);

/* After that, take in what has been noted.  */
void ncx_early_learn (struct ncx_early *early);

/* Begin anew, as where the runs have turned out to meet all over.  */
void ncx_early_forget (struct ncx_early *early);

#endif
