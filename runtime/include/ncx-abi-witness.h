/* The part of the contract in ncx-abi.h that tells which heap block a pointer
   leads to.  One that has been offset, as in `malloc (size) - low', may equal
   the start of another block, so only an address that is accessed can tell.

   For a subscript that comes from data, the launch makes a dry run.  That is
   the slice of a trip which computes the address, with its stores kept aside:

       x[i] += v[i];              *place (&x[i], write) = *place (&x[i]) + ...
       y[i] = table[(int) x[i]];  witness (0, &table[(int) *place (&x[i])]);

   Where there is no witness, a pointer to a block's start is taken to lead
   into it only if no loaded object has a note that it offsets pointers.  */

#ifndef NCX_ABI_WITNESS_H
#define NCX_ABI_WITNESS_H

#include "ncx-abi-summary.h"

#ifdef __cplusplus
extern "C" {
#endif

enum
{
  NCX_NOTE_OFFSETS = 16, /* The type of that note, which is empty.  */
  NCX_IN_NO_BLOCK = 1
};

struct ncx_dry_run;

typedef void ncx_dry_trip (const int64_t *args, struct ncx_dry_run *run,
                           const int64_t *number);

/* Call TRIP for the first of so many TRIPS, until each of COUNT pointers has a
   witness.  Set BLOCKS[K] to the start of the block that holds the witness of
   pointer K, to NCX_IN_NO_BLOCK, or to 0 if there was none.  Collective.  */
void ncx_dry_run (ncx_dry_trip *trip, const int64_t *args, int64_t trips,
                  uintptr_t *blocks, int64_t count);

/* Where to read or WRITE the SIZE bytes at ADDRESS.  Neither this function nor
   the next need return.  */
void *ncx_dry_run_place (struct ncx_dry_run *run, void *address, size_t size,
                         bool write);

/* The loop would access ADDRESS through pointer NUMBER.  */
void ncx_dry_run_witness (struct ncx_dry_run *run, int64_t number,
                          const void *address);

#ifdef __cplusplus
}
#endif

#endif
