/* Adding the terms that a chunk has logged to their sums and scatters.  */

#ifndef NCX_ORDERED_TERMS_H
#define NCX_ORDERED_TERMS_H

#include "ordered/chunk.h"

enum
{
  /* A thread spends less time on adding terms than on finding and logging
     them, so this many keep one owner busy at most.  */
  NCX_THREADS_PER_OWNER = 2
};

/* Terms from FIRST up to END.  */
struct ncx_scatter_terms
{
  struct ncx_scatter_term *first, *end;
};

/* Add RECORD's terms to the sums among its call's results.  */
void ncx_sums_add (const struct ncx_chunk_record *record);

/* Is NEST's group number GROUP a scatter; is any?  */
bool ncx_group_is_scatter (const struct ncx_nest *nest, int group);
bool ncx_nest_has_scatters (const struct ncx_nest *nest);

/* What RECORD has logged for GROUP, which need not be a scatter.  */
struct ncx_scatter_terms
ncx_scatter_terms_of (const struct ncx_chunk_record *record, int group);

/* How many terms it has logged for all scatters.  */
int64_t ncx_scatters_count (const struct ncx_chunk_record *record);

/* Add TERMS, of NEST's GROUP, to their places.  */
void ncx_scatter_add (const struct ncx_nest *nest, int group,
                      struct ncx_scatter_terms terms);

/* Sort RECORD's terms among so many OWNERS, each of which has its own share of
   the cache lines.  */
void ncx_scatters_sort (struct ncx_chunk_record *record, int owners);

/* After that, add those of one OWNER, and return how many they are.  */
int64_t ncx_scatters_add (const struct ncx_chunk_record *record, int owner,
                          int owners);

#endif
