/* The part of the contract in ncx-abi.h that only lockstep regions use.  Any
   thread may call it, also from a kernel.  */

#ifndef NCX_ABI_LOCKSTEP_H
#define NCX_ABI_LOCKSTEP_H

#include "ncx-abi.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The runtime's, for one vector of one region.  It starts as zeros.  */
struct ncx_vector_site
{
  void *block;
  size_t size;
  int32_t is_taken, is_repeated;
};

/* ROWS times ROW_SIZE bytes of any contents, aligned for any type.  Running
   out ends the program.  If SITE is not NULL, the memory may be kept for the
   next call.  */
void *ncx_vector_take (struct ncx_vector_site *site, int64_t rows,
                       int64_t row_size, const char *file, int line);
void ncx_vector_give (void *vector, struct ncx_vector_site *site);

/* Are the bytes from A_FIRST to A_LAST in or around one block of the heap, and
   those of B in another, out of each other's reach?  */
bool ncx_blocks_differ (uintptr_t a_first, uintptr_t a_last, uintptr_t b_first,
                        uintptr_t b_last);

/* End the program: the loop there would have no last processor.  */
void ncx_lockstep_endless (const char *file, int line);

#ifdef __cplusplus
}
#endif

#endif
