/* One call of a tiled nest, within this process.  None of it communicates.

       if (ncx_bands_admit (&call, state) && ncx_bands_test (&call)
           && ncx_bands_allocate (&call))
         for each stage:
           box = ncx_band_box (&call, stage);
           ncx_band_run (&call, stage, &box);   <or parts of it, in order>
       ncx_bands_end (&call, ran);  */

#ifndef NCX_AFFINE_CALL_H
#define NCX_AFFINE_CALL_H

#include "footprint/binding.h"
#include "footprint/site.h"
#include "ncx-abi-affine.h"

struct ncx_bands_call
{
  const struct ncx_nest *nest;
  const struct ncx_bands *bands;
  void (*const *kernels) (void);
  const int64_t *args, *values;
  int64_t work;

  struct ncx_site *site;
  struct ncx_binding binding;
  int64_t start; /* Of the call, if it is profiled.  */
  char *scratch[NCX_MAX_SCRATCH];
  int threads;
  char *packs; /* PACK_BYTES for each thread.  */
  size_t pack_bytes;
  bool was_shared;
  _Atomic int error; /* For errno.  */
};

static inline const struct ncx_tile_stage *
ncx_bands_stage (const struct ncx_bands *bands, int number)
{
  return (const struct ncx_tile_stage *)(const void *)(bands + 1) + number;
}

/* Take up CALL, whose first members are set, and tell if it is large enough.
   The answer is the same on all ranks.  */
bool ncx_bands_admit (struct ncx_bands_call *call, void **state);

/* Is it safe?  */
bool ncx_bands_test (struct ncx_bands_call *call);

/* Find its memory.  */
bool ncx_bands_allocate (struct ncx_bands_call *call);

/* Free it, and count it if it RAN.  Return RAN.  */
bool ncx_bands_end (struct ncx_bands_call *call, bool ran);

/* All of the above, with all stages in between.  Any thread may call it.  */
bool ncx_bands_run_locally (struct ncx_bands_call *call, void **state);

/* Run all points of every stage.  */
void ncx_bands_run_all (struct ncx_bands_call *call);

/* A box around all points of STAGE.  */
struct ncx_tile ncx_band_box (const struct ncx_bands_call *call,
                              const struct ncx_tile_stage *stage);

/* Run any BOX of STAGE, on the pool if that is free.  The stage's points that
   are nowhere later than the box's, and outside it, must have run.  */
void ncx_band_run (struct ncx_bands_call *call,
                   const struct ncx_tile_stage *stage,
                   const struct ncx_tile *box);

/* FORM at the coordinates AT of STAGE.  */
int64_t ncx_tile_form_at (const struct ncx_bands_call *call,
                          const struct ncx_tile_form *form,
                          const int64_t at[NCX_MAX_BAND]);

#endif
