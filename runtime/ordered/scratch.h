/* The scratch arrays of one call of a loop with ordered stages.  */

#ifndef NCX_ORDERED_SCRATCH_H
#define NCX_ORDERED_SCRATCH_H

#include "footprint/binding.h"

struct ncx_ordered_scratch;

/* Measure the scratch groups of BINDING, and set *SCRATCH if there are any.
   IS_KEPT is NCX_ORDERED_KEEPS_SCRATCH.  False if one has no bounds.  */
bool ncx_scratch_begin (struct ncx_ordered_scratch **scratch,
                        struct ncx_binding *binding, bool is_kept);

/* The bytes that a chunk's copy of all the arrays needs.  */
size_t ncx_scratch_size (const struct ncx_ordered_scratch *scratch);

/* Make a copy in MEMORY, and return the groups' shifts, which lie there too.
 */
const int64_t *ncx_scratch_copy (const struct ncx_ordered_scratch *scratch,
                                 char *memory);

/* The chunk with these SHIFTS has run the latest trip so far.  */
void ncx_scratch_commit (struct ncx_ordered_scratch *scratch,
                         const int64_t *shifts);

/* If SCRATCH is kept, give the arrays what was committed last.  Free it; it
   may be NULL.  */
void ncx_scratch_end (struct ncx_ordered_scratch *scratch);

#endif
