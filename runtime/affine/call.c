/* One call of an affine nest that the compiler has rescheduled into stages
   (ncx-abi-affine.h), within this process.  It makes the usual safety test,
   allocates the nest's scratch arrays and the threads' room for packing, and
   runs the stages in order (stage.c).  */

#include "affine/call.h"

#include <errno.h>
#include <stdlib.h>

#include "core/environment.h"
#include "footprint/safety.h"
#include "map/mapping.h"
#include "threads/pool.h"
#include "affine/micro-kernels.h"
#include "core/allocator.h"
#include "threads/stack.h"

enum
{
  CACHE_LINE = 64
};

/* Tiles pay no heed to NCX_MEMORY, which the plain plan does.  */

bool
ncx_bands_admit (struct ncx_bands_call *call, void **state)
{
  call->error = errno;
  call->site = ncx_site_get (state, call->nest);
  call->start = call->site->line ? ncx_clock () : 0;
  if (!ncx_binding_init (&call->binding, call->nest, call->args))
    return false;
  return call->work >= ncx_settings.min_work && !ncx_map_is_over_budget;
}

bool
ncx_bands_allocate (struct ncx_bands_call *call)
{
  const struct ncx_bands *bands = call->bands;
  for (int k = 0; k < bands->scratch_count; k++)
    {
      int64_t size = call->values[bands->scratch_size[k]];
      if (!(call->scratch[k] = malloc (size > 0 ? size : 1)))
        return false;
    }

  call->threads = call->nest->flags & NCX_NEST_SERIAL ? 1 : ncx_pool_size ();
  for (int k = 0; k < bands->stage_count; k++)
    {
      size_t bytes = ncx_micro_kernels_bytes (ncx_bands_stage (bands, k));
      call->pack_bytes = bytes > call->pack_bytes ? bytes : call->pack_bytes;
    }
  if (call->pack_bytes)
    call->packs = aligned_alloc (CACHE_LINE, call->threads * call->pack_bytes);
  return call->packs || !call->pack_bytes;
}

/* An alternative has tests of its own, and speaks for itself.  */

bool
ncx_bands_test (struct ncx_bands_call *call)
{
  struct ncx_verdict verdict
      = ncx_safety_test (call->site, &call->binding, call->work);
  if (verdict.fallback && !(call->bands->flags & NCX_BANDS_HAS_ALTERNATIVE))
    ncx_site_fall_back (call->site, verdict.fallback, verdict.lines);
  return !verdict.fallback;
}

bool
ncx_bands_end (struct ncx_bands_call *call, bool ran)
{
  struct ncx_line *line = call->site->line;
  for (int k = 0; k < call->bands->scratch_count; k++)
    free (call->scratch[k]);
  ncx_allocator_free_aligned (call->packs);
  ncx_binding_release (&call->binding);
  if (line && ran)
    {
      ncx_profile_count (line, NCX_COUNT_CALLS, 1);
      ncx_profile_count (
          line, call->was_shared ? NCX_COUNT_PARALLEL : NCX_COUNT_IN_PLACE, 1);
      ncx_profile_count (line, NCX_COUNT_TIME, ncx_clock () - call->start);
      ncx_trace_event (line, "nest", call->start);
    }
  errno = call->error;
  return ran;
}

struct ncx_tile
ncx_band_box (const struct ncx_bands_call *call,
              const struct ncx_tile_stage *stage)
{
  struct ncx_tile box = { .scratch = call->scratch };
  for (int d = 0; d < NCX_MAX_BAND; d++)
    {
      const struct ncx_tile_dimension *dimension = &stage->dimensions[d];
      box.first[d] = d < stage->rank ? call->values[dimension->first] : 0;
      box.end[d] = (d < stage->rank ? call->values[dimension->last] : 0) + 1;
    }
  return box;
}

void
ncx_bands_run_all (struct ncx_bands_call *call)
{
  for (int k = 0; k < call->bands->stage_count; k++)
    {
      const struct ncx_tile_stage *stage = ncx_bands_stage (call->bands, k);
      struct ncx_tile box = ncx_band_box (call, stage);
      ncx_band_run (call, stage, &box);
    }
}

bool
ncx_bands_run_locally (struct ncx_bands_call *call, void **state)
{
  if (ncx_stack_is_tight ())
    return NCX_STACK_CALL (ncx_bands_run_locally, call, state);
  bool runs = ncx_bands_admit (call, state) && ncx_bands_test (call)
              && ncx_bands_allocate (call);
  if (runs)
    ncx_bands_run_all (call);
  return ncx_bands_end (call, runs);
}

int64_t
ncx_tile_form_at (const struct ncx_bands_call *call,
                  const struct ncx_tile_form *form,
                  const int64_t at[NCX_MAX_BAND])
{
  uint64_t sum = call->values[form->constant];
  for (int d = 0; d < NCX_MAX_BAND; d++)
    sum += (uint64_t)call->values[form->slope[d]] * at[d];
  if (form->scratch != NCX_NONE)
    sum += (uintptr_t)call->scratch[form->scratch];
  return (int64_t)sum;
}
