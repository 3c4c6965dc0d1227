/* What the rest of the runtime may ask about data spread over ranks, beside
   the ncx_touch calls of ncx-abi.h.  All of it is collective, for callers that
   are in step.  */

#ifndef NCX_MPI_COHERENCE_H
#define NCX_MPI_COHERENCE_H

#include <stdbool.h>
#include <stddef.h>

/* Streaming goes through a field in strips of at most this many bytes.  Old
   strips' pages are given back, so that the field never becomes resident.  */
enum
{
  NCX_STRIP_BYTES = 1 << 20
};

/* Does any of the range lie in a field, or is it current on only some ranks?
 */
bool ncx_coherence_is_spread (const void *address, size_t size);

/* Make a strip current on RANK alone, which is about to read it.  */
void ncx_coherence_fetch_to (int rank, const void *address, size_t size);

/* Every rank is about to overwrite all of a strip with the same bytes, so
   what it held need not be fetched.  */
void ncx_coherence_overwrite (void *address, size_t size);

struct ncx_window;

/* While ranks run a comparator separately, this is told of what its hooks
   announce, on any thread.  A null ADDRESS stands for all memory.  */
extern void (*ncx_coherence_observer) (struct ncx_window *window,
                                       const void *address, size_t size);

#endif
