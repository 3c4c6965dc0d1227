/* The part of the contract in ncx-abi.h that tells which heap block a pointer
   leads to.  One that has been offset, as in `malloc (size) - low', may equal
   the start of another block.  So only a witness can tell: an address that is
   accessed, or a pointer that the compiler has traced back to malloc.

   Where the description gives none, the launch makes a dry run.  That is the
   slice of the loop which computes the address, with its stores kept aside:

       x[i] += v[i];              *note (STORE, &x[i]) = *note (LOAD, &x[i])...
       y[i] = table[(int) x[i]];  note (WITNESS, &table[(int) *note (LOAD... */

#ifndef NCX_ABI_WITNESS_H
#define NCX_ABI_WITNESS_H

#include "ncx-abi.h"

#ifdef __cplusplus
extern "C" {
#endif

enum
{
  /* A flag of an access: its anchor points into its object.  */
  NCX_ACCESS_UNMOVED = 1 << 24,

  /* What a nest's argument for a witness has, if not an address in the object
     or 0 for none.  */
  NCX_NEVER_ACCESSED = 1,
  NCX_IN_NO_BLOCK = 2
};

struct ncx_dry_run;

/* It gives up after BUDGET operations.  */
typedef void ncx_dry_run_code (const int64_t *inputs, struct ncx_dry_run *run,
                               const int64_t *budget);

/* Run CODE until there are in ARGS the witnesses that NEST needs, each as the
   start of its block.  WORK is the nest's.  Collective.

   With no NEST, find just ARGS[0], on memory as it is.  Any thread may.  */
void ncx_dry_run (ncx_dry_run_code *code, const int64_t *inputs,
                  const struct ncx_nest *nest, int64_t *args, int64_t work);

/* The NUMBER of a store tells it from the loop's other stores.  */
enum ncx_dry_event
{
  NCX_DRY_LOAD, /* The answer is where to make it, as for a store.  */
  NCX_DRY_STORE,
  NCX_DRY_COPY,   /* A read that must be made in place.  SIZE_MAX ends the run.
                   */
  NCX_DRY_BORROW, /* A callee's stores in place, which are undone.  */
  NCX_DRY_SPOIL,  /* A store whose value is not computed.  */
  NCX_DRY_SPOIL_ALL,
  NCX_DRY_WITNESS, /* For argument NUMBER.  */
  NCX_DRY_DRAWS,   /* The set NUMBER of generators will be drawn from.  */
  NCX_DRY_END      /* Of the loop, with every access of those arrays shown.  */
};

/* The loop comes to EVENT, at SIZE bytes from ADDRESS.  It need not return. */
void *ncx_dry_run_note (struct ncx_dry_run *run, int event, int64_t number,
                        void *address, size_t size);

#ifdef __cplusplus
}
#endif

#endif
